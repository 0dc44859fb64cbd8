// The sweeper looks after workloads that have our marks, though no release runs and no Rollout will start one.

import type { Actions } from "../core/actions.ts";
import { REVIEWED } from "../core/keys.ts";
import { type Deployment, DEPLOYMENT, ROLLOUT } from "../core/kinds.ts";
import { CANARY_DEPLOYMENT, IN_PROGRESSING, WORKLOAD_TYPE } from "../core/kruise-keys.ts";
import { KUSIONSTACK_ROLLOUT } from "../core/kusionstack-keys.ts";
import { isDeleting, isOlder, type KubeObject, mark, nameOf, type ObjectRef } from "../core/objects.ts";
import { readable } from "../core/problem.ts";
import type { Snapshot } from "../core/snapshot.ts";
import { assuming, disown, edit, editVersion, type Write } from "../core/writes.ts";
import { GUARDED, isGuarded } from "../guards/coverage/label.ts";
import type { Environment } from "../release/environment.ts";
import { scaleHalfway } from "../release/held/halfway.ts";
import { handBack, noteWaiting } from "../release/held/hand-back.ts";
import { keepStable } from "../release/held/keep-stable.ts";
import { awaitsLatePods, evictLatePods } from "../release/lifecycle/recovery.ts";
import { isUnderRelease } from "../release/records.ts";
import { deleteCopy, isLastToServe } from "../workloads/drivers/copy/copies.ts";
import { isDeletedCopy, isOwnerlessCopy } from "../workloads/drivers/copy/leftovers.ts";
import { hasPolicy, isClaimed, isHeld, isHeldForNobody, isStopped } from "../workloads/holding/claim.ts";
import { maySlip, restoreIfSlipping } from "../workloads/holding/left-held.ts";
import {
  howToGoOn,
  isAnother,
  isInFlight,
  isLent,
  isLentByPolicy,
  isUnapproved,
  isUnnoted,
  markHeldFrom,
  markUnapproved,
  unapprovedOf,
  withUnnoted,
} from "../workloads/holding/note.ts";
import { findWorkload, templateOf } from "../workloads/lookup.ts";
import { profileFor } from "../workloads/profiles/built-in.ts";
import { learnedProfile } from "../workloads/profiles/learned.ts";
import { sameTemplate } from "../workloads/template.ts";
import { holderIn } from "./holders.ts";
import { isInForce, namesWorkload, workloadOf } from "./kruise/rollout/holder.ts";
import type { Rollout } from "./kruise/schema/rollout.ts";
import { boundBy, unbinding } from "./kusionstack/binding.ts";
import type { KusionStackRollout } from "./kusionstack/schema/rollout.ts";

export interface SweepKey extends ObjectRef {
  /** The state of the workload that called for the sweep. */
  news?: { uid?: string; resourceVersion?: string };
}

/**
 * A workload that a Rollout names is left to that Rollout's passes. Kruise Rollouts may have left a pin and
 * routes, which only a Release that takes over can undo in order.
 */
export function sweepWorkload({ news, ...ref }: SweepKey, environment: Environment): Actions {
  const { snapshot } = environment;
  const rollouts = snapshot.list<Rollout>({ ...ROLLOUT, namespace: ref.namespace });
  const workload = findWorkload(snapshot, ref);
  const { uid, resourceVersion = "" } = workload?.metadata ?? {};
  // The news may have come by another watch than the one that is read here.
  if (news && uid === news.uid && isOlder(resourceVersion, news.resourceVersion ?? "")) return {};
  if (workload && hasReceipt(workload)) return { writes: edit(workload, dropReceipt) };
  if (rollouts.some((rollout) => namesWorkload(rollout, ref))) return { done: true };
  if (!workload) return { done: true };
  if (isLooseCopy(workload)) return sweepCopy(workload as Deployment, snapshot);
  const swept = sweep(workload, environment);
  return swept.done && awaitsLatePods(workload) ? { writes: evictLatePods(workload, snapshot) } : swept;
}

/** Whether news of a workload calls for a sweep. A crash in the middle of one leaves nothing but fields that we own. */
export function needsSweep(workload: KubeObject, previous: KubeObject | undefined): boolean {
  // The passes of its policy look after it.
  if (hasPolicy(workload) && isHeld(workload)) return hasReceipt(workload);
  // The watch shows only metadata, and a hold slips in the status.
  if (maySlip(workload) || isLeftHalfway(workload)) return true;
  if (isLooseCopy(workload) || hasIdleLabel(workload) || hasReceipt(workload)) return true;
  return awaitsLatePods(workload) || changedHands(workload, previous);
}

