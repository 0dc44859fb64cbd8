import { describe, expect, test } from "vitest";
import { refOf } from "../../src/core/objects.ts";
import { header, ingressRoute, RouteBench, traefikService } from "../support/manifests/routes.ts";
import { Network } from "./network.ts";
import { expectOneRule } from "./one-rule.ts";
import { INGRESS_ROUTES, nested, service } from "./traefik-routes.ts";

describe("a split changes which Service answers, and nothing else", () => {
  test("of an IngressRoute", () => expectOneRule(INGRESS_ROUTES));
  test("when its TraefikServices are listed too", () => {
    const leading = ({ kind, metadata: { name } }) =>
      kind !== "Middleware" && !["wiki", "idle"].includes(name);
    expectOneRule({
      ...INGRESS_ROUTES,
      named: (objects) => objects.filter(leading),
      runs: 25,
      accepts: 0.7,
    });
  });
});

const BETA = { matches: [header("beta")] };
const HOST = "Host(`shop`)";
const COOKIE = { sticky: { cookie: { name: "pod" } } };

const shop = (...routes) => ingressRoute({ routes: routes.map((route) => ({ match: HOST, ...route })) });
const toWeb = (more = {}) => ({ services: [service("web", undefined, more)] });
const specOf = (network, kind = "IngressRoute", name = "web") =>
  network.objects.find((object) => object.kind === kind && object.metadata.name === name)?.spec;
const twinOf = (object, split) => {
  const network = new Network([object]);
  network.steer(split);
  return specOf(network).routes.at(-1);
};

test("a twin is one above its route, whatever its length, and leaves out a route that is there already", () => {
  const [own, rival] = ["PathPrefix(`/é`)", "PathPrefix(`/é/`)"];
  const object = shop({ match: own, ...toWeb() }, { match: rival, services: [service("blog")] });
  expect(twinOf(object, BETA)).toEqual({
    match: `(${own}) && (Header(\`beta\`, \`yes\`)) && !(${rival})`,
    priority: 18,
    services: [service("web-canary")],
  });
});

test.each([
  [header("a", "`) || Host(`x"), 'Header(`a`, "`) || Host(`x")'],
  [header("a`", 'say "\\n"'), 'Header("a`", `say "\\n"`)'],
  [
    { queryParams: [{ type: "RegularExpression", name: "q", value: "a|b" }] },
    "QueryRegexp(`q`, `^(?:a|b)$`)",
  ],
  [{ path: { value: "/a%20b%2Cc/" } }, "(Path(`/a b%2Cc`) || PathPrefix(`/a b%2Cc/`))"],
])("the match %j stays text", (match, rule) => {
  expect(twinOf(shop(toWeb()), { matches: [match] }).match).toBe(`(${HOST}) && (${rule})`);
});

test("the canary has a cookie of its own, so that it does not undo the stable one", () => {
  expect(twinOf(shop(toWeb(COOKIE)), BETA).services[0].sticky).toEqual({ cookie: { name: "pod-canary" } });
});

test("a TraefikService is split by itself, and keeps an edit", () => {
  const object = traefikService({ weighted: { services: [service("web"), service("blog")] } });
  const network = new Network([object]);
  network.steer({ weight: 20 });
  expect(specOf(network, object.kind).weighted.services).toEqual([
    service("web", 4),
    service("web-canary", 1),
    service("blog", 5),
  ]);
  network.cluster.update(refOf(object), ({ spec }) => Object.assign(spec.weighted, COOKIE));
  network.steer();
  expect(specOf(network, object.kind)).toEqual({ weighted: { ...object.spec.weighted, ...COOKIE } });
});

test("TraefikServices that lead in a circle are no endless task", () => {
  const [a, b] = [
    ["a", "b"],
    ["b", "a"],
  ].map(([name, next]) => traefikService({ mirroring: nested(next) }, { name }));
  expect(new Network([shop({ services: [nested("a")] }), a, b]).refusal([BETA])).toContain(
    "sends no request",
  );
});

test("a user's script for the kind still decides", async () => {
  const scripts = {
    "lua.traffic.routing.IngressRoute.traefik.io": "obj.data.spec.share = obj.canaryWeight return obj.data",
  };
  const route = new RouteBench(shop(toWeb()), { scripts });
  await route.steer({ weight: 20 });
  expect(route.content.spec).toEqual({ ...shop(toWeb()).spec, share: 20 });
  await route.steer(undefined);
  expect(route.content).toEqual({ spec: shop(toWeb()).spec });
});

const balanced = (balancer, ...services) => traefikService({ [balancer]: { services } });

test.each([
  [
    "sends no request to Service web",
    [shop({ services: [service("web", 1, { namespace: "wiki" })] })],
    { weight: 5 },
  ],
  [
    "no request with the matches",
    [shop({ match: "PathPrefix(`/a`)", ...toWeb() })],
    { matches: [{ path: { value: "/b" } }] },
  ],
  ["with weighted.sticky", [shop(toWeb(COOKIE))], { weight: 5 }],
  ["with weighted.sticky", [shop(toWeb({ strategy: "hrw" }))], { weight: 5 }],
  [
    "different options",
    [shop(toWeb(), { match: "Path(`/`)", ...toWeb({ passHostHeader: false }) })],
    { weight: 5 },
  ],
  [
    "move the other backends' clients",
    [balanced("highestRandomWeight", service("web"), service("blog"))],
    { weight: 5 },
  ],
  ["TraefikService cannot express the match", [balanced("weighted", service("web"))], BETA],
  ["has no list of weighted backends", [traefikService({ mirroring: service("web") })], { weight: 5 }],
  ["Traefik 2's syntax", [shop({ match: "Host(`a`, `b`)", ...toWeb() })], BETA],
  ["no room for a twin", [shop({ priority: -1, ...toWeb() })], BETA],
  [
    "in IngressRoute wiki/web",
    [shop(toWeb()), ingressRoute({ routes: [{ match: "Path(`/`)", priority: 13 }] }, { namespace: "wiki" })],
    BETA,
  ],
  [
    "remove requestHeaderModifier.remove",
    [shop(toWeb())],
    { ...BETA, requestHeaderModifier: { remove: ["a"] } },
  ],
])("refuses before any pod starts: %s", (cause, objects, split) => {
  expect(new Network(objects).refusal([split])).toContain(cause);
});

test("a route of other hosts is no rival, at any priority", () => {
  const match = "(Host(`wiki`) || Host(`blog`)) && !Path(`/`)";
  const neighbour = ingressRoute({ routes: [{ match, priority: 13 }] }, { namespace: "wiki" });
  expect(new Network([shop(toWeb()), neighbour]).refusal([BETA])).toBeUndefined();
});

test("refuses a release with no canary Service", () => {
  expect(new Network([shop(toWeb())], { canaryService: "web" }).refusal([BETA])).toContain(
    "between two Services",
  );
});
