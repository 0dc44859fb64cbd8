// The rows under "Sluice has not heard yet" in docs/allowances.md. Each function quotes the start of its row.

import { unapprovedOf } from "../../../../src/workloads/holding/note.ts";
import { versionOf, type World } from "../../world.ts";
import type { Workload } from "../workload.ts";

/** Row: "For 0.9 s after a pod fails" */
export function isUnheard(world: World, time: number): boolean {
  return world.isNews(time);
}

/** Row: "A Deployment that has just been deleted" */
export function isMadeForDeletedWorkload({ live }: Workload): boolean {
  return live === undefined;
}

/**
 * Row: "An update that waits for a run"
 *
 * Kubernetes gives a paused Deployment that comes back from 0 its template's ReplicaSet, or else its newest.
 */
export function versionStartedFromZero({ live, replicaSets }: Workload): string | undefined {
  if (!live.spec.paused || unapprovedOf(live)) return undefined;
  const versions = replicaSets.map(versionOf);
  return versions.includes(versionOf(live)) ? versionOf(live) : versions.at(-1);
}
