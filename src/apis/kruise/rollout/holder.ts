import { isDeleting, type Kind, type KubeObject, refOf, sameKind } from "../../../core/objects.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import type { Release } from "../../../release/schema.ts";
import { findWorkload } from "../../../workloads/lookup.ts";
import type { Rollout } from "../schema/rollout.ts";

export function namesWorkload({ spec }: Rollout, workload: Kind & { name: string }): boolean {
  // One stored while validation was off may name no workload, and must not block the others.
  const ref: Rollout["spec"]["workloadRef"] | undefined = spec?.workloadRef;
  return ref?.name === workload.name && sameKind(ref, workload);
}

/** One that is disabled or being deleted lets go of its workload. */
export function isInForce(rollout: Rollout): boolean {
  return !rollout.spec.disabled && !isDeleting(rollout);
}

/** The Rollout that holds the workload's new revisions, among those of its namespace. */
export function holderOf(workload: KubeObject, rollouts: Rollout[]): Rollout | undefined {
  const ref = refOf(workload);
  return rollouts.find((rollout) => namesWorkload(rollout, ref) && isInForce(rollout));
}

/** False once the Rollout is deleted, or has another workload. */
export function steers(rollout: Rollout, { spec }: Release): boolean {
  return (
    rollout.metadata.uid === spec.owner.uid && namesWorkload(rollout, spec.targets[0]) && !isDeleting(rollout)
  );
}

export function workloadOf({ metadata, spec }: Rollout, snapshot: Snapshot): KubeObject | undefined {
  return findWorkload(snapshot, { ...spec.workloadRef, namespace: metadata.namespace });
}
