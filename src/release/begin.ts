// Beginning a release, for any API.

import { RELEASE } from "../core/kinds.ts";
import { sameKind } from "../core/objects.ts";
import type { Snapshot } from "../core/snapshot.ts";
import { firstProgress, type Progress } from "../engine/progress.ts";
import type { Target } from "../workloads/target.ts";
import { LOST } from "../workloads/holding/note.ts";
import { isUpdate } from "../workloads/drivers/wrappers/unchanged.ts";
import { rivalry } from "./claims.ts";
import { isOpen, isReadable, newRelease, releasesOf } from "./records.ts";
import type { Release, ReleaseSpec } from "./schema.ts";
import { openingProgress, type Started } from "./start.ts";

export interface Beginning {
  namespace: string;
  spec: Omit<ReleaseSpec, "sequence">;
  /** What was found of each target. */
  starts: Started[];
  /** The release that this one takes over from. */
  interrupted?: Release;
  /** Its owner has had a release that is gone. Nobody knows what that was allowed, so this one begins as aborted. */
  lost?: boolean;
  /** Where it differs from the progress of any other new release. */
  progress?: Partial<Progress>;
}

/** Throws a `Problem` while another release has one of the workloads: the revisions in the record would be stale. */
export function draftRelease(beginning: Beginning, snapshot: Snapshot): Release {
  const { namespace, spec, starts, interrupted, lost } = beginning;
  const last = lastReleaseOf(spec.targets, namespace, snapshot);
  const found = spec.targets.some(onlyScales) ? firstProgress() : openingProgress(starts, interrupted, last);
  const progress: Progress = {
    ...found,
    ...beginning.progress,
    ...(lost && { outcome: "Aborted", rejection: found.rejection ?? LOST }),
  };
  const earlier = releasesOf(snapshot, { ...spec.owner, namespace });
  const release = newRelease({ namespace, snapshot }, spec, progress, earlier);
  // A successor has its workloads already, but for the instances that a handover adds.
  const rival = interrupted && !spec.targets[0].transfer ? undefined : rivalry(release, snapshot);
  if (rival) throw rival;
  return release;
}

/** A rejection belongs to the workloads, so it outlasts a change of owner. */
function lastReleaseOf(targets: Target[], namespace: string, snapshot: Snapshot): Release | undefined {
  if (!targets.every(bringsRevision)) return undefined;
  const has = ({ spec }: Release, target: Target): boolean =>
    spec.targets.some((old) => old.id === target.id && sameKind(old, target) && bringsRevision(old));
  return snapshot
    .list<Release>({ ...RELEASE, namespace })
    .filter((release) => isReadable(release) && targets.every((target) => has(release, target)))
    .filter((release) => !isOpen(release))
    .toSorted((a, b) => endOf(a) - endOf(b) || a.spec.sequence - b.spec.sequence)
    .at(-1);
}

/** Mere scaling rejects no revision, and is stopped by no rejection. */
function onlyScales({ scaleFrom, transfer }: Target): boolean {
  return scaleFrom !== undefined || transfer?.givers.length === 0;
}

function bringsRevision(target: Target): boolean {
  return isUpdate(target) && !onlyScales(target);
}

function endOf({ status }: Release): number {
  return status.progress.endedAt ?? 0;
}
