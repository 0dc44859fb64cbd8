// A workload that a cancelled run, or a deleted BatchRelease or Handover, has left between two revisions.

import { type Deployment, DEPLOYMENT } from "../../core/kinds.ts";
import { STABLE_REVISION } from "../../core/kruise-keys.ts";
import { type KubeObject, mark, sameKind } from "../../core/objects.ts";
import { readable } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { edit, type Write } from "../../core/writes.ts";
import { podSetsOf, replicasOf } from "../../workloads/deployment/replica-sets.ts";
import {
  type BatchStrategy,
  leavesSetsAlone,
  limitsOf,
  readBatchStrategy,
  restoreStrategy,
} from "../../workloads/deployment/strategy.ts";
import { sizeSets } from "../../workloads/drivers/batches/sizes.ts";
import { ORIGINAL_PARTITION, readOriginals } from "../../workloads/drivers/partition/settings.ts";
import { isClaimed } from "../../workloads/holding/claim.ts";
import { isInFlight } from "../../workloads/holding/note.ts";
import { profileFor } from "../../workloads/profiles/built-in.ts";
import { learnedProfile } from "../../workloads/profiles/learned.ts";
import { type FieldPath, hasPartition, readField, writeField } from "../../workloads/profiles/profile.ts";
import { isUnderRelease } from "../records.ts";

/** Such a Deployment is paused and set to `Recreate`, so Kubernetes does not scale it. Each revision keeps its share. */
export function scaleHalfway(workload: KubeObject, snapshot: Snapshot, hub = snapshot): Write[] {
  if (!sameKind(workload, DEPLOYMENT)) return [];
  const deployment = workload as Deployment;
  const { metadata } = deployment;
  const strategy = leavesSetsAlone(deployment) && readBatchStrategy(deployment);
  if (!strategy || isInFlight(deployment) || isUnderRelease(deployment, hub)) return [];
  const sets = podSetsOf(deployment, snapshot);
  const stable = sets.find(({ hash }) => hash === metadata.labels?.[STABLE_REVISION]);
  const [updated, ...strays] = sets.filter((set) => set !== stable && set.size > 0);
  // Kubernetes does scale a lone ReplicaSet.
  if (!updated || (!stable?.size && strays.length === 0)) return [];
  return sizeWithoutRoutes(deployment, { stable, updated, strays }, { pods: 0, strategy });
}

/** One round of scaling towards `pods` new pods, for a Deployment with no release. No Service then needs pods kept. */
export function sizeWithoutRoutes(
  deployment: Deployment,
  sets: Parameters<typeof sizeSets>[1],
  { pods, strategy }: { pods: number; strategy: BatchStrategy },
): Write[] {
  const keep = { stable: false, updated: false, strays: false };
  const limits = limitsOf(strategy.rollingUpdate, replicasOf(deployment));
  return sizeSets(deployment, sets, { action: "release", pods, dropStrays: false, keep }, limits).writes;
}

/** Once the user has lifted the hold, the settings that it saved would override those that they set later. */
export function forgetLifted(workload: KubeObject, snapshot: Snapshot): Write[] {
  if (isClaimed(workload)) return [];
  if (sameKind(workload, DEPLOYMENT))
    return rollsAgain(workload as Deployment)
      ? edit(workload, (draft) => forgetStrategy(draft as Deployment))
      : [];
  // A profile that is not ready is reported in the Rollout's status.
  const path = readable(() => liftedPartition(workload, snapshot));
  if (!path) return [];
  return edit(workload, (draft) => {
    mark(draft, "annotations", { [ORIGINAL_PARTITION]: undefined });
    writeField(draft, path, undefined);
  });
}

function rollsAgain(deployment: Deployment): boolean {
  const { paused, strategy } = deployment.spec;
  return !paused && strategy?.type !== "Recreate" && readBatchStrategy(deployment) !== undefined;
}

function forgetStrategy(draft: Deployment): void {
  const { strategy } = draft.spec;
  restoreStrategy(draft);
  draft.spec.strategy = strategy;
}

/** A partition that keeps no pod. It may be that of a run's last batch, so the user's saved settings have to stay. */
function liftedPartition(workload: KubeObject, snapshot: Snapshot): FieldPath | undefined {
  const saved = readOriginals(workload);
  if (!saved || saved.partition || saved.type) return undefined;
  const profile = learnedProfile(workload, snapshot) ?? profileFor(workload);
  if (!hasPartition(profile)) return undefined;
  const { path, counts } = profile.partition;
  const value = readField(workload, path);
  return value === undefined || (value === 0 && counts !== "newPods") ? path : undefined;
}
