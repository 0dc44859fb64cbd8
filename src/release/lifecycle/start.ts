import { inCluster, targetId } from "../../core/clusters.ts";
import { type KubeObject, ownerReference } from "../../core/objects.ts";
import { Waiting } from "../../core/problem.ts";
import type { LabelSelector, Snapshot } from "../../core/snapshot.ts";
import { firstProgress, isTakenBack, type Progress } from "../../engine/progress.ts";
import type { Revisions } from "../../workloads/driver.ts";
import { driverFor } from "../../workloads/drivers.ts";
import { isStopped } from "../../workloads/holding/claim.ts";
import {
  fingerprintOf,
  isAnother,
  isUnapproved,
  LOST,
  notedStable,
  type Unapproved,
  unapprovedOf,
} from "../../workloads/holding/note.ts";
import { templateOf } from "../../workloads/lookup.ts";
import { replicasIn } from "../../workloads/owned-pods/pods.ts";
import { profileFor } from "../../workloads/profiles/built-in.ts";
import { learnedProfile } from "../../workloads/profiles/learned.ts";
import { type Profile, readField } from "../../workloads/profiles/profile.ts";
import type { Mechanism, Target } from "../../workloads/target.ts";
import { imagesOf } from "../../workloads/template.ts";
import type { Release } from "../schema.ts";
import { fromPromoted } from "./promoted.ts";

export interface Start {
  workload: KubeObject;
  mechanism: Mechanism;
  /** The member that the workload is in. */
  cluster?: string;
  /** The release that a change of template has interrupted. */
  interrupted?: Release;
}

export interface Started extends Pick<Revisions, "assumes" | "refills" | "onlyStable"> {
  workload: KubeObject;
  target: Target;
  /** Its pods have the revision already. */
  settled: boolean;
  /** Why the revision is rejected, by the workload's own note. */
  rejection?: string;
}

/** The target of a new release. Undefined until the workload's controller has caught up. */
export function targetOf(start: Start, snapshot: Snapshot): Started | undefined {
  const { workload, mechanism, cluster, interrupted } = start;
  const { metadata } = workload;
  const profile = learnedProfile(workload, inCluster(snapshot, cluster));
  const driver = driverFor(workload, mechanism, profile);
  const before = interrupted?.spec.targets.find(({ uid }) => uid === metadata.uid);
  const rollback = before && isRollback(before, interrupted) && driver.isAt(workload, before.stableRevision);
  const noted = before ? undefined : unapprovedOf(workload);
  const recalled = noted && recall(workload, noted, profile);
  const stable = before ? stableAfter(before, interrupted, rollback) : noted?.stableRevision || undefined;
  const found = recalled ?? driver.revisions(workload, inCluster(snapshot, cluster), stable);
  if (!found) return undefined;
  const template = templateOf(workload, profile);
  const revisions = fromPromoted(found, { template, before, interrupted, noted, rollback });
  const target: Target = {
    id: targetId(metadata.name, cluster),
    cluster,
    ...ownerReference(workload),
    mechanism,
    revision: revisions.latest,
    podLabels: podLabelsOf(workload, profile),
    images: imagesOf([template]),
    fingerprint: recalled ? noted?.templates.at(-1) : fingerprintOf(template),
    stableRevision: revisions.stable,
    stableTemplate: revisions.stableTemplate ?? keptTemplate(revisions, before ?? noted, workload),
    rollback: rollback || undefined,
    profile,
    replicas: sizeToRecord(workload, profile, {
      settled: revisions.settled,
      isFresh: !before && !found.returning,
    }),
  };
  return {
    workload,
    target,
    settled: revisions.settled === true,
    assumes: found.assumes,
    refills: found.refills,
    onlyStable: found.onlyStable && !found.settled,
    rejection: recalled?.rejection ?? cameWithLoss(start, target),
  };
}

export function requireStart(start: Start, snapshot: Snapshot): Started {
  const { workload, cluster } = start;
  const started = targetOf(start, snapshot);
  if (started) return started;
  const title = `${workload.kind} ${targetId(workload.metadata.name, cluster)}`;
  throw new Waiting(`Waiting for the controller of ${title} to see its update`);
}

function podLabelsOf(workload: KubeObject, profile = profileFor(workload)): Target["podLabels"] {
  return readField<LabelSelector>(workload, profile.selector)?.matchLabels;
}

/** A template that a restore brought with the workload is rejected too, since its guards may be restored later. */
function cameWithLoss({ workload, interrupted }: Start, { profile }: Target): string | undefined {
  const noted = unapprovedOf(workload);
  const isListed = noted && isUnapproved(templateOf(workload, profile), noted);
  const { rejection } = interrupted?.status.progress ?? noted ?? {};
  return isListed && rejection === LOST ? LOST : undefined;
}

