// Finding, making and writing Release objects.

import { HAND_BACK, RELEASE_OWNER } from "../core/keys.ts";
import { RELEASE, ROLLOUT } from "../core/kinds.ts";
import { KUSIONSTACK_ROLLOUT } from "../core/kusionstack-keys.ts";
import { derivedName, labelValue } from "../core/names.ts";
import {
  type Kind,
  type KubeObject,
  type ObjectRef,
  ownerReference,
  type OwnerReference,
  sameKind,
  setFinalizer,
} from "../core/objects.ts";
import { Problem } from "../core/problem.ts";
import type { Snapshot } from "../core/snapshot.ts";
import { sameJson } from "../core/values.ts";
import { asStored, editTo, type Write } from "../core/writes.ts";
import type { Progress } from "../engine/progress.ts";
import { obeyLast } from "./obeying.ts";
import { withPhase } from "./phase.ts";
import { type Release, type ReleaseSpec, STATE_VERSION } from "./schema.ts";
import { requireRoom } from "./size.ts";

/** The releases made for an object of this name, oldest first. The object itself may be gone. */
export function releasesOf(snapshot: Snapshot, owner: ObjectRef): Release[] {
  const selector = { matchLabels: { [RELEASE_OWNER]: labelValue(owner.name) } };
  const releases = snapshot
    .list<Release>({ ...RELEASE, namespace: owner.namespace, selector })
    .filter(({ spec }) => sameKind(spec.owner, owner) && spec.owner.name === owner.name)
    .toSorted((a, b) => a.spec.sequence - b.spec.sequence);
  const unreadable = releases.find((release) => !isReadable(release));
  if (!unreadable) return releases;
  throw new Problem(
    `Release ${unreadable.metadata.name} is stored in format ${unreadable.status.stateVersion}, which this version of Sluice cannot read, so it stays as it is: run the newer version again`,
  );
}

export function releasesBefore({ metadata, spec }: Release, snapshot: Snapshot): Release[] {
  const all = releasesOf(snapshot, { ...spec.owner, namespace: metadata.namespace });
  return all.filter((other) => other.spec.sequence < spec.sequence);
}

export function isReadable({ status }: Release): boolean {
  return status.stateVersion === STATE_VERSION;
}

/** One that we cannot read may be running. */
export function isOpen(release: Release): boolean {
  return !isReadable(release) || release.status.progress.endedAt === undefined;
}

/** Whether a closed release left its work to a successor. Its owner is then not done, even if that successor is lost. */
export function gaveWay({ status: { progress } }: Release): boolean {
  const neverBegan = progress.outcome === "Abandoned" && !progress.handBack;
  return progress.handBack !== "clear" && !neverBegan;
}

/** Whether a running release, of any API, has this workload among its targets. */
export function isUnderRelease(workload: KubeObject, snapshot: Snapshot): boolean {
  const { namespace, name, uid } = workload.metadata;
  const has = (release: Release): boolean =>
    release.spec.targets.some((target) => target.uid === uid) || goesByName(release, { ...workload, name });
  return snapshot.list<Release>({ ...RELEASE, namespace }).some((release) => isOpen(release) && has(release));
}

/**
 * A release under a policy has its workload by name. One that is made again is still that release's, before the record
 * has the new uid and even if it never gets it: routes may lead to its pods until the release ends.
 */
export function goesByName({ spec: { policy, owner } }: Release, workload: Kind & { name: string }): boolean {
  return policy !== undefined && sameKind(owner, workload) && owner.name === workload.name;
}

interface Place {
  namespace: string;
  snapshot: Snapshot;
}

/** It has no owner reference: it must outlive its owner, to hand everything back. */
export function newRelease(
  place: Place,
  spec: Omit<ReleaseSpec, "sequence">,
  progress: Progress,
  earlier: Release[],
): Release {
  const sequence = freeSequence(place, spec.owner, (earlier.at(-1)?.spec.sequence ?? 0) + 1);
  const release: Release = {
    ...RELEASE,
    metadata: {
      namespace: place.namespace,
      name: releaseName(spec.owner, sequence),
      labels: { [RELEASE_OWNER]: labelValue(spec.owner.name) },
      finalizers: [HAND_BACK],
    },
    spec: { ...spec, sequence },
    status: { stateVersion: STATE_VERSION, progress },
  };
  requireRoom(release, earlier.findLast(isOpen));
  return withPhase(release);
}

/** Two groups have a kind named Rollout. Any other owner's Releases are marked with its kind in lower case. */
const NAME_MARKS: [Kind, string][] = [
  [ROLLOUT, ""],
  [KUSIONSTACK_ROLLOUT, "kusionstack-"],
];

/** Such as `web-handover-3`, since owners of different kinds may share a name. */
function releaseName(owner: ReleaseSpec["owner"], sequence: number): string {
  const [, mark = `${owner.kind.toLowerCase()}-`] = NAME_MARKS.find(([kind]) => sameKind(kind, owner)) ?? [];
  return derivedName(owner.name, `${mark}${sequence}`);
}

/** Skips the numbers whose name another owner has: Rollout `web-handover` and Handover `web` draw on the same. */
function freeSequence(place: Place, owner: ReleaseSpec["owner"], sequence: number): number {
  const { namespace, snapshot } = place;
  const taken = snapshot.get<Release>({ ...RELEASE, namespace, name: releaseName(owner, sequence) });
  const isFree = !taken || (sameKind(taken.spec.owner, owner) && taken.spec.owner.name === owner.name);
  return isFree ? sequence : freeSequence(place, owner, sequence + 1);
}

/** The owners of what a release makes. With the Release as one, the garbage collector cannot take it in use. */
export function ownersFor(release: Release): OwnerReference[] {
  return [{ ...release.spec.owner, controller: true, blockOwnerDeletion: true }, ownerReference(release)];
}

/** The write that turns the stored record into `next`. */
export function record(stored: Release, next: Release): Write[] {
  const wanted = { ...stored, metadata: { ...stored.metadata }, spec: next.spec, status: next.status };
  setFinalizer(wanted, HAND_BACK, isOpen(next));
  // The phase follows from the rest, and is never a write of its own: an older CRD would prune it again and again.
  return sameJson(asStored(stored), wanted) ? [] : editTo(stored, withPhase(wanted));
}

export function withProgress(release: Release, progress: Progress): Release {
  return { ...release, status: { ...release.status, progress } };
}

/** Closes a release whose successor exists, and has taken over whatever it held. */
export function supersede(release: Release, now: number): Write[] {
  // The pass that brought the successor was not recorded, so its commands are logged here.
  const { progress, log } = obeyLast(release, now);
  const outcome =
    progress.handBack || progress.handsOn || progress.outcome === "Aborted" ? progress.outcome : "Superseded";
  const ended = { ...progress, outcome, endedAt: now };
  return record(release, {
    ...release,
    spec: { ...release.spec, commands: undefined },
    status: { ...release.status, progress: ended, log },
  });
}
