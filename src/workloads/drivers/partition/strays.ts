// A partition that counts pods does not say which of them go. While the old pods are of several revisions, the
// workload's controller may therefore take the last one that a Service depends on.

import type { Pod } from "../../../core/kinds.ts";
import { isLive } from "../../pods/readiness.ts";
import { type PodsByRevision, type WorkloadPods, labelOf } from "../../owned-pods/pods.ts";
import type { Scene } from "../../owned-pods/state.ts";

/** The pods that a way back has to replace, if they are of more than one revision. */
export function mixedPods(fleet: WorkloadPods, { updated, strays }: PodsByRevision): Pod[] {
  const pods = [...updated, ...strays].filter(isLive);
  return new Set(pods.map((pod) => labelOf(fleet, pod))).size > 1 ? pods : [];
}

/** Whether a pod that we remove comes back as the template, so that we can choose the pods ourselves. */
export function canChoose({ profile, current, latest }: WorkloadPods): boolean {
  return profile.returnsAsLatest ?? (current !== undefined && current === latest);
}

/** The most new pods that leave a stable one, whichever pods the controller takes for them. */
export function sparingStable({ replicas, strays }: Scene): number {
  return Math.max(0, replicas - strays.filter(isLive).length - 1);
}
