// The engine: a pure function from a plan, the progress so far and what is observed, to new progress and goals.

import { obey } from "./commands.ts";
import { countCopies, leaveCopies } from "./copies.ts";
import { type Goals, goalsOf } from "./goals.ts";
import type { Move, Wait } from "./move.ts";
import type { Outstanding } from "./observation.ts";
import { nextMove } from "./order.ts";
import { outcomeOf } from "./outcome.ts";
import { type Course, isTakenBack, type Outcome, type Progress } from "./progress.ts";
import { cutWatchShort, withPromotion } from "./promotion.ts";
import { stuckForGood } from "./rules/stuck-strays.ts";
import { noteRoutesBefore, withRoutesAsFound } from "./unwritten-routes.ts";
import {
  graceEnd,
  isDegraded,
  isPinnedToNothing,
  NO_STABLE_POD,
  type RuleContext,
  type Situation,
} from "./situation.ts";
import { inheritsTooMany, leftToSuccessor, outgrown, recordSizes } from "./sizes.ts";
import type { StepGuard } from "./step-guard.ts";
import { stepMove } from "./steps.ts";
import { canHandOn } from "./succession.ts";

type Decision =
  /** Record `progress`, then write towards `goals`. */
  | { state: "running"; progress: Progress; goals: Goals; wait: Wait }
  /** Everything is handed back. */
  | { state: "ended"; progress: Progress }
  /** A new release has to take over from `progress`. */
  | { state: "superseded"; progress: Progress };

/** Far more than the longest plan needs, so reaching it means that two rules undo each other. */
const MAX_MOVES = 10_000;

/**
 * Makes every move that needs no waiting, and returns at the first wait. A move only changes `progress`.
 * After each one, `compare` tells how far the observed cluster is from the goals that follow from it.
 */
export function decide(given: Situation, guard: StepGuard, compare: (goals: Goals) => Outstanding): Decision {
  const start = withAbort(withStrayExcess(withPromotion(withRoutesAsFound(given, compare))), guard);
  const outcome = outcomeOf(start);
  const cut = cutWatchShort(start, guard, outcome);
  if (cut) return recordFirst(start, { ...start.progress, ...cut }, goalsOf(countCopies(start)));
  if (outcome === "Superseded")
    return { state: "superseded", progress: { ...start.progress, inheritable: leftToSuccessor(start) } };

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
    progress = { ...progress, ...move.change, ...noteRoutesBefore(progress, move.change) };
    if (move.change.endedAt !== undefined) return { state: "ended", progress };
    if (progress.outcome === "Promoted" && canHandOn(context))
      return recordFirst(start, { ...progress, handsOn: true }, goals);
    if (move.change.promoting) return recordFirst(start, progress, goals);
  }
  throw new Error(`the engine found no resting point from ${JSON.stringify(start.progress)}`);
}

/**
 * For a change that only the next pass may act on. After `handsOn`, that pass ends the release as superseded, and hands
 * nothing back. In a watched promotion, it observes the workloads afresh, since other pods may count as new.
 */
function recordFirst(start: Situation, progress: Progress, goals: Goals): Decision {
  const wait: Wait = progress.handsOn
    ? { stage: "pause", reason: "finished; a newer revision begins" }
    : { stage: "pods", reason: "the last step is over" };
  const counted = progress.outcome ? { ...progress, released: countReleased(start) } : progress;
  return { state: "running", progress: counted, goals, wait };
}

function withStrayExcess(given: Situation): Situation {
  return inheritsTooMany(given) ? { ...given, progress: { ...given.progress, replacesStrays: true } } : given;
}

/** Obeys the aborts that no person gave: those of a guard, and those that follow from what is observed. */
function withAbort(given: Situation, { failure }: StepGuard): Situation {
  const { plan, progress } = given;
  const cause = failure?.aborts
    ? failure.cause
    : (given.breakage ?? partialRollback(given) ?? outgrown(given) ?? stuckForGood(given));
  return cause === undefined ? given : { ...given, progress: obey(plan, progress, { type: "abort", cause }) };
}

/** Truth: a Service that the pin leaves without a ready pod is reported, whatever the release waits for. */
function running(situation: Situation, goals: Goals, wait: Wait): Decision {
  const { progress } = situation;
  const sizes = recordSizes(situation);
  const warns = isPinnedToNothing(situation) && !wait.countsStablePods;
  const reason = warns ? `${wait.reason}; ${NO_STABLE_POD}` : wait.reason;
  return {
    state: "running",
    progress: { ...progress, ...(sizes && { sizes }), degraded: isDegraded(situation) || undefined },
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
