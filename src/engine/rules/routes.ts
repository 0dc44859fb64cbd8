// The rules that move requests between the stable Service and the canary Service.

import { isDeepStrictEqual } from "node:util";
import type { Split } from "../../core/split.ts";
import { awaitService, awaitStable, type Move, settle, waitFor, type WaitStage } from "../move.ts";
import { mayHavePods, type TargetState } from "../observation.ts";
import { exhaustsStable, isScaledToZero, type RuleContext, stepSplit } from "../situation.ts";
import { allSitOut } from "../sizes.ts";
import { warmUp } from "./warm-up.ts";

/** No dropped request: a canary with no ready pod leaves the routes at once. `route` brings it back. */
export function rescue(context: RuleContext): Move | undefined {
  const { progress, targets } = context;
  const isInherited = progress.canaryService === "inherited";
  // The user went from v2 to v3 and straight back. The canary Service still selects v2's pods, which is right again.
  const hasReturned = targets.every(
    ({ updated, strays, stuckStrays }) => updated.ready > 0 && !mayHavePods(strays) && !stuckStrays,
  );
  if (isInherited && hasReturned) return { change: { canaryService: "own" } };
  const hasNoPlace = isInherited ? isScaledToZero(context) : allSitOut(context);
  return progress.routes.value && (!canaryReady(context) || hasNoPlace)
    ? { change: { routes: {} } }
    : undefined;
}

/** Sets the step's split. Where the step leaves no stable pod there is nothing to split, so the routes stay as they are. */
export function route(context: RuleContext): Move | undefined {
  const split = stepSplit(context);
  if (!split || exhaustsStable(context)) return undefined;
  const { pin, routes } = context.progress;
  // No dropped request: a lower weight sends requests back to the stable pods.
  const lowers = pin.value && (split.weight ?? 0) < (routes.value?.weight ?? 0);
  return (lowers ? awaitStable(context, "route") : undefined) ?? steer(context, split, "route");
}

/** After a promotion, sets the plan's last split before any stable pod goes. */
export function cutOver(context: RuleContext): Move | undefined {
  const { plan, progress, abandoned } = context;
  const { split } = plan.endings.promotion;
  const isDue = split && progress.outcome === "Promoted" && !progress.handBack && !abandoned;
  // An inherited canary Service leads to another revision, and has to leave the routes before it can select this one.
  const isRouted = progress.routes.value && progress.canaryService !== "inherited";
  return isDue && isRouted ? steer(context, split, "cutOver") : undefined;
}

/** Where there is no split, the routes go back to what the user wrote. */
export function restoreRoutes(context: RuleContext): Move | undefined {
  if (stepSplit(context)) return undefined;
  if (context.progress.routes.value)
    return awaitService(context, "restoreRoutes") ?? { change: { routes: {} } };
  return settle(context, "routes", "restoreRoutes");
}

export function dropCanaryService(context: RuleContext): Move | undefined {
  if (stepSplit(context)) return undefined;
  if (context.progress.canaryService) return { change: { canaryService: undefined } };
  const { canaryService } = context.outstanding;
  return canaryService ? waitFor("dropCanaryService", canaryService) : undefined;
}

/** The next move towards `split`. No dropped request: routes name the canary Service only once it has a ready endpoint. */
export function steer(context: RuleContext, split: Split, stage: WaitStage): Move | undefined {
  const { progress, outstanding } = context;
  if (progress.canaryService !== "own")
    return { change: { canaryService: "own", companionsSince: undefined } };
  if (outstanding.canaryService) return waitFor(stage, outstanding.canaryService);
  const unsettled = settleCompanions(context, stage);
  if (unsettled) return unsettled;
  if (!canaryReady(context)) return waitFor(stage, "waiting for the canary Service to have a ready endpoint");
  if (!isDeepStrictEqual(progress.routes.value, split))
    return warmUp(context, split, stage) ?? { change: { routes: { value: split } } };
  return settle(context, "routes", stage);
}

/** No dropped request: a proxy must know a subset or a policy before it gets the route that needs it. */
function settleCompanions(context: RuleContext, stage: WaitStage): Move | undefined {
  const { plan, progress, hasCompanions, blind, now } = context;
  if (!hasCompanions || progress.routes.value) return undefined;
  if (progress.companionsSince === undefined) return { change: { companionsSince: now } };
  const until =
    Math.max(progress.companionsSince, blind?.until ?? 0) + (plan.traffic?.graceSeconds ?? 0) * 1000;
  return now < until
    ? waitFor(stage, "waiting out the grace period before the routes use the canary", until)
    : undefined;
}

/** Endpoints trail the pods, so both have to say that the canary is ready. */
function canaryReady({ progress, targets, canaryServes }: RuleContext): boolean {
  const readyPods = ({ updated, strays, stuckStrays }: TargetState): number =>
    progress.canaryService === "inherited" ? strays.ready + (stuckStrays?.ready ?? 0) : updated.ready;
  // Once a workload runs by itself its driver's counts may be off, but it takes no new pod away.
  return canaryServes && (progress.handBack !== undefined || targets.some((target) => readyPods(target) > 0));
}
