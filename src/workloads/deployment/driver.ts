// What a Deployment's driver does alike in every style.

import type { Deployment } from "../../core/kinds.ts";
import { edit, type Write } from "../../core/writes.ts";
import type { Convergence, Driver, Observed } from "../driver.ts";
import { dropClaimant, isClaimed, unclaim } from "../holding/claim.ts";
import { isUpdate } from "../target.ts";
import { amidOrphans, awaitingStable } from "./orphans.ts";
import { podSetsOf } from "./replica-sets.ts";
import { currentHash, lateStableHash } from "./revisions.ts";
import { deleteRivals, deleteUnapproved, deletingSets } from "./rivals.ts";
import { restoreStrategy } from "./strategy.ts";

export function deploymentDriver(style: Driver<Deployment>): Driver<Deployment> {
  return {
    ...style,
    observe(deployment, recorded) {
      const { snapshot, target } = recorded;
      const sets = podSetsOf(deployment, snapshot);
      const stableRevision =
        currentHash(sets, target.stableRevision, target.stableTemplate) ||
        lateStableHash(deployment, sets, target);
      const context = { ...recorded, target: { ...target, stableRevision } };
      const observed = style.observe(deployment, context);
      const converge: Observed["converge"] = (goal) => {
        if (goal.action === "release" || goal.action === "revert")
          return amidOrphans(deployment, observed, goal, context);
        return (
          deletingSets(deleteUnapproved(deployment, sets)) ??
          awaitingStable(deployment, observed, context) ??
          observed.converge(goal)
        );
      };
      // One of a run's workloads may have its stable template back, or never had another. It needs no pause.
      const { template } = observed.state;
      const isUnchanged = template === "released" && target.stableRevision !== "" && !isUpdate(target);
      if (template === "stable" || isUnchanged)
        return { ...observed, converge, park: () => converge({ action: "clear" }) };
      const park = observed.park?.bind(observed);
      const stable = sets.find(({ hash }) => hash === stableRevision);
      // No release will be there to act if a parked Deployment comes back from 0 replicas.
      const clearWay = (): Convergence | undefined =>
        stable && deletingSets(deleteRivals(deployment, sets, stable));
      return { ...observed, converge, park: park && (() => clearWay() ?? park()) };
    },
  };
}

/** The write that does `restoreDeployment`, if one is due. */
export function restoreClaimed(deployment: Deployment, { paused = false } = {}): Write[] {
  return isClaimed(deployment) ? edit(deployment, (draft) => restoreDeployment(draft, { paused })) : [];
}

/** Gives the user's strategy back. A Deployment that stays `paused` goes on waiting for a release. */
export function restoreDeployment(draft: Deployment, { paused }: { paused: boolean }): void {
  restoreStrategy(draft);
  if (paused) return dropClaimant(draft);
  unclaim(draft);
  delete draft.spec.paused;
}
