// The release of a Handover: an update in place, a move of pods between instances, or mere scaling.

import { ROLLOUT } from "../../../core/kinds.ts";
import { sum } from "../../../core/numbers.ts";
import { isDeleting, type KubeObject, nameOf, ownerReference, sameKind } from "../../../core/objects.ts";
import { attempt, Problem, readable } from "../../../core/problem.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import type { Context } from "../../../release/lifecycle/adapter.ts";
import { draftRelease, type NextRelease } from "../../../release/lifecycle/begin.ts";
import { hasLostRelease } from "../../../release/lifecycle/recovery.ts";
import { requireStart, type Started } from "../../../release/lifecycle/start.ts";
import { isOpen, isUnderRelease } from "../../../release/records.ts";
import type { Release } from "../../../release/schema.ts";
import { viewOf } from "../../../release/view.ts";
import { mechanismFor } from "../../../workloads/drivers.ts";
import { revisionOf } from "../../../workloads/drivers/handover/driver.ts";
import { type Instance, instanceOf } from "../../../workloads/drivers/handover/instance.ts";
import { claimantOf, isClaimed, isDetached, isHeld, isStopped } from "../../../workloads/holding/claim.ts";
import { isInFlight, unapprovedOf } from "../../../workloads/holding/note.ts";
import { findWorkload, templateOf } from "../../../workloads/lookup.ts";
import {
  replicasIn,
  reported,
  runs,
  type WorkloadPods,
  workloadPodsOf,
} from "../../../workloads/owned-pods/pods.ts";
import { isLive } from "../../../workloads/pods/readiness.ts";
import { builtInProfile, profileFor } from "../../../workloads/profiles/built-in.ts";
import { learnedProfile } from "../../../workloads/profiles/learned.ts";
import type { Profile } from "../../../workloads/profiles/profile.ts";
import { isUpdate, type Target, type Transfer } from "../../../workloads/target.ts";
import { sameTemplate } from "../../../workloads/template.ts";
import { holderOf } from "../../kruise/rollout/holder.ts";
import type { Rollout } from "../../kruise/schema/rollout.ts";
import { boundBy } from "../../kusionstack/binding.ts";
import { isAsRestored, isRestored, type Last, lastOf, lastRecord, notedLast } from "./last.ts";
import { handoverPlan } from "./plan.ts";
import type { Handover } from "./schema.ts";

export function isInPlace({ spec }: Handover): boolean {
  return spec.sourceName === spec.targetRef.name;
}

/** Whether the release is the one that the spec asks for. Its batches may have been edited since. */
export function isAskedFor(handover: Handover, target: Last["target"]): boolean {
  const { targetRef, sourceName, targetSize } = handover.spec;
  const { transfer } = target;
  if (!sameKind(target, targetRef) || target.name !== targetRef.name) return false;
  if (!transfer || isInPlace(handover)) return !transfer && isInPlace(handover);
  const source = transfer.givers[0]?.name;
  const sameSource = sourceName === undefined || source === undefined || source === sourceName;
  return sameSource && (targetSize ?? transfer.size) === transfer.size;
}

/** While no release is open: whether the target says that one is. */
export function hasLostRecord(handover: Handover, snapshot: Snapshot): boolean {
  const target = find(handover, handover.spec.targetRef.name, snapshot);
  return target !== undefined && hasLostRelease(target, snapshot);
}

/** Throws a `Problem` unless the release can begin. */
export function nextRelease(handover: Handover, context: Context, interrupted?: Release): NextRelease {
  const { snapshot, key } = context;
  const earlier = context.releases.map((each) => (interrupted && isOpen(each) ? interrupted : each));
  const workload = requireWorkload(handover, handover.spec.targetRef.name, snapshot);
  const start = isInPlace(handover)
    ? inPlace(handover, workload, interrupted, snapshot)
    : betweenInstances(handover, workload, earlier, snapshot);
  const { target } = start;
  const next: NextRelease = {
    owner: ownerReference(handover),
    id: target.revision,
    starts: [start],
    plan: handoverPlan(handover.spec, target),
    interrupted,
    lost: !lastRecord(handover, earlier) && isLost(handover) && !movesNothing(target),
  };
  // It throws if another release has one of the instances.
  draftRelease(next, context);
  const rollouts = (): Rollout[] => snapshot.list({ ...ROLLOUT, namespace: key.namespace });
  if (isHeld(workload) && (boundBy(workload) ?? holderOf(workload, rollouts())))
    throw new Problem(
      `An update of ${nameOf(workload)} is held for its Rollout, so Handover ${key.name} cannot release it`,
    );
  return next;
}

/** For one whose last release has no record. In place, the workload's own note tells of a release in flight. */
function isLost(handover: Handover): boolean {
  const { target, outcome } = notedLast(handover) ?? {};
  return isRestored(handover) || (target?.transfer !== undefined && !outcome && isAskedFor(handover, target));
}

function movesNothing({ transfer }: Target): boolean {
  return transfer?.givers.length === 0 && transfer.from === transfer.size;
}

