// What admission does to an update of a workload: hold a new revision, and keep a running release intact.

import { DETACH, HELD_FROM, PAUSED_BY_USER, UNAPPROVED } from "../../core/keys.ts";
import { DEPLOYMENT } from "../../core/kinds.ts";
import {
  IN_PROGRESSING,
  ORIGINAL_DEPLOYMENT_STRATEGY,
  ROLLOUT_ID,
  WORKLOAD_TYPE,
} from "../../core/kruise-keys.ts";
import { BOUND_BY } from "../../core/kusionstack-keys.ts";
import { type Kind, type KubeObject, mark, nameOf, sameKind } from "../../core/objects.ts";
import { isDetached, isHeld, isStopped, markHeld } from "./claim.ts";
import { DEPLOYMENT_HOLD } from "../deployment/hold.ts";
import { EVICTION_HOLD } from "../drivers/eviction/hold.ts";
import { type HoldRule, profileRule, type Update } from "./rule.ts";
import { isWatchedAlone } from "./left-held.ts";
import { partitionHold } from "../drivers/partition/hold.ts";
import { notePause } from "./pause.ts";
import { CLONE_SET, DAEMON_SET, profileFor } from "../profiles/built-in.ts";
import { hasPartition, type Profile, readField, writeField } from "../profiles/profile.ts";
import { CLONE_SET_SETTINGS, keepSurge, SURGED_FOR } from "../drivers/surge/settings.ts";
import { sameTemplate } from "../template.ts";
import {
  HOW_TO_RELEASE,
  howToGoOn,
  isInFlight,
  isUnapproved,
  isUnnoted,
  markHeldFrom,
  unapprovedOf,
} from "./note.ts";

export interface Held {
  /** The update as it is to be stored. */
  object: KubeObject;
  warnings: string[];
}

export function holdRuleFor(kind: Kind, profile: Profile = profileFor(kind)): HoldRule<KubeObject> {
  if (sameKind(kind, DEPLOYMENT)) return DEPLOYMENT_HOLD;
  if (sameKind(kind, DAEMON_SET)) return EVICTION_HOLD;
  if (!hasPartition(profile)) return neverHeld(profile);
  return sameKind(kind, CLONE_SET) ? withSurge(partitionHold(profile)) : partitionHold(profile);
}

function neverHeld(profile: Profile): HoldRule<KubeObject> {
  const exemption = (): string => "its WorkloadProfile has no partition";
  return { ...profileRule(profile, []), annotations: [], exemption, hold() {}, correct() {} };
}

/** A CloneSet may be in a blue-green release, which takes over more of its fields. */
function withSurge(rule: HoldRule<KubeObject>): HoldRule<KubeObject> {
  return {
    ...rule,
    annotations: [...rule.annotations, ORIGINAL_DEPLOYMENT_STRATEGY, SURGED_FOR],
    fields: [...rule.fields, ...Object.values(CLONE_SET_SETTINGS)],
    correct(draft, update, newRevision) {
      rule.correct(draft, update, newRevision);
      keepSurge(draft, update, CLONE_SET_SETTINGS);
    },
  };
}

/**
 * Whether a release is running is read from the old object alone. The update may have lost our marks (a
 * replace), or brought back those of an earlier release (`kubectl rollout undo` copies a ReplicaSet's).
 */
export function holdUpdate(
  update: Update<KubeObject>,
  rollout: KubeObject | undefined,
  profile: Profile = profileFor(update.updated),
): Held {
  const { old, updated } = update;
  const rule = holdRuleFor(updated, profile);
  const newRevision = isNewRevision(update, rule);
  const asked = { update, rollout, profile, rule, newRevision };
  if (isDetached(updated)) return skipping(updated, asked, `the workload has the annotation ${DETACH}`);
  const isOurs = rollout !== undefined || isMarked(old);
  if (!isOurs && !isMarked(updated)) return { object: updated, warnings: [] };

  const object = structuredClone(updated);
  const labels = old.metadata.labels?.[WORKLOAD_TYPE] === undefined ? [] : [WORKLOAD_TYPE];
  if (isOurs) carryOver(old, object, "labels", [...labels, ...rule.labels]);
  carryOver(old, object, "annotations", [IN_PROGRESSING, UNAPPROVED, HELD_FROM, ...rule.annotations]);
  if (isMarkedByHand(asked)) carryOver(updated, object, "annotations", [IN_PROGRESSING]);
  if (isStopped(old)) {
    rule.correct(object, update, newRevision);
    if (outrunsController(asked)) return keepingOut(object, asked, "its controller has yet to see it");
  } else if (newRevision && (rollout || isKeptOut(asked))) {
    const exemption = rule.exemption(update) ?? unwatched(asked);
    if (exemption) return (isKeptOut(asked) ? keepingOut : skipping)(object, asked, exemption);
    markHeld(object, rollout?.metadata.name);
    rule.hold(object);
  }
  return marked(object, asked);
}

