// Finds the workloads that own their releases, as far as the caller may read. A user with the rights of one namespace
// cannot see what a ClusterRolloutPolicy selects, and so knows such a workload only once an update was held. Pure.

import { POLICY } from "../core/keys.ts";
import { CLUSTER_ROLLOUT_POLICY } from "../core/kinds.ts";
import { WORKLOAD_TYPE } from "../core/kruise-keys.ts";
import { type Kind, type KubeObject, type ObjectRef, sameKind } from "../core/objects.ts";
import { readable } from "../core/problem.ts";
import { type LabelSelector, matchesSelector, type Query, type Snapshot } from "../core/snapshot.ts";
import { isSelected, type Selecting, selectsAny } from "../release/enforcement.ts";
import type { Release } from "../release/schema.ts";
import { hasPolicy, isHeld } from "../workloads/holding/claim.ts";
import { BY_POLICY, isLentByPolicy, isUnnoted, unapprovedOf } from "../workloads/holding/note.ts";
import { workloadKinds } from "../workloads/profiles/known.ts";
import { findHolder, isWorkloadOwner } from "./holders.ts";

const MARKED: LabelSelector[] = [
  { matchExpressions: [{ key: POLICY, operator: "Exists" }] },
  { matchLabels: { [WORKLOAD_TYPE]: BY_POLICY } },
];

/** Each once. The Releases tell of a kind whose WorkloadProfile the caller may not read. */
export function kindsInUse(snapshot: Snapshot, releases: Release[]): Kind[] {
  const kinds = [...workloadKinds(snapshot), ...releases.flatMap(({ spec }) => spec.targets)];
  return kinds.reduce<Kind[]>(
    (known, { apiVersion, kind }) =>
      known.some((each) => sameKind(each, { apiVersion, kind })) ? known : [...known, { apiVersion, kind }],
    [],
  );
}

/** Those with a policy's label, and those that a policy selects. A Rollout may name them too. */
export function listUnderPolicy(
  cluster: Snapshot,
  namespace: string | undefined,
  kinds: Kind[],
): KubeObject[] {
  const snapshot = readingWhole(cluster, namespace);
  const selects = readable(() => snapshot.list<Selecting>(CLUSTER_ROLLOUT_POLICY))?.some(selectsAny);
  const found = kinds.flatMap(({ apiVersion, kind }) =>
    (selects ? [undefined] : MARKED).flatMap(
      (selector) => readable(() => cluster.list({ apiVersion, kind, namespace, selector })) ?? [],
    ),
  );
  const once = new Map(found.map((workload) => [workload.metadata.uid, workload]));
  return [...once.values()].filter((workload) => hasPolicy(workload) || seemsSelected(workload, snapshot));
}

/** Those under a policy, and those that have Releases of their own. In one namespace, or in all. */
export function listWorkloadOwners(
  snapshot: Snapshot,
  namespace: string | undefined,
  releases: Release[],
): KubeObject[] {
  const underPolicy = listUnderPolicy(snapshot, namespace, kindsInUse(snapshot, releases));
  const found = new Set(underPolicy.map(({ metadata }) => metadata.uid));
  const others = releases
    .filter(({ spec }) => isWorkloadOwner(spec.owner) && !found.has(spec.targets[0].uid))
    .flatMap(({ metadata, spec: { owner } }) => {
      const { apiVersion, kind, name } = owner;
      return readable(() => snapshot.get({ apiVersion, kind, name, namespace: metadata.namespace })) ?? [];
    });
  return [...underPolicy, ...others];
}

/** The workloads of this name, of every kind, whether or not they have a policy. */
export function workloadsNamed(
  snapshot: Snapshot,
  { namespace, name }: { namespace: string; name: string },
  releases: Release[],
): KubeObject[] {
  return kindsInUse(snapshot, releases).flatMap(
    (kind) => readable(() => snapshot.get({ ...kind, namespace, name })) ?? [],
  );
}

/** As `holderIn`, with what the caller may read. */
export function readableHolder(snapshot: Snapshot, workload: KubeObject): KubeObject | undefined {
  const { namespace } = workload.metadata;
  if (seemsSelected(workload, snapshot)) return workload;
  return findHolder(workload, (kind) => readable(() => snapshot.list({ ...kind, namespace })) ?? []);
}

/** Whether a policy has held an update for a release. One that has left its policy stays held too, for none. */
export function awaitsRelease(workload: KubeObject): boolean {
  const hasLeft = !hasPolicy(workload) && !isUnnoted(workload) && unapprovedOf(workload)?.left === true;
  return isHeld(workload) && !hasLeft;
}

function seemsSelected(workload: KubeObject, snapshot: Snapshot): boolean {
  return (
    readable(() => isSelected(workload, snapshot)) ??
    (isLentByPolicy(workload) && !hasPolicy(workload) && awaitsRelease(workload))
  );
}

/** With no `namespace`, one list of a kind serves every read of it. Otherwise each namespace would get a watch. */
export function readingWhole(snapshot: Snapshot, namespace: string | undefined): Snapshot {
  if (namespace !== undefined) return snapshot;
  const list = <T extends KubeObject>({ apiVersion, kind, namespace, selector = {} }: Query): T[] =>
    snapshot
      .list<T>({ apiVersion, kind })
      .filter(
        ({ metadata }) =>
          (namespace ?? metadata.namespace) === metadata.namespace &&
          matchesSelector(metadata.labels, selector),
      );
  const get = <T extends KubeObject>(ref: ObjectRef): T | undefined =>
    list<T>(ref).find(({ metadata }) => metadata.name === ref.name);
  return { get, list };
}
