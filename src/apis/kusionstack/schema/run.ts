import { z } from "zod";
import { int32, timestamp } from "../../../core/crd.ts";
import type { WithSpec } from "../../../core/kinds.ts";
import {
  breakpoint,
  commonStatus,
  count,
  properties,
  size,
  templatePatch,
  text,
  toleration,
  webhooks,
  workloadName,
  workloadSummary,
  workloadType,
} from "./parts.ts";
import { traffic } from "./traffic.ts";

const runTarget = workloadName.extend(size);
export type RunTarget = z.infer<typeof runTarget>;

const runStep = z.object({ targets: z.array(runTarget), properties, traffic });

const runSpec = z.object({
  targetType: workloadType.optional(),
  trafficTopologyRefs: z.array(z.string()).optional(),
  webhooks,
  canary: runStep.extend({ podTemplateMetadataPatch: templatePatch }).optional(),
  batch: z.object({ batches: z.array(runStep.extend({ breakpoint })).optional(), toleration }).optional(),
});
export type RunSpec = z.infer<typeof runSpec>;

const answer = z.object({ code: text, reason: text, message: text });
export type Answer = z.infer<typeof answer>;

const times = { startTime: timestamp.optional(), finishTime: timestamp.optional() };

const hookStatus = answer.extend({ name: text, hookType: text, state: text, failureCount: count, ...times });
export type HookStatus = z.infer<typeof hookStatus>;

const recordOf = <T extends z.ZodType>(target: T) =>
  z.object({
    index: count,
    state: text,
    ...times,
    targets: z.array(target).optional(),
    webhooks: z.array(hookStatus).optional(),
  });

const batchesOf = <T extends z.ZodType>(target: T) =>
  z
    .object({
      currentBatchIndex: int32,
      currentBatchState: text,
      records: z.array(recordOf(target)).optional(),
    })
    .optional();

const anyRunStatus = commonStatus.extend({
  error: answer.optional().describe("While set, nothing advances."),
});

const runStatus = anyRunStatus.extend({
  canaryStatus: recordOf(workloadSummary).optional(),
  batchStatus: batchesOf(workloadSummary),
  targetStatuses: z.array(workloadSummary).optional(),
});
export type RunStatus = z.infer<typeof runStatus>;
export const runSchema = z.object({ spec: runSpec, status: runStatus.optional() });
export type RolloutRun = WithSpec<RunSpec, RunStatus>;

const scaleTarget = workloadName.extend({ replicas: int32.describe("The workload's new size.") });
const scaleBatches = z
  .object({
    batches: z.array(z.object({ targets: z.array(scaleTarget), breakpoint, properties })).optional(),
  })
  .optional();

const scaleSummary = z.object({
  cluster: text,
  name: text,
  scaleFrom: int32,
  scaleTo: int32,
  replicas: int32,
  currentReplicas: int32,
  availableReplicas: int32,
});

const scaleSpec = z.object({
  targetType: workloadType.optional(),
  webhooks,
  batch: scaleBatches,
  rollback: scaleBatches,
});
const scaleStatus = anyRunStatus.extend({
  batches: batchesOf(scaleSummary),
  rollback: batchesOf(scaleSummary),
});
export const scaleRunSchema = z.object({ spec: scaleSpec, status: scaleStatus.optional() });
export type ScaleRun = WithSpec<z.infer<typeof scaleSpec>, z.infer<typeof scaleStatus>>;
