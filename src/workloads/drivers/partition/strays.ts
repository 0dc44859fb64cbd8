// A partition that counts pods does not say which of them go. While the old pods are of several revisions, the
// workload's controller may therefore take the last one that a Service depends on.

import type { Pod } from "../../../core/kinds.ts";
import { nameOf } from "../../../core/objects.ts";
import type { Amount } from "../../../engine/amounts.ts";
import type { HoldingGoal } from "../../driver.ts";
import { lackingOnNodes, releasable } from "../../owned-pods/choosing.ts";
import { isServing, labelOf, type PodsByRevision, type WorkloadPods } from "../../owned-pods/pods.ts";
import type { WorkloadView } from "../../owned-pods/view.ts";
import { isLive } from "../../pods/readiness.ts";
import type { PlaceOf } from "./ordinals.ts";
import { type PartitionView, releasing } from "./value.ts";

/** The pods that a way back has to replace, if they are of more than one revision. */
export function podsOfSeveralRevisions(owned: WorkloadPods, { updated, strays }: PodsByRevision): Pod[] {
  const pods = [...updated, ...strays].filter(isLive);
  return new Set(pods.map((pod) => labelOf(owned, pod))).size > 1 ? pods : [];
}

/** Whether a pod that we remove comes back as the template, so that we can choose the pods ourselves. */
export function canChoose({ profile, current, latest }: WorkloadPods): boolean {
  return profile.returnsAsLatest ?? (current !== undefined && current === latest);
}

/** The most new pods that leave a stable one, whichever pods the controller takes for them. */
export function sparingStable({ replicas, strays }: WorkloadView): number {
  return Math.max(0, replicas - strays.filter(isLive).length - 1);
}

/** The partition to set, and the pods that we replace ourselves. */
interface Division {
  oldPods: Amount;
  pods: Pod[];
  pending?: string;
}

/** For a partition that counts pods. Undefined unless the controller could take a Service's last pod. */
export function amongSeveral(view: PartitionView, goal: HoldingGoal, kept: Pod[]): Division | undefined {
  const { owned, stable, restores } = view;
  if (goal.action === "revert") {
    const unwanted = view.template === "stable" ? podsOfSeveralRevisions(owned, view) : [];
    if (!kept.some((pod) => unwanted.includes(pod))) return undefined;
    return { oldPods: unwanted.length, pods: canChoose(owned) ? unwanted : [] };
  }
  const strays = view.strays.filter(isLive);
  if (!goal.keep.stable || strays.length === 0 || (restores && goal.dropStrays)) return undefined;
  const pods = releasable(view, goal);
  if (owned.profile.returnsAsLatest) {
    const oldPods = strays.length + stable.filter(isLive).length;
    const lacking = lackingOnNodes(view, pods);
    // A ready pod may go only while the others are ready.
    const unreadyFirst = strays.toSorted((a, b) => Number(isServing(owned, a)) - Number(isServing(owned, b)));
    return { oldPods, pods: unreadyFirst.filter((pod) => !kept.includes(pod)).slice(0, lacking) };
  }
  const most = sparingStable(view);
  if (pods <= most) return undefined;
  return {
    oldPods: releasing(view, { ...goal, amount: most, pods: most }),
    pods: [],
    pending: stopsShort(view),
  };
}

/** For ordinals. Undefined unless a step would take the last stable pod, which an unfinished rollback leaves at the top. */
export function aboveStable(view: PartitionView, goal: HoldingGoal, placeOf: PlaceOf): Division | undefined {
  if (goal.action !== "release" || !goal.keep.stable || view.restores) return undefined;
  const lowest = Math.min(...view.stable.filter(isLive).map(placeOf));
  const bound = releasing(view, goal);
  if (!Number.isFinite(lowest) || typeof bound !== "number" || bound > lowest) return undefined;
  return { oldPods: lowest + 1, pods: [], pending: stopsShort(view) };
}

function stopsShort({ owned }: PartitionView): string {
  return `${nameOf(owned.workload)} might replace its last stable pod in place of one of an unfinished revision; roll back to the stable one first, or go on to a step that releases every pod`;
}
