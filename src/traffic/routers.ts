// The registry. Admission, lint, the roles, the docs and the engine know a router only through it.

import { INGRESS } from "../core/kinds.ts";
import { type Kind, sameKind } from "../core/objects.ts";
import type { RouteRef } from "../core/split.ts";
import { scriptEditor } from "./custom/scripted.ts";
import { GATEWAY_API } from "./gateway/provider.ts";
import { inPlaceRouter } from "./in-place.ts";
import { INGRESSES } from "./ingress/router.ts";
import { ISTIO } from "./istio/provider.ts";
import type { RouterProvider, RouteContext, Router } from "./router.ts";
import { TRAEFIK } from "./traefik/provider.ts";

export const PROVIDERS: RouterProvider[] = [GATEWAY_API, ISTIO, TRAEFIK, INGRESSES];

/** A kind that no provider knows is left to a user's script. */
export function routerFor(route: RouteRef, context: RouteContext): Router {
  const named = { ...route, ...kindOf(route) };
  const provider = PROVIDERS.find(({ kinds }) => kinds.some((kind) => sameKind(kind, named)));
  return provider?.router(named, context) ?? inPlaceRouter(named, scriptEditor(context), context);
}

export function kindOf(route: RouteRef): Kind {
  const { apiVersion, kind } = route.type === "ingress" ? INGRESS : route;
  return { apiVersion, kind };
}
