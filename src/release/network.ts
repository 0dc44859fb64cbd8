import { Problem } from "../api/problem.ts";
import type { Release } from "../api/sluice/release.ts";
import type { NetworkScene } from "../traffic/network.ts";
import type { RouteContext } from "../traffic/router.ts";
import { routerFor } from "../traffic/routers.ts";
import { sharedRouter } from "../traffic/shared.ts";
import type { RevisionLabel } from "../workloads/driver.ts";
import type { Environment } from "./environment.ts";
import { ownersFor } from "./records.ts";

/** The Services and routes that a release steers. */
export function networkOf(
  release: Release,
  label: RevisionLabel | undefined,
  environment: Environment,
): NetworkScene {
  const { snapshot, settings, runScript } = environment;
  const { namespace = "" } = release.metadata;
  const { owner, targets, routing, sharedRouting } = release.spec;
  const member = targets.find(({ cluster }) => cluster !== undefined)?.cluster;
  if (member !== undefined && (routing || sharedRouting))
    throw new Problem(`traffic cannot be steered in cluster ${member}: a member's release only moves pods`);
  const shared = sharedRouting
    ? [sharedRouter(snapshot, { namespace, name: sharedRouting }, owner.name)]
    : [];
  if (!routing) return { routers: shared };

  const context: RouteContext = {
    snapshot,
    namespace,
    stableService: routing.service,
    canaryService: routing.canaryService,
    owners: ownersFor(release),
    routes: routing.routes,
    podLabels: targets.map(({ stableTemplate }) => stableTemplate?.metadata?.labels ?? {}),
    scripts: { namespace: settings.namespace, run: runScript },
  };
  const canaryLabels = targets[0].templatePatch?.labels ?? {};
  return {
    routers: [...routing.routes.map((route) => routerFor(route, context)), ...shared],
    services: { context, selection: { label, canaryLabels, appendLabels: settings.appendPodSelector } },
  };
}
