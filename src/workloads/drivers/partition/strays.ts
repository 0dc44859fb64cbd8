// A partition that counts pods does not say which of them go. While the old pods are of several revisions, the
// workload's controller may therefore take the last one that a Service depends on.

import type { Pod } from "../../../core/kinds.ts";
import type { HoldingGoal } from "../../driver.ts";
import { lackingOnNodes, releasable } from "../../owned-pods/choosing.ts";
import { isServing, labelOf } from "../../owned-pods/pods.ts";
import type { WorkloadView } from "../../owned-pods/view.ts";
import { isLive } from "../../pods/readiness.ts";

/** A partition that lets the controller take no pod, and the pods that we replace ourselves. */
interface Division {
  oldPods: number;
  pods: Pod[];
}

/** Undefined unless the controller could take one of the `kept` pods. */
export function amongSeveral(view: WorkloadView, goal: HoldingGoal, kept: Pod[]): Division | undefined {
  if (goal.action === "revert") return view.template === "stable" ? rollingBack(view, kept) : undefined;
  const { owned, stable, restores } = view;
  const strays = view.strays.filter(isLive);
  if (!goal.keep.stable || strays.length === 0 || (restores && goal.dropStrays)) return undefined;
  const oldPods = strays.length + stable.filter(isLive).length;
  // Any other kind gets no further behind the pin, and the engine asks for a rollback.
  const lacking = owned.profile.returnsAsLatest ? lackingOnNodes(view, releasable(view, goal)) : 0;
  // A ready pod may go only while the others are ready.
  const unreadyFirst = strays.toSorted((a, b) => Number(isServing(owned, a)) - Number(isServing(owned, b)));
  return { oldPods, pods: unreadyFirst.filter((pod) => !kept.includes(pod)).slice(0, lacking) };
}

/**
 * A pod that we remove comes back as the workload's current revision. Where that may be the canary's, we remove only
 * the pods of the other revisions. The partition can then take over.
 */
function rollingBack({ owned, updated, strays }: WorkloadView, kept: Pod[]): Division | undefined {
  const unwanted = [...updated, ...strays].filter(isLive);
  const canary = kept.find((pod) => unwanted.includes(pod));
  const others = canary ? unwanted.filter((pod) => labelOf(owned, pod) !== labelOf(owned, canary)) : [];
  if (others.length === 0) return undefined;
  const { profile, current, latest } = owned;
  const returnsStable = profile.returnsAsLatest ?? (current !== undefined && current === latest);
  return { oldPods: unwanted.length, pods: returnsStable ? unwanted : others };
}
