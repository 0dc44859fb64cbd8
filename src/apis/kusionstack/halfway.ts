// Workloads that a run has left held, or between two revisions.

import { inCluster, toCluster } from "../../core/clusters.ts";
import { type Deployment, DEPLOYMENT } from "../../core/kinds.ts";
import { STABLE_REVISION } from "../../core/kruise-keys.ts";
import { type KubeObject, mark, sameKind } from "../../core/objects.ts";
import { attempt, Problem } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { Write } from "../../core/writes.ts";
import { isUnderRelease } from "../../release/records.ts";
import { isClaimed } from "../../workloads/holding/claim.ts";
import { sizeSets } from "../../workloads/drivers/batches/sizes.ts";
import { podSetsOf, replicasOf } from "../../workloads/deployment/replica-sets.ts";
import {
  leavesSetsAlone,
  limitsOf,
  readBatchStrategy,
  restoreStrategy,
} from "../../workloads/deployment/strategy.ts";
import { ORIGINAL_PARTITION, readOriginals } from "../../workloads/drivers/partition/settings.ts";
import { profileFor } from "../../workloads/profiles/built-in.ts";
import { learnedProfile } from "../../workloads/profiles/learned.ts";
import { type FieldPath, hasPartition, readField, writeField } from "../../workloads/profiles/profile.ts";
import { isInFlight } from "../../workloads/holding/note.ts";
import { editPlaced } from "./fleet.ts";
import type { Placed } from "./schema/match.ts";

/** Such a Deployment is paused and set to `Recreate`, so Kubernetes does not scale it. Each revision keeps its share. */
export function scaleHalfway({ workload, member }: Placed, snapshot: Snapshot): Write[] {
  if (!sameKind(workload, DEPLOYMENT)) return [];
  const deployment = workload as Deployment;
  const { metadata } = deployment;
  const strategy = leavesSetsAlone(deployment) && readBatchStrategy(deployment);
  if (!strategy || isInFlight(deployment) || isUnderRelease(deployment, snapshot)) return [];
  const sets = podSetsOf(deployment, inCluster(snapshot, member));
  const stable = sets.find(({ hash }) => hash === metadata.labels?.[STABLE_REVISION]);
  const [updated, ...strays] = sets.filter((set) => set !== stable && set.size > 0);
  // Kubernetes does scale a lone ReplicaSet.
  if (!updated || (!stable?.size && strays.length === 0)) return [];
  const keep = { stable: false, updated: false, strays: false };
  const { writes } = sizeSets(
    deployment,
    { stable, updated, strays },
    { action: "release", pods: 0, dropStrays: false, keep },
    limitsOf(strategy.rollingUpdate, replicasOf(deployment)),
  );
  return toCluster(writes, member);
}

/** Once the user has lifted the hold, the settings that it saved would override those that they set later. */
export function forgetLifted(placed: Placed, snapshot: Snapshot): Write[] {
  const { workload, member } = placed;
  if (isClaimed(workload)) return [];
  if (sameKind(workload, DEPLOYMENT))
    return rollsAgain(workload as Deployment)
      ? editPlaced(placed, (draft) => forgetStrategy(draft as Deployment))
      : [];
  // A profile that is not ready is reported in the Rollout's status.
  const path = attempt(() => liftedPartition(workload, inCluster(snapshot, member)));
  if (!path || path instanceof Problem) return [];
  return editPlaced(placed, (draft) => {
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
