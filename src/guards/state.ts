// What the guards keep in a Release, as `status.guarding`. Times are milliseconds since the epoch.
// No part grows with time, and the history of steps has a size limit.

import { z } from "zod";
import { flag, instant, openObject } from "../core/crd.ts";
import { hasBegun, type Progress } from "../engine/progress.ts";
import { checkState } from "./checks/state.ts";
import { pastSchema } from "./evidence/past.ts";
import { hookRecord } from "./hooks/record.ts";
import { clockSchema } from "./rules/deadline.ts";
import { type GuardSpec, releaseEvent } from "./schema/guard.ts";

const appliedGuard = z.object({
  id: z.string().describe("Such as RolloutGuard/shop."),
  namespace: z.string().describe("Where its Secrets and Jobs are."),
  spec: (openObject as z.ZodType as z.ZodType<GuardSpec>).describe("As it was last seen."),
  sealed: z
    .string()
    .optional()
    .describe("What a ClusterRolloutGuard keeps from tenants, encrypted. With it, the spec has blanks."),
  problem: z.string().optional().describe("What is wrong with it. An invalid guard lets no step pass."),
  unjudged: z.string().optional().describe("The workloads that its checks do not select, or cannot measure."),
  unmeasured: z
    .array(z.object({ check: z.string(), target: z.string(), reason: z.string() }))
    .optional()
    .describe("Its checks with `onNoSeries: Waive` that leave a workload alone in this release."),
  waiver: z.string().optional().describe("Why the release skips its schedule and its checks."),
});

const stepAttempt = z.object({
  number: z.int().describe("Rises each time the release comes to a step, also by a jump back."),
  step: z.int(),
  entered: flag.describe("The step has begun."),
  announced: z.array(releaseEvent).optional().describe("The requests for a person that have been sent."),
});

const stepInPlace = z.object({ step: z.int(), attempt: z.int(), reachedAt: instant });

const checkRecord = checkState.extend({
  guard: z.string(),
  name: z.string(),
  step: z.int(),
  attempt: z.int(),
  target: z.string().optional().describe("The workload that it judges, if the release has several."),
  dryRun: z.boolean().optional(),
  names: z.string().optional().describe("A hash of each side's pods, where their names are used again."),
  owes: z
    .enum(["nothing", "look", "past"])
    .optional()
    .describe(
      "What it owes in place of a pass. Nothing: it only watches, and can fail. Look: it has to see all of watchFor. Past: it has to find stable's past.",
    ),
  sampled: flag.describe("A side has more pods than a query that is shown lists."),
  earlier: z
    .string()
    .optional()
    .describe("While it is skipped or only watches: what it found when it last judged."),
});

/** What notifications and the command line tell of a check. */
export const SUMMARY_FIELDS = [
  "guard",
  "name",
  "target",
  "step",
  "verdict",
  "message",
  "dryRun",
  "earlier",
  "canary",
  "stable",
  "value",
  "query",
  "sampled",
  "bound",
  "basis",
] as const;

export type CheckSummary = Pick<CheckRecord, (typeof SUMMARY_FIELDS)[number]>;

const checkSummaries = z.array(openObject as z.ZodType as z.ZodType<CheckSummary>);

const stepEvidence = z.object({
  step: z.int(),
  attempt: z.int(),
  retries: z.int().optional(),
  promotion: flag.describe("It is of the promotion that followed the step."),
  at: instant.describe("When the step ended, or failed."),
  approvedBy: z.string().optional(),
  checks: checkSummaries.describe("The verdicts, counts and queries at that time."),
  shortened: flag.describe("Queries or checks were left out to fit the size limit."),
});

const notification = z.object({
  guard: z.string(),
  receiver: z.string(),
  event: releaseEvent,
  at: instant,
  step: z.int(),
  message: z.string(),
  evidence: checkSummaries.describe("The checks at that time."),
  failures: z.int().optional(),
  nextAt: instant.optional(),
});

const hotfix = z.object({
  mark: z.string().describe("The value of the annotation sluice.dev/hotfix."),
  revision: z.string().describe("The first revision that was released under it."),
  reason: z.string(),
});

const failure = z.object({ cause: z.string(), aborts: z.boolean() });

export const guardingSchema = z.object({
  guards: z.array(appliedGuard).describe("Each applies to the end of the release, even if it is deleted."),
  since: instant.describe("When the release began, or was last retried."),
  retries: z.int().optional().describe("How many retries have been carried out."),
  attempt: stepAttempt.describe("Results count only for the attempt that they are from."),
  furthest: z.int().describe("The highest step that has begun."),
  previousStep: stepInPlace.optional().describe("Its checks go on for as long as the next waits to begin."),
  stableUntil: instant.optional().describe("When the new revision stopped being stable, if it ever was."),
  hotfixes: z.record(z.string(), hotfix).optional().describe("By target."),
  labels: z
    .record(z.string(), z.record(z.string(), z.array(z.string())))
    .optional()
    .describe("By target: the values that the labels which checks read have had, oldest first."),
  clearedSteps: z
    .record(z.string(), z.array(z.int()))
    .describe("By check, for each target: the last step that it could judge, or 0 if that was not cleared."),
  pasts: z
    .record(z.string(), pastSchema)
    .optional()
    .describe("By target, once a step leaves the stable revision nothing: where to read what it did before."),
  impasse: z.string().optional().describe("Why only a person can move it on, though nothing has failed."),
  clock: clockSchema.optional().describe("Of the progress deadline."),
  failure: failure.optional().describe("It stays until a retry or an override."),
  checks: z.array(checkRecord).describe("The evidence of each check's latest step."),
  history: z.array(stepEvidence).optional().describe("What each step has ended on, oldest first."),
  hooks: z.array(hookRecord).describe("The latest run of each hook: the guards', and the owner's own."),
  outbox: z.array(notification).optional().describe("The notifications that have yet to be delivered."),
});

export type Guarding = z.infer<typeof guardingSchema>;
export type AppliedGuard = z.infer<typeof appliedGuard>;
export type StepInPlace = z.infer<typeof stepInPlace>;
export type ClearedSteps = Guarding["clearedSteps"];
export type CheckRecord = z.infer<typeof checkRecord>;
export type StepEvidence = z.infer<typeof stepEvidence>;
export type Notification = z.infer<typeof notification>;
export type Hotfix = z.infer<typeof hotfix>;
export type Failure = z.infer<typeof failure>;

/** The first guard or hook may come in mid-release. */
export function firstGuarding(progress: Progress, since: number): Guarding {
  const { step, retries } = progress;
  const entered = hasBegun(progress) || undefined;
  return {
    guards: [],
    since,
    retries,
    attempt: { number: 1, step, entered },
    furthest: entered ? step : step - 1,
    clearedSteps: {},
    checks: [],
    hooks: [],
  };
}

/** Such as "step 2, approved by ada". */
export function stepTitleOf({ step, promotion, approvedBy }: StepEvidence): string {
  return `${promotion ? "the promotion" : `step ${step}`}${approvedBy ? `, approved by ${approvedBy}` : ""}`;
}

export function failureOf({ id, spec }: AppliedGuard, cause: string): Failure {
  return { cause: `${id}: ${cause}`, aborts: spec.onFailure !== "Pause" };
}

/** The first failure that aborts, or else the first. */
export function worstFailure(failures: (Failure | undefined)[]): Failure | undefined {
  return failures.find((each) => each?.aborts) ?? failures.find(Boolean);
}
