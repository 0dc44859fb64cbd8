// The parts of Istio's objects that steering reads. Every other field is carried along untouched.

import type { KubeObject } from "../../core/objects.ts";
import type { RouteContext } from "../router.ts";

/** Every release of Istio since 1.5 serves it. */
export const ISTIO_VERSION = "networking.istio.io/v1beta1";

/** With none of its fields, it asks only that there is a value. */
export interface StringMatch {
  exact?: string;
  prefix?: string;
  regex?: string;
}

export interface HttpMatch {
  uri?: StringMatch;
  scheme?: StringMatch;
  method?: StringMatch;
  authority?: StringMatch;
  headers?: Record<string, StringMatch>;
  withoutHeaders?: Record<string, StringMatch>;
  queryParams?: Record<string, StringMatch>;
  ignoreUriCase?: boolean;
  port?: number;
  sourceLabels?: Record<string, string>;
  sourceNamespace?: string;
  gateways?: string[];
}

export interface HeaderOperations {
  set?: Record<string, string>;
  add?: Record<string, string>;
  remove?: string[];
}

export interface HasHeaders {
  headers?: { request?: HeaderOperations };
}

export interface RouteDestination extends HasHeaders {
  destination?: { host?: string; subset?: string };
  weight?: number;
}

/** An `http` rule. Of a `tcp` or `tls` rule, only the `route` is read. */
export interface IstioRule extends HasHeaders {
  match?: HttpMatch[];
  route?: RouteDestination[];
  rewrite?: { uri?: string; uriRegexRewrite?: unknown };
  delegate?: { name?: string; namespace?: string };
}

export const PROTOCOLS = ["http", "tcp", "tls"] as const;

export interface VirtualServiceSpec extends Partial<Record<(typeof PROTOCOLS)[number], IstioRule[]>> {
  /** A delegate has none. */
  hosts?: string[];
  gateways?: string[];
}

export interface Subset {
  name: string;
  labels?: Record<string, string>;
  trafficPolicy?: unknown;
}

export interface DestinationRuleSpec {
  host?: string;
  trafficPolicy?: unknown;
  subsets?: Subset[];
  exportTo?: string[];
  workloadSelector?: unknown;
}

export type VirtualService = KubeObject<VirtualServiceSpec>;
export type DestinationRule = KubeObject<DestinationRuleSpec>;

/** Istio serves all its kinds in the same versions, so the others are read in the one that the release names. */
export interface IstioContext extends RouteContext {
  apiVersion: string;
}

/** Without a canary Service, the canary is a subset of the stable one. */
export function usesSubsets({ stableService, canaryService }: RouteContext): boolean {
  return canaryService === stableService;
}

/**
 * Whether a host, as written in an object of namespace `writtenIn`, is this Service of the release. Istio completes
 * only a name without dots, so `web.shop` is no Service at all.
 */
export function namesService(
  host: string | undefined,
  service: string,
  { namespace }: RouteContext,
  writtenIn = namespace,
): boolean {
  return host === service
    ? writtenIn === namespace
    : host?.startsWith(`${service}.${namespace}.svc.`) === true;
}

/** The canary Service's host, as short or as full as the stable one's. */
export function canaryHost(host: string, { stableService, canaryService }: RouteContext): string {
  return canaryService + host.slice(stableService.length);
}
