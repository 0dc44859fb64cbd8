import { createHash } from "node:crypto";
import { timestampOf } from "../../../core/time.ts";
import { oncePerObject } from "../../../core/values.ts";
import type { Environment } from "../../../release/environment.ts";
import { waitingMessage } from "../../../release/messages.ts";
import type { RunningPass } from "../../../release/pass.ts";
import { viewOf } from "../../../release/view.ts";
import type { BatchRelease, BatchReleaseStatus } from "../schema/batch-release.ts";

const hashOf = oncePerObject((plan: object) =>
  createHash("sha256").update(JSON.stringify(plan)).digest("hex"),
);

/** What every status of a BatchRelease says about its spec. */
export function observedSpec({ metadata, spec }: BatchRelease): BatchReleaseStatus {
  return {
    observedGeneration: metadata.generation,
    observedReleasePlanHash: hashOf(spec.releasePlan),
  };
}

export function batchStatus(
  batchRelease: BatchRelease,
  pass: RunningPass,
  { now, refusal }: Environment,
): BatchReleaseStatus {
  const { release, wait } = pass;
  const { id, targets } = release.spec;
  const view = viewOf(release);
  const { state, spared = 0 } = pass.targets[0] ?? {};
  const before = batchRelease.status?.canaryStatus;
  const started = view.grantedStep > 0;
  return {
    ...observedSpec(batchRelease),
    phase: view.outcome ? "Finalizing" : started ? "Progressing" : "Preparing",
    message: waitingMessage(release, wait, refusal),
    canaryStatus: (view.outcome && before) || currentBatch(pass, before, now),
    stableRevision: targets[0].stableRevision,
    updateRevision: targets[0].revision,
    observedRolloutID: id,
    observedWorkloadReplicas: state ? state.replicas + spared : -1,
  };
}

type BatchCounts = BatchReleaseStatus["canaryStatus"];

function currentBatch(
  { release, wait, targets: [target] }: RunningPass,
  before: BatchCounts,
  now: number,
): BatchCounts {
  const view = viewOf(release);
  const batch = view.grantedStep;
  const { pods = 0, ready: readyPods = 0 } = target?.state.updated ?? {};
  const ready =
    batch > 0 && wait.stage !== "pods" && (wait.stage !== "frozen" || view.inPlaceSince !== undefined);
  const readySince = before?.currentBatch === batch - 1 ? before.batchReadyTime : undefined;
  return {
    currentBatch: Math.max(0, batch - 1),
    batchState: ready ? "Ready" : readyPods < pods ? "Verifying" : "Upgrading",
    batchReadyTime: ready ? (readySince ?? timestampOf(now)) : undefined,
    updatedReplicas: pods,
    updatedReadyReplicas: readyPods,
    noNeedUpdateReplicas: target?.spared,
  };
}
