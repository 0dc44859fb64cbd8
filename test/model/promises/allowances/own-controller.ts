// The rows under "The workload's own controller acts" in docs/allowances.md. Each function quotes the start of its row.

import { POD, REPLICA_SET } from "../../../../src/core/kinds.ts";
import { controllerOf, isControlledBy, isDeleting } from "../../../../src/core/objects.ts";
import { FIELD_MANAGER } from "../../../../src/core/writes.ts";
import type { Change } from "../../../../src/rehearsal/cluster/memory-cluster.ts";
import { KUBERNETES, livePods, readySince } from "../../../../src/rehearsal/cluster/pods.ts";
import { unapprovedOf } from "../../../../src/workloads/holding/note.ts";
import { isFailing, partOf, stopsServing } from "../../pods.ts";
import { endpointsOf, NETWORK_KINDS } from "../../cluster/proxy.ts";
import { isHeld, isStopped, STYLES } from "../../styles.ts";
import { BACKUP } from "../../families/upheavals.ts";
import { versionOf } from "../../world.ts";
import { News } from "../recent.ts";
import type { Parties, Workload } from "../workload.ts";
import { isUnheard } from "./not-heard-yet.ts";

/** How long a ReplicaSet's status may show pods that it has lost. */
const STALE_STATUS_MS = 6000;

const surgeOf = (workload) => workload?.spec.strategy?.rollingUpdate?.maxSurge;
const sizedFor = (set): number =>
  Number(set.metadata.annotations["deployment.kubernetes.io/desired-replicas"]);

/**
 * Row: "A Service may have no ready pod where"
 *
 * `cause` is the object whose change emptied the Service. A workload does not make up for the pods of another that fail.
 */
export function limitsAllowNoPod({ name, bounds, ownPods }: Workload, cause): boolean {
  if (bounds.some(({ least }) => least <= 0)) return true;
  return cause.kind === POD.kind && partOf(cause) !== name && ownPods.some(isFailing);
}

/**
 * Row: "A Service may have no ready pod where"
 *
 * The user has put back their own route, to their own pods, all of which fail by themselves.
 */
export function isUsersOwnRoute({ world, proxy }: Parties, { object, manager }: Change): boolean {
  if (manager !== "user" || !NETWORK_KINDS.includes(object.kind)) return false;
  const pods = proxy.current.flatMap((network) => endpointsOf("web", network, livePods(world)));
  return pods.length > 0 && pods.every(isFailing);
}

/**
 * Row: "With `maxSurge: 0`, batches start"
 *
 * `old` is the ReplicaSet before it grew, and `most` the limit.
 */
export function extraPodAtStart({ replicaSets, sizes }: Workload, old, most: number): number {
  const isSecond = !old?.spec.replicas && replicaSets.filter(({ spec }) => spec.replicas > 1).length <= 1;
  return Number(isSecond && most === Math.max(...sizes));
}

/**
 * Row: "Kubernetes may pass the limits"
 *
 * Returns whether a ReplicaSet's new size is such a share. Ask it of every change of size.
 */
export function sharesAmongReplicaSets(workload: Workload): (resize: Change) => boolean {
  /** Kubernetes takes a surplus from a rolling Deployment only once it is paused, and then from every set. */
  const owing = new Set<string>();
  workload.world.listen(({ old, object, manager }) => {
    if (manager !== "user" || !workload.is(object) || surgeOf(old) === surgeOf(object) || isHeld(object))
      return;
    const active = workload.replicaSets.filter(({ spec }) => spec.replicas > 0);
    for (const { metadata } of active.length > 1 ? active : []) owing.add(metadata.uid);
  });
  return ({ old, object }) => {
    const { style, live, size, sizes, restedSize } = workload;
    const wasOwed = owing.delete(object.metadata.uid) && object.spec.replicas < old.spec.replicas;
    // Blue-green's surge was set for more replicas, and Sluice has yet to lower it.
    const hasOldSurge = style.strategy === "blueGreen" && size < restedSize && surgeOf(live) > size;
    return wasOwed || sizes.length > 1 || hasOldSurge;
  };
}

