// The rules for a target whose last stable pod has gone, where only the stable template could bring one back.

import { podsFor } from "./amounts.ts";
import { about, type Move, waitFor } from "./move.ts";
import type { TargetState } from "./observation.ts";
import { currentStep, grantedPods, type RuleContext, stepSplit } from "./situation.ts";

function isSpent({ replicas, replacesPods, stable, surplus }: TargetState): boolean {
  return replicas > 0 && replacesPods && stable.pods === 0 && surplus !== "returns";
}

/** No dropped request: the pin comes off, whatever else the release waits for. */
export function unpinFromNothing({ progress, targets }: RuleContext): Move | undefined {
  return progress.pin.value && targets.every(isSpent) ? { change: { pin: {} } } : undefined;
}

/** Exposure: an interrupted revision has every pod, so with nothing to pin, new ones would get traffic by their count. */
export function awaitRollback(context: RuleContext): Move | undefined {
  if (!stepSplit(context) || !context.plan.traffic?.services) return undefined;
  const blocked = context.targets.find((target) => {
    const pods = podsFor(currentStep(context)?.pods[target.id] ?? 0, target);
    return isSpent(target) && target.lost && grantedPods(context, target) === 0 && pods < target.replicas;
  });
  const reason =
    "an unfinished revision has replaced every stable pod, so the traffic cannot be split; roll back to the stable one first, or go on to a step that releases every pod";
  return blocked && waitFor("check", about(context, blocked.id, reason));
}
