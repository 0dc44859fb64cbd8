// A release of a size, not of a revision: what the engine grants is the workload's number of replicas.

import { nameOf } from "../../../core/objects.ts";
import { disown, edit } from "../../../core/writes.ts";
import { NO_PODS } from "../../../engine/observation.ts";
import { type Convergence, type Driver, wrapDriver } from "../../driver.ts";
import { converging } from "../../holding/claim.ts";
import { profileFor } from "../../profiles/built-in.ts";
import { writeField } from "../../profiles/profile.ts";

/** Reported as the replicas, so that the engine caps no step at the workload's present size. */
const ANY_SIZE = 2 ** 31 - 1;

/**
 * `own` counts the pods. All count as new, except while `reverting` to the size `from`, when the engine must not
 * wait for them to go.
 */
export function resizing(own: Driver, { from, reverting }: { from: number; reverting: boolean }): Driver {
  return wrapDriver(own, ({ state, label }, workload) => {
    const { stable, updated, strays } = state;
    const all = {
      pods: stable.pods + updated.pods + strays.pods,
      ready: stable.ready + updated.ready + strays.ready,
      problem: updated.problem ?? stable.problem,
    };
    const title = nameOf(workload);
    const letGo = (): Convergence => converging(disown(workload, "spec"), `handing ${title} back`);
    const scaleTo = (size: number): Convergence => {
      const path = profileFor(workload).replicas;
      const writes = edit(workload, (draft) => writeField(draft, path, size));
      if (writes.length > 0) return { writes, pending: `scaling ${title} to ${size}` };
      return { writes, pending: all.pods > size ? `waiting for ${all.pods - size} pods to go` : undefined };
    };
    return {
      state: {
        template: "released",
        replicas: ANY_SIZE,
        stable: NO_PODS,
        updated: reverting ? NO_PODS : all,
        strays: NO_PODS,
        replacesPods: false,
        sparesOne: false,
        stableNeeded: 0,
      },
      label,
      updatedPods: [],
      converge(goal) {
        if (goal.action === "release") return scaleTo(goal.pods);
        return goal.action === "revert" ? scaleTo(from) : letGo();
      },
      park: letGo,
    };
  });
}
