// Generated HTTPRoutes and GRPCRoutes.

import fc from "fast-check";
import { GATEWAY } from "../../src/playground/manifests.ts";
import { backend, grpcRoute, httpRoute } from "../support/routes.ts";
import { readGrpcRoutes, readHttpRoutes } from "./gateway-reader.ts";
import { HOST, headerTests, literalPaths, matches, queryTests, requests, splits } from "./generators.ts";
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

/** The first route leads to `web`. A second one may serve other requests of the same host. */
function routes(make, rulesTo: (backends: object[][]) => fc.Arbitrary<any>, { sibling = true } = {}) {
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
  const beside = sibling ? rarely(rulesTo([[backend("blog")]])) : fc.constant(undefined);
  return fc
    .tuple(rulesTo(TO_WEB), others, fc.nat(3), beside)
    .map(([own, more, place, another]) => [
      route(more.toSpliced(place, 0, own), "web"),
      ...(another ? [route([another], "wiki")] : []),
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
};

/** What gateways may not differ on: no regular expression for a path. */
export const PORTABLE_HTTP_ROUTES: Subject = {
  ...HTTP_ROUTES,
  objects: routes(httpRoute, (backends) => httpRules(backends, literalPaths, fc.constant(undefined))),
  splits: splits(matches(literalPaths)),
  requests: requests(),
};

const CALLS = ["/shop.Cart/Add", "/shop.Cart/List", "/shop.Stock/Add", "/shop.Stock/Count", "/blog.Post/Get"];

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
  accepts: 0.6,
};

export const PORTABLE_GRPC_ROUTES: Subject = {
  ...GRPC_ROUTES,
  objects: routes(grpcRoute, grpcRules(METHODS)),
};