/** Whether a return to the stable revision is to be a release of its own. */
function isRollback(before: Target, interrupted: Release | undefined): boolean {
  return (
    interrupted?.spec.plan.endings.rollback === "inSteps" &&
    !interrupted.status.progress.outcome &&
    !before.rollback
  );
}

/** The cluster may have forgotten the stable template, as at 0 replicas, or when the workload has just been deleted. */
function keptTemplate(
  { stable, settled }: Revisions,
  known: Target | Unapproved | undefined,
  workload: KubeObject,
): Target["stableTemplate"] {
  if (!known) return settled ? undefined : notedStable(workload);
  return known.stableRevision === stable || known.stableRevision === "" ? known.stableTemplate : undefined;
}

function stableAfter(before: Target, interrupted: Release | undefined, rollback = false): string | undefined {
  const { outcome, handsOn } = interrupted?.status.progress ?? {};
  if (rollback || before.rollback || (outcome === "Promoted" && handsOn)) return before.revision;
  return stillStable(interrupted) ? before.stableRevision : undefined;
}

/**
 * The revisions of a release whose record is lost, or that left the workload held. The cluster cannot tell them,
 * since any part of it may be missing. If the template has changed since, the engine meets that as it always does.
 */
function recall(
  workload: KubeObject,
  noted: Unapproved,
  profile: Profile | undefined,
): (Revisions & { rejection: string }) | undefined {
  const { revision, stableRevision, stableTemplate, left, rejection = left ? undefined : LOST } = noted;
  // A template that was restored before its release began has no revision yet.
  if (revision === "") return undefined;
  if (rejection === undefined || (left && isAnother(templateOf(workload, profile), noted))) return undefined;
  return { latest: revision, stable: stableRevision, stableTemplate, rejection };
}

/** A release that begins at 0 replicas, with no revision to go back to, skips its steps. Any other size is kept only to check a learned profile by. */
function sizeToRecord(
  workload: KubeObject,
  learned: Profile | undefined,
  { settled, isFresh }: { settled?: boolean; isFresh: boolean },
): number | undefined {
  const size = replicasIn(learned ?? profileFor(workload), workload);
  // One that is held had pods when it was updated, and may have them again.
  if (size === 0) return isStopped(workload) || !settled ? undefined : 0;
  return learned && isFresh ? size : undefined;
}

/** How a release begins. If one workload has lost its record or has a rejection, it begins as aborted. */
export function openingProgress(
  starts: Started[],
  interrupted: Release | undefined,
  last?: Release,
): Progress {
  const targets = starts.map(({ target }) => target);
  const refills = starts.some((start) => start.refills);
  const clean = starts.filter((start) => start.onlyStable && !interrupted);
  const progress = {
    ...progressOf(targets, interrupted, last),
    ...(refills && { replacesStrays: refills }),
    ...(clean.length > 0 && { inheritable: Object.fromEntries(clean.map(({ target }) => [target.id, 0])) }),
  };
  const rejection = starts.find((start) => start.rejection !== undefined)?.rejection;
  return rejection === undefined ? progress : { ...progress, outcome: "Aborted", rejection };
}

/** A new release takes over the network of one that it interrupts. A rejected revision stays rejected. */
function progressOf(targets: Target[], interrupted: Release | undefined, last?: Release): Progress {
  const progress = firstProgress(interrupted?.status.progress);
  const { spec, status } = interrupted ?? last ?? {};
  const rejection = status?.progress.rejection;
  const again = targets.every((target) => spec?.targets.some((old) => isSameVersion(old, target)));
  return rejection !== undefined && again ? { ...progress, outcome: "Aborted", rejection } : progress;
}

/** A `kubectl rollout restart` makes no other version of a rejected one. One of the stable revision may be tried again. */
function isSameVersion(old: Target, { id, revision, fingerprint, stableTemplate }: Target): boolean {
  const isRestarted = fingerprint !== undefined && fingerprint === old.fingerprint;
  return (
    old.id === id &&
    (old.revision === revision || (isRestarted && fingerprint !== fingerprintOf(stableTemplate)))
  );
}

/** The old revision stays the stable one until its successor was promoted and the pin is off. */
function stillStable(interrupted: Release | undefined): boolean {
  const { outcome, pin } = interrupted?.status.progress ?? {};
  return outcome === undefined || isTakenBack(outcome) || pin?.value === true;
}
