// The engine: a pure function from a plan, the progress so far and what is observed, to new progress and goals.

import { obey } from "./commands.ts";
import { countCopies, leaveCopies } from "./copies.ts";
import { type Goals, goalsOf } from "./goals.ts";
import { type Move, settle, type Wait, waitFor } from "./move.ts";
import type { Outstanding } from "./observation.ts";
import { nextMove } from "./order.ts";
import { outcomeOf } from "./outcome.ts";
import {
  type Course,
  hasBegun,
  isInPlace,
  isOverridden,
  isTakenBack,
  MOVING,
  type Outcome,
  type Progress,
} from "./progress.ts";
import { unpinFromNothing } from "./rules/pin.ts";
import { rescue } from "./rules/routes.ts";
import { onlyRollbackHelps } from "./rules/stuck-strays.ts";
import { takeBack } from "./rules/take-back.ts";
import {
  atBreakpoint,
  graceEnd,
  isDegraded,
  isPinnedToNothing,
  isScaledToZero,
  NO_STABLE_POD,
  type RuleContext,
  type Situation,
} from "./situation.ts";
import { outgrown, recordSizes } from "./sizes.ts";
import { isClearance, type StepGuard } from "./step-guard.ts";
import { endStep, pause } from "./steps.ts";
import { canHandOn, NO_NEWER } from "./succession.ts";

export type Decision =
  /** Record `progress`, then write towards `goals`. */
  | { state: "running"; progress: Progress; goals: Goals; wait: Wait }
  /** Everything is handed back. */
  | { state: "ended"; progress: Progress }
  /** A new release has to take over from `progress`. */
  | { state: "superseded"; progress: Progress };

/** Far more than the longest plan needs, so reaching it means that two rules undo each other. */
const MAX_MOVES = 10_000;
const SCALED_TO_ZERO = "scaled to 0; the step goes on once there are pods";

/**
 * Makes every move that needs no waiting, and returns at the first wait. A move only changes `progress`.
 * After each one, `compare` tells how far the observed cluster is from the goals that follow from it.
 */
export function decide(given: Situation, guard: StepGuard, compare: (goals: Goals) => Outstanding): Decision {
  const start = withAbort(given, guard);
  const outcome = outcomeOf(start);
  if (outcome === "Superseded") return { state: "superseded", progress: start.progress };

  let progress: Progress = outcome ? { ...start.progress, outcome } : start.progress;
  if (outcome === "Abandoned" && start.progress.outcome !== outcome)
    progress = { ...progress, ...abandon(start) };
  for (let moves = 0; moves < MAX_MOVES; moves++) {
    if (progress.outcome && !progress.released) progress = { ...progress, released: countReleased(start) };
    const situation = countCopies({ ...start, progress });
    const goals = goalsOf(situation);
    const context = { ...situation, guard, outstanding: compare(goals) };
    const timing = startGrace(context) ?? postponeGrace(context);
    const move = timing ?? (progress.outcome ? endingMove(context, progress.outcome) : stepMove(context));
    if ("wait" in move) return running({ ...start, progress }, goals, move.wait);
    progress = { ...progress, ...move.change };
    if (move.change.endedAt !== undefined) return { state: "ended", progress };
    if (progress.outcome === "Promoted" && canHandOn(context)) {
      // Nothing is handed back. The next pass sees the newer template, and ends this release as superseded.
      const wait: Wait = { stage: "pause", reason: "finished; a newer revision begins" };
      return {
        state: "running",
        progress: { ...progress, handsOn: true, released: countReleased(start) },
        goals,
        wait,
      };
    }
  }
  throw new Error(`the engine found no resting point from ${JSON.stringify(start.progress)}`);
}

/** Obeys the aborts that no person gave: those of a guard, and those that follow from what is observed. */
function withAbort(given: Situation, { failure }: StepGuard): Situation {
  const { plan, progress } = given;
  const cause = failure?.aborts
    ? failure.cause
    : (given.breakage ?? partialRollback(given) ?? outgrown(given));
  return cause === undefined ? given : { ...given, progress: obey(plan, progress, { type: "abort", cause }) };
}

/** Truth: a Service that the pin leaves without a ready pod is reported, whatever the release waits for. */
function running(context: Situation, goals: Goals, wait: Wait): Decision {
  const { progress } = context;
  const sizes = recordSizes(context);
  const warns = isPinnedToNothing(context) && !wait.countsStablePods;
  const reason = warns ? `${wait.reason}; ${NO_STABLE_POD}` : wait.reason;
  return {
    state: "running",
    progress: { ...progress, ...(sizes && { sizes }), degraded: isDegraded(context) || undefined },
    goals,
    wait: { ...wait, reason },
  };
}

/** A release that lets go forgets the pods that it granted to copies, or was taking back, so that none is made again. */
function abandon(situation: Situation): Partial<Course> {
  return { ...leaveCopies(situation), ...(isTakenBack(situation.progress.outcome) && { granted: {} }) };
}

/** The targets move as one, so taking the revision from one of them takes it from all. */
function partialRollback({ plan, targets }: Situation): string | undefined {
  const back = targets.find(({ template }) => template === "stable");
  const partial = back && !plan.paused && targets.some(({ template }) => template === "released");
  return partial ? `${back.id} was rolled back` : undefined;
}

function countReleased({ targets }: Situation): Progress["released"] {
  return Object.fromEntries(targets.map(({ id, updated: { pods, ready } }) => [id, { pods, ready }]));
}

/**
 * A grace period starts when its change is first seen in place. Writing the change again does not restart it, or a
 * GitOps tool that keeps resetting a route would hold the step for ever.
 */
function startGrace({ progress, outstanding, now }: RuleContext): Move | undefined {
  const part = (["pin", "routes"] as const).find(
    (name) => progress[name].since === undefined && !outstanding[name],
  );
  return part && { change: { [part]: { ...progress[part], since: now } } };
}

/** A grace period that an outage of the API server cut into starts again, once proxies can have reconnected. */
function postponeGrace(context: RuleContext): Move | undefined {
  const { plan, progress, blind } = context;
  if (!blind || !plan.traffic?.graceSeconds) return undefined;
  const part = (["pin", "routes"] as const).find((name) => {
    const { since = blind.until } = progress[name];
    return since < blind.until && graceEnd(context, name) > blind.from;
  });
  return part && { change: { [part]: { ...progress[part], since: blind.until } } };
}

function endingMove(context: RuleContext, outcome: Outcome): Move {
  return nextMove(context) ?? { change: { outcome, endedAt: context.now } };
}

function stepMove(context: RuleContext): Move {
  const { progress } = context;
  // At 0 replicas nothing is being tested, so the pause and the checks start again once there are pods.
  if (isScaledToZero(context) && isInPlace(progress)) return { change: { stepState: MOVING } };
  const frozen = whyFrozen(context);
  if (!frozen) return hasBegun(progress) ? advance(context) : enterStep(context);
  const promotion = frozen === SCALED_TO_ZERO ? promoteEmpty(context) : undefined;
  if (promotion) return promotion;
  // A step that was in place is kept in place. One that was not gets no further.
  const repair = !isInPlace(progress)
    ? (rescue(context) ?? unpinFromNothing(context) ?? settle(context, "routes", "frozen"))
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
    return rescue(context) ?? takeBack(context) ?? waitFor("pause", "waiting for approval to begin");
  }
  const hold = context.guard.enter(context.progress);
  if (!hold) return entering(context.progress);
  return rescue(context) ?? takeBack(context) ?? waitFor("guard", hold.reason, hold.until);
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
  const answer = progress.approval && !onlyRollbackHelps(context) && guard.leave(progress);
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
