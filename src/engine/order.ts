import { isDeepStrictEqual } from "node:util";
import type { Split } from "../core/split.ts";
import { podsFor, resolveAmount } from "./amounts.ts";
import { about, type Move, settle, type WaitStage, waitFor, withCause } from "./move.ts";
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
  type Position,
  sharesByCount,
  staysHeld,
  stepSplit,
  wantsPin,
} from "./situation.ts";
import { awaitRollback, unpinFromNothing } from "./spent.ts";
import { takeBack } from "./take-back.ts";
import { warmUp, warmUpAgain } from "./warm-up.ts";

type Rule = (position: Position) => Move | undefined;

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
export function nextMove(position: Position): Move | undefined {
  for (const rule of ORDER) {
    const move = rule(position);
    if (move) return move;
  }
  return undefined;
}

/** No dropped request: a canary with nothing ready leaves the routes at once. `route` brings it back. */
export function rescue(position: Position): Move | undefined {
  const { progress, targets } = position;
  // When a revision comes back before its pods were taken away, the canary Service is right as it is.
  const returned = targets.every(
    ({ updated, strays, lost }) => updated.ready > 0 && strays.pods === 0 && !lost,
  );
  if (progress.canaryService === "inherited" && returned) return { change: { canaryService: "own" } };
  const dead = !canaryReady(position) && !isLastResort(position);
  const hasNoPlace = progress.canaryService === "inherited" ? isScaledToZero(position) : allSitOut(position);
  return progress.routes.value && (dead || hasNoPlace) ? { change: { routes: {} } } : undefined;
}

/** Pods that cannot be made stable again count as no strays, but they serve while the stable Service may not. */
function isLastResort({ progress, targets, canaryServes, outstanding }: Position): boolean {
  const down =
    outstanding.pin !== undefined || targets.some(({ stable }) => stable.pods > 0 && stable.ready === 0);
  return down && canaryServes && progress.canaryService === "inherited" && progress.pin.value === true;
}

/** No pod starts for a plan that cannot be carried out. */
function check({ obstacle, progress }: Position): Move | undefined {
  return obstacle && !progress.outcome ? waitFor("check", obstacle) : undefined;
}

function cutOver(position: Position): Move | undefined {
  const { plan, progress, abandoned } = position;
  const due = plan.cutOver && progress.outcome === "Promoted" && !progress.handBack && !abandoned;
  // An inherited canary Service leads to another revision, and has to leave the routes before it can select this one.
  const routed = progress.routes.value && progress.canaryService !== "inherited";
  return due && routed ? steer(position, { weight: 100 }, "cutOver") : undefined;
}

/**
 * Exposure: the stable Service is pinned before a step's pods exist.
 * No dropped request: it is unpinned before the last stable pod goes.
 */
function pin(position: Position): Move | undefined {
  const wanted = wantsPin(position);
  const byCount = (wanted && sharesByCount(position)) || undefined;
  if (wanted === (position.progress.pin.value === true)) {
    // The grace period runs again.
    if (wanted && byCount !== position.progress.byCount) return { change: { pin: { value: true }, byCount } };
    return (wanted ? carryShare(position) : undefined) ?? settle(position, "pin", "pin");
  }
  if (!wanted) return replaceLost(position) ?? { change: { pin: {} } };
  // A workload that has yet to see its partition may still take the last stable pod.
  const behind = position.targets.filter(
    ({ template, replacesPods }) => replacesPods && template === "unknown",
  );
  return (
    awaitTargets(position, "pin", behind) ??
    awaitStable(position, "pin") ?? { change: { pin: { value: true }, byCount } }
  );
}

