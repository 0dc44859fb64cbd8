// A pod that must not go first gets a stand-in: one more pod from its ReplicaSet's template, started beside it.
//
// Until it is ready, the stand-in's controller is the pod that it replaces. So the ReplicaSet leaves it alone, and it
// cannot outlast that pod's revision, even if nobody finishes the restart. Then it is given to the ReplicaSet, which
// now has one pod too many, and deletes the old one.

import { type Pod, POD, type ReplicaSet } from "../../core/kinds.ts";
import { derivedName, safeHash } from "../../core/names.ts";
import {
  controllerOf,
  isDeleting,
  type KubeObject,
  mark,
  ownerReference,
  sameKind,
} from "../../core/objects.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { create, edit, type Write } from "../../core/writes.ts";

/** Label on a stand-in: the uid of its workload. */
export const STAND_IN = "sluice.dev/stand-in";

const DELETION_COST = "controller.kubernetes.io/pod-deletion-cost";
const LOWEST_COST = String(-(2 ** 31));

export function standInsOf({ metadata }: KubeObject, snapshot: Snapshot): Pod[] {
  const selector = { matchLabels: { [STAND_IN]: metadata.uid ?? "" } };
  return snapshot
    .list<Pod>({ ...POD, namespace: metadata.namespace, selector })
    .filter((pod) => replacedBy(pod) !== undefined && !isDeleting(pod));
}

/** The uid of the pod that this one stands in for. */
export function replacedBy(pod: Pod): string | undefined {
  const owner = controllerOf(pod);
  return owner && sameKind(owner, POD) ? owner.uid : undefined;
}

/** Its name follows from the old pod's uid, so two restarts at once make one. `siblings` are the ReplicaSet's pods. */
export function startStandIn(
  old: Pod,
  { metadata, spec }: ReplicaSet,
  { workload, siblings }: { workload: KubeObject; siblings: Pod[] },
): Write {
  const nameFrom = (seed: string): string => {
    const name = derivedName(metadata.name, safeHash(seed).slice(0, 5));
    return siblings.some((pod) => pod.metadata.name === name) ? nameFrom(name) : name;
  };
  const { labels, annotations, finalizers } = spec.template?.metadata ?? {};
  return create({
    ...POD,
    metadata: {
      namespace: metadata.namespace,
      name: nameFrom(old.metadata.uid ?? ""),
      labels: { ...labels, [STAND_IN]: workload.metadata.uid ?? "" },
      annotations,
      finalizers,
      ownerReferences: [{ ...ownerReference(old), controller: true }],
    },
    spec: spec.template?.spec,
  });
}

/** The next write that puts a ready stand-in in the old pod's place. */
export function swap(old: Pod, standIn: Pod, replicaSet: ReplicaSet): Write[] {
  const choosing = edit(old, (draft) => mark(draft, "annotations", { [DELETION_COST]: LOWEST_COST }));
  if (choosing.length > 0) return choosing;
  return edit(standIn, (draft) => {
    draft.metadata.ownerReferences = [{ ...ownerReference(replicaSet), controller: true }];
    mark(draft, "labels", { [STAND_IN]: undefined });
  });
}
