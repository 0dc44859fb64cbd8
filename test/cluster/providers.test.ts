// Providers beyond nginx and one HTTPRoute. Traefik serves HTTPRoutes and nginx's annotations, so those shares
// are measured. Nothing here serves Istio, ALB or gRPC: of those, only what is written is checked.
import { INGRESS } from "../../src/core/kinds.ts";
import { installCrds } from "../../src/playground/cluster/crds.ts";
import { upstreamCrds } from "../support/cluster/cluster-options.ts";
import { eventually, expect, shareOf, test } from "../support/cluster/fixtures.ts";
import { CONTROLLERS, ingressClass } from "../support/manifests/ingress-classes.ts";
import { serveOpenKinds } from "../support/cluster/open-crds.ts";
import {
  BY_HEADER,
  BY_WEIGHT,
  canaryAnnotations,
  refTo,
  release,
} from "../support/cluster/routed-release.ts";

const NGINX = "nginx.ingress.kubernetes.io/";
const ALB = "alb.ingress.kubernetes.io/";
const MSE = "mse.ingress.kubernetes.io/";
const VIRTUAL_SERVICE = { apiVersion: "networking.istio.io/v1beta1", kind: "VirtualService" };
const DESTINATION_RULE = { apiVersion: "networking.istio.io/v1beta1", kind: "DestinationRule" };
const GRPC_ROUTE = { apiVersion: "gateway.networking.k8s.io/v1", kind: "GRPCRoute" };
const ANN = { headers: { user: "ann" } };

function serveIstio(client) {
  const real = upstreamCrds("istio");
  return real ? installCrds(client, real) : serveOpenKinds(client, [VIRTUAL_SERVICE, DESTINATION_RULE]);
}

const under = (prefix, values) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [prefix + key, value]));

const virtualService = (destination) => ({
  ...VIRTUAL_SERVICE,
  metadata: { name: "shop", labels: { team: "a" } },
  spec: { hosts: ["shop"], http: [{ timeout: "5s", route: [{ destination }] }] },
});

const expectShare = (app, share, request = {}) =>
  eventually(async () => {
    const counts = await app.sample(100, request);
    expect(counts.failed).toBe(0);
    expect(Math.abs(shareOf(counts, "v2") - share)).toBeLessThan(5);
  });

test.for([
  { classType: "higress", prefix: NGINX, given: {}, more: {} },
  { classType: "aliyun-alb", prefix: ALB, given: {}, more: under(ALB, { order: "1" }) },
  {
    classType: "mse",
    prefix: NGINX,
    given: under(MSE, { "service-subset": "base" }),
    more: under(MSE, { "service-subset": "gray" }),
  },
])("Ingress class $classType", async ({ classType, prefix, given, more }, { app, client }) => {
  await client.apply(ingressClass(classType, CONTROLLERS[classType]));
  const ingress = app.ingress();
  ingress.spec.ingressClassName = classType;
  ingress.metadata.annotations = { note: "kept", ...given };
  const routing = { ingress: { name: "shop" } };
  const { expectEnd } = await release(app, { routes: [ingress], routing, steps: [BY_HEADER, BY_WEIGHT] });
  const expectAnnotations = async (values) =>
    expect(await canaryAnnotations(app)).toEqual({
      note: "kept",
      ...under(prefix, { canary: "true", ...values }),
      ...more,
    });

  await app.step(1);
  await expectAnnotations({
    "canary-by-header": "user",
    ...(prefix === ALB ? { "canary-by-header-value": "ann" } : { "canary-by-header-pattern": "(?:^ann$)" }),
  });
  const { spec } = await app.get(INGRESS, "shop-canary");
  expect(spec.rules[0].http.paths[0].backend.service.name).toBe("shop-canary");
  await app.approve();

  await app.step(2);
  await expectAnnotations({ "canary-weight": "20" });
  await app.approve();
  await expectEnd("v2");
});

