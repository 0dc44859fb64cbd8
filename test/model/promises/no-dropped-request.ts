// No route that a proxy may be acting on leads to a Service without a ready pod.

import { POD, SERVICE } from "../../../src/core/kinds.ts";
import { FIELD_MANAGER } from "../../../src/core/writes.ts";
import { isServing, livePods } from "../../../src/rehearsal/cluster/pods.ts";
import { deadBackends, emptyBackends, endpointsOf, NETWORK_KINDS } from "../cluster/proxy.ts";
import {
  followsHastyUpdate,
  isUsersOwnRoute,
  limitsAllowNoPod,
  podsRoundedAway,
} from "./allowances/own-controller.ts";
import { News } from "./recent.ts";
import { violationOf } from "./safe-without-us.ts";
import { Violation } from "./violation.ts";
import type { Watched } from "./watch.ts";

/** Returns the check to make at rest. */
export function watchRequests(watched: Watched): () => void {
  const { world, sluice, proxy, workloads, permission } = watched;
  const roundedAway = workloads.map(podsRoundedAway);
  const hasty = workloads.map(followsHastyUpdate);
  const deletedServices = new News<string>(world);
  let dead = new Set<string>();
  let isAnswering = true;

  /** The user's own Service may have no ready pod only if none of the workloads behind it has to have one. */
  function mayBeEmpty(cause): boolean {
    return workloads.every(
      (workload, index) =>
        (!permission.instances && limitsAllowNoPod(workload, cause)) ||
        hasty[index]() ||
        permission.mayLeaveNoPod?.(workload),
    );
  }

  world.listen((change) => {
    const { object, manager, gone } = change;
    if (object.kind === SERVICE.kind && gone && manager === "user") deletedServices.add(object.metadata.name);
    if (object.kind !== POD.kind && !NETWORK_KINDS.includes(object.kind)) return;
    const serving = livePods(world).filter(isServing);
    const [before, wasAnswering] = [dead, isAnswering];
    dead = deadBackends(proxy, serving);
    isAnswering = proxy.current.some((network) =>
      network.backends.some((name) => endpointsOf(name, network, serving).length > 0),
    );
    // A restore brings routes and pods in any order. What Sluice writes meanwhile is still judged.
    if (dead.size === 0 || (world.disrupted && manager !== FIELD_MANAGER)) return;
    // Once the last pod has failed, or a restore has left no route that leads to a pod, one route is as good as another.
    if ((serving.length === 0 || (world.disrupted && !wasAnswering)) && object.kind !== POD.kind) return;
    const lost = [...workloads.flatMap(({ losses }) => losses), ...roundedAway.flatMap((pods) => pods())];
    const isExcused = (service: string): boolean =>
      before.has(service) ||
      deletedServices.items.includes(service) ||
      (!service.endsWith("-canary") && (mayBeEmpty(object) || isUsersOwnRoute(watched, change)));
    const service = [...deadBackends(proxy, [...serving, ...lost])].find((name) => !isExcused(name));
    if (service)
      throw violationOf(
        "No dropped request",
        `a route leads to Service ${service}, which has no ready pod`,
        sluice,
      );
  });

  return () => {
    const pods = livePods(world);
    dead = deadBackends(proxy, pods.filter(isServing));
    const [service] = pods.length > 0 && pods.every(isServing) ? emptyBackends(proxy, pods) : [];
    if (service)
      throw new Violation(
        "No dropped request",
        `a route is left leading to Service ${service}, which has no pod`,
      );
  };
}
