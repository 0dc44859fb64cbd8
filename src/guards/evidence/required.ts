// The evidence that a step needs before the release may go on.

import { roughly } from "../../core/duration.ts";
import type { Grounds } from "../../engine/ended-steps.ts";
import type { Plan } from "../../engine/plan.ts";
import { begun, hasBegun, isOverridden, nextStep, type Progress } from "../../engine/progress.ts";
import type { Blocker } from "../../engine/step-guard.ts";
import type { CheckRecord, ClearedSteps, Guarding, StepInPlace } from "../state.ts";
import { type AppliedCheck, appliesAt } from "./applied-checks.ts";
import { hasPassedBefore, impasseAhead, impasseAt, titleOf, withCleared } from "./cleared-steps.ts";
import { clears, evidenceExcess, recordFor } from "./records.ts";
import { quoted } from "./unwritten.ts";
import { awaitsPast, dutyAt } from "./watch.ts";

/** The checks of one release in one pass. */
export interface Evidence {
  guarding: Guarding;
  /** The records in the Release, which may be some looks behind. */
  stored?: CheckRecord[];
  checks: AppliedCheck[];
  /** The step that they have measured, if any. The engine may get further in the same pass. */
  checked?: StepInPlace;
  plan: Plan;
  now: number;
}

/** Each check that can judge the step needs a verdict from this attempt at it, and from a look that is not overdue. */
export function awaitedVerdict(evidence: Evidence, progress: Progress): Blocker | undefined {
  const { guarding, checks, checked } = evidence;
  // A check that began on this step has to finish it, even if scaling down has since taken one side away.
  const interrupted = checks.filter((applied) => {
    const { attempt, step, verdict, dryRun, owes } = recordFor(guarding, applied) ?? {};
    const isOwed = checked && attempt === checked.attempt && step === judgedStep(guarding, progress);
    return isOwed && !dryRun && !owes && verdict === "Running" && appliesAt(applied.check, checked.step);
  });
  const previewing = checks.filter((applied) => awaitsPast(applied, guarding, evidence.plan, progress));
  const holds = [...judging(evidence, progress), ...interrupted, ...previewing].flatMap(
    (applied) => holdOf(applied, evidence, progress) ?? [],
  );
  return holds.find(({ brief }) => !brief) ?? holds[0];
}

/** Why no wait will let the release leave its step or, before that has begun, enter it. */
export function checksImpasse(evidence: Evidence, progress: Progress): string | undefined {
  const crowded = hasBegun(progress) && evidenceExcess(evidence.guarding);
  return crowded || evidence.checks.map((applied) => impasseFor(applied, evidence, progress)).find(Boolean);
}

/** A check that can judge this step has to clear it: its pass at an earlier step no longer counts. An override clears it too. */
export function clearedNow(evidence: Evidence, progress: Progress): ClearedSteps {
  const { guarding, checks } = evidence;
  const { clearedSteps: cleared } = guarding;
  if (progress.promoting) return cleared;
  if (isOverridden(progress)) {
    const leaving = begun(progress);
    const due = judging(evidence, leaving);
    const excused = checks.filter(
      (applied) => due.includes(applied) || impasseFor(applied, evidence, leaving) !== undefined,
    );
    return withCleared(
      cleared,
      progress.step,
      excused.map((applied) => [applied, true]),
    );
  }
  const step = judgedStep(guarding, progress);
  if (step === undefined) return cleared;
  // A pass that only waits for its next look counts here, or the record would change with every look.
  // That of a narrow step does not: it is only good for getting to a wider one.
  const isCleared = (applied: AppliedCheck): boolean =>
    recordFor(guarding, applied)?.basis !== "narrow" &&
    (holdOf(applied, evidence, progress) ?? { brief: true }).brief === true;
  return withCleared(
    cleared,
    step,
    judging(evidence, progress).map((applied) => [applied, isCleared(applied)]),
  );
}

/** How the step goes on record, once no check holds it. */
export function checksEnding(evidence: Evidence, progress: Progress): Grounds {
  const undecided = judging(evidence, progress).find((applied) => {
    const { verdict, owes } = recordFor(evidence.guarding, applied) ?? {};
    return verdict !== "Passed" && !owes;
  });
  return undecided
    ? { how: "inconclusive", reason: `${titleOf(undecided)} is inconclusive` }
    : { how: "passed" };
}

