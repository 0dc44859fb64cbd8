// The life of a step: it waits to begin, gets its pods and traffic from the order of moves, pauses, and ends.

import { leaveCopies } from "./copies.ts";
import { authorOf, endedBefore, type Grounds, withEnded } from "./ended-steps.ts";
import { type Move, settle, waitFor } from "./move.ts";
import { keepServing, nextMove } from "./order.ts";
import { asksTheSame, type Plan } from "./plan.ts";
import {
  areStepsOver,
  type Course,
  hasBegun,
  inPlaceSince,
  isInPlace,
  isOverridden,
  MOVING,
  nextStep,
  type Progress,
  WAITING,
} from "./progress.ts";
import { onlyRollbackHelps } from "./rules/stuck-strays.ts";
import { takeBack } from "./rules/take-back.ts";
import {
  atBreakpoint,
  grantedPods,
  isScaledToZero,
  pauseEnd,
  type RuleContext,
  type Situation,
  waitsOf,
} from "./situation.ts";
import { mostPods } from "./sizes.ts";
import { type Clearance, isClearance } from "./step-guard.ts";
import { canHandOn, NEWER_WAITS, NO_NEWER } from "./succession.ts";

const SCALED_TO_ZERO = "scaled to 0; the step goes on once there are pods";

/** The next move of a release that is in its steps. */
export function stepMove(context: RuleContext): Move {
  const { progress } = context;
  // At 0 replicas nothing is being tested, so the pause and the checks start again once there are pods.
  if (isScaledToZero(context) && isInPlace(progress)) return { change: { stepState: MOVING } };
  const frozen = whyFrozen(context);
  if (!frozen) return hasBegun(progress) ? advance(context) : enterStep(context);
  const promotion = frozen === SCALED_TO_ZERO ? promoteEmpty(context) : undefined;
  if (promotion) return promotion;
  // A step that was in place is kept in place. One that was not gets no further.
  const repair = !isInPlace(progress)
    ? (keepServing(context) ?? settle(context, "routes", "frozen"))
    : nextMove(context);
  if (repair && "change" in repair) return repair;
  return waitFor("frozen", frozen, repair?.wait.until);
}

/** At 0 replicas a promotion still goes through, if the guards let it. */
function promoteEmpty(context: RuleContext): Move | undefined {
  const { plan, progress, guard } = context;
  if ((progress.approval?.next ?? 0) <= plan.steps.length) return undefined;
  if (!hasBegun(progress)) return guard.enter(progress) ? undefined : entering(progress);
  const answer = guard.leave(progress);
  return isClearance(answer) ? endStep(context, answer) : undefined;
}

/** While a step may not begin, the pods and traffic of an earlier release are still taken back. */
function enterStep(context: RuleContext): Move {
  if (atBreakpoint(context)) {
    const { step, approval } = context.progress;
    // A plain approval is used up by beginning the step. A jump or a promotion still leads on.
    if (approval)
      return { change: { admitted: step, approval: approval.next === undefined ? undefined : approval } };
    return keepServing(context) ?? takeBack(context) ?? waitFor("pause", "waiting for approval to begin");
  }
  const hold = context.guard.enter(context.progress);
  if (!hold) return entering(context.progress);
  return keepServing(context) ?? takeBack(context) ?? waitFor("guard", hold.reason, hold.until);
}

/** Remembers the first step that began on an override, since status must not call that release passed. */
function entering(progress: Progress): Move {
  const { step, override, forced } = progress;
  const isFirst = !forced && isOverridden(progress);
  return { change: { stepState: MOVING, ...(isFirst && { forced: { ...override, step } }) } };
}

/** An approval skips what is left of the step, unless a guard needs it in place. */
function advance(context: RuleContext): Move {
  const { progress, guard } = context;
  const mayEndEarly = progress.promoting
    ? isOverridden(progress)
    : progress.approval && pauseEnd(context) <= context.now;
  const answer = mayEndEarly && !onlyRollbackHelps(context) && guard.leave(progress);
  if (answer && isClearance(answer)) return endStep(context, answer);
  return nextMove(context) ?? pause(context);
}

