import { isDeepStrictEqual } from "node:util";
import type { Split } from "../core/split.ts";
import { podsFor, resolveAmount } from "./amounts.ts";
import { about, type Move, settle, waitFor, type WaitStage, withCause } from "./move.ts";
import { awaitRollback, unpinFromNothing } from "./no-stable-pod.ts";
import { NO_PODS, type TargetState } from "./observation.ts";
import { allSitOut, awaitRoom, giveBack } from "./resizing.ts";
import {
  currentStep,
  exhaustsStable,
  grantedPods,
  grantedStep,
  inEffect,
  isScaledToZero,
  isWarmingUp,
  type RuleContext,
  sharesByCount,
  staysHeld,
  stepSplit,
  wantsPin,
} from "./situation.ts";
import { takeBack } from "./take-back.ts";
import { warmUp, warmUpAgain } from "./warm-up.ts";

type Rule = (context: RuleContext) => Move | undefined;

/**
 * The one order of moves. Each rule is silent once its part of the cluster is as the step, or the way out,
 * wants it. The first rule that speaks makes the move, so every rule can rely on those above it.
 */
const ORDER: Rule[] = [
  rescue,
  warmUpAgain,
  takeBack,
  unpinFromNothing,
  check,
  awaitRollback,
  awaitRoom,
  giveBack,
  cutOver,
  pin,
  resume,
  restoreRoutes,
  dropCanaryService,
  releasePods,
  route,
  clear,
];

/** Undefined when the step is in place or, on the way out, when everything is handed back. */
export function nextMove(context: RuleContext): Move | undefined {
  for (const rule of ORDER) {
    const move = rule(context);
    if (move) return move;
  }
  return undefined;
}

/** No dropped request: a canary with nothing ready leaves the routes at once. `route` brings it back. */
export function rescue(context: RuleContext): Move | undefined {
  const { progress, targets } = context;
  // When a revision comes back before its pods were taken away, the canary Service is right as it is.
  const returned = targets.every(
    ({ updated, strays, lost }) => updated.ready > 0 && strays.pods === 0 && !lost,
  );
  if (progress.canaryService === "inherited" && returned) return { change: { canaryService: "own" } };
  const dead = !canaryReady(context) && !isLastResort(context);
  const hasNoPlace = progress.canaryService === "inherited" ? isScaledToZero(context) : allSitOut(context);
  return progress.routes.value && (dead || hasNoPlace) ? { change: { routes: {} } } : undefined;
}

/** Pods that cannot be made stable again count as no strays, but they serve while the stable Service may not. */
function isLastResort({ progress, targets, canaryServes, outstanding }: RuleContext): boolean {
  const down =
    outstanding.pin !== undefined || targets.some(({ stable }) => stable.pods > 0 && stable.ready === 0);
  return down && canaryServes && progress.canaryService === "inherited" && progress.pin.value === true;
}

/** No pod starts for a plan that cannot be carried out. */
function check({ obstacle, progress }: RuleContext): Move | undefined {
  return obstacle && !progress.outcome ? waitFor("check", obstacle) : undefined;
}

function cutOver(context: RuleContext): Move | undefined {
  const { plan, progress, abandoned } = context;
  const { split } = plan.endings.promotion;
  const due = split && progress.outcome === "Promoted" && !progress.handBack && !abandoned;
  // An inherited canary Service leads to another revision, and has to leave the routes before it can select this one.
  const routed = progress.routes.value && progress.canaryService !== "inherited";
  return due && routed ? steer(context, split, "cutOver") : undefined;
}

/**
 * Exposure: the stable Service is pinned before a step's pods exist.
 * No dropped request: it is unpinned before the last stable pod goes.
 */
function pin(context: RuleContext): Move | undefined {
  const wanted = wantsPin(context);
  const byCount = (wanted && sharesByCount(context)) || undefined;
  if (wanted === (context.progress.pin.value === true)) {
    // The grace period runs again.
    if (wanted && byCount !== context.progress.byCount) return { change: { pin: { value: true }, byCount } };
    return (wanted ? carryShare(context) : undefined) ?? settle(context, "pin", "pin");
  }
  if (!wanted) return replaceLost(context) ?? { change: { pin: {} } };
  // A workload that has yet to see its partition may still take the last stable pod.
  const behind = context.targets.filter(
    ({ template, replacesPods }) => replacesPods && template === "unknown",
  );
  return (
    awaitTargets(context, "pin", behind) ??
    awaitStable(context, "pin") ?? { change: { pin: { value: true }, byCount } }
  );
}

/** Exposure: unpinning would give traffic to lost strays, so new pods take their place first, as far as allowed. */
function replaceLost(context: RuleContext): Move | undefined {
  const { plan, progress, abandoned, outstanding } = context;
  const promoted = progress.outcome === "Promoted" && !abandoned;
  for (const target of context.targets) {
    const { id, lost, stable, updated } = target;
    if (!lost?.goFirst || stable.ready === 0 || stable.problem) continue;
    if (promoted && plan.endings.promotion.held?.includes(id)) continue;
    const amount = promoted ? "100%" : (currentStep(context)?.pods[id] ?? 0);
    const allowed = podsFor(amount, target);
    const pods = Math.min(allowed, updated.pods + lost.pods);
    if (updated.pods >= pods) continue;
    if (grantedPods(context, target) < pods)
      return { change: { granted: { ...progress.granted, [id]: pods < allowed ? pods : amount } } };
    const reason = `waiting for pods of other revisions to go, ${lost.pods} left`;
    return waitFor("pin", about(context, id, withCause(reason, updated.problem ?? outstanding.targets[id])));
  }
  return undefined;
}

