// The routes of Gateway API that lead to a Service.

import { GRPC_ROUTE, HTTP_ROUTE } from "../../core/kinds.ts";
import { listWhere } from "../../core/snapshot.ts";
import type { FoundRoute, RouteContext } from "../router.ts";
import { grantedNamespaces } from "./grants.ts";
import { feedsStable, type GatewayRoute, type GatewayRule, isCanary, isStable } from "./route.ts";

const KINDS = ["HTTPRoute", "GRPCRoute", "TLSRoute", "TCPRoute", "UDPRoute"];

export function findGatewayRoutes(context: RouteContext): FoundRoute[] {
  return KINDS.flatMap((kind) =>
    [undefined, ...grantedNamespaces(kind, context)].flatMap((routeNamespace) => {
      const there = { ...context, routeNamespace };
      return routesOf(kind, there).map((object) => ({ object, fault: faultOf(object, there) }));
    }),
  );
}

/** A cluster that has a kind only in an older version answers in that one. */
function routesOf(kind: string, context: RouteContext): GatewayRoute[] {
  const { snapshot, routeNamespace: namespace = context.namespace } = context;
  const leads = (route: GatewayRoute): boolean =>
    (route.spec?.rules ?? []).some((rule) => leadsToService(rule, context)) || fallsToParent(route, context);
  return listWhere(snapshot, { apiVersion: HTTP_ROUTE.apiVersion, kind, namespace }, leads);
}

/** At 100%, the stable backend has a weight of 0. */
function leadsToService(rule: GatewayRule, context: RouteContext): boolean {
  const { backendRefs = [] } = rule;
  const isSplit = [isStable, isCanary].every((is) => backendRefs.some((backend) => is(backend, context)));
  return isSplit || feedsStable(rule, context);
}

/** Some meshes, such as Linkerd, give the requests of a rule with no backend to the route's parent Service. */
function fallsToParent(
  { spec: { parentRefs = [], rules = [] } = {} }: GatewayRoute,
  context: RouteContext,
): boolean {
  const isAttached = parentRefs.some(
    ({ group, kind, ...parent }) =>
      kind === "Service" && ["", "core"].includes(group ?? "") && isStable(parent, context),
  );
  const redirects = ({ filters = [] }: GatewayRule): boolean =>
    filters.some(({ type }) => type === "RequestRedirect");
  return isAttached && rules.some((rule) => !rule.backendRefs?.length && !redirects(rule));
}

function faultOf(route: GatewayRoute, context: RouteContext): string | undefined {
  if (![HTTP_ROUTE.kind, GRPC_ROUTE.kind].includes(route.kind))
    return "it carries connections, and Sluice splits only requests: use an HTTPRoute or a GRPCRoute";
  return fallsToParent(route, context)
    ? `one of its rules has no backend to split: name Service ${context.stableService} in its backendRefs`
    : undefined;
}
