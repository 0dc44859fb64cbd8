import { z } from "zod";
import { canaryStatus, canaryStrategy, rolloutSpec, rolloutStatus, rolloutStep } from "../rollout.ts";
import { trafficStrategy } from "../traffic-routing.ts";

const step = rolloutStep.pick({ replicas: true, pause: true }).extend({
  ...trafficStrategy.shape,
  weight: trafficStrategy.shape.weight.describe(
    "The percentage of requests for the new pods. Without replicas it is their share of the pods too.",
  ),
});

const canary = canaryStrategy
  .omit({ enableExtraWorkloadForCanary: true, trafficRoutingRef: true })
  .extend({ steps: z.array(step).optional().describe("The steps of a release, in order.") });

const spec = z.object({
  objectRef: z.object({ workloadRef: rolloutSpec.shape.workloadRef.optional() }),
  strategy: z
    .object({ paused: rolloutSpec.shape.strategy.shape.paused, canary: canary.optional() })
    .describe("How to release. The annotation rollouts.kruise.io/rolling-style picks canary or partition."),
  rolloutID: z
    .string()
    .optional()
    .describe("Ignored. Label the workload with rollouts.kruise.io/rollout-id."),
  disabled: rolloutSpec.shape.disabled,
});

const status = rolloutStatus
  .omit({ blueGreenStatus: true, currentStepIndex: true, currentStepState: true })
  // Clients built before these two fields existed write the whole status without them.
  .extend({ canaryStatus: canaryStatus.partial({ nextStepIndex: true, finalisingStep: true }).optional() });

export const alphaRolloutSchema = z
  .object({ spec, status: status.optional() })
  .describe("Releases each new version of a workload a step at a time. v1beta1 is the current form.");

export type AlphaStep = z.infer<typeof step>;
export type AlphaCanary = z.infer<typeof canary>;
export type AlphaRolloutSpec = z.infer<typeof spec>;
export type AlphaRolloutStatus = z.infer<typeof status>;
