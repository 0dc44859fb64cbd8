// A first Rollout and guard for a workload, from the Services and routes that lead to it. Pure.

import { namesWorkload } from "../../apis/kruise/rollout/holder.ts";
import { routingOf } from "../../apis/kruise/routing.ts";
import type { Rollout, RolloutStep, TrafficRoutingRef } from "../../apis/kruise/schema/rollout.ts";
import type { Subject } from "../../apis/subject.ts";
import { readableHolder } from "../../apis/workload-owners.ts";
import { POLICY } from "../../core/keys.ts";
import {
  DEPLOYMENT,
  GRPC_ROUTE,
  HTTP_ROUTE,
  type Ingress,
  INGRESS,
  ROLLOUT,
  ROLLOUT_GUARD,
  type Service,
  SERVICE,
} from "../../core/kinds.ts";
import { controllerOf, type KubeObject, nameOf, refOf, sameKind } from "../../core/objects.ts";
import { Problem, readable } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { urlErrors } from "../../guards/calls/access.ts";
import type { Check } from "../../guards/schema/check.ts";
import { outranking } from "../../release/enforcement.ts";
import { classNames } from "../../traffic/ingress/class-type.ts";
import { INGRESS_ROUTE } from "../../traffic/traefik/spec.ts";
import { holdRuleFor } from "../../workloads/holding/rules-by-kind.ts";
import { CLONE_SET, COLLA_SET, isBuiltIn } from "../../workloads/profiles/built-in.ts";
import { layoutOf } from "../../workloads/profiles/known.ts";
import { readField } from "../../workloads/profiles/profile.ts";
import { obstacleTo, selects } from "../lint/network.ts";
import { workloadNamed } from "./workloads.ts";

const VIRTUAL_SERVICE = { apiVersion: "networking.istio.io/v1", kind: "VirtualService" };

export interface ScaffoldOptions {
  style?: "partition" | "canary" | "blue-green";
  service?: string;
  prometheus?: string;
}

export interface Scaffold {
  objects: KubeObject[];
  /** What was found, and what is left to do. */
  notes: string[];
}

/** A Service of the workload, and the routes that lead to it. */
interface Entrance {
  routing: Omit<TrafficRoutingRef, "gracePeriodSeconds">;
  routes: KubeObject[];
}

export function scaffold(snapshot: Snapshot, subject: Subject, options: ScaffoldOptions): Scaffold {
  const { style = "partition", prometheus } = options;
  const workload = workloadNamed(snapshot, subject);
  const { apiVersion, kind, metadata } = workload;
  const { namespace, name } = metadata;
  const profile = layoutOf(workload, snapshot);
  requireFit(snapshot, workload, style);
  const checks = checksOn(prometheus);

  // A Service cannot be pinned to a label with a prefix, nor to pods that are another's.
  const steerable = !profile.podOwner && !profile.revisionLabel.includes("/");
  const entrance = steerable ? entranceOf(snapshot, workload, options.service) : undefined;
  const replicas = readField<number>(workload, profile.replicas) ?? 1;
  const plan = {
    steps: stepsFor(style, replicas, entrance !== undefined),
    trafficRoutings: entrance && [entrance.routing],
  };
  const strategy =
    style === "blue-green"
      ? { blueGreen: plan }
      : { canary: { enableExtraWorkloadForCanary: style === "canary" || undefined, ...plan } };
  const guard = { rollouts: [name], progressDeadline: "10m", checks };
  return {
    objects: [
      {
        ...ROLLOUT,
        metadata: { name, namespace },
        spec: { workloadRef: { apiVersion, kind, name }, strategy },
      },
      { ...ROLLOUT_GUARD, metadata: { name, namespace }, spec: guard },
    ],
    notes: [
      entrance
        ? `Requests reach ${nameOf(workload)} through ${entrance.routes.map(nameOf).join(", ")} and Service ${entrance.routing.service}.`
        : `No route that Sluice can steer leads to ${nameOf(workload)}, so requests will follow the pod counts.`,
      ...caveats(snapshot, workload, style === "partition"),
      guardNote(workload, prometheus),
      "--policy NAME prints a policy instead, which names no Service or route, and serves many workloads.",
    ],
  };
}

export function checksOn(prometheus: string | undefined): Check[] | undefined {
  if (prometheus === undefined) return undefined;
  const [fault] = urlErrors(prometheus);
  if (fault) throw new Problem(`--prometheus ${fault}`);
  return [{ name: "requests", prometheus: { address: prometheus }, compare: { preset: "auto" } }];
}

export function guardNote({ metadata: { name } }: KubeObject, prometheus: string | undefined): string {
  return prometheus
    ? `The check finds the metrics of errors and latency by itself. To see which: sluice check ${name}`
    : "The guard aborts a revision whose pods crash or do not start. --prometheus URL adds checks of errors and latency.";
}

/** Throws unless the workload can be held, and nothing holds it yet. */
export function requireUnheld(snapshot: Snapshot, workload: KubeObject): void {
  if (!isBuiltIn(workload) && !layoutOf(workload, snapshot).partition)
    throw new Problem(`the WorkloadProfile of a ${workload.kind} has no partition, so no update can be held`);
  const outranked = readable(() => outranking(workload, snapshot)?.message);
  if (outranked) throw new Problem(outranked);
  const holder = readableHolder(snapshot, workload);
  if (holder === workload)
    throw new Problem(
      `${nameOf(workload)} has the policy ${workload.metadata.labels?.[POLICY]} already, by its label ${POLICY}`,
    );
  if (holder) throw new Problem(`${nameOf(workload)} has the Rollout ${holder.metadata.name} already`);
}

