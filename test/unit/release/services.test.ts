// What whole releases do to Services and autoscalers, with the real reconciler in memory.

import { describe, expect, test } from "vitest";
import { ownerAt } from "../../../src/apis/owners.ts";
import { DEPLOYMENT, POD, ROLLOUT, SERVICE } from "../../../src/core/kinds.ts";
import { refOf } from "../../../src/core/objects.ts";
import { matchesSelector } from "../../../src/core/snapshot.ts";
import { isServing } from "../../../src/rehearsal/cluster/pods.ts";
import { NEXT, Rehearsal } from "../../../src/rehearsal/rehearsal.ts";
import { setupOf } from "../../../src/rehearsal/setup.ts";
import { detachRound } from "../../../src/tools/client/detach-round.ts";
import { leftovers } from "../../../src/tools/client/leftovers.ts";
import { holdUpdate } from "../../../src/workloads/holding/update.ts";
import { stageWith, type Swap, TOOLS } from "../../support/manifests/shop.ts";

const AUTOSCALER = { apiVersion: "autoscaling/v2", kind: "HorizontalPodAutoscaler" };
const APP = { app: "shop" };

const steps = (text: string): Swap => [/steps:\n[^]*?(?=      trafficRoutings)/g, `steps: [${text}]\n`];
const COPY: Swap = ["canary:", "canary:\n      enableExtraWorkloadForCanary: true"];
const BLUE_GREEN: Swap = ["canary:", "blueGreen:"];
const NO_ROUTE: Swap = [/      trafficRoutings:[^]*/g, ""];

function scene(...swaps: Swap[]) {
  const { objects } = stageWith(...swaps);
  const rehearsal = new Rehearsal(setupOf(objects, objects.list(ROLLOUT)[0], undefined), TOOLS);
  const { cluster } = rehearsal;
  const get = (kind, name = "shop") => cluster.get<any>({ ...kind, namespace: "default", name });
  const add = (kind, name: string, spec, metadata = {}) => {
    cluster.add({ ...kind, metadata: { namespace: "default", name, ...metadata }, spec });
    rehearsal.rest();
  };
  const edit = (kind, change, name = "shop") => cluster.update(refOf(get(kind, name)), change);
  return {
    rehearsal,
    cluster,
    get,
    add,
    edit,
    addService: (name: string, spec = {}, metadata = {}) =>
      add(SERVICE, name, { selector: APP, ports: [{ port: 80 }], ...spec }, metadata),
    addWorkload: (name: string, labels) =>
      add(DEPLOYMENT, name, {
        ...get(DEPLOYMENT).spec,
        paused: undefined,
        replicas: 1,
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers: [{ name, image: name }] } },
      }),
    /** Applies a change to the Service and then one to the template, as Helm does. */
    upgrade: (service, template) => {
      edit(SERVICE, ({ spec }) => service(spec));
      edit(DEPLOYMENT, (updated) => {
        const old = structuredClone(updated);
        updated.spec.template.metadata.annotations = { [NEXT]: "true" };
        template(updated.spec.template);
        Object.assign(updated, holdUpdate({ old, updated }, get(ROLLOUT)).object);
      });
      rehearsal.rest();
    },
    /** The stable and the new pods that serve behind a Service. */
    behind: (name: string) => {
      const matchLabels = get(SERVICE, name).spec.selector;
      const pods = cluster
        .list<any>(POD)
        .filter((pod) => isServing(pod) && matchesSelector(pod.metadata.labels, { matchLabels }));
      const added = pods.filter(({ metadata }) => metadata.annotations?.[NEXT]).length;
      return [pods.length - added, added];
    },
    message: () => get(ROLLOUT).status.message,
    names: (kind) =>
      cluster
        .list(kind)
        .map(({ metadata }) => metadata.name)
        .sort(),
  };
}

