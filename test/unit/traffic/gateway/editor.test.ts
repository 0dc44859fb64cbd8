import { describe, expect, test } from "vitest";
import { routerFor } from "../../../../src/traffic/routers.ts";
import {
  backend,
  grpcRoute,
  header,
  httpRoute,
  prefix,
  RouteBench,
} from "../../../support/manifests/routes.ts";

const rule = (match, ...backendRefs) => ({ matches: [match], backendRefs });
const [web, canary, blog] = [backend("web"), backend("web-canary"), backend("blog")];
const exact = (value) => ({ path: { type: "Exact", value } });
const weights = (route) =>
  route.object.spec.rules[0].backendRefs.map(({ name, weight }) => `${name} ${weight}`).join(", ");

async function steered(rules, split, kind = httpRoute) {
  const route = new RouteBench(kind({ parentRefs: [{ name: "gate" }], rules }));
  await route.steer(split);
  return route;
}
const twins = async (rules, ...matches) =>
  (await steered(rules, { matches })).object.spec.rules.slice(rules.length);

describe("weights", () => {
  test.each([
    [[backend("web", 70)], 20, "web 80, web-canary 20"],
    [[web], 100, "web 0, web-canary 100"],
    [[web], 0, "web 1"],
    [[backend("web", 70), backend("blog", 30)], 20, "web 56, web-canary 14, blog 30"],
    [[backend("web", 70), backend("blog", 30)], 5, "web 133, web-canary 7, blog 60"],
    [[backend("web", 0), blog], 20, "web 0, blog 1"],
    [
      [web, { ...web, namespace: "other" }, { ...web, kind: "Bucket" }],
      50,
      "web 1, web-canary 1, web 2, web 2",
    ],
  ])("%j at %i%%", async (backends, weight, expected) => {
    expect(weights(await steered([rule(prefix("/"), ...backends)], { weight }))).toBe(expected);
  });

  test("proportions that the user edits in mid-split stay", async () => {
    const route = await steered([rule(prefix("/"), web)], { weight: 20 });
    route.edit(({ spec }) => spec.rules[0].backendRefs.push(backend("blog", 50)));
    await route.steer(undefined);
    expect(weights(route)).toBe("web 100, blog 50");
  });

  test("an edit of our own weights is drift", async () => {
    const route = await steered([rule(prefix("/"), backend("web", 7))], { weight: 20 });
    route.edit(({ spec }) => (spec.rules[0].backendRefs[1].weight = 90));
    await route.steer({ weight: 20 });
    expect(weights(route)).toBe("web 80, web-canary 20");
    await route.steer(undefined);
    expect(weights(route)).toBe("web 7");
  });
});

