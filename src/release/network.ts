import type { Key } from "../core/actions.ts";
import { Problem } from "../core/problem.ts";
import type { NetworkView } from "../traffic/network.ts";
import type { Router, RouteScope } from "../traffic/router.ts";
import { routeContextOf, routersOf } from "../traffic/routers.ts";
import { routedServices } from "../traffic/routing.ts";
import { pinHolder } from "../traffic/services/pin.ts";
import type { Selection, ServedWorkload } from "../traffic/services/reach.ts";
import { LANES } from "../workloads/drivers/copy/stage.ts";
import { templateOf } from "../workloads/lookup.ts";
import { profileFor } from "../workloads/profiles/built-in.ts";
import type { Target } from "../workloads/target.ts";
import type { Environment } from "./environment.ts";
import { ownersFor } from "./records.ts";
import type { Release, ReleaseSpec } from "./schema.ts";
import type { TargetView } from "./targets.ts";

/** The Service and routes that a release steers, and the TrafficRouting that it takes part in. */
export type Routed = Pick<ReleaseSpec, "routing" | "sharedRouting">;

export type WorkloadSight = Pick<TargetView, "workload" | "label" | "updatedPods">;

/** The Services and routes that a release steers. */
export function networkOf(release: Release, sights: WorkloadSight[], environment: Environment): NetworkView {
  const { snapshot, settings } = environment;
  const { namespace = "" } = release.metadata;
  const { owner, targets, plan, routing, sharedRouting } = release.spec;
  const member = targets.find(({ cluster }) => cluster !== undefined)?.cluster;
  if (member !== undefined && (routing || sharedRouting))
    throw new Problem(`traffic cannot be steered in cluster ${member}: a member's release only moves pods`);
  const shared = sharedRouting
    ? [memberRouter({ namespace, name: sharedRouting }, owner.name, environment)]
    : [];
  if (!routing && !plan.traffic?.services) return { routers: shared };

  const maker = { snapshot, namespace, owners: ownersFor(release) };
  const selection: Selection = {
    label: plan.steps.some(({ inCopy }) => inCopy) ? LANES : sights[0]?.label,
    canaryLabels: targets[0].templatePatch?.labels ?? {},
    appendLabels: settings.appendPodSelector,
    holder: pinHolder(release.spec),
    workloads: targets.map((target, index) => backendOf(target, sights[index])),
  };
  if (!routing) return { routers: shared, services: { context: maker, selection } };

  const scope = routeScopeOf(release, environment);
  const routed = routedServices(routing);
  return {
    routers: [...routed.flatMap((each) => routersOf(each, scope)), ...shared],
    services: { context: routeContextOf(routing, scope), routed, selection },
  };
}

export function routeScopeOf(release: Release, { snapshot, settings, runScript }: Environment): RouteScope {
  return {
    snapshot,
    namespace: release.metadata.namespace ?? "",
    owners: ownersFor(release),
    isDiscovered: release.spec.policy !== undefined,
    podLabels: release.spec.targets.map(({ stableTemplate }) => stableTemplate?.metadata?.labels ?? {}),
    scripts: { namespace: settings.namespace, run: runScript },
  };
}

export function memberRouter(key: Key, member: string, { snapshot, sharedRouter }: Environment): Router {
  if (!sharedRouter)
    throw new Error(`${member} takes part in TrafficRouting ${key.name}, and has no router for it`);
  return sharedRouter(snapshot, key, member);
}

function backendOf(target: Target, { workload, updatedPods = [] }: WorkloadSight = {}): ServedWorkload {
  const { kind, name, podLabels, stableTemplate: stable } = target;
  const profile = profileFor(target);
  // Its template is no more than a patch to the pods of another kind.
  if (profile.podOwner) return { kind: profile.podOwner, updatedPods };
  return { kind, name, podLabels, stable, latest: workload && templateOf(workload, profile), updatedPods };
}
