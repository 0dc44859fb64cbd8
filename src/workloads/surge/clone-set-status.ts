// A CloneSet's status and its pods reach the cache apart, so each may tell what the other does not show yet.

import { type KubeObject, sameKind } from "../../api/objects.ts";
import type { Write } from "../../api/writes.ts";
import type { TargetState } from "../../engine/observation.ts";
import { isLive } from "../pods.ts";
import { readField } from "../profile.ts";
import { type Fleet, runs } from "../profile-pods.ts";
import { CLONE_SET } from "../profiles.ts";

const { partition } = CLONE_SET;

/** Kruise makes the template's revision the current one once all pods have it. The pods may tell before the status. */
export function withCurrent(fleet: Fleet): Fleet {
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

/** Whether the status counts more pods than the cache has: of the template's revision, and of the others. */
export function unheardOf(fleet: Fleet): { latest: boolean; old: boolean } {
  const reported = (count: "pods" | "updated"): number =>
    readField<number>(fleet.workload, CLONE_SET.status[count]) ?? 0;
  const live = fleet.pods.filter(isLive);
  const latest = live.filter((pod) => runs(fleet, pod, fleet.latest)).length;
  return {
    latest: reported("updated") > latest,
    old: reported("pods") - reported("updated") > live.length - latest,
  };
}

/** Only a status that has seen the partition closed can say that no new pod is out. */
export function mayHideNewPods(fleet: Fleet, template: TargetState["template"]): boolean {
  if (template === "stable") return unheardOf(fleet).old;
  const open = readField(fleet.workload, partition.path) !== partition.hold;
  return template === "unknown" || (template === "released" && (open || unheardOf(fleet).latest));
}
