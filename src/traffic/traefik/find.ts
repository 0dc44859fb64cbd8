// Traefik's objects that lead to a Service. One in another namespace can only if Traefik runs with
// `allowCrossNamespace`, which nothing in the cluster shows, so none is looked for.

import type { KubeObject } from "../../core/objects.ts";
import { listWhere } from "../../core/snapshot.ts";
import { isCompanion } from "../companions.ts";
import type { FoundRoute, RouteContext } from "../router.ts";
import { childrenOf, isService, servicesBelow } from "./backends.ts";
import { asWritten } from "./editors.ts";
import {
  INGRESS_ROUTE,
  type IngressRoute,
  TRAEFIK_SERVICE,
  type TraefikBackend,
  type TraefikService,
} from "./spec.ts";
import { leadsToStable, liveRoutes } from "./twins.ts";

const CONNECTION_ROUTES = ["IngressRouteTCP", "IngressRouteUDP"];

export function findTraefikRoutes(context: RouteContext): FoundRoute[] {
  const { snapshot, namespace } = context;
  const isStable = (backend: TraefikBackend): boolean => isService(backend, context.stableService, context);
  const mayLead = (backend: TraefikBackend): boolean =>
    backend.kind === TRAEFIK_SERVICE.kind || isStable(backend);
  const routesWith = (kind: string, test: (backend: TraefikBackend) => boolean): IngressRoute[] =>
    listWhere<IngressRoute>(snapshot, { ...INGRESS_ROUTE, kind, namespace }, (route) =>
      backendsIn(route).some(test),
    );

  const routes = routesWith(INGRESS_ROUTE.kind, mayLead).filter((route) =>
    liveRoutes(asWritten(route, context)).some((each) => leadsToStable(each, context)),
  );
  const fault = "it carries connections, and Sluice splits only requests: use an IngressRoute";
  return [
    ...[...routes, ...looseServices(routes, context)].map((object) => ({ object })),
    ...CONNECTION_ROUTES.flatMap((kind) => routesWith(kind, isStable)).map((object) => ({ object, fault })),
  ];
}

/** The topmost TraefikServices that none of these routes leads to. An HTTPRoute, say, may have one as its backend. */
function looseServices(routes: IngressRoute[], context: RouteContext): KubeObject[] {
  const { snapshot, namespace } = context;
  const all = listWhere<TraefikService>(
    snapshot,
    { ...TRAEFIK_SERVICE, namespace },
    (each) => !isCompanion(each),
  );
  const leading = servicesBelow(
    all.map(({ kind, metadata: { name } }) => ({ kind, name })),
    context,
  );
  const tops = [...routes.flatMap(backendsIn), ...leading.flatMap(({ spec }) => childrenOf(spec))];
  const reached = servicesBelow(tops, context).map(({ metadata }) => metadata.name);
  return leading.filter(({ metadata }) => !reached.includes(metadata.name));
}

function backendsIn({ spec }: IngressRoute): TraefikBackend[] {
  return (spec?.routes ?? []).flatMap(({ services = [] }) => services);
}
