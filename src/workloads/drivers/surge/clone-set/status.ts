// A CloneSet's status and its pods reach the cache apart, so each may tell what the other does not show yet.

import { type KubeObject, sameKind } from "../../../../core/objects.ts";
import type { Write } from "../../../../core/writes.ts";
import { reported, countsAsUpdated, type WorkloadPods } from "../../../owned-pods/pods.ts";
import { isLive } from "../../../pods/readiness.ts";
import { readField } from "../../../profiles/profile.ts";

/** Kruise makes the template's revision the current one once all pods have it. The pods may tell before the status. */
export function withCurrent(owned: WorkloadPods): WorkloadPods {
  const live = owned.pods.filter(isLive);
  const done =
    live.length > 0 && live.length === owned.replicas && live.every((pod) => countsAsUpdated(owned, pod));
  return done ? { ...owned, current: owned.latest } : owned;
}

/** A listed pod is replaced with one of the current revision, which changes without a new generation. */
export function whileCurrent(workload: KubeObject, writes: Write[]): Write[] {
  const value = readField<string>(workload, "status.currentRevision");
  if (!value) return writes;
  return writes.map((write) =>
    write.verb === "patch" && sameKind(write.ref, workload)
      ? {
          ...write,
          operations: [{ op: "test", path: "/status/currentRevision", value }, ...write.operations],
        }
      : write,
  );
}

/** How many more pods of other revisions than the template's the status counts than the cache has. */
export function unseenOldPods(owned: WorkloadPods): number {
  const known = owned.pods.filter((pod) => isLive(pod) && !countsAsUpdated(owned, pod));
  return reported(owned, "pods") - reported(owned, "updated") - known.length;
}
