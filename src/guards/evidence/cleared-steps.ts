// Some steps show a check nothing, such as the last, which leaves no stable pod to compare with.
// A release takes those on the strength of the last step that the check could judge, and never without.

import type { Plan } from "../../engine/plan.ts";
import type { Progress } from "../../engine/progress.ts";
import { appliesAt, canJudge, type Duty, type Subject } from "./applied-checks.ts";
import { type Course, exposureAt } from "./exposure.ts";
import type { Guarding, Standing } from "../state.ts";

const keyOf = (guard: string, check: string): string => `${guard}/${check}`;

/** Each duty is either cleared at `step`, or owes a verdict again. */
export function withStanding(before: Standing, step: number, changes: [Duty, cleared: boolean][]): Standing {
  const standing = structuredClone(before);
  for (const [{ guard, check, subjects }, cleared] of changes) {
    const steps = (standing[keyOf(guard.id, check.name)] ??= []);
    for (const { index } of subjects) {
      while (steps.length < index) steps.push(0);
      steps[index] = cleared ? step : 0;
    }
  }
  return standing;
}

/** What cleared a step that is to be done again counts no longer. */
export function standingBefore(standing: Standing, step: number): Standing {
  const entries = Object.entries(standing).map(
    ([key, steps]) => [key, steps.map((at) => (at < step ? at : 0))] as const,
  );
  return Object.fromEntries(entries);
}

/** An earlier version kept only each check's last verdict, which was about all workloads together. */
export function standingOf({ standing, checks }: Guarding, workloads: number): Standing {
  if (standing) return standing;
  const entries = checks.map(({ guard, name, verdict, step, earlier }) => {
    const passedAt =
      verdict === "Passed" ? step : Number(/^Passed at step (\d+)/.exec(earlier ?? "")?.[1] ?? 0);
    return [keyOf(guard, name), Array.from({ length: workloads }, () => passedAt)] as const;
  });
  return Object.fromEntries(entries);
}

/** Why the release may not be at the step that it is at, without a verdict that the step cannot give. */
export function impasseAt(duty: Duty, standing: Standing, course: Course): string | undefined {
  const { check, subjects } = duty;
  const { from: step } = course;
  if (check.dryRun) return undefined;
  const empty = subjects.find(
    ({ changes, replicas, unseen, template }) => changes && replicas === 0 && !unseen && template !== "gone",
  );
  if (empty)
    return `check ${check.name} cannot judge ${empty.id}, which is scaled to 0; scale it up, or override`;
  const blind = check.compare && appliesAt(check, step) && lastOfStable(owing(duty, standing, step), course);
  if (!blind) return undefined;
  return `${titleOf(duty)} has no pass to go on, and cannot compare now that ${leaves(blind, course)}; scale up, override or abort`;
}

/**
 * Why the release may not go on to `course.from`, which is past the last step for its end: the check still
 * owes a verdict, and either the stable revision would stop serving first, or a jump would take its last chance.
 */
export function impasseAhead(duty: Duty, standing: Standing, course: Course): string | undefined {
  const { plan, progress, from } = course;
  const subjects = duty.check.dryRun ? [] : owing(duty, standing, from);
  if (subjects.length === 0) return undefined;
  const judges = (step: number, start = from): boolean => canJudge(duty, step, { ...course, from: start });
  const hasChance = range(from, plan.steps.length).some((step) => judges(step));
  const owes = `${titleOf(duty)} has judged no step`;

  const skipped = hasChance
    ? undefined
    : range(progress.step + 1, from - 1).find((step) => judges(step, progress.step + 1));
  if (skipped) return `${owes}, and step ${skipped} would be skipped; jump to it, or override`;
  const fix = duty.check.compare
    ? "add a step at which both revisions serve"
    : "give it a step that the plan has";
  if (from > plan.steps.length) return `${owes}, and none is left; ${fix}, or override`;
  // A threshold needs no stable revision, so it can judge even a step that replaces every pod.
  const last = hasChance && !duty.check.compare ? undefined : lastOfStable(subjects, course);
  return last && `${owes}, and ${leaves(last, course)}; ${fix}, or override`;
}

/** What would hold a release that takes every step and keeps its size, though each verdict were a pass. */
export function foreseenBlock(duty: Duty, plan: Plan): string | undefined {
  const granted: Progress["granted"] = {};
  for (const from of range(1, plan.steps.length + 1)) {
    const course = { plan, progress: { step: from - 1, granted }, from };
    const impasse = impasseAhead(duty, {}, course);
    if (impasse || canJudge(duty, from, course)) return impasse;
    const { pods, inCopy } = plan.steps[from - 1] ?? {};
    if (!inCopy) Object.assign(granted, pods);
  }
  return undefined;
}

function owing({ guard, check, subjects }: Duty, standing: Standing, step: number): Subject[] {
  const steps = standing[keyOf(guard.id, check.name)] ?? [];
  return subjects.filter(({ index, changes }) => {
    const clearedAt = steps[index] ?? 0;
    return changes && !(clearedAt > 0 && clearedAt < step);
  });
}

function lastOfStable(subjects: Subject[], course: Course): Subject | undefined {
  return subjects.find((subject) => exposureAt(course.from, subject, course) === "total");
}

function leaves({ replacesPods }: Subject, { plan, from }: Course): string {
  const takesPods = replacesPods && plan.steps[from - 1]?.split?.weight !== 100;
  return `step ${from} leaves the stable revision no ${takesPods ? "pod" : "traffic"}`;
}

export function titleOf({ check, target }: { check: { name: string }; target?: string }): string {
  return `check ${check.name}${target === undefined ? "" : ` of ${target}`}`;
}

function range(first: number, last: number): number[] {
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => first + index);
}
