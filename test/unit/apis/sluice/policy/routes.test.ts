// Whole releases in memory, for what discovery steers.

import { describe, expect, test } from "vitest";
import { workUnderPolicy } from "../../../../../src/apis/sluice/policy/kinds.ts";
import { DETACH } from "../../../../../src/core/keys.ts";
import { RELEASE, SERVICE } from "../../../../../src/core/kinds.ts";
import { nameOf, refOf } from "../../../../../src/core/objects.ts";
import { executeOn } from "../../../../../src/rehearsal/controller.ts";
import { detachRound } from "../../../../../src/tools/client/detach-round.ts";
import { isReady } from "../../../../../src/workloads/pods/readiness.ts";
import { foundLines } from "../../../../../src/traffic/discovery/wording.ts";
import { judgedService } from "../../../../../src/traffic/routing.ts";
import { CONTROLLERS, ingressClass } from "../../../../support/manifests/ingress-classes.ts";
import * as make from "../../../../support/manifests/routes.ts";
import { namespace, policy, settledChart, workload } from "../../../../support/memory/chart-world.ts";

const { backend, header } = make;
const rolling = (name, labels?) => {
  const { spec, ...deployment } = workload(name, labels);
  const rollingUpdate = { maxSurge: "25%", maxUnavailable: "25%" };
  return { ...deployment, spec: { ...spec, strategy: { type: "RollingUpdate", rollingUpdate } } };
};
const web = rolling("web");
const here = (name) => ({ namespace, name });
const service = (name = "web", port = 80, app = "web") =>
  make.service({ selector: { app }, ports: [{ port }] }, here(name));
const route = (name = "web", ...services) =>
  make.httpRoute(
    {
      rules: (services.length > 0 ? services : [name]).map((each) => ({
        matches: [make.prefix(`/${each}`)],
        backendRefs: [backend(each)],
      })),
    },
    here(name),
  );
const ingress = (ingressClassName, name = "web") =>
  make.ingress({ ingressClassName, rules: [{ http: { paths: [make.ingressPath("/", name)] } }] }, here(name));
const nginx = ingressClass("nginx", CONTROLLERS.nginx, { annotations: { "sluice.dev/class-type": "nginx" } });
const NETWORK = /Service$|Route$|^Ingress$|Grant$/;

function chart(spec, ...objects) {
  const world = settledChart(policy(spec), web, nginx, ...objects);
  const { cluster } = world;
  const get = (object) => cluster.get<any>(refOf(object));
  const release = (name = "web") =>
    cluster.list<any>(RELEASE).findLast(({ spec }) => spec.owner.name === name);
  const selectorOf = (name) => cluster.get<any>({ ...SERVICE, ...here(name) })?.spec.selector;
  const podsBehind = (name) => {
    const matchLabels = selectorOf(name);
    return matchLabels
      ? cluster.list<any>({ apiVersion: "v1", kind: "Pod", selector: { matchLabels } }).filter(isReady)
      : [];
  };
  const network = () =>
    cluster
      .all()
      .filter(({ kind }) => NETWORK.test(kind))
      .map(({ kind, metadata: { name, labels = {}, annotations = {} }, spec }) => ({
        kind,
        name,
        labels,
        annotations,
        spec,
      }));
  return {
    ...world,
    get,
    release,
    network,
    remove: (object) => cluster.apply({ verb: "delete", ref: refOf(object), uid: get(object).metadata.uid }),
    found: () => foundLines({ ...release().spec.policy, routing: release().spec.routing }),
    versionsBehind: (name) =>
      [...new Set<string>(podsBehind(name).map(({ spec }) => spec.containers[0].image))].sort(),
    newPods: () =>
      cluster
        .list<any>({ apiVersion: "v1", kind: "Pod" })
        .filter(({ spec }) => spec.containers[0].image === "v2").length,
    weights: (object) =>
      get(object).spec.rules.map(({ backendRefs }) =>
        backendRefs.map(({ name, weight }) => `${name} ${weight}`).join(", "),
      ),
    begin() {
      world.deploy(web, "v2");
      world.pass();
    },
    finish(name = "web") {
      world.give(name, { action: "approve" });
      world.pass(120_000);
      expect(release(name).status.phase, release(name).status.message).toBe("Promoted");
    },
  };
}

