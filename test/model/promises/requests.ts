// No route that a proxy may be acting on leads to a Service without a ready pod.

import { POD, REPLICA_SET } from "../../../src/core/kinds.ts";
import { isControlledBy } from "../../../src/core/objects.ts";
import { isServing, livePods } from "../../../src/rehearsal/cluster/pods.ts";
import { GRACE_SECONDS } from "../manifests.ts";
import { deadBackends, emptyBackends, endpointsOf, NETWORK_KINDS } from "../proxy.ts";
import { isHeld, openRelease } from "../user.ts";
import { versionOf } from "../world.ts";
import { recentBounds, recentLosses, type Scene, stopsServing, Violation } from "./watch.ts";

/** How long a ReplicaSet's status may show pods that it has lost. */
const STALE_STATUS_MS = 6000;

const sizedFor = (set): number =>
  Number(set.metadata.annotations["deployment.kubernetes.io/desired-replicas"]);

/** Returns the pods that have just gone because Kubernetes, sharing out fewer replicas, rounded green down to none. */
function recentlyRoundedAway({ world, scenario }: Scene): () => any[] {
  const losses = [];
  let emptied;
  world.listen((change) => {
    const { old, object, manager } = change;
    if (object.kind === REPLICA_SET.kind && old && old.spec.replicas !== object.spec.replicas) {
      const shared =
        scenario.style === "blueGreen" && manager === "kubernetes" && sizedFor(object) < sizedFor(old);
      if (shared && object.spec.replicas === 0) emptied = object;
      else if (object.metadata.uid === emptied?.metadata.uid) emptied = undefined;
    } else if (emptied && stopsServing(change) && isControlledBy(old, emptied)) {
      losses.push({ pod: old, at: world.now });
    }
  });
  return () => losses.filter(({ at }) => world.isNews(at)).map(({ pod }) => pod);
}

/** Returns the check to make whenever all is at rest. */
export function watchRequests(scene: Scene): () => void {
  const { world, user, sluice, proxy } = scene;
  const bounds = recentBounds(scene);
  const losses = recentLosses(scene);
  const roundedAway = recentlyRoundedAway(scene);
  /** When an update last went through at once, which takes the canary's pods whatever the routes say. */
  let unheldAt = 0;
  /** Whether that update followed another, or a release, so soon that Kubernetes may count pods which have gone. */
  let hasty = false;
  let dead = new Set<string>();

  function overcounts(): boolean {
    const sets = world.cluster.list<any>(REPLICA_SET);
    return sets.some(({ spec, status }) => spec.replicas === 0 && status?.availableReplicas > 0);
  }

  /** The user has put back their own route, to their own pods, all of which fail by themselves. */
  function isUsersOwn(service: string, { object, manager }): boolean {
    if (service !== "web" || manager !== "user" || !NETWORK_KINDS.includes(object.kind)) return false;
    const pods = proxy.current.flatMap((network) => endpointsOf(service, network, livePods(world)));
    return pods.length > 0 && pods.every((pod) => pod.status.phase === "Running" && !isServing(pod));
  }

  function isHandedBack(): boolean {
    const progress = openRelease(world)?.status.progress;
    return (!progress || progress.handBack) && !isHeld(world.get(user.manifests.workload));
  }

  world.listen(({ old, object, manager }) => {
    if (object.kind === user.manifests.workload.kind && manager === "user" && old && !isHeld(object)) {
      if (versionOf(old) !== versionOf(object))
        [hasty, unheldAt] = [world.now < unheldAt + STALE_STATUS_MS || overcounts(), world.now];
    }
  });

  world.listen((change) => {
    const { object } = change;
    if (world.disrupted || (object.kind !== POD.kind && !NETWORK_KINDS.includes(object.kind))) return;
    const serving = livePods(world).filter(isServing);
    const before = dead;
    dead = deadBackends(proxy, serving);
    if (dead.size === 0) return;
    const believed = [...serving, ...losses(), ...roundedAway()];
    const [service] = [...deadBackends(proxy, believed)].filter((name) => !before.has(name));
    if (service === "web-canary" && world.now < unheldAt + GRACE_SECONDS * 1000) return;
    if (hasty && isHandedBack() && world.now < unheldAt + STALE_STATUS_MS) return;
    // Once the last pod has failed, one route is as good as another.
    if (serving.length === 0 && object.kind !== POD.kind) return;
    if (!service || isUsersOwn(service, change) || bounds().some(({ size }) => size === 0)) return;
    // The user's own limits may leave the user's own Service no pod, with or without a release.
    if (service === "web" && bounds().some(({ least }) => least <= 0)) return;
    const promise = sluice.admits ? "No dropped request" : "Safe without us";
    throw new Violation(promise, `a route leads to Service ${service}, which has no ready pod`);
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
