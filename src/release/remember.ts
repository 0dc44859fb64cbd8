// Keeps a workload's own note of its release in step with the Release.

import { z } from "zod";
import { UNAPPROVED } from "../core/keys.ts";
import type { PodTemplate } from "../core/kinds.ts";
import { CONTROL_INFO } from "../core/kruise-keys.ts";
import type { KubeObject } from "../core/objects.ts";
import { sameJson } from "../core/values.ts";
import { edit, type Write } from "../core/writes.ts";
import { isGuarded } from "../guards/coverage/label.ts";
import { routing } from "../traffic/routing.ts";
import { isClaimed } from "../workloads/holding/claim.ts";
import {
  fingerprintOf,
  isInFlight,
  isUnapproved,
  isUnnoted,
  markHeldFrom,
  markUnapproved,
  type Unapproved,
  unapprovedOf,
} from "../workloads/holding/note.ts";
import { templateOf } from "../workloads/lookup.ts";
import { isUpdate, type Target } from "../workloads/target.ts";
import { sameTemplate } from "../workloads/template.ts";
import type { Routed } from "./network.ts";

const routedSchema = z.object({ routing: routing.optional(), sharedRouting: z.string().optional() });

interface Standing {
  target: Target;
  rejection?: string;
  guarded?: boolean;
  routed?: Routed;
  /** The release is letting go, and leaves the workload held. */
  leaves: boolean;
}

/** The write that has to land before any other move on the workload, if one is due. */
export function remember(workload: KubeObject, standing: Standing): Write[] {
  const { target } = standing;
  if (target.scaleFrom !== undefined || (target.transfer && !isUpdate(target))) return [];
  const note =
    standing.leaves && wasTakenBackByUser(workload, target) ? undefined : noteFor(workload, standing);
  if (note && sameJson(note, unapprovedOf(workload)) && !isUnnoted(workload)) return [];
  const noted = { ...workload, metadata: { name: workload.metadata.name } };
  markUnapproved(noted, note);
  if (noteOf(noted) === noteOf(workload) && !isUnnoted(workload)) return [];
  return edit(workload, (draft) => {
    markUnapproved(draft, note);
    markHeldFrom(draft, undefined);
  });
}

function noteFor(
  workload: KubeObject,
  { target, rejection, guarded, routed, leaves }: Standing,
): Unapproved | undefined {
  const { revision, stableRevision, stableTemplate, transfer } = target;
  const before = unapprovedOf(workload);
  const known = before?.stableRevision === stableRevision ? before : undefined;
  const template = templateOf(workload, target.profile);
  const isStable = isStableFor(target, template);
  const isLate = leaves && known && isWayOut(workload, target);
  const templates = new Set(known?.templates);
  if (!isStable && !isLate) templates.add(fingerprintOf(template));
  // A release of the stable revision keeps nothing out. Its note only tells a restore that it ran.
  if (leaves && !isUpdate(target) && templates.size === 0) return undefined;
  return {
    ...known,
    revision,
    templates: [...templates],
    rejection,
    left: leaves || undefined,
    restored: isStable ? known?.restored : undefined,
    guarded: guarded || isGuarded(workload) || known?.guarded,
    stableRevision,
    // A rollback in batches goes from an unfinished revision, which nothing may put back.
    stableTemplate: target.rollback ? undefined : stableTemplate,
    transfer,
    routed: toNote(routed),
  };
}

/** A template that comes after the release has let go, and that no Rollout has held, is the user's way out. */
export function isWayOut(workload: KubeObject, { revision, profile }: Target): boolean {
  const noted = unapprovedOf(workload);
  if (!noted?.left || noted.revision !== revision || isUnnoted(workload)) return false;
  return !isUnapproved(templateOf(workload, profile), noted);
}

/** Parsing drops the other fields, and puts these in one order, whoever wrote the Release last. */
function toNote(routed: Routed = {}): Routed | undefined {
  return (routed.routing ?? routed.sharedRouting) ? routedSchema.parse(routed) : undefined;
}

/** What a lost release steered. Once a release has dropped its claim, it has restored all that. */
export function notedRouted(workloads: KubeObject[]): Routed | undefined {
  return workloads
    .filter((workload) => isInFlight(workload) || workload.metadata.annotations?.[CONTROL_INFO] !== undefined)
    .map((workload) => routedSchema.safeParse(unapprovedOf(workload)?.routed).data)
    .find(Boolean);
}

/** The workload is handed back with a stable template that its user put there, so nothing is left to keep out. */
export function wasTakenBackByUser(workload: KubeObject, target: Target): boolean {
  if (target.transfer || isClaimed(workload) || unapprovedOf(workload)?.restored) return false;
  return sameTemplate(templateOf(workload, target.profile), target.stableTemplate);
}

function isStableFor(target: Target, template: PodTemplate | undefined): boolean {
  const fingerprint = fingerprintOf(template);
  const isReleased = (target.fingerprint ?? fingerprint) === fingerprint;
  return sameTemplate(template, target.stableTemplate) || (isReleased && !isUpdate(target));
}

function noteOf({ metadata }: KubeObject): string | undefined {
  return metadata.annotations?.[UNAPPROVED];
}
