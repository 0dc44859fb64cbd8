import { z } from "zod";
import type { WithSpec } from "../../../../core/kinds.ts";
import { batchReleaseStatus, releasedWorkload, releasePlan } from "../batch-release.ts";

const spec = z.object({ targetReference: z.object({ workloadRef: releasedWorkload }), releasePlan });

const status = batchReleaseStatus.omit({ message: true });

export const alphaBatchReleaseSchema = z
  .object({ spec, status: status.optional() })
  .describe("Updates a workload's pods in batches, without steering traffic. v1beta1 is the current form.");

export type AlphaBatchRelease = WithSpec<z.infer<typeof spec>, z.infer<typeof status>>;
