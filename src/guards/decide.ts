// All that guards do in one pass over a release, around the engine's decision.

import { millisecondsIn } from "../core/duration.ts";
import type { Write } from "../core/writes.ts";
import type { Wait } from "../engine/move.ts";
import { outcomeOf } from "../engine/outcome.ts";
import { hasBegun, isOverridden, type Progress } from "../engine/progress.ts";
import { isScaledToZero, type Situation } from "../engine/situation.ts";
import type { StepGuard } from "../engine/step-guard.ts";
import type { GuardContext } from "./context.ts";
import { appliedChecks, checkTargets } from "./evidence/applied-checks.ts";
import { standingBefore, standingOf } from "./evidence/cleared-steps.ts";
import { runChecks, stayOf, tidyChecks } from "./evidence/records.ts";
import { type Docket, standingNow } from "./evidence/required.ts";
import { hookPoints, impasse, mayStartHook, oversightOf } from "./gate.ts";
import { runHooks } from "./hooks/run.ts";
import { announce } from "./notifications/announce.ts";
import { dueAt, tick } from "./rules/deadline.ts";
import { podFailure } from "./rules/pod-failures.ts";
import { hotfixReason, stableUntil, startOf, withWaivers } from "./rules/waivers.ts";
import { DEFAULTS } from "./schema/guard.ts";
import {
  type AppliedGuard,
  type Failure,
  failureOf,
  gravest,
  type Guarding,
  type HookRecord,
  type Stay,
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
const CLOSED: StepGuard = { enter: () => OVER, leave: () => OVER };

export type Overseen<Decision> = Findings & { decision: Decision };

/** Gathers the guards' findings and has the engine decide with them: twice, if its wait is past the deadline. */
export function decideUnderGuards<Decision extends Decided>(
  guards: AppliedGuard[],
  scene: GuardContext,
  decide: (oversight: StepGuard) => Decision,
): Overseen<Decision> {
  const { situation, release } = scene;
  const { progress } = situation;
  const stored = release.status.guarding ?? firstGuarding(scene);
  const isOver = situation.targets.length > 0 ? outcomeOf(situation) : progress.outcome;
  const current = isOver
    ? { ...stored, guards }
    : withWaivers(follow({ ...stored, guards }, progress, scene), scene);
  const docket = docketOf(current, scene);
  const decideWith = (guarding: Guarding): Decision =>
    decide(isOver ? CLOSED : oversightOf({ ...docket, guarding }, release.spec.targets));

  const found =
    isOver || isOverridden(progress) ? { guarding: current, writes: [], wakeAt: [] } : examine(docket, scene);
  const judged = isOver
    ? current
    : { ...found.guarding, standing: standingNow({ ...docket, guarding: found.guarding }, progress) };
  let decision = decideWith(judged);
  let guarding = runClock(follow(judged, decision.progress, scene), decision, scene);
  const failure = gravest([guarding.failure, ...missedDeadlines(guarding, decision, scene)]);
  if (failure !== guarding.failure) {
    guarding = { ...guarding, failure };
    decision = decideWith(guarding);
  }

  const goesOn = !decision.progress.outcome;
  const deadlines = guards.map((guard) => dueAt(guarding.clock, deadlineOf(guard)));
  return {
    decision,
    guarding: announce(concluded({ ...docket, guarding }, decision, scene), decision, scene),
    writes: goesOn ? found.writes : [],
    wakeAt: goesOn ? [...found.wakeAt, ...deadlines.filter((due = 0) => due > situation.now)] : [],
  };
}

function docketOf(
  guarding: Guarding,
  { release, situation: { plan, progress, now }, workloads }: GuardContext,
): Docket {
  const { targets } = release.spec;
  const subjects = checkTargets(
    targets,
    workloads.map(({ state }) => state),
  );
  const duties = appliedChecks(
    guarding.guards,
    subjects,
    plan,
    (guard, { index }) => hotfixReason(guard, guarding, targets[index]) !== undefined,
  );
  return { guarding, duties, stay: stayOf(guarding, progress), plan, now };
}

/** The record as people are to read it. That of a release which was stopped stays as it was then. */
function concluded(docket: Docket, { progress }: Decided, { situation }: GuardContext): Guarding {
  const { guarding } = docket;
  const { outcome } = progress;
  if (outcome && outcome !== "Promoted") return { ...guarding, impasse: undefined };
  const isRuled = !outcome && !isOverridden(progress);
  const isKnown = ({ guard, name }: HookRecord): boolean =>
    guarding.guards.some(({ id, spec }) => id === guard && spec.hooks?.some((hook) => hook.name === name));
  return {
    ...guarding,
    checks: tidyChecks(guarding, isRuled),
    hooks: guarding.hooks.filter((record) => record.verdict !== "Running" || isKnown(record)),
    impasse: isRuled && !isScaledToZero(situation) ? impasse(docket, progress) : undefined,
  };
}

function firstGuarding(scene: GuardContext): Guarding {
  const { progress } = scene.situation;
  const { step, retries } = progress;
  const entered = hasBegun(progress) || undefined;
  return {
    guards: [],
    since: startOf(scene),
    retries,
    visit: { number: 1, step, entered },
    furthest: entered ? step : step - 1,
    stableUntil: stableUntil(scene),
    standing: {},
    checks: [],
    hooks: [],
  };
}

/** Keeps up with another step, a retry and an override. */
function follow(before: Guarding, progress: Progress, { situation, release }: GuardContext): Guarding {
  const { step, retries } = progress;
  const entered = hasBegun(progress) || undefined;
  const { visit, furthest } = before;
  const moved = step !== visit.step || (visit.entered && !entered);
  const standing = standingOf(before, release.spec.targets.length);
  const guarding: Guarding = {
    ...before,
    standing: moved && step <= visit.step ? standingBefore(standing, step) : standing,
    behind: entered ? undefined : stayBehind(before, progress, situation),
    visit: moved ? { number: visit.number + 1, step, entered } : { ...visit, entered },
    furthest: entered ? Math.max(furthest, step) : furthest,
    clock: moved ? undefined : before.clock,
    failure: isOverridden(progress) ? undefined : before.failure,
  };
  if (retries === before.retries) return guarding;
  return {
    ...guarding,
    retries,
    since: situation.now,
    visit: { ...guarding.visit, announced: undefined },
    clock: undefined,
    failure: undefined,
    checks: [],
    // One that has passed may have done what must not be done twice.
    hooks: before.hooks.filter(({ verdict }) => verdict !== "Failed"),
  };
}

/** The pods of a copy go with their step, and an overridden step is not checked. */
function stayBehind(
  before: Guarding,
  { step, left }: Progress,
  { plan, progress }: Situation,
): Stay | undefined {
  const stay = step > before.visit.step ? stayOf(before, progress) : before.behind;
  if (!stay || plan.steps[stay.step - 1]?.inCopy) return undefined;
  const passage = left?.find(({ from, to }) => from <= stay.step && stay.step <= to);
  return passage && passage.how !== "overridden" ? stay : undefined;
}

function examine(docket: Docket, scene: GuardContext): Findings {
  const { guarding: before, duties } = docket;
  const checks = runChecks(before, duties, scene);
  const failure = gravest([before.failure, ...podFailures(before, scene), ...checks.failures]);
  const checked = { ...before, checks: checks.records, failure };
  const { situation } = scene;
  const hooks = runHooks(checked, scene, hookPoints(checked, situation), (point) =>
    mayStartHook({ ...docket, guarding: checked }, situation, point),
  );
  return {
    guarding: { ...checked, hooks: hooks.records, failure: gravest([failure, ...hooks.failures]) },
    writes: hooks.writes,
    wakeAt: [...checks.wakeAt, ...hooks.wakeAt],
  };
}

function podFailures({ guards, since }: Guarding, { workloads }: GuardContext): Failure[] {
  const cause = podFailure(
    workloads.flatMap(({ updatedPods = [] }) => updatedPods),
    since,
  );
  return cause ? guards.map((guard) => failureOf(guard, cause)) : [];
}

function runClock(guarding: Guarding, { progress, wait }: Decided, { situation }: GuardContext): Guarding {
  const { plan, targets, now } = situation;
  if (isScaledToZero(situation)) return { ...guarding, clock: undefined };
  const isExcused = progress.outcome || plan.paused || isOverridden(progress);
  // One guard's pause must not keep another's deadline from aborting.
  if (guarding.failure && !isExcused) return guarding;
  return { ...guarding, clock: tick(guarding.clock, { wait: isExcused ? undefined : wait, targets, now }) };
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
