// Each workload's `maxSurge` and `maxUnavailable` hold.

import { REPLICA_SET } from "../../../../src/core/kinds.ts";
import { controllerOf } from "../../../../src/core/objects.ts";
import { FIELD_MANAGER } from "../../../../src/core/writes.ts";
import { isServing, readySince } from "../../../../src/rehearsal/cluster/pods.ts";
import { stopsServing, Violation } from "../../promises/watch.ts";
import type { Scene } from "../scene.ts";
import { isOwn, openReleases, ownPods, partOf } from "../workloads.ts";
import type { Recent } from "./recent.ts";

/** Returns the check to make at rest. Blue-green is asked to run two `fullSets`. */
export function watchCapacity({ world, user }: Scene, recent: Recent, fullSets = 1): () => void {
  /** The ReplicaSets that Sluice was the last to scale. */
  const ours = new Set<string>();

  /** A Deployment that was paused before Kubernetes saw it has none. */
  const setsOf = (name: string) =>
    world.cluster.list<any>(REPLICA_SET).filter((set) => partOf(set) === name && isOwn(world, set));

  function checkSurge(name: string, starts: boolean): void {
    const sizes = setsOf(name)
      .map(({ spec }) => spec.replicas)
      .filter(Boolean);
    const total = sizes.reduce((sum, size) => sum + size, 0);
    // Kubernetes scales a lone ReplicaSet back to full size, so a new one has to start before only one is left.
    const second = Number(starts && sizes.filter((size) => size > 1).length <= 1);
    const most = Math.max(
      ...recent.bounds(name).map(({ size, surge }) => Math.max(fullSets * size, size + (surge || second))),
    );
    if (total > most)
      throw new Violation("Capacity", `${name} asks for ${total} pods, and the limit is ${most}`);
  }

  function checkAvailability(name: string): void {
    const ready =
      ownPods(world, name).filter(isServing).length +
      recent.losses.filter((pod) => partOf(pod) === name).length;
    const least = Math.min(...recent.bounds(name).map((bounds) => bounds.least));
    if (ready < least)
      throw new Violation(
        "Capacity",
        `a ready pod of ${name} went and left ${ready}, where ${least} are needed`,
      );
  }

  world.listen((change) => {
    const { old, object, manager } = change;
    if (object.kind === REPLICA_SET.kind && object.spec.replicas !== old?.spec.replicas) {
      ours[manager === FIELD_MANAGER ? "add" : "delete"](object.metadata.uid);
      const grew = object.spec.replicas > (old?.spec.replicas ?? 0);
      if (grew && manager === FIELD_MANAGER) checkSurge(partOf(object), !old?.spec.replicas);
    } else if (stopsServing(change) && isOwn(world, old)) {
      const removed =
        manager === FIELD_MANAGER || (manager === "kubernetes" && ours.has(controllerOf(old)?.uid));
      // One that has only just become ready was given up as unavailable.
      if (removed && !world.isNews(readySince(old))) checkAvailability(partOf(old));
    }
  });

  return () => {
    const targets = openReleases(world).flatMap(({ spec }) => spec.targets.map(({ name }) => name));
    // KusionStack's Rollout also looks after a workload that a run has left halfway.
    for (const name of user.live("rollout") ? user.workloads : targets) {
      const { kind, spec } = user.live(name) ?? {};
      const [{ length }, wanted] = [ownPods(world, name), spec?.replicas];
      // A StatefulSet makes no pod beyond one that fails.
      if (kind === "Deployment" && length < wanted && setsOf(name).length > 0)
        throw new Violation("Capacity", `${name} rests with ${length} of ${wanted} pods`);
    }
  };
}
