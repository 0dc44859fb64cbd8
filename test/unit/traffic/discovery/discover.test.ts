import { describe, expect, test } from "vitest";
import { DETACH, MADE_FOR } from "../../../../src/core/keys.ts";
import { POD } from "../../../../src/core/kinds.ts";
import { Problem } from "../../../../src/core/problem.ts";
import { MemoryCluster } from "../../../../src/rehearsal/cluster/memory-cluster.ts";
import { discover } from "../../../../src/traffic/discovery/discover.ts";
import { foundLines } from "../../../../src/traffic/discovery/wording.ts";
import { steerRoutes } from "../../../../src/traffic/network.ts";
import { routersOf } from "../../../../src/traffic/routers.ts";
import { CONTROLLERS, ingressClass, TRAEFIK } from "../../../support/manifests/ingress-classes.ts";
import {
  backend,
  destinationRule,
  grant,
  grpcRoute,
  header,
  httpRoute,
  ingress,
  ingressPath,
  ingressRoute,
  OWNER,
  service,
  traefikService,
  virtualService,
} from "../../../support/manifests/routes.ts";

const pod = (labels = {}, port = "http") => ({
  metadata: { labels: { app: "web", version: "v1", ...labels } },
  spec: { containers: [{ name: "app", ports: [{ name: port, containerPort: 8080 }] }] },
});
const CLASSES = [
  ingressClass("nginx", CONTROLLERS.nginx),
  ingressClass("alb", CONTROLLERS["aws-alb"]),
  ingressClass("traefik", TRAEFIK),
];
const detached = { annotations: { [DETACH]: "true" } };
const controlled = { ownerReferences: [{ ...OWNER, kind: "Operator", uid: "other", controller: true }] };
const BY_HEADER = [{ matches: [header("x-test")] }];

function search(objects, { splits = [{ weight: 25 }], latest = pod(), refused = "" }: any = {}) {
  const cluster = new MemoryCluster([...CLASSES, ...objects]);
  const reads = [];
  const list = (query) => {
    reads.push(query);
    if (query.kind === refused) throw new Problem(`cannot list ${refused}: forbidden`);
    return cluster.list<any>(query);
  };
  const scope: any = {
    snapshot: { get: (ref) => cluster.get(ref), list },
    namespace: "shop",
    owners: [OWNER],
    isDiscovered: true,
    podLabels: [pod().metadata.labels],
    scripts: { namespace: "sluice" },
  };
  const workload = { kind: "Deployment", name: "web", stable: pod(), latest, updatedPods: [] };
  const again = (known?) => discover({ workload, splits, scope }, known);
  const found = again();
  return { ...found, lines: foundLines(found), reads, cluster, scope, again };
}

const web = service();
const to = (...names) => ({ rules: [{ backendRefs: names.map((name) => backend(name)) }] });
const paths = (ingressClassName, name, port?) => ({
  ingressClassName,
  rules: [{ host: "shop.test", http: { paths: [ingressPath("/", name, port)] } }],
});
const fromEdge = (make = httpRoute, namespace = "shop") =>
  make({ rules: [{ backendRefs: [{ ...backend("web"), namespace }] }] }, { namespace: "edge" });
const hosted = (host, subset?) => ({
  hosts: ["shop.test"],
  http: [{ route: [{ destination: { host, subset } }] }],
});
const traefikTo = (name, kind?) => ({
  routes: [{ match: "Host(`shop.test`)", services: [{ name, kind, port: 80 }] }],
});
const weighted = (name, kind?) => ({ weighted: { services: [{ name, kind, port: 80, weight: 1 }] } });
const ofKind = (kind, object, apiVersion = object.apiVersion) => ({ ...object, apiVersion, kind });
const ACTION = {
  "alb.ingress.kubernetes.io/target-type": "ip",
  "alb.ingress.kubernetes.io/actions.shop": JSON.stringify({
    type: "forward",
    forwardConfig: { targetGroups: [{ serviceName: "web", servicePort: 80 }] },
  }),
};
const subsets = destinationRule({
  host: "web",
  subsets: ["v1", "v0"].map((version) => ({ name: version, labels: { version } })),
});

