// All that a decision is made from, and the questions that several rules ask of it.

import { podsFor } from "./amounts.ts";
import { mayHavePods, type Observation, type Outstanding, type TargetState } from "./observation.ts";
import type { Plan, Step } from "./plan.ts";
import { hasBegun, inPlaceSince, isTakenBack, type Progress } from "./progress.ts";
import type { StepGuard } from "./step-guard.ts";

/** A time in which proxies may have missed changes: the API server was down, and they were slow to reconnect. */
export interface BlindSpell {
  from: number;
  until: number;
}

/** A release as it is observed. */
export interface Situation extends Observation {
  plan: Plan;
  progress: Progress;
  /** The release has been told to let go, so it waits for no pod. */
  abandoned: boolean;
  /** It lets go with no order to finish, as when its owner is deleted. So it goes back to the stable pods first. */
  goesBack?: boolean;
  /** It is to finish though its owner is gone. No status could ask for a rollback, so it aborts if it needs one. */
  isOwnerless?: boolean;
  /** How long the proxies are known to lag. Before pods or a Service go, any grace period but 0 is at least that. */
  lagSeconds?: number;
  /** Only for load balancers that need a warm-up: whether they all have the canary's pods among their targets. */
  canaryTargets?: "cold" | "registered";
  blind?: BlindSpell;
  now: number;
}

/** What a rule decides from: the situation, the guards, and how far the cluster is from the present goals. */
export interface RuleContext extends Situation {
  guard: StepGuard;
  outstanding: Outstanding;
}

/** Whether the pods and traffic of the revision under release are to be taken back. */
export function isReverting({ progress: { outcome, handBack } }: Situation): boolean {
  return isTakenBack(outcome) && !handBack;
}

/** An aborted release goes no further than taking its revision back, until a person decides. */
export function staysHeld({ progress, abandoned }: Situation): boolean {
  return progress.outcome === "Aborted" && !progress.handBack && !abandoned;
}

/** With no pod to show anything, a release stays at its step. */
export function isScaledToZero({ targets }: Pick<Situation, "targets">): boolean {
  return targets.length > 0 && targets.every(({ replicas, unseen }) => replicas === 0 && !unseen);
}

/** The step in force. There is none once the release is on its way out. */
export function currentStep({ plan, progress }: Situation): Step | undefined {
  return progress.outcome ? undefined : plan.steps[progress.step - 1];
}

/** How many new pods the step in force asks of a target. */
export function stepPods(situation: Situation, target: TargetState): number {
  return podsFor(currentStep(situation)?.pods[target.id] ?? 0, target);
}

/** The pause and the approvals of the step in force. A release with a waiver has none. */
export function waitsOf({
  plan,
  progress,
}: Pick<Situation, "plan" | "progress">): Pick<Step, "breakpoint" | "pauseSeconds" | "minSeconds"> {
  return progress.waiver ? { pauseSeconds: 0 } : (plan.steps[progress.step - 1] ?? {});
}

/** When the step's own wait is over, if it is in place by `now`. Infinite until it has the approval that it needs. */
export function pauseEnd({ plan, progress, now }: Pick<Situation, "plan" | "progress" | "now">): number {
  const { pauseSeconds = Number.POSITIVE_INFINITY, minSeconds } = waitsOf({ plan, progress });
  const { approval } = progress;
  const since = inPlaceSince(progress) ?? now;
  if (!approval) return since + pauseSeconds * 1000;
  // A jump or a promotion gives up the wait.
  return minSeconds && approval.next === undefined ? since + minSeconds * 1000 : Number.NEGATIVE_INFINITY;
}

export function atBreakpoint({ plan, progress }: Pick<Situation, "plan" | "progress">): boolean {
  return !progress.outcome && needsAdmission(plan, progress);
}

/** Whether the step takes an approval to begin, and has had none. */
export function needsAdmission(plan: Plan, progress: Progress): boolean {
  const { step, admitted } = progress;
  return waitsOf({ plan, progress }).breakpoint === true && !hasBegun(progress) && admitted !== step;
}

export function grantedPods({ progress }: Situation, target: TargetState): number {
  return podsFor(progress.granted[target.id] ?? 0, target);
}

/** The step in force once its pods are granted, and until then the one before. */
export function grantedStep({ plan, progress }: Pick<Situation, "plan" | "progress">): number {
  const pods = Object.entries(plan.steps[progress.step - 1]?.pods ?? {});
  return pods.every(([id, amount]) => progress.granted[id] === amount) ? progress.step : progress.step - 1;
}

