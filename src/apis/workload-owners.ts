// Finds the workloads that own their releases, as far as the caller may read. It reads no policy, since a user with
// the rights of one namespace may not see those of the cluster. Pure.

import { POLICY } from "../core/keys.ts";
import { type Kind, type KubeObject, sameKind } from "../core/objects.ts";
import { readable } from "../core/problem.ts";
import type { Snapshot } from "../core/snapshot.ts";
import type { Release } from "../release/schema.ts";
import { workloadKinds } from "../workloads/profiles/known.ts";
import { findHolder, isWorkloadOwner } from "./holders.ts";

const LABELLED = { matchExpressions: [{ key: POLICY, operator: "Exists" }] };

/** Each once. The Releases tell of a kind whose WorkloadProfile the caller may not read. */
export function kindsInUse(snapshot: Snapshot, releases: Release[]): Kind[] {
  const kinds = [...workloadKinds(snapshot), ...releases.flatMap(({ spec }) => spec.targets)];
  return kinds.reduce<Kind[]>(
    (known, { apiVersion, kind }) =>
      known.some((each) => sameKind(each, { apiVersion, kind })) ? known : [...known, { apiVersion, kind }],
    [],
  );
}

/** Those under a policy, and those that have Releases of their own. In one namespace, or in all. */
export function listWorkloadOwners(
  snapshot: Snapshot,
  namespace: string | undefined,
  releases: Release[],
): KubeObject[] {
  const labelled = kindsInUse(snapshot, releases).flatMap(
    (kind) => readable(() => snapshot.list({ ...kind, namespace, selector: LABELLED })) ?? [],
  );
  const found = new Set(labelled.map(({ metadata }) => metadata.uid));
  const others = releases
    .filter(({ spec }) => isWorkloadOwner(spec.owner) && !found.has(spec.targets[0].uid))
    .flatMap(({ metadata, spec: { owner } }) => {
      const { apiVersion, kind, name } = owner;
      return readable(() => snapshot.get({ apiVersion, kind, name, namespace: metadata.namespace })) ?? [];
    });
  return [...labelled, ...others];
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

/** What holds the workload's updates: a Rollout of either API, or else the workload itself under its policy. */
export function readableHolder(snapshot: Snapshot, workload: KubeObject): KubeObject | undefined {
  const { namespace } = workload.metadata;
  return findHolder(workload, (kind) => readable(() => snapshot.list({ ...kind, namespace })) ?? []);
}
