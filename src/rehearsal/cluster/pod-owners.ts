// Runs DaemonSets, Kruise's kinds and custom ones: the workloads that own their pods. See `workload-model.ts`.

import { type Pod, POD, type PodTemplate } from "../../core/kinds.ts";
import { isControlledBy, type Kind, type KubeObject, refOf, sameKind } from "../../core/objects.ts";
import {
  type PartitionProfile,
  type Profile,
  readField,
  writeField,
} from "../../workloads/profiles/profile.ts";
import { setStatus } from "./controllers.ts";
import { addPod, KUBERNETES } from "./pods.ts";
import type { Simulation } from "./simulation.ts";
import { type Round, type Workload, WorkloadModel } from "./workload-model.ts";

/** A DaemonSet has no replicas. Here its `spec.replicas`, if any, is the number of nodes. */
const DEFAULT_NODES = 10;

/** Runs every workload of a kind. One that the model does not know needs its `profile`. */
export function runPodOwners(world: Simulation, { apiVersion, kind }: Kind, profile?: Profile): void {
  const { cluster } = world;
  const models = new Map<string | undefined, WorkloadModel>();
  const delays = new Set<number>();
  const wake = world.control([{ apiVersion, kind }, POD], () => {
    for (const workload of cluster.list<Workload>({ apiVersion, kind })) {
      const { replicas = DEFAULT_NODES, minReadySeconds } = workload.spec;
      const { uid } = workload.metadata;
      if (minReadySeconds && !models.has(uid)) delays.add(minReadySeconds * 1000);
      const model = models.get(uid) ?? new WorkloadModel(Array.from({ length: replicas }, nodeName));
      models.set(uid, model);
      const pods = cluster.list<Pod>(POD).filter((pod) => isControlledBy(pod, workload));
      const reconcile = (seen: Workload): Round => model.reconcile(seen, pods, world.now);
      const { create, remove, status } = profile
        ? disguised(workload, profile, reconcile)
        : reconcile(workload);
      for (const object of create) {
        if (sameKind(object, POD)) addPod(world, object.metadata.name, object as PodTemplate, workload);
        else if (!cluster.get(refOf(object))) cluster.add(object, KUBERNETES);
      }
      for (const pod of remove) cluster.delete(refOf(pod), KUBERNETES);
      setStatus(world, workload, status);
    }
  });
  world.listen(({ object }) => {
    for (const delay of sameKind(object, POD) ? delays : []) world.after(delay, wake);
  });
}

function nodeName(_: unknown, index: number): string {
  return `node-${index + 1}`;
}

/** Shows a custom kind to the model as a StatefulSet or a CloneSet, and maps the result back through its profile. */
function disguised(workload: KubeObject, profile: Profile, reconcile: (seen: Workload) => Round): Round {
  const { revisions, pause, partition, status: reported } = profile;
  const replicas = readField<number>(workload, profile.replicas) ?? 1;
  const paused = pause !== undefined && readField(workload, pause.path) === pause.value;
  const rolling = { paused, partition: partition && keptBy(workload, partition, replicas) };
  const ordered = partition?.counts === "ordinals";
  const spec = {
    replicas,
    template: readField<PodTemplate>(workload, profile.template) ?? {},
    updateStrategy: ordered ? { rollingUpdate: rolling } : rolling,
  };
  const status = { currentRevision: readField<string>(workload, "status.currentRevision") };
  const round = reconcile({
    ...workload,
    kind: ordered ? "StatefulSet" : "CloneSet",
    spec,
    status,
  } as Workload);

  for (const object of round.create) {
    const { labels = {}, ownerReferences = [] } = object.metadata;
    for (const owner of ownerReferences) owner.kind = workload.kind;
    if (sameKind(object, POD)) {
      labels[profile.revisionLabel.replace("{name}", workload.metadata.name)] =
        labels["controller-revision-hash"] ?? "";
      if (profile.availableLabel) labels[profile.availableLabel] = "true";
    } else writeField(object, `data.${profile.template}`, spec.template);
  }
  const result = { ...workload, status: round.status };
  const fields = {
    observedGeneration: reported.observedGeneration,
    replicas: reported.pods,
    updatedReplicas: reported.updated,
    updatedReadyReplicas: reported.updatedReady,
    availableReplicas: profile.availability?.pods,
    updateRevision: revisions?.latest,
    currentRevision: revisions?.current,
  };
  const given: Record<string, unknown> = { ...round.status };
  for (const [name, path] of Object.entries(fields)) if (path) writeField(result, path, given[name]);
  return { ...round, status: result.status };
}

/** How many old pods the partition keeps. */
function keptBy(
  workload: KubeObject,
  { path, counts }: PartitionProfile["partition"],
  replicas: number,
): number | string {
  const value = readField<number | string>(workload, path);
  return counts === "newPods" ? Math.max(0, replicas - Number(value ?? replicas)) : (value ?? 0);
}