/** Exposure: unpinning would give traffic to lost strays, so new pods take their place first, as far as allowed. */
function replaceLost(position: Position): Move | undefined {
  const { plan, progress, abandoned, outstanding } = position;
  const promoted = progress.outcome === "Promoted" && !abandoned;
  for (const target of position.targets) {
    const { id, lost, stable, updated } = target;
    if (!lost?.goFirst || stable.ready === 0 || stable.problem) continue;
    if (promoted && plan.stopsShort?.includes(id)) continue;
    const amount = promoted ? "100%" : (currentStep(position)?.pods[id] ?? 0);
    const allowed = podsFor(amount, target);
    const pods = Math.min(allowed, updated.pods + lost.pods);
    if (updated.pods >= pods) continue;
    if (grantedPods(position, target) < pods)
      return { change: { granted: { ...progress.granted, [id]: pods < allowed ? pods : amount } } };
    const reason = `waiting for pods of other revisions to go, ${lost.pods} left`;
    return waitFor("pin", about(position, id, withCause(reason, updated.problem ?? outstanding.targets[id])));
  }
  return undefined;
}

/** A new pod that does not show as ready may be serving already. */
function awaitStable(position: Position, stage: WaitStage): Move | undefined {
  const empty = position.targets.find(
    ({ stable, updated, lost = NO_PODS }) => stable.ready === 0 && updated.pods + lost.ready > 0,
  );
  if (!empty) return undefined;
  return waitFor(
    stage,
    about(position, empty.id, withCause("waiting for a ready stable pod", empty.stable.problem)),
  );
}

/** Capacity: a pin cuts off the pods that earlier steps released, so routes give them their share back. */
function carryShare(position: Position): Move | undefined {
  const { progress, targets, outstanding } = position;
  const isRouted = progress.routes.value && !isWarmingUp(position);
  if (isRouted || outstanding.pin || isGranted(position)) return undefined;
  const share = Math.min(
    ...targets.map((target) => (target.replacesPods ? target.updated.ready / target.replicas : 0)),
  );
  const split = stepSplit(position);
  const weight = Math.min(Math.floor(100 * share), split?.matches ? 0 : (split?.weight ?? 0));
  return weight > 0 ? steer(position, { weight }, "pin") : undefined;
}

/**
 * The workloads resume while the canary still has its traffic, so that none falls back to the old version.
 * No dropped request: a canary that they would replace leaves the routes first.
 */
function resume(position: Position): Move | undefined {
  const { outcome, handBack, canaryService } = position.progress;
  if (!outcome || handBack === "clear" || staysHeld(position)) return undefined;
  // Letting go does not wait to learn what the template is, so it has to expect another.
  const others = ["stable", "newer", ...(position.abandoned ? ["unknown"] : [])];
  const changed = position.targets.filter(({ template }) => others.includes(template));
  // The template changed after we decided to resume, and before we did.
  if (handBack && inEffect(position, "routes") && changed.some(({ held }) => held))
    return { change: { handBack: undefined } };
  if (handBack) return awaitTargets(position, "resume");
  const replaced = canaryService === "inherited" || changed.length > 0;
  return (replaced ? restoreRoutes(position) : undefined) ?? { change: { handBack: "resume" } };
}

function restoreRoutes(position: Position): Move | undefined {
  if (stepSplit(position)) return undefined;
  if (position.progress.routes.value) return { change: { routes: {} } };
  return settle(position, "routes", "restoreRoutes");
}

function dropCanaryService(position: Position): Move | undefined {
  if (stepSplit(position)) return undefined;
  if (position.progress.canaryService) return { change: { canaryService: undefined } };
  const { canaryService } = position.outstanding;
  return canaryService ? waitFor("dropCanaryService", canaryService) : undefined;
}

function releasePods(position: Position): Move | undefined {
  const step = currentStep(position);
  if (!step) return undefined;
  if (!isGranted(position)) return { change: { granted: { ...position.progress.granted, ...step.pods } } };
  const awaited = position.targets.filter(({ id }) => !step.excused?.includes(id));
  const unready = awaited.find((target) => !hasItsPods(position, target));
  if (!unready) return awaitTargets(position, "pods", awaited);
  const { id, updated } = unready;
  const reason = `waiting for new pods, ${updated.ready} of ${grantedPods(position, unready)} ready`;
  return waitFor(
    "pods",
    about(position, id, withCause(reason, updated.problem ?? position.outstanding.targets[id])),
  );
}

