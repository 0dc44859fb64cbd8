// Kubernetes' StatefulSet controller.

import type { StatefulSetSpec, StatefulSetStatus } from "kubernetes-types/apps/v1.d.ts";
import { type Pod, POD, type PodTemplate, type WithSpec } from "../../core/kinds.ts";
import { controllerReference, isControlledBy, isDeleting, refOf } from "../../core/objects.ts";
import { oncePerObject } from "../../core/values.ts";
import { setStatus } from "./controllers.ts";
import { addPod, isServing, KUBERNETES } from "./pods.ts";
import type { Simulation } from "./simulation.ts";
import { CONTROLLER_REVISION, type Revision, templateIn } from "./workload-model.ts";

export const STATEFUL_SET = { apiVersion: "apps/v1", kind: "StatefulSet" };

type StatefulSet = WithSpec<StatefulSetSpec, StatefulSetStatus>;

const REVISION = "controller-revision-hash";
const ordinalOf = oncePerObject((pod: Pod): number => Number(pod.metadata.name.split("-").at(-1)));

export function runStatefulSets(world: Simulation): void {
  world.control([STATEFUL_SET, POD], () => {
    for (const set of world.cluster.list<StatefulSet>(STATEFUL_SET)) {
      const { metadata, spec, status } = set;
      const latest = `${metadata.name}-${world.hashOf(spec.template)}`;
      recordRevision(world, set, latest);

      const pods = world.cluster.list<Pod>(POD).filter((pod) => isControlledBy(pod, set));
      const updated = pods.filter((pod) => !isDeleting(pod) && pod.metadata.labels?.[REVISION] === latest);
      // Pods beyond the replicas count too, so scaling far down may complete an update that has not.
      const complete = [updated, pods.filter(isServing)].every(
        ({ length }) => length >= (spec.replicas ?? 1),
      );
      const known = templateOf(world, set, status?.currentRevision) && status?.currentRevision;
      const current = complete ? latest : (known ?? latest);
      setStatus(world, set, {
        observedGeneration: metadata.generation,
        currentRevision: current,
        updateRevision: latest,
        replicas: pods.length,
        updatedReplicas: updated.length,
        availableReplicas: pods.filter(isServing).length,
      });
      movePods(world, set, pods, {
        current: templateOf(world, set, known ?? latest) ?? {},
        latest: templateOf(world, set, latest) ?? {},
      });
      truncateHistory(world, set, [current, latest, known || undefined]);
    }
  });
}

/** Deletes the oldest revisions beyond the limit, of those that no pod runs and that are not `inUse`. */
export function truncateHistory(
  { cluster }: Simulation,
  workload: WithSpec<{ revisionHistoryLimit?: number }, object>,
  inUse: (string | undefined)[],
): void {
  const { metadata, spec } = workload;
  const revisions = cluster
    .list<Revision>(CONTROLLER_REVISION)
    .filter((each) => isControlledBy(each, workload));
  const { revisionHistoryLimit = 10 } = spec;
  if (revisions.length <= revisionHistoryLimit) return;
  const live = new Set([...inUse, ...cluster.list(POD).map((pod) => pod.metadata.labels?.[REVISION])]);
  const idle = revisions.filter(
    ({ metadata: { name } }) => !live.has(name) && !live.has(name.slice(metadata.name.length + 1)),
  );
  for (const revision of idle.toReversed().slice(revisionHistoryLimit))
    cluster.delete(refOf(revision), KUBERNETES);
}

function templateOf(world: Simulation, set: StatefulSet, name = ""): PodTemplate | undefined {
  const revision = world.cluster.get<Revision>({
    ...CONTROLLER_REVISION,
    namespace: set.metadata.namespace,
    name,
  });
  const template = revision && templateIn(revision);
  const labels = { ...template?.metadata?.labels, [REVISION]: name };
  return template && { ...template, metadata: { ...template.metadata, labels } };
}

function recordRevision(world: Simulation, set: StatefulSet, name: string): void {
  const { template } = set.spec;
  const { namespace } = set.metadata;
  if (world.cluster.get({ ...CONTROLLER_REVISION, namespace, name })) return;
  const metadata = {
    namespace,
    name,
    labels: template.metadata?.labels,
    ownerReferences: [controllerReference(set)],
  };
  const revision = {
    ...CONTROLLER_REVISION,
    metadata,
    revision: set.metadata.generation,
    data: { spec: { template } },
  };
  world.cluster.add(revision, KUBERNETES);
}

/** Fills the ordinals, removes those beyond the replicas, and then updates one pod at a time from the top. */
function movePods(
  world: Simulation,
  set: StatefulSet,
  pods: Pod[],
  { current, latest }: Record<"current" | "latest", PodTemplate>,
): void {
  const { replicas = 1, updateStrategy, podManagementPolicy } = set.spec;
  const ordered = podManagementPolicy !== "Parallel";
  const partition = updateStrategy?.rollingUpdate?.partition ?? 0;
  const byOrdinal = new Map(pods.map((pod) => [ordinalOf(pod), pod]));
  const placed = Array.from({ length: replicas }, (_, ordinal) => byOrdinal.get(ordinal));
  for (const [ordinal, pod] of placed.entries()) {
    const name = `${set.metadata.name}-${ordinal}`;
    if (!pod && !world.cluster.get({ ...POD, namespace: set.metadata.namespace, name }))
      addPod(world, name, ordinal < partition ? current : latest, set);
    if (ordered && !(pod && isServing(pod))) return;
  }
  const surplus = pods
    .filter((pod) => ordinalOf(pod) >= replicas)
    .toSorted((a, b) => ordinalOf(b) - ordinalOf(a));
  for (const pod of surplus) {
    world.cluster.delete(refOf(pod), KUBERNETES);
    if (ordered) return;
  }
  updateNext(world, placed.slice(partition), latest);
}

function updateNext(world: Simulation, pods: (Pod | undefined)[], latest: PodTemplate): void {
  for (const pod of pods.toReversed()) {
    if (pod && pod.metadata.labels?.[REVISION] !== latest.metadata?.labels?.[REVISION])
      return world.cluster.delete(refOf(pod), KUBERNETES);
    if (!pod || !isServing(pod)) return;
  }
}
