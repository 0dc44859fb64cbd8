// Finding workloads, in the hub and its members, and summing them up.

import { inCluster, membersFor, targetId, toCluster } from "../../core/clusters.ts";
import { ROLLOUT_CLASS } from "../../core/kusionstack-keys.ts";
import { isDeleting, type Kind, type KubeObject } from "../../core/objects.ts";
import { Problem, readable } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { disown, edit, type Write } from "../../core/writes.ts";
import type { Environment } from "../../release/environment.ts";
import { handBack, noteWaiting } from "../../release/held/hand-back.ts";
import { isHeld } from "../../workloads/holding/claim.ts";
import { unapprovedOf } from "../../workloads/holding/note.ts";
import { findNamesake, findWorkload, templateOf } from "../../workloads/lookup.ts";
import { isBuiltIn } from "../../workloads/profiles/built-in.ts";
import { learnedProfile } from "../../workloads/profiles/learned.ts";
import { readField } from "../../workloads/profiles/profile.ts";
import type { Target } from "../../workloads/target.ts";
import { sameTemplate } from "../../workloads/template.ts";
import { matches, type Placed, workloadNameOf } from "./schema/match.ts";
import type { WorkloadName, WorkloadRef, WorkloadSummary } from "./schema/parts.ts";
import type { RolloutRun, RunSpec } from "./schema/run.ts";

export function isServed({ metadata }: KubeObject, { settings }: Environment): boolean {
  return (metadata.labels?.[ROLLOUT_CLASS] || undefined) === settings.rolloutClass;
}

export function kindOf({ apiVersion = "", kind }: NonNullable<RunSpec["targetType"]> = { kind: "" }): Kind {
  return { apiVersion, kind };
}

export function requireProfile(kind: Kind, snapshot: Snapshot): void {
  if (learnedProfile(kind, snapshot) ?? isBuiltIn(kind)) return;
  throw new Problem(
    `Sluice does not know the kind ${kind.kind} of ${kind.apiVersion}: add a WorkloadProfile for it`,
  );
}

/** A workload's name in a run, which is also its id as a target. */
export function titleOf({ cluster, name = "" }: Partial<WorkloadName>): string {
  return targetId(name, cluster || undefined);
}

export function titleOfPlaced(placed: Placed): string {
  return titleOf(workloadNameOf(placed));
}

/** The workloads that `ref` matches, by cluster and name. It reads only the members that names can match. */
export function findMatching(snapshot: Snapshot, namespace: string, ref: WorkloadRef): Placed[] {
  const { selector, names = [] } = ref.match;
  const members = membersFor(snapshot, namespace).filter(
    (member) => selector ?? names.some(({ cluster }) => !cluster || cluster === member),
  );
  return [undefined, ...members]
    .flatMap((member) =>
      inCluster(snapshot, member)
        .list({ ...kindOf(ref), namespace, selector })
        .map((workload) => ({ workload, member })),
    )
    .filter((placed) => matches(placed, ref.match) && !isForMember(placed, ref, members))
    .toSorted((a, b) => titleOfPlaced(a).localeCompare(titleOfPlaced(b)));
}

/** A name with a member's cluster does not also mean its namesake in the hub. */
function isForMember({ workload, member }: Placed, { match }: WorkloadRef, members: string[]): boolean {
  const own = match.names?.filter(({ name }) => name === workload.metadata.name) ?? [];
  return !member && !match.selector && own.every(({ cluster = "" }) => members.includes(cluster));
}

export function findTarget({ metadata, spec }: RolloutRun, target: WorkloadName, snapshot: Snapshot): Placed {
  const [{ namespace = "" }, kind] = [metadata, kindOf(spec.targetType)];
  const { cluster, name } = target;
  const member = membersFor(snapshot, namespace).find((candidate) => candidate === cluster);
  const workload = findWorkload(inCluster(snapshot, member), { ...kind, namespace, name });
  const placed = workload && !isDeleting(workload) && { workload, member };
  if (placed && (workloadNameOf(placed).cluster ?? "") === (cluster ?? "")) return placed;
  const hint = cluster && !member ? `, and ${cluster} is no member cluster of namespace ${namespace}` : "";
  throw new Problem(`${kind.kind} ${titleOf(target)} does not exist${hint}`);
}

/** A release's target, unless it is gone or its member cannot be read. */
export function findPlaced(
  snapshot: Snapshot,
  namespace: string | undefined,
  target: Target,
): Placed | undefined {
  const workload = readable(() => findNamesake(target, namespace, snapshot));
  return workload && { workload, member: target.cluster };
}

export function editPlaced({ workload, member }: Placed, change: (draft: KubeObject) => void): Write[] {
  return toCluster(edit(workload, change), member);
}

export function disownPlaced({ workload, member }: Placed): Write[] {
  return toCluster(disown(workload), member);
}

/** The write that keeps admission holding a waiting update, once no run is going to release it. */
export function notePlaced({ workload, member }: Placed, snapshot: Snapshot): Write[] {
  if (!isHeld(workload) || unapprovedOf(workload)) return [];
  return toCluster(readable(() => noteWaiting(workload, inCluster(snapshot, member))) ?? [], member);
}

export function handBackPlaced({ workload, member }: Placed, snapshot: Snapshot): Write[] {
  return toCluster(handBack(workload, inCluster(snapshot, member)), member);
}

/** Whether Sluice has put the stable template in the place of a rejected one. */
export function hasStableBack(workload: KubeObject): boolean {
  const { restored, rejection, stableTemplate } = unapprovedOf(workload) ?? {};
  return restored === true && rejection !== undefined && sameTemplate(templateOf(workload), stableTemplate);
}

/** What the workload's own status says. It reads no pod, so that an idle workload costs no watch. */
export function summaryOf(placed: Placed): WorkloadSummary {
  const { workload } = placed;
  const first = <T>(...names: string[]): T | undefined =>
    names.map((name) => readField<T>(workload, `status.${name}`)).find((value) => value !== undefined);
  const stableRevision = first<string>("currentRevision");
  const updatedRevision = first<string>("updatedRevision", "updateRevision");
  const available = first<number>("availableReplicas", "numberAvailable") ?? 0;
  const updated = first<number>("updatedReplicas", "updatedPods", "updatedNumberScheduled") ?? 0;
  // Where the kind does not say, the unavailable pods are taken to be new ones.
  const old = (first<number>("replicas", "currentNumberScheduled") ?? 0) - updated;
  const estimate = Math.max(0, Math.min(updated, available - old));
  return {
    ...workloadNameOf(placed),
    generation: workload.metadata.generation,
    observedGeneration: first("observedGeneration"),
    stableRevision,
    updatedRevision,
    replicas: readField(workload, "spec.replicas") ?? first("matchedPods", "desiredNumberScheduled"),
    availableReplicas: available,
    updatedReplicas: updated,
    updatedReadyReplicas: first("updatedReadyReplicas", "updatedReadyPods") ?? estimate,
    updatedAvailableReplicas: first("updatedAvailableReplicas", "updatedAvailablePods") ?? estimate,
  };
}
