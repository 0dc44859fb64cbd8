// Two drivers in one release, as in KusionStack's runs: a copy for the canary step, and the workload's own for the rest.

import type { TargetGoal } from "../../../engine/goals.ts";
import type { PodGroup } from "../../../engine/observation.ts";
import type { Convergence, Driver, Observed } from "../../driver.ts";
import { isReady } from "../../pods/readiness.ts";
import { copiesOf, podsOfCopies, removeCopies, retireCopy } from "./copies.ts";

/** Several workloads behind one Service have no revision label in common, so their pods get this one. */
export const LANES = { key: "sluice-lane", stable: "stable", updated: "canary" };

/** The target's `templatePatch` has to give the copy's pods `COPY_OF` and their lane. */
export function withCopy(own: Driver, copier: Driver, inCanaryStep: boolean): Driver {
  return {
    ...copier,
    ...own,
    observe(workload, context) {
      const original = own.observe(workload, context);
      const canary = copier.observe(workload, context);
      const current = canary.state.updated;
      const listed = podsOfCopies(copiesOf(context));
      const all = current.pods > listed.pods ? { pods: current.pods, ready: listed.ready } : listed;

      const converge = (goal: TargetGoal): Convergence => {
        if (goal.action === "release" && goal.inCopy) return canary.converge(goal);
        const { writes, pending } = original.converge(inCanaryStep ? withRoutedCopy(goal) : goal);
        const serving = "keep" in goal ? goal.keep.updated || goal.keep.strays : goal.action === "resume";
        const removal = serving ? [] : removeCopies(context, retireCopy, writes);
        const deleting = removal.length > 0 ? `deleting the canary ${workload.kind}` : undefined;
        return {
          writes: [...writes, ...removal],
          pending: pending ?? deleting ?? awaitingFirstPod(original, all, goal),
        };
      };
      const { label, updatedPods } = inCanaryStep ? canary : original;
      const state = { ...original.state, stable: stableLane(original), copies: { current, all } };
      return { ...original, state, label, updatedPods, converge };
    },
  };
}

/** The routes lead to the copy. A new pod that the workload itself kept for them would only take a stable one's place. */
function withRoutedCopy(goal: TargetGoal): TargetGoal {
  return "keep" in goal ? { ...goal, keep: { ...goal.keep, updated: false } } : goal;
}

/** No dropped request: a promoted workload may be handed back before it has a ready pod. */
function awaitingFirstPod({ state }: Observed, copies: PodGroup, goal: TargetGoal): string | undefined {
  const { stable, updated, strays, replicas } = state;
  const alone = copies.ready > 0 && replicas > 0 && stable.ready + updated.ready + strays.ready === 0;
  const promoted = goal.action === "resume" && goal.complete;
  return promoted && alone ? "waiting for a ready pod, since only the canary serves" : undefined;
}

/**
 * The pods that can take the copy's traffic. A release that lets go may leave a workload only new pods, which it
 * cannot take back and counts in no group. They are in the stable lane all the same.
 */
function stableLane({ state: { stable, updated }, updatedPods }: Observed): PodGroup {
  if (stable.pods + updated.pods > 0 || updatedPods.length === 0) return stable;
  return { pods: updatedPods.length, ready: updatedPods.filter(isReady).length };
}
