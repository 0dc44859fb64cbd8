import { describe, expect, test } from "vitest";
import { ORIGINAL_SPEC } from "../../src/core/kruise-keys.ts";
import { refOf } from "../../src/core/objects.ts";
import { destinationRule, header, virtualService } from "../support/manifests/routes.ts";
import { readIstio } from "./istio-reader.ts";
import { CONNECTIONS, FULL_HOST, SUBSETS_ONLY, to, VIRTUAL_SERVICES } from "./istio-routes.ts";
import { Network } from "./network.ts";
import { expectOneRule } from "./one-rule.ts";

describe("a split changes which Service answers, and nothing else", () => {
  test("with a canary Service", () => expectOneRule(VIRTUAL_SERVICES));
  test("with subsets", () => expectOneRule({ ...SUBSETS_ONLY, runs: 40 }));
  test("of tcp and tls rules", () => expectOneRule(CONNECTIONS));
});

const BETA = { matches: [header("beta")] };
const IS_BETA = { headers: { beta: { exact: "yes" } } };
const PLAIN = [{ route: [to("web")] }];
const SUBSETS = { canaryService: "web", named: (objects) => objects };

const shop = (http, more = {}, metadata = {}) => virtualService({ hosts: ["shop"], http, ...more }, metadata);
const under = (prefix, rest) => ({ match: [{ uri: { prefix } }], ...rest });
const find = (network, kind, name = "web") =>
  network.objects.find((object) => object.kind === kind && object.metadata.name === name);
const httpOf = (network, name = "web") => find(network, "VirtualService", name).spec.http;
const edit = (network, object, change) => network.cluster.update(refOf(object), ({ spec }) => change(spec));

describe("a shop with payments, a closed path and a rewrite", () => {
  const http = [
    under("/pay", { route: [to("payments")] }),
    under("/admin", { directResponse: { status: 403 } }),
    under("/app", { rewrite: { uri: "/" }, timeout: "2s", route: [to("web")] }),
    ...PLAIN,
  ];
  const answers = (split) => {
    const network = new Network([shop(http)]);
    network.steer(split);
    return ["/pay", "/admin", "/appcart", "/"].map((path) =>
      readIstio(network.objects, {
        host: "shop",
        method: "GET",
        path,
        headers: { beta: "yes" },
        query: {},
      }).map((each) => [each.service, each.share, each.path, each.settings.timeout]),
    );
  };
  const untouched = [[["payments", 1, "/pay", undefined]], [[undefined, 1, "/admin", undefined]]];

  test("a header takes only the Service's requests, with their settings", () => {
    expect(answers(BETA)).toEqual([
      ...untouched,
      [["web-canary", 1, "/cart", "2s"]],
      [["web-canary", 1, "/", undefined]],
    ]);
  });

  test("a weight splits the rules that have a match too", () => {
    expect(answers({ weight: 10 }).slice(0, 3)).toEqual([
      ...untouched,
      [
        ["web", 0.9, "/cart", "2s"],
        ["web-canary", 0.1, "/cart", "2s"],
      ],
    ]);
    expect(new Network([shop([under("/", PLAIN[0])])]).refusal([{ weight: 10 }])).toBeUndefined();
  });
});

describe("what Kruise Rollouts' suite asserts", () => {
  test("a weight adds a destination, and the original is saved in its format", () => {
    const network = new Network([shop(PLAIN, {}, { labels: { b: "1", a: "2" } })]);
    network.steer({ weight: 50 });
    expect(httpOf(network)).toEqual([{ route: [to("web", 50), to("web-canary", 50)] }]);
    expect(find(network, "VirtualService").metadata.annotations[ORIGINAL_SPEC]).toBe(
      '{"spec":{"hosts":["shop"],"http":[{"route":[{"destination":{"host":"web"}}]}]},"labels":{"a":"2","b":"1"}}',
    );
  });

  test("matches become rules in reverse", () => {
    const network = new Network([shop(PLAIN, { gateways: ["edge"] })]);
    const query = { queryParams: [{ name: "agent", value: "pc" }] };
    network.steer({ matches: [header("Beta"), query, { path: { value: "/pc" } }] });
    const matches = [{ uri: { prefix: "/pc" } }, { queryParams: { agent: { exact: "pc" } } }, IS_BETA];
    expect(httpOf(network)).toEqual([
      ...matches.map((match) => ({ match: [match], route: [to("web-canary")] })),
      ...PLAIN,
    ]);
  });

  test("a listed DestinationRule gains the subset, whatever its host", () => {
    const subsets = [{ name: "base", labels: { version: "base" } }];
    const network = new Network([shop(PLAIN), destinationRule({ host: "demo", subsets })], SUBSETS);
    network.steer(BETA);
    expect(httpOf(network)[0]).toEqual({
      match: [IS_BETA],
      route: [to("web", undefined, { subset: "canary" })],
    });
    const { spec, metadata } = find(network, "DestinationRule");
    expect(spec.subsets).toEqual([...subsets, { name: "canary", labels: { "istio.service.tag": "gray" } }]);
    expect(JSON.parse(metadata.annotations[ORIGINAL_SPEC])).toEqual({ spec: { host: "demo", subsets } });
  });
});

