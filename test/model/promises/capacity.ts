// `maxSurge` and `maxUnavailable` hold, and traffic goes back only as fast as old pods become ready.

import { RELEASE, REPLICA_SET } from "../../../src/core/kinds.ts";
import { controllerOf } from "../../../src/core/objects.ts";
import { FIELD_MANAGER } from "../../../src/core/writes.ts";
import type { Change } from "../../../src/rehearsal/cluster/memory-cluster.ts";
import { isServing, KUBERNETES, livePods, readySince } from "../../../src/rehearsal/cluster/pods.ts";
import { isFailing, isNewPod, isOwn, partOf, stopsServing } from "../pods.ts";
import { type Network, NETWORK_KINDS, trafficOf } from "../cluster/proxy.ts";
import { isAborted, isGoingBack, openRelease, stableOf } from "../releases.ts";
import { isHeld, replicasOf, STYLES } from "../styles.ts";
import { versionOf } from "../world.ts";
import { decreasesFirst } from "./allowances/asked-for.ts";
import { isUnheard } from "./allowances/not-heard-yet.ts";
import {
  extraPodAtStart,
  sharesAmongReplicaSets,
  wasPausedWithNoReplicaSet,
} from "./allowances/own-controller.ts";
import type { Transfer } from "./permission.ts";
import { Violation } from "./violation.ts";
import type { Watched } from "./watch.ts";
import type { Workload } from "./workload.ts";

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

function fail(detail: string): never {
  throw new Violation("Capacity", detail);
}

/** Returns the check to make at rest. */
export function watchCapacity(watched: Watched): () => void {
  if (watched.permission.instances) return watchInstances(watched);
  for (const workload of watched.workloads) {
    watchLimits(workload);
    watchReturn(workload, watched);
  }
  return () => {
    for (const workload of watched.workloads) checkFull(workload, watched);
  };
}

function checkFull(workload: Workload, { permission }: Watched): void {
  const { name, style, size, release, ownPods } = workload;
  if (!release && !permission.holdsUpdates(workload)) return;
  // A StatefulSet makes no pod beyond one that fails.
  if (style === STYLES.statefulSet && !ownPods.every(isServing)) return;
  if (ownPods.length < size && !wasPausedWithNoReplicaSet(workload))
    fail(`${name} rests with ${ownPods.length} of ${size} pods`);
}

function watchLimits(workload: Workload): void {
  const { world, name, style } = workload;
  const isKubernetesOwnAnswer = sharesAmongReplicaSets(workload);
  /** By the uid of a ReplicaSet, whose doing its size is. Kubernetes may scale a held Deployment on Sluice's behalf. */
  const sizedBy = new Map<string, "sluice" | "release" | "kubernetes">();

  /** Blue-green is asked to run two full sets. */
  function mostPods(): number {
    const sets = workload.style.strategy === "blueGreen" ? 2 : 1;
    return Math.max(...workload.bounds.map(({ size, surge }) => Math.max(sets * size, size + surge)));
  }

  function checkPodCount(): void {
    const [{ length }, most] = [workload.ownPods, mostPods()];
    if (length > most) fail(`${name} has ${length} pods, and the limit is ${most}`);
  }

  function checkSurge(old): void {
    const total = sum(workload.replicaSets.map(({ spec }) => spec.replicas));
    const most = mostPods();
    if (total > most + extraPodAtStart(workload, old, most))
      fail(`${name} asks for ${total} pods, and the limit is ${most}`);
  }

  function checkAvailability(): void {
    const ready = workload.ownPods.filter(isServing).length + workload.losses.length;
    const least = Math.min(...workload.bounds.map((bound) => bound.least));
    if (ready < least) fail(`a ready pod of ${name} went and left ${ready}, where ${least} are needed`);
  }

  function followResize(change: Change): void {
    const { old, object, manager } = change;
    const isNative = isKubernetesOwnAnswer(change) || !isHeld(workload.live) || world.disrupted;
    const by = manager === FIELD_MANAGER ? "sluice" : isNative ? "kubernetes" : "release";
    sizedBy.set(object.metadata.uid, by);
    const grew = object.spec.replicas > (old?.spec.replicas ?? 0);
    if (grew && by !== "kubernetes" && isOwn(world, object)) checkSurge(old);
  }

  /** A canary copy's pods are extra. Other kinds keep their own limits, unless a release has changed those. */
  function isOurRemoval({ old: pod, manager }: Change): boolean {
    // One that has only just become available was given up as unavailable.
    if (!isOwn(world, pod) || isUnheard(world, readySince(pod) + workload.minReadyMs)) return false;
    if (manager !== KUBERNETES) return manager === FIELD_MANAGER;
    const by = sizedBy.get(controllerOf(pod).uid);
    if (world.disrupted) return by === "sluice";
    if (style.pods === "count") return isHeld(workload.live);
    return style.pods === "replicaSets" && by !== "kubernetes";
  }

  world.listen((change) => {
    const { old, object } = change;
    if (object.kind === REPLICA_SET.kind) {
      if (partOf(object) === name && object.spec.replicas !== old?.spec.replicas) followResize(change);
    } else if (stopsServing(change)) {
      if (partOf(old) === name && isOurRemoval(change)) checkAvailability();
    } else if (!old && isNewPod(change) && style.pods === "count" && !world.disrupted) checkPodCount();
  });
}

