// A release whose record was lost, as in a restore, left its routes and Services somewhere. They are read back, so
// that they are undone in order.

import { readable } from "../../core/problem.ts";
import type { Split } from "../../core/split.ts";
import { hasBegun, type Network } from "../../engine/progress.ts";
import { steerCompanions, steerRoutes } from "../../traffic/network.ts";
import { hasCopies, selectsUpdated } from "../../traffic/services/canary.ts";
import { isPinned } from "../../traffic/services/selectors.ts";
import { observeUnrecorded } from "../../workloads/drivers.ts";
import { findWorkload } from "../../workloads/lookup.ts";
import type { Environment } from "../environment.ts";
import { networkOf, type Routed, type WorkloadSight } from "../network.ts";
import { withProgress } from "../records.ts";
import type { Release } from "../schema.ts";

/** The plan may have been edited since, and an abort lowers the weight as stable pods return. */
const WEIGHTS = Array.from({ length: 101 }, (_, weight) => weight);

/** Undefined if the network is as the user wrote it. No grace period counts as passed. */
export function networkFound(release: Release, environment: Environment): Network | undefined {
  const { routers, services } = networkOf(release, [sightOf(release, environment)], environment);
  const steered = routers.filter((router) => steerRoutes([router], undefined).writes.length > 0);
  const pinned = services !== undefined && isPinned(services);
  // A route to the canary counts for its Service, which the cache may not show yet, and which must outlast the route.
  // Companions come and go with the canary Service, also where none is made.
  const hasCanaryService =
    (services !== undefined && (hasCopies(services) || steered.length > 0)) ||
    steerCompanions(routers, false).writes.length > 0;
  if (!pinned && !hasCanaryService && steered.length === 0) return undefined;

  const planned = release.spec.plan.steps.flatMap(({ split }) => split ?? []);
  const weighted = WEIGHTS.map((weight) => ({ weight }));
  const isMade = (split: Split): boolean =>
    steered.some((router) => {
      const { writes, pending } = steerRoutes([router], split);
      return writes.length === 0 && pending === undefined;
    });
  // A gateway may have yet to take the split up. AWS's router writes every split as 0 until then, so the lowest counts.
  const isWritten = (split: Split): boolean =>
    steered.some((router) => readable(() => router.steer(split))?.writes.length === 0);
  const isOwn = services && selectsUpdated(services);
  return {
    pin: pinned ? { value: true } : {},
    canaryService: hasCanaryService ? (isOwn ? "own" : "inherited") : undefined,
    routes: { value: [...planned, ...weighted].find(isMade) ?? [...weighted, ...planned].find(isWritten) },
  };
}

/**
 * A restore may bring the pinned Service or the split routes after the release that takes them back has begun. So a
 * release that ended its steps before the first began keeps looking for them.
 */
export function withLateNetwork(release: Release, environment: Environment): Release {
  const { progress } = release.status;
  if (!progress.outcome || progress.step > 1 || hasBegun(progress) || !release.spec.plan.traffic)
    return release;
  const isUndone = ({ value, since }: { value?: unknown; since?: number }): boolean =>
    !value && since !== undefined;
  const looks = isUndone(progress.pin) || isUndone(progress.routes);
  const found = looks ? readable(() => networkFound(release, environment)) : undefined;
  if (!found) return release;
  if (!touchesNetwork(release)) return withProgress(release, { ...progress, ...found });
  const pin = isUndone(progress.pin) && found.pin.value ? found.pin : progress.pin;
  const routes = isUndone(progress.routes) && found.routes.value ? found.routes : progress.routes;
  if (pin === progress.pin && routes === progress.routes) return release;
  return withProgress(release, {
    ...progress,
    pin,
    routes,
    canaryService: progress.canaryService ?? found.canaryService,
  });
}

function sightOf({ metadata: { namespace }, spec }: Release, { snapshot }: Environment): WorkloadSight {
  const [target] = spec.targets;
  const workload = spec.plan.traffic?.services ? findWorkload(snapshot, { ...target, namespace }) : undefined;
  const label = workload && observeUnrecorded(workload, target, snapshot).label;
  // Until the revision has a name it has no pods, so a canary Service that selects any is the one before's.
  return { workload, label: label && { ...label, updated: label.updated ?? target.revision } };
}

/** From then on, the release must keep to the Service and routes that it has. */
export function touchesNetwork({ status }: Release): boolean {
  const { pin, routes, canaryService } = status.progress;
  return (
    canaryService !== undefined ||
    [pin, routes].some(({ value, since }) => value !== undefined || since !== 0)
  );
}

/** An owner's edit of its routing counts until `release` has touched the network. */
export function routedBy(release: Release | undefined, asked: Routed): Routed {
  const { routing, sharedRouting } = release && touchesNetwork(release) ? release.spec : asked;
  return { routing, sharedRouting };
}
