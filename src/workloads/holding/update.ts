// What admission does to an update of a workload: hold a new revision, and keep a running release intact.

import { DETACH, HELD_FROM, PAUSED_BY_USER, UNAPPROVED } from "../../core/keys.ts";
import { DEPLOYMENT } from "../../core/kinds.ts";
import { IN_PROGRESSING, ROLLOUT_ID, WORKLOAD_TYPE } from "../../core/kruise-keys.ts";
import { BOUND_BY } from "../../core/kusionstack-keys.ts";
import { type KubeObject, mark, nameOf, sameKind } from "../../core/objects.ts";
import { profileFor } from "../profiles/built-in.ts";
import { type Profile, readField, writeField } from "../profiles/profile.ts";
import { sameTemplate } from "../template.ts";
import { isDetached, isHeld, isStopped, markHeld } from "./claim.ts";
import { isWatchedAlone } from "./left-held.ts";
import {
  HOW_TO_RELEASE,
  howToGoOn,
  isInFlight,
  isUnapproved,
  isUnnoted,
  markHeldFrom,
  unapprovedOf,
} from "./note.ts";
import { notePause } from "./pause.ts";
import type { HoldRule, Update } from "./rule.ts";
import { holdRuleFor } from "./rules-by-kind.ts";

export interface Held {
  /** The update as it is to be stored. */
  object: KubeObject;
  warnings: string[];
}

/**
 * Whether a release is running is read from the old object alone. `kubectl replace` drops our marks from the update,
 * and `kubectl rollout undo` brings back those of an earlier release, which it copies from a ReplicaSet.
 */
export function holdUpdate(
  update: Update<KubeObject>,
  rollout: KubeObject | undefined,
  profile: Profile = profileFor(update.updated),
): Held {
  const { old, updated } = update;
  const rule = holdRuleFor(updated, profile);
  const newRevision = isNewRevision(update, rule);
  const review = { update, rollout, profile, rule, newRevision };
  if (isDetached(updated)) return skipSteps(updated, review, `the workload has the annotation ${DETACH}`);
  const isOurs = rollout !== undefined || isMarked(old);
  if (!isOurs && !isMarked(updated)) return { object: updated, warnings: [] };

  const object = structuredClone(updated);
  const labels = old.metadata.labels?.[WORKLOAD_TYPE] === undefined ? [] : [WORKLOAD_TYPE];
  if (isOurs) carryOver(old, object, "labels", [...labels, ...rule.labels]);
  carryOver(old, object, "annotations", [IN_PROGRESSING, UNAPPROVED, HELD_FROM, ...rule.annotations]);
  if (isMarkedByHand(review)) carryOver(updated, object, "annotations", [IN_PROGRESSING]);
  if (interruptsRecreate(review)) return keepOut(object, review, "its stable pods are about to start");
  if (isStopped(old)) {
    rule.correct(object, update, newRevision);
    if (outrunsController(review)) return keepOut(object, review, "its controller has yet to see it");
  } else if (newRevision && (rollout || isKeptOut(review))) {
    const exemption = rule.exemption(update) ?? unwatched(review);
    if (exemption) return (isKeptOut(review) ? keepOut : skipSteps)(object, review, exemption);
    markHeld(object, rollout?.metadata.name);
    rule.hold(object);
  }
  return annotate(object, review);
}

interface Review {
  update: Update<KubeObject>;
  rollout?: KubeObject;
  profile: Profile;
  rule: HoldRule<KubeObject>;
  newRevision: boolean;
}

/**
 * Kruise's clients set `in-progressing` by hand, to run steps that only label pods. Theirs is plain text, while one
 * that is left from an earlier release is JSON.
 */
function isMarkedByHand({ update: { old, updated }, rollout, newRevision }: Review): boolean {
  const isNew = annotationOf(updated, IN_PROGRESSING)?.startsWith("{") === false && !isStopped(old);
  return isNew && rollout !== undefined && !newRevision;
}

/** Whether the update brings back a template that we have replaced with the stable one. */
function isKeptOut({ update: { old, updated }, rule }: Review): boolean {
  const noted = unapprovedOf(old);
  return noted?.restored === true && isUnapproved(rule.template(updated), noted);
}

/**
 * Whether the template changes before the workload's controller has seen the stable one that admission gave it. The
 * controller would start every pod from the new template, whatever the partition says.
 */