const FOUND: [string, any[], string][] = [
  [
    "two Ingresses",
    ["b", "a"].map((name) => ingress(paths("nginx", "web"), { name })),
    "Ingress a, Ingress b",
  ],
  [
    "an AWS action",
    [ingress(paths("alb", "shop", { name: "use-annotation" }), { annotations: ACTION })],
    "Ingress web",
  ],
  [
    "an AWS default backend",
    [
      ingress(
        { ingressClassName: "alb", defaultBackend: ingressPath("/", "web").backend },
        { annotations: ACTION },
      ),
    ],
    "Ingress web",
  ],
  [
    "an HTTPRoute and a GRPCRoute",
    [httpRoute(to("web")), grpcRoute(to("web"))],
    "GRPCRoute web, HTTPRoute web",
  ],
  [
    "a mesh route",
    [httpRoute({ ...to("web"), parentRefs: [{ group: "", kind: "Service", name: "web" }] })],
    "HTTPRoute web",
  ],
  ["a route with a grant for every Service", [fromEdge(), grant()], "HTTPRoute edge/web"],
  [
    "a route with a grant for this one",
    [fromEdge(grpcRoute), grant("web", "GRPCRoute")],
    "GRPCRoute edge/web",
  ],
  ["a short host", [virtualService(hosted("web"))], "VirtualService web"],
  ["a qualified host", [virtualService(hosted("web.shop.svc.cluster.local"))], "VirtualService web"],
  ["a subset with the pods", [virtualService(hosted("web", "v1")), subsets], "VirtualService web"],
  [
    "a delegate of another namespace's root",
    [
      virtualService({ http: hosted("web").http }),
      virtualService(
        { hosts: ["shop.test"], http: [{ delegate: { name: "web", namespace: "shop" } }] },
        { namespace: "edge" },
      ),
    ],
    "VirtualService web",
  ],
  ["an IngressRoute", [ingressRoute(traefikTo("web"))], "IngressRoute web"],
  [
    "an IngressRoute over a TraefikService",
    [ingressRoute(traefikTo("mix", "TraefikService")), traefikService(weighted("web"), { name: "mix" })],
    "IngressRoute web",
  ],
  [
    "TraefikServices under no IngressRoute",
    [traefikService(weighted("mix", "TraefikService")), traefikService(weighted("web"), { name: "mix" })],
    "TraefikService web",
  ],
];

describe.each(FOUND)("%s", (_, objects, routes) => {
  test("is found", () => {
    expect(search([web, ...objects])).toMatchObject({
      lines: [`Service web: ${routes}`],
      problem: undefined,
    });
  });

  test("is still found when all its requests go to the canary, by a release or by one that recovers", () => {
    const { routing, cluster, scope, again } = search([web, ...objects]);
    cluster.add(
      service({}, { name: "web-canary", ownerReferences: [OWNER], annotations: { [MADE_FOR]: "web" } }),
    );
    const { writes } = steerRoutes(routersOf(routing, scope), { weight: 100 });
    expect(writes).not.toEqual([]);
    for (const write of writes) cluster.apply(write);
    const unchanged = { services: ["web"], routing, faults: [], problem: undefined };
    expect([again(routing), again()]).toEqual([unchanged, unchanged]);
  });
});

