import { type Plan, tolerating, USUAL_ENDINGS } from "../../../engine/plan.ts";
import { isUpdate, type Style, type Target } from "../../../workloads/target.ts";
import type { BatchRelease } from "../schema/batch-release.ts";

export const NO_BATCHES = "spec.releasePlan.batches is empty: give at least one batch";

export function batchStyleOf({ spec: { releasePlan } }: BatchRelease): Style {
  const { rollingStyle, enableExtraWorkloadForCanary } = releasePlan;
  if (rollingStyle === "BlueGreen") return "blueGreen";
  return (rollingStyle ? rollingStyle === "Canary" : enableExtraWorkloadForCanary) ? "canary" : "partition";
}

/**
 * Batches below `batchPartition` do not wait. The last always does, until that field is removed. An edit that
 * leaves no batch keeps the steps from `before`.
 */
export function batchPlanOf(batchRelease: BatchRelease, target: Target, before?: Plan): Plan {
  const { batches = [], batchPartition, failureThreshold } = batchRelease.spec.releasePlan;
  const lastAllowed = Math.min(batchPartition ?? 0, batches.length - 1);
  const steps = batches.map(({ canaryReplicas }, index) => ({
    pods: { [target.id]: canaryReplicas },
    readiness: tolerating(target.id, target.mechanism === "surge" ? undefined : failureThreshold),
    pauseSeconds: index < lastAllowed ? 0 : undefined,
  }));
  return {
    steps: steps.length === 0 && before ? before.steps : steps,
    paused: false,
    // The batches were allowed for one revision. Starting over would hand them to another.
    // One that was seen before its template has begun on the stable revision, and has released nothing.
    endings: { ...USUAL_ENDINGS, newerRevision: isUpdate(target) ? "waits" : "supersedes" },
  };
}
