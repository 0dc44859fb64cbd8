// A step's match becomes a twin: a rule just ahead of the user's, with that rule's conditions and the match's.
// Within a host, AWS's controller puts exact paths first, then prefixes from the longest, then the rest. Ties keep
// their order.

import type { HTTPIngressPath } from "kubernetes-types/networking/v1.d.ts";
import { isObject } from "../../../core/json.ts";
import { Problem } from "../../../core/problem.ts";
import type { RequestMatch } from "../../../core/split.ts";
import { testsPath } from "../../abilities.ts";
import type { Annotations } from "../matches.ts";
import { type HostPath, placeOf } from "../paths.ts";
import { type RuleCondition, conditionsOf } from "./annotations.ts";

const MAX_VALUES = 5;
const MAX_WILDCARDS = 5;

type Span = Pick<HTTPIngressPath, "path" | "pathType">;

export function conditionsFor({ headers = [], queryParams = [] }: RequestMatch): RuleCondition[] {
  return [
    ...headers.map(({ name, value }) => ({
      field: "http-header",
      httpHeaderConfig: { httpHeaderName: name, values: [value] },
    })),
    // The values of one condition are alternatives, so each parameter has its own.
    ...queryParams.map(({ name, value }) => ({
      field: "query-string",
      queryStringConfig: { values: [{ key: name, value }] },
    })),
  ];
}

/** The twin's path: the part of `own` that the match asks for. Undefined if `own` gets no such request. */
export function twinSpan(
  own: HTTPIngressPath,
  match: RequestMatch,
  siblings: HTTPIngressPath[],
  annotations: Annotations,
): Span | undefined {
  if (!testsPath(match)) return own;
  const { type, value = "" } = match.path ?? {};
  const asked: Span =
    type === "Exact" ? { pathType: "Exact", path: value } : { pathType: "Prefix", path: stem(value) };
  const conditions = ({ backend }: HTTPIngressPath): RuleCondition[] =>
    conditionsOf(backend.service, annotations);
  const hasMorePaths = (path: HTTPIngressPath): boolean =>
    conditions(path).some(({ field }) => field === "path-pattern");
  if (!isPlain(own) || siblings.some(hasMorePaths))
    throw new Problem(
      "a match can narrow only paths of the types Exact and Prefix, with no path-pattern condition",
    );
  if (covers(asked, own)) return own;
  if (!covers(own, asked)) return undefined;

  // The twin's narrower path is tried earlier than `own`, and would get ahead of these paths, which beat `own` today.
  const overtaken = siblings.filter(
    (other) => isPlain(other) && covers(other, asked) && precedes(other, own, siblings),
  );
  const hasMoreHosts = conditions(own).some(({ field }) => field === "host-header");
  if (!hasMoreHosts && overtaken.some((other) => conditions(other).length === 0)) return undefined;
  if (overtaken.length === 0) return asked;
  throw new Problem(`a rule for ${value} would take requests from the one for ${overtaken[0]?.path}`);
}

/**
 * Checks AWS's limits on a rule. The controller adds a condition for the host, and one for the path, with two
 * patterns for a prefix.
 */
export function requireRoom(twin: HostPath, conditions: RuleCondition[]): void {
  const { host, path, pathType } = twin;
  const patterns = pathType === "Prefix" ? [stem(path), `${stem(path)}/*`] : [path];
  const listed = conditions.flatMap((condition) =>
    Object.values(condition).flatMap((config) =>
      isObject(config) ? [config.values, config.regexValues].flat() : [],
    ),
  );
  const values = [host, ...patterns, ...listed].filter(Boolean);
  const wildcards = JSON.stringify(values).replace(/[^*?]/g, "").length;
  const needed =
    (values.length > MAX_VALUES && `${values.length} values, and AWS allows ${MAX_VALUES}`) ||
    (wildcards > MAX_WILDCARDS && `${wildcards} wildcards, and AWS allows ${MAX_WILDCARDS}`);
  if (needed) throw new Problem(`the rule for ${placeOf(twin)} would need ${needed}; match less`);
}

function isPlain({ pathType }: Span): boolean {
  return pathType === "Exact" || pathType === "Prefix";
}

function covers(wide: Span, narrow: Span): boolean {
  if (wide.pathType === "Exact") return narrow.pathType === "Exact" && narrow.path === wide.path;
  return `${narrow.path}/`.startsWith(`${stem(wide.path)}/`);
}

/** Whether AWS tries `other` before `own`, which is a prefix. */
function precedes(other: HTTPIngressPath, own: HTTPIngressPath, siblings: HTTPIngressPath[]): boolean {
  const longer = (other.path ?? "").length - (own.path ?? "").length;
  return other.pathType === "Exact" || (longer || siblings.indexOf(own) - siblings.indexOf(other)) > 0;
}

function stem(path = ""): string {
  return path.replace(/\/$/, "");
}
