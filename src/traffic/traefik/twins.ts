// A step's matches become twins. A twin is a copy of one of the user's routes that is narrowed to the matches, leads
// to the canary, and has a priority one higher.
// The user's rule is never rewritten, so it goes on working even if Traefik rejects the twin.

import { nameOf } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import type { RequestMatch } from "../../core/split.ts";
import type { RouteContext } from "../router.ts";
import { feeds } from "../rules/backends.ts";
import { twinId } from "../rules/join.ts";
import { othersTwins } from "../rules/shared.ts";
import { fullName, listVisible } from "../rules/tree.ts";
import { backendsOf, canaryAtAnyDepth } from "./backends.ts";
import { areDisjoint, hasOldSyntax } from "./rule-syntax.ts";
import { grouped, mayMeet, priorityOf, ruleOf } from "./rules.ts";
import { INGRESS_ROUTE, type IngressRoute, type TraefikRoute } from "./spec.ts";

/** Traefik names a router after its rule, so of two routes with one rule only the last exists. */
export function liveRoutes({ spec }: IngressRoute): TraefikRoute[] {
  const routes = spec?.routes ?? [];
  return routes.filter((route) => routes.findLast(({ match }) => match === route.match) === route);
}

export function leadsToStable({ services = [] }: TraefikRoute, context: RouteContext): boolean {
  return feeds(services, backendsOf(context, { ofRoute: true }), canaryAtAnyDepth(context));
}

export function twinsOf(
  object: IngressRoute,
  matches: RequestMatch[],
  context: RouteContext,
): TraefikRoute[] {
  const foreign = othersTwins(object, context);
  const routes = liveRoutes(object).filter((route) => !foreign.includes(twinId(route)));
  return routes.flatMap((route) => {
    const wanted = matches.filter((match) => mayMeet(route.match, match));
    if (wanted.length === 0 || !leadsToStable(route, context)) return [];
    const title = `${nameOf(object)}: spec.routes[${object.spec?.routes?.indexOf(route)}]`;
    const priority = priorityOf(route) + 1;
    // Routes with the twin's priority beat the user's route today, and would only tie with the twin. The twin
    // excludes their requests.
    const isRival = (other: TraefikRoute): boolean =>
      priorityOf(other) === priority && !areDisjoint(route.match, other.match);
    const rivals = routes.filter(isRival);
    if ([route, ...rivals].some(hasOldSyntax))
      throw new Problem(
        `${title} or a route next to it in priority is in Traefik 2's syntax: rewrite it, or use a weight`,
      );
    if (priority === 0 || !Number.isSafeInteger(priority))
      throw new Problem(
        `${title} has a priority that leaves no room for a twin at one more: give it another`,
      );
    const neighbour = neighboursOf(object, context).find((other) => liveRoutes(other).some(isRival));
    if (neighbour) {
      throw new Problem(
        `${title} needs a twin of priority ${priority}, which could take requests from a route of that priority ` +
          `in ${fullName(neighbour)}: give the two routes priorities that are at least 2 apart`,
      );
    }
    const tests = [grouped(route.match), grouped(wanted.map(ruleOf).join(" || "))];
    const match = [...tests, ...rivals.map((rival) => `!${grouped(rival.match)}`)].join(" && ");
    const services = route.services?.map((backend) => canaryAtAnyDepth(context)(backend) ?? backend);
    return [{ ...route, match, priority, services }];
  });
}

/** The other IngressRoutes whose routes compete for the same requests. Without entry points, one has them all. */
function neighboursOf(object: IngressRoute, context: RouteContext): IngressRoute[] {
  const { entryPoints: ours = [] } = object.spec ?? {};
  return listVisible<IngressRoute>(INGRESS_ROUTE, context).filter((other) => {
    const { entryPoints: theirs = [] } = other.spec ?? {};
    const meets = ours.length === 0 || theirs.length === 0 || ours.some((each) => theirs.includes(each));
    return meets && fullName(other) !== fullName(object);
  });
}