test("a header's value stays text, where Envoy would read a variable", () => {
  const network = new Network([shop(PLAIN)]);
  network.steer({ ...BETA, requestHeaderModifier: { set: [{ name: "tag", value: "%HOSTNAME% 5%" }] } });
  expect(httpOf(network)[0].headers).toEqual({ request: { set: { tag: "%%HOSTNAME%% 5%%" } } });
});

describe("the canary Service's DestinationRule", () => {
  const trafficPolicy = { tls: { mode: "ISTIO_MUTUAL" } };
  const rule = destinationRule({ host: FULL_HOST, trafficPolicy });

  test("is a copy of one that is not listed, follows it, and goes", () => {
    const network = new Network([shop(PLAIN), rule]);
    const copied = () => find(network, "DestinationRule", "web-canary")?.spec;
    network.steer({ weight: 5 });
    expect(copied()).toEqual({ host: "web-canary.shop.svc.cluster.local", trafficPolicy });
    edit(network, rule, (spec) => delete spec.trafficPolicy);
    network.steer({ weight: 5 });
    expect(copied()).toEqual({ host: "web-canary.shop.svc.cluster.local" });
    network.steer();
    expect(copied()).toBeUndefined();
  });

  test("is the user's own, if there is one", () => {
    const own = destinationRule({ host: "web-canary" }, { name: "web-canary" });
    const network = new Network([shop(PLAIN), rule, own]);
    for (const split of [{ weight: 5 }, undefined]) {
      network.steer(split);
      expect(find(network, "DestinationRule", "web-canary").spec).toEqual(own.spec);
    }
  });
});

describe("delegates", () => {
  const root = shop([under("/app", { delegate: { name: "inner" } })]);
  const inner = virtualService({ http: PLAIN }, { name: "inner" });

  test("one that the user cuts off in mid-release is handed back, and its root is never written", () => {
    const network = new Network([root, inner]);
    network.steer({ weight: 5 });
    expect(httpOf(network, "inner")[0].route).toHaveLength(2);
    expect(find(network, "VirtualService").metadata.annotations).toBeUndefined();
    edit(network, root, (spec) => (spec.http = PLAIN));
    network.steer({ weight: 5 });
    expect(httpOf(network, "inner")).toEqual(PLAIN);
  });

  test("a listed one is narrowed within what a root of another namespace gives it", () => {
    const delegate = { name: "inner", namespace: "shop" };
    const foreign = shop([under("/app", { delegate, rewrite: { uri: "/v1" } })], {}, { namespace: "edge" });
    const network = new Network([inner, foreign]);
    network.steer({ matches: [{ path: { value: "/app/cart" } }] });
    expect(httpOf(network, "inner")[0]).toEqual(
      under("/app/cart", { rewrite: { uri: "/v1/cart" }, route: [to("web-canary")] }),
    );
  });
});

describe("hand-back", () => {
  const mixed = [under("/b", { route: [to("blog")] }), { route: [to("web", 67), to("blog", 33)] }];
  const leftBy = (http, original = mixed) =>
    new Network([
      shop(http, {}, { annotations: { [ORIGINAL_SPEC]: JSON.stringify({ spec: shop(original).spec }) } }),
    ]);

  test.each([
    [
      "Kruise Rollouts' weights",
      [mixed[0], { route: [to("web", 33), to("blog", 16), to("web-canary", 50)] }],
    ],
    ["97b3b91's weights", [mixed[0], { route: [to("web", 54), to("blog", 26), to("web-canary", 20)] }]],
    ["97b3b91's full weight", [mixed[0], { route: [to("web", 0), to("blog", 0), to("web-canary", 100)] }]],
    ["their rules at the front", [{ match: [IS_BETA], route: [to("web-canary")] }, ...mixed]],
  ])("undoes %s, at once or after another step", (_name, http) => {
    for (const steps of [[], [{ weight: 30 }], [BETA]]) {
      const network = leftBy(http);
      for (const split of [...steps, undefined]) network.steer(split);
      const { spec, metadata } = find(network, "VirtualService");
      expect([spec.http, metadata.annotations ?? {}]).toEqual([mixed, {}]);
    }
  });

  test("keeps a rule whose user led it elsewhere at a weight, and proportions that they changed", () => {
    const object = shop([under("/a", PLAIN[0]), mixed[1]]);
    const network = new Network([object]);
    network.steer({ weight: 50 });
    edit(network, object, ({ http }) => {
      http[0].route[0].destination.host = "help";
      http[1].route[2].weight = 10;
    });
    network.steer();
    expect(httpOf(network).map(({ route }) => route)).toEqual([
      [to("help")],
      [to("web", 134), to("blog", 10)],
    ]);
  });

  test("keeps the user's own rules for their own canary subset, edited or like a twin", () => {
    const own = (match) => ({ match: [match], route: [to("web", undefined, { subset: "canary" })] });
    const idle = { route: [to("web", 100), to("web", 0, { subset: "canary" })] };
    const object = shop([own(IS_BETA), own({ port: 1 }), idle]);
    const rule = destinationRule({ host: "web", subsets: [{ name: "canary", labels: { track: "new" } }] });
    const network = new Network([object, rule], SUBSETS);
    network.steer({ weight: 10 });
    network.steer({ matches: [header("beta"), header("staff")] });
    edit(network, object, ({ http }) => (http[1].match[0].port = 2));
    network.steer();
    expect(httpOf(network)).toEqual([own(IS_BETA), own({ port: 2 }), idle]);
    expect(find(network, "DestinationRule").spec).toEqual(rule.spec);
  });
});

