// Generated VirtualServices, with delegates, neighbours and DestinationRules.

import fc from "fast-check";
import { destinationRule, virtualService } from "../support/manifests/routes.ts";
import { HOST, PATHS, requests, weights } from "./generators.ts";
import { POD_LABELS, readIstio } from "./istio-reader.ts";
import type { Subject } from "./one-rule.ts";

export const FULL_HOST = "web.shop.svc.cluster.local";

export const to = (host: string, weight?: number, more = {}) => ({ destination: { host, ...more }, weight });

const rarely = <T>(...values: T[]) =>
  fc.oneof(
    { weight: 4, arbitrary: fc.constant(undefined) },
    { weight: 1, arbitrary: fc.constantFrom(...values) },
  );

const TO_WEB = [
  [to("web")],
  [to(FULL_HOST, 100, { port: { number: 81 } })],
  [to("web", 70), to("blog", 30)],
  [to("web", undefined, { subset: "plain" })],
  [
    to("web", 1, { subset: "plain" }),
    to(FULL_HOST, 2, { subset: "hashed" }),
    to("web", 4, { subset: "other" }),
  ],
  [{ ...to("web"), headers: { request: { set: { destination: "1" } } } }],
];
const ELSEWHERE = [
  [to("blog")],
  [to("web.other.svc.cluster.local")],
  [to("web.shop")],
  [to("web", 0), to("blog", 100)],
  [to("web", undefined, { subset: "other" })],
];

const uris = fc.oneof(
  { weight: 6, arbitrary: fc.constantFrom(...PATHS).map((prefix) => ({ prefix })) },
  { weight: 2, arbitrary: fc.constantFrom(...PATHS).map((exact) => ({ exact })) },
  { weight: 2, arbitrary: fc.constant(undefined) },
  { weight: 1, arbitrary: fc.constantFrom({ regex: "/a/.*" }, { regex: "/c|/z" }, { prefix: "/a/" }) },
);

const match = fc.record({
  uri: uris,
  headers: rarely<object>({ x: { exact: "1" } }, { x: { prefix: "1" } }, { y: { exact: "2" } }, { y: {} }),
  queryParams: rarely(undefined, { q: { exact: "1" } }),
  withoutHeaders: rarely(undefined, { x: { exact: "1" } }),
  method: rarely(undefined, { exact: "POST" }),
  port: rarely(undefined, 81),
  ignoreUriCase: rarely(undefined, undefined, true),
});

const common = {
  name: rarely("main"),
  match: fc.option(fc.array(match, { minLength: 1, maxLength: 2 }), { nil: undefined, freq: 3 }),
  timeout: rarely("2s"),
  headers: rarely({ request: { set: { rule: "1" } } }),
};
const rewrite = fc.constantFrom(
  undefined,
  undefined,
  { uri: "/" },
  { uri: "/v1/", authority: "inner" },
  { uriRegexRewrite: { match: "^/a(.*)$", rewrite: "/v2\\1" } },
);

const routing = (targets: object[][]) =>
  fc.record({ ...common, rewrite, route: fc.constantFrom(...targets) });
const answering = fc.record({ ...common, directResponse: fc.constant({ status: 403 }) });
const delegating = fc.record({ ...common, rewrite, delegate: fc.constant({ name: "inner" }) });

/** One of the rules is `own`. */
const rulesWith = (own: fc.Arbitrary<object>, ...more: fc.Arbitrary<object>[]) =>
  fc
    .tuple(
      own,
      fc.array(fc.oneof(routing(TO_WEB), routing(ELSEWHERE), answering, ...more), { maxLength: 3 }),
      fc.nat(2),
    )
    .map(([rule, others, place]) => others.toSpliced(place, 0, rule));

const root = (spec: object, name = "web") =>
  virtualService({ hosts: [HOST], gateways: ["edge"], ...spec }, { name });

const trees = fc.oneof(
  rulesWith(routing(TO_WEB)).map((http) => [root({ http })]),
  fc
    .tuple(rulesWith(delegating, delegating), rulesWith(routing(TO_WEB)))
    .map(([http, inner]) => [root({ http }), virtualService({ http: inner }, { name: "inner" })]),
);

const neighbours = rarely(
  root({ http: [{ match: [{ uri: { prefix: "/c" } }], route: [to("blog")] }] }, "wiki"),
);

const SUBSETS = [
  { name: "plain", labels: { version: "v1" } },
  {
    name: "hashed",
    labels: { version: "v1" },
    trafficPolicy: { loadBalancer: { consistentHash: { useSourceIp: true } } },
  },
  { name: "other", labels: { version: "v0" } },
];
const TLS = { tls: { mode: "ISTIO_MUTUAL" } };

const policies = fc.constantFrom(
  [destinationRule({ host: "web", subsets: SUBSETS })],
  [destinationRule({ host: FULL_HOST, trafficPolicy: TLS, subsets: SUBSETS })],
  [
    destinationRule({ host: "web", subsets: SUBSETS }),
    destinationRule({ host: FULL_HOST, trafficPolicy: TLS }, { name: "web-tls" }),
    destinationRule({ host: "*.local", trafficPolicy: { outlierDetection: {} } }, { name: "all" }),
  ],
);

export const VIRTUAL_SERVICES: Subject = {
  reader: readIstio,
  objects: fc.tuple(trees, neighbours, policies).map((parts) => parts.flat().filter(Boolean)),
  podLabels: [POD_LABELS],
  // Without `/ab`: Kruise Rollouts' suite fixes that a step's prefix `/a` is written as Istio's, which takes it.
  requests: requests({
    hosts: [HOST, HOST, `${HOST}:81`],
    paths: [...PATHS, "/a/", "/A/b", "/a/z", "/a/b/z", "/z"],
    methods: ["GET", "GET", "POST"],
  }),
  accepts: 0.65,
  runs: 120,
};

export const SUBSETS_ONLY: Subject = {
  ...VIRTUAL_SERVICES,
  canaryService: "web",
  named: (objects) => objects.filter(({ metadata }) => metadata.name === "web"),
};

const streams = (matches: object[]) =>
  fc.array(
    fc.record({ match: rarely(matches), route: fc.constantFrom(...TO_WEB.slice(0, -1), ...ELSEWHERE) }),
    {
      minLength: 1,
      maxLength: 3,
    },
  );

export const CONNECTIONS: Subject = {
  ...VIRTUAL_SERVICES,
  objects: fc
    .tuple(streams([{ port: 81 }]), streams([{ sniHosts: [HOST] }]), policies)
    .map(([tcp, tls, rules]) => [root({ tcp, tls }), ...rules]),
  splits: fc.record({ weight: weights }),
  requests: requests({ hosts: [HOST, `${HOST}:81`], paths: ["/"], methods: ["TCP", "TLS"] }),
  runs: 20,
};
