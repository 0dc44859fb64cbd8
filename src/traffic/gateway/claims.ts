// Which requests a step's matches take from which rule, and whether gateways would give them just those.

import { type KubeObject, nameOf } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import type { RequestMatch } from "../../core/split.ts";
import { same } from "../json.ts";
import type { RouteContext } from "../router.ts";
import { covers, dialectOf, HTTP, intersect, type Match } from "./matches.ts";
import { beats, type Placed, type Precedence, precedencesOf } from "./precedence.ts";
import { feedsStable, isCanary, isStable, replacesPrefix, type Route, type Rule } from "./route.ts";

/** One match of one of the user's rules. */
export interface Entry extends Placed {
  route: KubeObject;
  rule: Rule;
  index: number;
}

/** Requests that go to the canary, and the entry that they are taken from. */
export interface Claim extends Placed {
  from: Entry;
}

/** A route as its user wrote it, among the others of its namespace. */
export interface ClaimContext {
  route: Route;
  own: Entry[];
  /** The entries of other routes that may get the same requests. */
  rivals: Entry[];
  /** The entries of all other routes. */
  elsewhere: Entry[];
}

export function sceneOf(route: Route, others: Route[], context: RouteContext): ClaimContext {
  const isTwin = ({ rule: { backendRefs = [] } }: Entry): boolean =>
    backendRefs.some((backend) => isCanary(backend, context)) &&
    !backendRefs.some((backend) => isStable(backend, context));
  const elsewhere = others.flatMap(entriesOf).filter((entry) => !isTwin(entry));
  const competing: KubeObject[] = others.filter((other) => competes(route, other));
  return {
    route,
    own: entriesOf(route).map((entry) => ({ ...entry, place: entry.index })),
    rivals: elsewhere.filter((entry) => competing.includes(entry.route)),
    elsewhere,
  };
}

/** Throws for a match that cannot be combined with a rule, or that no request to the Service can meet. */
export function claimsOf(alternative: RequestMatch, scene: ClaimContext, context: RouteContext): Claim[] {
  const { route, own, rivals, elsewhere } = scene;
  const wanted = HTTP.read(alternative);
  const text = JSON.stringify(alternative);
  const precedences = precedencesOf(route);
  const neverArrives = (from: Entry, match: Match): boolean =>
    [...own, ...rivals].some(
      (other) => covers(other.match, match) && precedences.every((order) => beats(order, other, from)),
    );
  const claims = own
    .filter(({ rule }) => feedsStable(rule, context))
    .flatMap((from) => {
      const match = intersect(from.match, wanted);
      if (match !== "unknown")
        return match === "disjoint" || neverArrives(from, match) ? [] : [{ from, match }];
      throw new Problem(
        `${nameOf(route)}: no one match stands for both ${text} and spec.rules[${from.index}]. ` +
          "Do without the regular expression, or test something else",
      );
    });
  const serves = ({ rule, match }: Entry): boolean =>
    feedsStable(rule, context) && intersect(match, wanted) !== "disjoint";
  if (claims.length > 0 || elsewhere.some(serves)) return claims;
  throw new Problem(
    `${nameOf(route)} sends Service ${context.stableService} no request that meets the match ${text}: ` +
      "change the match, or add a rule for such requests",
  );
}

/** Throws unless each claim, at its place, gets the requests of its own entry and of no other. */
export function requireExact(claims: Claim[], scene: ClaimContext): void {
  const { route } = scene;
  const entries = [...scene.own, ...scene.rivals];
  for (const precedence of precedencesOf(route)) {
    const where = precedence.gateway ? ` on ${precedence.gateway}` : "";
    for (const claim of claims) {
      const subject = `${nameOf(route)}: the canary's match ${JSON.stringify(dialectOf(route).write(claim.match))}`;
      if (!beats(precedence, claim, claim.from)) {
        throw new Problem(
          `${subject} would lose its requests to spec.rules[${claim.from.index}]${where}. Match a header instead`,
        );
      }
      const victim = entries.find((entry) => steals(claim, entry, { precedence, claims, entries }));
      if (!victim) continue;
      const of = victim.route === route ? "" : ` of ${nameOf(victim.route)}`;
      throw new Problem(
        `${subject} would take requests from spec.rules[${victim.index}]${of}${where}. ` +
          "Narrow the step's matches, or make the rules more specific",
      );
    }
  }
}

/** True when some request that `entry` serves today may get the treatment of another rule's twin. */
function steals(
  claim: Claim,
  entry: Entry,
  { precedence, claims, entries }: { precedence: Precedence; claims: Claim[]; entries: Entry[] },
): boolean {
  const contested = intersect(entry.match, claim.match);
  if (contested === "disjoint" || beats(precedence, claim.from, entry) || beats(precedence, entry, claim))
    return false;
  if (same(treatmentOf(entry), treatmentOf(claim.from))) return false;
  if (contested === "unknown") return true;
  const isShadowed = entries.some(
    (other) => covers(other.match, contested) && beats(precedence, other, entry),
  );
  const winsBack = (other: Claim): boolean =>
    other.from === entry && covers(other.match, contested) && beats(precedence, other, claim);
  return !isShadowed && !claims.some(winsBack);
}

function treatmentOf({ rule, match }: Entry): unknown {
  return { ...rule, name: undefined, matches: replacesPrefix(rule) ? match.path : undefined };
}

function entriesOf(route: Route): Entry[] {
  return (route.spec?.rules ?? []).flatMap((rule, index) =>
    (rule.matches?.length ? rule.matches : [{}]).map((match) => ({
      route,
      rule,
      index,
      match: dialectOf(route).read(match),
    })),
  );
}

/** Gateways rank host names before matches, so only routes with a name in common are ranked together. With none, a route has its listener's. */
function competes({ kind, spec: a = {} }: Route, other: Route): boolean {
  const { parentRefs = [], hostnames = [] } = other.spec ?? {};
  const sharesGateway = parentRefs.some(({ name }) => a.parentRefs?.some((parent) => parent.name === name));
  const sharesHost =
    hostnames.length === 0 || !a.hostnames?.length || hostnames.some((name) => a.hostnames?.includes(name));
  return other.kind === kind && sharesGateway && sharesHost;
}