function watchReturn(workload: Workload, { world, proxy }: Watched): void {
  const { name } = workload;
  let networks = proxy.current;
  /** What `carried` was when the pin or the routes were last decided. The write may come much later, as after a crash. */
  let carriedThen = 0;

  function tookNoPod(): boolean {
    const { style, release } = workload;
    return (
      style.strategy !== "partition" || release?.spec.plan.steps[release.status.progress.step - 1]?.inCopy
    );
  }

  /** Where the release took no pod away, the promise waits for none that crash-loops or has been unready for two minutes. */
  function hasFailed(pod): boolean {
    const crashLoops = pod.status.containerStatuses?.[0].state.waiting?.reason === "CrashLoopBackOff";
    return tookNoPod() && isFailing(pod) && (crashLoops || world.now - readySince(pod) >= 120_000);
  }

  function readyOf(version: string): number {
    const pods = workload.pods.filter((pod) => isServing(pod) || hasFailed(pod));
    return [...pods, ...workload.losses].filter((pod) => versionOf(pod) === version).length;
  }

  /** One pod's share is allowed for, since without surge the last old pod has no room until the canary has gone. */
  function carried(stable: string): number {
    return (100 * (readyOf(stable) + 1)) / Math.min(...workload.sizes);
  }

  function checkReturn(network: Network, index: number): void {
    const { release, stable } = workload;
    if (!release || !isGoingBack(release) || !networks[index]) return;
    const isStable = (pod): boolean => partOf(pod) === name && versionOf(pod) === stable;
    const serving = livePods(world).filter(isServing);
    if (serving.every(isStable) || workload.losses.length > 0) return;
    const [past, present] = [networks[index], network].map((each) =>
      trafficOf(each, serving, (pod) => (isStable(pod) ? "stable" : "other")),
    );
    // Requests that reached no pod have to come back at once, so that no more are dropped.
    const before = 100 - (past.other ?? 0);
    const after = present.stable ?? 0;
    // An unpinned Service gives every pod the same share, which burdens none.
    const even = (100 * serving.filter(isStable).length) / serving.length;
    if (after > Math.max(before, carried(stable), carriedThen, even) + 1)
      fail(`${stable} got ${after.toFixed()}% of the traffic back with ${readyOf(stable)} ready pods`);
  }

  function followDecision(old, release): void {
    const decided = ({ status: { progress } }) => `${progress.pin.value} ${progress.routes.value?.weight}`;
    const target = workload.targetIn(release);
    if (target && (!old || decided(old) !== decided(release)))
      carriedThen = isGoingBack(release) ? carried(stableOf(target)) : 0;
  }

  world.listen(({ old, object, manager }) => {
    if (object.kind === RELEASE.kind) followDecision(old, object);
    if (!NETWORK_KINDS.includes(object.kind)) return;
    if (manager === FIELD_MANAGER && !world.disrupted) proxy.current.forEach(checkReturn);
    networks = proxy.current;
  });
}

/** A release has to keep the pods that it found, up to its size. */
function fewestIn({ size, back, from, givers }: Transfer): number {
  return Math.min(size, back, from + sum(givers.map((giver) => giver.size)));
}

/** Between instances, pods move only as Sluice sets replicas. So each such write is what is judged. */
function watchInstances({ world, workloads, permission: { instances } }: Watched): () => void {
  const named = (name: string): Workload => workloads.find((each) => each.name === name);
  const isDisturbed = (): boolean => workloads.some(({ sizes }) => sizes.length > 1);

  function checkGrowth({ name, live }: Workload): void {
    const transfer = instances.transfers().at(-1);
    if (!instances.decreasesFirst || transfer?.name !== name || transfer.givers.length === 0) return;
    const total = replicasOf(live) + sum(transfer.givers.map((giver) => named(giver.name).ownPods.length));
    if (total > transfer.size) fail(`the instances have ${total} pods, and the limit is ${transfer.size}`);
  }

  function checkShrinking({ name, live, ownPods }: Workload): void {
    const release = openRelease(world);
    // One that has only just become ready may be given up as unready.
    const settled = ownPods.filter((pod) => isServing(pod) && !isUnheard(world, readySince(pod)));
    if (!release || settled.length <= replicasOf(live)) return;
    // Going back, decrease-first gives up one pod at a time.
    if (decreasesFirst(instances) && !isAborted(release)) return;
    const slack = instances.decreasesFirst ? 1 : instances.tolerance;
    const least = Math.min(...instances.transfers().map(fewestIn)) - slack;
    const staying = sum(
      workloads.map((each) => Math.min(each.ownPods.filter(isServing).length, replicasOf(each.live))),
    );
    if (staying + workloads.flatMap(({ losses }) => losses).length < least)
      fail(`${name} is scaled down, which leaves ${staying} ready pods where ${least} are needed`);
  }

  world.listen(({ old, object, manager }) => {
    const workload = manager === FIELD_MANAGER && workloads.find((each) => each.is(object));
    if (!workload || isDisturbed()) return;
    if (replicasOf(object) > replicasOf(old)) checkGrowth(workload);
    else if (replicasOf(object) < replicasOf(old)) checkShrinking(workload);
  });

  return () => {
    for (const transfer of instances.transfers()) {
      const { givers } = transfer;
      if (givers.length === 0 || givers.some(({ name, uid }) => named(name).live?.metadata.uid !== uid))
        continue;
      const total = sum([transfer, ...givers].map(({ name }) => replicasOf(named(name).live)));
      if (total < fewestIn(transfer)) fail(`the release rests with ${total} of ${fewestIn(transfer)} pods`);
    }
  };
}