describe("matches", () => {
  test("a twin keeps filters and timeouts, and has a name of its own", async () => {
    const kept = { filters: [{ type: "RequestHeaderModifier" }], timeouts: { request: "1s" } };
    const rules = [
      { name: "a", ...rule(prefix("/"), web), ...kept },
      { name: "a-canary", ...rule(prefix("/b"), blog) },
    ];
    expect(await twins(rules, header("beta"), exact("/x"))).toEqual([
      {
        name: "a-canary-2",
        matches: [{ ...prefix("/"), ...header("beta") }, exact("/x")],
        backendRefs: [canary],
        ...kept,
      },
    ]);
  });

  test("a path that no rule serves is refused, since another route may", async () => {
    await expect(twins([rule(prefix("/a"), web)], prefix("/new"))).rejects.toThrow("no request that meets");
  });

  test("a path that only another route leads to the Service changes nothing here", async () => {
    const route = new RouteBench(httpRoute({ rules: [rule(prefix("/a"), web)] }));
    route.cluster.add(httpRoute({ rules: [rule(prefix("/b"), web)] }, { name: "more" }));
    await route.steer({ matches: [prefix("/b")] });
    expect(route.object.spec.rules).toHaveLength(1);
  });

  test.each([
    [
      "traefik.io",
      grpcRoute({ rules: [{ backendRefs: [web] }, rule({ method: { service: "shop.Stock" } }, blog)] }),
      header("x-tester"),
      "would take requests from spec.rules[1] on Traefik",
    ],
    [
      "traefik.io",
      httpRoute({ rules: [rule(prefix("/a"), web), rule(prefix("/a/b"), blog)] }),
      { headers: ["x", "y", "z"].flatMap((name) => header(name).headers) },
      "would take requests from spec.rules[1] on Traefik",
    ],
    [
      "istio.io",
      httpRoute({ rules: [rule(prefix("/"), web)] }),
      { path: { type: "RegularExpression", value: "/a.*" } },
      "would lose its requests to spec.rules[0] on Istio",
    ],
  ])(
    "what is right by the specification is refused where %s ranks otherwise",
    async (name, object, match, cause) => {
      const route = new RouteBench(object);
      await route.check({ matches: [match] });
      const parent = { parentRef: { name: "gate" }, controllerName: `${name}/gateway-controller` };
      route.edit((draft) => (draft.status = { parents: [parent] }));
      await expect(route.check({ matches: [match] })).rejects.toThrow(cause);
    },
  );

  test("a twin rewrites a prefix as its rule does", async () => {
    const rewrite = (path) => ({ filters: [{ type: "URLRewrite", urlRewrite: { path } }] });
    const byPrefix = (replacePrefixMatch) => rewrite({ type: "ReplacePrefixMatch", replacePrefixMatch });
    expect(
      await twins([{ ...rule(prefix("/api"), web), ...byPrefix("/") }], prefix("/api/a"), exact("/api/b")),
    ).toEqual([
      { ...rule(prefix("/api/a"), canary), ...byPrefix("/a") },
      { ...rule(exact("/api/b"), canary), ...rewrite({ type: "ReplaceFullPath", replaceFullPath: "/b" }) },
    ]);
  });

  test("in a GRPCRoute a path is a method", async () => {
    const matches = [exact("/shop.Cart/Add")];
    const route = await steered([{ backendRefs: [web] }], { matches }, grpcRoute);
    expect(route.object.spec.rules[1]).toEqual(
      rule({ method: { type: "Exact", service: "shop.Cart", method: "Add" } }, canary),
    );
  });

  test("a split that passes a limit is reported by check", async () => {
    const route = new RouteBench(
      httpRoute({ rules: Array.from({ length: 9 }, (_, i) => rule(prefix(`/${i}`), web)) }),
    );
    await route.check({ weight: 5 });
    await expect(route.check({ matches: [header("beta")] })).rejects.toThrow(
      "would need 18 rules, and Gateway API allows 16",
    );
  });
});

describe("a route without a record", () => {
  const left = [rule(prefix("/"), backend("web", 80), backend("web-canary", 20)), rule(prefix("/x"), canary)];

  test("is taken over while the canary Service is ours", async () => {
    const route = new RouteBench(httpRoute({ rules: left }));
    route.addCanaryService();
    await route.steer({ weight: 40 });
    expect(weights(route)).toBe("web 60, web-canary 40");
    await route.steer(undefined);
    expect(route.object.spec.rules).toEqual([rule(prefix("/"), web)]);
  });

  test("is left alone when the Service of that name is the user's", async () => {
    const route = new RouteBench(httpRoute({ rules: left }));
    route.addCanaryService([]);
    expect(await route.steer(undefined)).toEqual([]);
  });
});

test.each([{ weight: 30 }, { matches: [header("beta")] }])(
  "releases of two Services share a route at %j",
  async (split) => {
    const object = httpRoute({ rules: [rule(prefix("/"), web), rule(prefix("/b"), blog)] });
    const first = new RouteBench(object);
    const second = new RouteBench(object, {
      cluster: first.cluster,
      stableService: "blog",
      canaryService: "blog-canary",
    });
    await first.steer({ matches: [header("beta")] });
    await second.steer(split);
    expect(await first.steer({ matches: [header("beta")] })).toEqual([]);
    await first.steer(undefined);
    expect(await second.steer(split)).toEqual([]);
    await second.steer(undefined);
    expect(first.content).toEqual({ spec: object.spec });
  },
);

