import { Problem } from "../../core/problem.ts";
import type { LabelSelector } from "../../core/snapshot.ts";

/** A selector as the API server reads it. Selectors that differ only in order give the same text. */
export function labelSelectorText({ matchLabels, matchExpressions }: LabelSelector = {}): string {
  const equalities = Object.entries(matchLabels ?? {}).map(([key, value]) => `${word(key)}=${word(value)}`);
  const expressions = (matchExpressions ?? []).map(({ key, operator, values }) => {
    if (operator === "Exists") return word(key);
    if (operator === "DoesNotExist") return `!${word(key)}`;
    if (operator !== "In" && operator !== "NotIn") {
      throw new Problem(
        `a label selector's operator must be In, NotIn, Exists or DoesNotExist, not "${operator}"`,
      );
    }
    if (!values?.length)
      throw new Problem(`the label selector "${key} ${operator}" needs at least one value`);
    return `${word(key)} ${operator.toLowerCase()} (${values.map(word).sort().join(",")})`;
  });
  return [...equalities, ...expressions].sort().join(",");
}

/** The field selector for the object of one name. */
export function nameSelector(name: string): string {
  return `metadata.name=${name.replace(/[\\,=]/g, "\\$&")}`;
}

/** Label selectors have no escapes, so a stray comma would add a condition. */
function word(text: string): string {
  if (/^[\w./-]*$/.test(text)) return text;
  throw new Problem(`"${text}" cannot be in a label selector: use letters, digits, "-", "_" and "."`);
}
