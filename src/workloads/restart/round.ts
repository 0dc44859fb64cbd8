// One round of `sluice restart`: which pods may be replaced now, and what the others wait for.

import { type Pod, type Service, SERVICE } from "../../core/kinds.ts";
import { nameOf } from "../../core/objects.ts";
import { matchesSelector, type Snapshot } from "../../core/snapshot.ts";
import { evict, remove, type Write } from "../../core/writes.ts";
import { isLive, podProblem, readySince } from "../pods/readiness.ts";
import type { Fleet, Group } from "./fleet.ts";
import { replacedBy, standInsOf, startStandIn, swap } from "./stand-ins.ts";

/** A proxy gets this long to learn of a ready pod, before another goes on the strength of it. */
const GRACE_SECONDS = 3;

/** A Service that selects by one of these is for one pod, and no update of its workload keeps it serving. */
const ONE_POD = ["statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index"];

export interface Restart {
  /** The uids of the pods to replace. */
  due: ReadonlySet<string | undefined>;
  /** A PodDisruptionBudget has refused an eviction, so stand-ins come first. */
  avoidsEviction?: boolean;
}

export interface Round {
  writes: Write[];
  /** Undefined once every pod that can be replaced is, and the replacements are available. */
  waiting?: string;
  wakeAt?: number;
  /** The pods that are still to be replaced. Those with a `why` cannot be, as things stand. */
  left: { pod: Pod; why?: string }[];
}

interface Sight extends Restart {
  fleet: Fleet;
  services: Service[];
  standIns: Pod[];
  isAvailable: (pod: Pod) => boolean;
}

/** It works on one group at a time, so that their limits do not add up. */
export function restartRound(fleet: Fleet, restart: Restart, snapshot: Snapshot, now: number): Round {
  const { workload, groups } = fleet;
  const standIns = standInsOf(workload, snapshot);
  const delay = 1000 * Math.max(fleet.minReadySeconds, GRACE_SECONDS);
  // Timestamps have whole seconds.
  const availableAt = (pod: Pod): number =>
    fleet.isReady(pod) ? (readySince(pod) ?? 0) + delay + 1000 : Number.POSITIVE_INFINITY;
  const sight: Sight = {
    ...restart,
    fleet,
    standIns,
    services: snapshot.list<Service>({ ...SERVICE, namespace: workload.metadata.namespace }),
    isAvailable: (pod) => availableAt(pod) <= now,
  };
  const pods = groups.flatMap((group) => group.pods.filter(isLive));
  const times = [...pods, ...standIns].map(availableAt).filter((time) => time > now && Number.isFinite(time));
  const wakeAt = times.length > 0 ? times.reduce((a, b) => Math.min(a, b)) : undefined;
  const left = groups.flatMap((group) =>
    dueIn(group, sight).map((pod) => ({ pod, why: obstacleTo(pod, group, sight) })),
  );

  if (fleet.isBehind)
    return {
      writes: [],
      waiting: `waiting for the controller of ${nameOf(workload)} to see its update`,
      left,
    };
  const wanted = new Set(left.flatMap(({ pod, why }) => (why ? [] : [pod.metadata.uid])));
  const useless = standIns.filter((pod) => !wanted.has(replacedBy(pod)));
  if (useless.length > 0) return { writes: useless.map(remove), waiting: "removing stand-ins", left };
  for (const group of groups) {
    const next = left.filter(({ pod, why }) => !why && group.pods.includes(pod)).map(({ pod }) => pod);
    const work = next.length > 0 ? replace(next, group, sight) : awaitReplacements(group, sight);
    if (work) return { ...work, wakeAt, left };
  }
  return { writes: [], left };
}

/** Those that serve nothing come first. */
function dueIn({ pods }: Group, { due, fleet }: Sight): Pod[] {
  return pods
    .filter((pod) => isLive(pod) && due.has(pod.metadata.uid))
    .toSorted(
      (a, b) =>
        Number(fleet.isReady(a)) - Number(fleet.isReady(b)) ||
        b.metadata.name.localeCompare(a.metadata.name, "en", { numeric: true }),
    );
}

/** Why no wait would make it safe to replace the pod. */
function obstacleTo(pod: Pod, group: Group, sight: Sight): string | undefined {
  const { fleet } = sight;
  const notBack = group.whyNotBack(pod);
  if (notBack || !fleet.isReady(pod) || canSurge(group, sight)) return notBack;
  const title = nameOf(fleet.workload);
  if (mayBeDown(group, sight) === 0)
    return `maxUnavailable lets no pod of ${title} go, and only its own controller can add one; use kubectl rollout restart`;
  const others = fleet.groups.flatMap(({ pods }) => pods).filter((other) => other !== pod && isLive(other));
  const service = dependentOn(pod, others, sight);
  return (
    service &&
    `${nameOf(service)} has no other pod, and ${title} can start none beside it; add a replica, or delete the pod and accept the gap`
  );
}

