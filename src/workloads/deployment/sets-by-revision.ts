import type { Deployment } from "../../core/kinds.ts";
import type { Target } from "../target.ts";
import { templateHash } from "../template.ts";
import type { PodSet } from "./replica-sets.ts";
import { stableSet } from "./scaling.ts";

/** A Deployment's ReplicaSets by the part that they play in a release. */
export interface SetsByRevision {
  stable?: PodSet;
  updated?: PodSet;
  /** Newest first. */
  strays: PodSet[];
}

/** `revision` may be the ReplicaSet's hash, or our hash of its template. */
export function setOfRevision(sets: PodSet[], revision: string): PodSet | undefined {
  return (
    sets.find(({ hash }) => hash === revision) ??
    sets.findLast(({ replicaSet }) => templateHash(replicaSet.spec.template ?? {}) === revision)
  );
}

export function setsByRevision(
  updated: PodSet | undefined,
  deployment: Deployment,
  sets: PodSet[],
  target: Target,
): SetsByRevision {
  const stable = updated?.hash === target.stableRevision ? undefined : stableSet(deployment, sets, target);
  return { stable, updated, strays: sets.filter((set) => set !== stable && set !== updated) };
}
