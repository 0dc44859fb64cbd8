// The objects that releases are made for, each with its Releases. Pure.

import { POLICY, RELEASE_OWNER } from "../core/keys.ts";
import { DEPLOYMENT, RELEASE, ROLLOUT } from "../core/kinds.ts";
import { ROLLOUT_RUN } from "../core/kusionstack-keys.ts";
import { labelValue } from "../core/names.ts";
import {
  controllerOf,
  groupOf,
  isControlledBy,
  type KubeObject,
  nameOf,
  type ObjectRef,
  refOf,
  sameKind,
} from "../core/objects.ts";
import { attempt, Problem, readable } from "../core/problem.ts";
import type { Snapshot } from "../core/snapshot.ts";
import { selectingPolicies } from "../release/enforcement.ts";
import { isOpen, isReadable } from "../release/records.ts";
import type { Release } from "../release/schema.ts";
import { readField } from "../workloads/profiles/profile.ts";
import { isWorkloadOwner } from "./holders.ts";
import { isRun } from "./kusionstack/kinds.ts";
import { isFinished, type Run } from "./kusionstack/stages.ts";
import { OWNER_KINDS, traitsOf } from "./registry.ts";
import { fullTitleOf, namesKind, type Subject, titleOf } from "./subject.ts";
import { listWorkloadOwners, readableHolder, readingWhole, workloadsNamed } from "./workload-owners.ts";

export interface Owner {
  ref: ObjectRef & { namespace: string };
  /** Undefined if it is gone, or may not be read. Under a policy, it is the workload. */
  object?: KubeObject;
  /** The KusionStack run that is active: its Rollout's, or the object itself. */
  run?: Run;
  /** The name of the ClusterRolloutPolicy that selects the workload, if the caller may read that. */
  selectedBy?: string;
  /** Oldest first. */
  releases: Release[];
}

/** The owners of this name. If there is none, the owners whose workload or run has the name. */
export function ownersMeant(snapshot: Snapshot, subject: Subject): Owner[] {
  const { namespace, name, kind } = subject;
  const isMeant = (ref: ObjectRef): boolean => ref.name === name && (!kind || namesKind(kind, ref));
  const named = ownersNamed(snapshot, subject).filter(({ ref }) => isMeant(ref));
  // Kruise has a StatefulSet too, so `statefulset/db` has to be enough for the one that kubectl would take.
  const exact = named.filter(({ ref }) => fullTitleOf(ref) === `${kind?.toLowerCase()}/${name}`);
  if (named.length > 0) return exact.length > 0 ? exact : named;
  return listOwners(snapshot, namespace).filter((owner) =>
    [...workloadRefs(owner), ...namedWorkloads(owner), ...(owner.run ? [refOf(owner.run)] : [])].some(
      isMeant,
    ),
  );
}

export function findOwner(snapshot: Snapshot, subject: Subject): Owner {
  const { namespace, name, kind } = subject;
  const found = ownersMeant(snapshot, subject);
  const [owner, other] = found;
  if (!owner) {
    throw new Problem(
      `nothing in namespace ${namespace} is released under the name ${kind ? `${kind}/` : ""}${name}: ${whyNoOwner(snapshot, subject)}`,
    );
  }
  if (!other) return owner;
  const meanings = found.map(({ ref }) => fullTitleOf(ref));
  throw new Problem(`"${name}" has several meanings: give ${meanings.join(" or ")}`);
}

function whyNoOwner(snapshot: Snapshot, subject: Subject): string {
  const { namespace, name, kind } = subject;
  const workload = workloadsNamed(snapshot, subject, []).find((each) => !kind || namesKind(kind, each));
  const refusal = [ROLLOUT, DEPLOYMENT]
    .map((each) => attempt(() => snapshot.get({ ...each, namespace, name })))
    .find((read) => read instanceof Problem);
  if (!workload) return refusal?.message ?? 'see "sluice list -A"';
  const hint = `${nameOf(workload)} has no label ${POLICY}, and has had no release`;
  const isUnsure = readable(() => selectingPolicies(workload, snapshot)) === undefined;
  const doubt = isUnsure && "a ClusterRolloutPolicy that you may not read could still select it";
  return [hint, doubt, refusal?.message].filter(Boolean).join("; ");
}

/** It never fails: an owner that is gone, with all its Releases, comes back empty. */
export function ownerAt(snapshot: Snapshot, ref: Owner["ref"]): Owner {
  return ownersNamed(snapshot, ref).find((owner) => sameKind(owner.ref, ref)) ?? { ref, releases: [] };
}

/** In one namespace, or in all. */
export function listOwners(snapshot: Snapshot, namespace: string | undefined): Owner[] {
  const objects = OWNER_KINDS.flatMap(
    ({ apiVersion, kind }) => readable(() => snapshot.list({ apiVersion, kind, namespace })) ?? [],
  );
  const releases = snapshot.list<Release>({ ...RELEASE, namespace });
  const workloads = listWorkloadOwners(snapshot, namespace, releases);
  return gather(readingWhole(snapshot, namespace), [...objects, ...workloads], releases);
}

/** The newer one, if two are open while one supersedes the other. */
export function openRelease({ releases }: Owner): Release | undefined {
  return releases.findLast(isOpen);
}

