// A workload as a number of pods, whatever its kind.

import { DEPLOYMENT, type Deployment, type Pod } from "../../api/kinds.ts";
import { type KubeObject, sameKind } from "../../api/objects.ts";
import type { Snapshot } from "../../api/snapshot.ts";
import { disown, edit, type Write } from "../../api/writes.ts";
import type { PodGroup } from "../../engine/observation.ts";
import { isHeld } from "../claim.ts";
import { groupOfSets, livePods, podSetsOf } from "../deployment/replica-sets.ts";
import { isLive } from "../pods.ts";
import { type Profile, readField, unpause, writeField } from "../profile.ts";
import { fleetOf, groupOfPods } from "../profile-pods.ts";
import { POD_TEMPLATE_HASH } from "../template.ts";

export interface Instance extends PodGroup {
  workload: KubeObject;
  /** The pods that it is asked for. A Deployment that was created paused has none, whatever it says. */
  size: number;
  livePods: Pod[];
  revisionLabel: string;
  /** With `start`, it is unpaused in the same write. */
  resize(size: number, options?: { start: boolean }): Write[];
}

export function instanceOf(workload: KubeObject, profile: Profile, snapshot: Snapshot): Instance {
  const replicas = readField<number>(workload, profile.replicas) ?? 1;
  const resize: Instance["resize"] = (size, options) => {
    const writes = edit(workload, (draft) => {
      if (size !== replicas) writeField(draft, profile.replicas, size);
      // A pause that admission made holds a revision for another release.
      if (options?.start && !isHeld(workload)) unpause(profile, draft);
    });
    return writes.length > 0 ? writes : disown(workload);
  };
  if (sameKind(workload, DEPLOYMENT)) {
    const sets = podSetsOf(workload as Deployment, snapshot);
    const unborn = (workload as Deployment).spec.paused && sets.length === 0;
    const size = unborn ? 0 : replicas;
    return {
      workload,
      resize,
      ...groupOfSets(sets),
      size,
      livePods: livePods(sets),
      revisionLabel: POD_TEMPLATE_HASH,
    };
  }
  const fleet = fleetOf(profile, workload, snapshot);
  const group = groupOfPods(fleet, fleet.pods);
  return {
    workload,
    resize,
    ...group,
    // Pods beyond the size are about to go.
    ready: Math.min(group.ready, replicas),
    size: replicas,
    livePods: fleet.pods.filter(isLive),
    revisionLabel: fleet.profile.revisionLabel,
  };
}
