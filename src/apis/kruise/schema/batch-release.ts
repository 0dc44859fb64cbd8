import { z } from "zod";
import { int32, int64, intOrString, timestamp } from "../../../core/crd.ts";
import type { WithSpec } from "../../../core/kinds.ts";
import { condition, failureThreshold, podMetadataPatch } from "./rollout.ts";
import { objectReference } from "./routing.ts";

export const releasePlan = z
  .object({
    batches: z
      .array(
        z.object({
          canaryReplicas: intOrString.describe(
            "How many pods run the new version by the end of this batch: a count or a percentage.",
          ),
        }),
      )
      .optional()
      .describe("The batches, in order."),
    batchPartition: int32
      .optional()
      .describe(
        "The last batch allowed, from 0. Without it the release is finished and the workload let go.",
      ),
    rolloutID: z.string().optional().describe("The id that released pods are labelled with."),
    failureThreshold: failureThreshold.optional(),
    finalizingPolicy: z
      .string()
      .optional()
      .describe("WaitResume completes once every pod is updated; Immediate does not wait."),
    patchPodTemplateMetadata: podMetadataPatch.optional(),
    rollingStyle: z.string().optional().describe("Partition, Canary or BlueGreen."),
    enableExtraWorkloadForCanary: z
      .boolean()
      .optional()
      .describe("Without a rollingStyle, true means Canary and false means Partition."),
  })
  .describe("The batches, and how far they may go.");

export const releasedWorkload = objectReference.optional().describe("The workload to release.");

const batchReleaseSpec = z.object({ workloadRef: releasedWorkload, releasePlan });

export const batchReleaseStatus = z.object({
  phase: z.string().optional().describe("Preparing, Progressing, Finalizing or Completed."),
  message: z.string().optional().describe("What the release is doing or waiting for."),
  conditions: z.array(condition).optional(),
  canaryStatus: z
    .object({
      currentBatch: int32.describe("The batch that the release is at, from 0."),
      batchState: z.string().optional().describe("Upgrading, Verifying or Ready."),
      batchReadyTime: timestamp.optional().describe("When that batch became ready."),
      updatedReplicas: int32.optional().describe("Pods of the new revision."),
      updatedReadyReplicas: int32.optional().describe("Ready pods of the new revision."),
      noNeedUpdateReplicas: int32
        .optional()
        .describe("Pods that already ran the target revision when a rollback in batches began."),
    })
    .optional(),
  stableRevision: z.string().optional().describe("The revision that the release started from."),
  updateRevision: z.string().optional().describe("The revision being released."),
  observedGeneration: int64.optional().describe("The generation that this status describes."),
  observedRolloutID: z.string().optional().describe("The id of the release."),
  observedWorkloadReplicas: int32.optional().describe("The workload's size, or -1 before it is read."),
  observedReleasePlanHash: z.string().optional().describe("The fingerprint of the plan in force."),
  collisionCount: int32.optional().describe("Not used."),
});

export const batchReleaseSchema = z
  .object({ spec: batchReleaseSpec, status: batchReleaseStatus.optional() })
  .describe("Updates a workload's pods in batches, without steering traffic.");

export type BatchReleaseSpec = z.infer<typeof batchReleaseSpec>;
export type BatchReleaseStatus = z.infer<typeof batchReleaseStatus>;
export type BatchRelease = WithSpec<BatchReleaseSpec, BatchReleaseStatus>;