test.each<[string, any[]]>([
  ["an Ingress of another Service", [ingress(paths("traefik", "other"))]],
  [
    "the user's canary Ingress",
    [ingress(paths("nginx", "web"), { annotations: { "nginx.ingress.kubernetes.io/canary": "true" } })],
  ],
  [
    "a backend with no weight",
    [httpRoute({ rules: [{ backendRefs: [backend("web", 0), backend("other")] }] })],
  ],
  ["a route with no grant", [fromEdge()]],
  ["a grant for another Service", [fromEdge(), grant("other")]],
  ["a grant for another kind", [fromEdge(), grant("web", "GRPCRoute")]],
  ["a route to its own namespace's namesake", [httpRoute(to("web"), { namespace: "edge" }), grant()]],
  ["a short host in another namespace", [virtualService(hosted("web"), { namespace: "edge" })]],
  ["a subset of other pods", [virtualService(hosted("web", "v0")), subsets]],
  ["a mirror", [traefikService({ mirroring: { name: "other", mirrors: [{ name: "web" }] } })]],
  ["a detached route", [ingress(paths("traefik", "web"), detached)]],
  [
    "the TraefikService of a detached route",
    [
      ingressRoute(traefikTo("mix", "TraefikService"), detached),
      traefikService(weighted("web"), { name: "mix" }),
    ],
  ],
])("%s is no route to steer", (_, objects) => {
  expect(search([web, ...objects])).toMatchObject({ routing: undefined, problem: undefined });
});

test.each<[string, any[], RegExp, object?]>([
  ["an unknown class", [ingress(paths("kong", "web"))], /^Ingress web .* create that IngressClass/],
  ["a class with no canaries", [ingress(paths("traefik", "web"))], /^Ingress web .* use an HTTPRoute/],
  [
    "nginx's default backend",
    [ingress({ ingressClassName: "nginx", defaultBackend: ingressPath("/", "web").backend })],
    /^Ingress web /,
  ],
  [
    "a TCPRoute",
    [ofKind("TCPRoute", httpRoute(to("web")), "gateway.networking.k8s.io/v1alpha2")],
    /^TCPRoute web .* connections/,
  ],
  ["a granted TLSRoute", [ofKind("TLSRoute", fromEdge()), grant("web", "TLSRoute")], /^TLSRoute edge\/web /],
  [
    "Traefik's TCP route",
    [ofKind("IngressRouteTCP", ingressRoute(traefikTo("web")))],
    /^IngressRouteTCP web /,
  ],
  [
    "a mesh rule with no backend",
    [httpRoute({ parentRefs: [{ group: "core", kind: "Service", name: "web" }], rules: [{}] })],
    /^HTTPRoute web .* name Service web in its backendRefs/,
  ],
  ["an operator's route", [httpRoute(to("web"), controlled)], /^HTTPRoute web .* Operator controls it/],
  [
    "another namespace's VirtualService",
    [virtualService(hosted("web.shop.svc.cluster.local"), { namespace: "edge" })],
    /^VirtualService edge\/web .* a delegate in namespace shop/,
  ],
  [
    "matches that the route cannot express",
    [ingress(paths("nginx", "web"))],
    /^Ingress web .* Ingress class nginx cannot express/,
    { splits: [{ matches: [header("x-test"), header("x-staff")] }] },
  ],
  [
    "a match in another namespace",
    [fromEdge(), grant()],
    /^HTTPRoute edge\/web .* only weights/,
    { splits: BY_HEADER },
  ],
  [
    "a kind that may not be read",
    [],
    /cannot list GRPCRoute.* Service web: give it the right/,
    { refused: "GRPCRoute" },
  ],
])("%s is a problem that names the way out", (_, objects, message, options) => {
  const { problem, lines } = search([web, ...objects], options);
  expect(problem).toMatch(message);
  expect(problem).toContain(DETACH);
  expect(lines).toEqual(["Service web: no steered route"]);
  expect(search([service({}, detached), ...objects], options)).toMatchObject({
    routing: undefined,
    problem: undefined,
  });
});

test("a match that a GRPCRoute leaves to others needs another route", () => {
  const splits = [{ matches: [{ queryParams: [{ name: "test", value: "1" }] }] }];
  expect(search([web, grpcRoute(to("web"))], { splits }).problem).toMatch(
    /^No route of the workload \(GRPCRoute web\) can take/,
  );
  expect(search([web, grpcRoute(to("web")), httpRoute(to("web"))], { splits }).problem).toBeUndefined();
});

