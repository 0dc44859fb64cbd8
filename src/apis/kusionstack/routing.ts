// The traffic of the canary stage: what it steers, and which pods stay stable.

import { COPY_OF } from "../../core/keys.ts";
import { HTTP_ROUTE, type Ingress, INGRESS, type Pod, POD, type Service, SERVICE } from "../../core/kinds.ts";
import { TRAFFIC_LANE, TRAFFIC_TOPOLOGY } from "../../core/kusionstack-keys.ts";
import { mark } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { RouteRef } from "../../core/split.ts";
import { edit, type Write } from "../../core/writes.ts";
import { notedRouted } from "../../release/remember.ts";
import type { Release } from "../../release/schema.ts";
import { viewOf } from "../../release/view.ts";
import { canaryServiceName, type Routing } from "../../traffic/routing.ts";
import { LANES } from "../../workloads/drivers/copy/stage.ts";
import { isLive, isReady } from "../../workloads/pods/readiness.ts";
import { splitOfStage } from "./plan.ts";
import type { Placed } from "./schema/match.ts";
import type { TrafficTopology } from "./schema/traffic.ts";
import { type Run, stagesOf } from "./stages.ts";

/** What the canary stage steers, or a lost release did. Throws a `Problem` for traffic that it would otherwise have to ignore. */
export function routingFor(run: Run, workloads: Placed[], snapshot: Snapshot): Routing | undefined {
  const lost = notedRouted(workloads.map(({ workload }) => workload));
  if (lost) return lost.routing;
  const [canary] = stagesOf(run);
  if (!canary || canary.batch !== undefined || !splitOfStage(canary)) return undefined;
  const { namespace } = run.metadata;
  const topologies = (run.spec.trafficTopologyRefs ?? []).map((name) => {
    const topology = snapshot.get<TrafficTopology>({ ...TRAFFIC_TOPOLOGY, namespace, name });
    if (!topology) throw new Problem(`TrafficTopology ${name} does not exist`);
    return topology.spec;
  });
  const [service, second] = new Set(topologies.map(({ backend }) => backend.name));
  if (!service)
    throw new Problem("The canary has traffic, which needs a TrafficTopology in trafficTopologyRefs");
  if (second) throw new Problem(`A run steers one Service, and its topologies name ${service} and ${second}`);
  if (
    topologies.some(({ trafficType }) => trafficType !== "InCluster") ||
    workloads.some(({ member }) => member)
  )
    throw new Problem(
      "Traffic is steered only for trafficType InCluster, and workloads that are all in the hub",
    );
  const routes = topologies
    .flatMap((topology) => topology.routes ?? [])
    .map(
      ({ kind, name }): RouteRef =>
        kind === INGRESS.kind
          ? { type: "ingress", name, classType: ingressClass(name) }
          : { type: "object", ...HTTP_ROUTE, name, builtIn: true },
    );
  if (routes.length === 0)
    throw new Problem(
      `The canary has traffic, and no route leads to Service ${service}: list one in its topology`,
    );
  const distinct = new Map(routes.map((route) => [`${route.type} ${route.name}`, route]));
  return { service, canaryService: canaryServiceName(service), routes: [...distinct.values()] };

  function ingressClass(name: string): string | undefined {
    const ingress = snapshot.get<Ingress>({ ...INGRESS, namespace, name });
    return ingress?.spec.ingressClassName === "mse" ? "mse" : undefined;
  }
}

/** Puts every pod behind the Service that is no canary in the stable lane, which the Service is pinned to. */
export function labelStableLane(release: Release, snapshot: Snapshot): { record: Write[]; writes: Write[] } {
  const { step, outcome, isPinned } = viewOf(release);
  const steers = release.spec.plan.steps[step - 1]?.inCopy === true && !outcome;
  const pods = steers || isPinned ? stablePods(release, snapshot) : [];
  // No dropped request: the engine counts ready pods, in the lane or not, so one joins before any traffic returns.
  const ready = pods.filter(isReady);
  const isEmpty = isPinned && ready.every(({ metadata }) => metadata.labels?.[LANES.key] !== LANES.stable);
  const first = isEmpty ? ready.slice(0, 1) : [];
  return {
    record: first.flatMap(joinLane),
    writes: pods.filter((pod) => !first.includes(pod)).flatMap(joinLane),
  };
}

function stablePods({ metadata: { namespace }, spec: { routing } }: Release, snapshot: Snapshot): Pod[] {
  const service = routing && snapshot.get<Service>({ ...SERVICE, namespace, name: routing.service });
  const { [LANES.key]: _lane, ...matchLabels } = service?.spec.selector ?? {};
  if (Object.keys(matchLabels).length === 0) return [];
  return snapshot
    .list<Pod>({ ...POD, namespace, selector: { matchLabels } })
    .filter((pod) => isLive(pod) && pod.metadata.labels?.[COPY_OF] === undefined);
}

function joinLane(pod: Pod): Write[] {
  return edit(pod, (draft) =>
    mark(draft, "labels", { [TRAFFIC_LANE]: LANES.stable, [LANES.key]: LANES.stable }),
  );
}
