// The registry. Admission, lint, the roles, the docs and the engine know a router only through it.

import { INGRESS } from "../core/kinds.ts";
import { type Kind, sameKind } from "../core/objects.ts";
import { attempt } from "../core/problem.ts";
import type { RouteRef } from "../core/split.ts";
import { scriptEditor } from "./custom/scripted.ts";
import { GATEWAY_API } from "./gateway/provider.ts";
import { inPlaceRouter } from "./in-place.ts";
import { INGRESSES } from "./ingress/router.ts";
import { ISTIO } from "./istio/provider.ts";
import type { RouterProvider, RouteContext, Router, RouteScope } from "./router.ts";
import { isSteered, type RoutedService } from "./routing.ts";
import { TRAEFIK } from "./traefik/provider.ts";

export const PROVIDERS: RouterProvider[] = [GATEWAY_API, ISTIO, TRAEFIK, INGRESSES];

export function routersOf(routed: RoutedService, scope: RouteScope): Router[] {
  const context = routeContextOf(routed, scope);
  return routed.routes.map((route) => routerFor(route, context));
}

export function routeContextOf(
  { service, canaryService, routes }: RoutedService,
  scope: RouteScope,
): RouteContext {
  return { ...scope, stableService: service, canaryService, routes };
}

export function routerFor(route: RouteRef, context: RouteContext): Router {
  const routeNamespace = namespaceOf(route);
  const router = ownRouter(route, routeNamespace ? { ...context, routeNamespace } : context);
  if (isSteered(route) && !hasGone(route, context)) return router;
  // Its companions are there before it is split, and stay after it is handed back.
  const { companions } = router;
  return { abilities: () => undefined, check: () => {}, steer: () => router.steer(undefined), companions };
}

/**
 * A route that was found, and not named, may simply go. Discovery marks it as `left`, but does not run in
 * `sluice detach`.
 */
function hasGone(route: RouteRef, { snapshot, namespace, isDiscovered }: RouteContext): boolean {
  const ref = { ...kindOf(route), namespace: namespaceOf(route) ?? namespace, name: route.name };
  return isDiscovered === true && attempt(() => snapshot.get(ref)) === undefined;
}

/** A kind that no provider knows is left to a user's script. */
function ownRouter(route: RouteRef, context: RouteContext): Router {
  const named = { ...route, ...kindOf(route) };
  const provider = PROVIDERS.find(({ kinds }) => kinds.some((kind) => sameKind(kind, named)));
  return provider?.router(named, context) ?? inPlaceRouter(named, scriptEditor(context), context);
}

export function kindOf(route: RouteRef): Kind {
  const { apiVersion, kind } = route.type === "ingress" ? INGRESS : route;
  return { apiVersion, kind };
}

/** Undefined for the release's own. */
export function namespaceOf(route: RouteRef): string | undefined {
  return route.type === "object" ? route.namespace : undefined;
}
