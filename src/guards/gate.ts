// When a step may begin and end.

import type { Plan } from "../engine/plan.ts";
import {
  hasBegun,
  inPlaceSince,
  isInPlace,
  isOverridden,
  nextStep,
  type Progress,
} from "../engine/progress.ts";
import { atBreakpoint, type Situation } from "../engine/situation.ts";
import type { Blocker, StepGuard } from "../engine/step-guard.ts";
import type { Target } from "../workloads/target.ts";
import { clearance, overriding } from "./clearance.ts";
import { awaitedStart, awaitedVerdict, type Docket, groundsOf, impasseOf } from "./evidence/required.ts";
import { awaitedHook, type Point } from "./hooks/run.ts";
import { whyClosed } from "./rules/schedule.ts";
import { waivedFor } from "./rules/waivers.ts";
import { type Guarding, recordOf } from "./state.ts";

/** The schedule holds a step at its end, where its checks go on, and again at the start of a new one. */
export function oversightOf(docket: Docket, targets: Target[]): StepGuard {
  const { guarding, plan, now } = docket;
  const broken = guarding.guards.find(({ problem }) => problem);
  const invalid = holdFor(broken && `${broken.id} is invalid: ${broken.problem}`);
  const awaited = (points: Point[], { step }: Progress): Blocker | undefined =>
    holdFor(awaitedHook(guarding, points, step));
  const waiver = waivedFor(guarding, targets);
  const toEnter = (progress: Progress): Blocker | undefined =>
    invalid ??
    holdFor(impasse(docket, progress)) ??
    closedToEntry(guarding, progress, now) ??
    awaited(entryPoints(guarding, progress), progress) ??
    awaitedVerdict(docket, progress);
  return {
    failure: guarding.failure,
    enter: (progress) => (isOverridden(progress) ? undefined : toEnter(progress)),
    leave: (progress) =>
      overriding(progress) ??
      invalid ??
      holdFor(impasse(docket, progress)) ??
      awaited(entryPoints(guarding, progress), progress) ??
      awaitedStart(docket, progress) ??
      lasting(awaitedVerdict(docket, progress)) ??
      awaited(["AfterStep"], progress) ??
      closed(guarding, now) ??
      awaitedVerdict(docket, progress) ??
      awaited(endsRelease(plan, progress) ? ["AfterRelease"] : [], progress) ??
      clearance(waiver ? { how: "waived", reason: waiver } : groundsOf(docket, progress)),
  };
}

/** Why the release needs a person, though nothing has failed. */
export function impasse(docket: Docket, progress: Progress): string | undefined {
  return impasseOf(docket, progress) ?? skippedHook(docket.guarding, progress);
}

/** A jump may pass over steps, but not over all of those that a hook names. */
function skippedHook({ guards, hooks }: Guarding, progress: Progress): string | undefined {
  for (const guard of hasBegun(progress) ? guards : []) {
    for (const { name, steps = [] } of guard.spec.hooks ?? []) {
      const isSkipped =
        steps.length > 0 && steps.every((each) => each > progress.step && each < nextStep(progress));
      if (isSkipped && recordOf(hooks, guard, name)?.verdict !== "Passed")
        return `hook ${name} has not run, and step ${steps[0]} would be skipped; jump to it, or override`;
    }
  }
  return undefined;
}

/** The next look comes soon, so whatever else holds the step is worth more to tell. */
function lasting(hold: Blocker | undefined): Blocker | undefined {
  return hold?.brief ? undefined : hold;
}

/** The points whose hooks may be running. */
export function hookPoints(guarding: Guarding, { plan, progress }: Situation): Point[] {
  const entry = entryPoints(guarding, progress);
  if (!isInPlace(progress)) return entry;
  return endsRelease(plan, progress) ? [...entry, "AfterStep", "AfterRelease"] : [...entry, "AfterStep"];
}

/** A hook that opens the way to more pods starts only when nothing else is in that way. */
export function mayStartHook(docket: Docket, situation: Situation, point: Point): boolean {
  const { guarding } = docket;
  const { plan, progress, obstacle, now } = situation;
  if (plan.paused || guarding.failure || guarding.guards.some(({ problem }) => problem)) return false;
  if (point === "AfterStep") return true;
  const opensMore = point === "AfterRelease" || !hasBegun(progress);
  if (opensMore && (impasse(docket, progress) || awaitedVerdict(docket, progress))) return false;
  if (point !== "AfterRelease")
    return !obstacle && !atBreakpoint(situation) && !closedToEntry(guarding, progress, now);
  const { approved, step } = progress;
  const pauseSeconds = plan.steps[step - 1]?.pauseSeconds ?? Number.POSITIVE_INFINITY;
  const isOver = approved ?? now >= (inPlaceSince(progress) ?? now) + pauseSeconds * 1000;
  return isOver && !closed(guarding, now);
}

/** They also hold the step's end, so that a hook runs though it was added or edited after the step began. */
function entryPoints({ furthest }: Guarding, { step }: Progress): Point[] {
  const isFirst = furthest === 0 || (furthest === 1 && step === 1);
  return isFirst ? ["BeforeRelease", "BeforeStep"] : ["BeforeStep"];
}

function endsRelease({ steps }: Plan, progress: Progress): boolean {
  return nextStep(progress) > steps.length;
}

/** Going back is no advance, and an override of the step before has let this one through. */
function closedToEntry(guarding: Guarding, { step, left }: Progress, now: number): Blocker | undefined {
  const isLetThrough = left?.some(({ how, to }) => how === "overridden" && to === guarding.furthest);
  return step > guarding.furthest && !isLetThrough ? closed(guarding, now) : undefined;
}

function closed({ guards }: Guarding, now: number): Blocker | undefined {
  for (const { id, spec, waiver } of guards) {
    const hold = spec.schedule && !waiver ? whyClosed(spec.schedule, now) : undefined;
    if (hold) return { ...hold, reason: `${id}: ${hold.reason}` };
  }
  return undefined;
}

function holdFor(reason: string | undefined): Blocker | undefined {
  return reason === undefined ? undefined : { reason };
}