/** A new pod that does not show as ready may be serving already. */
function awaitStable(context: RuleContext, stage: WaitStage): Move | undefined {
  const empty = context.targets.find(
    ({ stable, updated, lost = NO_PODS }) => stable.ready === 0 && updated.pods + lost.ready > 0,
  );
  if (!empty) return undefined;
  return waitFor(
    stage,
    about(context, empty.id, withCause("waiting for a ready stable pod", empty.stable.problem)),
  );
}

/** Capacity: a pin cuts off the pods that earlier steps released, so routes give them their share back. */
function carryShare(context: RuleContext): Move | undefined {
  const { progress, targets, outstanding } = context;
  const isRouted = progress.routes.value && !isWarmingUp(context);
  if (isRouted || outstanding.pin || isGranted(context)) return undefined;
  const share = Math.min(
    ...targets.map((target) => (target.replacesPods ? target.updated.ready / target.replicas : 0)),
  );
  const split = stepSplit(context);
  const weight = Math.min(Math.floor(100 * share), split?.matches ? 0 : (split?.weight ?? 0));
  return weight > 0 ? steer(context, { weight }, "pin") : undefined;
}

/**
 * The workloads resume while the canary still has its traffic, so that none falls back to the old version.
 * No dropped request: a canary that they would replace leaves the routes first.
 */
function resume(context: RuleContext): Move | undefined {
  const { outcome, handBack, canaryService } = context.progress;
  if (!outcome || handBack === "clear" || staysHeld(context)) return undefined;
  // Letting go does not wait to learn what the template is, so it has to expect another.
  const others = ["stable", "newer", ...(context.abandoned ? ["unknown"] : [])];
  const changed = context.targets.filter(({ template }) => others.includes(template));
  // The template changed after we decided to resume, and before we did.
  if (handBack && inEffect(context, "routes") && changed.some(({ held }) => held))
    return { change: { handBack: undefined } };
  if (handBack) return awaitTargets(context, "resume");
  const replaced = canaryService === "inherited" || changed.length > 0;
  return (replaced ? restoreRoutes(context) : undefined) ?? { change: { outcome, handBack: "resume" } };
}

function restoreRoutes(context: RuleContext): Move | undefined {
  if (stepSplit(context)) return undefined;
  if (context.progress.routes.value) return { change: { routes: {} } };
  return settle(context, "routes", "restoreRoutes");
}

function dropCanaryService(context: RuleContext): Move | undefined {
  if (stepSplit(context)) return undefined;
  if (context.progress.canaryService) return { change: { canaryService: undefined } };
  const { canaryService } = context.outstanding;
  return canaryService ? waitFor("dropCanaryService", canaryService) : undefined;
}

function releasePods(context: RuleContext): Move | undefined {
  const step = currentStep(context);
  if (!step) return undefined;
  if (!isGranted(context)) return { change: { granted: { ...context.progress.granted, ...step.pods } } };
  const awaited = context.targets.filter(({ id }) => !step.readiness?.[id]?.ignored);
  const unready = awaited.find((target) => !hasItsPods(context, target));
  if (!unready) return awaitTargets(context, "pods", awaited);
  const { id, updated } = unready;
  const reason = `waiting for new pods, ${updated.ready} of ${grantedPods(context, unready)} ready`;
  return waitFor(
    "pods",
    about(context, id, withCause(reason, updated.problem ?? context.outstanding.targets[id])),
  );
}

/** Where no stable pod is left there is nothing to split, and the routes keep their last values. */
function route(context: RuleContext): Move | undefined {
  const split = stepSplit(context);
  if (!split || exhaustsStable(context)) return undefined;
  const { pin: pinned, routes } = context.progress;
  // No dropped request: a lower weight sends requests back to the stable pods.
  const lowers = pinned.value && (split.weight ?? 0) < (routes.value?.weight ?? 0);
  return (lowers ? awaitStable(context, "route") : undefined) ?? steer(context, split, "route");
}

function clear(context: RuleContext): Move | undefined {
  const { outcome, handBack } = context.progress;
  if (!outcome) return undefined;
  if (staysHeld(context))
    return awaitTargets(context, "takeBack") ?? waitFor("aborted", "waiting for a retry or another revision");
  return handBack === "clear" ? awaitTargets(context, "clear") : { change: { outcome, handBack: "clear" } };
}

/** No dropped request: routes point at the canary Service only once it has a ready endpoint. */
function steer(context: RuleContext, split: Split, stage: WaitStage): Move | undefined {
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

function awaitTargets(context: RuleContext, stage: WaitStage, targets = context.targets): Move | undefined {
  for (const { id } of targets) {
    const reason = context.outstanding.targets[id];
    if (reason) return waitFor(stage, about(context, id, reason));
  }
  return undefined;
}

/** Endpoints trail the pods, so both have to agree. */
function canaryReady({ progress, targets, canaryServes }: RuleContext): boolean {
  const group = progress.canaryService === "inherited" ? "strays" : "updated";
  // A workload that has resumed may count its pods differently, and only ever adds new ones.
  return (
    canaryServes && (progress.handBack !== undefined || targets.some((target) => target[group].ready > 0))
  );
}

function isGranted(context: RuleContext): boolean {
  return grantedStep(context) === context.progress.step;
}

/** With a tolerance of 20%, 4 ready pods of 6 are enough. One ready pod is always needed. */
function hasItsPods(context: RuleContext, target: TargetState): boolean {
  const wanted = grantedPods(context, target);
  const { pods, ready } = target.updated;
  const tolerance = currentStep(context)?.readiness?.[target.id]?.tolerance;
  const tolerated = resolveAmount(tolerance ?? 0, pods, Math.ceil);
  return pods >= wanted && ready >= Math.max(wanted - tolerated, Math.min(wanted, 1));
}
