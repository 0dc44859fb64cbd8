import type { Pod } from "../../core/kinds.ts";
import { evict, type Write } from "../../core/writes.ts";
import { type Amount, resolveAmount } from "../../engine/amounts.ts";
import { readField } from "../profiles/profile.ts";
import { isServing, type WorkloadPods } from "./pods.ts";

/**
 * Evicts as many of `pods` as may go now, in their order. An unready one always may. A ready one may while
 * the rest stay within `maxUnavailable`, which rounds down and is at least 1.
 */
export function evictWithinLimit(owned: WorkloadPods, pods: Pod[]): Write[] {
  const { workload, profile, replicas } = owned;
  const maxUnavailable = readField<Amount>(workload, profile.maxUnavailable) ?? 1;
  const needed = replicas - Math.max(1, resolveAmount(maxUnavailable, replicas, Math.floor));
  const ready = pods.filter((pod) => isServing(owned, pod));
  const unready = pods.filter((pod) => !isServing(owned, pod));
  return [
    // It may have become ready since the cache last heard of it.
    ...unready.map((pod) => evict(pod, pod.metadata.resourceVersion)),
    ...ready.slice(0, Math.max(0, availablePods(owned) - needed)).map((pod) => evict(pod)),
  ];
}

/**
 * Only the workload's controller knows which pods have been ready for `minReadySeconds`. One that goes by a
 * partition removes pods itself, which its status may show before the cache of pods does.
 */
function availablePods(owned: WorkloadPods): number {
  const { workload, profile, pods } = owned;
  const ready = pods.filter((pod) => isServing(owned, pod)).length;
  const available = readField<number>(workload, profile.availability?.pods);
  if (readField(workload, profile.availability?.minReadySeconds)) return Math.min(ready, available ?? 0);
  return profile.partition ? Math.min(ready, available ?? ready) : ready;
}
