// Ways to a Service that a Rollout does not list.

import { type Ingress, INGRESS } from "../../core/kinds.ts";
import { type KubeObject, type ObjectRef, sameKind } from "../../core/objects.ts";
import { attempt, Problem } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { RouteRef } from "../../core/split.ts";
import { leadsToService } from "../../traffic/ingress/find.ts";
import { kindOf, PROVIDERS, routerFor } from "../../traffic/routers.ts";
import type { Routing } from "../../traffic/routing.ts";

/** An Ingress counts even if its class cannot be steered. Any other route does if its router would split it. */
export function unlistedRoutes(routing: Routing, snapshot: Snapshot, namespace: string): KubeObject[] {
  const { service: stableService, canaryService, routes } = routing;
  const scripts = { namespace: "", run: () => undefined };
  const context = { snapshot, namespace, stableService, canaryService, routes, owners: [], scripts };
  // A router may write other objects than the one named, such as a delegate.
  const writtenFor = (route: RouteRef): ObjectRef[] => {
    const router = routerFor(route, context);
    const writes = attempt(() => (router.abilities() ? router.steer({ weight: 50 }).writes : []));
    return writes instanceof Problem ? [] : writes.map(({ ref }) => ref);
  };
  const covered = routes.flatMap((route) => [{ ...kindOf(route), name: route.name }, ...writtenFor(route)]);
  const isCovered = (ref: ObjectRef): boolean =>
    covered.some((each) => sameKind(each, ref) && each.name === ref.name);

  return PROVIDERS.flatMap(({ kinds }) => kinds)
    .flatMap((kind) => snapshot.list({ ...kind, namespace }))
    .filter((object) => {
      const ref = { apiVersion: object.apiVersion, kind: object.kind, name: object.metadata.name };
      if (isCovered(ref)) return false;
      if (sameKind(object, INGRESS)) return leadsToService(object as Ingress, context);
      return !writtenFor({ type: "object", ...ref }).every(isCovered);
    });
}
