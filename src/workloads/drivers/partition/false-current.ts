// A StatefulSet that dips to 0 replicas takes its template for the current revision, though its old pods may live on.

import type { Pod } from "../../../core/kinds.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { CONTROLLER_REVISION } from "../../owned-pods/history.ts";
import { runs, scopeOf, type WorkloadPods } from "../../owned-pods/pods.ts";
import { isLive } from "../../pods/readiness.ts";

/**
 * Whether the template is back at the revision that has served all along. Most pods then run it, and are older than
 * the current revision. The age of a pod that is updated in place tells nothing.
 */
export function isBackFromFalseCurrent(owned: WorkloadPods, snapshot: Snapshot): boolean {
  const { profile, workload, latest, current } = owned;
  if (profile.inPlace !== false || current === undefined || current === latest) return false;
  const { creationTimestamp: since = "" } =
    snapshot
      .list({ ...CONTROLLER_REVISION, ...scopeOf(profile, workload) })
      .find(({ metadata }) => metadata.name === current)?.metadata ?? {};
  const isSurvivor = (pod: Pod): boolean =>
    runs(owned, pod, latest) && (pod.metadata.creationTimestamp ?? since) < since;
  const live = owned.pods.filter(isLive);
  return live.filter(isSurvivor).length > live.length / 2;
}
