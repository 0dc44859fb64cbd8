// The value of the partition for a goal, as a number of old pods or as an ordinal.

import type { Pod } from "../../../core/kinds.ts";
import type { Amount } from "../../../engine/amounts.ts";
import type { ReleaseGoal } from "../../driver.ts";
import { releasable } from "../../owned-pods/choosing.ts";
import { reported } from "../../owned-pods/pods.ts";
import type { WorkloadView } from "../../owned-pods/view.ts";
import { isLive } from "../../pods/readiness.ts";
import type { PartitionProfile } from "../../profiles/profile.ts";
import { oldPodsAt, percentageFor } from "./counts.ts";
import { boundFor, type PlaceOf } from "./ordinals.ts";

/** In place of a number of old pods: the full hold. */
export const ALL = "all";

export interface PartitionView extends WorkloadView {
  profile: PartitionProfile;
  /** What the workload has now, in old pods or as an ordinal. */
  partition: Amount;
  placeOf?: PlaceOf;
}

/** Whether the partition lets no pod go. */
export function isShut({ partition, owned: { replicas } }: PartitionView): boolean {
  return oldPodsAt(partition, replicas) >= Math.max(1, replicas);
}

export function releasing(view: PartitionView, goal: ReleaseGoal): Amount {
  const { owned, profile, replicas, placeOf } = view;
  const pods = releasable(view, goal);
  const updated = view.updated.filter(isLive);
  if (pods === 0 && updated.length === 0) return ALL;
  if (placeOf) {
    const places = {
      count: owned.replicas,
      updated: updated.map(placeOf),
      spared: view.spared.map(placeOf),
    };
    return boundFor(pods, places);
  }
  // Pods already released stay, but a surplus is no reason to lower the partition.
  const released = Math.max(updated.length, reported(owned, "updated") - view.spared.length);
  // With a surge, every pod may be released while the stable Service still depends on an old one.
  const pinned = Number(goal.keep.stable && view.stable.some(isLive));
  const staying = Math.max(oldPodsAt(view.partition, owned.replicas), replicas - released, pinned);
  const oldPods = Math.min(replicas - pods, staying);
  const inPercent = profile.partition.percentages && typeof goal.amount === "string";
  return inPercent ? percentageFor(oldPods, owned.replicas) : oldPods;
}

/** The template is the stable one again, so the partition now shields the pods that a Service depends on. */
export function reverting({ stable, placeOf }: PartitionView, kept: Pod[]): number {
  const shielded = kept.filter((pod) => !stable.includes(pod));
  if (!placeOf) return shielded.length;
  return Math.max(0, ...shielded.map((pod) => placeOf(pod) + 1).filter(Number.isFinite));
}
