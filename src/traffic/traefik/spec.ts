// The parts of Traefik's objects that steering reads. Every other field is carried along untouched.

import type { Kind, KubeObject } from "../../core/objects.ts";

export const INGRESS_ROUTE: Kind = { apiVersion: "traefik.io/v1alpha1", kind: "IngressRoute" };
export const TRAEFIK_SERVICE: Kind = { ...INGRESS_ROUTE, kind: "TraefikService" };

export interface Sticky {
  cookie?: { name?: string };
}

/** A reference to a Service, with the options of its load balancer, or to a TraefikService. */
export interface TraefikBackend {
  name: string;
  kind?: string;
  namespace?: string;
  port?: number | string;
  weight?: number;
  sticky?: Sticky;
  strategy?: string;
}

export interface TraefikRoute {
  match: string;
  priority?: number;
  syntax?: string;
  services?: TraefikBackend[];
}

export interface IngressRouteSpec {
  entryPoints?: string[];
  routes?: TraefikRoute[];
  tls?: unknown;
}

export interface Balancer {
  services?: TraefikBackend[];
  sticky?: Sticky;
}

export interface TraefikServiceSpec {
  weighted?: Balancer;
  highestRandomWeight?: Balancer;
  /** The backend that answers, beside those that get copies. */
  mirroring?: TraefikBackend & { mirrors?: TraefikBackend[] };
  failover?: { service: TraefikBackend; fallback?: TraefikBackend };
}

export type IngressRoute = KubeObject<IngressRouteSpec>;
export type TraefikService = KubeObject<TraefikServiceSpec>;

/** The two kinds of TraefikService that share requests among a list. */
export const BALANCERS = ["weighted", "highestRandomWeight"] as const;