/**
 * Row: "Kubernetes may pass the limits"
 *
 * A Deployment that rolls by itself to a version that may have every pod shares a change of size among the old ones too.
 */
export function sharesAmongOldVersions({ live, style, ledger, hasResized }: Workload): boolean {
  const rolls = style.pods === "replicaSets" && live && !live.spec.paused && !isHeld(live);
  return rolls && hasResized && ledger.hasPassed(versionOf(live));
}

/** Row: "In blue-green, that sharing may give" */
export function roundsUpInBlueGreen({ style, sizes }: Workload, isSizeUnanswered: boolean): boolean {
  return style === STYLES.blueGreen && (sizes.length > 1 || isSizeUnanswered);
}

/**
 * Row: "In blue-green, scaling a Deployment down"
 *
 * Returns the pods that have just gone in that way.
 */
export function podsRoundedAway(workload: Workload): () => any[] {
  const { world } = workload;
  const losses = new News<any>(world);
  let emptied;
  world.listen((change) => {
    const { old, object, manager } = change;
    if (workload.style !== STYLES.blueGreen) return;
    if (object.kind === REPLICA_SET.kind && old && old.spec.replicas !== object.spec.replicas) {
      const isShared = manager === KUBERNETES && sizedFor(object) < sizedFor(old);
      if (isShared && object.spec.replicas === 0) emptied = object;
      else if (object.metadata.uid === emptied?.metadata.uid) emptied = undefined;
    } else if (emptied && stopsServing(change) && isControlledBy(old, emptied)) losses.add(old);
  });
  return () => losses.items;
}

/**
 * Row: "An update that is not held, with the workload handed back"
 *
 * Returns whether that is so just now.
 */
export function followsHastyUpdate(workload: Workload): () => boolean {
  const { world } = workload;
  let [updatedAt, isHasty] = [0, false];
  world.listen(({ old, object, manager }) => {
    if (manager !== "user" || !old || !workload.is(object) || isHeld(object) || isStopped(object)) return;
    if (versionOf(old) === versionOf(object)) return;
    const overcounts = workload.replicaSets.some(
      ({ spec, status }) => spec.replicas === 0 && status?.availableReplicas > 0,
    );
    [isHasty, updatedAt] = [world.now < updatedAt + STALE_STATUS_MS || overcounts, world.now];
  });
  return () => {
    const { release, live } = workload;
    const isHandedBack = (!release || release.status.progress.handBack) && !isHeld(live);
    return isHasty && isHandedBack && world.now < updatedAt + STALE_STATUS_MS;
  };
}

/** Row: "An update that is not held, with the workload handed back" */
export function isReplacedWhileYoung(workload: Workload, pod, manager: string): boolean {
  const { world, style, minReadyMs, wasUpdateHeld } = workload;
  const isYoung = world.now < readySince(pod) + minReadyMs;
  return style.pods === "nodes" && manager === KUBERNETES && isYoung && !wasUpdateHeld;
}

/** Row: "A Deployment that gets an earlier template in the gap" */
export function refillsInRecreateGap({ live, replicaSets }: Workload): boolean {
  return (
    replicaSets.every(({ spec }) => spec.replicas === 0) &&
    replicaSets.map(versionOf).includes(versionOf(live))
  );
}

/** Row: "A Deployment that was paused before it had a ReplicaSet" */
export function wasPausedWithNoReplicaSet({ style, live, replicaSets }: Workload): boolean {
  return style.pods === "replicaSets" && live?.spec.paused === true && replicaSets.length === 0;
}

/**
 * Row: "A workload other than a Deployment that is scaled down"
 *
 * A controller that goes by a count takes the new pods first, when its partition covers all that are to stay.
 */
export function goesWithScaleDown(workload: Workload, pod, manager: string): boolean {
  const { style, size, sizes } = workload;
  if (style.pods !== "count") return workload.isScaledAway(pod);
  return manager === KUBERNETES && sizes.some((earlier) => earlier > size);
}

