// What the cluster should look like, given the progress so far. Drivers and routers turn these goals into writes.

import { type Amount, resolveAmount } from "./amounts.ts";
import { runsInCopy } from "./copies.ts";
import type { TargetState } from "./observation.ts";
import { isTakenBack, type Network } from "./progress.ts";
import {
  currentStep,
  grantedPods,
  grantedStep,
  inEffect,
  isReverting,
  type Situation,
  wantsPin,
} from "./situation.ts";
import { allSitOut, mostPods, sitsOut, wasResized } from "./sizes.ts";

/** The groups of pods that a Service depends on. Each must keep a pod, whatever else the goal says. */
export interface Keep {
  stable: boolean;
  updated: boolean;
  strays: boolean;
}

interface Ceiling {
  /** New pods beyond this many are Kubernetes' doing, and go. */
  most?: number;
  /** The workload has had another size in this release. */
  resized?: boolean;
}

export type TargetGoal =
  /** Hold the workload with `pods` new pods, in a canary copy with `inCopy`. Pods already released stay. */
  | ({
      action: "release";
      amount: Amount;
      pods: number;
      dropStrays: boolean;
      keep: Keep;
      inCopy?: true;
    } & Ceiling)
  /** Hold the workload, and put stable pods in the place of all others. After an abort, the template is still the rejected one. */
  | { action: "revert"; keep: Keep }
  /** Let the workload run by itself. With `complete`, the goal is met only once it has rolled out. */
  | { action: "resume"; complete: boolean }
  /** Resume, and remove every trace of the release. */
  | { action: "clear" };

export interface NetworkGoal extends Network {
  /** The pin leaves out the Services that no route splits. */
  byCount?: true;
  /** The Services are handed back, to serve with the stable revision or with the workloads' templates. */
  endsOn?: "stable" | "latest";
}

/** What the cluster should look like right now. Writing any part of it, in any order, keeps the promises. */
export interface Goals {
  network: NetworkGoal;
  targets: Record<string, TargetGoal>;
  /** The last step whose pods have been granted, or 0. */
  batch: number;
  /** The targets that are not handed back to run by themselves, whatever their goals say. */
  leave: Record<string, LeftHeld | undefined>;
}

/**
 * Sluice gives up its claim on a workload, and keeps it from rolling. It is left `asIs` for another release to take
 * over, or `parked` on its stable pods with all other settings handed back.
 */
export type LeftHeld = "asIs" | "parked";

export function goalsOf(situation: Situation): Goals {
  const { pin, byCount, canaryService, routes, outcome, handBack } = situation.progress;
  const lasting = isTakenBack(outcome) ? "stable" : "latest";
  const targets = situation.targets.map((target) => [target.id, goalOf(situation, target)] as const);
  return {
    network: { pin, byCount, canaryService, routes, endsOn: handBack === "clear" ? lasting : undefined },
    targets: Object.fromEntries(targets),
    batch: grantedStep(situation),
    leave: Object.fromEntries(situation.targets.map(({ id }) => [id, leftHeld(situation, id)])),
  };
}

/**
 * Whether stable pods take the place of strays. Behind a pin they must, since strays get no traffic there.
 * With no pin, that is only for the pods of a rejected revision, or those that scaling added.
 */
export function dropsStrays(situation: Situation): boolean {
  const { pin, replacesStrays, outcome } = situation.progress;
  const areUnwanted =
    replacesStrays &&
    !outcome &&
    situation.targets.every(({ stable, surplus }) => surplus && !stable.problem);
  return wantsPin(situation) || pin.value === true || areUnwanted === true;
}

function leftHeld(
  { plan: { endings }, progress: { outcome, handBack } }: Situation,
  id: string,
): LeftHeld | undefined {
  if (!handBack) return undefined;
  if (outcome === "Aborted") return "parked";
  if (outcome === "Abandoned" && endings.letGo === "holds") return "asIs";
  return outcome === "Promoted" && endings.promotion.held?.includes(id) ? "asIs" : undefined;
}

/** How many of its granted pods a target may have right now. With a window of 2 and 3 pods ready, that is 5. */
function podsNow(situation: Situation, target: TargetState): { amount: Amount; pods: number; inCopy?: true } {
  const step = currentStep(situation);
  const amount = situation.progress.granted[target.id] ?? 0;
  const pods = grantedPods(situation, target);
  if (runsInCopy(situation, target.id))
    return { amount, pods: amount === step?.pods[target.id] ? pods : 0, inCopy: true };
  const window = step?.readiness?.[target.id]?.window;
  if (window === undefined) return { amount, pods };
  const reach = target.updated.ready + Math.max(1, resolveAmount(window, target.replicas, Math.ceil));
  return reach < pods ? { amount: reach, pods: reach } : { amount, pods };
}

function goalOf(situation: Situation, target: TargetState): TargetGoal {
  const { outcome, handBack, canaryService } = situation.progress;
  if (handBack === "clear") return { action: "clear" };
  if (handBack === "resume")
    return { action: "resume", complete: outcome === "Promoted" && !situation.abandoned };
  const routed = inEffect(situation, "routes");
  // A target that is too small for a new pod need not keep one, while the other targets serve the canary.
  const leavesToOthers = sitsOut(situation, target) && !allSitOut(situation);
  const keep: Keep = {
    stable: inEffect(situation, "pin"),
    updated: routed && canaryService !== "inherited" && !leavesToOthers,
    strays: routed && canaryService === "inherited",
  };
  if (isReverting(situation)) return { action: "revert", keep };
  return {
    action: "release",
    ...podsNow(situation, target),
    ...(target.surplus &&
      !outcome && { most: mostPods(situation, target), resized: wasResized(situation, target) }),
    dropStrays: dropsStrays(situation) || !target.replacesPods,
    keep,
  };
}
