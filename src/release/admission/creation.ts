// What admission does to a workload that is made again, or restored, while a template of it is unapproved.

import { DEPLOYMENT, type Pod, type PodTemplate, ROLLOUT } from "../../core/kinds.ts";
import { type KubeObject, nameOf, sameKind } from "../../core/objects.ts";
import { resumeSurge } from "../../workloads/drivers/surge/created.ts";
import { isDetached, isStopped, labelWorkloadType, markHeld } from "../../workloads/holding/claim.ts";
import { putStableBack } from "../../workloads/holding/left-held.ts";
import {
  BY_POLICY,
  fingerprintOf,
  isUnapproved,
  LENT,
  LOST,
  markHeldFrom,
  markHeldFromOrphans,
  markUnapproved,
  type Unapproved,
  withUnnoted,
} from "../../workloads/holding/note.ts";
import { holdRuleFor } from "../../workloads/holding/rules-by-kind.ts";
import type { Held } from "../../workloads/holding/update.ts";
import { templateOf } from "../../workloads/lookup.ts";
import { templatesOf } from "../../workloads/pods/remains.ts";
import { profileFor } from "../../workloads/profiles/built-in.ts";
import { type Profile, readField } from "../../workloads/profiles/profile.ts";
import { isUpdate, type Target } from "../../workloads/target.ts";
import { CONTROLLER_REVISION_HASH, POD_TEMPLATE_HASH, sameTemplate } from "../../workloads/template.ts";
import type { Release } from "../schema.ts";
import { detachmentOf } from "../shortcuts.ts";
import type { CreationSetting } from "./admit.ts";

/**
 * With its old pods still there, the workload is held as an update would be. Without them no hold works, since
 * Kubernetes starts every missing pod from the template. An unapproved one then gives way to the stable one.
 */
export function holdCreation(workload: KubeObject, setting: CreationSetting): Held {
  const { holder, orphans, profile = profileFor(workload) } = setting;
  const template = templateOf(workload, profile);
  const brought = broughtBy(workload, template);
  const last = lastReleaseOf(workload, setting);
  const noted = brought ?? (last && notedIn(last, template, orphans)) ?? unholdableUpdate(workload, setting);
  const found = { template, noted, orphans, isRestored: brought !== undefined };
  if (!(noted ?? holder) || !mustWait(workload, found, profile)) return { object: workload, warnings: [] };

  const object = structuredClone(workload);
  markHeld(object, holder?.metadata.name);
  labelWorkloadType(object, labelAfter(last, profile));
  markUnapproved(object, noted);
  if (!noted) markStable(object, { ...found, replaced: replacedTemplate(workload, setting) }, last);
  // Without this mark, the template would pass for one that came after its Rollout had gone.
  else if (holder && hasEarlierNote(found)) markHeldFrom(object, {});
  const rule = holdRuleFor(workload, profile);
  rule.hold(object);

  const givesWay = noted && cannotBeHeld(found, podsNeeded(workload, profile), holder !== undefined);
  const starts = orphans.length === 0 && (givesWay === true || isStable(found));
  if (!resumeSurge(object, last?.target, orphans)) rule.holdCreated?.(object, { starts });
  if (!givesWay) return { object, warnings: [] };
  // A backup may bring canaries and routes too, so its workload waits for a release that removes them.
  return giveWay(object, profile, { ...noted, left: brought ? brought.left : true });
}

/** A Rollout's workload keeps the label for good, even if the Rollout is not in force. */
function labelAfter(last: Last | undefined, profile: Profile): string {
  if (last?.release.spec.policy) return BY_POLICY;
  return last && sameKind(last.release.spec.owner, ROLLOUT) ? profile.workloadType : LENT;
}

/** An update that a backup caught before its release began must not begin by itself: its guards may come later. */
function broughtBy(workload: KubeObject, template: PodTemplate | undefined): Unapproved | undefined {
  const noted = withUnnoted(workload, template);
  if (!noted) return undefined;
  const waits = noted.revision === "" ? noted.stableTemplate : noted.templates.length > 1;
  return { ...noted, fromBackup: true, rejection: waits ? LOST : noted.rejection };
}

