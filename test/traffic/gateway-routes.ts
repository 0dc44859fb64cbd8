// Generated HTTPRoutes and GRPCRoutes.

import fc from "fast-check";
import { GATEWAY } from "../../src/playground/manifests.ts";
import { backend, grpcRoute, httpRoute } from "../support/manifests/routes.ts";
import { readGrpcRoutes, readHttpRoutes } from "./gateway-reader.ts";
import { headerTests, HOST, literalPaths, matches, queryTests, requests, splits } from "./generators.ts";
import type { Subject } from "./one-rule.ts";

const rarely = <T>(arbitrary: fc.Arbitrary<T>) =>
  fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary });

const setting = (name: string) => ({
  type: "RequestHeaderModifier",
  requestHeaderModifier: { set: [{ name, value: "1" }] },
});
const rewriting = (path: object) => ({ type: "URLRewrite", urlRewrite: { path } });

const TO_WEB = [
  [backend("web")],
  [backend("web", 7, 81)],
  [backend("web", 70), backend("blog", 30)],
  [backend("web", 1, 80), backend("web", 2, 81)],
  [{ ...backend("web"), filters: [setting("backend")] }],
];
const ELSEWHERE = [[backend("blog")], [backend("blog")], [backend("web", 0), backend("blog")]];

function httpRules(
  backends: object[][],
  path: fc.Arbitrary<object>,
  method: fc.Arbitrary<string | undefined>,
) {
  const match = fc.record({ path, method, headers: rarely(headerTests), queryParams: rarely(queryTests) });
  const common = {
    name: rarely(fc.constant("main")),
    backendRefs: fc.constantFrom(...backends),
    timeouts: rarely(fc.constant({ request: "9s" })),
  };
  const plain = fc.record({
    ...common,
    matches: fc.array(match, { minLength: 1, maxLength: 2 }),
    filters: rarely(
      fc.constantFrom([setting("rule")], [rewriting({ type: "ReplaceFullPath", replaceFullPath: "/all" })]),
    ),
  });
  const replacingPrefix = fc.record({
    ...common,
    matches: fc.constantFrom("/", "/a", "/a/b").map((value) => [{ path: { type: "PathPrefix", value } }]),
    filters: fc
      .constantFrom("/", "/v1")
      .map((replacePrefixMatch) => [rewriting({ type: "ReplacePrefixMatch", replacePrefixMatch })]),
  });
  return fc.oneof({ weight: 4, arbitrary: plain }, { weight: 1, arbitrary: replacingPrefix });
}

const policy = (name: string, ...targets: object[]) => ({
  apiVersion: "gateway.networking.k8s.io/v1",
  kind: "BackendTLSPolicy",
  metadata: { namespace: "shop", name },
  spec: {
    targetRefs: targets.map((target) => ({ group: "", kind: "Service", ...target })),
    validation: { hostname: `${name}.test`, wellKnownCACertificates: "System" },
  },
});

const policies = fc.subarray([
  policy("a", { name: "blog" }, { name: "web" }),
  policy("b", { name: "web" }),
  policy("c", { name: "web", sectionName: "http" }),
]);

/** The first route leads to `web`. A second one may serve other requests of the same host. */
function routes(make, rulesTo: (backends: object[][]) => fc.Arbitrary<any>) {
  const route = (rules: any[], name: string) =>
    make(
      {
        parentRefs: [GATEWAY],
        hostnames: [HOST],
        rules: rules.map((rule, index) => ({ ...rule, name: rule.name && `${rule.name}-${index}` })),
      },
      { name },
    );
  const others = fc.array(rulesTo([...TO_WEB, ...ELSEWHERE, ...ELSEWHERE]), { maxLength: 3 });
  const beside = rarely(rulesTo([[backend("blog")]]));
  return fc
    .tuple(rulesTo(TO_WEB), others, fc.nat(3), beside, policies)
    .map(([own, more, place, another, tls]) => [
      route(more.toSpliced(place, 0, own), "web"),
      ...(another ? [route([another], "wiki")] : []),
      ...tls,
    ]);
}

const anyPath = fc.oneof(
  { weight: 12, arbitrary: literalPaths },
  { weight: 4, arbitrary: fc.constant({ type: "PathPrefix", value: "/" }) },
  { weight: 1, arbitrary: fc.constant({ type: "PathPrefix", value: "/a/" }) },
  { weight: 1, arbitrary: fc.constant({ type: "RegularExpression", value: "^/a/.*$" }) },
);

