// What discovery found, in words.

import type { RouteRef } from "../../core/split.ts";
import { kindOf, namespaceOf } from "../routers.ts";
import { routedServices, type Routing } from "../routing.ts";

/** Such as `HTTPRoute shop`, or `HTTPRoute edge/shop` for one of another namespace. */
export function routeTitle(route: RouteRef): string {
  const namespace = namespaceOf(route);
  return `${kindOf(route).kind} ${namespace ? `${namespace}/` : ""}${route.name}`;
}

/** One line for each Service, such as `Service shop: HTTPRoute edge/shop, Ingress shop`. */
export function foundLines({ services = [], routing }: { services?: string[]; routing?: Routing }): string[] {
  const routed = routedServices(routing).filter(({ left }) => !left);
  return [...new Set([...routed.map(({ service }) => service), ...services])].map((name) => {
    const routes = routed.find(({ service }) => service === name)?.routes.filter(({ left }) => !left) ?? [];
    const titles = routes.map((route) => routeTitle(route) + (route.joining ? " (not yet split)" : ""));
    return `Service ${name}: ${titles.join(", ") || "no steered route"}`;
  });
}
