// The note on a workload: which of its templates were not approved, and which one is stable. If the Release is lost,
// the note leads back to the stable pods.

import { z } from "zod";
import { annotationReader, isObject, readJson } from "../../core/json.ts";
import { HELD_FROM, UNAPPROVED } from "../../core/keys.ts";
import type { PodTemplate } from "../../core/kinds.ts";
import { WORKLOAD_TYPE } from "../../core/kruise-keys.ts";
import { bytesOf } from "../../core/limits.ts";
import { type KubeObject, mark } from "../../core/objects.ts";
import { oncePerObject } from "../../core/values.ts";
import { profileFor } from "../profiles/built-in.ts";
import { readField } from "../profiles/profile.ts";
import type { Transfer } from "../target.ts";
import { sameTemplate, templateHash } from "../template.ts";

/** All of an object's annotations share 256 KiB. Past this, the workload's own history has to keep the template. */
const LARGEST_TEMPLATE = 64 * 1024;
const MOST_TEMPLATES = 10;
const ORPHANS = "orphans";
const RESTARTED_AT = "kubectl.kubernetes.io/restartedAt";

const schema = z.object({
  /** The revision under release. */
  revision: z.string(),
  /** The fingerprints of the templates that were held since the stable one. */
  templates: z.array(z.string()),
  rejection: z.string().optional(),
  /** The release let go on purpose, so its record is not lost. */
  left: z.literal(true).optional(),
  /** Sluice, and not the user, put the stable template back. Their next apply may bring the other again. */
  restored: z.literal(true).optional(),
  /** The workload was created with this note. The rest of its backup may come at any time. */
  fromBackup: z.literal(true).optional(),
  /** A guard covered the release, so detaching the workload is an override. The API server reads this. */
  guarded: z.literal(true).optional(),
  stableRevision: z.string(),
  stableTemplate: z.custom<PodTemplate>(isObject).optional(),
  transfer: z.custom<Transfer>(isObject).optional(),
  /** The Service and routes that the release steers. Its owner may name others by the time that it is lost. */
  routed: z.unknown().optional(),
});

export const LOST = "the record of its release was lost, as in a restore";

export type Unapproved = z.infer<typeof schema>;

export const unapprovedOf = annotationReader(UNAPPROVED, schema);

export function markUnapproved(draft: KubeObject, unapproved: Unapproved | undefined): void {
  const text = unapproved && JSON.stringify(schema.parse(withinLimits(unapproved)));
  mark(draft, "annotations", { [UNAPPROVED]: text });
}

function withinLimits(unapproved: Unapproved): Unapproved {
  const { templates, stableTemplate } = unapproved;
  return {
    ...unapproved,
    templates: templates.slice(-MOST_TEMPLATES),
    stableTemplate: ifSmall(stableTemplate),
  };
}

function ifSmall(template: PodTemplate | undefined): PodTemplate | undefined {
  return template && bytesOf(template) <= LARGEST_TEMPLATE ? template : undefined;
}

/** Saves the stable template until a release writes the note. Admission cannot, since it knows no revision's name. */
export function markHeldFrom(draft: KubeObject, stable: PodTemplate | undefined): void {
  mark(draft, "annotations", { [HELD_FROM]: stable && JSON.stringify(ifSmall(stable) ?? {}) });
}

/** For a workload that is made again over its old pods. They run the stable template, which is not known. */
export function markHeldFromOrphans(draft: KubeObject): void {
  mark(draft, "annotations", { [HELD_FROM]: ORPHANS });
}

export function isHeldFromOrphans({ metadata }: KubeObject): boolean {
  return metadata.annotations?.[HELD_FROM] === ORPHANS;
}

/** Whether the template was held for a Rollout, and no note says so yet. */
export function isUnnoted({ metadata }: KubeObject): boolean {
  return metadata.annotations?.[HELD_FROM] !== undefined;
}

/** The template that the workload had when admission held it, until a release begins. */
export function heldFrom({ metadata }: KubeObject): PodTemplate | undefined {
  const from = readJson(metadata.annotations?.[HELD_FROM], z.custom<PodTemplate>(isObject));
  return from?.spec && from;
}

/** The stable template, as far as the workload itself remembers it. */
export function notedStable(workload: KubeObject): PodTemplate | undefined {
  return unapprovedOf(workload)?.stableTemplate ?? heldFrom(workload);
}