function requireFit(snapshot: Snapshot, workload: KubeObject, style: ScaffoldOptions["style"]): void {
  const { kind } = workload;
  const { namespace, name } = workload.metadata;
  const styled = [DEPLOYMENT, style === "canary" ? COLLA_SET : CLONE_SET];
  if (style !== "partition" && !styled.some((each) => sameKind(each, workload)))
    throw new Problem(`a ${kind} cannot be released in ${style} style: leave out --style`);
  requireUnheld(snapshot, workload);
  const rollouts = snapshot.list<Rollout>({ ...ROLLOUT, namespace });
  const namesake = rollouts.find(({ metadata }) => metadata.name === name);
  if (namesake && !namesWorkload(namesake, refOf(workload))) {
    const other = namesake.spec.workloadRef;
    throw new Problem(
      `Rollout ${name} exists already, for ${other.kind} ${other.name}: write one of another name`,
    );
  }
}

export function* caveats(snapshot: Snapshot, workload: KubeObject, replacesPods: boolean): Generator<string> {
  const profile = layoutOf(workload, snapshot);
  const exemption = holdRuleFor(workload, profile).exemption({ old: workload, updated: workload });
  if (exemption) yield `As it is, its updates would skip the steps: ${exemption}.`;
  if (replacesPods && readField(workload, profile.replicas) === 1) {
    const other = sameKind(workload, DEPLOYMENT) ? ", or use --style canary" : "";
    yield `Its only pod is replaced at the first step: add replicas${other}.`;
  }
}

function entranceOf(
  snapshot: Snapshot,
  workload: KubeObject,
  wanted: string | undefined,
): Entrance | undefined {
  const services = snapshot
    .list<Service>({ ...SERVICE, namespace: workload.metadata.namespace })
    .filter((service) => selects(service, workload, layoutOf(workload, snapshot)))
    // Pinning a headless Service would take new pods out of DNS, so it is steered only if asked for.
    .filter(({ metadata, spec }) => (wanted ? metadata.name === wanted : spec.clusterIP !== "None"));
  if (wanted && services.length === 0)
    throw new Problem(`no Service ${wanted} selects the pods of ${nameOf(workload)}`);
  const entrances = services.flatMap((service) => routesTo(snapshot, service) ?? []);
  if (entrances.length < 2) return entrances[0];
  const names = entrances.map(({ routing }) => routing.service).join(" and ");
  throw new Problem(
    `routes lead to ${nameOf(workload)} through the Services ${names}: choose one with --service`,
  );
}

/** The routers themselves say which objects lead to the Service. */
function routesTo(
  snapshot: Snapshot,
  { metadata: { namespace = "", name: service } }: Service,
): Entrance | undefined {
  const referenceTo = ({ apiVersion, kind, metadata }: KubeObject) => ({
    apiVersion,
    kind,
    name: metadata.name,
  });
  const routingFor = (routes: KubeObject[]): Entrance["routing"] => {
    const [ingress, gateway] = [INGRESS, HTTP_ROUTE].map((kind) =>
      routes.find((route) => sameKind(route, kind)),
    );
    const others = routes.filter((route) => route !== gateway && route !== ingress);
    return {
      service,
      ingress: ingress && { name: ingress.metadata.name },
      gateway: gateway && { httpRouteName: gateway.metadata.name },
      customNetworkRefs: others.length > 0 ? others.map(referenceTo) : undefined,
    };
  };
  const routes = [HTTP_ROUTE, GRPC_ROUTE, INGRESS, VIRTUAL_SERVICE, INGRESS_ROUTE].flatMap((kind) =>
    snapshot
      .list({ ...kind, namespace })
      .filter((route) => !controllerOf(route))
      .filter((route) => {
        const listed = { ...routingFor([route]), gracePeriodSeconds: 0 };
        // Files seldom have the default IngressClass. The controller will see it.
        if (listed.ingress && classNames(route as Ingress).length === 0) listed.ingress.classType = "nginx";
        return !obstacleTo(routingOf(listed, true), [{ weight: 10 }], { snapshot, namespace });
      }),
  );
  return routes.length > 0 ? { routing: routingFor(routes), routes } : undefined;
}

/** Each pod carries about its usual load: the first step waits for a person, and the next for five minutes. */
function stepsFor(style: ScaffoldOptions["style"], replicas: number, routed: boolean): RolloutStep[] {
  const step = (percent: number, weight: number, duration?: number): RolloutStep => ({
    replicas: `${percent}%`,
    ...(routed && { traffic: `${weight}%` }),
    pause: { duration },
  });
  if (style === "blue-green") return routed ? [step(100, 10), step(100, 100, 300)] : [step(100, 100)];
  const early = replicas > 2 ? [step(10, 10), step(50, 50, 300)] : [step(50, 20)];
  return style === "canary" ? early : [...early, { replicas: "100%" }];
}
