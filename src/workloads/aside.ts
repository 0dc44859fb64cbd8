// Two mechanisms in one release: a copy for the steps that run aside, and the workload's own for the others.

import { COPY_OF } from "../api/keys.ts";
import { POD, type Pod } from "../api/kinds.ts";
import { labelValue } from "../api/names.ts";
import type { TargetGoal } from "../engine/goals.ts";
import type { Convergence, Driver } from "./driver.ts";
import { isReady, mayServe } from "./pods.ts";

/** Several workloads behind one Service have no revision label in common. */
export const LANES = { key: "sluice-lane", stable: "stable", updated: "canary" };

/** The target's `templatePatch` has to give the copy's pods `COPY_OF` and their lane. */
export function withCopy(own: Driver, copier: Driver, runsAside: boolean): Driver {
  return {
    ...own,
    sweep: (context) => copier.sweep?.(context) ?? [],
    observe(workload, context) {
      const { snapshot, namespace, target } = context;
      const original = own.observe(workload, context);
      const copy = copier.observe(workload, context);
      const selector = { matchLabels: { [COPY_OF]: labelValue(target.name) } };
      const pods = snapshot.list<Pod>({ ...POD, namespace, selector }).filter(mayServe);
      const current = copy.state.updated;
      const all = { pods: Math.max(pods.length, current.pods), ready: pods.filter(isReady).length };

      const converge = (goal: TargetGoal): Convergence => {
        if (goal.action === "release" && goal.aside) return copy.converge(goal);
        const { writes, pending } = original.converge(goal);
        const serving = "keep" in goal ? goal.keep.updated || goal.keep.strays : goal.action === "resume";
        const swept = (!serving && copier.sweep?.(context)) || [];
        const deleting = swept.length > 0 ? `deleting the canary ${target.kind}` : undefined;
        return { writes: [...writes, ...swept], pending: pending ?? deleting };
      };
      const { label, updatedPods } = runsAside ? copy : original;
      return {
        ...original,
        state: { ...original.state, copies: { current, all } },
        label,
        updatedPods,
        converge,
      };
    },
  };
}
