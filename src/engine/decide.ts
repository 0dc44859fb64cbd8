import { countCopies, leaveCopies } from "./copies.ts";
import { type Goals, goalsOf } from "./goals.ts";
import { type Move, settle, type Wait, waitFor } from "./move.ts";
import { unpinFromNothing } from "./no-stable-pod.ts";
import type { Outstanding } from "./observation.ts";
import { nextMove, rescue } from "./order.ts";
import { outcomeOf } from "./outcome.ts";
import {
  type Course,
  hasBegun,
  isInPlace,
  isOverridden,
  isTakenBack,
  type Outcome,
  type Progress,
} from "./progress.ts";
import {
  atBreakpoint,
  graceEnd,
  isDegraded,
  isScaledToZero,
  NO_STABLE_POD,
  type RuleContext,
  type Situation,
} from "./situation.ts";
import { outgrown, recordSizes } from "./sizes.ts";
import { isClearance, type StepGuard } from "./step-guard.ts";
import { endStep, obey, pause } from "./steps.ts";
import { canHandOn, NO_NEWER } from "./succession.ts";
import { takeBack } from "./take-back.ts";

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
 * The engine. It makes every move that needs no waiting, and returns at the first that does.
 * `compare` tells how far the observed cluster is from a set of goals, and is as pure as the rest.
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
      // The step's goals stay, and the next pass finds the release superseded.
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

function withAbort(given: Situation, { failure }: StepGuard): Situation {
  const { plan, progress } = given;
  const cause = failure?.aborts
    ? failure.cause
    : (given.breakage ?? partialRollback(given) ?? outgrown(given));
  return cause === undefined ? given : { ...given, progress: obey(plan, progress, { type: "abort", cause }) };
}

/** Truth: a Service that the pin leaves without a ready pod is reported, whatever the release waits for. */
function running(context: Situation, goals: Goals, wait: Wait): Decision {
  const { progress, targets } = context;
  const sizes = recordSizes(context);
  const isDead = progress.pin.value && targets.every(({ stable, unseen }) => stable.ready === 0 && !unseen);
  const isTold = wait.reason.includes("stable pods to take the traffic back") || isScaledToZero(context);
  const reason = isDead && !isTold ? `${wait.reason}; ${NO_STABLE_POD}` : wait.reason;
  return {
    state: "running",
    progress: { ...progress, ...(sizes && { sizes }), degraded: isDegraded(context) || undefined },
    goals,
    wait: { ...wait, reason },
  };
}

/** Letting go releases nothing that was granted to copies, or that was being taken back. */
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

/** Repairs do not restart the clock, or a tool that keeps re-applying a route would hold the step for ever. */
function startGrace({ progress, outstanding, now }: RuleContext): Move | undefined {
  const part = (["pin", "routes"] as const).find(
    (name) => progress[name].since === undefined && !outstanding[name],
  );
  return part && { change: { [part]: { ...progress[part], since: now } } };
}

/** A grace period is for proxies to follow, so it starts again when they can. One that was over stays over. */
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
  // The pause and the checks are about pods, so they start again with the next ones.
  if (isScaledToZero(context) && isInPlace(progress)) return { change: { reachedAt: undefined } };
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

/** An order to finish needs no pods, unless a guard does. */
function promoteEmpty(context: RuleContext): Move | undefined {
  const { plan, progress, guard } = context;
  if (!progress.approved || (progress.next ?? 0) <= plan.steps.length) return undefined;
  if (!hasBegun(progress)) return guard.enter(progress) ? undefined : entering(progress);
  const answer = guard.leave(progress);
  return isClearance(answer) ? endStep(context, answer) : undefined;
}

/** A guard holds back what the step adds, and never the removal of what an earlier release left. */
function enterStep(context: RuleContext): Move {
  if (atBreakpoint(context)) {
    const { step, approved, next } = context.progress;
    // The approval is spent on beginning the step, unless it leads to another.
    const spent = next === undefined && { approved: undefined, approvedBy: undefined };
    if (approved) return { change: { admitted: step, ...spent } };
    return rescue(context) ?? takeBack(context) ?? waitFor("pause", "waiting for approval to begin");
  }
  const hold = context.guard.enter(context.progress);
  if (!hold) return entering(context.progress);
  return rescue(context) ?? takeBack(context) ?? waitFor("guard", hold.reason, hold.until);
}

function entering(progress: Progress): Move {
  const { step, overriddenBy, forced } = progress;
  const isFirst = !forced && isOverridden(progress);
  return { change: { entered: true, ...(isFirst && { forced: { step, ...overriddenBy } }) } };
}

/** An approval skips what is left of the step, unless a guard needs it in place. */
function advance(context: RuleContext): Move {
  const { progress, guard } = context;
  const answer = progress.approved && guard.leave(progress);
  if (answer && isClearance(answer)) return endStep(context, answer);
  return nextMove(context) ?? pause(context);
}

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