function outrunsController({ update: { old, updated }, profile, rule }: Review): boolean {
  if (sameKind(old, DEPLOYMENT) || readField(old, profile.status.observedGeneration)) return false;
  return unapprovedOf(old)?.restored === true && !sameTemplate(rule.template(old), rule.template(updated));
}

/** Whether a `Recreate` is on its way back. Pausing it between the two revisions would start the rejected one again. */
function interruptsRecreate(review: Review): boolean {
  const { old } = review.update;
  const isRunning = readField(old, "spec.strategy.type") === "Recreate" && !readField(old, "spec.paused");
  return sameKind(old, DEPLOYMENT) && isHeld(old) && isRunning && isKeptOut(review);
}

/** Why this kind cannot be held with no Rollout, if so. Nothing would notice when its hold stops working. */
function unwatched({ update: { updated }, rollout }: Review): string | undefined {
  return rollout || isWatchedAlone(updated) ? undefined : `a ${updated.kind} needs a Rollout for that`;
}

function skipSteps(object: KubeObject, { rollout, newRevision }: Review, reason: string): Held {
  const holder = rollout && sameKind(rollout, object) ? nameOf(object) : `Rollout ${rollout?.metadata.name}`;
  const warning = `${holder} skips its steps for this update: ${reason}`;
  return { object, warnings: rollout && newRevision ? [warning] : [] };
}

/** Where no hold would work, an unapproved template is not stored at all. */
function keepOut(object: KubeObject, { update: { old }, profile }: Review, reason: string): Held {
  writeField(object, profile.template, readField(old, profile.template));
  const warning = `${nameOf(old)} keeps its stable template, since this one was not approved and cannot be held: ${reason}`;
  return { object, warnings: [warning] };
}

/** Adds what a release, or the sweeper, needs to know of the update. */
function annotate(object: KubeObject, { update, rollout, profile, rule, newRevision }: Review): Held {
  const { old } = update;
  if (rollout && newRevision) {
    if (!isHeld(object)) markHeld(object, rollout.metadata.name);
    noteStable(object, old, rule);
  }
  notePause(object, update, profile, isStopped(old));
  // It tells the sweeper to leave the update held, should its KusionStack Rollout be removed by force.
  if (isHeld(object)) carryOver(old, object, "annotations", [BOUND_BY]);
  return { object, warnings: rollout ? [] : warnLeftHeld(object, rule, newRevision) };
}

/** A new template is a new revision even under the same `rollout-id`, since a manifest may never change its id. */
function isNewRevision({ old, updated }: Update<KubeObject>, rule: HoldRule<KubeObject>): boolean {
  const id = annotationOf(updated, ROLLOUT_ID);
  const newId = id !== undefined && id !== annotationOf(old, ROLLOUT_ID);
  return newId || !sameTemplate(rule.template(old), rule.template(updated));
}

function isMarked(workload: KubeObject): boolean {
  return [IN_PROGRESSING, UNAPPROVED, HELD_FROM, PAUSED_BY_USER].some(
    (key) => annotationOf(workload, key) !== undefined,
  );
}

/** Saves the template that the update replaces, unless a running release or an earlier update has done so. */
function noteStable(draft: KubeObject, old: KubeObject, rule: HoldRule<KubeObject>): void {
  if (isInFlight(old) || isUnnoted(old)) return;
  markHeldFrom(draft, (!isStopped(old) && !unapprovedOf(old) && rule.template(old)) || {});
}

/** The warning for an update that no Rollout will release. */
function warnLeftHeld(workload: KubeObject, rule: HoldRule<KubeObject>, newRevision: boolean): string[] {
  const unapproved = unapprovedOf(workload);
  if (!unapproved || !isStopped(workload)) return [];
  if (isHeld(workload)) {
    return isUnapproved(rule.template(workload), unapproved)
      ? [
          `${nameOf(workload)} stays held, since this template was never approved. To go on, ${howToGoOn(workload)}`,
        ]
      : [];
  }
  return newRevision && unapproved.left
    ? [`${nameOf(workload)} stays held, as its last release left it. To go on, ${HOW_TO_RELEASE}`]
    : [];
}

function annotationOf({ metadata }: KubeObject, key: string): string | undefined {
  return metadata.annotations?.[key];
}

function carryOver(
  old: KubeObject,
  draft: KubeObject,
  field: "labels" | "annotations",
  keys: string[],
): void {
  mark(draft, field, Object.fromEntries(keys.map((key) => [key, old.metadata[field]?.[key]])));
}
