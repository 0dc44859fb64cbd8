import { z } from "zod";
import { int32 } from "../../../core/crd.ts";
import type { WithSpec } from "../../../core/kinds.ts";
import type { KubeObject } from "../../../core/objects.ts";
import {
  breakpoint,
  commonStatus,
  match,
  properties,
  size,
  templatePatch,
  text,
  toleration,
  webhooks,
  workloadRef,
  workloadSummary,
} from "./parts.ts";
import { traffic } from "./traffic.ts";

const rolloutSpec = z.object({
  workloadRef: workloadRef.optional(),
  strategyRef: text.describe("A RolloutStrategy in the same namespace."),
  trafficTopologyRefs: z.array(z.string()).optional(),
  triggerPolicy: z.string().default("Auto").describe("Auto or Manual."),
  disabled: z.boolean().optional().describe("Start no run and pass on no command. Updates are still held."),
  historyLimit: int32.default(10).describe("Finished runs kept besides the latest."),
});
const rolloutStatus = commonStatus.extend({
  rolloutID: text.describe("The current or latest run."),
  workloadStatuses: z.array(workloadSummary).optional(),
});
export const rolloutSchema = z.object({ spec: rolloutSpec, status: rolloutStatus.optional() });
export type KusionStackRollout = WithSpec<z.infer<typeof rolloutSpec>, z.infer<typeof rolloutStatus>>;

const stepTargets = z.object({
  ...size,
  matchTargets: match.optional().describe("Narrows the step to some workloads."),
});
export type StepTargets = z.infer<typeof stepTargets>;

const batch = { breakpoint, properties, traffic };
const canary = { properties, traffic, templateMetadataPatch: templatePatch };
const targets = z.array(stepTargets);

export const strategySchema = z.object({
  canary: stepTargets.omit({ replicaSlidingWindow: true }).extend(canary).optional(),
  canaryV2: z.object({ targets, ...canary }).optional(),
  batch: z.object({ batches: z.array(stepTargets.extend(batch)).optional(), toleration }).optional(),
  batchV2: z.object({ batches: z.array(z.object({ targets, ...batch })).optional() }).optional(),
  webhooks,
});
export type RolloutStrategy = KubeObject & z.infer<typeof strategySchema>;
