import { HTTP_ROUTE, INGRESS } from "../../core/kinds.ts";
import { sameKind } from "../../core/objects.ts";
import type { RouteRef } from "../../core/split.ts";
import { canaryServiceName, type Routing } from "../../traffic/routing.ts";
import type { TrafficRoutingRef } from "./schema/routing.ts";

export const DEFAULT_GRACE_SECONDS = 3;

/** An entry of `trafficRoutings`, as the objects to steer. */
export function routingOf(ref: TrafficRoutingRef, withCanaryService: boolean): Routing {
  const { service, ingress, gateway, customNetworkRefs = [] } = ref;
  const routes: RouteRef[] = customNetworkRefs
    .filter((object) => !(sameKind(object, INGRESS) && object.name === ingress?.name))
    .map((object) => ({ type: "object", ...object }));
  if (ingress) routes.push({ type: "ingress", ...ingress });
  const name = gateway?.httpRouteName;
  const listed = customNetworkRefs.some((object) => object.kind === HTTP_ROUTE.kind && object.name === name);
  if (name && !listed) routes.push({ type: "object", ...HTTP_ROUTE, name, builtIn: true });
  return { service, canaryService: withCanaryService ? canaryServiceName(service) : service, routes };
}
