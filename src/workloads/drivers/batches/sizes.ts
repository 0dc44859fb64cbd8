import type { Deployment } from "../../../core/kinds.ts";
import type { Write } from "../../../core/writes.ts";
import type { Keep, TargetGoal } from "../../../engine/goals.ts";
import { groupOfSets, type PodSet, replicasOf } from "../../deployment/replica-sets.ts";
import { shareAmongOld } from "../../deployment/rolling.ts";
import { hasCaughtUp, proportionalSize, resize, scaleTowards } from "../../deployment/scaling.ts";
import type { SetsByRevision } from "../../deployment/sets-by-revision.ts";
import type { Limits } from "../../deployment/strategy.ts";
import type { Convergence, ReleaseGoal } from "../../driver.ts";

export type SizingGoal = Omit<ReleaseGoal, "amount"> | Extract<TargetGoal, { action: "revert" }>;

/** Scales the ReplicaSets of a paused Deployment one move towards the goal. */
export function sizeSets(
  deployment: Deployment,
  groups: SetsByRevision,
  goal: SizingGoal,
  limits: Limits,
): Convergence {
  const replicas = replicasOf(deployment);
  if (replicas > 0 && areAllEmpty(groups))
    return { writes: [], pending: `waiting for Deployment ${deployment.metadata.name} to scale up from 0` };
  const goals =
    goal.action === "revert" ? revertedSizes(groups, replicas) : releasedSizes(groups, goal, replicas);
  for (const set of keptSets(groups, goal.keep)) goals.set(set, Math.max(1, goals.get(set) ?? 0));
  // Kubernetes fills a set that is left alone, so the stable one is the last to go.
  const { stable } = groups;
  const others = [...goals.keys()].some((set) => set !== stable && set.size > 0);
  if (replicas === 0 && stable?.size && others) goals.set(stable, 1);

  // The new set follows a scaled Deployment in one write, since that write also forgets the size before.
  const { updated } = groups;
  const writes =
    goal.action === "release" && updated && proportionalSize(updated, replicas) !== updated.size
      ? rescale(deployment, updated, goals, {
          limits,
          shared: goal.keep.stable || (goal.most ?? replicas) < replicas,
        })
      : scaleTowards(deployment, goals, limits);
  const behind = [...goals].find(([set, size]) => set.size !== size);
  if (!behind) return { writes };
  const pending = `scaling ReplicaSet ${behind[0].replicaSet.metadata.name} to ${behind[1]}`;
  // Kubernetes scales a lone set itself, and may know of a change of size before our cache does.
  const isLone =
    behind[0].size > 0 && [...goals].every(([set, size]) => set === behind[0] || set.size + size === 0);
  return { writes: isLone ? [] : writes, pending };
}

/** Kubernetes then fills one of them, and a set that we started at the same moment would pass the surge. */
function areAllEmpty({ stable, updated, strays }: SetsByRevision): boolean {
  const made = [stable, updated, ...strays].filter((set) => set?.replicaSet.metadata.uid);
  return made.length > 0 && made.every((set) => set?.size === 0);
}

/** Kubernetes may have given the added pods to an old set already, while that was the only one. */
function rescale(
  deployment: Deployment,
  updated: PodSet,
  goals: Map<PodSet, number>,
  options: { limits: Limits; shared: boolean },
): Write[] {
  const [replicas, sets] = [replicasOf(deployment), [...goals.keys()]];
  const room = replicas + options.limits.surge - sets.reduce((sum, { size }) => sum + size, 0);
  const grown = Math.min(proportionalSize(updated, replicas), updated.size + room);
  // While the old sets' pods are not available, the new set keeps the pods that `maxUnavailable` needs.
  const others = sets.reduce((sum, set) => sum + (set === updated ? 0 : set.available), 0);
  const needed = Math.min(updated.available, replicas - options.limits.unavailable - others);
  const size = Math.max(needed, Math.min(Math.max(updated.size, grown), goals.get(updated) ?? 0));
  return size > updated.size && !sets.every(hasCaughtUp) ? [] : resize(deployment, updated, size, options);
}

function revertedSizes({ stable, updated, strays }: SetsByRevision, replicas: number): Map<PodSet, number> {
  const goals = new Map([...(updated ? [updated] : []), ...strays].map((set) => [set, 0]));
  return stable ? goals.set(stable, replicas) : goals;
}

function releasedSizes(
  { stable, updated, strays }: SetsByRevision,
  { pods, most: allowed, dropStrays, keep }: Extract<SizingGoal, { action: "release" }>,
  replicas: number,
): Map<PodSet, number> {
  const old = stable ? [...strays, stable] : strays;
  // With no pod of any revision, the stable one comes back: its set may only have been deleted.
  const oldPodsRemain = old.some(({ size }) => size > 0) || (stable !== undefined && !updated?.size);
  const released = oldPodsRemain
    ? Math.max(pods, updated ? proportionalSize(updated, replicas) : 0)
    : replicas;
  const most = keep.stable && oldPodsRemain ? Math.max(0, replicas - 1) : replicas;
  const newPods = updated ? Math.min(released, most, (stable && allowed) ?? most) : 0;
  // A stable pod that is only starting must not give way to a stray, which could then become the stable revision.
  const ranked = old.map((set) =>
    set === stable && !groupOfSets([set]).problem ? { ...set, available: set.size } : set,
  );
  const shares = shareAmongOld(ranked, replicas - newPods);
  const goals = new Map(old.map((set, index) => [set, shares[index] ?? 0]));
  if (stable) {
    // Strays have passed no step, so what they would gain goes to the stable set.
    for (const set of strays) goals.set(set, dropStrays ? 0 : Math.min(set.size, goals.get(set) ?? 0));
    goals.set(
      stable,
      strays.reduce((left, set) => left - (goals.get(set) ?? 0), replicas - newPods),
    );
  }
  return updated ? goals.set(updated, newPods) : goals;
}

function keptSets({ stable, updated, strays }: SetsByRevision, keep: Keep): PodSet[] {
  // The canary Service of the release before selects the newest revision that still has pods.
  const routed = strays.find(({ size }) => size > 0);
  const kept = [keep.stable && stable, keep.updated && updated, keep.strays && routed];
  return kept.filter((set): set is PodSet => Boolean(set && set.size > 0));
}
