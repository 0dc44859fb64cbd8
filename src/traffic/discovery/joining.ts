// A route that is found in mid-release is not split at once.
// No dropped request: its canary Service may be new too, and its proxy must first know of the route's companions.

import type { RouteRef } from "../../core/split.ts";
import { steerCompanions } from "../network.ts";
import type { RouteScope } from "../router.ts";
import { routersOf } from "../routers.ts";
import { asLeft, type RoutedService, routedServices, type Routing, routingOver } from "../routing.ts";
import { hasEndpoint } from "../services/canary.ts";
import { routeTitle } from "./wording.ts";

interface Moment {
  /** Until the release has canary Services, the engine itself prepares every route before it splits any. */
  hasCanaries: boolean;
  graceMs: number;
  now: number;
}

/** Takes each joining route as far as it can go. */
export function withJoined(routing: Routing, scope: RouteScope, moment: Moment): Routing {
  const { hasCanaries, graceMs, now } = moment;
  const advance = (routed: RoutedService): RoutedService => {
    if (routed.routes.every(({ joining }) => !joining)) return routed;
    const isReady =
      hasCanaries &&
      hasEndpoint({ context: scope }, routed.canaryService) &&
      !steerCompanions(routersOf(routed, scope), true).pending;
    const routes = routed.routes.map(({ joining, ...route }): RouteRef => {
      if (!joining || !hasCanaries) return route;
      if (!isReady) return { ...route, joining: {} };
      const { readySince = now } = joining;
      return now >= readySince + graceMs ? route : { ...route, joining: { readySince } };
    });
    return { ...routed, routes };
  };
  return routingOver(routedServices(routing).map(advance)) ?? routing;
}

/** For a release on its way out. It takes on nothing new, and only lets go of what has left. */
export function withoutNewcomers(found: Routing, known: Routing): Routing {
  const kept = routedServices(known).map((old): RoutedService => {
    const now = routedServices(found).find(({ service }) => service === old.service);
    if (!now || old.left) return old;
    const routes = now.routes.slice(0, old.routes.length);
    return { ...now, routes: routes.map((route) => (route.joining ? asLeft(route) : route)) };
  });
  return routingOver(kept) ?? known;
}

/** A step must not end before every route has had its split. */
export function joiningWait(
  routing: Routing | undefined,
  graceMs: number,
): { reason: string; until?: number } | undefined {
  const route = routedServices(routing)
    .flatMap(({ routes }) => routes)
    .find(({ joining }) => joining);
  const since = route?.joining?.readySince;
  return (
    route && {
      reason: `preparing ${routeTitle(route)}, which is new, for the split`,
      until: since && since + graceMs,
    }
  );
}
