import { describe, expect, test } from "vitest";
import { SERVICE } from "../../../../../src/core/kinds.ts";
import { refOf } from "../../../../../src/core/objects.ts";
import { header, ingress, ingressPath, prefix, RouteBench } from "../../../../support/manifests/routes.ts";
import { readAws } from "../../../../traffic/aws-reader.ts";

const ALB = "alb.ingress.kubernetes.io/";
const hosting = (...paths) => ({ rules: [{ host: "a.test", http: { paths } }] });
const PLAIN = hosting(ingressPath("/", "web"));
const BY_ACTION = hosting(ingressPath("/", "both", { name: "use-annotation" }));

const sharing = (weights) => {
  const targetGroups = Object.entries(weights).map(([serviceName, weight]) => ({
    serviceName,
    servicePort: 80,
    weight,
  }));
  return { [`${ALB}actions.both`]: JSON.stringify({ type: "forward", forwardConfig: { targetGroups } }) };
};

const bench = (spec = PLAIN, annotations = {}, options = {}) =>
  new RouteBench(ingress(spec, { annotations }), { classType: "aws-alb", ...options });

function shares(route, headers = {}) {
  const destinations = readAws([route.object], {
    host: "a.test",
    path: "/",
    method: "GET",
    headers,
    query: {},
  });
  return Object.fromEntries(destinations.map(({ service, share }) => [service, Math.round(100 * share)]));
}

const binding = (service, labels: object = { "ingress.k8s.aws/stack-name": "web" }) => ({
  apiVersion: "elbv2.k8s.aws/v1beta1",
  kind: "TargetGroupBinding",
  metadata: { namespace: "shop", name: `k8s-${service}`, labels },
  spec: { serviceRef: { name: service, port: 80 }, targetType: "ip" },
});

describe.each([
  ["alone", undefined],
  ["in a group", { "ingress.k8s.aws/stack": "public" }],
])("the target groups of an Ingress %s", (_name, labels) => {
  const canary = binding("web-canary", labels);

  test.each([
    [{ weight: 20 }, { web: 80, "web-canary": 20 }],
    [{ matches: [header("beta")] }, { "web-canary": 100 }],
  ])("are filled before %j sends the canary a request", async (split, expected) => {
    const route = bench();
    route.cluster.add(binding("web", labels));
    const state = async () => {
      await route.steer(split);
      return [shares(route, { beta: "yes" }), (await route.decide(split)).pending];
    };
    const cold = [
      { web: 100, "web-canary": 0 },
      expect.stringContaining("register Service web-canary, port 80"),
    ];
    expect(await state()).toEqual(cold);
    route.cluster.add(canary);
    expect(await state()).toEqual(cold);
    route.cluster.update(refOf(canary), (draft) => (draft.status = { observedGeneration: 1 }));
    expect(await state()).toEqual([expected, undefined]);
  });

  test("show when the canary has left the rules", async () => {
    const route = bench();
    await route.steer({ weight: 20 });
    route.cluster.add(canary);
    await route.steer(undefined);
    expect((await route.decide(undefined)).pending).toContain("k8s-web-canary");
    route.cluster.delete(refOf(canary));
    expect((await route.decide(undefined)).pending).toBeUndefined();
  });
});

test("an edit of the user's action in mid-release is followed, and survives", async () => {
  const route = bench(BY_ACTION, sharing({ web: 70, blog: 30 }));
  await route.steer({ weight: 10 });
  expect(shares(route)).toEqual({ web: 63, "web-canary": 7, blog: 30 });
  const edited = sharing({ web: 1, blog: 1 });
  route.edit(({ metadata }) => Object.assign(metadata.annotations, edited));
  await route.steer({ weight: 10 });
  expect(shares(route)).toEqual({ web: 45, "web-canary": 5, blog: 50 });
  await route.steer(undefined);
  expect([route.content.spec, route.content.annotations]).toEqual([BY_ACTION, edited]);
});

test("the backends come back though all annotations were lost", async () => {
  const route = bench();
  await route.steer({ weight: 10 });
  route.edit(({ metadata }) => delete metadata.annotations);
  await route.steer(undefined);
  expect(route.content.spec).toEqual(PLAIN);
});

test("releases of two Services share an Ingress, but take turns on an action", async () => {
  const beside = (route) =>
    bench(PLAIN, {}, { cluster: route.cluster, stableService: "blog", canaryService: "blog-canary" });
  const spec = hosting(ingressPath("/", "web"), ingressPath("/b", "blog"));
  const web = bench(spec);
  await web.steer({ weight: 10 });
  await beside(web).steer({ matches: [header("beta")] });
  expect(await web.steer({ weight: 10 })).toEqual([]);
  await web.steer(undefined);
  expect(await beside(web).steer({ matches: [header("beta")] })).toEqual([]);
  await beside(web).steer(undefined);
  expect(web.content.spec).toEqual(spec);

  const first = bench(BY_ACTION, sharing({ web: 1, blog: 1 }));
  await first.steer({ weight: 10 });
  await expect(beside(first).steer({ weight: 10 })).rejects.toThrow("the release of another Service");
});

test.each([
  ["6 target groups", BY_ACTION, sharing({ web: 1, a: 1, b: 1, c: 1, d: 1 }), { weight: 5 }],
  ["a weight of 6499", BY_ACTION, sharing({ web: 67, blog: 33 }), { weight: 3 }],
  ["actions.both is not valid", BY_ACTION, { [`${ALB}actions.both`]: "{" }, { weight: 5 }],
  [
    "6 values",
    hosting(ingressPath("/a", "web")),
    {},
    { matches: [{ headers: ["x", "y", "z"].flatMap((name) => header(name).headers) }] },
  ],
  [
    "defaultBackend can have no conditions",
    { defaultBackend: ingressPath("/", "web").backend },
    {},
    { matches: [header("a")] },
  ],
  [
    "no request for /b leads to Service web",
    hosting(ingressPath("/", "web"), ingressPath("/b", "blog")),
    {},
    { matches: [prefix("/b")] },
  ],
  ["without the wildcards", PLAIN, {}, { matches: [header("a", "1*")] }],
  ["cannot test the header Host", PLAIN, {}, { matches: [header("Host")] }],
  ["tests no cookie", PLAIN, {}, { matches: [header("canary-by-cookie")] }],
  ["no path that leads to Service web", hosting(ingressPath("/", "blog")), {}, { weight: 5 }],
])("it is refused: %s", async (cause, spec, annotations, split) => {
  await expect(bench(spec, annotations).check(split)).rejects.toThrow(cause);
});

test("a Service whose settings the split would lose is refused", async () => {
  const check = (type, annotations, ...more) => {
    const route = bench();
    const service = { ...SERVICE, metadata: { namespace: "shop", name: "web", annotations }, spec: { type } };
    for (const object of [service, ...more]) route.cluster.add(object);
    return route.check({ weight: 5 });
  };
  await expect(check("ClusterIP", { [`${ALB}auth-type`]: "oidc" })).rejects.toThrow("move it to the Ingress");
  await expect(check("LoadBalancer", {})).rejects.toThrow("target type instance needs node ports");
  await check("LoadBalancer", { [`${ALB}target-type`]: "ip" });
  await check("LoadBalancer", {}, binding("web"));
  await check("NodePort", {});
});