/** Where no stable pod is left there is nothing to split, and the routes keep their last values. */
function route(position: Position): Move | undefined {
  const split = stepSplit(position);
  if (!split || exhaustsStable(position)) return undefined;
  const { pin: pinned, routes } = position.progress;
  // No dropped request: a lower weight sends requests back to the stable pods.
  const lowers = pinned.value && (split.weight ?? 0) < (routes.value?.weight ?? 0);
  return (lowers ? awaitStable(position, "route") : undefined) ?? steer(position, split, "route");
}

function clear(position: Position): Move | undefined {
  const { outcome, handBack } = position.progress;
  if (!outcome) return undefined;
  if (staysHeld(position))
    return (
      awaitTargets(position, "takeBack") ?? waitFor("aborted", "waiting for a retry or another revision")
    );
  return handBack === "clear" ? awaitTargets(position, "clear") : { change: { handBack: "clear" } };
}

/** No dropped request: routes point at the canary Service only once it has a ready endpoint. */
function steer(position: Position, split: Split, stage: WaitStage): Move | undefined {
  const { progress, outstanding } = position;
  if (progress.canaryService !== "own")
    return { change: { canaryService: "own", companionsSince: undefined } };
  if (outstanding.canaryService) return waitFor(stage, outstanding.canaryService);
  const unsettled = settleCompanions(position, stage);
  if (unsettled) return unsettled;
  if (!canaryReady(position))
    return waitFor(stage, "waiting for the canary Service to have a ready endpoint");
  if (!isDeepStrictEqual(progress.routes.value, split))
    return warmUp(position, split, stage) ?? { change: { routes: { value: split } } };
  return settle(position, "routes", stage);
}

/** No dropped request: a proxy must know a subset or a policy before it gets the route that needs it. */
function settleCompanions(position: Position, stage: WaitStage): Move | undefined {
  const { plan, progress, hasCompanions, blind, now } = position;
  if (!hasCompanions || progress.routes.value) return undefined;
  if (progress.companionsSince === undefined) return { change: { companionsSince: now } };
  const until =
    Math.max(progress.companionsSince, blind?.until ?? 0) + (plan.traffic?.graceSeconds ?? 0) * 1000;
  return now < until
    ? waitFor(stage, "waiting out the grace period before the routes use the canary", until)
    : undefined;
}

function awaitTargets(position: Position, stage: WaitStage, targets = position.targets): Move | undefined {
  for (const { id } of targets) {
    const reason = position.outstanding.targets[id];
    if (reason) return waitFor(stage, about(position, id, reason));
  }
  return undefined;
}

/** Endpoints trail the pods, so both have to agree. */
function canaryReady({ progress, targets, canaryServes }: Position): boolean {
  const group = progress.canaryService === "inherited" ? "strays" : "updated";
  // A workload that has resumed may count its pods differently, and only ever adds new ones.
  return (
    canaryServes && (progress.handBack !== undefined || targets.some((target) => target[group].ready > 0))
  );
}

function isGranted(position: Position): boolean {
  return grantedStep(position) === position.progress.step;
}

/** With a tolerance of 20%, 4 ready pods of 6 are enough. One ready pod is always needed. */
function hasItsPods(position: Position, target: TargetState): boolean {
  const wanted = grantedPods(position, target);
  const { pods, ready } = target.updated;
  const tolerance = currentStep(position)?.tolerances?.[target.id] ?? position.plan.tolerance;
  const tolerated = resolveAmount(tolerance ?? 0, pods, Math.ceil);
  return pods >= wanted && ready >= Math.max(wanted - tolerated, Math.min(wanted, 1));
}