describe.each(["Canary", "Partition", "BlueGreen"])("in style %s", (style) => {
  test("two routed Services get the same split, and are handed back", () => {
    const [both, calls] = [
      route("both", "web", "admin"),
      make.grpcRoute({ rules: [{ backendRefs: [backend("admin")] }] }, here("calls")),
    ];
    const world = chart({ style }, service(), service("admin", 90), service("inner", 90), both, calls);
    const written = world.network();
    world.begin();
    expect(world.weights(both)).toEqual(["web 75, web-canary 25", "admin 75, admin-canary 25"]);
    expect(world.weights(calls)).toEqual(["admin 75, admin-canary 25"]);
    expect(["web", "admin", "web-canary", "admin-canary"].map(world.versionsBehind)).toEqual([
      ["v1"],
      ["v1"],
      ["v2"],
      ["v2"],
    ]);
    // It shares a port with the second one. In batches, 1 new pod of 4 is within the weight.
    expect(world.versionsBehind("inner")).toEqual(style === "Partition" ? ["v1", "v2"] : ["v1"]);
    world.finish();
    expect(world.network()).toEqual(written);
  });

  test("a rollback that deletes a route goes back all the same", () => {
    const steps = [{ traffic: "75%", approval: true }];
    const world = chart({ style, steps }, service(), route());
    const written = world.network();
    world.cluster.add(ingress("nginx"));
    world.begin();
    world.deploy(web, "v1");
    world.pass(500);
    world.remove(ingress("nginx"));
    world.pass(120_000);
    expect(world.release().status.phase, world.release().status.message).toBe("RolledBack");
    expect(world.network()).toEqual(written);
  });
});

describe("a route of another namespace", () => {
  const rules = [
    { matches: [make.prefix("/shop")], backendRefs: [{ ...backend("web"), namespace }] },
    { backendRefs: [backend("web"), backend("web-canary")] },
  ];
  const edge = make.httpRoute({ rules }, { namespace: "edge" });
  const grant = make.grant("web", "HTTPRoute", here("edge"));

  test("is split under a copy of its grant, and its own namespace's namesakes are left alone", () => {
    const world = chart({}, service(), edge, grant);
    const written = world.network();
    world.begin();
    expect(world.weights(edge)).toEqual(["web 75, web-canary 25", "web 1, web-canary 1"]);
    expect(world.get(edge).spec.rules[0].backendRefs[1].namespace).toBe(namespace);
    expect(world.cluster.list<any>(grant).map(({ spec }) => spec)).toEqual([
      grant.spec,
      { from: grant.spec.from, to: [{ group: "", kind: "Service", name: "web-canary" }] },
    ]);
    world.finish();
    expect(world.network()).toEqual(written);
  });

  test("is handed back once its grant is withdrawn, and the copy goes too", () => {
    const world = chart({}, service(), edge, grant);
    world.begin();
    world.remove(grant);
    world.pass();
    expect([world.get(edge).spec, world.cluster.list(grant)]).toEqual([edge.spec, []]);
    world.finish();
  });

  test("is handed back by sluice detach with no controller, though another route has gone meanwhile", () => {
    const steps = [{ traffic: "75%", approval: true }];
    const world = chart({ style: "Partition", steps }, service(), edge, grant);
    const written = world.network();
    world.cluster.add(route());
    world.begin();
    world.setController(false);
    world.remove(route());
    for (let rounds = 0; rounds < 200; rounds++) {
      const round = detachRound(
        world.owner("web"),
        [refOf(web)],
        { way: "revert", by: "ann" } as any,
        world.environment(),
      );
      executeOn(world.cluster, round);
      if (!round.waiting) break;
      world.pass(1000);
    }
    expect([world.network(), world.newPods()]).toEqual([written, 0]);
  });

  test("is handed back after its Release was lost", () => {
    const world = chart({}, service(), service("admin", 90), route("admin"), edge, grant);
    const written = world.network();
    world.begin();
    world.setController(false);
    world.cluster.update(refOf(world.release()), ({ metadata }) => void (metadata.finalizers = []));
    world.remove(world.release());
    world.setController(true);
    world.pass(120_000);
    expect([world.release().status.phase, world.newPods()]).toEqual(["Aborted", 0]);
    expect([world.get(edge).spec, world.get(route("admin")).spec]).toEqual([edge.spec, route("admin").spec]);
    world.deploy(web, "v1");
    world.pass();
    expect(world.network()).toEqual(written);
  });
});

describe("a route that cannot be steered", () => {
  const unknown = ingress("kong");
  const isHeld = (world) =>
    expect(world.release().status).toMatchObject({
      phase: "Held",
      message: expect.stringMatching(/Ingress web leads to Service web/),
    });

  test("holds the release before any pod starts, until it is detached", () => {
    const world = chart({}, service(), route(), unknown);
    world.begin();
    isHeld(world);
    expect(world.newPods()).toBe(0);
    world.cluster.update(
      refOf(unknown),
      ({ metadata }) => void (metadata.annotations = { [DETACH]: "true" }),
    );
    world.pass();
    expect(world.weights(route())).toEqual(["web 75, web-canary 25"]);
  });

  test("does so too if it comes a second after the update, as Helm applies it", () => {
    const world = chart({}, service(), route());
    world.deploy(web, "v2");
    world.pass(1000);
    world.cluster.add(unknown);
    world.pass();
    isHeld(world);
    expect(world.newPods()).toBe(0);
  });

  test("gets no new pod if it comes in mid-release, to a Service that had no route", () => {
    const world = chart({}, service(), service("admin", 90), route());
    world.begin();
    world.cluster.add(ingress("kong", "admin"));
    world.give("web", { action: "approve" });
    world.pass();
    expect([world.release().status.phase, world.versionsBehind("admin")]).toEqual(["Held", ["v1"]]);
    expect(world.weights(route())).toEqual(["web 75, web-canary 25"]);
  });
});

