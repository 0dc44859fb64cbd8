// What a Deployment's driver does alike in every style.

import type { Deployment } from "../../core/kinds.ts";
import { converging } from "../holding/claim.ts";
import type { Convergence, Driver, Observed } from "../driver.ts";
import { amidOrphans } from "./orphans.ts";
import { currentHash, type PodSet, podSetsOf } from "./replica-sets.ts";
import { deleteRivals, deleteUnapproved } from "./scaling.ts";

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
      const park = observed.park?.bind(observed);
      return {
        ...observed,
        converge,
        park: park && (() => clearWay(deployment, sets, stableRevision) ?? park()),
      };
    },
  };
}

/** An abort that lets go does not wait for its last round, and no release will act if the pods come back from 0. */
function clearWay(deployment: Deployment, sets: PodSet[], stableRevision: string): Convergence | undefined {
  const stable = sets.find(({ hash }) => hash === stableRevision);
  const rivals = stable ? deleteRivals(deployment, sets, stable) : [];
  return rivals.length > 0 ? converging(rivals, "deleting empty ReplicaSets") : undefined;
}
