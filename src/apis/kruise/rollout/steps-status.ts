// `canaryStatus` and `blueGreenStatus` differ only in the names of three fields.

import { oncePerObject } from "../../../core/values.ts";
import type { CanaryStatus, Rollout, RolloutStatus } from "../schema/rollout.ts";
import { styleOf } from "../schema/style.ts";

export interface StepsStatus
  extends Omit<CanaryStatus, "canaryRevision" | "canaryReplicas" | "canaryReadyReplicas"> {
  revision: string;
  pods: number;
  readyPods: number;
}

export function successorOf(step: number, stepCount: number): number {
  return step < stepCount ? step + 1 : -1;
}

export const readSteps = oncePerObject((rollout: Rollout): StepsStatus | undefined => {
  const { canaryStatus, blueGreenStatus } = rollout.status ?? {};
  if (styleOf(rollout) === "blueGreen") {
    if (!blueGreenStatus) return undefined;
    const { updatedRevision, updatedReplicas, updatedReadyReplicas, ...rest } = blueGreenStatus;
    return { ...rest, revision: updatedRevision, pods: updatedReplicas, readyPods: updatedReadyReplicas };
  }
  if (!canaryStatus) return undefined;
  const { canaryRevision, canaryReplicas, canaryReadyReplicas, ...rest } = canaryStatus;
  return { ...rest, revision: canaryRevision, pods: canaryReplicas, readyPods: canaryReadyReplicas };
});

/** The sub-status of the Rollout's style, and its mirror at the top. */
export function writeSteps(rollout: Rollout, steps: StepsStatus | undefined): RolloutStatus {
  if (!steps) return {};
  const { revision, pods, readyPods, ...rest } = steps;
  const mirror = { currentStepIndex: steps.currentStepIndex, currentStepState: steps.currentStepState };
  if (styleOf(rollout) === "blueGreen") {
    const counts = { updatedRevision: revision, updatedReplicas: pods, updatedReadyReplicas: readyPods };
    return { ...mirror, blueGreenStatus: { ...rest, ...counts } };
  }
  const counts = { canaryRevision: revision, canaryReplicas: pods, canaryReadyReplicas: readyPods };
  return { ...mirror, canaryStatus: { ...rest, ...counts } };
}