/** The note as it should be. A template that admission has just held may not be in its list yet. */
export function withUnnoted(workload: KubeObject, template: PodTemplate | undefined): Unapproved | undefined {
  const noted = unapprovedOf(workload);
  // A release of the stable revision lists no template, and still holds any other.
  const tellsApart = noted && (noted.templates.length > 0 || noted.stableTemplate);
  const holds = tellsApart && !noted.transfer && !(noted.left && noted.restored);
  if (!isUnnoted(workload) && !holds) return noted;
  const stableTemplate = notedStable(workload);
  const base = noted ?? { revision: "", stableRevision: "", templates: [], left: true, stableTemplate };
  return withTemplate(base, template, stableTemplate);
}

/** The note, with the template among the unapproved ones unless it is the stable one. */
export function withTemplate(
  noted: Unapproved,
  template: PodTemplate | undefined,
  stable = noted.stableTemplate,
): Unapproved {
  const waiting = sameTemplate(template, stable) ? [] : [fingerprintOf(template)];
  return { ...noted, templates: [...new Set([...noted.templates, ...waiting])] };
}

/** Goes with every write that puts the stable template back. */
export function markRestored(draft: KubeObject): void {
  const unapproved = unapprovedOf(draft);
  if (unapproved) markUnapproved(draft, { ...unapproved, restored: true });
}

/** The annotation goes at hand-back, unless the user's manifest still has the unapproved template. */
export function forgetUnapproved(draft: KubeObject): void {
  const unapproved = unapprovedOf(draft);
  const template = readField<PodTemplate>(draft, profileFor(draft).template);
  // If the stable template was put back before any release began, the note names no revision.
  const isUpdate = ({ revision, stableRevision }: Unapproved): boolean =>
    revision !== stableRevision || revision === "";
  const isKeptOut = (noted: Unapproved): boolean =>
    !template || (sameTemplate(template, noted.stableTemplate) && isUpdate(noted));
  const stays = unapproved?.restored && isKeptOut(unapproved);
  markUnapproved(draft, stays ? { ...unapproved, left: true } : undefined);
}

/** Whether the annotation says that a release is running. With no Release to show for it, that record is lost. */
export function isInFlight(workload: KubeObject): boolean {
  const unapproved = unapprovedOf(workload);
  return unapproved !== undefined && !unapproved.left;
}

export function isUnapproved(template: PodTemplate | undefined, { templates }: Unapproved): boolean {
  return templates.includes(fingerprintOf(template));
}

/** Neither an unapproved template nor the stable one. */
export function isAnother(template: PodTemplate | undefined, unapproved: Unapproved): boolean {
  return !isUnapproved(template, unapproved) && !sameTemplate(template, unapproved.stableTemplate);
}

/** `kubectl rollout restart` changes the template, and does not make it another version. */
export function fingerprintOf(template: PodTemplate = {}): string {
  return fingerprintOnce(template);
}

const fingerprintOnce = oncePerObject((template: PodTemplate) => {
  const { [RESTARTED_AT]: _time, ...annotations } = template.metadata?.annotations ?? {};
  return templateHash({ ...template, metadata: { ...template.metadata, annotations } });
});

/** The `workload-type` that a release lends to a workload with no Rollout, so that admission sees its updates. */
export const LENT = "in-release";

export function isLent({ metadata }: KubeObject): boolean {
  return metadata.labels?.[WORKLOAD_TYPE] === LENT;
}

/** The `workload-type` of a workload with a policy, only while it is held. Removing the policy then frees nothing. */
export const BY_POLICY = "by-policy";

export function isLentByPolicy({ metadata }: KubeObject): boolean {
  return metadata.labels?.[WORKLOAD_TYPE] === BY_POLICY;
}

/** The end of a warning, for a workload that stays held even if it gets another template. */
export const HOW_TO_RELEASE = "create a Rollout, a BatchRelease or a Handover for it, or run `sluice detach`";

export function howToGoOn(workload: KubeObject): string {
  return isLent(workload) ? HOW_TO_RELEASE : HOW_TO_GO_ON;
}

/** The end of a warning, for a workload whose Rollout has gone. */
export const HOW_TO_GO_ON =
  "apply another template; or give it a policy or a Rollout, and run `sluice retry`; or run `sluice detach` to finish or revert";
