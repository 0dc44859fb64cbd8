// What a step lets a check see of a workload.

import { type Amount, podsFor } from "../../engine/amounts.ts";
import type { TargetState } from "../../engine/observation.ts";
import type { Plan } from "../../engine/plan.ts";
import type { Progress } from "../../engine/progress.ts";

export type Exposure =
  /** The workload has no new pod. */
  | "none"
  /** Its new pods get no requests. */
  | "dark"
  /** Both revisions serve. */
  | "shared"
  /** The stable revision has no pod left, or gets no requests. */
  | "total";

export type Size = Pick<TargetState, "id" | "replicas" | "replacesPods" | "sparesOne"> &
  Partial<Pick<TargetState, "template" | "stable" | "updated" | "unseen">>;

/** The release as it stands, before it goes on to `from` and the steps after it. */
export interface Course {
  plan: Plan;
  progress: Pick<Progress, "step" | "granted">;
  from: number;
}

export function exposureAt(step: number, target: Size, course: Course): Exposure {
  const { inCopy, split } = course.plan.steps[step - 1] ?? {};
  const replaces = target.replacesPods && !inCopy;
  const amount = amountAt(step, target.id, course);
  const pods = podsFor(amount, { ...target, replacesPods: replaces, sparesOne: target.sparesOne && !inCopy });
  // Pods that were released stay, whatever the step says.
  const isSpent = replaces && target.template === "released" && target.stable?.pods === 0;
  if (isSpent) return "total";
  if (pods === 0 && !(replaces && target.updated?.ready)) return "none";
  const weight = course.plan.traffic && !split?.matches ? split?.weight : undefined;
  if (weight === 100 || (replaces && pods >= target.replicas)) return "total";
  return weight === 0 ? "dark" : "shared";
}

/** A step that leaves a workload out keeps what it has, but for the pods of a copy. */
export function amountAt(step: number, id: string, { plan: { steps }, progress, from }: Course): Amount {
  const naming = steps
    .slice(from - 1, step)
    .findLast(({ pods, inCopy }, index) => id in pods && (!inCopy || from + index === step));
  const kept = steps[progress.step - 1]?.inCopy ? undefined : progress.granted[id];
  return naming?.pods[id] ?? kept ?? 0;
}
