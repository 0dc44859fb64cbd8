// Works out which requests a step's matches divert from which rule, and checks that gateways would divert exactly
// those.

import { type KubeObject, nameOf } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import type { RequestMatch } from "../../core/split.ts";
import { sameJson } from "../../core/values.ts";
import type { RouteContext } from "../router.ts";
import { covers, dialectOf, HTTP, intersect, type RequestSet } from "./matches.ts";
import { beats, type PositionedMatch, type Precedence, precedencesOf } from "./precedence.ts";
import {
  feedsStable,
  type GatewayRoute,
  type GatewayRule,
  isCanary,
  isStable,
  replacesPrefix,
} from "./route.ts";

/** One match of one of the user's rules. */
export interface RuleMatch extends PositionedMatch {
  route: KubeObject;
  rule: GatewayRule;
  index: number;
}

/** Requests that go to the canary, and the user's match that they are taken from. */
export interface Diversion extends PositionedMatch {
  from: RuleMatch;
}

/** A route as its user wrote it, with the matches of the other routes in its namespace. */
interface RankedRoute {
  route: GatewayRoute;
  own: RuleMatch[];
  /** The matches of other routes that compete for the same requests. */
  rivals: RuleMatch[];
  /** The matches of all other routes. */
  elsewhere: RuleMatch[];
}

export function rankedRoute(route: GatewayRoute, others: GatewayRoute[], context: RouteContext): RankedRoute {
  const isTwin = ({ rule: { backendRefs = [] } }: RuleMatch): boolean =>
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
export function diversionsOf(
  alternative: RequestMatch,
  ranked: RankedRoute,
  context: RouteContext,
): Diversion[] {
  const { route, own, rivals, elsewhere } = ranked;
  const wanted = HTTP.read(alternative);
  const text = JSON.stringify(alternative);
  const precedences = precedencesOf(route);
  const neverArrives = (from: RuleMatch, match: RequestSet): boolean =>
    [...own, ...rivals].some(
      (other) => covers(other.match, match) && precedences.every((order) => beats(order, other, from)),
    );
  const diversions = own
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
  const serves = ({ rule, match }: RuleMatch): boolean =>
    feedsStable(rule, context) && intersect(match, wanted) !== "disjoint";
  if (diversions.length > 0 || elsewhere.some(serves)) return diversions;
  throw new Problem(
    `${nameOf(route)} sends Service ${context.stableService} no request that meets the match ${text}: ` +
      "change the match, or add a rule for such requests",
  );
}

/** Throws unless each diversion, at its place among the rules, gets the requests of its own rule and of no other. */
export function requireExact(diversions: Diversion[], ranked: RankedRoute): void {
  const { route } = ranked;
  const entries = [...ranked.own, ...ranked.rivals];
  for (const precedence of precedencesOf(route)) {
    const where = precedence.gateway ? ` on ${precedence.gateway}` : "";
    for (const diversion of diversions) {
      const subject = `${nameOf(route)}: the canary's match ${JSON.stringify(dialectOf(route).write(diversion.match))}`;
      if (!beats(precedence, diversion, diversion.from)) {
        throw new Problem(
          `${subject} would lose its requests to spec.rules[${diversion.from.index}]${where}. Match a header instead`,
        );
      }
      const victim = entries.find((entry) => steals(diversion, entry, { precedence, diversions, entries }));
      if (!victim) continue;
      const of = victim.route === route ? "" : ` of ${nameOf(victim.route)}`;
      throw new Problem(
        `${subject} would take requests from spec.rules[${victim.index}]${of}${where}. ` +
          "Narrow the step's matches, or make the rules more specific",
      );
    }
  }
}

/**
 * True if the diversion may capture a request that `entry` serves today, and that another rule would treat
 * differently.
 */
function steals(
  diversion: Diversion,
  entry: RuleMatch,
  {
    precedence,
    diversions,
    entries,
  }: { precedence: Precedence; diversions: Diversion[]; entries: RuleMatch[] },
): boolean {
  const contested = intersect(entry.match, diversion.match);
  if (
    contested === "disjoint" ||
    beats(precedence, diversion.from, entry) ||
    beats(precedence, entry, diversion)
  )
    return false;
  if (sameJson(treatmentOf(entry), treatmentOf(diversion.from))) return false;
  if (contested === "unknown") return true;
  const isShadowed = entries.some(
    (other) => covers(other.match, contested) && beats(precedence, other, entry),
  );
  const winsBack = (other: Diversion): boolean =>
    other.from === entry && covers(other.match, contested) && beats(precedence, other, diversion);
  return !isShadowed && !diversions.some(winsBack);
}

function treatmentOf({ rule, match }: RuleMatch): unknown {
  return { ...rule, name: undefined, matches: replacesPrefix(rule) ? match.path : undefined };
}

function entriesOf(route: GatewayRoute): RuleMatch[] {
  return (route.spec?.rules ?? []).flatMap((rule, index) =>
    (rule.matches?.length ? rule.matches : [{}]).map((match) => ({
      route,
      rule,
      index,
      match: dialectOf(route).read(match),
    })),
  );
}

/**
 * Gateways choose by host name before they rank matches, so only routes with a gateway and a host name in common
 * compete. A route with no host name has its listener's.
 */
function competes({ kind, spec: a = {} }: GatewayRoute, other: GatewayRoute): boolean {
  const { parentRefs = [], hostnames = [] } = other.spec ?? {};
  const sharesGateway = parentRefs.some(({ name }) => a.parentRefs?.some((parent) => parent.name === name));
  const sharesHost =
    hostnames.length === 0 || !a.hostnames?.length || hostnames.some((name) => a.hostnames?.includes(name));
  return other.kind === kind && sharesGateway && sharesHost;
}
