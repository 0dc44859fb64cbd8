// The surge of a blue-green Deployment, and the sizes of its ReplicaSets.

import type { Deployment } from "../../../../core/kinds.ts";
import { assuming, edit, type Write } from "../../../../core/writes.ts";
import type { Amount } from "../../../../engine/amounts.ts";
import { knownSets, type PodSet, replicasOf, SIZED_FOR } from "../../../deployment/replica-sets.ts";
import { nextSizes } from "../../../deployment/rolling.ts";
import { resize } from "../../../deployment/scaling.ts";
import type { SetsByRevision } from "../../../deployment/sets-by-revision.ts";
import { leavesSetsAlone, limitsOf } from "../../../deployment/strategy.ts";
import type { Convergence, DriverContext, HoldingGoal } from "../../../driver.ts";
import { DEPLOYMENT_SETTINGS, NEVER, surgeFor, surgePods, userSettings } from "../settings.ts";

export interface SurgeView extends SetsByRevision {
  deployment: Deployment;
  context: DriverContext;
  /** Whether the template is still the one under release. */
  current: boolean;
  sets: PodSet[];
}

/** Scaling up shares the added pods between the sets, so the stable one may not have all replicas. */
export function isShortOfStable({ deployment, stable }: SurgeView): boolean {
  return stable !== undefined && stable.size > 0 && stable.size < replicasOf(deployment);
}

/**
 * Whether Kubernetes would undo every move. With 1 stable and 2 new pods, a paused Deployment gives a pod that we take
 * from the new set back to it, and takes one that we add to the stable set away. Under `Recreate` it does neither.
 */
export function undoesEveryMove(view: SurgeView): boolean {
  const { sets, stable } = view;
  return stable?.size === 1 && isShortOfStable(view) && sets.some((set) => set !== stable && set.size > 0);
}

/** Whether Kubernetes has shared out another size than the cache of Deployments shows. It would undo our moves too. */
export function isSizedForOther({ deployment, sets }: SurgeView): boolean {
  const active = sets.filter(({ size }) => size > 0);
  const replicas = String(replicasOf(deployment));
  const differs = ({ replicaSet }: PodSet): boolean =>
    (replicaSet.metadata.annotations?.[SIZED_FOR] ?? replicas) !== replicas;
  return !leavesSetsAlone(deployment) && active.length > 1 && active.some(differs);
}

export function surgeOf(view: SurgeView, goal: HoldingGoal): Amount {
  const { deployment, updated, strays } = view;
  const replicas = replicasOf(deployment);
  const current = deployment.spec.strategy?.rollingUpdate?.maxSurge ?? 0;
  const released = updated?.size ?? 0;
  // Kubernetes would meet a lower surge by shrinking the stable revision too.
  const emptying = goal.action === "revert" || strays.some(({ size }) => size > 0);
  // Paused, it would hand a higher one to the largest set. Running, the new set would get the stable one's room too.
  const rises = goal.action === "release" && goal.pods > surgePods(current, replicas);
  const frozen = released > 0 && (!view.current || (rises && isShortOfStable(view)));
  const { amount, pods } = emptying || frozen ? { amount: current, pods: 0 } : goal;
  return surgeFor({ replicas, amount, pods, released, current });
}

/** The next writes towards a full stable set, no more new pods than the surge, and no others. */
export function sizeSets(view: SurgeView, goal: HoldingGoal, surge: number): Convergence {
  const { deployment, stable, updated } = view;
  const sets = [...new Set([...view.sets, ...(stable ? [stable] : [])])];
  const replicas = replicasOf(deployment);
  const most = mostBesideStable(view, goal, surge);
  const goalOf = (set: PodSet): number => {
    if (set === stable) return Math.max(replicas, set.size);
    if (set === updated && goal.action === "release") return Math.min(set.size, most);
    if (!stable) return set.size;
    // What scaling gave it beyond the surge is room that the stable set needs to take the traffic back.
    const routed = set === updated ? goal.keep.updated : goal.keep.strays;
    return routed ? Math.min(set.size, Math.max(1, most)) : 0;
  };
  const sizings = sets.map((set) => ({ ...set, live: set.size, goal: goalOf(set) }));
  const { type, ...rollingUpdate } = userSettings(deployment, DEPLOYMENT_SETTINGS);
  const { unavailable } = limitsOf(type === "Recreate" ? undefined : rollingUpdate, replicas);
  // Paused, Kubernetes hands the room that we free to the largest set. Running, it hands it to the newest.
  const room = deployment.spec.paused ? surge : Number.POSITIVE_INFINITY;
  const sizes = nextSizes(sizings, replicas, { surge: room, unavailable });
  const writes = sets.flatMap((set, index) => {
    const size = sizes[index] ?? set.size;
    if (size !== set.size) {
      const resizing = resize(deployment, set, size, { limits: { surge, unavailable }, shared: false });
      // Kubernetes may have given the room to another set already.
      return size > set.size ? assuming(knownSets(deployment, view.context.snapshot), resizing) : resizing;
    }
    // Kubernetes does this only for the newest set. With it, the Deployment's status treats all pods alike.
    return set === stable && view.sets.includes(set) ? setMinReadySeconds(set, NEVER) : [];
  });
  const behind = sizings.find(({ size, goal: wanted }) => size !== wanted);
  if (behind)
    return { writes, pending: `scaling ReplicaSet ${behind.replicaSet.metadata.name} to ${behind.goal}` };
  const awaited = writes[0]?.ref.name ?? (goal.action === "release" ? stillAvailable(stable) : undefined);
  return { writes, pending: awaited && `updating ReplicaSet ${awaited}` };
}

/**
 * The most pods that another set may keep. Paused, Kubernetes hands all spare room to the largest set, or to the
 * newer of two equals. So with 5 stable and 6 new pods of 6 replicas, the new set has to go down to 4.
 */
function mostBesideStable(view: SurgeView, goal: HoldingGoal, surge: number): number {
  const { deployment, stable } = view;
  if (!stable || !isShortOfStable(view)) return surge;
  if (deployment.spec.paused) return Math.min(surge, Math.max(1, stable.size - 1));
  return goal.action === "release" ? Math.max(surge, goal.pods) : surge;
}

/**
 * The name of a stable set whose status has yet to show the surge. On a rollback, Kubernetes would take it for
 * complete and empty the new set at once, so no route may lead there yet.
 */
function stillAvailable(stable: PodSet | undefined): string | undefined {
  return stable?.replicaSet.status?.availableReplicas ? stable.replicaSet.metadata.name : undefined;
}

export function setMinReadySeconds({ replicaSet }: PodSet, seconds: number | undefined): Write[] {
  return edit(replicaSet, (draft) => {
    draft.spec.minReadySeconds = seconds;
  });
}
