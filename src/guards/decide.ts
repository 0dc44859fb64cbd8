// All that guards and hooks do in one pass over a release, around the engine's decision. Start reading here.

import { millisecondsIn } from "../core/duration.ts";
import type { Write } from "../core/writes.ts";
import type { Wait } from "../engine/move.ts";
import { outcomeOf } from "../engine/outcome.ts";
import { hasBegun, isOverridden, type Progress } from "../engine/progress.ts";
import { withPromotion } from "../engine/promotion.ts";
import { isScaledToZero, type Situation } from "../engine/situation.ts";
import type { StepGuard } from "../engine/step-guard.ts";
import type { GuardContext } from "./context.ts";
import { appliedChecks, checkTargets } from "./evidence/applied-checks.ts";
import { historyAfter } from "./evidence/history.ts";
import { pastOf, pastsAt } from "./evidence/past.ts";
import { checkedStep, runChecks, tidyChecks } from "./evidence/records.ts";
import { clearedNow } from "./evidence/required.ts";
import { deferLooks, latestCounts } from "./evidence/unwritten.ts";
import { withLabels } from "./evidence/workload-labels.ts";
import { follow } from "./follow.ts";
import { dueHooks, type Gate, impasseOf, mayStartHook, stepGuardOf } from "./gate.ts";
import type { DeclaredHook } from "./hooks/declared.ts";
import { hooksOfGuards } from "./hooks/of-guards.ts";
import type { HookRecord } from "./hooks/record.ts";
import { isRecordOf, runHooks } from "./hooks/run.ts";
import { announce } from "./notifications/announce.ts";
import { dueAt, tick } from "./rules/deadline.ts";
import { podFailure } from "./rules/pod-failures.ts";
import { returnOf, startOf } from "./rules/returns.ts";
import { hotfixReason, withWaivers } from "./rules/waivers.ts";
import { DEFAULTS } from "./schema/guard.ts";
import {
  type AppliedGuard,
  type Failure,
  failureOf,
  firstGuarding,
  type Guarding,
  worstFailure,
} from "./state.ts";

interface Decided {
  progress: Progress;
  wait?: Wait;
}

interface Findings {
  /** To be stored in the same write as the progress. */
  guarding: Guarding;
  /** To be made after that write. */
  writes: Write[];
  wakeAt: (number | undefined)[];
}

/** For a release whose steps are over, so that the engine has nothing to ask. */
const OVER = { reason: "the steps are over" };
const CLOSED = { enter: () => OVER, leave: () => OVER };

/** A release with no guard and no hook stores no `guarding`. One that has had a hook keeps its record. */
export function needsGuarding(guards: AppliedGuard[], { release, ownerHooks = [] }: GuardContext): boolean {
  return guards.length > 0 || ownerHooks.length > 0 || release.status.guarding !== undefined;
}

/** Runs the checks and hooks, and has the engine decide with their results: twice, if its wait is past a deadline. */
export function decideUnderGuards<Decision extends Decided>(
  guards: AppliedGuard[],
  given: GuardContext,
  decide: (guard: StepGuard) => Decision,
): Findings & { decision: Decision } {
  const situation = withPromotion(given.situation);
  const context = { ...given, situation };
  const { progress } = situation;
  const stored = { ...storedGuarding(context), guards, ...latestCounts(context) };
  const isOver = situation.targets.length > 0 ? outcomeOf(situation) : progress.outcome;
  const current = isOver
    ? stored
    : withWaivers(withLabels(follow(stored, progress, situation), context), context);
  const gate = gateOf(current, context);
  const decideWith = (guarding: Guarding): Decision => {
    const guard = stepGuardOf({ ...gate, guarding }, progress);
    return decide(isOver ? { ...CLOSED, isSatisfied: guard.isSatisfied } : guard);
  };

  const found =
    isOver || isOverridden(progress)
      ? { guarding: current, writes: [], wakeAt: [] }
      : examine(gate, context, decideWith);
  const judged = isOver
    ? current
    : { ...found.guarding, clearedSteps: clearedNow({ ...gate, guarding: found.guarding }, progress) };
  let decision = decideWith(judged);
  let guarding = runClock(follow(judged, decision.progress, situation), decision, situation);
  const failure = worstFailure([guarding.failure, ...missedDeadlines(guarding, decision, context)]);
  if (failure !== guarding.failure) {
    guarding = { ...guarding, failure };
    decision = decideWith(guarding);
  }

  guarding = {
    ...guarding,
    pasts: pastsAt(decision.progress, guarding.pasts, gate.checks, context),
    history: historyAfter({ before: stored, judged, after: guarding, reached: decision.progress }, context),
  };
  const announced = announce(tidied({ ...gate, guarding }, decision, situation), decision, context);
  const deferred = deferLooks(announced, decision.progress, context);
  const goesOn = !decision.progress.outcome;
  const deadlines = guards.map((guard) => dueAt(guarding.clock, deadlineOf(guard)));
  return {
    decision,
    guarding: deferred.guarding,
    writes: goesOn ? found.writes : [],
    wakeAt: goesOn
      ? [...found.wakeAt, ...[deferred.dueAt, ...deadlines].filter((due = 0) => due > situation.now)]
      : [],
  };
}