function canSurge({ replicaSet, size }: Group, { fleet }: Sight): boolean {
  return replicaSet !== undefined && fleet.limitsFor(size).surge > 0;
}

function mayBeDown({ size }: Group, { fleet }: Sight): number {
  return Math.min(fleet.limitsFor(size).unavailable, fleet.limitsFor(fleet.replicas).unavailable);
}

/** A Service that selects the pod, and none of the `others`. In a release, a Service may select one revision. */
function dependentOn(pod: Pod, others: Pod[], { services }: Sight): Service | undefined {
  return services.find(({ spec: { selector = {} } }) => {
    const keys = Object.keys(selector);
    const selects = ({ metadata }: Pod): boolean =>
      matchesSelector(metadata.labels, { matchLabels: selector });
    return (
      keys.length > 0 && !keys.some((key) => ONE_POD.includes(key)) && selects(pod) && !others.some(selects)
    );
  });
}

type Work = Pick<Round, "writes" | "waiting">;

function replace(due: Pod[], group: Group, sight: Sight): Work {
  const { fleet, standIns, avoidsEviction } = sight;
  const own = standIns.filter((pod) => due.some(({ metadata }) => metadata.uid === replacedBy(pod)));
  const problem = podProblem([...own, ...group.pods.filter((pod) => !due.includes(pod))]);
  const waiting = `replacing the pods of ${nameOf(fleet.workload)}, ${due.length} to go${problem ? `: ${problem}` : ""}`;
  const lacksRoom = mayBeDown(group, sight) === 0 || group.size === 1;
  const surges = own.length > 0 || (canSurge(group, sight) && (avoidsEviction === true || lacksRoom));
  return { waiting, writes: surges ? byStandIns(due, own, group, sight) : byEviction(due, group, sight) };
}

function byEviction(due: Pod[], group: Group, sight: Sight): Write[] {
  const { fleet, isAvailable } = sight;
  const lacking = ({ size, pods }: Group): number => Math.max(0, size - pods.filter(isAvailable).length);
  const available = new Set(fleet.groups.flatMap(({ pods }) => pods.filter(isAvailable)));
  // A release may be using up the workload's `maxUnavailable` in another group.
  const inAll = fleet.limitsFor(fleet.replicas).unavailable - Math.max(0, fleet.replicas - available.size);
  let room = Math.min(mayBeDown(group, sight) - lacking(group), inAll);
  return due.flatMap((pod) => {
    // It may have become ready since it was read.
    if (!fleet.isReady(pod)) return [evict(pod, pod.metadata.resourceVersion)];
    if (
      room <= 0 ||
      dependentOn(
        pod,
        [...available].filter((other) => other !== pod),
        sight,
      )
    )
      return [];
    room--;
    available.delete(pod);
    return [evict(pod)];
  });
}

function byStandIns(due: Pod[], standIns: Pod[], group: Group, { fleet, isAvailable }: Sight): Write[] {
  const { replicaSet, size, pods } = group;
  // With two pods too many, the ReplicaSet might delete one whose stand-in is still starting.
  if (!replicaSet || pods.filter(isLive).length > size) return [];
  const standInFor = ({ metadata }: Pod): Pod | undefined =>
    standIns.find((pod) => replacedBy(pod) === metadata.uid);
  for (const old of due) {
    const standIn = standInFor(old);
    if (standIn && isAvailable(standIn)) return swap(old, standIn, replicaSet);
  }
  // Beside other revisions, more pods of one would shift the shares that a step has set.
  const surge = fleet.groups.length > 1 ? 1 : fleet.limitsFor(size).surge;
  const room = Math.min(surge, fleet.limitsFor(fleet.replicas).surge - fleet.surged) - standIns.length;
  return due
    .filter((old) => !standInFor(old))
    .slice(0, Math.max(0, room))
    .map((old) => startStandIn(old, replicaSet, { workload: fleet.workload, siblings: pods }));
}

function awaitReplacements({ size, pods }: Group, { fleet, due, isAvailable }: Sight): Work | undefined {
  // A pod that has to stay is no replacement, whatever its state.
  const done = pods.filter((pod) => isAvailable(pod) || (isLive(pod) && due.has(pod.metadata.uid))).length;
  if (done >= size) return undefined;
  const problem = podProblem(pods);
  const waiting = `waiting for the new pods of ${nameOf(fleet.workload)}, ${size - done} not yet available`;
  return { writes: [], waiting: problem ? `${waiting}: ${problem}` : waiting };
}