describe("in mid-release", () => {
  test("a new Service and route are split once their canary serves, and the others keep their split", () => {
    const world = chart({}, service(), route());
    world.begin();
    const generation = world.get(route()).metadata.generation;
    world.cluster.add(service("admin", 90));
    world.cluster.add(route("admin"));
    world.pass(2000);
    expect(world.found()).toEqual([
      "Service web: HTTPRoute web",
      "Service admin: HTTPRoute admin (not yet split)",
    ]);
    expect([world.weights(route("admin")), world.versionsBehind("admin")]).toEqual([["admin 1"], ["v1"]]);
    world.pass();
    expect(world.weights(route("admin"))).toEqual(["admin 75, admin-canary 25"]);
    expect(world.get(route()).metadata.generation).toBe(generation);
    world.finish();
    expect(
      world
        .network()
        .map(({ name }) => name)
        .sort(),
    ).toEqual(["admin", "admin", "web", "web"]);
  });

  test.each([1000, 60_000])("an HTTPRoute takes the place of an Ingress, %i ms after the update", (ms) => {
    const world = chart({}, service(), ingress("nginx"));
    world.deploy(web, "v2");
    world.pass(ms);
    world.cluster.add(route());
    world.remove(ingress("nginx"));
    world.pass();
    expect([world.found(), world.weights(route())]).toEqual([
      ["Service web: HTTPRoute web"],
      ["web 75, web-canary 25"],
    ]);
    expect(world.cluster.list(ingress("nginx"))).toEqual([]);
    world.finish();
  });

  test.each([1000, 60_000])("the Service is renamed, %i ms after the update", (ms) => {
    const world = chart({}, service(), route());
    world.cluster.add(service("shop"));
    world.deploy(web, "v2");
    world.pass(ms);
    world.cluster.update(refOf(route()), (draft) => void (draft.spec = route("web", "shop").spec));
    world.remove(service());
    world.pass();
    expect([world.weights(route()), world.versionsBehind("shop")]).toEqual([
      ["shop 75, shop-canary 25"],
      ["v1"],
    ]);
    expect(judgedService(world.release().spec.routing).canaryService).toBe("shop-canary");
    world.finish();
    expect(world.network()).toEqual(chart({}, service("shop"), route("web", "shop")).network());
  });

  test("a deleted Service is waited for while a route names it, and the split stays", () => {
    const world = chart({}, service(), service("admin", 90), route(), route("admin"));
    world.begin();
    world.remove(service("admin"));
    world.pass();
    expect(world.release().status.message).toMatch(/Service admin/);
    expect(world.weights(route("admin"))).toEqual(["admin 75, admin-canary 25"]);
    world.remove(route("admin"));
    world.finish();
  });

  test("the whole chart is uninstalled, but for one route", () => {
    const world = chart({}, service(), service("admin", 90), route(), route("admin"));
    world.begin();
    for (const object of [web, route(), service()]) world.remove(object);
    world.pass(120_000);
    expect(world.network()).toEqual(chart({}, service("admin", 90), route("admin")).network());
    expect(world.release().status.progress.endedAt).toBeDefined();
  });

  test("a Service that is turned to another workload loses its pin", () => {
    const world = chart({}, service(), route(), rolling("other", {}));
    world.begin();
    world.cluster.update<any>(refOf(service()), ({ spec }) => void (spec.selector.app = "other"));
    world.pass();
    expect([world.get(service()).spec.selector, world.weights(route())]).toEqual([
      { app: "other" },
      ["web 1"],
    ]);
    world.finish();
  });

  test("a newer revision takes over every Service and route", () => {
    const world = chart({}, service(), service("admin", 90), route("both", "web", "admin"));
    const written = world.network();
    world.begin();
    world.deploy(web, "v3");
    world.pass();
    expect(["web", "admin", "web-canary", "admin-canary"].map(world.versionsBehind)).toEqual([
      ["v1"],
      ["v1"],
      ["v3"],
      ["v3"],
    ]);
    world.finish();
    expect(world.network()).toEqual(written);
  });
});

