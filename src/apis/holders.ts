// The owners that hold their workloads' updates. They are listed apart from the registry, since its reconcilers ask.

import { RELEASE, ROLLOUT } from "../core/kinds.ts";
import { KUSIONSTACK_ROLLOUT } from "../core/kusionstack-keys.ts";
import { groupOf, type Kind, type KubeObject, sameKind } from "../core/objects.ts";
import type { Snapshot } from "../core/snapshot.ts";
import { isSelected } from "../release/enforcement.ts";
import { hasPolicy } from "../workloads/holding/claim.ts";
import { API_GROUPS } from "./groups.ts";
import { holderOf } from "./kruise/rollout/holder.ts";
import { binderOf } from "./kusionstack/schema/match.ts";
import type { KusionStackRollout } from "./kusionstack/schema/rollout.ts";

interface Holders {
  kind: Kind;
  /** The one that holds the workload, among the owners of this kind in its namespace. */
  among(workload: KubeObject, owners: KubeObject[]): KubeObject | undefined;
}

/** If owners of two kinds name one workload, the earlier kind has it. */
export const HOLDERS: Holders[] = [
  { kind: ROLLOUT, among: holderOf },
  {
    kind: KUSIONSTACK_ROLLOUT,
    among: (workload, owners: KusionStackRollout[]) => binderOf({ workload }, owners),
  },
];

/** Any other kind of owner is itself the request to release. See `Adapter.oneOff`. */
export function holdsUpdates(owner: Kind): boolean {
  return isWorkloadOwner(owner) || HOLDERS.some(({ kind }) => sameKind(kind, owner));
}

/** Under a policy, the owner is the workload itself. Every other owner is of one of the groups that we serve. */
export function isWorkloadOwner(owner: Kind): boolean {
  return ![...Object.values(API_GROUPS), groupOf(RELEASE)].includes(groupOf(owner));
}

/** A policy that selects the workload comes first, then a Rollout that names it, and then the policy of its label. */
export function holderIn(snapshot: Snapshot, workload: KubeObject): KubeObject | undefined {
  const { namespace } = workload.metadata;
  if (isSelected(workload, snapshot)) return workload;
  return findHolder(workload, (kind) => snapshot.list({ ...kind, namespace }));
}

/** For a workload that no policy selects. One with a policy's label, that no Rollout names, is its own holder. */
export function findHolder(
  workload: KubeObject,
  ownersOf: (kind: Kind) => KubeObject[],
): KubeObject | undefined {
  for (const holders of HOLDERS) {
    const holder = holders.among(workload, ownersOf(holders.kind));
    if (holder) return holder;
  }
  return hasPolicy(workload) ? workload : undefined;
}
