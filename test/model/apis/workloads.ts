// Several workloads behind one Service, and which pods are whose.

import { DEPLOYMENT, HTTP_ROUTE, INGRESS, RELEASE, REPLICA_SET, SERVICE } from "../../../src/core/kinds.ts";
import { controllerOf } from "../../../src/core/objects.ts";
import { livePods } from "../../../src/rehearsal/cluster/pods.ts";
import { STATEFUL_SET } from "../../../src/rehearsal/cluster/stateful-sets.ts";
import { backend, ingressPath, prefix } from "../../support/routes.ts";
import type { Limits } from "../scenario.ts";
import { strategyOf } from "../styles.ts";
import { NAMESPACE, versionOf, type World } from "../world.ts";

export const KINDS = { Deployment: DEPLOYMENT, StatefulSet: STATEFUL_SET };

/** What the workloads of a scenario have in common. */
export interface Build {
  kind: keyof typeof KINDS;
  limits: Limits;
}

export function manifestOf(kind, name: string, fields) {
  return JSON.parse(
    JSON.stringify({ ...kind, ...fields, metadata: { namespace: NAMESPACE, name, ...fields.metadata } }),
  );
}

export function workloadOf({ kind, limits }: Build, name: string, replicas: number, version = "v1") {
  const labels = { app: "web", part: name };
  const template = { metadata: { labels }, spec: { containers: [{ name: "web", image: version }] } };
  const strategy =
    kind === "Deployment" ? { strategy: strategyOf(limits) } : { updateStrategy: { type: "RollingUpdate" } };
  return manifestOf(KINDS[kind], name, {
    metadata: { labels },
    spec: { replicas, selector: { matchLabels: labels }, template, ...strategy },
  });
}

export function setVersion({ spec }, version: string): void {
  spec.template.spec.containers[0].image = version;
}

/** The name of the user's workload that a pod, a ReplicaSet or a copy stems from. */
export function partOf({ metadata, spec }): string {
  return (spec.template?.metadata ?? metadata).labels.part;
}

/** The workload that runs a pod or a ReplicaSet, unless it is gone. */
export function runnerOf(world: World, object) {
  const reference = controllerOf(object);
  const owner = reference && world.get(reference, reference.name);
  if (!owner || owner.metadata.uid !== reference.uid) return undefined;
  return owner.kind === REPLICA_SET.kind ? runnerOf(world, owner) : owner;
}

/** Whether a pod or a ReplicaSet is the user's workload's own, and not that of a canary copy. */
export function isOwn(world: World, object): boolean {
  return runnerOf(world, object)?.metadata.name === partOf(object);
}

export function ownPods(world: World, name: string): any[] {
  return livePods(world).filter((pod) => partOf(pod) === name && isOwn(world, pod));
}

export function openReleases(world: World): any[] {
  return world.cluster.list<any>(RELEASE).filter(({ status }) => status.progress.endedAt === undefined);
}

/** The version that a Release's target goes back to. */
export function stableOf({ name, stableTemplate, stableRevision }): string {
  return stableTemplate ? versionOf(stableTemplate) : stableRevision.slice(name.length + 1);
}

/** A batch that has begun stays allowed, and so do edits of it, though `batchPartition` is lowered. */
export function lastAllowed(world: World, batchPartition = Number.POSITIVE_INFINITY): number {
  return Math.max(batchPartition, ...openReleases(world).map(({ status }) => status.progress.step - 1));
}

export function isAborted({ status: { progress } }): boolean {
  return progress.outcome === "Aborted";
}

/** The Service of all the workloads, and a route to it. */
export function networkOf(traffic: "ingress" | "route" = "ingress") {
  const ingress = {
    ingressClassName: "nginx",
    rules: [{ host: "shop", http: { paths: [ingressPath("/", "web")] } }],
  };
  const route = {
    parentRefs: [{ name: "edge" }],
    rules: [{ matches: [prefix("/")], backendRefs: [backend("web")] }],
  };
  return {
    service: manifestOf(SERVICE, "web", { spec: { selector: { app: "web" }, ports: [{ port: 80 }] } }),
    route:
      traffic === "ingress"
        ? manifestOf(INGRESS, "web", { spec: ingress })
        : manifestOf(HTTP_ROUTE, "web", { spec: route }),
  };
}
