// Each kind of route: its manifest, how a Rollout names it, and where a proxy that reads it sends requests.

import { CONFIG_MAP, HTTP_ROUTE, INGRESS } from "../../../src/core/kinds.ts";
import type { Kind } from "../../../src/core/objects.ts";
import { backend, ingressPath, prefix, PROXY_SCRIPT } from "../../support/manifests/routes.ts";
import { AWS_CLASS, destinationsOf } from "./load-balancer.ts";

export interface Routing {
  /** Each Service's percentage of the requests that have no special header. */
  shares: Record<string, number>;
  /** The Services that get any request at all. */
  backends: string[];
}

export interface Router {
  kind: Kind;
  spec: Record<string, unknown>;
  /** Its part of `trafficRoutings`. Without one, it is among the `customNetworkRefs`. */
  ref?: object;
  /** A change of the user's that leaves the Service's requests as they are. */
  edit: (spec) => void;
  /** Reads all objects of the kind. */
  follow: (objects: any[]) => Routing;
}

/** A rule of any kind, as its proxy understands it. */
interface Rule {
  byHeader: boolean;
  to: [service: string, weight: number][];
}

/** The first rule that asks for no header takes the plain requests. */
function followRules(all: Rule[]): Routing {
  const rules = all.filter(({ to }) => to.some(([service]) => service !== "help"));
  const { to } = rules.find(({ byHeader }) => !byHeader);
  const total = to.reduce((sum, [, weight]) => sum + weight, 0);
  return {
    shares: Object.fromEntries(to.map(([service, weight]) => [service, (100 * weight) / total])),
    backends: rules.flatMap((rule) => rule.to.filter(([, weight]) => weight > 0).map(([service]) => service)),
  };
}

function ingress(classType: string, controller = "nginx"): Router {
  const key = `${controller}.ingress.kubernetes.io/canary`;
  const serviceOf = ({ spec }): string => spec.rules[0].http.paths[0].backend.service.name;
  return {
    kind: INGRESS,
    spec: {
      ingressClassName: classType,
      rules: [{ host: "shop", http: { paths: [ingressPath("/", "web")] } }],
    },
    ref: { ingress: { name: "web", classType } },
    edit: ({ rules }) => Object.assign(rules[0], { host: "store" }),
    follow(ingresses) {
      const [canary] = ingresses.filter(({ metadata }) => metadata.annotations?.[key] === "true");
      const plain = ingresses.filter((each) => each !== canary).map(serviceOf);
      const weight = Number(canary?.metadata.annotations[`${key}-weight`] ?? 0);
      // A copy that its controller does not take for a canary competes with the original.
      const to: Rule["to"] = plain.map((service) => [service, (100 - weight) / plain.length]);
      if (!canary) return followRules([{ byHeader: false, to }]);
      const matched = `${key}-by-header` in canary.metadata.annotations;
      return followRules([
        { byHeader: true, to: [[serviceOf(canary), Number(matched)]] },
        { byHeader: false, to: [...to, [serviceOf(canary), weight]] },
      ]);
    },
  };
}

function gateway(kind: Kind, matchOf: (name: string) => object): Router {
  const ruleFor = (name: string) => ({ matches: [matchOf(name)], backendRefs: [backend(name)] });
  return {
    kind,
    spec: { parentRefs: [{ name: "edge" }], rules: [ruleFor("web")] },
    edit: ({ rules }) => rules.push(ruleFor("help")),
    follow: ([{ spec }]) =>
      followRules(
        spec.rules.map(({ matches, backendRefs }) => ({
          byHeader: matches.every(({ headers }) => headers),
          to: backendRefs.map(({ name, weight = 1 }) => [name, weight]),
        })),
      ),
  };
}