describe("another Service for the same port", () => {
  test.each([
    ["is pinned where the new pods are more than the weight", "{replicas: 1, traffic: 20%}", [3, 0]],
    ["is pinned at 0%", "{replicas: 3, traffic: 0%}", [1, 0]],
    ["is not left to few stable pods where the weight allows more", "{replicas: 3, traffic: 75%}", [1, 3]],
    ["is pinned to a full set of stable pods", "{replicas: 1, traffic: 75%}", [4, 0], COPY],
  ])("%s", (_, step, pods, ...swaps: Swap[]) => {
    const { rehearsal, addService, behind, names, cluster } = scene(steps(step), ...swaps);
    addService("inner");
    rehearsal.start();
    expect(behind("inner")).toEqual(pods);
    // A monitor finds each new pod once.
    expect(names(SERVICE).includes("inner-canary")).toBe(pods[1] === 0);
    expect(leftovers(cluster, "default")).toMatchObject([{ result: "ok" }]);
  });

  test("is pinned again before a step with more pods than weight adds them", () => {
    const made = scene(steps("{replicas: 1, traffic: 25%}, {replicas: 3, traffic: 30%}"));
    made.addService("inner");
    made.rehearsal.start();
    const seen = new Set([made.behind("inner")[1]]);
    made.rehearsal.onWrite = () => seen.add(made.behind("inner")[1]);
    made.rehearsal.approve();
    expect([[...seen], made.behind("inner")]).toEqual([
      [1, 0],
      [1, 0],
    ]);
  });

  const owner = { apiVersion: "example.com/v1", kind: "Shop", name: "main", controller: true };
  test.each([
    ["it is headless", { clusterIP: "None" }, {}],
    ["it has the annotation sluice.dev/detach", {}, { annotations: { "sluice.dev/detach": "true" } }],
    ["it selects the pods of Deployment cart too", { selector: { tier: "web" } }, {}],
    ["Shop main controls it", {}, "owned"],
  ])("is named, and left alone, where %s", (cause, spec, metadata) => {
    const made = scene(["labels: {app: shop}}", "labels: {app: shop, tier: web}}"]);
    made.addWorkload("cart", { app: "cart", tier: "web" });
    made.add(owner, "main", {});
    const ownerReferences = [{ ...owner, uid: made.get(owner, "main").metadata.uid }];
    made.addService("inner", spec, metadata === "owned" ? { ownerReferences } : metadata);
    const before = made.get(SERVICE, "inner");
    made.rehearsal.start();
    expect(made.message()).toContain(`Service inner reach new pods whatever the step says, since ${cause}`);
    expect(made.get(SERVICE, "inner")).toBe(before);
  });

  test("is left alone, and not named, if it leads to another port", () => {
    const { rehearsal, addService, behind, message } = scene();
    addService("metrics", { ports: [{ port: 80, targetPort: 9090 }] });
    rehearsal.start();
    expect([behind("metrics"), message()]).toEqual([[3, 1], "Step 1 of 3: waiting for approval"]);
  });

  test.each(["finish", "revert"] as const)("is handed back by detach --%s, with no controller", (way) => {
    const { rehearsal, addService, edit, get, cluster, names, behind } = scene();
    addService("inner");
    rehearsal.start();
    expect(behind("inner")).toEqual([3, 0]);
    const [rollout, workload] = [ROLLOUT, DEPLOYMENT].map((kind) => ({
      ...refOf(get(kind)),
      namespace: "default",
    }));
    rehearsal.reconcile = (environment) =>
      detachRound(ownerAt(cluster, rollout), [workload], { way }, environment);
    edit(ROLLOUT, ({ metadata }) => Object.assign(metadata, { labels: { wake: "up" } }));
    rehearsal.rest();
    expect([get(SERVICE, "inner").spec.selector, names(SERVICE)]).toEqual([APP, ["inner", "shop"]]);
  });

  test("is handed back once it leads elsewhere, and when the workload is deleted", () => {
    const { rehearsal, addService, edit, get, cluster, names, behind } = scene();
    for (const name of ["inner", "moved"]) addService(name);
    rehearsal.start();
    expect(behind("moved")).toEqual([3, 0]);
    edit(SERVICE, ({ spec }) => Object.assign(spec.selector, { app: "cart" }), "moved");
    rehearsal.rest();
    expect(get(SERVICE, "moved").spec.selector).toEqual({ app: "cart" });
    cluster.delete(refOf(get(DEPLOYMENT)));
    rehearsal.rest();
    expect([get(SERVICE, "inner").spec.selector, names(SERVICE)]).toEqual([APP, ["inner", "moved", "shop"]]);
    expect(JSON.stringify(cluster.list(SERVICE))).not.toMatch(/sluice(?!-handed-back|.dev\/none)/);
  });
});

