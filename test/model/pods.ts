// Which pods are whose.

import { POD, REPLICA_SET } from "../../src/core/kinds.ts";
import { controllerOf, isDeleting } from "../../src/core/objects.ts";
import type { Change } from "../../src/rehearsal/cluster/memory-cluster.ts";
import { isServing, livePods } from "../../src/rehearsal/cluster/pods.ts";
import { versionOf, type World } from "./world.ts";

/** The name of the user's workload that a pod, a ReplicaSet or a canary copy stems from. One that is alone has no label. */
export function partOf({ metadata, spec }): string {
  return (spec.template?.metadata ?? metadata).labels.part ?? "web";
}

/** The workload that runs a pod or a ReplicaSet, unless it is gone. */
export function runnerOf(world: World, object) {
  const reference = controllerOf(object);
  const owner = reference && world.get(reference, reference.name);
  if (!owner || owner.metadata.uid !== reference.uid) return undefined;
  return owner.kind === REPLICA_SET.kind ? runnerOf(world, owner) : owner;
}

/** Whether the user's workload runs a pod or a ReplicaSet. */
export function isOwn(world: World, object): boolean {
  return runnerOf(world, object)?.metadata.name === partOf(object);
}

/** Whether a canary copy runs it. A pod whose runner is gone is neither this nor the workload's own. */
export function isInCopy(world: World, object): boolean {
  const runner = runnerOf(world, object);
  return runner !== undefined && runner.metadata.name !== partOf(object);
}

export function ownPods(world: World, name: string): any[] {
  return livePods(world).filter((pod) => partOf(pod) === name && isOwn(world, pod));
}

/** It has started, and is not ready. */
export function isFailing(pod): boolean {
  return pod.status.phase === "Running" && !isServing(pod);
}

export function stopsServing({ old, object }: Change): boolean {
  return object.kind === POD.kind && old !== undefined && isServing(old) && !isServing(object);
}

/** A pod that is updated in place counts as new. */
export function isNewPod({ old, object }: Change): boolean {
  return object.kind === POD.kind && !isDeleting(object) && (!old || versionOf(old) !== versionOf(object));
}
