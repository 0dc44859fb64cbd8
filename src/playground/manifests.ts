// The objects of a small web application. All take its name, and its pods carry the label `app: NAME`.
import type { DeploymentSpec } from "kubernetes-types/apps/v1.d.ts";
import type { RolloutSpec, RolloutStep } from "../apis/kruise/schema/rollout.ts";
import type { Policy, PolicyStep } from "../apis/sluice/policy/schema.ts";
import {
  CLUSTER_ROLLOUT_POLICY,
  type Deployment,
  DEPLOYMENT,
  HTTP_ROUTE,
  type Ingress,
  INGRESS,
  ROLLOUT,
  ROLLOUT_GUARD,
  type Service,
  SERVICE,
  type WithSpec,
} from "../core/kinds.ts";
import type { Check } from "../guards/schema/check.ts";
import type { Guard } from "../guards/schema/guard.ts";

export const INGRESS_CLASS = "nginx";

/** The Gateway that HTTPRoutes of any namespace can attach to. */
export const GATEWAY = { name: "playground", namespace: "kube-system" };

export interface App {
  namespace: string;
  name: string;
  host: string;
}

export interface DeploymentOptions extends Partial<DeploymentSpec> {
  /** The image's tag, which the pods answer with. */
  version?: string;
  image?: string;
  podAnnotations?: Record<string, string>;
}

export interface RolloutOptions {
  steps: RolloutStep[];
  /** An extra canary Deployment (the default), or batches inside the Deployment. */
  style?: "canary" | "partition";
  traffic?: "ingress" | "gateway";
  gracePeriodSeconds?: number;
}

export function deployment({ namespace, name }: App, options: DeploymentOptions = {}): Deployment {
  const { version = "v1", image = `${name}:${version}`, podAnnotations, ...spec } = options;
  return {
    ...DEPLOYMENT,
    metadata: { namespace, name },
    spec: {
      replicas: 4,
      selector: { matchLabels: { app: name } },
      strategy: { type: "RollingUpdate", rollingUpdate: { maxSurge: "25%", maxUnavailable: 0 } },
      template: {
        metadata: { labels: { app: name }, ...(podAnnotations && { annotations: podAnnotations }) },
        spec: { containers: [{ name: "app", image, ports: [{ name: "http", containerPort: 8080 }] }] },
      },
      ...spec,
    },
  };
}

export function service({ namespace, name }: App): Service {
  return {
    ...SERVICE,
    metadata: { namespace, name },
    spec: { selector: { app: name }, ports: [{ name: "http", port: 80, targetPort: "http" }] },
  };
}

export function ingress({ namespace, name, host }: App): Ingress {
  const path = { path: "/", pathType: "Prefix", backend: { service: { name, port: { number: 80 } } } };
  return {
    ...INGRESS,
    metadata: { namespace, name },
    spec: { ingressClassName: INGRESS_CLASS, rules: [{ host, http: { paths: [path] } }] },
  };
}

export function httpRoute({ namespace, name, host }: App): WithSpec<object> {
  return {
    ...HTTP_ROUTE,
    metadata: { namespace, name },
    spec: { parentRefs: [{ ...GATEWAY }], hostnames: [host], rules: [{ backendRefs: [{ name, port: 80 }] }] },
  };
}

export function rollout(
  { namespace, name }: App,
  options: RolloutOptions,
): WithSpec<Omit<RolloutSpec, "disabled">> {
  const { steps, style = "canary", traffic, gracePeriodSeconds = 3 } = options;
  const route = traffic === "ingress" ? { ingress: { name } } : { gateway: { httpRouteName: name } };
  return {
    ...ROLLOUT,
    metadata: { namespace, name },
    spec: {
      workloadRef: { ...DEPLOYMENT, name },
      strategy: {
        canary: {
          enableExtraWorkloadForCanary: style === "canary",
          steps,
          ...(traffic && { trafficRoutings: [{ service: name, gracePeriodSeconds, ...route }] }),
        },
      },
    },
  };
}

export function clusterPolicy(name: string, steps: PolicyStep[]): Policy {
  return { ...CLUSTER_ROLLOUT_POLICY, metadata: { name }, spec: { steps } };
}

export function rolloutGuard({ namespace, name }: App, checks: Check[]): Guard {
  return { ...ROLLOUT_GUARD, metadata: { namespace, name }, spec: { rollouts: [name], checks } };
}

/** Compares the pods' own counters, at the pace of a Prometheus that scrapes every second. */
export function errorCheck(address: string): Check {
  return {
    name: "errors",
    interval: "2s",
    prometheus: { address, delay: "2s" },
    compare: {
      events: 'http_requests_total{namespace="${namespace}",pod=~"${pods}",code=~"5.."}',
      total: 'http_requests_total{namespace="${namespace}",pod=~"${pods}"}',
    },
  };
}
