// Sets of requests, as Istio's matches describe them.

import type { RequestMatch } from "../../core/split.ts";
import { sameJson } from "../../core/values.ts";
import { testsPath } from "../abilities.ts";
import type { HttpMatch, StringMatch } from "./spec.ts";

/**
 * `disjoint`: no request meets both. `unknown`: one match cannot describe those that do, as with two regular
 * expressions.
 */
type NoIntersection = "disjoint" | "unknown";

export const KEYED = ["headers", "queryParams"] as const;

const COMPARISONS = { Exact: "exact", PathPrefix: "prefix", RegularExpression: "regex" };

/** A path's prefix stays a prefix of the text, as Kruise Rollouts writes it: `/app` also takes `/apple`. */
export function istioMatch(match: RequestMatch): HttpMatch {
  const { path, headers, queryParams } = match;
  const test = ({ type = "Exact", value }: NonNullable<RequestMatch["path"]>): StringMatch => ({
    [COMPARISONS[type]]: value,
  });
  return {
    uri: path && testsPath(match) ? test(path) : undefined,
    // Istio takes header names in lower case only.
    headers: headers && Object.fromEntries(headers.map((each) => [each.name.toLowerCase(), test(each)])),
    queryParams: queryParams && Object.fromEntries(queryParams.map((each) => [each.name, test(each)])),
  };
}

/** The tests to add to the user's `match`, so that it takes only the requests that also meet the step's `wanted`. */
export function narrowing(match: HttpMatch, wanted: HttpMatch): HttpMatch | NoIntersection {
  const uri = wanted.uri && narrowUri(match, wanted.uri);
  const [headers = [], queryParams = []] = KEYED.map((field) =>
    Object.entries(wanted[field] ?? {}).map(([key, test]) => [key, narrow(testOf(match[field], key), test)]),
  );
  const excluded = Object.entries(wanted.headers ?? {}).some(([key, test]) => {
    const unwanted = testOf(match.withoutHeaders, key);
    return unwanted !== undefined && implies(test, unwanted);
  });
  const outcomes = [uri, ...[...headers, ...queryParams].map(([, test]) => test)];
  if (excluded || outcomes.includes("disjoint")) return "disjoint";
  if (typeof uri === "string" || outcomes.includes("unknown")) return "unknown";
  return {
    uri,
    headers: Object.fromEntries(headers.filter(([, test]) => test)),
    queryParams: Object.fromEntries(queryParams.filter(([, test]) => test)),
  };
}

/** `base` with the tests of `over` in the place of its own. */
export function overlay(base: HttpMatch, over: HttpMatch): HttpMatch {
  const merged: HttpMatch = { ...base, ...over, uri: over.uri ?? base.uri };
  for (const field of [...KEYED, "withoutHeaders", "sourceLabels"] as const) {
    const tests = { ...base[field], ...over[field] };
    Object.assign(merged, { [field]: Object.keys(tests).length > 0 ? tests : undefined });
  }
  return merged;
}

/** True when every request that meets `inner` is known to meet `outer`. */
export function covers(outer: HttpMatch, inner: HttpMatch): boolean {
  const { uri, headers, queryParams, ignoreUriCase: _, ...rest } = outer;
  const missing = narrowing(inner, { uri: takesAnyPath(uri) ? undefined : uri, headers, queryParams });
  const sharesRest = Object.entries(rest).every(
    ([key, value]) => key === "name" || value === undefined || sameJson(value, inner[key as keyof HttpMatch]),
  );
  return sharesRest && typeof missing !== "string" && sameJson(overlay({}, missing), {});
}

/**
 * Whether Istio counts the match as a catch-all when it merges VirtualServices. Ports and sources play no part in
 * that.
 */
export function isCatchAll(match: HttpMatch): boolean {
  const { uri, scheme, method, authority, headers, withoutHeaders, queryParams } = overlay({}, match);
  return takesAnyPath(uri) && !(scheme || method || authority || headers || withoutHeaders || queryParams);
}

export function testOf<T>(tests: Record<string, T> | undefined, key: string): T | undefined {
  return tests && Object.hasOwn(tests, key) ? tests[key] : undefined;
}

function takesAnyPath(uri: StringMatch | undefined): boolean {
  return !uri || uri.prefix === "/" || uri.prefix === "" || uri.regex === ".*";
}

function narrowUri(match: HttpMatch, wanted: StringMatch): ReturnType<typeof narrow> {
  const own = takesAnyPath(match.uri) ? undefined : match.uri;
  if (!match.ignoreUriCase) return narrow(own, wanted);
  // With `ignoreUriCase`, the step's path would be compared without case too, which is not what the step asks.
  const lower = (test: StringMatch): StringMatch => ({ prefix: headOf(test).toLowerCase() });
  return own && areDisjoint(lower(own), lower(wanted)) ? "disjoint" : "unknown";
}

/** The test to add. Undefined if the user's own test is narrow enough. */
function narrow(own: StringMatch | undefined, wanted: StringMatch): StringMatch | NoIntersection | undefined {
  if (own && implies(own, wanted)) return undefined;
  if (!own || implies(wanted, own)) return wanted;
  return areDisjoint(own, wanted) ? "disjoint" : "unknown";
}

function implies(inner: StringMatch, outer: StringMatch): boolean {
  if (sameJson(inner, outer) || sameJson(outer, {}) || outer.regex === "*") return true;
  return outer.prefix !== undefined && headOf(inner).startsWith(outer.prefix);
}

function areDisjoint(a: StringMatch, b: StringMatch): boolean {
  const mayExtend = (short: StringMatch, long: StringMatch): boolean =>
    headOf(long).startsWith(headOf(short)) && (short.exact === undefined || short.exact === headOf(long));
  return !mayExtend(a, b) && !mayExtend(b, a);
}

/** The text that every value which passes the test begins with. */
function headOf({ exact, prefix, regex = "" }: StringMatch): string {
  const literal = regex.includes("|") ? "" : /^\^?((?:[\w/-](?![?*{]))*)/.exec(regex)?.[1];
  return exact ?? prefix ?? literal ?? "";
}
