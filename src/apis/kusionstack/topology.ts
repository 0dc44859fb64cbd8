// A TrafficTopology names the Service and routes of some workloads. Its BackendRoutings only show them.

import type { Actions, Key } from "../../core/actions.ts";
import { stamp } from "../../core/conditions.ts";
import { BACKEND_ROUTING, TRAFFIC_TOPOLOGY } from "../../core/kusionstack-keys.ts";
import { controllerOf, controllerReference, isControlledBy, isDeleting } from "../../core/objects.ts";
import { attempt, Problem } from "../../core/problem.ts";
import { timestampOf } from "../../core/time.ts";
import { create, edit, editStatus, remove } from "../../core/writes.ts";
import type { Environment } from "../../release/environment.ts";
import { canaryServiceName } from "../../traffic/routing.ts";
import { claimOf } from "./common-status.ts";
import { workloadNameOf } from "./schema/match.ts";
import type { BackendRouting, TrafficTopology } from "./schema/traffic.ts";
import { findMatching, isServed } from "./workloads.ts";

export function reconcileTopology(key: Key, environment: Environment): Actions {
  const { snapshot, now } = environment;
  const topology = snapshot.get<TrafficTopology>({ ...TRAFFIC_TOPOLOGY, ...key });
  if (!topology || isDeleting(topology) || !isServed(topology, environment)) return { done: true };
  const found = attempt(() => findMatching(snapshot, key.namespace, topology.spec.workloadRef));
  const names = found instanceof Problem ? [] : found.map(workloadNameOf);
  const wanted = [
    ...new Map(
      names.map(({ cluster }) => viewOf(topology, cluster)).map((view) => [view.metadata.name, view]),
    ).values(),
  ];
  // A restore brings a view back without its owner.
  const isOrphan = (view: BackendRouting): boolean =>
    !controllerOf(view) && wanted.some(({ metadata }) => metadata.name === view.metadata.name);
  const existing = snapshot
    .list<BackendRouting>({ ...BACKEND_ROUTING, namespace: key.namespace })
    .filter((view) => isControlledBy(view, topology) || isOrphan(view));
  const writes = wanted.flatMap((view) => {
    const old = existing.find(({ metadata }) => metadata.name === view.metadata.name);
    if (!old) return [create(view)];
    const edits = edit(old, (draft) => {
      draft.spec = view.spec;
      if (isOrphan(old)) draft.metadata.ownerReferences = view.metadata.ownerReferences;
    });
    return edits.length > 0 ? edits : editStatus(old, viewStatus(old, environment));
  });
  const stale = existing.filter((old) => !wanted.some(({ metadata }) => metadata.name === old.metadata.name));
  const cause =
    found instanceof Problem ? found.message : names.length === 0 ? "No workload matches" : undefined;
  const status = {
    observedGeneration: topology.metadata.generation,
    topologies: names.map((name) => ({
      workloadRef: name,
      backendRoutingName: viewOf(topology, name.cluster).metadata.name,
    })),
    conditions: stamp(
      [claimOf("Ready", !cause, cause ? "NotReady" : "Ready", cause)],
      topology.status?.conditions,
      now,
    ),
  };
  return {
    record: writes.filter(({ verb }) => verb === "create"),
    writes: [
      ...writes.filter(({ verb }) => verb !== "create"),
      ...(found instanceof Problem ? [] : stale.map(remove)),
      ...editStatus(topology, status),
    ],
  };
}

function viewOf(topology: TrafficTopology, home: string | undefined): BackendRouting {
  const { namespace, name } = topology.metadata;
  const { trafficType, backend, routes } = topology.spec;
  const cluster = trafficType === "InCluster" ? home : undefined;
  const suffix = trafficType === "InCluster" ? ["ics", cluster].filter(Boolean).join("-") : "msc";
  return {
    ...BACKEND_ROUTING,
    metadata: { namespace, name: `${name}-${suffix}`, ownerReferences: [controllerReference(topology)] },
    spec: {
      trafficType,
      backend: { ...backend, cluster },
      routes: routes?.map((route) => ({ ...route, cluster })),
    },
  };
}

function viewStatus(
  { metadata, spec, status }: BackendRouting,
  { snapshot, now }: Environment,
): BackendRouting["status"] {
  const { namespace, generation: observedGeneration } = metadata;
  const exists = ({ apiVersion = "", kind, name }: typeof spec.backend): boolean =>
    snapshot.get({ apiVersion, kind, namespace, name }) !== undefined;
  const condition = (type: string, objects: (typeof spec.backend)[]) => {
    const missing = objects.find((object) => !exists(object));
    const holds = missing ? ("False" as const) : ("True" as const);
    const since = status?.conditions?.find(
      (old) => old.type === type && old.status === holds,
    )?.lastTransitionTime;
    const message = missing ? `${missing.kind} ${missing.name} does not exist` : "";
    const lastTransitionTime = since ?? timestampOf(now);
    return {
      type,
      status: holds,
      reason: missing ? "NotFound" : "Ready",
      message,
      observedGeneration,
      lastTransitionTime,
    };
  };
  const { backend, routes = [] } = spec;
  const canary = canaryServiceName(backend.name);
  const forked = exists({ ...backend, name: canary });
  return {
    observedGeneration,
    backends: {
      origin: { name: backend.name, conditions: { ready: exists(backend) } },
      ...(forked && { stable: { name: backend.name }, canary: { name: canary } }),
    },
    routes: routes.map((route) => ({ ...route, condition: condition("Ready", [route]) })),
    conditions: [
      condition("BackendReady", [backend]),
      condition("RouteReady", routes),
      condition("Ready", [backend, ...routes]),
    ],
  };
}
