// The rules for a target whose size has changed under a step.

import { about, type Move, settle, waitFor, withCause } from "./move.ts";
import type { TargetState } from "./observation.ts";
import { isInPlace } from "./progress.ts";
import type { RuleContext, Situation } from "./situation.ts";
import { lacksRoom, mostPods } from "./sizes.ts";

/** Whether a target is to have no new pod for now, whatever the step says. */
export function sitsOut(situation: Situation, target: TargetState): boolean {
  const empty = target.replicas === 0 && !target.unseen && !situation.progress.outcome;
  return empty || lacksRoom(situation, target);
}

/** Then the canary has to leave the routes. */
export function allSitOut(situation: Situation): boolean {
  return situation.targets.every((target) => sitsOut(situation, target));
}

/** A step with no new pod shows nothing, so its pause starts again with the next ones. */
export function awaitRoom(context: RuleContext): Move | undefined {
  const small = context.targets.find((target) => lacksRoom(context, target));
  if (!small) return undefined;
  if (isInPlace(context.progress)) return { change: { reachedAt: undefined } };
  const reason = `scaled to ${small.replicas}, which leaves no room for a new pod beside a stable one; scale up, promote or abort`;
  return settle(context, "routes", "restoreRoutes") ?? waitFor("pause", about(context, small.id, reason));
}

/** The pin stays as it is until the stable revision has what Kubernetes gave to the new one. */
export function giveBack(context: RuleContext): Move | undefined {
  if (context.progress.outcome) return undefined;
  for (const target of context.targets) {
    const { id, surplus, replacesPods, replicas, stable, updated } = target;
    if (surplus !== "returns" || !replacesPods) continue;
    const most = mostPods(context, target);
    const awaitsStable = context.progress.pin.value && stable.pods === 0 && most < replicas;
    if (updated.pods <= most && !awaitsStable) continue;
    const reason =
      updated.pods > most
        ? `taking back new pods that no step has released, ${updated.pods - most} left`
        : "waiting for stable pods";
    const cause = stable.problem ?? context.outstanding.targets[id];
    return waitFor("pods", about(context, id, withCause(reason, cause)));
  }
  return undefined;
}
