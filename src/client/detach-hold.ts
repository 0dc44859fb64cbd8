// The marks that detach leaves on workloads, and the holds that outlast a release. Pure.

import { DETACH } from "../api/keys.ts";
import { IN_PROGRESSING } from "../api/kruise/keys.ts";
import { type KubeObject, mark, nameOf } from "../api/objects.ts";
import { Problem } from "../api/problem.ts";
import type { Release } from "../api/sluice/release.ts";
import type { Snapshot } from "../api/snapshot.ts";
import { edit, type Write } from "../api/writes.ts";
import { handBack } from "../frontends/sweep.ts";
import { isClaimed, isDetached, isHeld } from "../workloads/claim.ts";
import { learnedProfile } from "../workloads/learned.ts";
import { readOriginals, restoreSettings } from "../workloads/partition/settings.ts";
import { hasPartition, readField } from "../workloads/profile.ts";
import { profileFor } from "../workloads/profiles.ts";
import { isAtRelease } from "./result.ts";
import { onlyResizes } from "./summary.ts";

export type Way = "finish" | "revert";

export function markDetached(workloads: KubeObject[]): Write[] {
  return workloads
    .filter((workload) => !isDetached(workload))
    .flatMap((workload) => edit(workload, (draft) => mark(draft, "annotations", { [DETACH]: "true" })));
}

/** All APIs but Kruise's Rollout may leave a workload behind its partition, with no release running. */
export function liftHold(
  workload: KubeObject,
  last: Release | undefined,
  way: Way | undefined,
  snapshot: Snapshot,
): Write[] {
  if (last && onlyResizes(last)) return [];
  const unfinished = last !== undefined && leftUnfinished(workload, last);
  const waiting = unfinished || isHeld(workload);
  const writes = waiting || (way && isDetached(workload)) ? resume(workload, snapshot) : [];
  const rejected = unfinished && last.status.progress.rejection !== undefined;
  if (waiting && writes.length > 0 && (way !== "finish" || rejected))
    throw new Problem(
      `${nameOf(workload)} has an update that is held back: apply its earlier template first${rejected ? "" : ", or give --finish to ship it"}`,
    );
  // Until it is marked, admission would put the hold back.
  return isDetached(workload) ? writes : [];
}

/** A driver hands back only what it has claimed, and a release that lets go leaves its partition with no claim. */
function resume(workload: KubeObject, snapshot: Snapshot): Write[] {
  const profile = learnedProfile(workload, snapshot) ?? profileFor(workload);
  if (isClaimed(workload) || !hasPartition(profile)) return handBack(workload, snapshot);
  const ours =
    readOriginals(workload) ?? readField(workload, profile.partition.path) === profile.partition.hold;
  return ours ? edit(workload, (draft) => restoreSettings(profile, draft)) : [];
}

function leftUnfinished(workload: KubeObject, release: Release): boolean {
  const { plan, targets } = release.spec;
  const { outcome } = release.status.progress;
  const short = targets.some(({ id, uid }) => uid === workload.metadata.uid && plan.stopsShort?.includes(id));
  return isAtRelease(workload, release) && (short || outcome === "Abandoned" || outcome === "Aborted");
}

/** Unlike `isHeld`, it stays true from the mark of detach until the hold is lifted. */
export function isMarkedHeld({ metadata }: KubeObject): boolean {
  return IN_PROGRESSING in (metadata.annotations ?? {});
}
