// A Deployment that a run has left between two revisions is paused and set to Recreate, so Kubernetes does not scale it.

import { inCluster, toCluster } from "../../api/clusters.ts";
import { DEPLOYMENT, type Deployment } from "../../api/kinds.ts";
import { STABLE_REVISION } from "../../api/kruise/keys.ts";
import type { Placed } from "../../api/kusionstack/match.ts";
import { sameKind } from "../../api/objects.ts";
import type { Snapshot } from "../../api/snapshot.ts";
import type { Write } from "../../api/writes.ts";
import { isUnderRelease } from "../../release/records.ts";
import { sizeSets } from "../../workloads/deployment/batch-sizes.ts";
import { podSetsOf, replicasOf } from "../../workloads/deployment/replica-sets.ts";
import { limitsOf, readBatchStrategy } from "../../workloads/deployment/strategy.ts";

/** Follows a change of its replicas. Each revision keeps its share. */
export function scaleHalfway({ workload, member }: Placed, snapshot: Snapshot): Write[] {
  if (!sameKind(workload, DEPLOYMENT)) return [];
  const deployment = workload as Deployment;
  const { metadata, spec } = deployment;
  const strategy = spec.paused && spec.strategy?.type === "Recreate" && readBatchStrategy(deployment);
  if (!strategy || isUnderRelease(deployment, snapshot)) return [];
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
