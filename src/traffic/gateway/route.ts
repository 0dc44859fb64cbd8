// The parts of HTTPRoute and GRPCRoute that steering reads. Every other field is carried along untouched.

import type { KubeObject } from "../../core/objects.ts";
import type { HeaderModifier, RequestMatch } from "../../core/split.ts";
import type { RouteContext } from "../router.ts";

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

export interface Backend {
  group?: string;
  kind?: string;
  namespace?: string;
  name: string;
  port?: number;
  weight?: number;
  filters?: Filter[];
}

export interface Rule {
  name?: string;
  matches?: RouteMatch[];
  filters?: Filter[];
  backendRefs?: Backend[];
}

export interface ParentRef {
  name: string;
  namespace?: string;
  sectionName?: string;
}

export interface RouteSpec {
  parentRefs?: ParentRef[];
  hostnames?: string[];
  rules?: Rule[];
}

export type Route = KubeObject<RouteSpec>;

export function weightOf(backend: Backend): number {
  return backend.weight ?? 1;
}

export function isStable(backend: Backend, { stableService, namespace }: RouteContext): boolean {
  return isService(backend, stableService, namespace);
}

export function isCanary(backend: Backend, { canaryService, namespace }: RouteContext): boolean {
  return isService(backend, canaryService, namespace);
}

/** True when some of a rule's requests go to the stable Service. */
export function feedsStable({ backendRefs = [] }: Rule, context: RouteContext): boolean {
  return backendRefs.some((backend) => isStable(backend, context) && weightOf(backend) > 0);
}

export function replacesPrefix(rule: Rule): boolean {
  const filters = [rule, ...(rule.backendRefs ?? [])].flatMap((holder) => holder.filters ?? []);
  return filters.some(({ urlRewrite }) => urlRewrite?.path?.type === "ReplacePrefixMatch");
}

function isService(backend: Backend, name: string, namespace: string): boolean {
  const { group = "", kind = "Service" } = backend;
  return (
    group === "" &&
    kind === "Service" &&
    backend.name === name &&
    (backend.namespace ?? namespace) === namespace
  );
}