interface Asked {
  update: Update<KubeObject>;
  rollout?: KubeObject;
  profile: Profile;
  rule: HoldRule<KubeObject>;
  newRevision: boolean;
}

/** Kruise's clients ask so for steps that only label pods. A mark of an earlier release names its Rollout. */
function isMarkedByHand({ update: { old, updated }, rollout, newRevision }: Asked): boolean {
  const isNew = annotationOf(updated, IN_PROGRESSING)?.startsWith("{") === false && !isStopped(old);
  return isNew && rollout !== undefined && !newRevision;
}

/** Whether the update brings back a template that we have replaced with the stable one. */
function isKeptOut({ update: { old, updated }, rule }: Asked): boolean {
  const noted = unapprovedOf(old);
  return noted?.restored === true && isUnapproved(rule.template(updated), noted);
}

/** A workload that was created with its stable template starts every pod from the first that its controller finds. */
function outrunsController({ update: { old, updated }, profile, rule }: Asked): boolean {
  if (sameKind(old, DEPLOYMENT) || readField(old, profile.status.observedGeneration)) return false;
  return unapprovedOf(old)?.restored === true && !sameTemplate(rule.template(old), rule.template(updated));
}

/** Nothing would notice that its hold has stopped working. */
function unwatched({ update: { updated }, rollout }: Asked): string | undefined {
  return rollout || isWatchedAlone(updated) ? undefined : `a ${updated.kind} needs a Rollout for that`;
}

function skipping(object: KubeObject, { rollout, newRevision }: Asked, reason: string): Held {
  const warning = `Rollout ${rollout?.metadata.name} skips its steps for this update: ${reason}`;
  return { object, warnings: rollout && newRevision ? [warning] : [] };
}

/** No hold works here, and a rejection has to outlast that. */
function keepingOut(object: KubeObject, { update: { old }, profile }: Asked, reason: string): Held {
  writeField(object, profile.template, readField(old, profile.template));
  const warning = `${nameOf(old)} keeps its stable template, since this one was not approved and cannot be held: ${reason}`;
  return { object, warnings: [warning] };
}

/** Adds what a release, or the sweeper, needs to know of the update. */
function marked(object: KubeObject, { update, rollout, profile, rule, newRevision }: Asked): Held {
  const { old } = update;
  if (rollout && newRevision) {
    if (!isHeld(object)) markHeld(object, rollout.metadata.name);
    noteStable(object, old, rule);
  }
  notePause(object, update, profile, isStopped(old));
  // It tells the sweeper to leave the update held, should its KusionStack Rollout be removed by force.
  if (isHeld(object)) carryOver(old, object, "annotations", [BOUND_BY]);
  return { object, warnings: rollout ? [] : leftHeld(object, rule, newRevision) };
}

/** An id that stays the same exempts nothing: a manifest may keep one for good. */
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

/** A release that runs has a note of its own. */
function noteStable(draft: KubeObject, old: KubeObject, rule: HoldRule<KubeObject>): void {
  if (isInFlight(old) || isUnnoted(old)) return;
  markHeldFrom(draft, (!isStopped(old) && !unapprovedOf(old) && rule.template(old)) || {});
}

/** The warning for an update that no Rollout will release. */
function leftHeld(workload: KubeObject, rule: HoldRule<KubeObject>, newRevision: boolean): string[] {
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
