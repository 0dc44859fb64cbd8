import { z } from "zod";
import { anyValue, int32 } from "../../../core/crd.ts";
import type { KubeObject } from "../../../core/objects.ts";

const recorded = z.object({
  name: z.string(),
  data: anyValue.optional().describe("The object's spec when the release ended."),
});

const rolloutHistorySpec = z.object({
  rollout: recorded
    .extend({ rolloutID: z.string().describe("The id of the release.") })
    .optional()
    .describe("The Rollout, in its v1alpha1 form."),
  workload: recorded.extend({ apiVersion: z.string().optional(), kind: z.string().optional() }).optional(),
  service: recorded.optional(),
  trafficRouting: z.object({ ingress: recorded.optional(), httpRoute: recorded.optional() }).optional(),
});

const releasedPod = z.object({
  name: z.string().optional(),
  ip: z.string().optional(),
  nodeName: z.string().optional(),
});

const rolloutHistoryStatus = z.object({
  phase: z.string().optional().describe("completed, once the record is filled in."),
  canarySteps: z
    .array(
      z.object({
        canaryStepIndex: int32.optional().describe("The step's number, from 1."),
        pods: z.array(releasedPod).optional(),
      }),
    )
    .optional()
    .describe("The pods that each step released."),
});

export const rolloutHistorySchema = z
  .object({ spec: rolloutHistorySpec.optional(), status: rolloutHistoryStatus.optional() })
  .describe("The record of one release of a Rollout.");

export type RolloutHistorySpec = z.infer<typeof rolloutHistorySpec>;
export type RolloutHistoryStatus = z.infer<typeof rolloutHistoryStatus>;
export type RolloutHistory = KubeObject<RolloutHistorySpec, RolloutHistoryStatus>;
