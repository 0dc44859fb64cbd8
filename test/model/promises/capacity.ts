// `maxSurge` and `maxUnavailable` hold, and traffic goes back only as fast as old pods become ready.

import { DEPLOYMENT, RELEASE, REPLICA_SET, ROLLOUT } from "../../../src/core/kinds.ts";
import { controllerOf, isControlledBy } from "../../../src/core/objects.ts";
import { FIELD_MANAGER } from "../../../src/core/writes.ts";
import type { Change } from "../../../src/rehearsal/cluster/memory-cluster.ts";
import { isServing, livePods, readySince } from "../../../src/rehearsal/cluster/pods.ts";
import { type Network, NETWORK_KINDS, trafficOf } from "../proxy.ts";
import { styleOf } from "../styles.ts";
import { isHeld, openRelease, stableVersion } from "../user.ts";
import { versionOf } from "../world.ts";
import {
  isNewPod,
  Recent,
  recentBounds,
  recentLosses,
  recentReplicas,
  type Scene,
  stopsServing,
  Violation,
} from "./watch.ts";

/** Returns the check to make whenever all is at rest. */
export function watchCapacity(scene: Scene): () => void {
  const { world, scenario, user, proxy } = scene;
  const replicas = recentReplicas(scene);
  const bounds = recentBounds(scene);
  const losses = recentLosses(scene);
  const templates = new Recent(world, () => versionOf(user.manifests.workload));
  const style = styleOf(scenario);
  /** The ReplicaSets whose size is Kubernetes' own answer to the user, as it would be without a release. */
  const sizedByKubernetes = new Set<string>();
  /** The ReplicaSets that have yet to follow a `maxSurge` that the user changed outside a release. */
  const owingSurge = new Set<string>();
  /** The replicas when all was last at rest. */
  let restedAt = replicas.current;
  let networks = proxy.current;
  /** What `carried` was when the pin or the routes were last decided. The write may come much later, as after a crash. */
  let carriedThen = 0;

  /** Those of a Deployment that was deleted wait for the garbage collector. */
  const ownSets = () => {
    const owner = world.get(DEPLOYMENT);
    return world.cluster.list(REPLICA_SET).filter((set) => owner && isControlledBy(set, owner));
  };

  /** Blue-green is asked to run two full sets. */
  function mostPods(): number {
    const sets = style.strategy === "blueGreen" ? 2 : 1;
    return Math.max(...bounds().map(({ size, surge }) => Math.max(sets * size, size + surge)));
  }

  function checkPodCount(): void {
    // Those of a workload that was deleted wait for the garbage collector.
    const { uid } = world.get(style.kind).metadata;
    const [{ length }, most] = [livePods(world).filter((pod) => controllerOf(pod)?.uid === uid), mostPods()];
    if (length > most) throw new Violation("Capacity", `there are ${length} pods, and the limit is ${most}`);
  }

  function checkSurge(old): void {
    const sizes = ownSets().map(({ spec }) => spec.replicas);
    const total = sizes.reduce((sum, size) => sum + size, 0);
    const most = mostPods();
    // Kubernetes scales a lone ReplicaSet back to full size, so a new one has to start before only one is left.
    const second = !old?.spec.replicas && sizes.filter((size) => size > 1).length <= 1;
    if (total > most + Number(second && most === Math.max(...replicas.values))) {
      throw new Violation("Capacity", `the ReplicaSets ask for ${total} pods, and the limit is ${most}`);
    }
  }

  function checkAvailability(): void {
    const ready = livePods(world).filter(isServing).length + losses().length;
    const least = Math.min(...bounds().map((bound) => bound.least));
    if (ready < least)
      throw new Violation("Capacity", `a ready pod went and left ${ready}, where ${least} are needed`);
  }

  /** The pods that cannot be made stable again while the canary has traffic. */
  function lost(stable: string): number {
    const advanced =
      scenario.style === "cloneSet" && world.get(style.kind)?.status?.currentRevision !== `web-${stable}`;
    if (style.restores !== false && !advanced) return 0;
    // A decision may go by the template before.
    const known = [...templates.values, versionOf(user.manifests.workload)];
    return Math.max(...known.map((template) => lostUnder(template, stable)));
  }

  function lostUnder(template: string, stable: string): number {
    const others = livePods(world)
      .map(versionOf)
      .filter((version) => ![stable, template].includes(version));
    // While some are lost the routes go at once, and neither those of the template nor missing ones can be made stable.
    const kept = livePods(world).filter((pod) => versionOf(pod) === stable).length;
    const inherited = openRelease(world)?.status.progress.canaryService === "inherited";
    if (template !== stable && inherited && others.length > 0)
      return Math.max(others.length, replicas.current - kept);
    // With the stable template they can, unless only a count says which pods go and they are not all alike.
    return template !== stable || (style.pods === "count" && new Set(others).size > 1) ? others.length : 0;
  }

  /** Where no stable pod was taken away, one that fails by itself is not waited for, and so counts too. */
  function readyOf(version: string): number {
    const counts = (pod) =>
      isServing(pod) || (style.strategy !== "partition" && pod.status.phase === "Running");
    const pods = [...livePods(world).filter(counts), ...losses()];
    return pods.filter((pod) => versionOf(pod) === version).length;
  }

  /** One pod's share is allowed for, since without surge the last old pod has no room until the canary has gone. */
  function carried(stable: string): number {
    return (100 * (readyOf(stable) + 1 + lost(stable))) / Math.min(...replicas.values);
  }

  function checkReturn(network: Network, index: number): void {
    const release = openRelease(world);
    const { outcome, canaryService } = release?.status.progress ?? {};
    if (outcome !== "RolledBack" && outcome !== "Aborted" && canaryService !== "inherited") return;
    const [version, pods] = [stableVersion(release), livePods(world)];
    const [before, after] = [networks[index], network].map((each) => trafficOf(each, pods)[version] ?? 0);
    const serving = pods.filter(isServing);
    // An unpinned Service gives every pod the same share, which burdens none.
    const even = (100 * serving.filter((pod) => versionOf(pod) === version).length) / serving.length;
    const elsewhere = serving.some((pod) => versionOf(pod) !== version) && losses().length === 0;
    if (
      after > Math.max(before, carried(version), carriedThen, even) + 1 &&
      elsewhere &&
      serving.length > 0
    ) {
      throw new Violation(
        "Capacity",
        `${version} got ${after.toFixed()}% of the traffic back with ${readyOf(version)} ready pods`,
      );
    }
  }

  /** A retry would end the wait, and so hide it. */
  function checkAborted(): void {
    const release = openRelease(world);
    if (release?.status.progress.outcome !== "Aborted") return;
    const message = world.get(ROLLOUT)?.status.message ?? "";
    const restored = livePods(world).every(
      (pod) => isServing(pod) && versionOf(pod) === stableVersion(release),
    );
    if (restored && message.split("): ").at(-1).includes("pods of other revisions"))
      throw new Violation("Every release ends", `only stable pods are left, and it says "${message}"`);
  }

  function followRoutes({ old, object }: any): void {
    const decided = ({ status: { progress } }) => `${progress.pin.value} ${progress.routes.value?.weight}`;
    const back = ({ status: { progress } }) =>
      ["RolledBack", "Aborted"].includes(progress.outcome) || progress.canaryService === "inherited";
    if (!old || decided(old) !== decided(object))
      carriedThen = back(object) ? carried(stableVersion(object)) : 0;
  }

  function followResize({ old, object, manager }: Change): void {
    const held = isHeld(world.get(user.manifests.workload));
    const owed = owingSurge.delete(object.metadata.uid) && object.spec.replicas < old.spec.replicas;
    const native =
      manager !== FIELD_MANAGER && (!held || owed || replicas.values.length > 1 || hasOldSurge());
    sizedByKubernetes[native ? "add" : "delete"](object.metadata.uid);
    const grew = object.spec.replicas > (old?.spec.replicas ?? 0);
    if (grew && !native && ownSets().some(({ metadata }) => metadata.uid === object.metadata.uid))
      checkSurge(old);
  }

  /** Blue-green's surge was set for more replicas, and Sluice has yet to lower it. */
  function hasOldSurge(): boolean {
    const surge = world.get(style.kind)?.spec.strategy?.rollingUpdate?.maxSurge;
    return style.strategy === "blueGreen" && replicas.current < restedAt && surge > replicas.current;
  }

  /** Kubernetes takes a surplus from a rolling Deployment only once it is paused, and then from every set. */
  function followLimits({ old, object }: any): void {
    const [before, after] = [old, object].map((each) => each?.spec.strategy?.rollingUpdate?.maxSurge);
    const active = ownSets().filter(({ spec }) => spec.replicas > 0);
    if (before === after || isHeld(object) || active.length < 2) return;
    for (const { metadata } of active) owingSurge.add(metadata.uid);
  }

  /** A canary Deployment's pods are extra. Other kinds keep their own limits, unless a release has changed those. */
  function isOurRemoval({ old, manager }: Change): boolean {
    const { uid } = controllerOf(old) ?? {};
    const steered =
      style.pods === "count"
        ? isHeld(world.get(style.kind)) && world.get(style.kind).metadata.uid === uid
        : ownSets().some(({ metadata }) => metadata.uid === uid) && !sizedByKubernetes.has(uid);
    // One that has only just become available was given up as unavailable.
    const settled = !world.isNews(readySince(old) + 1000 * (scenario.minReadySeconds ?? 0));
    return settled && (manager === FIELD_MANAGER || (manager === "kubernetes" && steered));
  }

  world.listen((change) => {
    const { old, object, manager } = change;
    if (world.disrupted) {
      networks = proxy.current;
    } else if (object.kind === REPLICA_SET.kind && object.spec.replicas !== old?.spec.replicas) {
      followResize(change);
    } else if (object.kind === DEPLOYMENT.kind && manager === "user") {
      followLimits(change);
    } else if (stopsServing(change)) {
      if (isOurRemoval(change)) checkAvailability();
    } else if (!old && isNewPod(change)) {
      if (style.pods === "count") checkPodCount();
    } else if (object.kind === RELEASE.kind) {
      followRoutes(change);
    } else if (NETWORK_KINDS.includes(object.kind)) {
      if (manager === FIELD_MANAGER) proxy.current.forEach(checkReturn);
      networks = proxy.current;
    }
  });

  return () => {
    const { length } = livePods(world);
    restedAt = replicas.current;
    checkAborted();
    // A StatefulSet makes no pod beyond one that fails.
    if (openRelease(world) && scenario.style !== "statefulSet" && length < replicas.current) {
      throw new Violation("Capacity", `the release rests with ${length} of ${replicas.current} pods`);
    }
  };
}
