// A gateway that takes up each change to a route of Gateway API late, and then says so in the route's status.

import { GRPC_ROUTE, HTTP_ROUTE } from "../../../src/core/kinds.ts";
import { refOf } from "../../../src/core/objects.ts";
import type { World } from "../world.ts";

export const GATEWAY_LAG_MS = 8000;

/** It runs in scenarios with an odd seed. In the others, no gateway reports. */
export function runGateway(world: World, seed: number): void {
  if (seed % 2 === 0) return;
  world.listen(({ old, object, gone }) => {
    const { uid, generation } = object.metadata;
    if (![HTTP_ROUTE.kind, GRPC_ROUTE.kind].includes(object.kind)) return;
    if (gone || old?.metadata.generation === generation) return;
    world.after(old ? GATEWAY_LAG_MS : 0, () => {
      const route = world.cluster.get<any>(refOf(object));
      if (route?.metadata.uid !== uid) return;
      const conditions = [{ type: "Accepted", status: "True", observedGeneration: generation }];
      const parents = route.spec.parentRefs?.map((parentRef) => ({ parentRef, conditions }));
      world.cluster.assign(refOf(route), { status: { parents } }, "gateway");
    });
  });
}

/** The generation that the gateway is acting on, if one reports. */
export function generationInForce(route): number | undefined {
  return route.status?.parents?.[0]?.conditions?.[0].observedGeneration;
}