describe("a Service that selects another workload's pods", () => {
  test.each([
    ["with other labels", { app: "cart", tier: "web" }, ["selector: {app: shop}", "selector: {tier: web}"]],
    ["with all of ours", { app: "shop", tier: "web", role: "cart" }, COPY],
  ])("%s is not pinned, and no pod starts", (_, labels, swap: Swap) => {
    const made = scene(["labels: {app: shop}}", "labels: {app: shop, tier: web}}"], swap);
    made.addWorkload("cart", labels);
    made.rehearsal.start();
    expect(made.message()).toContain("Service shop also selects the pods of Deployment cart");
    expect(made.behind("shop")).toEqual([5, 0]);
    made.cluster.delete(refOf(made.get(DEPLOYMENT, "cart")));
    made.rehearsal.rest();
    expect(made.message()).toBe("Step 1 of 3: waiting for approval");
  });

  test("only once it is pinned is reported", () => {
    const { rehearsal, addWorkload, message } = scene();
    rehearsal.start();
    addWorkload("cart", { ...APP, role: "cart" });
    expect(message()).toMatch(/waiting for approval; Service shop also selects the pods of Deployment cart/);
  });
});

describe("an upgrade that changes the Service", () => {
  const VERSIONED: Swap[] = [
    ["labels: {app: shop}}", 'labels: {app: shop, version: "1"}}'],
    ["selector: {app: shop}", 'selector: {version: "1"}'],
  ];
  const toVersion2 = [
    (spec) => Object.assign(spec.selector, { version: "2" }),
    ({ metadata }) => Object.assign(metadata.labels, { version: "2" }),
  ] as const;

  test("leaves it both revisions at a step that steers no traffic, and no other workload's pods", () => {
    const { upgrade, behind, addWorkload } = scene(...VERSIONED, steps("{replicas: 1}"));
    addWorkload("cart", { app: "cart" });
    upgrade(...toVersion2);
    expect(behind("shop")).toEqual([3, 1]);
  });

  test("leaves it the stable pods after an abort, and after the Rollout is deleted", () => {
    const { upgrade, behind, rehearsal, cluster, get } = scene(...VERSIONED);
    upgrade(...toVersion2);
    expect([behind("shop"), behind("shop-canary")]).toEqual([
      [3, 0],
      [0, 1],
    ]);
    rehearsal.command({ abort: {} });
    expect(behind("shop")).toEqual([4, 0]);
    cluster.delete(refOf(get(ROLLOUT)));
    rehearsal.rest();
    expect(get(SERVICE).spec.selector).toEqual({ version: "1" });
  });

  test("does not bring back a key that a rollback has removed", () => {
    const { upgrade, behind, rehearsal, get } = scene();
    upgrade(...toVersion2);
    expect(behind("shop")).toEqual([3, 0]);
    rehearsal.deploy("stable");
    expect(get(SERVICE).spec.selector).toEqual(APP);
  });

  const declares =
    (...ports) =>
    ({ spec }) =>
      Object.assign(spec.containers[0], { ports });
  const DECLARED: Swap = ["{name: app,", "{name: app, ports: [{name: web, containerPort: 80}],"];
  const leadsTo = (targetPort) => (spec) => Object.assign(spec.ports[0], { targetPort });
  test.each([
    [
      "moves the port",
      leadsTo(90),
      declares({ containerPort: 90 }),
      /^Aborted .*port 90, which the stable pods lack/,
    ],
    ["renames it", leadsTo("http"), declares({ name: "http", containerPort: 80 }), /^Aborted .*port http/],
    ["moves it under its name", leadsTo("web"), declares({ name: "web", containerPort: 90 }), /approval$/],
    [
      "adds one",
      ({ ports }) => ports.push({ port: 90 }),
      declares({ containerPort: 80 }, { containerPort: 90 }),
      /approval$/,
    ],
  ])("is aborted only if the stable pods cannot serve: it %s", (_, service, template, message) => {
    const made = scene(DECLARED);
    made.upgrade(service, template);
    expect(made.message()).toMatch(message);
  });
});

test("blue-green with no route gives a Service no more new pods than each step's share", () => {
  const plan = [0, 20, 50, 100].map((weight) => `{replicas: 100%, traffic: ${weight}%}`);
  const { rehearsal, behind, message, get } = scene(BLUE_GREEN, steps(plan.join()), NO_ROUTE);
  rehearsal.start();
  const seen = plan.map((_, index) => {
    rehearsal.reach(index + 1);
    return [...behind("shop"), message().split("; ")[1]];
  });
  expect(seen).toEqual([
    [4, 0, undefined],
    [4, 0, "with no route to split them, requests go to the stable pods"],
    [4, 0, "with no route to split them, requests go to the stable pods"],
    [0, 4, undefined],
  ]);
  rehearsal.stopsAt = undefined;
  rehearsal.onWrite = () => expect(behind("shop")).not.toEqual([0, 0]);
  rehearsal.command({ abort: {} });
  expect([behind("shop"), get(SERVICE).spec.selector]).toEqual([[4, 0], APP]);
});

