// The marks that detach leaves on workloads, and the holds that outlast a release. Pure.

import { onlyResizes } from "../../apis/summary.ts";
import { DETACH, PROBLEM } from "../../core/keys.ts";
import type { PodTemplate } from "../../core/kinds.ts";
import { type KubeObject, mark, nameOf } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import { sign, type Signed } from "../../core/signature.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { edit, editTo, type Write } from "../../core/writes.ts";
import type { Way } from "../../release/detaching.ts";
import { handBack } from "../../release/held/hand-back.ts";
import type { Release } from "../../release/schema.ts";
import { targetOf } from "../../release/lifecycle/start.ts";
import { viewOf } from "../../release/view.ts";
import { mechanismFor } from "../../workloads/drivers.ts";
import { readOriginals, restoreSettings } from "../../workloads/drivers/partition/settings.ts";
import { isClaimed, isDetached } from "../../workloads/holding/claim.ts";
import { unapprovedOf } from "../../workloads/holding/note.ts";
import { holdUpdate } from "../../workloads/holding/update.ts";
import { profileFor } from "../../workloads/profiles/built-in.ts";
import { layoutOf } from "../../workloads/profiles/known.ts";
import { learnedProfile } from "../../workloads/profiles/learned.ts";
import { hasPartition, type Profile, readField } from "../../workloads/profiles/profile.ts";
import { sameTemplate } from "../../workloads/template.ts";
import { restoring } from "./undo.ts";
import { isAtRelease, templateOf } from "./result.ts";

/** What the person asked for, and who they are. */
export interface Detaching extends Signed {
  way?: Way;
}

export function markDetached(workloads: KubeObject[], signed: Signed): Write[] {
  return workloads
    .filter((workload) => !isDetached(workload))
    .flatMap((workload) =>
      edit(workload, (draft) => {
        mark(draft, "annotations", { [DETACH]: "true", [PROBLEM]: undefined });
        sign(draft, workload, "detach", signed);
      }),
    );
}

/** Restores the stable template. Admission may be down, so the client holds this update itself. */
export function putBack(
  old: KubeObject,
  stable: PodTemplate | undefined,
  profile: Profile,
  signed: Signed,
): Write[] {
  const update = restoring(old, stable, profile);
  if (update.updated === old) return [];
  const { object } = holdUpdate(update, undefined, profile);
  if (!isDetached(old)) sign(object, old, "undo", signed);
  return editTo(old, object);
}

/** The next writes that free a workload which is still paused or partitioned, though no release runs. */
export function liftHold(
  workload: KubeObject,
  last: Release | undefined,
  asked: Detaching,
  snapshot: Snapshot,
): Write[] {
  const marks = markDetached([workload], asked);
  if (last && onlyResizes(last)) return marks;
  const held = heldBack(workload, last, snapshot);
  const lifting =
    held || isClaimed(workload) || (asked.way && isDetached(workload)) ? resume(workload, snapshot) : [];
  if (held && lifting.length > 0) {
    if (asked.way === "revert") return putBack(workload, held.stable, layoutOf(workload, snapshot), asked);
    if (held.rejection !== undefined && !(asked.way && asked.reason))
      throw new Problem(
        `${nameOf(workload)} holds a revision that was rejected (${held.rejection}): give --revert, or to ship it all the same give --finish and a --reason`,
      );
    if (!asked.way)
      throw new Problem(
        `${nameOf(workload)} has an update that is held back: give --revert to take it back, or give --finish to ship it`,
      );
  }
  // Until it is marked, admission would put the hold back.
  return marks.length > 0 ? marks : lifting;
}

/** Whether something of ours may keep the workload from running by itself. */
export function isLeftHeld(workload: KubeObject): boolean {
  return isClaimed(workload) || unapprovedOf(workload) !== undefined;
}

interface HeldBack {
  /** Undefined if nothing tells what the pods run. */
  stable?: PodTemplate;
  rejection?: string;
}

/** Undefined if the workload's template is the stable one, so that resuming it ships nothing. */
function heldBack(workload: KubeObject, last: Release | undefined, snapshot: Snapshot): HeldBack | undefined {
  const noted = unapprovedOf(workload);
  const unfinished = last && leftUnfinished(workload, last) ? last : undefined;
  if (!unfinished && !isLeftHeld(workload)) return undefined;
  const recorded = unfinished?.spec.targets.find(({ uid }) => uid === workload.metadata.uid);
  const stable = noted?.stableTemplate ?? recorded?.stableTemplate ?? templateOfPods(workload, snapshot);
  const template = templateOf(workload, layoutOf(workload, snapshot));
  if (stable && sameTemplate(template, stable)) return undefined;
  return { stable, rejection: noted ? noted.rejection : unfinished && viewOf(unfinished).rejection };
}

function templateOfPods(workload: KubeObject, snapshot: Snapshot): PodTemplate | undefined {
  const mechanism = mechanismFor(workload, "partition");
  return mechanism && targetOf({ workload, mechanism }, snapshot)?.target.stableTemplate;
}

/** A driver hands back only a workload that it has claimed. A release that let go leaves the partition set, and no claim. */
function resume(workload: KubeObject, snapshot: Snapshot): Write[] {
  const profile = learnedProfile(workload, snapshot) ?? profileFor(workload);
  if (isClaimed(workload) || !hasPartition(profile)) return handBack(workload, snapshot);
  const ours =
    readOriginals(workload) ?? readField(workload, profile.partition.path) === profile.partition.hold;
  return ours ? edit(workload, (draft) => restoreSettings(profile, draft)) : [];
}

function leftUnfinished(workload: KubeObject, release: Release): boolean {
  const { plan, targets } = release.spec;
  const { outcome } = viewOf(release);
  const short = targets.some(
    ({ id, uid }) => uid === workload.metadata.uid && plan.endings.promotion.held?.includes(id),
  );
  return isAtRelease(workload, release) && (short || outcome === "Abandoned" || outcome === "Aborted");
}
