import { z } from "zod";
import { type CustomResourceDefinition, int32, int64, intOrString, stringMap } from "../../../core/crd.ts";
import type { WithSpec } from "../../../core/kinds.ts";
import { sluiceCrd } from "../../../core/sluice-crd.ts";

const MAX_BATCHES = 100;

const hook = z.object({
  type: z.enum(["initialize-rollout", "pre-batch-rollout", "post-batch-rollout", "finalize-rollout"]),
  name: z.string().min(1).max(63),
  url: z
    .string()
    .max(2048)
    .regex(/^https?:\/\/[^\s@/]+(\/\S*)?$/),
  method: z.enum(["POST", "PUT", "GET"]).optional().describe("Default: POST."),
  expectedStatus: z.array(int32.min(200).max(499)).min(1).optional().describe("Default: 200 to 202."),
  metadata: stringMap.optional().describe("Goes into the request."),
});

const batch = z.object({
  replicas: intOrString
    .optional()
    .describe("The pods that this batch adds, or a percentage, rounded up. The last batch takes the rest."),
  maxUnavailable: intOrString
    .optional()
    .describe("Unready new pods that it puts up with. A percentage is of the total. Default: 0."),
  hooks: z
    .array(hook.extend({ type: hook.shape.type.extract(["pre-batch-rollout", "post-batch-rollout"]) }))
    .max(16)
    .optional(),
});

const handoverSpec = z.object({
  targetRef: z
    .object({ apiVersion: z.string().min(1), kind: z.string().min(1), name: z.string().min(1) })
    .describe("The workload that gets the pods."),
  sourceName: z
    .string()
    .min(1)
    .optional()
    .describe(
      "The workload of that kind that gives them. The target's own name updates it in place. Default: the previous target. With none, the target is only scaled.",
    ),
  strategy: z.enum(["IncreaseFirst", "DecreaseFirst"]).optional().describe("Default: IncreaseFirst."),
  targetSize: int32.min(0).optional().describe("The target's final size. Default: the source's."),
  batches: z.array(batch).min(1).max(MAX_BATCHES).optional().describe("Default: one."),
  numBatches: int32.min(1).max(MAX_BATCHES).optional().describe("In place of batches, this many even ones."),
  batchPartition: int32.min(0).optional().describe("The last batch allowed, from 0. Default: all."),
  paused: z.boolean().optional(),
  hooks: z.array(hook).max(16).optional(),
});

const hookProgress = z.object({
  release: z.string().describe("The uid of the Release that the calls are for."),
  passed: z.array(z.string()).describe("The stages whose hooks have all passed."),
  failures: int32.optional().describe("Of the stage that is due."),
  failure: z.string().optional(),
  retryAt: int64.optional().describe("In milliseconds since the epoch."),
});

const handoverStatus = z.object({
  observedGeneration: int64.optional(),
  phase: z.enum(["Waiting", "Progressing", "Paused", "Finalizing", "Succeeded", "Aborted", "Abandoned"]),
  message: z.string(),
  source: z.string().optional(),
  target: z.string().optional(),
  targetSize: int32.optional(),
  currentBatch: int32.optional().describe("From 0."),
  upgradedReplicas: int32.optional(),
  upgradedReadyReplicas: int32.optional(),
  hooks: hookProgress.optional().describe("A view of the hooks' records in the Release."),
});

export type HandoverHook = z.infer<typeof hook>;
export type HookProgress = z.infer<typeof hookProgress>;
export type HandoverSpec = z.infer<typeof handoverSpec>;
export type HandoverStatus = z.infer<typeof handoverStatus>;
export type Handover = WithSpec<HandoverSpec, HandoverStatus>;

export function handoverCrd(): CustomResourceDefinition {
  return sluiceCrd({
    kind: "Handover",
    schema: z
      .object({ spec: handoverSpec, status: handoverStatus.optional() })
      .describe("Moves pods from one workload to another in batches, updates one in place, or scales one."),
    columns: [
      { name: "TARGET", type: "string", jsonPath: ".spec.targetRef.name" },
      { name: "PHASE", type: "string", jsonPath: ".status.phase" },
      { name: "READY", type: "integer", jsonPath: ".status.upgradedReadyReplicas" },
      { name: "MESSAGE", type: "string", jsonPath: ".status.message" },
    ],
  });
}