const onGateway = (http, metadata?) => shop(http, { gateways: ["edge/public"] }, metadata);

test.each([
  ["no rule that leads to Service web", [shop([{ route: [to("web.shop")] }])], { weight: 5 }],
  ["no http rule", [virtualService({ hosts: ["shop"], tcp: PLAIN })], BETA],
  [
    "no http rule",
    [shop([under("/pay", { route: [to("payments")] }), ...PLAIN])],
    { matches: [{ path: { value: "/pay/now" } }] },
  ],
  [
    "no room for both tests",
    [shop([{ match: [{ headers: { beta: { regex: "y.*" } } }], ...PLAIN[0] }])],
    BETA,
  ],
  [
    "its rewrite would replace another part",
    [shop([{ rewrite: { uri: "/v1/" }, ...PLAIN[0] }])],
    { matches: [{ path: { type: "RegularExpression", value: "/a.*" } }] },
  ],
  [
    "changes the header tag",
    [shop([{ headers: { request: { remove: ["Tag"] } }, ...PLAIN[0] }])],
    { ...BETA, requestHeaderModifier: { set: [{ name: "tag", value: "1" }] } },
  ],
  [
    "already leads to Service web-canary",
    [shop([under("/new", { route: [to("web-canary")] }), ...PLAIN])],
    BETA,
  ],
  [
    "take requests from VirtualService wiki/web",
    [onGateway(PLAIN), onGateway([under("/wiki", { route: [to("wiki")] })], { namespace: "wiki" })],
    BETA,
  ],
  [
    "The delegate VirtualService wiki/web leads to",
    [
      shop([{ delegate: { name: "web", namespace: "wiki" } }]),
      virtualService({ http: [{ route: [to(FULL_HOST)] }] }, { namespace: "wiki" }),
    ],
    BETA,
  ],
  [
    "DestinationRule edge/web has policies",
    [shop(PLAIN), destinationRule({ host: FULL_HOST }, { namespace: "edge" })],
    BETA,
  ],
  [
    "DestinationRule web-canary exists",
    [
      shop(PLAIN),
      destinationRule({ host: "web" }),
      destinationRule({ host: "blog" }, { name: "web-canary" }),
    ],
    BETA,
  ],
  ["is too large", [shop([{ name: "x".repeat(256 * 1024), ...PLAIN[0] }])], BETA],
  ["use smaller ones", [shop([{ route: [to("web", 2 ** 30 + 1), to("blog", 1)] }])], { weight: 1 }],
])("refuses before any pod starts: %s", (cause, objects, split) => {
  const network = new Network(objects);
  network.cluster.delete({ apiVersion: "v1", kind: "Service", namespace: "shop", name: "web-canary" });
  expect(network.refusal([split])).toContain(cause);
});

test("refuses a subset that nothing would define", () => {
  expect(new Network([shop(PLAIN)], SUBSETS).refusal([BETA])).toContain("list the Service's DestinationRule");
});

test("waits for another Service's release, and leaves its split alone", () => {
  const annotations = { "sluice.dev/steered-for": "blog", [ORIGINAL_SPEC]: "{}" };
  const network = new Network([shop(PLAIN, {}, { annotations })]);
  expect(network.refusal([BETA])).toContain("is being steered for Service blog");
  network.steer();
  expect(find(network, "VirtualService").metadata.annotations).toEqual(annotations);
});
