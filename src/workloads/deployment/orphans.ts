// A Deployment that was made again, or restored, meets ReplicaSets and pods that have lost their owners.

import { type Deployment, REPLICA_SET } from "../../core/kinds.ts";
import { controllerOf, isDeleting, nameOf } from "../../core/objects.ts";
import type { Convergence, DriverContext, HoldingGoal, Observed } from "../driver.ts";
import { evictUnadopted } from "../pods/ownerless.ts";

export function amidOrphans(
  deployment: Deployment,
  observed: Observed,
  goal: HoldingGoal,
  { snapshot, namespace, target }: DriverContext,
): Convergence {
  const convergence = observed.converge(goal);
  const scope = { namespace, selector: deployment.spec.selector };
  const sets = snapshot.list({ ...REPLICA_SET, ...scope }).filter((set) => !isDeleting(set));
  // Kubernetes adopts it in a moment. Until then, the sizes of the others mean nothing.
  const orphan = sets.find((set) => !controllerOf(set));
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
