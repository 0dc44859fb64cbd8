// What a person means by a name: the object that releases are made for, and its Releases. Pure.

import { RELEASE_OWNER } from "../api/keys.ts";
import { DEPLOYMENT, RELEASE, ROLLOUT, WORKLOAD_PROFILE } from "../api/kinds.ts";
import { ROLLOUT_RUN } from "../api/kusionstack/keys.ts";
import { labelValue } from "../api/names.ts";
import {
  controllerOf,
  groupOf,
  isControlledBy,
  type Kind,
  type KubeObject,
  type ObjectRef,
  refOf,
  sameKind,
} from "../api/objects.ts";
import { attempt, Problem } from "../api/problem.ts";
import type { Release } from "../api/sluice/release.ts";
import type { WorkloadProfile } from "../api/sluice/workload-profile.ts";
import type { Snapshot } from "../api/snapshot.ts";
import { isFinished, type Run } from "../frontends/kusionstack/stages.ts";
import { isOpen } from "../release/records.ts";
import { findWorkload } from "../workloads/drivers.ts";
import { learnedProfile } from "../workloads/learned.ts";
import { type Profile, readField } from "../workloads/profile.ts";
import { builtInProfile, PROFILES, profileFor } from "../workloads/profiles.ts";
import { APIS, apiOf, isRun } from "./apis.ts";

export interface Subject {
  namespace: string;
  name: string;
  /** The owner's, or its workload's. Without it, whichever owner has the name. */
  kind?: string;
}

export interface Owner {
  ref: ObjectRef & { namespace: string };
  /** Undefined if it is gone, or may not be read. */
  object?: KubeObject;
  /** The KusionStack run that is active: its Rollout's, or the object itself. */
  run?: Run;
  /** Oldest first. */
  releases: Release[];
}

/** Reads `NAME` or `KIND/NAME`. */
export function parseSubject(text: string, namespace: string): Subject {
  const [, kind, name] = /^(?:([A-Za-z][\w.-]*)\/)?([a-z0-9][a-z0-9.-]*)$/.exec(text) ?? [];
  if (!name) throw new Problem(`${JSON.stringify(text)} is not a name: give NAME or KIND/NAME`);
  return { namespace, name, kind };
}

const SHORT_NAMES: Record<string, string> = {
  "Deployment.apps": "deploy",
  "StatefulSet.apps": "sts",
  "DaemonSet.apps": "ds",
  "CloneSet.apps.kruise.io": "clone",
  "StatefulSet.apps.kruise.io": "asts",
  "DaemonSet.apps.kruise.io": "ads",
  "CollaSet.apps.kusionstack.io": "cls",
  "PodDecoration.apps.kusionstack.io": "pd",
  "Rollout.rollout.kusionstack.io": "ro",
  "RolloutRun.rollout.kusionstack.io": "ror",
  "ScaleRun.rollout.kusionstack.io": "scr",
};

const shortName = (kind: Kind): string | undefined => SHORT_NAMES[`${kind.kind}.${groupOf(kind)}`];

/** As kubectl takes it: in any case, singular or plural, with or without the group. */
export function namesKind(given: string, kind: Kind): boolean {
  const [word, ...group] = given.toLowerCase().split(".");
  const singular = kind.kind.toLowerCase();
  return (
    [singular, `${singular}s`, shortName(kind)].includes(word) &&
    (group.length === 0 || group.join(".") === groupOf(kind))
  );
}

export function titleOf({ kind, name }: Pick<ObjectRef, "kind" | "name">): string {
  return `${kind.toLowerCase()}/${name}`;
}

/** As a person would type it. Two APIs have a kind named Rollout, so KusionStack's goes by its short name. */
export function handleOf(ref: ObjectRef): string {
  if (sameKind(ref, ROLLOUT)) return ref.name;
  return ref.kind === ROLLOUT.kind ? `${shortName(ref)}/${ref.name}` : titleOf(ref);
}

export function findOwner(snapshot: Snapshot, subject: Subject): Owner {
  const { namespace, name, kind } = subject;
  const isMeant = (ref: ObjectRef): boolean => ref.name === name && (!kind || namesKind(kind, ref));
  let found = ownersNamed(snapshot, subject).filter(({ ref }) => isMeant(ref));
  if (found.length === 0)
    found = listOwners(snapshot, namespace).filter((owner) =>
      [...workloadRefs(owner), ...namedWorkloads(owner), ...(owner.run ? [refOf(owner.run)] : [])].some(
        isMeant,
      ),
    );

  const [owner, other] = found;
  if (!owner) {
    const refusal = attempt(() => snapshot.get({ ...ROLLOUT, namespace, name }));
    const more = refusal instanceof Problem ? refusal.message : 'see "sluice list -A"';
    throw new Problem(
      `nothing in namespace ${namespace} is released under the name ${kind ? `${kind}/` : ""}${name}: ${more}`,
    );
  }
  if (!other) return { ...owner, object: owner.object ?? otherObject(snapshot, owner) };
  const meanings = found.map(({ ref }) => `${ref.kind.toLowerCase()}.${groupOf(ref)}/${ref.name}`);
  throw new Problem(`"${name}" has several meanings: give ${meanings.join(" or ")}`);
}

