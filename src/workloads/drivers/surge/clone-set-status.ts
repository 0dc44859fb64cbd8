// A CloneSet's status and its pods reach the cache apart, so each may tell what the other does not show yet.

import { type KubeObject, sameKind } from "../../../core/objects.ts";
import type { Write } from "../../../core/writes.ts";
import { isLive } from "../../pods/readiness.ts";
import { type WorkloadPods, reported, runs } from "../../owned-pods/pods.ts";
import { readField } from "../../profiles/profile.ts";

/** Kruise makes the template's revision the current one once all pods have it. The pods may tell before the status. */
export function withCurrent(fleet: WorkloadPods): WorkloadPods {
  const live = fleet.pods.filter(isLive);
  const done =
    live.length > 0 && live.length === fleet.replicas && live.every((pod) => runs(fleet, pod, fleet.latest));
  return done ? { ...fleet, current: fleet.latest } : fleet;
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
export function unseenOldPods(fleet: WorkloadPods): number {
  const known = fleet.pods.filter((pod) => isLive(pod) && !runs(fleet, pod, fleet.latest));
  return reported(fleet, "pods") - reported(fleet, "updated") - known.length;
}
