// Small stand-ins for the CRDs of Gateway API. Their schemas are open, but for the defaults and limits of
// routes, which a controller that edits routes must live with.
import type { KubeObject } from "../../core/objects.ts";

type Schema = Record<string, unknown>;

const GROUP = "gateway.networking.k8s.io";

function open(properties: Record<string, Schema> = {}): Schema {
  return { type: "object", "x-kubernetes-preserve-unknown-fields": true, properties };
}

function list(items: Schema, maxItems: number): Schema {
  return { type: "array", items, maxItems };
}

function text(fallback: string): Schema {
  return { type: "string", default: fallback };
}

const ROOT_PATH = { type: "PathPrefix", value: "/" };

const parentRefs = list(open({ group: text(GROUP), kind: text("Gateway") }), 32);

const backendRefs = list(
  open({
    group: text(""),
    kind: text("Service"),
    weight: { type: "integer", minimum: 0, maximum: 1_000_000, default: 1 },
  }),
  16,
);

const namedMatches: Schema = {
  ...list({ ...open({ type: text("Exact"), name: { type: "string" } }), required: ["name"] }, 16),
  "x-kubernetes-list-type": "map",
  "x-kubernetes-list-map-keys": ["name"],
};

const httpMatch = open({
  path: { ...open({ type: text(ROOT_PATH.type), value: text(ROOT_PATH.value) }), default: ROOT_PATH },
  headers: namedMatches,
  queryParams: namedMatches,
});

const httpRule = open({ backendRefs, matches: { ...list(httpMatch, 64), default: [{ path: ROOT_PATH }] } });

const httpRoute = open({
  parentRefs,
  rules: { ...list(httpRule, 16), default: [{ matches: [{ path: ROOT_PATH }] }] },
});

const grpcMatch = open({ method: open({ type: text("Exact") }), headers: namedMatches });

const grpcRoute = open({ parentRefs, rules: list(open({ backendRefs, matches: list(grpcMatch, 64) }), 16) });

const allowedRoutes: Schema = {
  ...open({ namespaces: { ...open({ from: text("Same") }), default: {} } }),
  default: {},
};

const gateway = open({ listeners: list(open({ allowedRoutes }), 64) });

const V1_AND_BETA = ["v1", "v1beta1"];

const KINDS = [
  { kind: "GatewayClass", plural: "gatewayclasses", versions: V1_AND_BETA, scope: "Cluster" },
  { kind: "Gateway", plural: "gateways", versions: V1_AND_BETA, spec: gateway },
  { kind: "HTTPRoute", plural: "httproutes", versions: V1_AND_BETA, spec: httpRoute },
  { kind: "GRPCRoute", plural: "grpcroutes", spec: grpcRoute },
  // Traefik does not start without these.
  { kind: "ReferenceGrant", plural: "referencegrants", versions: V1_AND_BETA },
  { kind: "TLSRoute", plural: "tlsroutes" },
  { kind: "BackendTLSPolicy", plural: "backendtlspolicies" },
];

export const GATEWAY_API_CRDS: KubeObject[] = KINDS.map(
  ({ kind, plural, versions = ["v1"], scope = "Namespaced", spec = open() }) => ({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: {
      name: `${plural}.${GROUP}`,
      // The API server takes a CRD in a *.k8s.io group only with this annotation.
      annotations: { "api-approved.kubernetes.io": "unapproved, a stand-in for the Sluice playground" },
    },
    spec: {
      group: GROUP,
      names: { kind, plural },
      scope,
      versions: versions.map((name) => ({
        name,
        served: true,
        storage: name === "v1",
        subresources: { status: {} },
        schema: { openAPIV3Schema: { type: "object", properties: { spec, status: open() } } },
      })),
    },
  }),
);
