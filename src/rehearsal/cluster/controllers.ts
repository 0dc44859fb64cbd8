// Kubernetes' ReplicaSet, EndpointSlice and garbage-collection controllers.

import {
  ENDPOINT_SLICE,
  type EndpointSlice,
  type Pod,
  POD,
  REPLICA_SET,
  type ReplicaSet,
  type Service,
  SERVICE,
} from "../../core/kinds.ts";
import {
  controllerReference,
  isControlledBy,
  isDeleting,
  type KubeObject,
  refOf,
} from "../../core/objects.ts";
import { sameJson } from "../../core/values.ts";
import { addPod, isServing, KUBERNETES, livePods, readySince } from "./pods.ts";
import type { Simulation } from "./simulation.ts";

/** Blue-green sets a `minReadySeconds` that is never meant to pass. */
const DAY_MS = 86_400_000;

export function setStatus(world: Simulation, object: KubeObject, status: object): void {
  if (!sameJson(object.status, status) && !world.withholdsStatus(object))
    world.cluster.assign(refOf(object), { status }, KUBERNETES);
}

export function runReplicaSets(world: Simulation): void {
  let made = 0;
  const wake = world.control([REPLICA_SET, POD], () => {
    const live = livePods(world);
    for (const set of world.shuffled(world.cluster.list<ReplicaSet>(REPLICA_SET))) {
      const { replicas = 1, template = {}, minReadySeconds = 0 } = set.spec;
      // Unready pods go first, then those that cost least, then those that have been ready for the shortest time.
      const seniority = (pod: Pod): number =>
        isServing(pod) ? readySince(pod) - deletionCostOf(pod) * DAY_MS : Number.MAX_VALUE;
      const pods = live.filter((pod) => isControlledBy(pod, set)).sort((a, b) => seniority(a) - seniority(b));
      for (const pod of pods.slice(replicas).reverse()) world.cluster.delete(refOf(pod), KUBERNETES);
      for (let count = pods.length; count < replicas; count++) {
        addPod(world, `${set.metadata.name}-${++made}`, template, set);
      }

      // As in Kubernetes, the status tells of the pods as they were before this round.
      const waits = pods.filter(isServing).map((pod) => readySince(pod) + minReadySeconds * 1000 - world.now);
      const soonest = Math.min(...waits.filter((wait) => wait > 0));
      if (soonest < DAY_MS) world.after(soonest, wake);
      setStatus(world, set, {
        observedGeneration: set.metadata.generation,
        replicas: pods.length,
        readyReplicas: waits.length,
        availableReplicas: waits.filter((wait) => wait <= 0).length,
      });
    }
  });
}

function deletionCostOf({ metadata }: Pod): number {
  return Number(metadata.annotations?.["controller.kubernetes.io/pod-deletion-cost"] ?? 0);
}

export function runEndpointSlices(world: Simulation): void {
  const { cluster } = world;
  const wake = world.control([SERVICE, POD], () => {
    for (const service of cluster.list<Service>(SERVICE)) {
      const { namespace, name, uid } = service.metadata;
      const endpoints = cluster
        .list<Pod>({ ...POD, namespace, selector: { matchLabels: service.spec.selector } })
        .map((pod) => ({ targetRef: { name: pod.metadata.name }, conditions: { ready: isServing(pod) } }));
      const metadata = {
        namespace,
        name: `${name}-${uid}`,
        labels: { "kubernetes.io/service-name": name },
        ownerReferences: [controllerReference(service)],
      };
      const slice = cluster.get<EndpointSlice>({ ...ENDPOINT_SLICE, ...metadata });
      if (!slice) cluster.add({ ...ENDPOINT_SLICE, metadata, endpoints }, KUBERNETES);
      else if (!sameJson(slice.endpoints, endpoints)) {
        cluster.assign<KubeObject & { endpoints: object[] }>(refOf(slice), { endpoints }, KUBERNETES);
      }
    }
  });
  world.listen(({ object, gone }) => {
    if (gone && object.kind === ENDPOINT_SLICE.kind) wake();
  });
}

/** Deletes an object once all its owners are gone, and otherwise drops the references to those that are. */
export function runGarbageCollector(world: Simulation): void {
  const { cluster } = world;
  const wake = world.control([], () => {
    const objects = cluster.all();
    const uids = new Set(objects.map(({ metadata }) => metadata.uid));
    for (const object of objects.filter((each) => !isDeleting(each))) {
      const { ownerReferences: all = [] } = object.metadata;
      const ownerReferences = all.filter(({ uid }) => uids.has(uid));
      if (ownerReferences.length === all.length) continue;
      if (ownerReferences.length === 0) cluster.delete(refOf(object), KUBERNETES);
      else
        cluster.update(
          refOf(object),
          ({ metadata }) => Object.assign(metadata, { ownerReferences }),
          KUBERNETES,
        );
    }
  });
  world.listen(({ old, object, gone }) => {
    if (object.kind === POD.kind ? !old : gone || !old) wake();
  });
}