/** It may have neither its object nor a Release any more. */
export function ownerAt(snapshot: Snapshot, ref: Owner["ref"]): Owner {
  return ownersNamed(snapshot, ref).find((owner) => sameKind(owner.ref, ref)) ?? { ref, releases: [] };
}

/** In one namespace, or in all. */
export function listOwners(snapshot: Snapshot, namespace: string | undefined): Owner[] {
  const objects = APIS.flatMap(
    ({ apiVersion, kind }) => readable(() => snapshot.list({ apiVersion, kind, namespace })) ?? [],
  );
  return gather(objects, snapshot.list<Release>({ ...RELEASE, namespace }));
}

/** While one release gives way to another, both are open. */
export function openRelease({ releases }: Owner): Release | undefined {
  return releases.findLast(isOpen);
}

/** Those under release, or else those of the next release. Those in member clusters are out of our reach. */
export function workloadRefs(owner: Owner): ObjectRef[] {
  const open = openRelease(owner);
  return open ? inHub(owner, open.spec.targets) : namedWorkloads(owner);
}

/** Those of the next release. If the owner is gone, those of the last. */
export function namedWorkloads(owner: Owner): ObjectRef[] {
  const { ref, object, releases } = owner;
  const named = object && apiOf(ref)?.workloads(object);
  if (!named) return inHub(owner, releases.at(-1)?.spec.targets ?? []);
  // KusionStack's `cluster` may be only a label of a workload in the hub. A release knows which it is.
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

/** Where the kind keeps its template, selector and counts, by its WorkloadProfile if it is not built in. */
export function layoutOf(kind: Kind, snapshot: Snapshot): Profile {
  return builtInProfile(kind) ?? readable(() => learnedProfile(kind, snapshot)) ?? profileFor(kind);
}

/** The built-in ones, and those that have a WorkloadProfile. */
export function workloadKinds(snapshot: Snapshot): Kind[] {
  const taught = readable(() => snapshot.list<WorkloadProfile>(WORKLOAD_PROFILE)) ?? [];
  return [DEPLOYMENT, ...PROFILES, ...taught.map(({ spec }) => spec)];
}

/** The hub may have a namesake of a member's workload, which must not be written in its place. */
export function requireInHub(owner: Owner, { spec }: Release): void {
  const { cluster } = spec.targets.find((target) => target.cluster) ?? {};
  if (cluster)
    throw new Problem(
      `${titleOf(owner.ref)} has a workload in cluster ${cluster}, which only the controller reaches: abort the release, or change the workloads in each cluster`,
    );
}

export function requireWorkload(snapshot: Snapshot, ref: ObjectRef): KubeObject {
  const workload = findWorkload(snapshot, ref);
  if (workload) return workload;
  throw new Problem(`${ref.kind} ${ref.name} does not exist in namespace ${ref.namespace}`);
}

function ownersNamed(snapshot: Snapshot, { namespace, name }: Subject): Owner[] {
  const selector = { matchLabels: { [RELEASE_OWNER]: labelValue(name) } };
  const objects = APIS.flatMap(
    ({ apiVersion, kind }) => readable(() => snapshot.get({ apiVersion, kind, namespace, name })) ?? [],
  );
  const runs = objects.flatMap((object) => {
    const name = readField<string>(object, "status.rolloutID");
    return (name && readable(() => snapshot.get({ ...ROLLOUT_RUN, namespace, name }))) || [];
  });
  return gather([...objects, ...runs], snapshot.list<Release>({ ...RELEASE, namespace, selector }));
}

function gather(objects: KubeObject[], releases: Release[]): Owner[] {
  const owners = new Map<string, Owner>();
  const entryFor = ({ apiVersion, kind, name }: ObjectRef, namespace = ""): Owner => {
    const key = [namespace, name, kind, groupOf({ apiVersion })].join(" ");
    const owner = owners.get(key) ?? { ref: { apiVersion, kind, namespace, name }, releases: [] };
    owners.set(key, owner);
    return owner;
  };
  for (const object of objects.filter((each) => !apiOf(each)?.mirrors?.(each)))
    entryFor(refOf(object), object.metadata.namespace).object = object;
  for (const run of (objects.filter(isRun) as Run[]).filter((each) => !isFinished(each))) {
    const controller = apiOf(run)?.mirrors?.(run) ? controllerOf(run) : undefined;
    const owner = entryFor(controller ?? refOf(run), run.metadata.namespace);
    if (!controller || (owner.object && isControlledBy(run, owner.object))) owner.run = run;
  }
  for (const release of releases.toSorted((a, b) => a.spec.sequence - b.spec.sequence))
    entryFor(release.spec.owner, release.metadata.namespace).releases.push(release);
  return [...owners].toSorted(([a], [b]) => (a < b ? -1 : 1)).map(([, owner]) => owner);
}

function otherObject(snapshot: Snapshot, { ref }: Owner): KubeObject | undefined {
  return apiOf(ref) ? undefined : readable(() => snapshot.get(ref));
}

/** Someone who may read only Releases still sees them. */
export function readable<T>(read: () => T): T | undefined {
  const result = attempt(read);
  return result instanceof Problem ? undefined : result;
}
