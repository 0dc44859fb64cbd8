// A step whose pods run in copies of the workloads, and go before the next step begins.

import type { PodGroup, TargetState } from "./observation.ts";
import type { Course } from "./progress.ts";
import type { Situation } from "./situation.ts";

/** Long enough for a pod to restart. */
const PATIENCE_MS = 120_000;

export function runsInCopy({ plan, progress }: Pick<Situation, "plan" | "progress">, id: string): boolean {
  const step = plan.steps[progress.step - 1];
  return step?.inCopy === true && id in step.pods && progress.outcome !== "Abandoned";
}

/** A copy's pods are the new ones during its step, and strays at any other. So no rule has to know of copies. */
export function countCopies(situation: Situation): Situation {
  const count = (target: TargetState): TargetState => {
    if (!target.copies) return target;
    const { current, all } = target.copies;
    const inCopy = runsInCopy(situation, target.id);
    const others = (key: keyof Omit<PodGroup, "problem">): number =>
      target.strays[key] + Math.max(0, all[key] - (inCopy ? current[key] : 0));
    return {
      ...target,
      strays: { ...target.strays, pods: others("pods"), ready: others("ready") },
      ...(inCopy && { updated: current, replacesPods: false, sparesOne: false }),
      // A copy took no stable pod away, so there are none to wait for.
      ...(all.pods > 0 && { stableNeeded: isExcused(situation, target) ? 0 : Math.min(1, target.replicas) }),
    };
  };
  return { ...situation, targets: situation.targets.map(count) };
}

/** Stable pods are not waited for while others take the traffic in their place. */
function isExcused(situation: Situation, { id, stable, updated, strays }: TargetState): boolean {
  const othersServe = situation.targets.some((other) => other.id !== id && other.stable.ready > 0);
  // Letting go leaves the workload's own pods behind the stable Service, whatever their revision.
  const ownServe = situation.progress.outcome === "Abandoned" && updated.ready + strays.ready > 0;
  const end = patienceEnd(situation) ?? Number.POSITIVE_INFINITY;
  return (stable.problem !== undefined && othersServe) || ownServe || situation.now >= end;
}

/**
 * Until when copies keep their traffic for want of stable pods. Undefined: for as long as it takes, since they are the
 * last that serve. There is an end only after a promotion, whose pods they stand in the way of.
 */
export function patienceEnd({ progress: { outcome, routes }, targets, now }: Situation): number | undefined {
  const blocks = outcome === "Promoted" && targets.some(({ copies }) => copies);
  return blocks ? (routes.since ?? now) + PATIENCE_MS : undefined;
}

/** What was granted to the copies is not granted to the workloads, and the canary Service now selects strays. */
export function leaveCopies(situation: Situation): Partial<Course> {
  const { plan, progress } = situation;
  if (!plan.steps[progress.step - 1]?.inCopy) return {};
  return {
    granted: Object.fromEntries(
      Object.entries(progress.granted).filter(([id]) => !runsInCopy(situation, id)),
    ),
    canaryService: progress.canaryService && "inherited",
    // The patience runs from here.
    ...(progress.routes.value && { routes: { value: progress.routes.value } }),
  };
}