/** While no release is open. What a lost one has left is taken back, even if the batches cannot be carried out. */
export function nextOrRecovery(handover: Handover, context: Context): NextRelease | undefined {
  const { snapshot } = context;
  const asked = attempt(() => (isUpToDate(handover, snapshot) ? undefined : nextRelease(handover, context)));
  if (!(asked instanceof Problem)) return asked;
  const { targetRef, sourceName, strategy } = handover.spec;
  const target = find(handover, targetRef.name, snapshot);
  if (!target || isDetached(target) || !isClaimed(target) || !unapprovedOf(target)) throw asked;
  const paused = { ...handover, spec: { targetRef, sourceName, strategy, paused: true } };
  // If that fails too, the user is told about the spec that they wrote.
  const next = readable(() => nextRelease(paused, context));
  if (!next || viewOf(draftRelease(next, context)).outcome !== "Aborted") throw asked;
  return next;
}

/**
 * Takes over from the open release, between the same workloads. With a spec that cannot be carried out it begins
 * paused, since only a release that runs can be aborted.
 */
export function nextAgain(handover: Handover, open: Release, context: Context): NextRelease {
  const asked = attempt(() => nextRelease(handover, context, open));
  if (!(asked instanceof Problem)) return asked;
  const [{ apiVersion, kind, name, transfer }] = open.spec.targets;
  const sourceName = transfer ? transfer.givers[0]?.name : name;
  const spec = { targetRef: { apiVersion, kind, name }, sourceName, strategy: transfer?.order, paused: true };
  return nextRelease({ ...handover, spec }, context, open);
}

/** Whether an instance that was to give its pods has been deleted and made again, and so has pods of no release. */
export function hasNewGiver(release: Release, snapshot: Snapshot): boolean {
  const { namespace } = release.metadata;
  const [target] = release.spec.targets;
  if (!target.transfer || viewOf(release).handBack) return false;
  return target.transfer.givers.some(({ apiVersion, kind, name, uid }) => {
    const workload = findWorkload(snapshot, { apiVersion, kind, namespace, name });
    if (!workload || workload.metadata.uid === uid || isDeleting(workload)) return false;
    return instanceOf(workload, profileFor(target), snapshot).size > 0;
  });
}

function find({ metadata, spec }: Handover, name: string, snapshot: Snapshot): KubeObject | undefined {
  const workload = findWorkload(snapshot, { ...spec.targetRef, namespace: metadata.namespace, name });
  return workload && !isDeleting(workload) ? workload : undefined;
}

function requireWorkload(handover: Handover, name: string, snapshot: Snapshot): KubeObject {
  const workload = find(handover, name, snapshot);
  if (!workload) throw new Problem(`Waiting for ${handover.spec.targetRef.kind} ${name} to be created`);
  return workload;
}

function startInPlace(workload: KubeObject, interrupted: Release | undefined, snapshot: Snapshot): Started {
  if (mechanismFor(workload, "partition") !== "partition")
    throw new Problem(
      `A ${workload.kind} has no partition, so it cannot be updated in place: name another one as the source, or use a Rollout`,
    );
  return requireStart({ workload, mechanism: "partition", interrupted }, snapshot);
}

/** Whether an update in place has nothing to release. */
function isUpToDate(handover: Handover, snapshot: Snapshot): boolean {
  if (!isInPlace(handover)) return false;
  const workload = requireWorkload(handover, handover.spec.targetRef.name, snapshot);
  const { settled, target } = startInPlace(workload, undefined, snapshot);
  return (
    (settled || isTakenBack(workload)) &&
    !hasStrays(workloadPodsOf(profileFor(target), workload, snapshot)) &&
    !awaitsHandBack(handover, workload, snapshot)
  );
}

function inPlace(
  handover: Handover,
  workload: KubeObject,
  interrupted: Release | undefined,
  snapshot: Snapshot,
): Started {
  const start = startInPlace(workload, interrupted, snapshot);
  const replicas = replicasIn(profileFor(start.target), workload);
  // Its template counts as the stable one, so not even an abort would keep it from the other pods.
  if (isAsRestored(handover) && !isUpdate(start.target) && !isClaimed(workload))
    throw new Problem(
      `A restore has brought ${nameOf(workload)} pods of another revision: edit the Handover to replace them in batches, or apply the template that is wanted`,
    );
  const { targetSize } = handover.spec;
  if ((targetSize ?? replicas) !== replicas)
    throw new Problem(`spec.targetSize: an update in place keeps the size, which is ${replicas}`);
  // A release in flight waits at 0, and so does the one that follows it.
  return {
    ...start,
    target: { ...start.target, replicas: replicas || (interrupted?.spec.targets[0].replicas ?? 0) },
  };
}

/** Whether the workload is still claimed for the Handover, whose release was lost as it let go. */
function awaitsHandBack({ metadata }: Handover, workload: KubeObject, snapshot: Snapshot): boolean {
  return (
    claimantOf(workload)?.uid === metadata.uid && !isDetached(workload) && !isUnderRelease(workload, snapshot)
  );
}

/** An earlier release has put the stable template back, and is over. */
function isTakenBack(workload: KubeObject): boolean {
  const noted = unapprovedOf(workload);
  return !isStopped(workload) && sameTemplate(templateOf(workload), noted?.stableTemplate);
}