test("Istio by subsets, with an edit in mid-release that survives a rollback", async ({ app, client }) => {
  await serveIstio(client);
  const base = { name: "base", labels: { "istio.service.tag": "base" } };
  const stable = { host: "shop", subset: "base" };
  const canary = { host: "shop", subset: "canary" };
  const gray = { "istio.service.tag": "gray" };
  const rule = { ...DESTINATION_RULE, metadata: { name: "shop" }, spec: { host: "shop", subsets: [base] } };
  const routes = [virtualService(stable), rule];
  const { read } = await release(app, {
    routes,
    routing: { customNetworkRefs: routes.map(refTo) },
    steps: [{ ...BY_HEADER, requestHeaderModifier: { set: [{ name: "track", value: "new" }] } }, BY_WEIGHT],
    canary: { disableGenerateCanaryService: true, patchPodTemplateMetadata: { labels: gray } },
  });

  await app.step(1);
  const [byHeader, withSubset] = await read();
  expect(withSubset.spec.subsets).toEqual([base, { name: "canary", labels: gray }]);
  expect(byHeader.spec.http).toEqual([
    {
      match: [{ headers: { user: { exact: "ann" } } }],
      headers: { request: { set: { track: "new" } } },
      timeout: "5s",
      route: [{ destination: canary }],
    },
    ...routes[0].spec.http,
  ]);
  const tags = (await app.pods()).flatMap(({ metadata }) => metadata.labels["istio.service.tag"] ?? []);
  expect(tags).toEqual(["gray"]);
  await app.approve();

  await app.step(2);
  expect((await app.get(VIRTUAL_SERVICE)).spec.http[0].route).toEqual([
    { destination: stable, weight: 80 },
    { destination: canary, weight: 20 },
  ]);
  const hosts = ["shop", "shop.example"];
  await app.patch(VIRTUAL_SERVICE, { spec: { hosts } });
  await app.setVersion("v1");
  await app.phase("Healthy");
  expect((await read()).map(({ spec, metadata }) => [spec, metadata.annotations])).toEqual([
    [{ ...routes[0].spec, hosts }, undefined],
    [rule.spec, undefined],
  ]);
});

test("one step steers an Ingress, three HTTPRoutes, a GRPCRoute and Istio", async ({ app, client }) => {
  await serveIstio(client);
  const httpRoutes = ["first", "second", "third"].map((name) => {
    const route = app.httpRoute();
    return { ...route, metadata: { name }, spec: { ...route.spec, hostnames: [`${name}.${app.host}`] } };
  });
  const method = { type: "Exact", service: "shop.Cart" };
  const grpcRoute = {
    ...GRPC_ROUTE,
    metadata: { name: "shop" },
    spec: { rules: [{ matches: [{ method }], backendRefs: [{ name: "shop", port: 80 }] }] },
  };
  const policy = { trafficPolicy: { tls: { mode: "ISTIO_MUTUAL" } } };
  const unlisted = { ...DESTINATION_RULE, metadata: { name: "shop" }, spec: { host: "shop", ...policy } };
  const custom = [...httpRoutes.slice(1), grpcRoute, virtualService({ host: "shop" })];
  const { expectEnd } = await release(app, {
    routes: [app.ingress(), httpRoutes[0], ...custom, unlisted],
    routing: {
      ingress: { name: "shop" },
      gateway: { httpRouteName: "first" },
      customNetworkRefs: custom.map(refTo),
    },
    steps: [BY_HEADER, BY_WEIGHT],
  });
  const hosts = [app.host, ...httpRoutes.flatMap(({ spec }) => spec.hostnames)];

  await app.step(1);
  for (const host of hosts) {
    await app.serving("v2", { host, ...ANN });
    expect(shareOf(await app.sample(20, { host }), "v1"), host).toBe(100);
  }
  expect((await app.get(GRPC_ROUTE)).spec.rules).toMatchObject([
    { matches: [{ method }], backendRefs: [{ name: "shop" }] },
    { matches: [{ method, ...BY_HEADER.matches[0] }], backendRefs: [{ name: "shop-canary" }] },
  ]);
  await app.approve();

  await app.step(2);
  for (const host of hosts) await expectShare(app, 20, { host });
  const backendRefs = [
    { name: "shop", weight: 80 },
    { name: "shop-canary", weight: 20 },
  ];
  expect((await app.get(GRPC_ROUTE)).spec.rules).toMatchObject([{ backendRefs }]);
  expect((await app.get(VIRTUAL_SERVICE)).spec.http[0].route).toEqual(
    backendRefs.map(({ name, weight }) => ({ destination: { host: name }, weight })),
  );
  expect((await app.get(DESTINATION_RULE, "shop-canary")).spec).toEqual({ host: "shop-canary", ...policy });
  await app.approve();
  await expectEnd("v2");
  expect(await app.find(DESTINATION_RULE, "shop-canary")).toBeUndefined();
});
