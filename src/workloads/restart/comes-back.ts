// Whether a pod that goes comes back at the revision that it had, for the kinds that own their pods directly.

import type { Pod } from "../../core/kinds.ts";
import { nameOf, sameKind } from "../../core/objects.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { Amount } from "../../engine/amounts.ts";
import { inOldPods, oldPodsAt } from "../drivers/partition/counts.ts";
import { placesOf } from "../drivers/partition/ordinals.ts";
import { historyOf } from "../owned-pods/history.ts";
import { lacksPods, runs, type WorkloadPods } from "../owned-pods/pods.ts";
import { isLive } from "../pods/readiness.ts";
import { COLLA_SET } from "../profiles/built-in.ts";
import { readField } from "../profiles/profile.ts";
import { sameTemplate } from "../template.ts";

export function whyAnotherRevision(
  owned: WorkloadPods,
  snapshot: Snapshot,
): (pod: Pod) => string | undefined {
  const comesBack = comesBackAsItWas(owned, snapshot);
  const why = `${nameOf(owned.workload)} would bring back another revision; run this again once its update is over`;
  return (pod) => (comesBack(pod) ? undefined : why);
}

function comesBackAsItWas(owned: WorkloadPods, snapshot: Snapshot): (pod: Pod) => boolean {
  const { workload, profile, replicas, current } = owned;
  if (sameKind(workload, COLLA_SET)) return () => true;
  const latest = latestOf(owned, snapshot);
  const isLatest = (pod: Pod): boolean => runs(owned, pod, latest);
  const { partition, strategy, returnsAsLatest } = profile;
  const rolls = [undefined, strategy?.rolling].includes(readField(workload, strategy?.path));
  if (returnsAsLatest || !partition || !rolls) return isLatest;

  const bound = oldPodsAt(
    inOldPods(partition, readField<Amount>(workload, partition.path), replicas),
    replicas,
  );
  if (bound === 0 || current === latest) return isLatest;
  const placeOf = placesOf(owned, partition);
  if (placeOf) return (pod) => runs(owned, pod, placeOf(pod) < bound ? current : latest);
  // A partition that counts pods is filled with the current revision, and the rest get the latest.
  const old = owned.pods.filter((pod) => isLive(pod) && !isLatest(pod)).length;
  if (lacksPods(owned)) return () => false;
  return (pod) => (isLatest(pod) ? old >= bound : runs(owned, pod, current) && old <= bound);
}

/** A DaemonSet's status names no revision. */
function latestOf(owned: WorkloadPods, snapshot: Snapshot): string | undefined {
  const { workload, profile } = owned;
  if (profile.revisions) return owned.latest;
  const template = readField<object>(workload, profile.template);
  return historyOf(owned, snapshot).find((each) => sameTemplate(each.template, template))?.name;
}
