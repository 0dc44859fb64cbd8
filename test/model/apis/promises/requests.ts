// No route that a proxy may be acting on leads to a Service without a ready pod.

import { POD } from "../../../../src/core/kinds.ts";
import { FIELD_MANAGER } from "../../../../src/core/writes.ts";
import { isServing, livePods } from "../../../../src/rehearsal/cluster/pods.ts";
import { Violation } from "../../promises/watch.ts";
import { deadBackends, NETWORK_KINDS } from "../../proxy.ts";
import type { Scene } from "../scene.ts";
import type { Recent } from "./recent.ts";

/** `mayBeEmpty` tells whether the user's own sizes and limits may leave no pod, with or without a release. */
export function watchRequests(
  { world, sluice, proxy }: Scene,
  recent: Recent,
  mayBeEmpty: (cause) => boolean,
): void {
  let dead = new Set<string>();
  world.listen(({ object, manager }) => {
    if (object.kind !== POD.kind && !NETWORK_KINDS.includes(object.kind)) return;
    const serving = livePods(world).filter(isServing);
    const before = dead;
    dead = deadBackends(proxy, serving);
    // A restore brings routes and pods in any order. What Sluice writes meanwhile is still judged.
    if (dead.size === 0 || (world.disrupted && manager !== FIELD_MANAGER)) return;
    const [service] = [...deadBackends(proxy, [...serving, ...recent.losses])].filter(
      (name) => !before.has(name),
    );
    // Once the last pod has failed, one route is as good as another.
    if (
      !service ||
      (serving.length === 0 && object.kind !== POD.kind) ||
      (service === "web" && mayBeEmpty(object))
    )
      return;
    const promise = sluice.admits ? "No dropped request" : "Safe without us";
    throw new Violation(promise, `a route leads to Service ${service}, which has no ready pod`);
  });
}