test("a script beats the built-in router, and either undoes the other's work", async () => {
  const route = await steered([rule(prefix("/"), web)], { weight: 20 });
  const configuration = {
    apiVersion: "v1",
    kind: "ConfigMap",
    namespace: "sluice",
    name: "kruise-rollout-configuration",
  };
  const key = "lua.traffic.routing.HTTPRoute.gateway.networking.k8s.io";
  route.cluster.update(
    configuration,
    ({ data }) => (data[key] = 'obj.data.spec.hostnames = { "a" } return obj.data'),
  );
  await route.steer({ weight: 20 });
  expect([weights(route), route.object.spec.hostnames]).toEqual(["web 1", ["a"]]);
  route.cluster.delete(configuration);
  await route.steer({ weight: 20 });
  expect([weights(route), route.object.spec.hostnames]).toEqual(["web 80, web-canary 20", undefined]);
});

test("a script has no say over the route of gateway.httpRouteName", () => {
  const scripts = { "lua.traffic.routing.HTTPRoute.gateway.networking.k8s.io": "error()" };
  const route = new RouteBench(httpRoute({ rules: [rule(prefix("/"), web)] }), { scripts });
  const router = routerFor(
    { type: "object", ...route.ref, builtIn: true },
    {
      snapshot: route.cluster,
      namespace: "shop",
      stableService: "web",
      canaryService: "web-canary",
      owners: [],
      scripts: { namespace: "sluice", run: () => expect.unreachable() },
    },
  );
  for (const write of router.steer({ weight: 20 }).writes) route.cluster.apply(write);
  expect(weights(route)).toBe("web 80, web-canary 20");
});

describe("pending", () => {
  const report = (route, condition = {}) =>
    route.edit((draft) => {
      const conditions = [
        { type: "ResolvedRefs", status: "True", observedGeneration: draft.metadata.generation, ...condition },
      ];
      draft.status = { parents: [{ parentRef: { name: "gate" }, conditions }] };
    });
  const pending = async (route, split) => {
    await route.steer(split);
    return (await route.decide(split)).pending;
  };

  test("lasts until the gateway accepts the change, also on the way out", async () => {
    const route = await steered([rule(prefix("/"), web)], undefined);
    expect(await pending(route, { weight: 10 })).toBeUndefined();
    report(route);
    expect(await pending(route, { weight: 20 })).toContain("Gateway gate has yet to take up");
    report(route, { status: "False", message: "no such Service" });
    expect(await pending(route, { weight: 20 })).toContain(
      "ResolvedRefs=False for HTTPRoute web: no such Service",
    );
    report(route);
    expect(await pending(route, { weight: 20 })).toBeUndefined();
    route.addCanaryService();
    expect(await pending(route, undefined)).toContain("Gateway gate has yet to take up");
    report(route);
    expect(await pending(route, undefined)).toBeUndefined();
  });

  test("ignores what was wrong before", async () => {
    const route = await steered([rule(prefix("/"), web)], undefined);
    report(route, { status: "False" });
    await route.steer({ weight: 20 });
    report(route, { status: "False" });
    expect(await pending(route, { weight: 20 })).toBeUndefined();
  });

  test("no release starts while a gateway is behind, unless another controller has taken its place", async () => {
    const route = await steered([rule(prefix("/"), web)], undefined);
    report(route, { observedGeneration: 0 });
    await expect(route.check({ weight: 20 })).rejects.toThrow(
      "if it is gone for good, take it out of parentRefs",
    );
    const [left] = route.object.status.parents;
    report(route);
    route.edit(({ status }) => status.parents.push(left));
    await route.check({ weight: 20 });
  });
});
