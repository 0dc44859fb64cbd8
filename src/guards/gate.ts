// When a step may begin and end, and when each of its hooks may start.

import { roughly } from "../core/duration.ts";
import type { Plan } from "../engine/plan.ts";
import {
  hasBegun,
  inPlaceSince,
  isInPlace,
  isOverridden,
  nextStep,
  type Progress,
} from "../engine/progress.ts";
import { atBreakpoint, pauseEnd, type Situation } from "../engine/situation.ts";
import type { Blocker, Clearance, StepGuard } from "../engine/step-guard.ts";
import { changesRevision, type Target } from "../workloads/target.ts";
import { clearance, overriding } from "./clearance.ts";
import { appliesAt, type CheckTarget } from "./evidence/applied-checks.ts";
import { exposureAt } from "./evidence/exposure.ts";
import {
  awaitedStart,
  awaitedVerdict,
  checksEnding,
  checksImpasse,
  type Evidence,
  lasting,
  needsNoMoreEvidence,
} from "./evidence/required.ts";
import { watchTimeOf } from "./evidence/watch.ts";
import type { DeclaredHook, HookPoint } from "./hooks/declared.ts";
import { isDone } from "./hooks/record.ts";
import { awaitedHook, hooksAt, isRecordOf } from "./hooks/run.ts";
import { whyClosed } from "./rules/schedule.ts";
import { waivedFor } from "./rules/waivers.ts";
import type { Guarding } from "./state.ts";

/** All that may hold a step. */
export interface Gate extends Evidence {
  hooks: DeclaredHook[];
  targets: Target[];
  /** Why the plan cannot be carried out. No hook before a step starts meanwhile. */
  obstacle?: string;
}

/** The first reason that holds is the one that status shows. */
export function stepGuardOf(gate: Gate, start: Progress): StepGuard {
  const { guarding, plan, hooks, now } = gate;
  const broken = guarding.guards.find(({ problem }) => problem);
  const invalid = holdFor(broken && `${broken.id} is invalid: ${broken.problem}`);
  const awaited = (points: HookPoint[], { step }: Progress): Blocker | undefined =>
    holdFor(awaitedHook(hooksAt(hooks, points, step), guarding, step));
  const awaitedAtEntry = (progress: Progress): Blocker | undefined => {
    const hold = awaited(entryPoints(guarding, progress), progress);
    return hold && gate.obstacle ? { reason: `${hold.reason}; ${gate.obstacle}` } : hold;
  };
  const waiver = waivedFor(guarding, gate.targets);
  const toEnter = (progress: Progress): Blocker | undefined =>
    invalid ??
    holdFor(impasseOf(gate, progress)) ??
    closedToEntry(guarding, progress, now) ??
    awaitedAtEntry(progress) ??
    awaitedVerdict(gate, progress);
  const toLeave = (progress: Progress): Blocker | Clearance =>
    // A hook that was added, or edited, after the step began still has to run.
    awaitedAtEntry(progress) ??
    awaitedStart(gate, progress) ??
    lasting(awaitedVerdict(gate, progress)) ??
    awaited(["AfterStep"], progress) ??
    closed(guarding, now) ??
    awaitedVerdict(gate, progress) ??
    awaited(endsRelease(plan, progress) ? ["AfterRelease"] : [], progress) ??
    clearance(
      waiver ? { how: "waived", reason: waiver } : checksEnding(gate, progress),
      watchesPromotion(gate, progress),
    );
  // Its hooks have run, and the schedule has let it begin.
  const toPromote = (progress: Progress): Blocker | Clearance =>
    lasting(awaitedVerdict(gate, progress)) ??
    awaitedWatch(gate, progress) ??
    awaitedVerdict(gate, progress) ??
    clearance(checksEnding(gate, progress));
  return {
    failure: guarding.failure,
    isSatisfied: !guarding.failure && !invalid && needsNoMoreEvidence(gate, start),
    enter: (progress) => (isOverridden(progress) ? undefined : toEnter(progress)),
    leave: (progress) =>
      overriding(progress) ??
      invalid ??
      holdFor(impasseOf(gate, progress)) ??
      (progress.promoting ? toPromote(progress) : toLeave(progress)),
  };
}

