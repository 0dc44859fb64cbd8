import { describe, expect, test } from "vitest";
import { CONTROLLERS, ingressClass, TRAEFIK } from "../../../support/manifests/ingress-classes.ts";
import {
  header,
  ingress,
  ingressPath,
  OWNER,
  prefix,
  RouteBench,
} from "../../../support/manifests/routes.ts";

const NGINX = "nginx.ingress.kubernetes.io/";
const spec = {
  ingressClassName: "nginx",
  rules: [{ host: "a", http: { paths: [ingressPath("/", "web")] } }],
};
const query = { queryParams: [{ name: "q", value: "1" }] };

const pattern = (name, value) => ({ headers: [{ type: "RegularExpression", name, value }] });

async function annotationsFor(split, options = {}, annotations = {}) {
  const route = new RouteBench(ingress(spec, { annotations }), options);
  await route.steer({
    weight: 1,
    matches: [{ headers: [{ name: "old", value: "a@b" }] }],
  });
  await route.steer(split);
  const {
    "sluice.dev/written-keys": _,
    "sluice.dev/made-for": _owner,
    ...rest
  } = route.canaryIngress.metadata.annotations;
  return Object.fromEntries(
    Object.entries(rest).map(([key, value]) => [
      key.replace(NGINX, "").replace(".ingress.kubernetes.io", ""),
      value,
    ]),
  );
}

describe("the canary Ingress", () => {
  test("has the stable Service's paths, ports and TLS, and no default backend or tool's claim", async () => {
    const named = { name: "http" };
    const stable = (name, more) => ({
      ingressClassName: "nginx",
      tls: [{ hosts: ["a"] }],
      rules: [{ host: "a", http: { paths: [ingressPath("/", name, named), ...more] } }],
    });
    const labels = { team: "a", "app.kubernetes.io/instance": "shop" };
    const annotations = { "kubernetes.io/ingress.class": "nginx", "meta.helm.sh/release-name": "shop" };
    const route = new RouteBench(
      ingress(
        {
          ...stable("web", [ingressPath("/b", "blog")]),
          defaultBackend: { service: { name: "web", port: named } },
        },
        { labels, annotations },
      ),
    );
    await route.steer({ weight: 0 });
    expect(route.canaryIngress).toBeUndefined();
    await route.steer({ weight: 5 });
    const { spec, metadata } = route.canaryIngress;
    expect(spec).toEqual(stable("web-canary", []));
    expect([metadata.labels, metadata.ownerReferences]).toEqual([{ team: "a" }, [OWNER]]);
    expect(metadata.annotations).toMatchObject({
      "kubernetes.io/ingress.class": "nginx",
      [`${NGINX}canary-weight`]: "5",
    });
    expect(metadata.annotations).not.toHaveProperty(["meta.helm.sh/release-name"]);
    await route.steer({ weight: 0 });
    expect(route.canaryIngress.metadata.annotations[`${NGINX}canary-weight`]).toBe("0");
  });

  test("follows removed annotations, repairs canary ones, and leaves others' alone", async () => {
    const route = new RouteBench(ingress(spec, { annotations: { old: "1" } }));
    await route.steer({ weight: 5 });
    route.edit(({ metadata }) => delete metadata.annotations);
    route.cluster.update({ ...route.ref, name: "web-canary" }, ({ metadata }) =>
      Object.assign(metadata.annotations, { theirs: "1", [`${NGINX}canary-weight-total`]: "5" }),
    );
    await route.steer({ weight: 5 });
    expect(Object.keys(route.canaryIngress.metadata.annotations).sort()).toEqual([
      `${NGINX}canary`,
      `${NGINX}canary-weight`,
      "sluice.dev/made-for",
      "sluice.dev/written-keys",
      "theirs",
    ]);
  });

  test("is never a user's own Ingress", async () => {
    const route = new RouteBench(ingress(spec));
    route.cluster.add(ingress(spec, { name: "web-canary" }));
    await expect(route.check()).rejects.toThrow("web-canary exists and was not made for this release");
    await expect(route.steer({ weight: 5 })).rejects.toThrow("was not made for this release");
    expect(await route.steer(undefined)).toEqual([]);
  });

  test("gets a short name, unless Kruise Rollouts left one with the long name", async () => {
    const name = "n".repeat(60);
    const route = new RouteBench(ingress(spec, { name }));
    expect((await route.decide({ weight: 5 })).writes[0].ref.name).toHaveLength(63);
    const ownerReferences = [{ ...OWNER, controller: true }];
    route.cluster.add(ingress(spec, { name: `${name}-canary`, ownerReferences }));
    const [write, ...more] = await route.steer({ weight: 5 });
    expect([write.verb, more, route.cluster.get(write.ref).metadata.ownerReferences]).toEqual([
      "patch",
      [],
      ownerReferences,
    ]);
  });
});

