// A workload that is deleted without its pods is about to be made again, as when its volumes are enlarged.

import { type Pod, POD, REPLICA_SET } from "../core/kinds.ts";
import { controllerOf, type KubeObject, sameKind } from "../core/objects.ts";
import type { Snapshot } from "../core/snapshot.ts";
import { isLive } from "../workloads/pods/readiness.ts";
import type { Target } from "../workloads/target.ts";
import type { Release } from "./schema.ts";

/** Whether pods outlive the workload. Where its selector had no plain labels, the stable template's have to do. */
export function hasOrphans(target: Target, { metadata, status }: Release, snapshot: Snapshot): boolean {
  const matchLabels = target.podLabels ?? target.stableTemplate?.metadata?.labels;
  if (!matchLabels || status.progress.handBack) return false;
  const scope = { namespace: metadata.namespace, selector: { matchLabels } };
  const wasOwned = (object: KubeObject | undefined): boolean => {
    const owner = object && controllerOf(object);
    // The cache may show that they were adopted before it shows by whom.
    if (!owner || (sameKind(owner, target) && owner.name === target.name)) return object !== undefined;
    if (!sameKind(owner, REPLICA_SET)) return false;
    // A Deployment's pods keep their ReplicaSet.
    return wasOwned(
      snapshot.list({ ...REPLICA_SET, ...scope }).find((set) => set.metadata.uid === owner.uid),
    );
  };
  return snapshot.list<Pod>({ ...POD, ...scope }).some((pod) => isLive(pod) && wasOwned(pod));
}
