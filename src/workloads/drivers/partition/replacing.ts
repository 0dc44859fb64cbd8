// The pods that we replace ourselves: by eviction, or by a label that asks the workload's controller to.

import type { Pod } from "../../../core/kinds.ts";
import { mark } from "../../../core/objects.ts";
import { edit, type Write } from "../../../core/writes.ts";
import { evictWithinLimit } from "../../owned-pods/evictions.ts";
import { isServing, reported, runs, type WorkloadPods } from "../../owned-pods/pods.ts";
import { newestFirst } from "../../pods/order.ts";
import { isLive } from "../../pods/readiness.ts";

/** Label on a pod whose `replaceLabel` is ours, and not the user's. */
const REPLACING = "sluice.dev/replacing";

export function replace(owned: WorkloadPods, pods: Pod[]): Write[] {
  const { replaceLabel } = owned.profile;
  if (!replaceLabel) return evictWithinLimit(owned, pods.toSorted(newestFirst));
  // Kruise adds a pod of its current revision for each. A status that lacks new pods may name the one before.
  const latest = owned.pods.filter((pod) => isLive(pod) && runs(owned, pod, owned.latest));
  if (latest.length > reported(owned, "updated")) return [];
  // Kruise takes every labelled pod for available, so a ready one would go on the strength of an unready one.
  const unready = pods.filter((pod) => !isServing(owned, pod));
  const early = pods.filter((pod) => isServing(owned, pod) && hasLabel(pod, REPLACING));
  if (unready.length > 0 && early.length > 0)
    return early.flatMap((pod) => relabel(pod, replaceLabel, undefined));
  return (unready.length > 0 ? unready : pods)
    .filter((pod) => !hasLabel(pod, replaceLabel))
    .flatMap((pod) => relabel(pod, replaceLabel, "true"));
}

/** Takes our label off the pods that are wanted again, as after a retry. */
export function reprieve({ profile: { replaceLabel }, pods }: WorkloadPods, leaving: Pod[]): Write[] {
  if (!replaceLabel) return [];
  const unwanted = new Set(leaving);
  return pods
    .filter((pod) => isLive(pod) && hasLabel(pod, REPLACING) && !unwanted.has(pod))
    .flatMap((pod) => relabel(pod, replaceLabel, undefined));
}

function hasLabel({ metadata: { labels = {} } }: Pod, key: string): boolean {
  return key in labels;
}

function relabel(pod: Pod, replaceLabel: string, value: string | undefined): Write[] {
  return edit(pod, (draft) => mark(draft, "labels", { [replaceLabel]: value, [REPLACING]: value }));
}
