// A restore drops owner references. It may bring pods after their release has cleaned up, and nothing would remove them.

import { COPY_OF } from "../../core/keys.ts";
import { type Deployment, DEPLOYMENT, type Pod, POD, REPLICA_SET } from "../../core/kinds.ts";
import { labelValue } from "../../core/names.ts";
import { isDeleting, type KubeObject, sameKind } from "../../core/objects.ts";
import type { Query, Snapshot } from "../../core/snapshot.ts";
import { evict, type Write } from "../../core/writes.ts";
import { POD_TEMPLATE_HASH } from "../template.ts";
import { isLive } from "./readiness.ts";

export function isOwnerless(object: KubeObject): boolean {
  return !object.metadata.ownerReferences?.length && !isDeleting(object);
}

/** Evicts those of `pods` that have no owner. A pass writes to an object once, so those in `planned` wait. */
export function evictOwnerless(pods: Pod[], planned: Write[] = []): Write[] {
  const isPlanned = ({ metadata }: Pod): boolean =>
    planned.some(({ ref }) => ref.kind === POD.kind && ref.name === metadata.name);
  return pods.filter((pod) => isLive(pod) && isOwnerless(pod) && !isPlanned(pod)).map((pod) => evict(pod));
}

/** Evicts the pods of a workload's copies and other revisions that nothing is left to adopt. */
export function evictUnadopted(workload: KubeObject, stableRevision: string, snapshot: Snapshot): Write[] {
  return evictOwnerless(
    sameKind(workload, DEPLOYMENT)
      ? podsWithoutSet(workload as Deployment, stableRevision, snapshot)
      : snapshot.list<Pod>(copyPodsQuery(workload.metadata)),
  );
}

export function copyPodsQuery({ namespace, name }: { namespace?: string; name: string }): Query {
  return { ...POD, namespace, selector: { matchLabels: { [COPY_OF]: labelValue(name) } } };
}

function podsWithoutSet({ metadata, spec }: Deployment, stableRevision: string, snapshot: Snapshot): Pod[] {
  const scope = { namespace: metadata.namespace, selector: spec.selector };
  const sets = snapshot.list({ ...REPLICA_SET, ...scope }).filter((set) => !isDeleting(set));
  const adopted = new Set([undefined, stableRevision, ...sets.map(hashOf)]);
  return snapshot
    .list<Pod>({ ...POD, ...scope })
    .filter((pod) => pod.metadata.name.startsWith(`${metadata.name}-`) && !adopted.has(hashOf(pod)));
}

function hashOf({ metadata }: KubeObject): string | undefined {
  return metadata.labels?.[POD_TEMPLATE_HASH];
}
