// A promotion that the guards watch. It is one more step, which gives the revision every pod while the workloads are
// still held. So a failure in it is an abort like any other, and the outcome `Promoted` comes only at its end.

import type { TargetState } from "./observation.ts";
import type { Plan, Step } from "./plan.ts";
import { type Change, isInPlace, type Outcome, type Progress } from "./progress.ts";
import { isScaledToZero, type Situation } from "./situation.ts";
import type { StepGuard } from "./step-guard.ts";

/** In a watched promotion, the plan ends at the step in force, and that step is the promotion. */
export function withPromotion<Given extends Situation>(situation: Given): Given {
  const { plan, progress, targets } = situation;
  if (!progress.promoting) return situation;
  // An edit may have cut off steps that are over.
  const before = Array.from({ length: progress.step - 1 }, (_, index) => plan.steps[index] ?? { pods: {} });
  const step = promotionStep(plan, progress, targets);
  if (!progress.waiver?.skipsSteps) return { ...situation, plan: { ...plan, steps: [...before, step] } };
  // A return has no canary, so only blue-green has traffic to move. It does without routes that cannot be steered.
  const split = situation.obstacle ? undefined : plan.endings.promotion.split;
  return { ...situation, obstacle: undefined, plan: { ...plan, steps: [...before, { ...step, split }] } };
}

/** The canary keeps its traffic while the last pods are replaced, so that none falls back to the old version. */
export function promotionStep(
  { steps, endings: { promotion } }: Plan,
  { step }: Pick<Progress, "step">,
  targets: Pick<TargetState, "id">[],
): Step {
  const { split, readiness, inCopy } = steps[step - 1] ?? {};
  const promoted = targets.filter(({ id }) => !promotion.held?.includes(id));
  return {
    pods: Object.fromEntries(promoted.map(({ id }) => [id, "100%"])),
    readiness,
    split: split && !inCopy ? (promotion.split ?? split) : undefined,
    pauseSeconds: 0,
  };
}

/**
 * Ends a watch that has nothing more to show, if the guards need no verdict from it. `outcome` is the one that would
 * hold otherwise. Without this, a newer revision would start from the one before, whose pods are gone.
 */
export function cutWatchShort(
  situation: Situation,
  { isSatisfied }: StepGuard,
  outcome: Outcome | undefined,
): Change | undefined {
  const { plan, progress, targets, abandoned } = situation;
  if (!progress.promoting || progress.outcome || !isSatisfied || plan.paused || abandoned) return undefined;
  if (outcome && outcome !== "Superseded") return undefined;
  const ending = (reason: string) =>
    ({ outcome: "Promoted", watchEnded: { how: "skipped", reason } }) as const;
  if (isScaledToZero(situation) && targets.every(({ template }) => template === "released"))
    return ending("scaled to 0");
  const givesWay =
    isInPlace(progress) && targets.every((each) => each.template === "newer" && servesAlone(each));
  return givesWay ? { ...ending("a newer revision came"), handsOn: true } : undefined;
}

function servesAlone({ standsAlone, stable, updated, strays, stuckStrays }: TargetState): boolean {
  return standsAlone ?? (updated.ready > 0 && stable.pods + strays.pods === 0 && !stuckStrays);
}
