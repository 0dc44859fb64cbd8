// The routes that lead to one Service, and whether each can be steered.

import { DETACH } from "../../core/keys.ts";
import { INGRESS } from "../../core/kinds.ts";
import { controllerOf, type KubeObject, sameKind } from "../../core/objects.ts";
import { attempt, Problem, Waiting } from "../../core/problem.ts";
import type { RouteRef, Split } from "../../core/split.ts";
import { isDetached } from "../../workloads/holding/claim.ts";
import { requireExpressible } from "../abilities.ts";
import { provideCompanions } from "../companions.ts";
import type { FoundRoute, RouteContext } from "../router.ts";
import { PROVIDERS, routeContextOf, routerFor } from "../routers.ts";
import { asLeft, isSteered, type RoutedService } from "../routing.ts";
import type { Fault, Search } from "./search.ts";
import { routeTitle } from "./wording.ts";

interface Routes {
  routes: RouteRef[];
  faults: Fault[];
  /** Whether any route leads to the Service, even one that cannot be steered. */
  isReached: boolean;
}

/** `known.routes` are those that a running release has for the Service. See `discover`. */
export function routesTo(known: RoutedService, { scope, splits }: Search, isRunning: boolean): Routes {
  const { service } = known;
  const all = attempt(() => PROVIDERS.flatMap((provider) => provider.find(routeContextOf(known, scope))));
  if (all instanceof Problem) {
    const message = `Sluice ${all.message}. So it cannot tell which routes lead to Service ${service}: give it the right to list and watch them. Or annotate the Service with ${DETACH}, and its requests follow the count of pods`;
    return { routes: known.routes, faults: [{ message }], isReached: false };
  }

  const found = all
    .filter(({ object }) => !isDetached(object))
    .map((route) => ({ ...route, ref: refTo(route.object, scope.namespace) }))
    .sort((a, b) => (routeTitle(a.ref) < routeTitle(b.ref) ? -1 : 1));
  const context = routeContextOf({ ...known, routes: found.map(({ ref }) => ref) }, scope);
  const routes = new Map(known.routes.map((old) => [routeTitle(old), asLeft(old)]));
  const faults: Fault[] = [];
  for (const route of found) {
    const title = routeTitle(route.ref);
    const old = known.routes.find((each) => routeTitle(each) === title && !each.left);
    // One that is steered stays so. Each pass asks its router anyway.
    const wasSteered = old !== undefined && isSteered(old);
    const fault = route.fault ?? (wasSteered ? undefined : faultOf(route, splits, context));
    if (wasSteered || !fault) routes.set(title, old ?? { ...route.ref, ...(isRunning && { joining: {} }) });
    if (!fault) continue;
    const message = `${title} leads to Service ${service} and cannot be steered: ${fault}. Or annotate it with ${DETACH}, and its requests are not split`;
    faults.push({ about: route.object, message });
  }
  return { routes: [...routes.values()], faults, isReached: found.length > 0 };
}

function refTo(object: KubeObject, own: string): RouteRef {
  const { apiVersion, kind, metadata } = object;
  const { name, namespace = own } = metadata;
  if (sameKind(object, INGRESS)) return { type: "ingress", name };
  return { type: "object", apiVersion, kind, ...(namespace !== own && { namespace }), name, builtIn: true };
}

function faultOf(
  { object, ref }: FoundRoute & { ref: RouteRef },
  splits: Split[],
  context: RouteContext,
): string | undefined {
  const controller = controllerOf(object);
  // Most Ingresses are copied, and never written.
  if (controller && ref.type !== "ingress")
    return `its ${controller.kind} controls it, and would undo a split: use a route of your own`;
  const router = routerFor(ref, context);
  const outcome = attempt(() => {
    // The `undefined` stands for the other routes, to which this one may leave a match.
    for (const split of splits) requireExpressible([router.abilities(), undefined], split);
    provideCompanions([router], true);
    router.check(splits);
  });
  return outcome instanceof Problem && !(outcome instanceof Waiting) ? outcome.message : undefined;
}