/** A release that was let go of may have left pods that the stable template, applied again, has yet to replace. */
function hasStrays(owned: WorkloadPods): boolean {
  const counted = reported(owned, "pods") > reported(owned, "updated");
  return counted && owned.pods.some((pod) => isLive(pod) && !runs(owned, pod, owned.latest));
}

function betweenInstances(
  handover: Handover,
  workload: KubeObject,
  earlier: Release[],
  snapshot: Snapshot,
): Started {
  const profile = scalingProfile(workload, snapshot);
  const { targetSize, strategy: order = "IncreaseFirst" } = handover.spec;
  const from = instanceOf(workload, profile, snapshot).size;
  const { start, before, unfinished } = recall(handover, workload, earlier, snapshot);
  const givers = giversOf(handover, before, profile, snapshot).map((giver) =>
    instanceOf(giver, profile, snapshot),
  );
  const [source] = givers;

  if (!source || givers.every(({ size }) => size === 0)) {
    // After an abort, swapping source and target names a source that has no pod left.
    const size = targetSize ?? unfinished?.size;
    if (size === undefined)
      throw new Problem("There is no source with pods: give spec.sourceName, or spec.targetSize to scale");
    const transfer: Transfer = { size, from, givers: [], back: from, order };
    return { ...start, target: { ...start.target, transfer } };
  }
  const size = targetSize ?? unfinished?.size ?? source.size;
  if (!unfinished && size < source.size)
    throw new Problem(
      `spec.targetSize: ${size} is below the ${source.size} pods of ${nameOf(source.workload)}; scale that down first`,
    );
  const serving = Math.min(size, from + sum(givers.map((giver) => giver.size)));
  const back = Math.max(source.size, unfinished?.back ?? serving);
  const transfer: Transfer = { size, from, givers: givers.map(entryOf), back, order };
  const stableRevision = revisionOf(source.workload, profile);
  return { ...start, target: { ...start.target, stableRevision, transfer } };
}

/** The release before, by its record or by what the Handover or its target has noted of it. */
interface Before extends Omit<Last, "uid"> {
  /** A source that is missing may yet be restored. */
  lost?: boolean;
}

function recall(
  handover: Handover,
  workload: KubeObject,
  earlier: Release[],
  snapshot: Snapshot,
): { start: Started; before?: Before; unfinished?: Transfer } {
  const record = lastRecord(handover, earlier);
  const interrupted = record && isOpen(record) ? record : undefined;
  const found = requireStart({ workload, mechanism: "handover", interrupted }, snapshot);
  const noted = unapprovedOf(workload);
  // While a release is open, a note that says so is no sign of a lost record.
  const start = found.rejection && interrupted ? { ...found, rejection: noted?.rejection } : found;
  const last = lastOf(handover, earlier);
  const lost = !interrupted && (isInFlight(workload) || isRestored(handover));
  if (last && !last.outcome) return { start, before: { ...last, lost }, unfinished: last.target.transfer };
  const isNews = !last || !noted?.left || (!record && last.target.name === workload.metadata.name);
  if (noted?.transfer && isNews) {
    const before = { target: { ...found.target, transfer: noted.transfer }, lost };
    return { start, before, unfinished: noted.transfer };
  }
  return { start, before: last && { ...last, lost } };
}

function scalingProfile(workload: KubeObject, snapshot: Snapshot): Profile {
  const profile = learnedProfile(workload, snapshot) ?? builtInProfile(workload);
  if (!profile)
    throw new Problem(`Sluice does not know how to scale a ${workload.kind}: add a WorkloadProfile`);
  if (!profile.replicas.startsWith("spec.")) throw new Problem(`A ${workload.kind} has no replicas to set`);
  return profile;
}

/** The source, and then whatever else an unfinished release has left with pods. */
function giversOf(
  handover: Handover,
  last: Before | undefined,
  profile: Profile,
  snapshot: Snapshot,
): KubeObject[] {
  const { sourceName, targetRef } = handover.spec;
  const before = last?.target;
  const earlier = before && sameKind(before, targetRef) ? [...(before.transfer?.givers ?? []), before] : [];
  const left = earlier
    .filter(({ name }) => name !== targetRef.name && name !== sourceName)
    .flatMap(({ name }) => find(handover, name, snapshot) ?? [])
    .filter((workload) => replicasIn(profile, workload) > 0);
  // A source that has given all its pods may have been deleted since.
  const promoted = last?.outcome === "Promoted";
  const spent = before?.name === targetRef.name && promoted;
  const lostSource = last?.lost ? (promoted ? before : earlier[0])?.name : undefined;
  if (sourceName === undefined && lostSource !== undefined) requireWorkload(handover, lostSource, snapshot);
  if (sourceName === undefined || (spent && !find(handover, sourceName, snapshot))) return left;
  return [requireWorkload(handover, sourceName, snapshot), ...left];
}

function entryOf({ workload, size }: Instance): Transfer["givers"][number] {
  return { ...ownerReference(workload), size };
}
