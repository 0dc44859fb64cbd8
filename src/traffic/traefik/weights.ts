// A weight puts the canary beside the stable Service in each list that has it.

import { type KubeObject, nameOf } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import { sameJson } from "../../core/values.ts";
import type { RouteContext } from "../router.ts";
import { feeds, splitBackends } from "../rules/backends.ts";
import { isListed } from "../rules/tree.ts";
import { answerer, backendsOf, canaryInLastList, isService } from "./backends.ts";
import {
  BALANCERS,
  INGRESS_ROUTE,
  type IngressRoute,
  TRAEFIK_SERVICE,
  type TraefikBackend,
  type TraefikService,
} from "./spec.ts";

interface BackendList {
  /** For messages. */
  title: string;
  services: TraefikBackend[];
  /** What holds the list: a route, or one of a TraefikService's balancers. */
  by: "route" | "weighted" | "sticky" | "highestRandomWeight";
}

export function splitList(
  { title, services, by }: BackendList,
  percent: number,
  context: RouteContext,
): TraefikBackend[] {
  const [backends, canaryOf] = [backendsOf(context, { ofRoute: by === "route" }), canaryInLastList(context)];
  if (percent === 0 || !feeds(services, backends, canaryOf)) return services;
  const entries = services.flatMap((backend) => answerer(backend, context) ?? []);
  if (
    (by === "route" || by === "weighted") &&
    entries.some((each) => each.sticky?.cookie || each.strategy === "hrw")
  ) {
    throw new Problem(
      `${title} keeps each client on one pod, and a weight there would send it back and forth between the ` +
        `versions: put Service ${context.stableService} in a TraefikService with weighted.sticky`,
    );
  }
  if (by === "highestRandomWeight" && services.length > 1) {
    throw new Problem(
      `${title} chooses by the client's address, so one more backend would move the other backends' clients: ` +
        `put Service ${context.stableService} in a TraefikService of its own`,
    );
  }
  for (const entry of entries) requireOneSetOfOptions(title, entry, context);
  return splitBackends(services, percent, backends, canaryOf);
}

/**
 * A Service that is alone in a route gets its own load balancer. In lists, all entries for one port use a single one,
 * with the options of whichever entry Traefik reads last.
 */
function requireOneSetOfOptions(title: string, entry: TraefikBackend, context: RouteContext): void {
  const optionsOf = (backend: TraefikBackend): unknown => ({
    ...backend,
    kind: undefined,
    namespace: undefined,
    weight: undefined,
    mirrors: undefined,
    mirrorBody: undefined,
    maxBodySize: undefined,
    percent: undefined,
  });
  const differs = (other: TraefikBackend): boolean =>
    isService(other, context.stableService, context) &&
    other.port === entry.port &&
    !sameJson(optionsOf(other), optionsOf(entry));
  const rival = sharedEntries(context).find(({ entries }) => entries.some(differs));
  if (!rival) return;
  throw new Problem(
    `${title} and ${nameOf(rival.object)} give port ${entry.port} of Service ${context.stableService} different ` +
      "options, and with a weight Traefik would keep only one set: make them the same, or name the port in one " +
      "and number it in the other",
  );
}

/** The entries that are in a list, or will be once the release's routes are split. */
function sharedEntries(context: RouteContext): { object: KubeObject; entries: TraefikBackend[] }[] {
  const { snapshot, namespace } = context;
  const inRoutes = snapshot.list<IngressRoute>({ ...INGRESS_ROUTE, namespace }).map((object) => ({
    object,
    entries: (object.spec?.routes ?? []).flatMap(({ services = [] }) =>
      services.length > 1 || isListed(object, context) ? services : [],
    ),
  }));
  const inServices = snapshot.list<TraefikService>({ ...TRAEFIK_SERVICE, namespace }).map((object) => {
    const { mirroring, failover } = object.spec ?? {};
    const listed = BALANCERS.flatMap((field) => object.spec?.[field]?.services ?? []);
    const single = [mirroring, ...(mirroring?.mirrors ?? []), failover?.service, failover?.fallback];
    return { object, entries: [...listed, ...single.filter((entry) => entry !== undefined)] };
  });
  return [...inRoutes, ...inServices];
}
