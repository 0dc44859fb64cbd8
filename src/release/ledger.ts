// What an owner's API remembers in a Release, besides the progress. The two are stored in one write.

import { z } from "zod";
import { flag, instant, openObject } from "../core/crd.ts";

export const stageRecord = z.object({
  startedAt: instant.optional(),
  runningAt: instant.optional().describe("When its pods were allowed."),
  finishedAt: instant.optional(),
  skipped: flag,
  targets: z
    .array(openObject)
    .optional()
    .describe("The workloads as it left them, as the run's status shows them."),
});

/** A run's status is only a view of this and the progress. */
export const runLedger = z.object({
  run: z
    .object({ kind: z.string(), name: z.string(), uid: z.string().optional() })
    .describe("The KusionStack run."),
  paused: flag,
  canceled: flag,
  yields: flag.describe(
    "The run is over. Its release only keeps a canary that is the last to serve, for the next run to take over.",
  ),
  follows: z.string().optional().describe("The uid of such a release, which this one took over from."),
  records: z.record(z.string(), stageRecord).describe("The run's stages, by step."),
});

export const batchReleaseLedger = z.object({
  finalizing: z
    .literal(true)
    .describe("A BatchRelease's spec ordered the promotion, and may still take it back."),
});

export const ledger = z.union([runLedger, batchReleaseLedger]);
