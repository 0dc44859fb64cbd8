// What a Deployment's driver does alike in every style.

import { PROMOTED_SET } from "../../core/keys.ts";
import type { Deployment } from "../../core/kinds.ts";
import { mark } from "../../core/objects.ts";
import { edit, type Write } from "../../core/writes.ts";
import type { Convergence, Driver, Observed } from "../driver.ts";
import { dropClaimant, isClaimed, unclaim } from "../holding/claim.ts";
import { isUpdate, type Target } from "../target.ts";
import { amidOrphans, awaitingStable } from "./orphans.ts";
import { type PodSet, podSetsOf } from "./replica-sets.ts";
import { currentHash, lateStableHash } from "./revisions.ts";
import { deleteRivals, deleteUnapproved, deletingSets } from "./rivals.ts";
import { setOfRevision } from "./sets-by-revision.ts";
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
      const own: Observed["converge"] = (goal) => {
        if (goal.action === "release" || goal.action === "revert")
          return amidOrphans(deployment, observed, goal, context);
        return (
          deletingSets(deleteUnapproved(deployment, sets)) ??
          awaitingStable(deployment, observed, context) ??
          observed.converge(goal)
        );
      };
      const converge: Observed["converge"] = (goal) =>
        goal.action === "clear" ? own(goal) : keepFromCopy(own(goal), sets, target);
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

/** Should the promotion's ReplicaSet lose its owner, a canary copy that selected it would adopt it and scale it to 0. */
function keepFromCopy(convergence: Convergence, sets: PodSet[], target: Target): Convergence {
  const promoted = target.mechanism === "copy" && isUpdate(target) && setOfRevision(sets, target.revision);
  if (!promoted || promoted.size === 0) return convergence;
  const { replicaSet } = promoted;
  if (convergence.writes.some(({ ref }) => ref.name === replicaSet.metadata.name)) return convergence;
  const labelling = edit(replicaSet, (draft) => mark(draft, "labels", { [PROMOTED_SET]: "true" }));
  return { ...convergence, writes: [...convergence.writes, ...labelling] };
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
