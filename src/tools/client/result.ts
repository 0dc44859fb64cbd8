// How the revision in a workload has fared, for a pipeline that has just applied it. Pure.

import { isWorkloadOwner } from "../../apis/holders.ts";
import {
  latestRelease,
  namedWorkloads,
  openRelease,
  type Owner,
  requireReadable,
  workloadRefs,
} from "../../apis/owners.ts";
import { traitsOf } from "../../apis/registry.ts";
import { summarize } from "../../apis/summary.ts";
import { awaitsRelease } from "../../apis/workload-owners.ts";
import { type Deployment, DEPLOYMENT, type PodTemplate } from "../../core/kinds.ts";
import { type KubeObject, nameOf, sameKind } from "../../core/objects.ts";
import { byWhom } from "../../core/signature.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { detacherOf } from "../../release/acts.ts";
import { endedMessage } from "../../release/messages.ts";
import type { Release } from "../../release/schema.ts";
import { detachmentOf, PASSED, promotedText } from "../../release/shortcuts.ts";
import { viewOf } from "../../release/view.ts";
import { driverFor } from "../../workloads/drivers.ts";
import { isDetached, isHeld } from "../../workloads/holding/claim.ts";
import { isUnapproved, unapprovedOf } from "../../workloads/holding/note.ts";
import { isCaughtUp, replicasIn } from "../../workloads/owned-pods/pods.ts";
import { STATEFUL_SET_LIKE } from "../../workloads/profiles/built-in.ts";
import { layoutOf } from "../../workloads/profiles/known.ts";
import { type FieldPath, type Profile, readField } from "../../workloads/profiles/profile.ts";
import { templateHash } from "../../workloads/template.ts";
import { namesAre } from "./wording.ts";
import { requireWorkload } from "./workloads.ts";

export interface Result {
  result: "Succeeded" | "Failed" | "Pending";
  message: string;
  /** It has failed for a problem that the controller may be about to withdraw, as when a policy has just been made. */
  mayPass?: true;
  /** A hash of each workload's template, by name. Pass it back in to keep asking about the same templates. */
  templates: Record<string, string>;
}

type Verdict = Omit<Result, "templates">;

export function templateOf(workload: KubeObject, profile: Profile): PodTemplate {
  return readField<PodTemplate>(workload, profile.template) ?? {};
}

/** Whether the workload's template is the one that the release is about. */
export function isAtRelease(workload: KubeObject, release: Release): boolean {
  const target = release.spec.targets.find(({ uid }) => uid === workload.metadata.uid);
  return target !== undefined && driverFor(target, target.mechanism).isAt(workload, target.revision);
}

/** A KusionStack Rollout releases only those of its workloads that changed, so the others are left out. */
export function areAtRelease(workloads: KubeObject[], release: Release): boolean {
  const uids = release.spec.targets.map(({ uid }) => uid);
  const parts = workloads.filter(({ metadata }) => uids.includes(metadata.uid ?? ""));
  return parts.length > 0 && parts.every((workload) => isAtRelease(workload, release));
}

export function resultOf(snapshot: Snapshot, owner: Owner, asked: Result["templates"] = {}): Result {
  requireReadable(owner);
  const summary = summarize(owner);
  const named = namedWorkloads(owner);
  const workloads = (named.length > 0 ? named : workloadRefs(owner)).map((ref) =>
    requireWorkload(snapshot, ref),
  );
  const context = { owner, workloads, snapshot, reported: summary.message, problem: summary.problem };
  const templates = Object.fromEntries(
    workloads.map((each) => [each.metadata.name, templateHash(templateOf(each, layoutOf(each, snapshot)))]),
  );
  if (Object.entries(asked).every(([name, hash]) => templates[name] === hash))
    return { ...verdictOf(context), templates };
  const rejection = summary.release?.rejection;
  const message = rejection ? aborted(rejection) : "The template was replaced before its release ended";
  return { result: "Failed", message, templates: asked };
}

interface ResultContext {
  owner: Owner;
  /** None, if all are in member clusters. */
  workloads: KubeObject[];
  snapshot: Snapshot;
  /** The message in the owner's status. */
  reported: string;
  /** See `Summary.problem`. */
  problem?: string;
}

function verdictOf(context: ResultContext): Verdict {
  const { owner, workloads, reported, problem } = context;
  const open = openRelease(owner);
  const last = latestRelease(owner);
  const current = last && (workloads.length === 0 || areAtRelease(workloads, last)) ? last : undefined;
  const awaited = !open && workloads.some(isWorkloadOwner(owner.ref) ? awaitsRelease : isHeld);
  const rejection = last && !awaited ? rejectionIn(last, current !== undefined, workloads) : undefined;
  if (rejection !== undefined) return { result: "Failed", message: aborted(rejection) };
  if (open || awaited) return underWay(context, current !== undefined);
  const { ref, object, run } = owner;
  if (object && traitsOf(ref)?.owesMore?.({ object, run })) return { result: "Pending", message: reported };
  const verdict = rolledOut(context, current);
  const warns = problem !== undefined && verdict.result === "Succeeded";
  return warns ? { ...verdict, message: `${verdict.message}. ${reported}` } : verdict;
}

/** For a release that runs, or is due. `isCurrent`: the latest one is of the workloads' present templates. */
function underWay({ owner, reported, problem }: ResultContext, isCurrent: boolean): Verdict {
  const open = openRelease(owner);
  // No command mends these, so there is nobody to wait for.
  if (problem !== undefined && (isCurrent || !open))
    return { result: "Failed", message: `The update is held: ${problem}`, mayPass: true };
  const isAboutIt = open ? isCurrent || viewOf(open).outcome === "RolledBack" : isWorkloadOwner(owner.ref);
  // Otherwise the owner's message is about the revision before, or says why this one does not start.
  const message = isAboutIt ? reported : `The release of this revision has yet to begin. ${reported}`;
  return { result: "Pending", message };
}

