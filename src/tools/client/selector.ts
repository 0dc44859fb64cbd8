import { Problem } from "../../core/problem.ts";
import type { LabelSelector } from "../../core/snapshot.ts";

type Requirement = NonNullable<LabelSelector["matchExpressions"]>[number];

const PRESENCE = /^(!?)\s*(\w[\w./-]*)$/;
const EQUALITY = /^(\w[\w./-]*)\s*(!=|==?)\s*([\w.-]*)$/;
const MEMBERSHIP = /^(\w[\w./-]*)\s+(in|notin)\s*\(([\w.,\s-]+)\)$/;

/** Reads a label selector as kubectl's `-l` does, such as `app=shop,tier in (web,api),!legacy`. */
export function parseSelector(text: string): LabelSelector {
  // A comma within brackets parts values, not requirements.
  return { matchExpressions: text.split(/,(?![^(]*\))/).map((part) => requirementIn(part.trim(), text)) };
}

function requirementIn(part: string, whole: string): Requirement {
  const [, absent, named] = PRESENCE.exec(part) ?? [];
  if (named) return { key: named, operator: absent ? "DoesNotExist" : "Exists" };
  const [, key, sign = "", values = ""] = EQUALITY.exec(part) ?? MEMBERSHIP.exec(part) ?? [];
  if (!key)
    throw new Problem(
      `${JSON.stringify(whole)} is not a label selector: give one such as app.kubernetes.io/instance=shop`,
    );
  const operator = ["!=", "notin"].includes(sign) ? "NotIn" : "In";
  return { key, operator, values: values.split(",").map((value) => value.trim()) };
}