/**
 * Row: "A DaemonSet's pod on a new node"
 *
 * Returns the uids of those pods, in a set that it keeps up to date.
 */
export function podsOnEmptyNodes(workload: Workload): Set<string> {
  const { world, style } = workload;
  const uids = new Set<string>();
  if (style.pods !== "nodes") return uids;
  /** By node, the template that its last pod was removed for. */
  const emptiedFor = new Map<string, string>();
  /** When the template last changed in mid-release. An eviction may then be on its way for the one before. */
  let changedAt = Number.NEGATIVE_INFINITY;

  function followRemoval(pod, manager: string): void {
    const isLate = manager === FIELD_MANAGER && isUnheard(world, changedAt);
    const isLostWithBackup = manager === BACKUP && uids.has(pod.metadata.uid);
    if (manager !== "user" && !isLostWithBackup && !isLate && !(workload.live && workload.isScaledAway(pod)))
      emptiedFor.set(pod.spec.nodeName, workload.template);
  }

  world.listen(({ old, object, manager }: any) => {
    if (workload.is(object) && isHeld(old) && versionOf(old) !== versionOf(object)) changedAt = world.now;
    if (object.kind !== POD.kind) return;
    if (!old) {
      if (emptiedFor.get(object.spec.nodeName) !== versionOf(object)) uids.add(object.metadata.uid);
      emptiedFor.delete(object.spec.nodeName);
    } else if (isDeleting(object) && !isDeleting(old)) followRemoval(object, manager);
    else if (versionOf(old) !== versionOf(object)) uids.delete(object.metadata.uid);
  });
  return uids;
}

/**
 * Row: "Pods that a StatefulSet, a CloneSet or a custom kind adds"
 *
 * The pods that a version may have after a change of size, unless it gains none. A Deployment keeps each version's ratio.
 */
export function podsAfterScaling(
  workload: Workload,
  version: string,
  from: number,
  to: number,
): number | undefined {
  const { live, style, ledger, template, currentRevision } = workload;
  const pods = ledger.mostPods(version);
  const { partition } = live.spec.updateStrategy?.rollingUpdate ?? {};
  const getsAdded = version === template && (partition < to || version === currentRevision);
  if (pods === 0 && !(style.pods === "ordinals" && getsAdded)) return undefined;
  const [added, inRatio] = [pods + to - from, Math.ceil((pods * to) / (from || to || 1))];
  return { ordinals: added, count: Math.max(added, inRatio) }[style.pods] ?? inRatio;
}

/**
 * Row: "Pods that a StatefulSet, a CloneSet or a custom kind adds"
 *
 * A workload that is new, or has had no pods, takes its template for the current revision, and fills every gap with it.
 */
export function podsAfterFreshStart(
  workload: Workload,
  podsOf: (version: string) => number,
): [string, number][] {
  const { live, style, size, pods, currentRevision } = workload;
  const missing = size - pods.filter((pod) => !workload.isScaledAway(pod) && !workload.isOfCopy(pod)).length;
  if (style.pods === "replicaSets" || missing <= 0) return [];
  // Where status has no current revision, that may be a template which has only just been replaced.
  return [...new Set([versionOf(live), ...(currentRevision ? [currentRevision] : workload.templates)])].map(
    (version) => [version, podsOf(version) + missing],
  );
}

/**
 * Row: "An update that its user holds by hand"
 *
 * The version that fills a workload as it comes back from 0. A paused Deployment starts its template's ReplicaSet, or
 * else its newest.
 */
export function startsBeforeItsRelease({ live, release, replicaSets }: Workload): string | undefined {
  if (release || unapprovedOf(live) || isHeld(live)) return undefined;
  const versions = replicaSets.map(versionOf);
  return versions.includes(versionOf(live)) ? versionOf(live) : (versions.at(-1) ?? versionOf(live));
}

/** Row: "A workload other than a Deployment that is updated before" */
export function isUnseenByItsController({ style, pods }: Workload, old): boolean {
  return style.pods !== "replicaSets" && old !== undefined && !old.status && pods.every(controllerOf);
}
