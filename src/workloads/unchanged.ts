// A release of the revision that is stable already. Its pods are the new ones and the stable ones at once.

import type { Target } from "../api/sluice/release.ts";
import { NO_PODS } from "../engine/observation.ts";
import type { Driver } from "./driver.ts";
import { templateHash } from "./template.ts";

/** A Deployment that had no ReplicaSet yet has no stable revision to update from. */
export function isUpdate({ revision, stableRevision, stableTemplate }: Target): boolean {
  if (stableRevision === "" || stableRevision === revision) return false;
  return !stableTemplate || revision !== templateHash(stableTemplate);
}

/** While `reverting`, there is no pod to take away. */
export function unchanged(own: Driver, reverting: boolean): Driver {
  return {
    ...own,
    observe(workload, context) {
      const observed = own.observe(workload, context);
      const { state } = observed;
      if (state.template !== "released" || state.stable.pods > 0) return observed;
      return {
        ...observed,
        state: { ...state, stable: state.updated, ...(reverting && { updated: NO_PODS, strays: NO_PODS }) },
        converge: (goal) => (goal.action === "revert" ? { writes: [] } : observed.converge(goal)),
      };
    },
  };
}