/** Whether every check has passed this step or one before it, so that the promotion has nothing left to prove. */
export function needsNoMoreEvidence(evidence: Evidence, progress: Progress): boolean {
  const { guarding, checks, plan } = evidence;
  const position = { plan, progress: { ...progress, promoting: true as const }, from: progress.step };
  const hasPassedNow = (applied: AppliedCheck): boolean =>
    progress.promoting === true &&
    judging(evidence, progress).includes(applied) &&
    !lasting(holdOf(applied, evidence, progress));
  return checks.every(
    (applied) =>
      applied.check.dryRun ||
      hasPassedBefore(applied, guarding.clearedSteps, position) ||
      hasPassedNow(applied),
  );
}

/** A check that only waits for its next look clears in a moment, so any other reason is told first. */
export function lasting(hold: Blocker | undefined): Blocker | undefined {
  return hold?.brief ? undefined : hold;
}

function judgedStep({ previousStep, attempt }: Guarding, progress: Progress): number | undefined {
  const { step } = progress;
  if (hasBegun(progress)) return step;
  return step === attempt.step ? previousStep?.step : undefined;
}

function judging({ guarding, checks, plan }: Evidence, progress: Progress): AppliedCheck[] {
  const from = judgedStep(guarding, progress);
  if (from === undefined) return [];
  return checks.filter((applied) => {
    const duty = dutyAt(applied, guarding.clearedSteps, { plan, progress, from });
    return !applied.check.dryRun && (duty === "pass" || duty === "look");
  });
}

function holdOf(
  applied: AppliedCheck,
  { guarding, stored, checked, plan, now }: Evidence,
  progress: Progress,
): Blocker | undefined {
  const title = titleOf(applied);
  const record = recordFor(guarding, applied);
  const isCurrent = awaitsPast(applied, guarding, plan, progress)
    ? record?.owes === "past"
    : record?.owes !== "past" &&
      checked &&
      record?.attempt === checked.attempt &&
      checked.step === judgedStep(guarding, progress);
  if (!record || !isCurrent) return { reason: `${title} has yet to start` };
  const { verdict, freshUntil = 0 } = record;
  if (clears(record, applied.check))
    return now < freshUntil ? undefined : { reason: `${title} needs a fresh look`, brief: true };
  const { message, secondsLeft } = quoted(record, stored);
  const left = secondsLeft === undefined ? "" : ` (about ${roughly(secondsLeft * 1000)} left)`;
  return {
    reason: `${title} ${verdict === "Failed" ? "failed" : `is ${verdict.toLowerCase()}`}${left}: ${message}`,
  };
}

function impasseFor(
  applied: AppliedCheck,
  { guarding, plan }: Evidence,
  progress: Progress,
): string | undefined {
  const { clearedSteps: cleared } = guarding;
  const [step, next] = [progress.step, nextStep(progress)];
  const here = { plan, progress, from: step };
  const unfound = withoutSeries(applied, guarding);
  if (!hasBegun(progress)) return impasseAhead(applied, cleared, here) ?? unfound;
  // Its verdict on this step is asked for anyway.
  const isJudging = dutyAt(applied, cleared, here) !== undefined;
  return (
    impasseAt(applied, cleared, here) ??
    unfound ??
    (isJudging ? undefined : impasseAhead(applied, cleared, { ...here, from: next }))
  );
}

/** Waiting seldom brings series that `preset: auto` has not found, so a person hears of it at once. */
function withoutSeries(applied: AppliedCheck, guarding: Guarding): string | undefined {
  const { presets, verdict, message, attempt, dryRun, owes } = recordFor(guarding, applied) ?? {};
  const isAwaited =
    attempt === guarding.attempt.number && verdict !== "Skipped" && !dryRun && owes !== "nothing";
  const isMissed = presets?.length === 0 && applied.check.onNoSeries !== "Waive";
  return isAwaited && isMissed ? `${titleOf(applied)}: ${message}` : undefined;
}

/** No approval ends a step with checks before it is in place, even if they will have nothing to measure there. */
export function awaitedStart({ checked, checks }: Evidence, progress: Progress): Blocker | undefined {
  const applied = checks.find(({ check }) => !check.dryRun && appliesAt(check, progress.step));
  return applied && checked?.step !== progress.step
    ? { reason: `${titleOf(applied)} has yet to start` }
    : undefined;
}
