import { type KubeObject, nameOf } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import { sameJson } from "../../core/values.ts";
import type { RouteContext } from "../router.ts";
import { feeds } from "../rules/backends.ts";
import { type SpecEditor, usersContent } from "../rules/editor.ts";
import { joinRules, twinId } from "../rules/join.ts";
import { alternatives } from "../splits.ts";
import { backendsOf, canaryInLastList, joinBalancers } from "./backends.ts";
import {
  type TraefikBackend,
  BALANCERS,
  type IngressRoute,
  type IngressRouteSpec,
  type TraefikRoute,
  type TraefikServiceSpec,
} from "./spec.ts";
import { leadsToStable, twinsOf } from "./twins.ts";
import { splitList } from "./weights.ts";

export function ingressRouteEditor(context: RouteContext): SpecEditor<IngressRouteSpec> {
  const backends = backendsOf(context, { ofRoute: true });
  return {
    concerns: (_object, { routes = [] }) => routes.some((route) => leadsToStable(route, context)),

    neighbours: ({ routes = [] }) =>
      routes
        .filter((route) => leadsToStable(route, context))
        .flatMap(({ services = [] }) => namesOf(services)),

    split(object, spec, split) {
      const { routes = [] } = spec;
      requireNoCanary(
        nameOf(object),
        routes.flatMap(({ services = [] }) => services),
        context,
      );
      if (split.matches) {
        const twins = twinsOf({ ...object, spec }, alternatives(split), context);
        const all = inPresentOrder([...routes, ...twins], object as IngressRoute);
        return { spec: { ...spec, routes: all }, twins: twins.map(twinId) };
      }
      const weighted = routes.map(({ services, ...route }, index) => {
        const title = `${nameOf(object)}: spec.routes[${index}]`;
        return {
          ...route,
          services: services && splitList({ title, services, by: "route" }, split.weight ?? 0, context),
        };
      });
      return { spec: { ...spec, routes: weighted } };
    },

    join(spec, { original, twins }) {
      const past = { original: original && (original.routes ?? []), twins };
      return { ...spec, routes: spec.routes && joinRules(spec.routes, past, "services", backends) };
    },
  };
}

export function asWritten(object: KubeObject, context: RouteContext): IngressRoute {
  return { ...object, spec: usersContent(object, ingressRouteEditor(context).join, context).spec };
}

/** A step with matches leaves a TraefikService as it is: the IngressRoute's twins lead to a copy of it. */
export function traefikServiceEditor(context: RouteContext): SpecEditor<TraefikServiceSpec> {
  return {
    concerns: (_object, spec) =>
      BALANCERS.some((field) =>
        feeds(spec[field]?.services ?? [], backendsOf(context), canaryInLastList(context)),
      ),

    neighbours: (spec) => BALANCERS.flatMap((field) => namesOf(spec[field]?.services ?? [])),

    split(object, spec, { weight = 0, matches }) {
      const [title, changed] = [nameOf(object), { ...spec }];
      for (const field of BALANCERS) {
        const { services, sticky } = spec[field] ?? {};
        if (!services) continue;
        requireNoCanary(title, services, context);
        const by = field === "weighted" && sticky?.cookie ? "sticky" : field;
        changed[field] = {
          ...spec[field],
          services: splitList({ title, services, by }, matches ? 0 : weight, context),
        };
      }
      return { spec: changed };
    },

    join: joinBalancers(context),
  };
}

/** Their order means nothing to Traefik. Without this, two Services' twins would keep moving behind each other. */
function inPresentOrder(routes: TraefikRoute[], { spec }: IngressRoute): TraefikRoute[] {
  const present = spec?.routes ?? [];
  const isSame =
    present.length === routes.length &&
    routes.every((route) => present.some((each) => sameJson(each, route)));
  return isSame ? present : routes;
}

function namesOf(backends: TraefikBackend[]): string[] {
  return backends.map(({ name }) => name);
}

function requireNoCanary(title: string, backends: TraefikBackend[], context: RouteContext): void {
  const canary = backends.find(backendsOf(context).isCanary);
  if (!canary) return;
  throw new Problem(
    `${title} already leads to ${canary.name}, which a release makes and deletes: remove that entry`,
  );
}
