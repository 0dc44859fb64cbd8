// A restore drops owner references, and may bring a canary, or its pods, after its release has cleaned up.

import { COPY_OF } from "../../core/keys.ts";
import { type Deployment, DEPLOYMENT, type Pod, POD, REPLICA_SET } from "../../core/kinds.ts";
import { labelValue } from "../../core/names.ts";
import { isDeleting, type KubeObject, sameKind } from "../../core/objects.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { copiesNamed } from "../drivers/copy/copies.ts";
import { isLive } from "./readiness.ts";
import { POD_TEMPLATE_HASH } from "../template.ts";

export function isOwnerless(object: KubeObject): boolean {
  return !object.metadata.ownerReferences?.length && !isDeleting(object);
}

export function hasOwnerlessCopy(workload: KubeObject, snapshot: Snapshot): boolean {
  const { apiVersion, kind, metadata } = workload;
  const copies = sameKind(workload, DEPLOYMENT)
    ? copiesNamed(metadata.name, metadata.namespace, snapshot)
    : snapshot.list({ apiVersion, kind, ...copyScope(metadata) });
  return copies.some(isOwnerless);
}

/** The pods of a workload's canaries and other revisions that nothing is left to adopt, and so to remove. */
export function ownerlessPods(workload: KubeObject, stableRevision: string, snapshot: Snapshot): Pod[] {
  const pods = sameKind(workload, DEPLOYMENT)
    ? podsWithoutSet(workload as Deployment, stableRevision, snapshot)
    : snapshot.list<Pod>({ ...POD, ...copyScope(workload.metadata) });
  return pods.filter((pod) => isLive(pod) && isOwnerless(pod));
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

/** Where the copies of a workload are, and their pods. */
export function copyScope({ namespace, name }: { namespace?: string; name: string }): {
  namespace?: string;
  selector: { matchLabels: Record<string, string> };
} {
  return { namespace, selector: { matchLabels: { [COPY_OF]: labelValue(name) } } };
}