export function isGranted(situation: Situation): boolean {
  return grantedStep(situation) === situation.progress.step;
}

/** When the grace period of the last change to `part` ends. Infinite until the change is seen in place. */
export function graceEnd(situation: Situation, part: "pin" | "routes"): number {
  const { plan, progress, lagSeconds = 0 } = situation;
  const { value, since = Number.POSITIVE_INFINITY } = progress[part];
  const grace = (plan.traffic?.graceSeconds ?? 0) * 1000;
  // Pods go after this change: the canary's once the routes are restored, and the stable ones once the pin is off.
  const precedesRemoval = value === undefined && (part === "routes" || !isTakenBack(progress.outcome));
  const coversLag = precedesRemoval || (part === "routes" && isWarmingUp(situation));
  return since + (coversLag && grace > 0 ? Math.max(grace, lagSeconds * 1000) : grace);
}

/** Whether the routes name the canary, and send it nothing, for a load balancer that needs a warm-up. */
export function isWarmingUp({ canaryTargets, progress }: Situation): boolean {
  const { value } = progress.routes;
  return canaryTargets !== undefined && value?.weight === 0 && !value.matches;
}

/** Whether a proxy may still act on `part`: it is on, or went off less than a grace period ago. */
export function inEffect(situation: Situation, part: "pin" | "routes"): boolean {
  return situation.progress[part].value !== undefined || situation.now < graceEnd(situation, part);
}

/** The split of the step in force, if the release steers traffic at all. */
export function stepSplit(situation: Situation): Step["split"] {
  return situation.plan.traffic && currentStep(situation)?.split;
}

/** Whether a target has no stable pod, and only the stable template could bring one back. */
export function lostLastStablePod({ replicas, replacesPods, stable, surplus }: TargetState): boolean {
  return replicas > 0 && replacesPods && stable.pods === 0 && surplus !== "returns";
}

/** Whether the step in force leaves some workload without a stable pod, so that there is nothing to pin. */
export function exhaustsStable(situation: Situation): boolean {
  return situation.targets.some((target) => {
    const { replacesPods, replicas, surplus, stableLeaves, stable, updated, strays } = target;
    // Stable pods are on their way where they replace strays, or fill a workload that comes back from 0.
    const stableReturns = surplus === "returns" && (mayHavePods(strays) || updated.pods === 0);
    const hasNone = stable.pods === 0 && !stableReturns;
    const losesLast = stableLeaves === true && !situation.progress.pin.value;
    return replacesPods && (stepPods(situation, target) >= replicas || hasNone || losesLast);
  });
}

/** Whether the stable Service must keep new pods out, because routes decide what they get. */
export function wantsPin(situation: Situation): boolean {
  const steered = stepSplit(situation) !== undefined && situation.plan.traffic?.services === true;
  return steered && !exhaustsStable(situation);
}

/** The weight of a split, for a Service that cannot match requests. A split with matches gives its callers none. */
export function shareOfAll(split: Step["split"]): number {
  return split?.matches ? 0 : (split?.weight ?? 0);
}

/**
 * Whether the Services that no route splits stay unpinned, and so share their requests by the count of pods.
 * That spares the stable pods, and is allowed while it stays within the weight: 2 new pods of 10 at 20%, but not at 5%.
 */
export function sharesByCount(situation: Situation): boolean {
  const weight = shareOfAll(stepSplit(situation));
  const isWithin = (target: TargetState): boolean => {
    const { replicas, replacesPods, updated, strays, stuckStrays } = target;
    const pods = Math.max(stepPods(situation, target), grantedPods(situation, target), updated.pods);
    return replacesPods && !mayHavePods(strays) && !stuckStrays && 100 * pods <= weight * replicas;
  };
  return situation.hasOtherServices === true && weight > 0 && situation.targets.every(isWithin);
}

export const NO_STABLE_POD = "no stable pod is ready, so its requests fail";

/** Truth: whether a Service that gets requests is pinned to stable pods, of which none is ready. */
export function isDegraded(situation: Situation): boolean {
  const { progress, plan, hasOtherServices } = situation;
  const { routes, byCount } = progress;
  const pinsOthers = hasOtherServices === true && !byCount && !plan.traffic?.bySelectors;
  const isCalled = shareOfAll(routes.value) < 100 || pinsOthers;
  return isCalled && isPinnedToNothing(situation);
}

export function isPinnedToNothing({ progress, targets }: Situation): boolean {
  const noneReady = targets.every(({ stable, unseen }) => stable.ready === 0 && !unseen);
  return progress.pin.value === true && noneReady && !isScaledToZero({ targets });
}
