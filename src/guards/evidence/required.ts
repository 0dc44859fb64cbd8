// Whether what the checks have found lets a release go on.

import { roughly } from "../../core/duration.ts";
import type { Grounds } from "../../engine/ended-steps.ts";
import type { Plan } from "../../engine/plan.ts";
import { begun, hasBegun, isOverridden, nextStep, type Progress } from "../../engine/progress.ts";
import type { Blocker } from "../../engine/step-guard.ts";
import type { Guarding, Standing, Stay } from "../state.ts";
import { appliesAt, canJudge, type Duty } from "./applied-checks.ts";
import { impasseAhead, impasseAt, titleOf, withStanding } from "./cleared-steps.ts";
import { clears, crowding, recordFor } from "./records.ts";

/** The checks of one release in one pass. */
export interface Docket {
  guarding: Guarding;
  duties: Duty[];
  /** What they have looked at, if anything. The engine may get further in the same pass. */
  stay?: Stay;
  plan: Plan;
  now: number;
}

/** Each check that can judge the step needs a verdict of this stay at it, from a look that is not overdue. */
export function awaitedVerdict(docket: Docket, progress: Progress): Blocker | undefined {
  const { guarding, duties, stay } = docket;
  // A check that began on this step has to finish it, whatever has taken its view since.
  const interrupted = duties.filter((duty) => {
    const { visit, step, verdict, dryRun } = recordFor(guarding, duty) ?? {};
    const isOwed = stay && visit === stay.visit && step === judgedStep(guarding, progress);
    return isOwed && !dryRun && verdict === "Running" && appliesAt(duty.check, stay.step);
  });
  const holds = [...judging(docket, progress), ...interrupted].flatMap(
    (duty) => holdOf(duty, docket, progress) ?? [],
  );
  return holds.find(({ brief }) => !brief) ?? holds[0];
}

/** Why no wait will let the release leave its step or, before that has begun, enter it. */
export function impasseOf(docket: Docket, progress: Progress): string | undefined {
  const crowded = hasBegun(progress) && crowding(docket.guarding);
  return crowded || docket.duties.map((duty) => impasseFor(duty, docket, progress)).find(Boolean);
}

/** A check that can judge the step owes a verdict on it, whatever it found before, and whatever sizes follow. */
export function standingNow(docket: Docket, progress: Progress): Standing {
  const { guarding, duties } = docket;
  const { standing = {} } = guarding;
  if (isOverridden(progress)) {
    const leaving = begun(progress);
    const due = judging(docket, leaving);
    const excused = duties.filter(
      (duty) => due.includes(duty) || impasseFor(duty, docket, leaving) !== undefined,
    );
    return withStanding(
      standing,
      progress.step,
      excused.map((duty) => [duty, true]),
    );
  }
  const step = judgedStep(guarding, progress);
  if (step === undefined) return standing;
  // The gate asks for freshness. The record need not change with each look.
  const isCleared = (duty: Duty): boolean =>
    (holdOf(duty, docket, progress) ?? { brief: true }).brief === true;
  return withStanding(
    standing,
    step,
    judging(docket, progress).map((duty) => [duty, isCleared(duty)]),
  );
}

/** For a step that no check holds. */
export function groundsOf(docket: Docket, progress: Progress): Grounds {
  const undecided = judging(docket, progress).find(
    (duty) => recordFor(docket.guarding, duty)?.verdict !== "Passed",
  );
  return undecided
    ? { how: "inconclusive", reason: `${titleOf(undecided)} is inconclusive` }
    : { how: "passed" };
}

function judgedStep({ behind, visit }: Guarding, progress: Progress): number | undefined {
  const { step } = progress;
  if (hasBegun(progress)) return step;
  return step === visit.step ? behind?.step : undefined;
}

function judging({ guarding, duties, plan }: Docket, progress: Progress): Duty[] {
  const from = judgedStep(guarding, progress);
  return from === undefined
    ? []
    : duties.filter((duty) => !duty.check.dryRun && canJudge(duty, from, { plan, progress, from }));
}

function holdOf(duty: Duty, { guarding, stay, now }: Docket, progress: Progress): Blocker | undefined {
  const title = titleOf(duty);
  const record = recordFor(guarding, duty);
  if (!record || record.visit !== stay?.visit || stay.step !== judgedStep(guarding, progress))
    return { reason: `${title} has yet to start` };
  const { verdict, message, secondsLeft, freshUntil = 0 } = record;
  if (clears(record, duty.check))
    return now < freshUntil ? undefined : { reason: `${title} needs a fresh look`, brief: true };
  const left = secondsLeft === undefined ? "" : ` (about ${roughly(secondsLeft * 1000)} left)`;
  return {
    reason: `${title} ${verdict === "Failed" ? "failed" : `is ${verdict.toLowerCase()}`}${left}: ${message}`,
  };
}

function impasseFor(
  duty: Duty,
  { guarding: { standing = {} }, plan }: Docket,
  progress: Progress,
): string | undefined {
  const [step, next] = [progress.step, nextStep(progress)];
  const here = { plan, progress, from: step };
  if (!hasBegun(progress)) return impasseAhead(duty, standing, here);
  // Its verdict on this step is asked for anyway.
  const isJudging = canJudge(duty, step, here);
  return (
    impasseAt(duty, standing, here) ??
    (isJudging ? undefined : impasseAhead(duty, standing, { ...here, from: next }))
  );
}

/** A step that has checks is not left before it is in place, even if they can see nothing there. */
export function awaitedStart({ stay, duties }: Docket, progress: Progress): Blocker | undefined {
  const duty = duties.find(({ check }) => !check.dryRun && appliesAt(check, progress.step));
  return duty && stay?.step !== progress.step ? { reason: `${titleOf(duty)} has yet to start` } : undefined;
}