describe("Services", () => {
  const route = httpRoute(to("web"));
  const stranger = {
    ...POD,
    metadata: {
      namespace: "shop",
      name: "worker-0",
      labels: { app: "web" },
      ownerReferences: [
        { apiVersion: "apps/v1", kind: "StatefulSet", name: "worker", uid: "w", controller: true },
      ],
    },
  };

  test("all that routes lead to are steered, and the workload's namesake comes first", () => {
    const others = ["api", "metrics"].map((name) => service({}, { name }));
    expect(search([...others, web, route, grpcRoute(to("api"))]).lines).toEqual([
      "Service web: HTTPRoute web",
      "Service api: GRPCRoute web",
      "Service metrics: no steered route",
    ]);
  });

  test.each([
    ["no selector", { selector: undefined }],
    ["an external name", { type: "ExternalName" }],
    ["another selector", { selector: { app: "other" } }],
  ])("one with %s is not the workload's, and then no route is read", (_, spec) => {
    const { services, reads } = search([service(spec), route]);
    expect([services, reads.map(({ kind }) => kind)]).toEqual([[], ["Service"]]);
  });

  test.each([
    [[service({ clusterIP: "None" })], /Service web is headless/],
    [[service({}, controlled)], /Operator web controls Service web/],
    [[web, stranger], /Service web also selects the pods of StatefulSet worker/],
  ])("one that cannot be pinned is a problem, if a route leads to it (%#)", (objects, message) => {
    expect(search([...objects, route])).toMatchObject({
      routing: undefined,
      problem: expect.stringMatching(message),
    });
    expect(search(objects).problem).toBeUndefined();
  });

  test("one whose selector was upgraded with the pods is still the workload's", () => {
    const upgraded = service({ selector: { app: "web", version: "v2" } });
    expect(search([upgraded, route], { latest: pod({ version: "v2" }) }).routing.service).toBe("web");
  });

  test("one for a port that only the new pods have is not split", () => {
    const latest = pod();
    latest.spec.containers[0].ports.push({ name: "grpc", containerPort: 9090 });
    const added = service({ ports: [{ port: 80, targetPort: "grpc" }] });
    expect(search([added, route], { latest })).toMatchObject({ services: ["web"], routing: undefined });
  });

  test("the canary Service gets another name if the user has a Service of its usual one", () => {
    const { routing } = search([web, service({}, { name: "web-canary" }), route]);
    expect(routing.canaryService).toBe("web-sluice-canary");
  });
});

describe("what is read", () => {
  const elsewhere = ({ reads }) =>
    reads
      .filter(({ namespace }) => namespace !== "shop")
      .map(({ kind, namespace = "*" }) => `${kind} in ${namespace}`);

  test("beyond the namespace, only Istio's routes and what a grant lets in", () => {
    expect(elsewhere(search([web]))).toEqual(["VirtualService in *"]);
    expect(new Set(elsewhere(search([web, grant()])))).toEqual(
      new Set(["HTTPRoute in edge", "VirtualService in *"]),
    );
  });

  test("no route, if no step splits any request", () => {
    const { reads, problem } = search([web, ingress(paths("kong", "web"))], { splits: [] });
    expect([reads.map(({ kind }) => kind), problem]).toEqual([["Service"], undefined]);
  });

  test("no change to a neighbour's Service or routes concerns the search", () => {
    const neighbours = [
      service({ selector: { app: "other" } }, { name: "other" }),
      httpRoute(to("other"), { name: "other" }),
      ingress(paths("nginx", "other"), { name: "other" }),
      virtualService(hosted("other"), { name: "other" }),
      ingressRoute(traefikTo("other"), { name: "other" }),
    ];
    const { reads, routing, again } = search([web, httpRoute(to("web")), ...neighbours]);
    reads.length = 0;
    again(routing);
    const wakes = (object) =>
      reads.some(({ kind, concerns }) => kind === object.kind && (concerns?.(object) ?? true));
    expect(neighbours.filter(wakes)).toEqual([]);
    expect([web, httpRoute(to("web"))].every(wakes)).toBe(true);
  });
});