/** The running release, or else the last. */
export function latestRelease(owner: Owner): Release | undefined {
  return openRelease(owner) ?? owner.releases.at(-1);
}

/** The workloads under release, or else those of the next release. It leaves out those in member clusters. */
export function workloadRefs(owner: Owner): ObjectRef[] {
  const open = openRelease(owner);
  return open ? inHub(owner, open.spec.targets) : namedWorkloads(owner);
}

/** The workloads of the next release. If the owner is gone, those of the last. */
export function namedWorkloads(owner: Owner): ObjectRef[] {
  const { ref, object, releases } = owner;
  if (isWorkloadOwner(ref)) return [ref];
  const named = object && traitsOf(ref)?.workloads(object);
  if (!named) return inHub(owner, releases.at(-1)?.spec.targets ?? []);
  // In KusionStack's API, `cluster` names a member, or is just a label on a workload in the hub. A Release says which.
  const local = releases.flatMap(({ spec }) => spec.targets).filter(({ cluster }) => !cluster);
  const isLocal = ({ cluster, name }: ObjectRef): boolean =>
    local.some(({ id }) => id === `${cluster}/${name}`);
  return inHub(
    owner,
    named.map((each) => (isLocal(each) ? { ...each, cluster: undefined } : each)),
  );
}

function inHub({ ref: { namespace } }: Owner, refs: ObjectRef[]): ObjectRef[] {
  return refs
    .filter(({ cluster }) => !cluster)
    .map(({ apiVersion, kind, name }) => ({ apiVersion, kind, name, namespace }));
}

export function unreadableMessage({ metadata, status }: Release): string {
  return `Release ${metadata.name} is stored in format ${status.stateVersion}: use a newer sluice`;
}

/** Throws for a Release of a newer format, which this version would misread. */
export function requireReadable({ releases }: Owner): void {
  const unreadable = releases.findLast((release) => !isReadable(release));
  if (unreadable) throw new Problem(unreadableMessage(unreadable));
}

/** Throws for a workload in a member cluster. A write would go to the hub, which may have one of the same name. */
export function requireInHub(owner: Owner, { spec }: Release): void {
  const { cluster } = spec.targets.find((target) => target.cluster) ?? {};
  if (cluster)
    throw new Problem(
      `${titleOf(owner.ref)} has a workload in cluster ${cluster}, which only the controller reaches: abort the release, or change the workloads in each cluster`,
    );
}

function ownersNamed(snapshot: Snapshot, subject: Subject): Owner[] {
  const { namespace, name } = subject;
  const selector = { matchLabels: { [RELEASE_OWNER]: labelValue(name) } };
  const objects = OWNER_KINDS.flatMap(
    ({ apiVersion, kind }) => readable(() => snapshot.get({ apiVersion, kind, namespace, name })) ?? [],
  );
  const runs = objects.flatMap((object) => {
    const name = readField<string>(object, "status.rolloutID");
    return (name && readable(() => snapshot.get({ ...ROLLOUT_RUN, namespace, name }))) || [];
  });
  const releases = snapshot.list<Release>({ ...RELEASE, namespace, selector });
  return gather(snapshot, [...objects, ...runs, ...workloadsNamed(snapshot, subject, releases)], releases);
}

function gather(snapshot: Snapshot, objects: KubeObject[], releases: Release[]): Owner[] {
  const owners = new Map<string, Owner>();
  const entryFor = ({ apiVersion, kind, name }: ObjectRef, namespace = ""): Owner => {
    const key = [namespace, name, kind, groupOf({ apiVersion })].join(" ");
    const owner = owners.get(key) ?? { ref: { apiVersion, kind, namespace, name }, releases: [] };
    owners.set(key, owner);
    return owner;
  };
  for (const object of objects.filter((each) => !traitsOf(each)?.servesAnother?.(each)))
    entryFor(refOf(object), object.metadata.namespace).object = object;
  for (const run of (objects.filter(isRun) as Run[]).filter((each) => !isFinished(each))) {
    const controller = traitsOf(run)?.servesAnother?.(run) ? controllerOf(run) : undefined;
    const owner = entryFor(controller ?? refOf(run), run.metadata.namespace);
    if (!controller || (owner.object && isControlledBy(run, owner.object))) owner.run = run;
  }
  for (const release of releases.toSorted((a, b) => a.spec.sequence - b.spec.sequence))
    entryFor(release.spec.owner, release.metadata.namespace).releases.push(release);
  return [...owners]
    .toSorted(([a], [b]) => (a < b ? -1 : 1))
    .map(([, owner]) => owner)
    .flatMap((owner) => (isWorkloadOwner(owner.ref) ? (asWorkloadOwner(snapshot, owner) ?? []) : owner));
}

/** A Rollout that names the workload takes its place, once the workload's own release has ended. */
function asWorkloadOwner(snapshot: Snapshot, owner: Owner): Owner | undefined {
  const { object, releases } = owner;
  if (!object || openRelease(owner)) return owner;
  const holder = readableHolder(snapshot, object);
  if (holder ? holder !== object : releases.length === 0) return undefined;
  return { ...owner, selectedBy: readable(() => selectingPolicies(object, snapshot))?.[0]?.metadata.name };
}