test("the canary Service keeps what decides how traffic flows, and claims no name or address", () => {
  const kept = [
    "alb.ingress.kubernetes.io/backend-protocol",
    "haproxy.org/load-balance",
    "konghq.com/protocol",
    "service.kubernetes.io/topology-mode",
  ];
  const dropped = [
    "external-dns.alpha.kubernetes.io/internal-hostname",
    "service.beta.kubernetes.io/aws-load-balancer-type",
    "service.beta.kubernetes.io/azure-dns-label-name",
    "networking.gke.io/load-balancer-ip-addresses",
    "metallb.universe.tf/address-pool",
    "lbipam.cilium.io/ips",
    "service.beta.openshift.io/serving-cert-secret-name",
    "tailscale.com/expose",
  ];
  const marks = (keys: string[]) => Object.fromEntries(keys.map((key) => [key, "x"]));
  const neg = (value: object) => ({ "cloud.google.com/neg": JSON.stringify(value) });
  const flow = {
    type: "NodePort",
    externalTrafficPolicy: "Local",
    trafficDistribution: "PreferClose",
    ipFamilies: ["IPv6"],
  };
  const { rehearsal, edit, get } = scene();
  edit(SERVICE, ({ metadata, spec }) => {
    metadata.annotations = {
      ...marks([...kept, ...dropped]),
      ...neg({ ingress: true, exposed_ports: { 80: { name: "shop" } } }),
    };
    Object.assign(spec, flow, { externalIPs: ["192.0.2.1"] });
  });
  rehearsal.start();
  const { metadata, spec } = get(SERVICE, "shop-canary");
  expect(metadata.annotations).toEqual({
    ...marks(kept),
    ...neg({ ingress: true }),
    "sluice.dev/made-for": "shop",
  });
  expect(spec).toEqual({ ...flow, selector: expect.anything(), ports: [{ port: 80 }] });
});

describe("in a blue-green pause, the autoscaler", () => {
  const resource = (name: string) => ({
    type: "Resource",
    resource: { name, target: { type: "Utilization", averageUtilization: 70 } },
  });
  const own = {
    scaleTargetRef: { ...DEPLOYMENT, name: "shop" },
    minReplicas: 2,
    maxReplicas: 9,
    metrics: [resource("cpu"), resource("memory")],
  };

  function paused() {
    const made = scene(BLUE_GREEN, steps("{replicas: 100%, traffic: 0%}"));
    made.add(AUTOSCALER, "shop", own);
    made.rehearsal.start();
    const report = (reason: string) => {
      const status = { conditions: [{ type: "ScalingActive", reason }] };
      made.cluster.assign(refOf(made.get(AUTOSCALER, "shop-scale-up")), { status }, "kubernetes");
      made.rehearsal.rest();
    };
    const expectHandedBack = () => {
      expect([made.names(AUTOSCALER), made.names(DEPLOYMENT)]).toEqual([["shop"], ["shop"]]);
      expect(made.get(AUTOSCALER).spec).toEqual(own);
      expect(made.get(AUTOSCALER).metadata.annotations ?? {}).toEqual({});
    };
    return { ...made, report, expectHandedBack, scaled: () => made.get(AUTOSCALER).spec.scaleTargetRef.name };
  }

  test("has a stand-in that only scales up, by the metrics that idle pods leave alone", () => {
    const { get, edit, rehearsal, scaled, expectHandedBack } = paused();
    const standIn = {
      ...own,
      metrics: [resource("cpu")],
      behavior: { scaleDown: { selectPolicy: "Disabled" } },
    };
    expect([scaled(), get(AUTOSCALER, "shop-scale-up")?.spec]).toEqual(["shop-DisableByRollout", standIn]);
    for (const maxReplicas of [20, 9]) {
      edit(AUTOSCALER, ({ spec }) => Object.assign(spec, { maxReplicas }));
      rehearsal.rest();
      expect(get(AUTOSCALER, "shop-scale-up").spec.maxReplicas).toBe(maxReplicas);
    }
    rehearsal.approve();
    expectHandedBack();
  });

  test("points at no pods for as long as Kubernetes holds it against the stand-in", () => {
    const { report, scaled, rehearsal, names, expectHandedBack, cluster } = paused();
    report("AmbiguousSelector");
    expect([scaled(), cluster.list(POD).length]).toEqual(["shop-no-pods", 8]);
    report("ValidMetricFound");
    expect([scaled(), names(DEPLOYMENT)]).toEqual(["shop-DisableByRollout", ["shop"]]);
    report("AmbiguousSelector");
    rehearsal.command({ abort: {} });
    expectHandedBack();
  });
});
