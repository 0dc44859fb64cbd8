// What a Deployment's driver does alike in every style.

import type { Deployment } from "../../api/kinds.ts";
import { converging } from "../claim.ts";
import type { Driver, Observed } from "../driver.ts";
import { amidOrphans } from "./orphans.ts";
import { currentHash, podSetsOf } from "./replica-sets.ts";
import { deleteUnapproved } from "./scaling.ts";

export function deploymentDriver(style: Driver<Deployment>): Driver<Deployment> {
  return {
    ...style,
    observe(deployment, recorded) {
      const { snapshot, target } = recorded;
      const sets = podSetsOf(deployment, snapshot);
      const stableRevision = currentHash(sets, target.stableRevision, target.stableTemplate);
      const context = { ...recorded, target: { ...target, stableRevision } };
      const observed = style.observe(deployment, context);
      const converge: Observed["converge"] = (goal) => {
        if (goal.action === "release" || goal.action === "revert")
          return amidOrphans(deployment, observed, goal, context);
        const unapproved = deleteUnapproved(deployment, sets);
        return unapproved.length > 0
          ? converging(unapproved, "deleting empty ReplicaSets")
          : observed.converge(goal);
      };
      return { ...observed, converge };
    },
  };
}