export const HTTP_ROUTES: Subject = {
  reader: readHttpRoutes,
  objects: routes(httpRoute, (backends) => httpRules(backends, anyPath, rarely(fc.constant("POST")))),
  requests: requests({ methods: ["GET", "GET", "POST"] }),
  accepts: 0.6,
  runs: 200,
};

/** The router learns from a route's status which gateway serves it. */
const onTraefik = (objects: any[]) =>
  objects.map((route) => ({
    ...route,
    status: { parents: [{ parentRef: GATEWAY, controllerName: "traefik.io/gateway-controller" }] },
  }));

/** Traefik ranks these as the specification does: two headers would count for as much as `/b` in a path. */
export const HTTP_ROUTES_ON_TRAEFIK: Subject = {
  ...HTTP_ROUTES,
  objects: routes(httpRoute, (backends) => httpRules(backends, literalPaths, fc.constant(undefined)))
    .filter(([{ spec }]) =>
      spec.rules.every(({ matches }) => matches.every(({ headers = [] }) => headers.length < 2)),
    )
    .map(([route]) => onTraefik([route])),
  splits: splits(matches(literalPaths)),
  requests: requests(),
};

const CALLS = [
  "/shop.Cart/Add",
  "/shop.Cart/Checkout",
  "/shop.Stock/Add",
  "/shop.Stock/Count",
  "/blog.Post/Get",
];

const grpcRules = (methods: object[]) => (backends: object[][]) =>
  fc.record({
    name: rarely(fc.constant("main")),
    matches: fc.option(
      fc.array(fc.record({ method: fc.constantFrom(undefined, ...methods), headers: rarely(headerTests) }), {
        minLength: 1,
        maxLength: 2,
      }),
      { nil: undefined },
    ),
    filters: rarely(fc.constant([setting("rule")])),
    backendRefs: fc.constantFrom(...backends),
  });

const METHODS = [
  { type: "Exact", service: "shop.Cart" },
  { type: "Exact", service: "shop.Stock" },
  { type: "Exact", service: "shop.Cart", method: "Add" },
];
const OPEN_METHODS = [
  { type: "Exact", method: "Add" },
  { type: "RegularExpression", service: "shop\\..*" },
];

const callPaths = fc.constantFrom(
  { type: "PathPrefix", value: "/shop.Cart" },
  { type: "PathPrefix", value: "/shop.Stock/" },
  { type: "PathPrefix", value: "/shop.Cart/Add" },
  { type: "Exact", value: "/shop.Cart/Add" },
);

export const GRPC_ROUTES: Subject = {
  reader: readGrpcRoutes,
  objects: routes(grpcRoute, grpcRules([...METHODS, ...METHODS, ...OPEN_METHODS])),
  splits: splits(fc.record({ path: callPaths, headers: headerTests }, { requiredKeys: [] })),
  requests: requests({ paths: CALLS, methods: ["POST"] }).map((request) => ({ ...request, query: {} })),
  accepts: 0.5,
  runs: 200,
};

const service = (name: string, method?: string) => ({ method: { type: "Exact", service: name, method } });

/** Traefik tries the longer rule first, and the specification does too among these. */
const RANKED_ALIKE = [
  {},
  service("shop.Cart"),
  service("shop.Stock"),
  service("shop.Cart", "Checkout"),
  { ...service("shop.Cart", "Checkout"), headers: [{ type: "Exact", name: "y", value: "1" }] },
];

export const GRPC_ROUTES_ON_TRAEFIK: Subject = {
  ...GRPC_ROUTES,
  objects: fc
    .tuple(
      fc.shuffledSubarray(RANKED_ALIKE, { minLength: 2 }),
      fc.array(fc.constantFrom(...TO_WEB.slice(0, 3), ...ELSEWHERE), { minLength: 4, maxLength: 4 }),
    )
    .map(([all, backends]) =>
      all.map((match, index) => ({ matches: [match], backendRefs: backends[index - 1] ?? TO_WEB[0] })),
    )
    .map((rules) => onTraefik([grpcRoute({ parentRefs: [GATEWAY], hostnames: [HOST], rules })])),
};
