// Pods, and the kubelet that runs them.

import { type Pod, POD, type PodTemplate } from "../../core/kinds.ts";
import { controllerReference, isDeleting, type KubeObject, refOf } from "../../core/objects.ts";
import { exactTimestampOf, millisecondsOf } from "../../core/time.ts";
import { oncePerObject } from "../../core/values.ts";
import type { Simulation } from "./simulation.ts";

export const KUBERNETES = "kubernetes";

/** Ready, and not on its way out. */
export function isServing(pod: Pod): boolean {
  return !isDeleting(pod) && pod.status?.conditions?.[0]?.status === "True";
}

export const readySince = oncePerObject((pod: Pod): number =>
  millisecondsOf(pod.status?.conditions?.[0]?.lastTransitionTime ?? ""),
);

export function livePods(world: Simulation): Pod[] {
  return world.cluster.list<Pod>(POD).filter((pod) => !isDeleting(pod));
}

export function addPod(world: Simulation, name: string, template: PodTemplate, owner: KubeObject): void {
  const metadata = {
    ...template.metadata,
    namespace: owner.metadata.namespace,
    name,
    ownerReferences: [controllerReference(owner)],
    // It stands for the time that a pod takes to shut down.
    finalizers: ["kubelet"],
  };
  const status = { phase: "Pending", conditions: [{ type: "Ready", status: "False" }] };
  world.cluster.add({ ...POD, metadata, spec: template.spec, status }, KUBERNETES);
}

export function setReady(world: Simulation, pod: KubeObject, ready: boolean): void {
  const live = world.cluster.get(refOf(pod));
  if (!live || live.metadata.uid !== pod.metadata.uid || isDeleting(live)) return;
  const lastTransitionTime = exactTimestampOf(world.now);
  const condition = ready ? { status: "True" } : { status: "False", reason: "ContainersNotReady" };
  const status = { phase: "Running", conditions: [{ type: "Ready", ...condition, lastTransitionTime }] };
  world.cluster.assign(refOf(pod), { status }, "kubelet");
}

/** A pod that shuts down goes on reporting that it is ready. */
export function runKubelet(
  world: Simulation,
  { startMs, drainMs }: { startMs: number; drainMs: number },
  works: (pod: KubeObject) => boolean = () => true,
): void {
  world.listen(({ old, object: pod }) => {
    if (pod.kind !== POD.kind) return;
    if (!old) {
      world.after(startMs / world.between(1, 2), () => setReady(world, pod, works(pod)));
    } else if (isDeleting(pod) && !isDeleting(old)) {
      world.after(drainMs / world.between(1, 2), () =>
        world.cluster.update(refOf(pod), ({ metadata }) => delete metadata.finalizers, "kubelet"),
      );
    }
  });
}