/** The note for a workload that is made again between releases, with a new template that no hold would keep in. */
function unholdableUpdate(workload: KubeObject, setting: CreationSetting): Unapproved | undefined {
  const { holder, orphans, profile = profileFor(workload) } = setting;
  const isShort = holder && orphans.length < podsNeeded(workload, profile);
  const stableTemplate = isShort ? replacedTemplate(workload, setting) : undefined;
  return stableTemplate && { revision: "", stableRevision: "", templates: [], stableTemplate };
}

/** The template of most old pods, by their history. Undefined if any has the new workload's own. */
function replacedTemplate(workload: KubeObject, setting: CreationSetting): PodTemplate | undefined {
  const { profile = profileFor(workload) } = setting;
  const running = templatesOf(setting, profile);
  return running.some((each) => sameTemplate(each, templateOf(workload, profile))) ? undefined : running[0];
}

/** What a new workload meets of an earlier one of its name. */
interface Found {
  template?: PodTemplate;
  noted?: Unapproved;
  orphans: Pod[];
  /** It brings the note itself. */
  isRestored: boolean;
}

function mustWait(workload: KubeObject, found: Found, profile: Profile): boolean {
  const { template, noted, orphans, isRestored } = found;
  // A Handover sets the size of its instances, and holds no template.
  if (noted?.transfer || isDetached(workload)) return false;
  const rolls =
    orphans.length > 0 && !holdRuleFor(workload, profile).exemption({ old: workload, updated: workload });
  // Even the stable template waits, while a release has pods to take back in order. And a workload that is restored
  // with its hold on needs that mended, since a paused Deployment would start no pod.
  if (isStable(found)) return (!noted?.left || isStopped(workload)) && (rolls || isRestored);
  return rolls || (noted !== undefined && isUnapproved(template, noted));
}

function hasEarlierNote({ noted, isRestored }: Found): boolean {
  return noted?.left === true && !isRestored;
}

function isStable({ template, noted }: Found): boolean {
  return sameTemplate(template, noted?.stableTemplate);
}

/** Under a Rollout, a template that the note does not list has to wait for its steps too. */
function cannotBeHeld(found: Found, needed: number, isSteered: boolean): boolean {
  const { template, noted, orphans } = found;
  if (!noted?.stableTemplate || orphans.length >= needed) return false;
  return isUnapproved(template, noted) || (isSteered && !isStable(found));
}

function markStable(
  object: KubeObject,
  { template, orphans, replaced }: Found & { replaced?: PodTemplate },
  last: Last | undefined,
): void {
  const stable = last?.target.stableTemplate;
  if (replaced) markHeldFrom(object, replaced);
  // It may be no update at all, so nobody is to guess at an earlier revision.
  else if (orphans.every((pod) => runsImagesOf(pod, template))) markHeldFrom(object, template ?? {});
  else if (stable && orphans.some((pod) => runsImagesOf(pod, stable))) markHeldFrom(object, stable);
  else markHeldFromOrphans(object);
}

function runsImagesOf(pod: Pod, template: PodTemplate | undefined): boolean {
  return (template?.spec?.containers ?? []).every(({ image }) => hasImage(pod, image));
}

function hasImage({ spec }: Pod, image: string | undefined): boolean {
  return spec?.containers.some((each) => each.image === image) === true;
}

function giveWay(object: KubeObject, profile: Profile, noted: Unapproved): Held {
  const cause = noted.revision ? `${nameOf(object)} was made again in mid-release` : undefined;
  const rejection = noted.rejection ?? cause;
  putStableBack(object, profile, { ...noted, rejection });
  markHeldFrom(object, undefined);
  const retry = rejection === undefined ? "" : " and run `sluice retry`";
  const warning = `${nameOf(object)} is created with its stable template, since this one was not approved. To go on, apply it again${retry}`;
  return { object, warnings: [warning] };
}

