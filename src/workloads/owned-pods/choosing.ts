// Which pods must stay, and how many may go.

import type { Pod } from "../../core/kinds.ts";
import { isDeleting } from "../../core/objects.ts";
import { matchesSelector } from "../../core/snapshot.ts";
import type { Keep } from "../../engine/goals.ts";
import type { ReleaseGoal } from "../driver.ts";
import { isLive } from "../pods/readiness.ts";
import { isServing } from "./pods.ts";
import type { WorkloadView } from "./view.ts";

/** One pod of each group that a Service depends on. Ready pods are chosen first, and then by `order`. */
export function keptPods(view: WorkloadView, keep: Keep, order: (a: Pod, b: Pod) => number): Pod[] {
  const unready = (pod: Pod): number => Number(!isServing(view.owned, pod));
  // One that was to be replaced may have gone, whatever the cache says.
  const doomed = ({ metadata: { labels = {} } }: Pod): number =>
    Number((view.owned.profile.replaceLabel ?? "") in labels);
  // Strays may be of several revisions, and the canary Service selects only one of them.
  const unrouted = ({ metadata }: Pod): number =>
    Number(!matchesSelector(metadata.labels, { matchLabels: view.context.routedStrays }));
  return (["stable", "updated", "strays"] as const).flatMap((group) =>
    view[group]
      .filter((pod) => keep[group] && isLive(pod))
      .toSorted(
        (a, b) =>
          unready(a) - unready(b) || unrouted(a) - unrouted(b) || doomed(a) - doomed(b) || order(a, b),
      )
      .slice(0, 1),
  );
}

/** How many new pods a goal comes to, while the stable Service may depend on the last old one. */
export function releasable({ replicas }: WorkloadView, goal: ReleaseGoal): number {
  return Math.max(0, Math.min(goal.pods, goal.keep.stable ? replicas - 1 : replicas));
}

/**
 * How many more old pods of a DaemonSet have to go, for it to have `wanted` new ones. Every empty node gets a new
 * pod by itself. A pod may outlast its node, so it is counted in two ways, and the lower number is taken.
 */
export function lackingOnNodes({ stable, strays, updated, replicas }: WorkloadView, wanted: number): number {
  const old = [...stable, ...strays];
  const byStaying = old.filter(isLive).length - (replicas - wanted);
  const byGone = wanted - updated.filter(isLive).length - old.filter(isDeleting).length;
  return Math.max(0, Math.min(byStaying, byGone));
}
