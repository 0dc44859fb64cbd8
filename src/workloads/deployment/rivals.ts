// Scaled up from 0, a paused Deployment starts the ReplicaSet of its template, or else its youngest one.
// A rival is a set that it would start in place of the stable one. Rivals are deleted once they are empty.

import type { Deployment } from "../../core/kinds.ts";
import { remove, type Write } from "../../core/writes.ts";
import type { Convergence } from "../driver.ts";
import { isUnapproved, unapprovedOf } from "../holding/note.ts";
import { groupOfSets, type PodSet, replicasOf, runsTemplateOf } from "./replica-sets.ts";

/** Undefined if there are none. */
export function deletingSets(deletions: Write[]): Convergence | undefined {
  return deletions.length > 0 ? { writes: deletions, pending: "deleting unwanted ReplicaSets" } : undefined;
}

export function deleteRivals(deployment: Deployment, sets: PodSet[], stable: PodSet | undefined): Write[] {
  const isGoing = (set: PodSet): boolean =>
    groupOfSets([set]).pods === 0 || (replicasOf(deployment) === 0 && set.size === 0);
  return rivalsOf(deployment, sets, stable)
    .filter(isGoing)
    .map(({ replicaSet }) => remove(replicaSet));
}

/**
 * For hand-back. Admission pauses the Deployment for its next update before any release can delete rivals. So no
 * set of an unapproved template may be left that is younger than the Deployment's own.
 */
export function deleteUnapproved(deployment: Deployment, sets: PodSet[]): Write[] {
  const noted = unapprovedOf(deployment);
  const own = sets.find((set) => runsTemplateOf(deployment, set));
  if (!noted || !own || !deployment.spec.paused) return [];
  return sets
    .filter((set) => set !== own && born(set) >= born(own) && groupOfSets([set]).pods === 0)
    .filter(({ replicaSet }) => isUnapproved(replicaSet.spec.template, noted))
    .map(({ replicaSet }) => remove(replicaSet));
}

function born(set: PodSet | undefined): string {
  return set?.replicaSet.metadata.creationTimestamp ?? "";
}

export function rivalsOf(deployment: Deployment, sets: PodSet[], stable: PodSet | undefined): PodSet[] {
  if (runsTemplateOf(deployment, stable)) return [];
  return sets.filter(
    (set) => set !== stable && (runsTemplateOf(deployment, set) || born(set) >= born(stable)),
  );
}
