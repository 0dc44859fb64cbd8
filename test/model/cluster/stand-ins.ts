// Runs the kinds that `WorkloadModel` stands in for: DaemonSets, Kruise's kinds and the custom one.

import { POD, WORKLOAD_PROFILE } from "../../../src/core/kinds.ts";
import { isControlledBy, refOf } from "../../../src/core/objects.ts";
import { setStatus } from "../../../src/rehearsal/cluster/controllers.ts";
import { addPod, KUBERNETES, setReady } from "../../../src/rehearsal/cluster/pods.ts";
import { truncateHistory } from "../../../src/rehearsal/cluster/stateful-sets.ts";
import { WorkloadModel } from "../../../src/rehearsal/cluster/workload-model.ts";
import { profileSpec } from "../../../src/workloads/profiles/schema.ts";
import type { Shape } from "../families/one-workload/scenario.ts";
import { FLOCK, styleOf, STYLES } from "../styles.ts";
import { BROKEN, versionOf, type World } from "../world.ts";

/** Its `spec.size` stands for the number of nodes, so that a DaemonSet can be scaled. */
export const NODE_POOL = { apiVersion: "example.com/v1", kind: "NodePool" };

const REVISION = { apiVersion: "apps/v1", kind: "ControllerRevision" };

export const FLOCK_PROFILE = {
  ...WORKLOAD_PROFILE,
  metadata: { name: "flocks.example.com" },
  spec: profileSpec.parse({
    ...FLOCK,
    replicas: "spec.size",
    status: { observedGeneration: "status.seen", pods: "status.size", updated: "status.upgraded" },
    revisions: { latest: "status.edition" },
    partition: { path: "spec.upgrade.upTo", counts: "newPods", hold: 0 },
    inPlace: true,
  }),
  status: { observedGeneration: 1, conditions: [{ type: "Ready", status: "True" }] },
};

export function runStandIn(world: World, scenario: Shape): void {
  const style = styleOf(scenario);
  if (style.pods === "replicaSets" || style === STYLES.statefulSet) return;
  const nodes: string[] = [];
  const models = new Map<string, Pick<WorkloadModel, "reconcile">>();

  const wake = world.control([style.kind, POD, NODE_POOL], () => {
    const workload = world.get(style.kind);
    if (!workload) return;
    const { uid } = workload.metadata;
    if (!models.has(uid)) {
      const model = new WorkloadModel(nodes, versionOf, 1 + 1000 * models.size);
      models.set(uid, style.kind === FLOCK ? asFlock(model, world) : model);
    }
    const length = world.get(NODE_POOL)?.spec.size ?? 0;
    nodes.splice(0, nodes.length, ...Array.from({ length }, (_, index) => `node-${index}`));
    const pods = world.cluster.list<any>(POD).filter((pod) => isControlledBy(pod, workload));
    const revisions = world.cluster.list<any>(REVISION).filter((each) => isControlledBy(each, workload));
    const { create, remove, inPlace, status } = models
      .get(uid)
      .reconcile(workload, pods, world.now, revisions);

    // A pod of a workload that was deleted may still have the name.
    for (const object of create.filter((each) => !world.cluster.get(refOf(each)))) {
      if (object.kind === POD.kind) addPod(world, object.metadata.name, object, workload);
      else world.cluster.add(object, KUBERNETES);
    }
    for (const pod of remove) {
      const wanted = inPlace.find(({ metadata }) => metadata.name === pod.metadata.name);
      if (wanted) updateInPlace(world, wanted, scenario.startMs);
      else world.cluster.delete(refOf(pod), KUBERNETES);
    }
    setStatus(world, workload, status);
    const { currentRevision, updateRevision, daemonSetHash } = status as any;
    if (style.kind !== FLOCK)
      truncateHistory(world, workload, [currentRevision, updateRevision, daemonSetHash]);
  });

  world.listen(({ object, manager }) => {
    const started = object.kind === POD.kind && manager === "kubelet";
    if (started && scenario.minReadySeconds) world.after(1000 * scenario.minReadySeconds, wake);
  });
}

/** The pod keeps its name and its other labels, and is not ready until its container has started again. */
function updateInPlace(world: World, wanted, startMs: number): void {
  const pod = world.cluster.update<any>(
    refOf(wanted),
    ({ metadata, spec, status }) => {
      Object.assign(metadata.labels, wanted.metadata.labels);
      spec.containers = wanted.spec.containers;
      status.conditions = [{ type: "Ready", status: "False" }];
      delete status.containerStatuses;
    },
    KUBERNETES,
  );
  world.after(startMs, () => setReady(world, pod, works(world, pod)));
}

/** It asks the pod as it is now, which may have been updated in place. */
export function works(world: World, pod): boolean {
  return versionOf(world.cluster.get(refOf(pod)) ?? pod) !== BROKEN;
}

const flockRevisions = new WeakMap<World, string>();

/** The version that the custom kind gives to a pod behind its partition. Its status does not tell. */
export function unshownCurrentRevision(world: World): string | undefined {
  return flockRevisions.get(world)?.split("-").at(-1);
}

/** A CloneSet's controller behind other field names. It keeps the current revision to itself. */
function asFlock(model: WorkloadModel, world: World): Pick<WorkloadModel, "reconcile"> {
  let currentRevision: string;
  return {
    reconcile(flock: any, pods, now, revisions) {
      const { size, template, upgrade } = flock.spec;
      const updateStrategy = {
        type: upgrade.mode,
        partition: Math.max(0, size - (upgrade.upTo ?? size)),
        maxUnavailable: 1,
      };
      const spec = { replicas: size, template, updateStrategy };
      const round = model.reconcile(
        { ...flock, kind: "CloneSet", spec, status: { currentRevision } },
        pods,
        now,
        revisions,
      );
      const { observedGeneration, replicas, updatedReplicas, updateRevision, ...rest } = round.status as any;
      ({ currentRevision } = rest);
      flockRevisions.set(world, currentRevision);
      const status = {
        seen: observedGeneration,
        size: replicas,
        upgraded: updatedReplicas,
        edition: updateRevision,
      };
      return { ...round, status };
    },
  };
}

function summaryOf({ spec, status }): string {
  const { selector: _selector, template: _template, revisionHistoryLimit: _limit, ...settings } = spec;
  const current = status?.currentRevision ? ` current ${status.currentRevision}` : "";
  return `${versionOf({ spec })} ${JSON.stringify(settings).replaceAll('"', "")}${current}`;
}

export const STAND_IN_SUMMARIES = { CloneSet: summaryOf, DaemonSet: summaryOf, [FLOCK.kind]: summaryOf };
