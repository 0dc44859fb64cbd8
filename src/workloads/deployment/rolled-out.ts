import type { Deployment } from "../../core/kinds.ts";
import { edit, type Write } from "../../core/writes.ts";
import { withCause } from "../../engine/move.ts";
import { groupOfSets, type PodSet, replicasOf, runsTemplateOf, SIZED_FOR } from "./replica-sets.ts";
import { limitsOf } from "./strategy.ts";

/** What a running Deployment still lacks before all its pods have its template. Undefined when nothing. */
export function rollingOut(deployment: Deployment, sets: PodSet[]): string | undefined {
  const replicas = replicasOf(deployment);
  const latest = sets.filter((set) => runsTemplateOf(deployment, set));
  const { ready, problem } = groupOfSets(latest);
  const { unavailable } = limitsOf(deployment.spec.strategy?.rollingUpdate, replicas);
  // Restored routes must not find an old pod that is terminating and still reports ready.
  const oldRemain = groupOfSets(sets.filter((set) => !latest.includes(set))).pods > 0;
  if (!oldRemain && ready >= Math.max(replicas - unavailable, Math.min(replicas, 1))) return undefined;
  return withCause(
    `waiting for Deployment ${deployment.metadata.name} to roll out, ${ready} of ${replicas} ready`,
    problem,
  );
}

/**
 * Kubernetes goes on with a `Recreate` when the Deployment's last pod has gone. With new pods out already that
 * never happens, so a Deployment that is handed back half-way needs its new set filled for it.
 */
export function finishRecreate(deployment: Deployment, set: PodSet): Write[] {
  const { paused, strategy } = deployment.spec;
  if (paused || strategy?.type !== "Recreate" || set.size === 0 || !runsTemplateOf(deployment, set))
    return [];
  const replicas = replicasOf(deployment);
  // A larger set may follow a scaling that the cache has yet to show.
  const rescaled = Number(set.replicaSet.metadata.annotations?.[SIZED_FOR] ?? replicas) !== replicas;
  return edit(set.replicaSet, (draft) => {
    draft.spec.replicas = rescaled ? Math.max(set.size, replicas) : replicas;
  });
}