const ROUTERS = {
  ingress: ingress("nginx"),
  higress: ingress("higress"),
  mse: ingress("mse"),
  alb: ingress("aliyun-alb", "alb"),
  aws: {
    ...ingress(AWS_CLASS),
    follow: ([object]) =>
      followRules(
        destinationsOf(object).map((destinations, index) => ({
          byHeader: index > 0,
          to: destinations.map(({ service, share }) => [service, share]),
        })),
      ),
  },
  route: {
    ...gateway(HTTP_ROUTE, (name) => prefix(name === "web" ? "/" : `/${name}`)),
    ref: { gateway: { httpRouteName: "web" } },
  },
  grpc: gateway({ ...HTTP_ROUTE, kind: "GRPCRoute" }, (service) => ({ method: { type: "Exact", service } })),
  istio: {
    kind: { apiVersion: "networking.istio.io/v1beta1", kind: "VirtualService" },
    spec: { hosts: ["shop"], http: [{ route: [{ destination: { host: "web" } }] }] },
    edit: ({ http }) =>
      http.unshift({ match: [{ uri: { prefix: "/help" } }], route: [{ destination: { host: "help" } }] }),
    follow: ([{ spec }]) =>
      followRules(
        spec.http.map(({ match, route }) => ({
          byHeader: match?.every(({ headers }) => headers) ?? false,
          // Istio gives a lone destination every request, whatever its weight.
          to: route.map(({ destination, weight = 0 }) => [destination.host, route.length > 1 ? weight : 1]),
        })),
      ),
  },
  traefik: {
    kind: { apiVersion: "traefik.io/v1alpha1", kind: "IngressRoute" },
    spec: { routes: [{ match: "Host(`shop`)", services: [{ name: "web", port: 80 }] }] },
    edit: ({ routes }) => routes.push({ match: "Host(`help`)", services: [{ name: "help", port: 80 }] }),
    follow: ([{ spec }]) =>
      followRules(
        spec.routes.map(({ match, services }) => ({
          byHeader: match.includes("Header("),
          to: services.map(({ name, weight = 1 }) => [name, services.length > 1 ? weight : 1]),
        })),
      ),
  },
  script: {
    kind: { apiVersion: "routers.example.com/v1", kind: "Proxy" },
    spec: { routes: [{ to: [{ service: "web" }] }] },
    edit: ({ routes }) => routes.push({ path: "/help", to: [{ service: "help" }] }),
    follow: ([{ spec }]) =>
      followRules(
        spec.routes.map(({ when, to }) => ({
          byHeader: when !== undefined,
          to: to.map(({ service, weight = 1 }) => [service, weight]),
        })),
      ),
  },
} satisfies Record<string, Router>;

export const ROUTE_KINDS = [...new Set(Object.values(ROUTERS).map(({ kind }) => kind))];

export function routerOf({ kind, spec }): Router {
  const routers = Object.values<Router>(ROUTERS).filter((router) => router.kind.kind === kind);
  return routers.find((router) => router.spec.ingressClassName === spec.ingressClassName) ?? routers[0];
}

export type Traffic = "none" | "several" | keyof typeof ROUTERS;

export const TRAFFIC = ["none", ...Object.keys(ROUTERS), "several"] as Traffic[];

/** Without traffic routing there is still a route, which the Rollout does not name. */
export function routersOf({ traffic }: { traffic: Traffic }): Router[] {
  if (traffic === "several") return [ROUTERS.ingress, ROUTERS.route, ROUTERS.istio, ROUTERS.script];
  return [ROUTERS[traffic] ?? ROUTERS.ingress];
}

export const SCRIPTS = {
  ...CONFIG_MAP,
  metadata: { namespace: "sluice", name: "kruise-rollout-configuration" },
  data: PROXY_SCRIPT,
};

/** What `PROXY_SCRIPT` does. Lua itself runs in other threads, and so not in virtual time. */
export function runScript(_script, input) {
  const { data, matches, stableService, canaryService, stableWeight, canaryWeight } = structuredClone(input);
  const { routes } = data.spec;
  if (matches) {
    routes.unshift({ when: JSON.stringify(matches), to: [{ service: canaryService }] });
    return data;
  }
  for (const { to } of routes.filter((route) => route.to[0].service === stableService && canaryWeight > 0)) {
    to[0].weight = stableWeight;
    to.push({ service: canaryService, weight: canaryWeight });
  }
  return { ...data, labels: { ...data.labels, steered: "true" } };
}

const routingIn = (route): string => JSON.stringify(routerOf(route).follow([route])).replaceAll('"', "");

export const ROUTE_SUMMARIES = {
  GRPCRoute: routingIn,
  VirtualService: routingIn,
  IngressRoute: routingIn,
  Proxy: routingIn,
};
