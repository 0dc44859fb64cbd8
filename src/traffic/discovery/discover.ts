// Finding the Services of a workload, and the routes that lead to them.

import {
  HTTP_ROUTE,
  type Ingress,
  INGRESS,
  type PodTemplate,
  type Service,
  SERVICE,
} from "../../core/kinds.ts";
import { MADE_FOR } from "../../core/keys.ts";
import { derivedName } from "../../core/names.ts";
import type { KubeObject } from "../../core/objects.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { RouteRef } from "../../core/split.ts";
import type { GatewayRule } from "../gateway/route.ts";
import { backendsOf } from "../ingress/paths.ts";
import type { Routing } from "../routing.ts";
import { writtenSelector } from "../services/pin.ts";
import { selects } from "../services/reach.ts";

export interface Discovery {
  /** Every Service that selects the workload's pods. */
  services: string[];
  /** Absent if no route leads to any of them. */
  routing?: Routing;
  /** Why the requests cannot be steered. */
  problem?: string;
}

/** `templates` are the workload's stable one, where it is known, and its latest. */
export function discover(
  { namespace, templates }: { namespace: string; templates: PodTemplate[] },
  snapshot: Snapshot,
): Discovery {
  const services = snapshot
    .list<Service>({ ...SERVICE, namespace })
    .filter((service) => isUsers(service) && templates.some((pod) => selects(writtenSelector(service), pod)))
    .map(({ metadata }) => metadata.name)
    .toSorted();
  const [routing, another] = services
    .map((service) => ({
      service,
      canaryService: derivedName(service, "canary"),
      routes: routesTo(service, namespace, snapshot),
    }))
    .filter(({ routes }) => routes.length > 0);
  const problem = another && `routes lead to both Service ${routing?.service} and Service ${another.service}`;
  return { services, routing, problem };
}

function routesTo(service: string, namespace: string, snapshot: Snapshot): RouteRef[] {
  const isService = ({ name }: { name: string }): boolean => name === service;
  const ingresses = snapshot
    .list<Ingress>({ ...INGRESS, namespace })
    .filter((ingress) => isUsers(ingress) && backendsOf(ingress.spec).some(isService));
  const routes = snapshot
    .list<KubeObject<{ rules?: GatewayRule[] }>>({ ...HTTP_ROUTE, namespace })
    .filter(({ spec }) => spec?.rules?.some(({ backendRefs }) => backendRefs?.some(isService)));
  return [
    ...namesOf(ingresses).map((name): RouteRef => ({ type: "ingress", name })),
    ...namesOf(routes).map((name): RouteRef => ({ type: "object", ...HTTP_ROUTE, name, builtIn: true })),
  ];
}

function isUsers({ metadata }: KubeObject): boolean {
  return metadata.annotations?.[MADE_FOR] === undefined;
}

function namesOf(objects: KubeObject[]): string[] {
  return objects.map(({ metadata }) => metadata.name).toSorted();
}
