// What each router can express, as data, and the one place that refuses the rest.

import { Problem } from "../core/problem.ts";
import {
  type HeaderModifier,
  type RequestMatch,
  type Split,
  splitOf,
  type ValueMatch,
} from "../core/split.ts";
import { alternatives } from "./splits.ts";

export type Comparison = NonNullable<ValueMatch["type"]>;
export type PathType = NonNullable<NonNullable<RequestMatch["path"]>["type"]>;

export const ANY_VALUE: Comparison[] = ["Exact", "RegularExpression"];
export const ANY_PATH: PathType[] = ["Exact", "PathPrefix", "RegularExpression"];
export const ANY_CHANGE: (keyof HeaderModifier)[] = ["set", "add", "remove"];

/** One row of the table in docs/traffic.md. */
export interface Abilities {
  /** The subject of messages, such as `HTTPRoute` or `Ingress class nginx`. */
  name: string;
  weights: boolean;
  headers: Comparison[];
  queryParams: Comparison[];
  paths: PathType[];
  /** A step may have several matches. */
  alternatives: boolean;
  headerModifier: (keyof HeaderModifier)[];
  /**
   * A step can have both: requests that meet no match are split by the weight. If false, the weight is ignored beside
   * matches.
   */
  weightBesideMatches: boolean;
  /** How long the proxy, at its defaults, may go on using an old route or old endpoints. Absent if not known. */
  lagSeconds?: number;
  /** For the docs: what shows that a change is in force. Absent if Sluice can only wait. */
  inForce?: string;
  /** The proxy through which the tests send requests. Absent if they send none. */
  triedWith?: string;
  /**
   * Whether this router skips a match that it cannot test, instead of refusing it. Another route of the release must
   * then test it.
   */
  leaves?(match: RequestMatch): boolean;
  /**
   * Limits that the fields above cannot express. `faultOf` gets only the matches that those allow, with defaults
   * filled in.
   */
  limits?: { summary: string; faultOf(split: Split): string | undefined };
}

/**
 * Throws a `Problem` unless the routers of one release, taken together, can express the split exactly.
 * An `undefined` router, such as a user's script, is trusted with anything.
 */
export function requireExpressible(routers: (Abilities | undefined)[], split: Split): void {
  const known = routers.filter((abilities) => abilities !== undefined);
  const [first] = known;
  if (!first) return;
  const isLeftByAll = (match: RequestMatch): boolean => routers.every((each) => each?.leaves?.(match));
  const orphan = alternatives(split).find(isLeftByAll);
  if (orphan) throw cannotMatch(first, orphan, matchFault(first, orphan) ?? "no request can meet it");
  for (const abilities of known) requireOwnPart(abilities, split);
}

/** The matches of a split that this router writes, and does not leave to other routes. */
export function ownMatches(abilities: Abilities, split: Split): RequestMatch[] {
  return alternatives(split).filter((match) => !abilities.leaves?.(match));
}

/** The parts of an expressible split that have no effect on this router's requests. */
export function* unusedParts(abilities: Abilities, split: Split): Generator<string> {
  const { name, weightBesideMatches } = abilities;
  if (split.matches && split.weight !== undefined && !weightBesideMatches)
    yield `${name} follows the matches alone, so the weight has no effect there; give each a step of its own`;
  for (const match of alternatives(split).filter((each) => abilities.leaves?.(each)))
    yield `${name} cannot test the match ${JSON.stringify(match)}, so only the other routes do`;
}

/** False for no path and for the prefix `/`, which every request has. */
export function testsPath({ path }: RequestMatch): boolean {
  return path !== undefined && !(path.type === "PathPrefix" && path.value === "/");
}

function requireOwnPart(abilities: Abilities, split: Split): void {
  const matches = ownMatches(abilities, split);
  for (const match of matches) {
    const fault = matchFault(abilities, match);
    if (fault) throw cannotMatch(abilities, match, fault);
  }
  const own = splitOf({ ...split, matches }) ?? {};
  const fault = splitFault(abilities, own) ?? abilities.limits?.faultOf(own);
  if (fault) throw new Problem(`${abilities.name} cannot express this step: ${fault}`);
}

function cannotMatch({ name }: Abilities, match: RequestMatch, cause: string): Problem {
  return new Problem(`${name} cannot express the match ${JSON.stringify(match)}: ${cause}`);
}

function splitFault(abilities: Abilities, split: Split): string | undefined {
  const { weight, matches = [], requestHeaderModifier = {} } = split;
  if (weight !== undefined && !(weight >= 0 && weight <= 100))
    return `${weight} is not a share of traffic; give 0 to 100`;
  if (weight !== undefined && !abilities.weights) return "it has no weights; give matches";
  if (matches.length > 1 && !abilities.alternatives) return "it has room for one match; give each a step";
  const change = ANY_CHANGE.find(
    (each) => requestHeaderModifier[each]?.length && !abilities.headerModifier.includes(each),
  );
  return (
    change && `it cannot ${change} a header for the canary alone; remove requestHeaderModifier.${change}`
  );
}

function matchFault(abilities: Abilities, match: RequestMatch): string | undefined {
  const { path = {}, headers = [], queryParams = [] } = match;
  const names = headers.map(({ name }) => name.toLowerCase());
  const twice = names.find((name, index) => names.indexOf(name) < index);
  return (
    untestable("path", testsPath(match) ? [path] : [], abilities.paths) ??
    untestable("header", headers, abilities.headers) ??
    untestable("query parameter", queryParams, abilities.queryParams) ??
    (twice && `it names the header ${twice} twice; put each alternative value in a match of its own`) ??
    (path.type === "RegularExpression" ? undefined : literalPathFault(path.value ?? "/"))
  );
}

function untestable(subject: string, tests: { type?: string }[], able: string[]): string | undefined {
  const beyond = tests.find(({ type = "" }) => !able.includes(type));
  if (!beyond) return undefined;
  if (able.length === 0) return `it tests no ${subject}; match something else, or use an HTTPRoute`;
  return `it tests a ${subject} by ${able.join(" or ")}, and not by ${beyond.type}`;
}

/** Gateway API's rules. Proxies normalise a request's path, so no other would ever match. */
function literalPathFault(path: string): string | undefined {
  if (!path.startsWith("/")) return "the path is not absolute; start it with /";
  if (/\/\/|\/\.\.?(\/|$)|%2f/i.test(path))
    return "the path is not normal; remove //, %2F and . or .. segments";
  if (/[^-\w/.~!$&'()*+,;=:@%]|%(?![0-9a-f]{2})/i.test(path))
    return "it has a character that a path cannot; percent-encode it, or set type: RegularExpression";
  return undefined;
}