function changedHands(workload: KubeObject, previous: KubeObject | undefined): boolean {
  if (previous && hasPolicy(previous) && !hasPolicy(workload)) return true;
  // Its KusionStack Rollout may have been removed by force while Sluice was down, or as it bound the workload.
  if (boundBy(workload) && !(previous && boundBy(previous))) return true;
  // Only its release was going to give up those fields, and the record of that may be lost.
  const isHandedBack = hasLentLabel(workload) && !isClaimed(workload);
  if (!hasPolicy(workload) && (!previous || isHandedBack) && disown(workload).length > 0) return true;
  return (
    (isMarked(workload) || isOutdated(workload)) &&
    workload.metadata.generation !== previous?.metadata.generation
  );
}

/** For a Rollout that has no release to run or to take over. */
export function sweepFor(rollout: Rollout, environment: Environment): Actions {
  // A kind that cannot be read must not keep its Rollout from being deleted.
  const actions = readable(() => {
    const workload = workloadOf(rollout, environment.snapshot);
    if (!workload || (isHeld(workload) && isInForce(rollout))) return {};
    // A sweep reads every Rollout of the namespace, which an idle one must not be woken by.
    const hasOldLabel = isGuarded(workload) && !isInForce(rollout);
    return isMarked(workload) || isOutdated(workload) || hasOldLabel || isDeleting(rollout)
      ? sweep(workload, environment)
      : {};
  });
  return actions ?? {};
}

function sweep(workload: KubeObject, environment: Environment): Actions {
  const { snapshot } = environment;
  const { namespace } = workload.metadata;
  const query = { ...ROLLOUT, namespace };
  const rollouts = snapshot.list<Rollout>(query);
  const bindersQuery = { ...KUSIONSTACK_ROLLOUT, namespace };
  const binders = snapshot.list<KusionStackRollout>(bindersQuery);
  const holder = holderIn(snapshot, workload);
  // The cache may not show an update that was held for the Rollout, and that only this label keeps held.
  if (!holder && isGuarded(workload) && !awaitsNote(workload) && !isUnderRelease(workload, snapshot))
    return { writes: editVersion(workload, (draft) => mark(draft, "labels", { [GUARDED]: undefined })) };
  // KusionStack's Rollout leaves a waiting update held when it goes, even by force.
  const binder = holder ? undefined : boundBy(workload);
  const isOrphaned = binder && !binders.some((each) => each.metadata.name === binder && !isDeleting(each));
  if (!isOrphaned && !isMarked(workload))
    return tidy(workload, ![undefined, workload].includes(holder), snapshot);
  // A policy may stop selecting the workload, and no news of the workload would tell.
  if (holder && isHeld(workload)) return holder === workload && !hasPolicy(workload) ? {} : { done: true };
  if (isUnderRelease(workload, snapshot)) return {};
  if (isOrphaned)
    return { writes: assuming({ query: bindersQuery, objects: binders }, unbinding({ workload }, snapshot)) };
  const writes = letThrough(workload, environment);
  if (!writes) {
    const message = leftHeld(workload);
    const disowning = disown(workload);
    if (disowning.length > 0) return { writes: disowning };
    return { notices: [{ about: workload, type: "Warning", reason: "LeftHeld", message }], done: true };
  }
  // Admission may have seen a Rollout that our cache has not.
  return writes.length > 0 ? { writes: assuming({ query, objects: rollouts }, writes) } : {};
}

/** Nothing watches a workload once its lent label is gone, so that goes last. */
function tidy(workload: KubeObject, hasHolder: boolean, snapshot: Snapshot): Actions {
  if (!hasHolder && isLeftHalfway(workload)) {
    const keeping = [...keepStable(workload, snapshot), ...scaleHalfway(workload, snapshot)];
    return { writes: keeping.length > 0 ? keeping : disown(workload) };
  }
  const isOurs = hasHolder || isClaimed(workload);
  const isSpent = !isOurs && hasIdleLabel(workload);
  if (isSpent && isUnderRelease(workload, snapshot)) return {};
  const writes = isOurs ? [] : disown(workload);
  if (writes.length > 0) return { writes };
  if (isSpent || isOutdated(workload)) return { writes: edit(workload, forget) };
  if (isOurs) return { done: true };
  const message = takenBack(workload);
  const notices = message && [
    { about: workload, type: "Warning" as const, reason: "TemplateRestored", message },
  ];
  return { ...(notices && { notices }), done: true };
}

/** As a BatchRelease, a Handover or a run leaves it when it is deleted: stopped, and with no mark of a hold. */
function isLeftHalfway(workload: KubeObject): boolean {
  return isStopped(workload) && !isClaimed(workload);
}

