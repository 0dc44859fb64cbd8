// Checks Services and routes with the same routers that a release would use.

import { CONFIG_MAP, type PodTemplate, type Service } from "../../core/kinds.ts";
import { type KubeObject, sameKind } from "../../core/objects.ts";
import { attempt, Problem } from "../../core/problem.ts";
import { matchesSelector, type Snapshot } from "../../core/snapshot.ts";
import type { Split } from "../../core/split.ts";
import { networkObstacle } from "../../traffic/network.ts";
import type { RouteContext } from "../../traffic/router.ts";
import { routerFor } from "../../traffic/routers.ts";
import type { Routing } from "../../traffic/routing.ts";
import { type Profile, readField } from "../../workloads/profiles/profile.ts";

interface NetworkInput {
  snapshot: Snapshot;
  namespace: string;
  scripts?: RouteContext["scripts"];
}

const NO_SCRIPTS = { namespace: "", run: () => undefined };

/** Why the objects cannot take these splits, which their kinds can express. Without routes, it asks about the Service alone. */
export function obstacleTo(
  routing: Routing,
  splits: Split[],
  surroundings: NetworkInput,
): string | undefined {
  const { service: stableService, canaryService, routes } = routing;
  const { snapshot, namespace, scripts } = surroundings;
  const context = {
    snapshot: scripts ? snapshot : withoutScripts(snapshot),
    scripts: scripts ?? NO_SCRIPTS,
    namespace,
    stableService,
    canaryService,
    owners: [],
    routes,
  };
  if (routes.length === 0) return networkObstacle({ routers: [], services: { context } }, []);
  const outcome = attempt(() => routes.forEach((route) => routerFor(route, context).check(splits)));
  return outcome instanceof Problem ? outcome.message : undefined;
}

/** Hides the users' scripts. They are in the controller's namespace, which a user may not be able to read. */
function withoutScripts(snapshot: Snapshot): Snapshot {
  return {
    get: (ref) => (sameKind(ref, CONFIG_MAP) ? undefined : snapshot.get(ref)),
    list: (query) => snapshot.list(query),
  };
}

export function selects(
  { spec: { selector = {} } }: Service,
  workload: KubeObject,
  profile: Profile,
): boolean {
  const labels = readField<PodTemplate>(workload, profile.template)?.metadata?.labels;
  return Object.keys(selector).length > 0 && matchesSelector(labels, { matchLabels: selector });
}