describe("classes", () => {
  test.each([
    ["nginx", { weight: 30 }, { canary: "true", "canary-weight": "30" }],
    [
      "nginx",
      { matches: [header("b"), header("canary-by-cookie", "demo")] },
      {
        canary: "true",
        "canary-by-header": "b",
        "canary-by-header-value": "yes",
        "canary-by-cookie": "demo",
      },
    ],
    [
      "higress",
      { matches: [{ headers: [{ type: "RegularExpression", name: "b", value: "^1" }] }] },
      { canary: "true", "canary-by-header": "b", "canary-by-header-pattern": "(?:^1)" },
    ],
    [
      "nginx",
      { matches: [header("user", "a@b.c"), header("User", "k=v, w")] },
      {
        canary: "true",
        "canary-by-header": "user",
        "canary-by-header-pattern": String.raw`(?:^a\x40b\x2ec$)|(?:^k\x3dv\x2c\x20w$)`,
      },
    ],
    [
      "nginx",
      { matches: [pattern("user", String.raw`[a-z]{2}@b\.c\,`)] },
      {
        canary: "true",
        "canary-by-header": "user",
        "canary-by-header-pattern": String.raw`[a-z]{2}\x40b\.c\x2c`,
      },
    ],
    [
      "aliyun-alb",
      { weight: 30, matches: [header("canary-by-cookie", "demo")] },
      { "alb/canary": "true", "alb/canary-by-cookie": "demo", "alb/order": "1" },
    ],
    ["aliyun-alb", { weight: 30 }, { "alb/canary": "true", "alb/canary-weight": "30", "alb/order": "1" }],
    [
      "mse",
      {
        matches: [query],
        requestHeaderModifier: {
          set: [
            { name: "a", value: "1" },
            { name: "b", value: "2" },
          ],
        },
      },
      {
        canary: "true",
        "mse/canary-by-query": "q",
        "mse/canary-by-query-value": "1",
        "mse/request-header-control-update": "a 1\nb 2",
      },
    ],
  ])("%s with %j", async (classType, split, expected) => {
    expect(await annotationsFor(split, { classType })).toEqual(expected);
  });

  test("mse moves a subset to gray", async () => {
    const stable = { "mse.ingress.kubernetes.io/service-subset": "base" };
    expect(await annotationsFor({ weight: 5 }, { classType: "mse" }, stable)).toMatchObject({
      "mse/service-subset": "gray",
    });
  });

  test.each([
    ["nginx", { headers: [...header("a").headers, ...header("b").headers] }],
    ["nginx", { ...header("a"), ...prefix("/x") }],
    ["nginx", { ...header("a"), ...query }],
    ["nginx", query],
    ["higress", query],
  ])("%s refuses %j", async (classType, match) => {
    await expect(new RouteBench(ingress(spec), { classType }).check({ matches: [match] })).rejects.toThrow(
      `class ${classType} cannot express`,
    );
  });

  test.each([
    ["nginx", "room for one header in a step", header("a"), header("b")],
    ["nginx", "room for one cookie", header("canary-by-cookie", "a"), header("canary-by-cookie", "b")],
    ["nginx", "takes a cookie's name", header("canary-by-cookie", "a=1")],
    ["nginx", "ignores a pattern that has {1,3}", pattern("a", "1{1,3}")],
    ["nginx", "ignores a pattern that has (?!", pattern("a", "^(?!1)")],
    ["nginx", "cannot be joined", pattern("a", "(1)"), pattern("a", String.raw`(2)\1`)],
    ["nginx", "not printable ASCII", header("a", "é")],
    ["nginx", "drops the header a.b", header("a.b")],
    ["nginx", "tests no path", prefix("/x")],
    ["higress", "a cookie beside", header("a"), header("canary-by-cookie")],
    ["mse", "has to meet both", header("a"), query],
    ["aliyun-alb", "room for one match", header("a"), header("canary-by-cookie")],
    ["aliyun-alb", "but * and ?", header("a", "1*")],
    ["aliyun-alb", "not by RegularExpression", pattern("a", "1")],
  ])("%s says: %s", async (classType, cause, ...matches) => {
    await expect(new RouteBench(ingress(spec), { classType }).check({ matches })).rejects.toThrow(cause);
  });

  const hosting = (...paths) => ({ rules: [{ host: "a", http: { paths } }] });
  const beside = hosting(ingressPath("/", "web"), ingressPath("/api", "blog"));

  test.each([
    [
      "nginx",
      "add the path / for a",
      { ...hosting(ingressPath("/a", "web")), defaultBackend: { service: { name: "web" } } },
      {},
    ],
    [
      "nginx",
      "add the path / for any host",
      { rules: undefined, defaultBackend: { service: { name: "web" } } },
      {},
    ],
    ["nginx", "the path a/ twice", hosting(ingressPath("/", "blog"), ingressPath("/", "web")), {}],
    ["nginx", "write it as /", hosting(ingressPath(undefined, "web")), {}],
    ["nginx", "a canary itself", {}, { [`${NGINX}canary`]: "true" }],
    ["nginx", "ssl-passthrough", {}, { [`${NGINX}ssl-passthrough`]: "true" }],
    ["aliyun-alb", "take requests from a/api", beside, {}],
    ["aliyun-alb", "would lack", {}, { "alb.ingress.kubernetes.io/conditions.web": "[]" }],
  ])("%s refuses an Ingress: %s", async (classType, cause, more, annotations) => {
    const route = new RouteBench(ingress({ ...spec, ...more }, { annotations }), { classType });
    await expect(route.check({ matches: [header("a")] })).rejects.toThrow(cause);
  });

  test("a header on / beside another Service's /api needs a class that is surely not Traefik's", async () => {
    const labels = { "app.kubernetes.io/name": "ingress-nginx" };
    const check = (split, metadata, ...more) => {
      const route = new RouteBench(ingress({ ...spec, ...beside }));
      for (const each of [ingressClass("nginx", CONTROLLERS.nginx, metadata), ...more])
        route.cluster.add(each);
      return route.check(split);
    };
    const [byHeader, traefik] = [{ matches: [header("a")] }, ingressClass("traefik", TRAEFIK)];
    await expect(check(byHeader, {})).rejects.toThrow("matching requests for a/api too");
    await expect(check(byHeader, { labels }, traefik)).rejects.toThrow("annotate IngressClass nginx");
    await check({ weight: 5 }, {});
    await check(byHeader, { labels });
    await check(byHeader, { annotations: { "sluice.dev/class-type": "nginx" } }, traefik);
  });

  test("an unknown one lists the known ones and the script's key", async () => {
    await expect(new RouteBench(ingress(spec), { classType: "kong" }).check()).rejects.toThrow(
      /nginx, higress, mse, aliyun-alb, aws-alb.*lua\.traffic\.routing\.ingress\.kong/,
    );
  });

  test("a missing IngressClass is reported only beside others, and without an address", async () => {
    const route = new RouteBench(ingress(spec));
    await route.check();
    route.cluster.add({
      apiVersion: "networking.k8s.io/v1",
      kind: "IngressClass",
      metadata: { name: "alb" },
    });
    await expect(route.check()).rejects.toThrow("IngressClass nginx, which does not exist");
    route.edit((draft) => (draft.status = { loadBalancer: { ingress: [{ hostname: "lb" }] } }));
    await route.check();
  });
});

describe("a script", () => {
  const withScript = (source) => ({ scripts: { "lua.traffic.routing.ingress.nginx": source } });

  test("beats the built-in class, and gets the weight as a string", async () => {
    const source = "return { weight = obj.weight, to = obj.canaryService, on = json.encode(obj.matches) }";
    expect(
      await annotationsFor({ matches: [{ headers: [{ name: "a", value: "1" }] }] }, withScript(source)),
    ).toEqual({
      weight: "-1",
      to: "web-canary",
      on: '[{"headers":[{"name":"a","type":"Exact","value":"1"}]}]',
    });
  });

  test.each([
    ["return { weight = 5 }", '"weight" is not a string'],
    ["return {}", "returned no annotations"],
    ['return { "a" }', "table of names to strings"],
    ['return { n = (obj.annotations and obj.annotations.n or "") .. "x" }', "make it idempotent"],
  ])("%s is refused", async (source, message) => {
    await expect(new RouteBench(ingress(spec), withScript(source)).decide({ weight: 5 })).rejects.toThrow(
      message,
    );
  });
});
