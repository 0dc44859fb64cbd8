import { podsFor } from "./amounts.ts";
import type { Observation, Outstanding, TargetState } from "./observation.ts";
import type { Plan, Step } from "./plan.ts";
import { hasBegun, isTakenBack, type Progress } from "./progress.ts";
import type { StepGuard } from "./step-guard.ts";

/** When proxies may have seen no change, because the API server was away and they were backing off. */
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
  /** That was no order to finish, so it leaves the workloads on their stable pods. */
  goesBack?: boolean;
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

export function atBreakpoint({ plan, progress }: Pick<Situation, "plan" | "progress">): boolean {
  const { step, admitted, outcome } = progress;
  return plan.steps[step - 1]?.breakpoint === true && !hasBegun(progress) && admitted !== step && !outcome;
}

export function grantedPods({ progress }: Situation, target: TargetState): number {
  return podsFor(progress.granted[target.id] ?? 0, target);
}

/** The step in force once its pods are granted, and until then the one before. */
export function grantedStep({ plan, progress }: Pick<Situation, "plan" | "progress">): number {
  const pods = Object.entries(plan.steps[progress.step - 1]?.pods ?? {});
  return pods.every(([id, amount]) => progress.granted[id] === amount) ? progress.step : progress.step - 1;
}

/** When the grace period of the last change to `part` ends. Infinite until the change is seen in place. */
export function graceEnd(situation: Situation, part: "pin" | "routes"): number {
  const { plan, progress, lagSeconds = 0 } = situation;
  const { value, since = Number.POSITIVE_INFINITY } = progress[part];
  const grace = (plan.traffic?.graceSeconds ?? 0) * 1000;
  // The canary goes once the routes are restored, and the stable pods once the pin is off, unless they are to stay.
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

/** Whether the step in force leaves some workload without a stable pod, so that there is nothing to pin. */
export function exhaustsStable(situation: Situation): boolean {
  return situation.targets.some((target) => {
    const pods = podsFor(currentStep(situation)?.pods[target.id] ?? 0, target);
    const leaving = target.stableLeaves === true && !situation.progress.pin.value;
    // Stable pods take the place of strays, and fill a workload that comes back from 0.
    const returns = target.surplus === "returns" && (target.strays.pods > 0 || target.updated.pods === 0);
    const isSpent = target.stable.pods === 0 && !returns;
    return target.replacesPods && (pods >= target.replicas || isSpent || leaving);
  });
}

/** Whether the stable Service must keep new pods out, because routes decide what they get. */
export function wantsPin(situation: Situation): boolean {
  const steered = stepSplit(situation) !== undefined && situation.plan.traffic?.services === true;
  return steered && !exhaustsStable(situation);
}

/** Side by side, new pods are never more than half of all. From this weight on, a selector may take in both revisions. */
export const EVEN_WEIGHT = 50;

/** The percentage of requests that the new pods may get where nothing can test a match. */
export function shareOfAll(split: Step["split"]): number {
  return split?.matches ? 0 : (split?.weight ?? 0);
}

/**
 * Capacity: no route splits the callers of the other Services, so a pin puts them all on the stable pods, which a step
 * may leave few. Exposure: they get the new pods too only where those are no greater a part than the step's weight.
 */
export function sharesByCount(situation: Situation): boolean {
  const weight = shareOfAll(stepSplit(situation));
  const isWithin = (target: TargetState): boolean => {
    const { id, replicas, replacesPods, updated, strays, lost } = target;
    const asked = podsFor(currentStep(situation)?.pods[id] ?? 0, target);
    const pods = Math.max(asked, grantedPods(situation, target), updated.pods);
    return replacesPods && strays.pods === 0 && !lost?.pods && 100 * pods <= weight * replicas;
  };
  return situation.hasOtherServices === true && weight > 0 && situation.targets.every(isWithin);
}

export const NO_STABLE_POD = "no stable pod is ready, so its requests fail";

/** Truth: whether a Service that gets requests is pinned to stable pods, of which none is ready. */
export function isDegraded(situation: Situation): boolean {
  const { progress, targets, plan, hasOtherServices } = situation;
  const { pin, routes, byCount } = progress;
  const weight = shareOfAll(routes.value);
  const isCalled = plan.traffic?.bySelectors
    ? weight < EVEN_WEIGHT
    : weight < 100 || (hasOtherServices === true && !byCount);
  const isDead = targets.every(({ stable, unseen }) => stable.ready === 0 && !unseen);
  return pin.value === true && isCalled && isDead && !isScaledToZero(situation);
}
