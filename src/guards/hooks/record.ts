import { z } from "zod";
import { instant } from "../../core/crd.ts";

/** One run of one hook. */
export const hookRecord = z.object({
  guard: z.string().optional().describe("Absent for a hook of the release's owner."),
  name: z.string(),
  step: z.int(),
  attempt: z.int(),
  id: z.string().describe("The same after a restart, so that a receiver can tell a repeat from a new run."),
  definition: z.string().optional().describe("A hash of the hook that ran, if an edit makes it run again."),
  verdict: z.enum(["Running", "Passed", "Failed", "Ignored"]),
  message: z.string(),
  code: z.string().optional().describe("With the reason: from the last answer, if its API has them."),
  reason: z.string().optional(),
  startedAt: instant,
  endedAt: instant.optional(),
  calls: z.int().optional().describe("How often it has been answered."),
  failures: z.int().optional().describe("How many of those answers were failures."),
  nextAt: instant.optional().describe("When it is called again."),
});

export type HookRecord = z.infer<typeof hookRecord>;

/** Whether the release may go on past the hook. */
export function isDone(record: HookRecord | undefined): boolean {
  return record?.verdict === "Passed" || record?.verdict === "Ignored";
}
