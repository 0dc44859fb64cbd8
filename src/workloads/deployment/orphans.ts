// A Deployment that was made again, or restored, meets ReplicaSets and pods that have lost their owners.

import { type Deployment, REPLICA_SET, type ReplicaSet } from "../../core/kinds.ts";
import { controllerOf, isDeleting, nameOf, sameKind } from "../../core/objects.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { withCause } from "../../engine/move.ts";
import type { Convergence, DriverContext, HoldingGoal, Observed } from "../driver.ts";
import { isClaimed } from "../holding/claim.ts";
import { evictUnadopted } from "../pods/ownerless.ts";
import { mayGetSets } from "./strategy.ts";

/** A ReplicaSet that the Deployment has yet to adopt. A cache may still show it with the earlier Deployment of that name. */
export function unadoptedSet(deployment: Deployment, snapshot: Snapshot): ReplicaSet | undefined {
  const { namespace, name, uid } = deployment.metadata;
  const scope = { namespace, selector: deployment.spec.selector };
  return snapshot.list<ReplicaSet>({ ...REPLICA_SET, ...scope }).find((set) => {
    const owner = controllerOf(set);
    const isLeft = !owner || (owner.uid !== uid && owner.name === name && sameKind(owner, deployment));
    return isLeft && !isDeleting(set);
  });
}

export function amidOrphans(
  deployment: Deployment,
  observed: Observed,
  goal: HoldingGoal,
  { snapshot, target }: DriverContext,
): Convergence {
  const convergence = observed.converge(goal);
  // Kubernetes adopts it in a moment. Until then, the sizes of the others mean nothing.
  const orphan = unadoptedSet(deployment, snapshot);
  if (orphan) return { writes: [], pending: `waiting for ${nameOf(deployment)} to adopt ${nameOf(orphan)}` };

  const { stable, stableNeeded } = observed.state;
  if (goal.action !== "revert" || stable.ready < stableNeeded) return convergence;
  // A pod may arrive after the ReplicaSet of its revision was deleted, and nothing would ever remove it.
  const evictions = evictUnadopted(deployment, target.stableRevision, snapshot);
  if (evictions.length === 0) return convergence;
  return {
    writes: [...convergence.writes, ...evictions],
    pending: convergence.pending ?? `evicting pods that have no ReplicaSet, ${evictions.length} to go`,
  };
}

/**
 * A restored Deployment rolls again only once all its stable pods are available. Until then, Kubernetes would keep
 * the pods of a canary copy's ReplicaSet that it adopts, and no pin would keep requests from them.
 */
export function awaitingStable(
  deployment: Deployment,
  observed: Observed,
  context: DriverContext,
): Convergence | undefined {
  const { template, stable, replicas } = observed.state;
  const isExposed = isClaimed(deployment) && mayGetSets(deployment) && stable.ready < replicas;
  if (!isExposed || template !== "stable" || context.abandoned) return undefined;
  const keep = { stable: true, updated: false, strays: false };
  const reason = `waiting for the restored ${nameOf(deployment)}, ${stable.ready} of ${replicas} pods ready`;
  return {
    writes: amidOrphans(deployment, observed, { action: "revert", keep }, context).writes,
    pending: withCause(reason, stable.problem),
  };
}