/** The label `guarded` has to stay until the workload's note says the same. */
function awaitsNote(workload: KubeObject): boolean {
  return isHeld(workload) && (!unapprovedOf(workload) || isUnnoted(workload));
}

function hasReceipt({ metadata }: KubeObject): boolean {
  return metadata.annotations?.[REVIEWED] !== undefined;
}

function dropReceipt(draft: KubeObject): void {
  mark(draft, "annotations", { [REVIEWED]: undefined });
  if (hasIdleLabel(draft) && !isMarked(draft)) forget(draft);
}

function isLooseCopy(workload: KubeObject): boolean {
  return isOwnerlessCopy(workload) || isDeletedCopy(workload);
}

/**
 * A restore may bring a canary after the release that would have removed it has ended. And a release that lets go
 * leaves its finalizer on one that is the last to serve.
 */
function sweepCopy(copy: Deployment, snapshot: Snapshot): Actions {
  const { namespace, labels = {} } = copy.metadata;
  const original = snapshot.get<Deployment>({
    ...DEPLOYMENT,
    namespace,
    name: labels[CANARY_DEPLOYMENT] ?? "",
  });
  if (!original || isUnderRelease(original, snapshot)) return {};
  const isSpare = isDeleting(copy)
    ? !isInFlight(original) && !isLastToServe(copy, original, snapshot)
    : unapprovedOf(original)?.left;
  return isSpare ? { writes: deleteCopy(copy) } : {};
}

/** For a workload that Sluice has given its stable template again. */
export function takenBack(workload: KubeObject): string | undefined {
  const { restored, rejection = "it was never approved" } = unapprovedOf(workload) ?? {};
  return (
    restored &&
    `${nameOf(workload)} has its stable template back (${rejection}), and the other is held if it is applied again`
  );
}

export function leftHeld(workload: KubeObject): string {
  return `${nameOf(workload)} stays held, since its template was not approved: ${howToGoOn(workload)}`;
}

/** Undefined if it has to stay held. Only a template that came after its release had let go is a plain update. */
function letThrough(workload: KubeObject, { snapshot, settings }: Environment): Write[] | undefined {
  const asWritten = (): Write[] => handBack(workload, snapshot, { unreleased: true });
  const noted = unapprovedOf(workload);
  // The API server holds every labelled workload while we are down, whether or not it has a Rollout.
  const isByChance = isHeldForNobody(workload) && !isUnnoted(workload);
  const keepsHold =
    (settings.keepPausedOnDeletion && !isByChance) || isGuarded(workload) || isLentByPolicy(workload);
  if (!isHeld(workload) || !(noted || keepsHold)) return asWritten();
  if (!noted) return noteWaiting(workload, snapshot) ?? asWritten();
  const profile = learnedProfile(workload, snapshot);
  const template = templateOf(workload, profile);
  if (isUnnoted(workload) && keepsHold)
    return edit(workload, (draft) => {
      markUnapproved(draft, withUnnoted(workload, template));
      markHeldFrom(draft, undefined);
    });
  if (!noted.left) return undefined;
  if (isUnapproved(template, noted)) return restoreIfSlipping(workload, profile ?? profileFor(workload));
  if (sameTemplate(template, noted.stableTemplate)) return asWritten();
  if (noted.restored)
    return edit(workload, (draft) => markUnapproved(draft, { ...noted, restored: undefined }));
  // After a BatchRelease or a Handover, the user updates the held workload and then makes the next one. So it waits.
  return isLent(workload) ? undefined : asWritten();
}

/** Whether a workload that was handed back has gone on to a template of which its note knows nothing. */
function isOutdated(workload: KubeObject): boolean {
  const noted = unapprovedOf(workload);
  const template = noted?.left && noted.restored && templateOf(workload);
  return noted !== undefined && template !== undefined && isAnother(template, noted);
}

/** A lent label that no release needs. Its release would have taken it off, but lost its record first. */
function hasIdleLabel(workload: KubeObject): boolean {
  return hasLentLabel(workload) && !unapprovedOf(workload);
}

function hasLentLabel(workload: KubeObject): boolean {
  return isLent(workload) || isLentByPolicy(workload);
}

function forget(draft: KubeObject): void {
  markUnapproved(draft, undefined);
  if (hasLentLabel(draft)) mark(draft, "labels", { [WORKLOAD_TYPE]: undefined });
}

/** Like `isHeld`, but also true for a detached workload. */
function isMarked({ metadata: { annotations = {} } }: KubeObject): boolean {
  return IN_PROGRESSING in annotations;
}