/** Whether a promotion that follows this step has anything to show: more new pods or traffic, or the time of `watchFor`. */
function watchesPromotion({ guarding, checks, targets, plan }: Gate, progress: Progress): boolean {
  const isPromoted = (id: string): boolean => !plan.endings.promotion.held?.includes(id);
  if (!targets.some((target) => changesRevision(target) && isPromoted(target.id))) return false;
  const position = { plan, progress, from: progress.step };
  const isThrough = (workload: CheckTarget): boolean =>
    exposureAt(progress.step, workload, position) === "onlyNew" &&
    targets[workload.index]?.mechanism !== "copy" &&
    (workload.updated?.pods ?? 0) >= workload.replicas;
  const goesFurther = (workload: CheckTarget): boolean =>
    workload.changes && isPromoted(workload.id) && !isThrough(workload);
  return (
    guarding.guards.some((guard) => watchTimeOf(guard) > 0) ||
    checks.some(
      ({ check, workloads }) =>
        !check.dryRun && appliesAt(check, progress.step) && workloads.some(goesFurther),
    )
  );
}

function awaitedWatch({ guarding, now }: Gate, progress: Progress): Blocker | undefined {
  const length = Math.max(0, ...guarding.guards.map(watchTimeOf));
  const until = (inPlaceSince(progress) ?? now) + length;
  return now < until ? { reason: `the new revision is watched for ${roughly(length)}`, until } : undefined;
}

/** Why no wait will let the release go on, though nothing has failed. It is stored as `impasse`. */
export function impasseOf(gate: Gate, progress: Progress): string | undefined {
  return checksImpasse(gate, progress) ?? skippedHook(gate, progress);
}

/** A jump may pass over steps, but not over all of those that a guard's hook names. */
function skippedHook({ guarding, hooks }: Gate, progress: Progress): string | undefined {
  if (!hasBegun(progress)) return undefined;
  const isSkipped = ({ guard, steps }: DeclaredHook): boolean | undefined =>
    guard && steps?.every((step) => step > progress.step && step < nextStep(progress));
  const hook = hooks
    .filter(isSkipped)
    .find((each) => !isDone(guarding.hooks.find((run) => isRecordOf(run, each))));
  return (
    hook &&
    `hook ${hook.name} has not run, and step ${hook.steps?.[0]} would be skipped; jump to it, or override`
  );
}

/** The hooks that may be running now, in order. */
export function dueHooks({ guarding, hooks }: Gate, { plan, progress }: Situation): DeclaredHook[] {
  if (progress.promoting) return [];
  const after: HookPoint[] = endsRelease(plan, progress) ? ["AfterStep", "AfterRelease"] : ["AfterStep"];
  const points = [...entryPoints(guarding, progress), ...(isInPlace(progress) ? after : [])];
  return hooksAt(hooks, points, progress.step);
}

/** A hook that leads to more pods, such as a database migration, starts only when nothing else holds those back. */
export function mayStartHook(gate: Gate, situation: Situation, point: HookPoint): boolean {
  const { guarding, obstacle } = gate;
  const { plan, progress, now } = situation;
  if (plan.paused || guarding.failure || guarding.guards.some(({ problem }) => problem)) return false;
  if (point === "AfterStep") return true;
  const leadsToMore = point === "AfterRelease" || !hasBegun(progress);
  if (leadsToMore && (impasseOf(gate, progress) || awaitedVerdict(gate, progress))) return false;
  if (point !== "AfterRelease")
    return !obstacle && !atBreakpoint(situation) && !closedToEntry(guarding, progress, now);
  return now >= pauseEnd(situation) && !closed(guarding, now);
}

function entryPoints({ furthest }: Guarding, { step }: Progress): HookPoint[] {
  const isFirst = furthest === 0 || (furthest === 1 && step === 1);
  return isFirst ? ["BeforeRelease", "BeforeStep"] : ["BeforeStep"];
}

function endsRelease({ steps }: Plan, progress: Progress): boolean {
  return nextStep(progress) > steps.length;
}

/** A closed schedule holds no jump back, and not the step that follows an overridden one. */
function closedToEntry(guarding: Guarding, { step, left }: Progress, now: number): Blocker | undefined {
  const followsOverride = left?.some(({ how, to }) => how === "overridden" && to === guarding.furthest);
  return step > guarding.furthest && !followsOverride ? closed(guarding, now) : undefined;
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