const SHARED = {
  Ingress: make.ingress(
    {
      ingressClassName: "nginx",
      rules: [{ http: { paths: ["web", "api"].map((name) => make.ingressPath(`/${name}`, name)) } }],
    },
    here("shop"),
  ),
  VirtualService: make.virtualService(
    {
      hosts: ["shop.test"],
      http: ["web", "api"].map((host) => ({
        match: [{ uri: { prefix: `/${host}` } }],
        route: [{ destination: { host } }],
      })),
    },
    here("shop"),
  ),
  IngressRoute: make.ingressRoute(
    {
      routes: ["web", "api"].map((name) => ({
        match: `HeaderRegexp(\`to\`, \`${name}\`)`,
        services: [{ name, port: 80 }],
      })),
    },
    here("shop"),
  ),
};

describe.each(Object.entries(SHARED))("one %s for two Services", (_, shared) => {
  const canariesIn = (world) =>
    JSON.stringify(world.cluster.list(shared).map(({ spec }) => spec))
      .match(/\w+-canary/g)
      ?.sort();

  describe.each([{ traffic: "25%" }, { matches: [header("x-test")] }])("at %j", (split) => {
    const steps = [{ ...split, approval: true }];

    test("is split for both, if they are one workload's", () => {
      const world = chart({ steps }, service(), service("api", 90), shared);
      const written = world.network();
      world.begin();
      expect([world.release().status.phase, canariesIn(world)]).toEqual([
        "AwaitingApproval",
        ["api-canary", "web-canary"],
      ]);
      world.finish();
      expect(world.network()).toEqual(written);
    });

    test("is split for two releases at once", () => {
      const api = rolling("api");
      const world = chart({ steps }, api, service(), service("api", 80, "api"), shared);
      const written = world.network();
      world.deploy(api, "v2");
      world.begin();
      expect(canariesIn(world)).toEqual(["api-canary", "web-canary"]);
      world.finish("web");
      expect(canariesIn(world)).toEqual(["api-canary"]);
      world.finish("api");
      expect(world.network()).toEqual(written);
    });
  });
});

test("two of a workload's Services in one list of backends hold its release", () => {
  const services = ["web", "api"].map((name) => ({ name, port: 80, weight: 1 }));
  const mixed = make.ingressRoute({ routes: [{ match: "Host(`shop.test`)", services }] }, here("shop"));
  const world = chart({}, service(), service("api"), mixed);
  world.begin();
  expect([world.release().status.message, world.newPods()]).toEqual([
    expect.stringMatching(/give each a rule of its own/),
    0,
  ]);
});

test("two releases split one tree of TraefikServices, each in its own list", () => {
  const over = (name, ...services) => make.traefikService({ weighted: { services } }, here(name));
  const to = (name, kind?) => ({ name, kind, port: 80, weight: 1 });
  const lists = ["web", "api"].map((name) => over(name, to(name)));
  const top = over("top", ...["web", "api"].map((name) => to(name, "TraefikService")));
  const entry = make.ingressRoute(
    { routes: [{ match: "Host(`shop.test`)", services: [to("top", "TraefikService")] }] },
    here("shop"),
  );
  const api = rolling("api");
  const world = chart({}, api, service(), service("api", 80, "api"), ...lists, top, entry);
  const written = world.network();
  world.deploy(api, "v2");
  world.begin();
  expect(
    lists.map((each) =>
      world.get(each).spec.weighted.services.map(({ name, weight }) => `${name} ${weight}`),
    ),
  ).toEqual([
    ["web 75", "web-canary 25"],
    ["api 75", "api-canary 25"],
  ]);
  world.finish("web");
  world.finish("api");
  expect(world.network()).toEqual(written);
});

describe("a pass", () => {
  /** Whether a change to the object would run the pass again. */
  function interest(world) {
    const [gets, lists] = [[], []];
    const snapshot = {
      get: (ref) => (gets.push(ref), world.cluster.get(ref)),
      list: (query) => (lists.push(query), world.cluster.list(query)),
    };
    const { reconciler, key } = workUnderPolicy(refOf(web));
    reconciler.reconcile(key, { ...world.environment(), snapshot });
    return (object) =>
      gets.some(({ kind, name }) => kind === object.kind && name === object.metadata.name) ||
      lists.some(({ kind, concerns }) => kind === object.kind && (concerns?.(object) ?? true));
  }

  test("reads no Service or route while idle, and in a release only its own", () => {
    const api = rolling("api");
    const world = chart({}, service(), route(), api, service("api", 80, "api"), route("api"));
    const read = () =>
      world.cluster
        .all()
        .filter(({ kind }) => NETWORK.test(kind))
        .filter(interest(world))
        .map(nameOf)
        .sort();
    expect(read()).toEqual([]);
    world.deploy(api, "v2");
    world.begin();
    expect(read()).toEqual(["HTTPRoute web", "Service web", "Service web-canary"]);
  });
});