function rejectionIn(release: Release, isCurrent: boolean, workloads: KubeObject[]): string | undefined {
  const { outcome, rejection } = viewOf(release);
  // Where an abort puts the stable template back, the release ends like a user's own rollback. The workload's note
  // tells the two apart. That of a workload in a member cluster cannot be read, so there the rejection stands.
  const isRestored = workloads.some((workload) => unapprovedOf(workload)?.restored);
  const takenBack =
    outcome === "RolledBack" && (isRestored || release.spec.targets.some(({ cluster }) => cluster));
  return takenBack || (isCurrent && outcome === "Aborted") ? rejection : undefined;
}

/** `release` is the ended release of the workloads' present templates, if there is one. */
function rolledOut(context: ResultContext, release: Release | undefined): Verdict {
  const { workloads, snapshot, reported } = context;
  const bypass = release ? wasLetGo(release) && endedMessage(release) : unrecordedBypass(context);
  if (bypass) return { result: "Failed", message: bypass };
  const { plan, targets = [] } = release?.spec ?? {};
  const outcome = release && viewOf(release).outcome;
  const short = targets.filter(
    ({ id }) => outcome === "Promoted" && plan?.endings.promotion.held?.includes(id),
  );
  const fault = workloads
    .filter(({ metadata }) => !short.some(({ uid }) => uid === metadata.uid))
    .map((workload) => rolloutFault(workload, layoutOf(workload, snapshot)))
    .find(Boolean);
  if (fault) return fault;
  if (workloads.length === 0 || short.length > 0)
    return { result: "Succeeded", message: release ? endedMessage(release) : reported };
  const names = workloads.map(nameOf);
  const rolled = `${namesAre(names)} rolled out`;
  if (!release || outcome !== "Promoted") return { result: "Succeeded", message: rolled };
  const how = promotedText(release);
  const passed = `${names.join(" and ")} ${how}, and ${names.length === 1 ? "is" : "are"} rolled out`;
  return { result: "Succeeded", message: how === PASSED ? passed : `${rolled}. Its release ${how}` };
}

/** Why the workloads did not go through the steps, where no Release says so. */
function unrecordedBypass({ workloads, snapshot }: ResultContext): string | undefined {
  const detached = workloads.find(isDetached);
  if (detached)
    return `${nameOf(detached)} got no steps, since it was detached${byWhom(detacherOf(detached))}`;
  // Deleting a KusionStack run deletes its Release too, and only the workload's note is left.
  const left = workloads.find((workload) => {
    const noted = unapprovedOf(workload);
    return noted?.left && isUnapproved(templateOf(workload, layoutOf(workload, snapshot)), noted);
  });
  return left && `The release of ${nameOf(left)} was let go, and its template stays held`;
}

/** Every BatchRelease ends by letting go. After its last batch, that is a success. */
function wasLetGo(release: Release): boolean {
  const { owner, plan } = release.spec;
  const { outcome, step, inPlaceSince } = viewOf(release);
  const isThrough =
    traitsOf(owner)?.endsByLettingGo && step === plan.steps.length && inPlaceSince !== undefined;
  return (
    outcome === "Abandoned" &&
    (!isThrough || plan.endings.letGo === "holds" || detachmentOf(release) !== undefined)
  );
}

function aborted(rejection: string): string {
  return `The revision is rejected: ${rejection}`;
}

/** As `kubectl rollout status`. The last pods roll after the hand-back, and a first version has no release at all. */
function rolloutFault(workload: KubeObject, profile: Profile): Verdict | undefined {
  const name = nameOf(workload);
  if (!isCaughtUp(profile, workload))
    return { result: "Pending", message: `Waiting for the controller of ${name}` };
  const wanted = replicasIn(profile, workload);
  const [pods, updated] = [countAt(workload, profile.status.pods), countAt(workload, profile.status.updated)];
  const available = availablePods(workload, profile) ?? updated;
  if (updated >= wanted && pods <= updated && available >= updated) return undefined;
  const conditions = sameKind(workload, DEPLOYMENT) ? (workload as Deployment).status?.conditions : [];
  if (conditions?.some(({ reason }) => reason === "ProgressDeadlineExceeded"))
    return { result: "Failed", message: `${name} has passed its progress deadline` };
  const old = Math.max(0, pods - updated);
  return {
    result: "Pending",
    message: `Waiting for ${name}: ${updated} of ${wanted} pods updated, ${available} available, ${old} old`,
  };
}

/** Undefined for a custom kind that reports no readiness. Its release has read that from the pods. */
function availablePods(workload: KubeObject, profile: Profile): number | undefined {
  // A Deployment has these fields where a StatefulSet does.
  const { availability, status } = sameKind(workload, DEPLOYMENT) ? STATEFUL_SET_LIKE : profile;
  if (!availability) return status.updatedReady ? countAt(workload, status.updatedReady) : undefined;
  const available = countAt(workload, availability.pods);
  if (countAt(workload, availability.minReadySeconds) > 0) return available;
  // A custom kind with no profile is read like a StatefulSet, and may report no available pods.
  return available || countAt(workload, "status.readyReplicas");
}

function countAt(workload: KubeObject, path: FieldPath): number {
  return readField<number>(workload, path) ?? 0;
}
