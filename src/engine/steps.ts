import { leaveCopies } from "./copies.ts";
import { authorOf, endedBefore, type Grounds, withEnded } from "./ended-steps.ts";
import { type Move, waitFor } from "./move.ts";
import { asksTheSame, type Plan } from "./plan.ts";
import { type Course, inPlaceSince, isInPlace, nextStep, type Progress, WAITING } from "./progress.ts";
import { currentStep, grantedPods, type RuleContext, type Situation } from "./situation.ts";
import { mostPods } from "./sizes.ts";
import { type Clearance, isClearance } from "./step-guard.ts";
import { canHandOn, NEWER_WAITS } from "./succession.ts";

/** What follows once a step is in place: its pause, and then the next step. */
export function pause(situation: RuleContext): Move {
  const { progress, guard, now } = situation;
  const since = inPlaceSince(progress);
  if (since === undefined) return { change: { stepState: { type: "InPlace", since: now } } };
  const seconds = currentStep(situation)?.pauseSeconds;
  const end = since + (seconds ?? Number.POSITIVE_INFINITY) * 1000;
  const answer = guard.leave(progress);
  if (progress.approval || now >= end)
    return isClearance(answer) ? endStep(situation, answer) : waitFor("guard", answer.reason, answer.until);
  const hold = isClearance(answer) || answer.brief ? undefined : answer;
  const own = seconds === undefined ? "waiting for approval" : `pausing for ${seconds} s`;
  const until = Math.min(end, hold?.until ?? end);
  const reason = [own, hold?.reason, canHandOn(situation) && NEWER_WAITS, surplus(situation)]
    .filter(Boolean)
    .join("; ");
  return waitFor("pause", reason, Number.isFinite(until) ? until : undefined);
}

export function endStep(situation: Situation, { grounds }: Clearance): Move {
  const { plan, progress } = situation;
  const { step, approval, override } = progress;
  const next = nextStep(progress);
  const skipped: Grounds = { how: "skipped", ...authorOf(approval) };
  const cutShort = grounds.how === "passed" && !isInPlace(progress);
  const own = withEnded(progress.left, { from: step, to: step, ...(cutShort ? skipped : grounds) });
  const left = withEnded(own, { from: step + 1, to: Math.min(next - 1, plan.steps.length), ...skipped });
  const spent = { left, approval: undefined, override: override?.step === undefined ? override : undefined };
  if (next > plan.steps.length) return { change: { ...spent, outcome: "Promoted" } };
  return { change: { ...spent, ...enter(next), ...leaveCopies(situation) } };
}

/** An owner's choice of the step to go on from, after an edit of the step in force. Undefined: the same one. */
export type StepAfterEdit = (situation: Situation, before: Plan) => number | undefined;

/**
 * Takes up an edited plan. The step in force is done again if it changed, and the last one if it was removed.
 * The owner may `choose` another, unless the release is `guarded`: an edit must not get it past its guards.
 */
export function replan(
  situation: Situation,
  before: Plan,
  guarded: boolean,
  choose?: StepAfterEdit,
): Progress {
  const { plan, progress } = situation;
  const index = progress.step - 1;
  if (progress.outcome || asksTheSame(plan.steps[index], before.steps[index])) return progress;
  // One `kubectl apply` may bring the template first, and its steps a moment later.
  // A command was for the old ones.
  if (progress.step === 1 && !isInPlace(progress))
    return { ...progress, approval: undefined, ...(guarded && { stepState: WAITING }) };
  const chosen = guarded ? undefined : choose?.(situation, before);
  return moveTo(progress, chosen ?? Math.min(progress.step, plan.steps.length));
}

function enter(step: number): Partial<Course> {
  return { step, stepState: WAITING, approval: undefined };
}

/** Whoever overrode the guards did not see the step that is now to be done. */
export function goBack({ left }: Progress, step: number): Partial<Course> {
  return { ...enter(step), override: undefined, left: endedBefore(left, step) };
}

function moveTo(progress: Progress, step: number): Progress {
  if (step <= progress.step) return { ...progress, ...goBack(progress, step) };
  const ended = {
    from: progress.step,
    to: step - 1,
    how: "skipped",
    reason: "the plan was edited",
  } as const;
  return { ...progress, ...enter(step), override: undefined, left: withEnded(progress.left, ended) };
}

function surplus(situation: Situation): string {
  const extra = situation.targets.reduce(
    (sum, target) => sum + Math.max(0, target.updated.pods - grantedPods(situation, target)),
    0,
  );
  const added = situation.targets.some(
    (target) => target.surplus && target.updated.pods > mostPods(situation, target),
  );
  const why = added
    ? "Kubernetes gave them the template, and they cannot be taken back"
    : "pods already released stay";
  return extra > 0 ? `new pods exceed the step by ${extra}, since ${why}` : "";
}
