// Which of the user's writes to a workload give its template every pod, with no release.

import { RELEASE } from "../../../../src/core/kinds.ts";
import { unapprovedOf } from "../../../../src/workloads/holding/note.ts";
import { releasedOf, stableOf } from "../../releases.ts";
import { isHeld, isStopped } from "../../styles.ts";
import { imageOf, versionOf } from "../../world.ts";
import type { Watched } from "../watch.ts";
import type { Workload } from "../workload.ts";

/** `old` is the workload before the write, unless the write created it. */
export function goesThrough(workload: Workload, old, { sluice, permission }: Watched): boolean {
  const { live, size, previousSize } = workload;
  const version = versionOf(live);
  const isWatched = permission.holdsUpdates(workload);
  if (permission.letsThrough?.(workload, old)) return true;
  // One that is made again beside its pods keeps its step, if an owner is there to hold it.
  if (!old) return !sluice.admits || !(givesWay(workload, version) || (isWatched && previousSize > 0));
  // The user starts a workload that was left held.
  if (!isHeld(old) && isStopped(old) && !isStopped(live))
    return !workload.release || !isKeptOut(workload, version);
  // With no pods there is nothing to hold, and nothing to go back to.
  const isEmpty = (previousSize === 0 || size === 0) && !(isWatched && isHeld(old));
  // A rollback by the user ends the release, and leaves no template unapproved.
  const isRemembered = workload.release !== undefined || unapprovedOf(old) !== undefined;
  return isEmpty && versionOf(old) !== version && !(isRemembered && isKeptOut(workload, version));
}

/** A restart of the stable version has nothing to give way to, once all pods have to start afresh. */
function givesWay(workload: Workload, version: string): boolean {
  if (!isKeptOut(workload, version)) return false;
  const stable = stableOf(workload.targetIn(workload.lastRelease));
  return workload.pods.length > 0 || imageOf(stable) !== imageOf(version);
}

/** Whether a Release has that version under way, or has rejected it. */
function isKeptOut(workload: Workload, version: string): boolean {
  const { world, lastRelease } = workload;
  const target = workload.targetIn(lastRelease);
  if (!target || releasedOf(target) !== version || stableOf(target) === version) return false;
  const { metadata, status } = lastRelease;
  const exists = world.get(RELEASE, metadata.name)?.metadata.uid === metadata.uid;
  return exists && (!status.progress.outcome || status.progress.rejection !== undefined);
}
