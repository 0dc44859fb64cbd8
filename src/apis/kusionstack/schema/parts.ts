// What the schemas of several kinds share.

import { z } from "zod";
import { int32, int64, intOrString, stringMap, timestamp } from "../../../core/crd.ts";

export const count = int32.optional();
export const text = z.string().optional();

export const workloadType = z.object({ apiVersion: text, kind: z.string() });

export const workloadName = z.object({
  cluster: text.describe("The cluster that the workload is in."),
  name: z.string(),
});
export type WorkloadName = z.infer<typeof workloadName>;

const requirement = z.object({
  key: z.string(),
  operator: z.string(),
  values: z.array(z.string()).optional(),
});

export const match = z.object({
  selector: z
    .object({ matchLabels: stringMap.optional(), matchExpressions: z.array(requirement).optional() })
    .optional()
    .describe("Selects workloads by their own labels. It wins over names."),
  names: z.array(workloadName).optional(),
});
export type Match = z.infer<typeof match>;

export const workloadRef = workloadType.extend({ match }).describe("Workloads of one kind.");
export type WorkloadRef = z.infer<typeof workloadRef>;

export const size = {
  replicas: intOrString.describe("Each workload's new pods by the end of the step. Percentages round up."),
  replicaSlidingWindow: intOrString
    .optional()
    .describe("The most pods released beyond those that are ready."),
};

export const properties = stringMap.optional().describe("Handed to webhooks.");
export const breakpoint = z.boolean().optional().describe("Pause before this batch.");

export const templatePatch = z
  .object({ labels: stringMap.optional(), annotations: stringMap.optional() })
  .optional()
  .describe("Labels and annotations that only the canary's pods get.");

export const toleration = z
  .object({
    workloadTotalFailureThreshold: intOrString
      .optional()
      .describe("Unready pods allowed among all new ones."),
    taskFailureThreshold: intOrString.optional().describe("Unready pods allowed among those of one batch."),
    initialDelaySeconds: count.describe("How long a batch runs before any are allowed."),
  })
  .optional();

const webhook = z.object({
  name: text,
  hookTypes: z.array(z.string()).optional().describe("The points at which it is called."),
  clientConfig: z
    .object({
      url: text,
      caBundle: z.string().meta({ format: "byte" }).optional().describe("Default: the system's roots."),
      timeoutSeconds: int32.default(10),
      periodSeconds: int32.min(1).default(10),
    })
    .optional(),
  failureThreshold: int32.min(1).default(3).describe("Errors before the policy applies."),
  failurePolicy: text.describe("Fail, the default, or Ignore."),
  properties,
  provider: text.describe("Must be empty."),
});
export type Webhook = z.infer<typeof webhook>;
export const webhooks = z.array(webhook).optional();

export const HOOK_TYPES = [
  "PreCanaryStepHook",
  "PostCanaryStepHook",
  "PreBatchStepHook",
  "PostBatchStepHook",
] as const;
export type HookType = (typeof HOOK_TYPES)[number];

export const conditions = z
  .array(
    z.object({
      type: z.string(),
      status: z.string(),
      reason: text,
      message: text,
      lastTransitionTime: timestamp.optional(),
      lastUpdateTime: timestamp.optional(),
    }),
  )
  .optional();

export const commonStatus = z.object({
  observedGeneration: int64.optional(),
  phase: text,
  conditions,
  lastUpdateTime: timestamp.optional(),
});

export const workloadSummary = z.object({
  cluster: text,
  name: text,
  generation: int64.optional(),
  observedGeneration: int64.optional(),
  stableRevision: text,
  updatedRevision: text,
  replicas: count,
  availableReplicas: count,
  updatedReplicas: count,
  updatedReadyReplicas: count,
  updatedAvailableReplicas: count,
});
export type WorkloadSummary = z.infer<typeof workloadSummary>;