/** Why no step may begin or end just now. */
function whyFrozen(context: RuleContext): string | undefined {
  const { plan, targets, guard } = context;
  const changed = targets.some(({ template }) => template !== "released" && template !== "unknown");
  const refusal = changed && !plan.paused && !canHandOn(context) ? NO_NEWER : undefined;
  if (guard.failure) return [`held by a failure: ${guard.failure.cause}`, refusal].filter(Boolean).join("; ");
  const unseen = targets.find((target) => target.unseen)?.unseen;
  if (unseen) return unseen;
  if (plan.paused)
    return changed ? "paused; the template has changed, which takes effect on resuming" : "paused";
  if (refusal) return refusal;
  return isScaledToZero({ targets }) ? SCALED_TO_ZERO : undefined;
}

/** What follows once a step is in place: its pause, and then the next step. */
function pause(situation: RuleContext): Move {
  const { progress, guard, now } = situation;
  const since = inPlaceSince(progress);
  if (since === undefined) return { change: { stepState: { type: "InPlace", since: now } } };
  const { minSeconds, pauseSeconds } = waitsOf(situation);
  const seconds = progress.approval ? minSeconds : pauseSeconds;
  const end = pauseEnd(situation);
  const answer = guard.leave(progress);
  if (now >= end)
    return isClearance(answer) ? endStep(situation, answer) : waitFor("guard", answer.reason, answer.until);
  const hold = isClearance(answer) || answer.brief ? undefined : answer;
  const own = seconds === undefined ? "waiting for approval" : `pausing for ${seconds} s`;
  const until = Math.min(end, hold?.until ?? end);
  const reason = [own, hold?.reason, canHandOn(situation) && NEWER_WAITS, excessPods(situation)]
    .filter(Boolean)
    .join("; ");
  return waitFor("pause", reason, Number.isFinite(until) ? until : undefined);
}

/** Records how the step ended, and those that an approval skips. Then the next one begins, or the promotion. */
function endStep(situation: RuleContext, { grounds, watches }: Clearance): Move {
  const { plan, progress, guard } = situation;
  if (progress.promoting)
    return { change: { outcome: "Promoted", ...(grounds.how !== "passed" && { watchEnded: grounds }) } };
  const { step, approval, override, waiver } = progress;
  const next = nextStep(progress);
  const skipped: Grounds = waiver?.skipsSteps
    ? { how: "waived", reason: waiver.reason }
    : { how: "skipped", ...authorOf(approval) };
  const cutShort = grounds.how === "passed" && (approval?.skips ?? !isInPlace(progress));
  const own = withEnded(progress.left, { from: step, to: step, ...(cutShort ? skipped : grounds) });
  const left = withEnded(own, { from: step + 1, to: Math.min(next - 1, plan.steps.length), ...skipped });
  const ending = { left, approval: undefined, override: override?.step === undefined ? override : undefined };
  if (next <= plan.steps.length) return { change: { ...ending, ...enter(next), ...leaveCopies(situation) } };
  const hasNothingToShow = guard.isSatisfied && (canHandOn(situation) || isScaledToZero(situation));
  // A return's pods are moved while the workloads are held, since a StatefulSet would wait for ever on a failing one.
  const staysHeld = watches || waiver?.skipsSteps;
  if (!staysHeld || hasNothingToShow) return { change: { ...ending, outcome: "Promoted" } };
  return { change: { ...ending, promoting: true, stepState: MOVING, ...leaveCopies(situation) } };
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
  if (areStepsOver(progress) || asksTheSame(plan.steps[index], before.steps[index])) return progress;
  // One `kubectl apply` may bring the template first, and its steps a moment later. The first step just carries on
  // with the new ones, but an approval that was given for the old ones is dropped.
  if (progress.step === 1 && !isInPlace(progress))
    return { ...progress, approval: undefined, ...(guarded && { stepState: WAITING }) };
  const chosen = guarded ? undefined : choose?.(situation, before);
  return moveTo(progress, chosen ?? Math.min(progress.step, plan.steps.length));
}

function enter(step: number): Partial<Course> {
  return { step, stepState: WAITING, approval: undefined };
}

/** Does `step` again. An override ends here, since whoever gave it did not see what comes now. */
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

/** Status must not hide that there are more new pods than the step allows. */
function excessPods(situation: Situation): string {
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
