// The parts of HTTPRoute and GRPCRoute that steering reads. Every other field is carried along untouched.

import type { KubeObject } from "../../core/objects.ts";
import type { HeaderModifier, RequestMatch } from "../../core/split.ts";
import type { RouteContext } from "../router.ts";

export const GATEWAY_GROUP = "gateway.networking.k8s.io";

export interface GrpcMethod {
  type?: "Exact" | "RegularExpression";
  service?: string;
  method?: string;
}

export interface RouteMatch extends RequestMatch {
  method?: string | GrpcMethod;
}

export interface PathModifier {
  type: string;
  replacePrefixMatch?: string;
  replaceFullPath?: string;
}

export interface Filter {
  type?: string;
  requestHeaderModifier?: HeaderModifier;
  urlRewrite?: { path?: PathModifier };
}

export interface BackendRef {
  group?: string;
  kind?: string;
  namespace?: string;
  name: string;
  port?: number;
  weight?: number;
  filters?: Filter[];
}

export interface GatewayRule {
  name?: string;
  matches?: RouteMatch[];
  filters?: Filter[];
  backendRefs?: BackendRef[];
}

export interface ParentRef {
  group?: string;
  /** `Gateway` by default. In a mesh, `Service`. */
  kind?: string;
  name: string;
  namespace?: string;
  sectionName?: string;
}

export interface RouteSpec {
  parentRefs?: ParentRef[];
  hostnames?: string[];
  rules?: GatewayRule[];
}

export type GatewayRoute = KubeObject<RouteSpec>;

export function weightOf(backend: BackendRef): number {
  return backend.weight ?? 1;
}

export function isStable(backend: BackendRef, context: RouteContext): boolean {
  return isService(backend, context.stableService, context);
}

export function isCanary(backend: BackendRef, context: RouteContext): boolean {
  return isService(backend, context.canaryService, context);
}

/** True when some of a rule's requests go to the stable Service. */
export function feedsStable({ backendRefs = [] }: GatewayRule, context: RouteContext): boolean {
  return backendRefs.some((backend) => isStable(backend, context) && weightOf(backend) > 0);
}

export function replacesPrefix(rule: GatewayRule): boolean {
  const filters = [rule, ...(rule.backendRefs ?? [])].flatMap((holder) => holder.filters ?? []);
  return filters.some(({ urlRewrite }) => urlRewrite?.path?.type === "ReplacePrefixMatch");
}

function isService(backend: BackendRef, name: string, context: RouteContext): boolean {
  const { namespace, routeNamespace = namespace } = context;
  const { group = "", kind = "Service" } = backend;
  return (
    group === "" &&
    kind === "Service" &&
    backend.name === name &&
    (backend.namespace ?? routeNamespace) === namespace
  );
}
