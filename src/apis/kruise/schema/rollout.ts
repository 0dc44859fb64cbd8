import { z } from "zod";
import { int32, int64, intOrString, stringMap, timestamp } from "../../../core/crd.ts";
import type { WithSpec } from "../../../core/kinds.ts";
import { headerModifier, objectReference, requestMatch, trafficRoutingRef } from "./routing.ts";

export type { TrafficRoutingRef } from "./routing.ts";

export const rolloutStep = z.object({
  replicas: intOrString
    .optional()
    .describe("How many pods run the new version by the end of this step: a count or a percentage."),
  traffic: z.string().optional().describe('The share of requests for the new pods, such as "20%".'),
  matches: z
    .array(requestMatch)
    .max(16)
    .optional()
    .describe("A request that fits any of these goes to the new pods."),
  requestHeaderModifier: headerModifier.optional(),
  pause: z
    .object({ duration: int32.optional().describe("Seconds to wait. 0 goes straight on.") })
    .optional()
    .describe("The wait after this step. Without a duration it lasts until the step is approved."),
});

export const failureThreshold = intOrString.describe(
  "How many new pods may be unready in a step that counts as ready: a count, or a percentage of the new pods. None by default.",
);

export const podMetadataPatch = z
  .object({ annotations: stringMap.optional(), labels: stringMap.optional() })
  .describe("Labels and annotations that only the pods of the canary Deployment get.");

const blueGreenStrategy = z.object({
  steps: z.array(rolloutStep).max(50).optional().describe("The steps of a release, in order."),
  trafficRoutings: z
    .array(trafficRoutingRef)
    .optional()
    .describe("The Service and routes whose traffic the steps share out. At most one entry."),
  failureThreshold: failureThreshold.optional(),
  trafficRoutingRef: z.string().optional().describe("A TrafficRouting shared with other Rollouts."),
  disableGenerateCanaryService: z
    .boolean()
    .optional()
    .describe("Create no canary Service and leave the Service's selector alone."),
});

export const canaryStrategy = blueGreenStrategy.extend({
  patchPodTemplateMetadata: podMetadataPatch.optional(),
  enableExtraWorkloadForCanary: z
    .boolean()
    .optional()
    .describe("Run the new pods in an extra Deployment, instead of replacing the old ones in batches."),
});

export const rolloutSpec = z.object({
  workloadRef: objectReference.describe("The workload to release. It may be created later."),
  strategy: z
    .object({
      paused: z.boolean().optional().describe("Hold the release where it is."),
      canary: canaryStrategy.optional().describe("Release in batches, or through a canary Deployment."),
      blueGreen: blueGreenStrategy.optional().describe("Keep every old pod until the release ends."),
    })
    .describe("How to release. Set either canary or blueGreen."),
  disabled: z
    .boolean()
    .default(false)
    .describe("Let go of the workload. A release that is running is finished first."),
});

export const condition = z.object({
  type: z.string(),
  status: z.string().describe("True, False or Unknown."),
  reason: z.string(),
  message: z.string(),
  lastUpdateTime: timestamp.optional(),
  lastTransitionTime: timestamp.optional().describe("When the status last changed."),
});

const stepStatus = z.object({
  currentStepIndex: int32.optional().describe("The step that the release is at, from 1."),
  currentStepState: z.string().describe("How far that step is. Write StepReady to approve it."),
  nextStepIndex: int32.describe("The step that follows, or -1 after the last. Write another to jump to it."),
  finalisingStep: z.string().describe("How far the clean-up is."),
  stableRevision: z.string().optional().describe("The revision that the release started from."),
  podTemplateHash: z.string().describe("The value of the revision label on the new pods."),
  rolloutHash: z.string().optional().describe("The fingerprint of the plan in force."),
  observedRolloutID: z.string().optional().describe("The id of the release."),
  observedWorkloadGeneration: int64.optional().describe("The workload's generation when it was last read."),
  message: z.string().optional(),
  lastUpdateTime: timestamp.optional().describe("When the current wait began."),
});

const targetRevision = z.string().describe("The revision being released.");
const newPods = int32.describe("Pods of that revision.");
const readyNewPods = int32.describe("Ready pods of that revision.");

export const canaryStatus = stepStatus.extend({
  canaryRevision: targetRevision,
  canaryReplicas: newPods,
  canaryReadyReplicas: readyNewPods,
});

const blueGreenStatus = stepStatus.extend({
  updatedRevision: targetRevision,
  updatedReplicas: newPods,
  updatedReadyReplicas: readyNewPods,
});

export const rolloutStatus = z.object({
  observedGeneration: int64.optional().describe("The generation that this status describes."),
  phase: z.string().optional().describe("Initial, Healthy, Progressing, Disabling, Disabled or Terminating."),
  message: z.string().optional().describe("What the release is doing or waiting for."),
  conditions: z.array(condition).optional(),
  canaryStatus: canaryStatus.optional().describe("Progress under the canary strategy."),
  blueGreenStatus: blueGreenStatus.optional().describe("Progress under the blueGreen strategy."),
  currentStepIndex: int32.optional().describe("A copy from canaryStatus or blueGreenStatus."),
  currentStepState: z
    .string()
    .optional()
    .describe("A copy from canaryStatus or blueGreenStatus. Writing it approves nothing."),
});

export const rolloutSchema = z
  .object({ spec: rolloutSpec, status: rolloutStatus.optional() })
  .describe("Releases each new version of a workload a step at a time.");

export type RolloutStep = z.infer<typeof rolloutStep>;
export type CanaryStrategy = z.infer<typeof canaryStrategy>;
export type RolloutSpec = z.infer<typeof rolloutSpec>;
export type Condition = z.infer<typeof condition>;
export type CanaryStatus = z.infer<typeof canaryStatus>;
export type RolloutStatus = z.infer<typeof rolloutStatus>;
export type Rollout = WithSpec<RolloutSpec, RolloutStatus>;