function storedGuarding(context: GuardContext): Guarding {
  const { release, situation } = context;
  if (release.status.guarding) return release.status.guarding;
  return {
    ...firstGuarding(situation.progress, startOf(release, situation.now)),
    stableUntil: returnOf(release, context.earlier(), situation.now)?.stableUntil,
  };
}

function gateOf(guarding: Guarding, context: GuardContext): Gate {
  const { release, situation, workloads, ownerHooks = [] } = context;
  const { plan, progress, obstacle, now } = situation;
  const { targets } = release.spec;
  const hasChecks = guarding.guards.some(({ spec }) => spec.checks?.length);
  const sizes = workloads.map(({ state }, index) => {
    const past = guarding.pasts?.[state.id] ?? (hasChecks ? pastOf(context, index) : undefined);
    return { ...state, hasPast: past !== undefined, pastAge: past && now - past.to };
  });
  const checks = appliedChecks(
    guarding.guards,
    checkTargets(targets, sizes, guarding.labels),
    plan,
    (guard, { index }) => hotfixReason(guard, guarding, targets[index]) !== undefined,
  );
  const hooks = [...ownerHooks, ...hooksOfGuards(guarding.guards, context)];
  const stored = release.status.guarding?.checks;
  return {
    guarding,
    stored,
    checks,
    checked: checkedStep(guarding, progress),
    hooks,
    targets,
    plan,
    obstacle,
    now,
  };
}

/** Checks come first, so that no hook starts in the pass that finds a failure. */
function examine(gate: Gate, context: GuardContext, decideWith: (guarding: Guarding) => Decided): Findings {
  const { situation } = context;
  const { plan, progress, now } = situation;
  const before = { ...gate.guarding, pasts: pastsAt(progress, gate.guarding.pasts, gate.checks, context) };
  const checks = runChecks(before, gate.checks, context);
  const failure = worstFailure([before.failure, ...podFailures(before, context), ...checks.failures]);
  const guarding = { ...before, checks: checks.records, failure };
  // The hooks of the step after a canary copy's may count on that copy being gone.
  const followsCopy = !hasBegun(progress) && plan.steps[progress.step - 2]?.inCopy;
  const mayStart = ({ when }: DeclaredHook): boolean =>
    mayStartHook({ ...gate, guarding }, situation, when) &&
    !(followsCopy && decideWith(guarding).wait?.stage === "takeBack");
  const hooks = runHooks(dueHooks(gate, situation), guarding, { ...context, now }, mayStart);
  return {
    guarding: { ...guarding, hooks: hooks.records, failure: worstFailure([failure, hooks.failure]) },
    writes: hooks.writes,
    wakeAt: checks.wakeAt.concat(hooks.wakeAt ?? []),
  };
}

function podFailures({ guards, since }: Guarding, { workloads }: GuardContext): Failure[] {
  const cause = podFailure(
    workloads.flatMap(({ updatedPods = [] }) => updatedPods),
    since,
  );
  return cause ? guards.map((guard) => failureOf(guard, cause)) : [];
}

function runClock(guarding: Guarding, { progress, wait }: Decided, situation: Situation): Guarding {
  const { plan, targets, now } = situation;
  if (guarding.guards.length === 0 || isScaledToZero(situation)) return { ...guarding, clock: undefined };
  const standsStill = progress.outcome || plan.paused || isOverridden(progress);
  // After one guard's failure has paused the release, the clock runs on, since another guard's deadline may abort it.
  if (guarding.failure && !standsStill) return guarding;
  return { ...guarding, clock: tick(guarding.clock, { wait: standsStill ? undefined : wait, targets, now }) };
}

function missedDeadlines(
  { guards, clock }: Guarding,
  { wait }: Decided,
  { situation, refusal }: GuardContext,
): Failure[] {
  const cause = [wait?.reason, refusal].filter(Boolean).join("; ");
  return guards
    .filter((guard) => situation.now >= (dueAt(clock, deadlineOf(guard)) ?? Number.POSITIVE_INFINITY))
    .map((guard) =>
      failureOf(
        guard,
        `no progress for ${guard.spec.progressDeadline ?? DEFAULTS.progressDeadline}: ${cause}`,
      ),
    );
}

function deadlineOf({ spec, problem }: AppliedGuard): number {
  return millisecondsIn((problem ? undefined : spec.progressDeadline) ?? DEFAULTS.progressDeadline);
}

/** Drops what no longer runs. After an abort or a rollback all stays, to show how things stood then. */
function tidied(gate: Gate, { progress }: Decided, situation: Situation): Guarding {
  const { guarding, hooks } = gate;
  const { outcome } = progress;
  if (outcome && outcome !== "Promoted") return { ...guarding, impasse: undefined };
  const isInForce = !outcome && !isOverridden(progress);
  // An invalid guard declares no hooks. Their records stay, so that no Job is made twice once it is corrected.
  const stillRuns = (run: HookRecord): boolean =>
    hooks.some((hook) => isRecordOf(run, hook)) ||
    guarding.guards.some(({ id, problem }) => problem && id === run.guard);
  return {
    ...guarding,
    checks: tidyChecks(guarding, isInForce),
    hooks: guarding.hooks.filter((run) => run.verdict !== "Running" || stillRuns(run)),
    impasse: isInForce && !isScaledToZero(situation) ? impasseOf(gate, progress) : undefined,
  };
}