interface Last {
  release: Release;
  target: Target;
}

/** The latest release of a workload of this name, if it brought a template. */
function lastReleaseOf(workload: KubeObject, { releases, cluster }: CreationSetting): Last | undefined {
  const [last] = releases
    .flatMap((release) => release.spec.targets.map((target) => ({ release, target })))
    .filter(
      ({ target }) =>
        target.cluster === cluster && sameKind(target, workload) && target.name === workload.metadata.name,
    )
    .toSorted((a, b) => (rankOf(a.release) < rankOf(b.release) ? 1 : -1));
  return last?.target.transfer || last?.target.scaleFrom !== undefined ? undefined : last;
}

/** The note that the release would have put on the workload. None if it left no template unapproved. */
function notedIn(last: Last, template: PodTemplate | undefined, orphans: Pod[]): Unapproved | undefined {
  const { outcome, rejection, handBack, endedAt } = last.release.status.progress;
  const isUnderWay = outcome === undefined || (outcome === "RolledBack" && !handBack);
  const isKeptOut = isUnderWay || (rejection !== undefined && !detachmentOf(last.release));
  if (!isKeptOut && !isStillHalfway(last, orphans)) return undefined;
  const { revision, stableRevision, stableTemplate } = last.target;
  const templates = keptOutBy(last.target, template);
  const isOutdated = hasMovedOn(last, orphans) && !templates.includes(fingerprintOf(template));
  if (endedAt !== undefined && (templates.length === 0 || isOutdated)) return undefined;
  return {
    revision,
    templates,
    rejection,
    left: endedAt === undefined ? undefined : true,
    guarded: last.release.status.guarding?.guards.length ? true : undefined,
    stableRevision,
    stableTemplate,
  };
}

/** A release of the stable revision keeps no template out. One that does not name its own may be about this one. */
function keptOutBy(target: Target, template: PodTemplate | undefined): string[] {
  const { revision, stableRevision, stableTemplate, fingerprint = fingerprintOf(template) } = target;
  const isUnchanged = stableTemplate
    ? fingerprint === fingerprintOf(stableTemplate)
    : revision === stableRevision;
  return isUnchanged ? [] : [fingerprint];
}

/** Whether the pods run neither of the release's revisions, so that its stable one is out of date. */
function hasMovedOn({ target: { stableTemplate, images = [] } }: Last, orphans: Pod[]): boolean {
  const isKnown = (pod: Pod): boolean =>
    runsImagesOf(pod, stableTemplate) || images.every((image) => hasImage(pod, image));
  return orphans.length > 0 && !orphans.some(isKnown);
}

/** The release stopped short of some pods, and those are still there. */
function isStillHalfway({ release, target }: Last, orphans: Pod[]): boolean {
  const { promotion, letGo } = release.spec.plan.endings;
  const { outcome } = release.status.progress;
  const leftHeld =
    outcome === "Promoted"
      ? promotion.held?.includes(target.id)
      : outcome === "Abandoned" && letGo === "holds";
  const { stableRevision } = target;
  const isStablePod = ({ metadata: { labels = {} } }: Pod): boolean =>
    [labels[POD_TEMPLATE_HASH], labels[CONTROLLER_REVISION_HASH]].includes(stableRevision);
  return leftHeld === true && isUpdate(target) && orphans.some(isStablePod);
}

function rankOf({ metadata, spec }: Release): string {
  return `${metadata.creationTimestamp} ${String(spec.sequence).padStart(10)}`;
}

/**
 * The pods that a hold needs to find. A paused Deployment starts none, and how many nodes a DaemonSet has is not
 * known yet. No number is enough for a kind whose current revision cannot be set back from the template.
 */
function podsNeeded(workload: KubeObject, profile: Profile): number {
  if (sameKind(workload, DEPLOYMENT) || profile.returnsAsLatest) return 1;
  if (!profile.revisions?.current) return Number.POSITIVE_INFINITY;
  return Math.max(1, readField<number>(workload, profile.replicas) ?? 1);
}
