import { describe, expect, test } from "vitest";
import { POD, SERVICE } from "../../../../src/core/kinds.ts";
import { isDeleting, refOf } from "../../../../src/core/objects.ts";
import { rollout } from "../../../../src/playground/manifests.ts";
import { isServing, livePods } from "../../../../src/rehearsal/cluster/pods.ts";
import { executeOn } from "../../../../src/rehearsal/controller.ts";
import { fleetOf } from "../../../../src/workloads/restart/fleet.ts";
import { restartRound, type Round } from "../../../../src/workloads/restart/round.ts";
import { STAND_IN } from "../../../../src/workloads/restart/stand-ins.ts";
import { LabelledShop, SHOP, type ShopOptions } from "../../../support/memory/labelled-shop.ts";

const rolling = (maxSurge, maxUnavailable) => ({
  strategy: { type: "RollingUpdate", rollingUpdate: { maxSurge, maxUnavailable } },
});

const standIns = (shop) => livePods(shop.world).filter(({ metadata }) => metadata.labels?.[STAND_IN]);

/** Runs the rounds until they are over or `stops`, and tells what happened to the pods meanwhile. */
function restart(shop: LabelledShop, { avoidsEviction = false, stops = (): unknown => false } = {}) {
  const { world, cluster } = shop;
  const due = new Set(livePods(world).map(({ metadata }) => metadata.uid));
  const seen = { mostPods: 0, emptied: new Set<string>(), verbs: new Set<string>() };
  world.listen(() => {
    seen.mostPods = Math.max(seen.mostPods, livePods(world).length);
    for (const { metadata, spec } of cluster.list<any>(SERVICE))
      if (!cluster.list<any>({ ...POD, selector: { matchLabels: spec.selector } }).some(isServing))
        seen.emptied.add(metadata.name);
  });
  shop.fewestReady = Number.POSITIVE_INFINITY;
  let round: Round;
  const end = world.now + 300_000;
  do {
    round = restartRound(
      fleetOf(cluster.get(shop.ref)!, cluster),
      { due, avoidsEviction },
      cluster,
      world.now,
    );
    // The kubelet in memory keeps a pod by this finalizer while it shuts down.
    for (const write of round.writes)
      if (write.verb === "create") write.object.metadata.finalizers = ["kubelet"];
    executeOn(cluster, { writes: round.writes });
    for (const { verb } of round.writes) seen.verbs.add(verb);
    world.run(world.between(1, 400));
  } while (round.waiting && world.now < end && !stops());
  return {
    waiting: round.waiting,
    reasons: round.left.map(({ why }) => why),
    kept: livePods(world).filter(({ metadata }) => due.has(metadata.uid)).length,
    mostPods: seen.mostPods,
    emptied: [...seen.emptied],
    evicts: seen.verbs.has("evict"),
  };
}

const STATES: [string, (shop: LabelledShop) => unknown][] = [
  ["at rest", () => {}],
  ["in mid-release", (shop) => shop.apply("v2").wait()],
  ["after an abort", (shop) => shop.apply("v2").wait().command({ abort: {} }).wait()],
];

const steps = [{ replicas: "50%", traffic: "50%" }, { replicas: "100%" }];

describe.for<[string, ShopOptions, { down: number; extra: number }]>([
  ["a canary with maxUnavailable 0", {}, { down: 0, extra: 1 }],
  ["batches with maxUnavailable 0", { policy: { style: "Partition" } }, { down: 0, extra: 1 }],
  ["blue-green", { policy: { style: "BlueGreen" } }, { down: 0, extra: 1 }],
  ["a single replica", { spec: { replicas: 1, ...rolling("25%", "25%") } }, { down: 0, extra: 1 }],
  ["no surge", { spec: { replicas: 8, ...rolling(0, 1) } }, { down: 1, extra: 0 }],
  ["a CloneSet", { kind: "CloneSet", spec: { replicas: 8 } }, { down: 1, extra: 0 }],
  ["a StatefulSet", { kind: "StatefulSet", spec: { replicas: 8 } }, { down: 1, extra: 0 }],
  [
    "a Rollout",
    { rollout: rollout(SHOP, { steps, style: "partition", traffic: "gateway" }) },
    { down: 0, extra: 1 },
  ],
])(
  "a restart of %s replaces every pod at its revision, within the limits",
  ([, options, { down, extra }]) => {
    test.for(STATES)("%s", ([, enter]) => {
      const shop = new LabelledShop(options);
      enter(shop);
      const state = () => [shop.versions, shop.release?.metadata.name, shop.release?.status.phase];
      const [before, pods] = [state(), livePods(shop.world).length];
      expect(restart(shop)).toMatchObject({
        waiting: undefined,
        kept: 0,
        emptied: [],
        mostPods: pods + extra,
      });
      expect([state(), shop.fewestReady, standIns(shop)]).toEqual([before, pods - down, []]);
    });
  },
);

test.for([
  [rolling(3, 0), false, { mostPods: 13, evicts: false }, 10],
  [rolling(3, 2), false, { mostPods: 10, evicts: true }, 8],
  [rolling(3, 2), true, { mostPods: 13, evicts: false }, 10],
] as const)("of 10 pods with %j, and a budget in the way: %s", ([spec, avoidsEviction, result, fewest]) => {
  const shop = new LabelledShop({ spec: { replicas: 10, ...spec } });
  expect(restart(shop, { avoidsEviction })).toMatchObject({ ...result, waiting: undefined, kept: 0 });
  expect(shop.fewestReady).toBe(fewest);
});

test("a DaemonSet keeps its stable pods in mid-release, and has them replaced after an abort", () => {
  const shop = new LabelledShop({ kind: "DaemonSet", policy: { steps: [{ pods: "50%", approval: true }] } });
  const why = expect.stringMatching(/DaemonSet shop would bring back another revision/);
  expect(restart(shop.apply("v2").wait())).toMatchObject({
    waiting: undefined,
    kept: 2,
    reasons: [why, why],
  });
  expect(shop.versions).toEqual({ v1: 2, v2: 2 });
  expect(restart(shop.command({ abort: {} }).wait())).toMatchObject({ waiting: undefined, kept: 0 });
  expect(shop.versions).toEqual({ v1: 4 });
});

test.for<[string, ShopOptions]>([
  ["StatefulSet", { kind: "StatefulSet", spec: { replicas: 1 } }],
  ["Deployment that may not surge", { spec: { replicas: 1, ...rolling(0, 1) } }],
  ["Recreate Deployment", { spec: { replicas: 1, strategy: { type: "Recreate" } } }],
])("the only pod of a %s stays while a Service selects it", ([, options]) => {
  const shop = new LabelledShop(options);
  expect(restart(shop)).toMatchObject({
    kept: 1,
    reasons: [expect.stringMatching(/Service shop has no other pod/)],
  });
  shop.cluster.delete({ ...SERVICE, ...SHOP });
  expect(restart(shop)).toMatchObject({ waiting: undefined, kept: 0, mostPods: 1 });
});

test("a StatefulSet's only new pod stays while the canary Service depends on it", () => {
  const shop = new LabelledShop({ kind: "StatefulSet" }).apply("v2").wait();
  const reasons = [expect.stringMatching(/Service shop-canary has no other pod/)];
  expect(restart(shop)).toMatchObject({ waiting: undefined, kept: 1, emptied: [], reasons });
});

test("a DaemonSet that may lose no pod keeps them all", () => {
  const updateStrategy = { type: "RollingUpdate", rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } };
  const { kept, reasons } = restart(new LabelledShop({ kind: "DaemonSet", spec: { updateStrategy } }));
  expect([kept, reasons[0]]).toEqual([4, expect.stringMatching(/maxUnavailable lets no pod/)]);
});

test.for([
  [rolling(1, 0), 4],
  [rolling(0, 1), 3],
] as const)("with %j, it goes no further than the first pod that does not start", ([spec, kept]) => {
  const shop = new LabelledShop({ spec });
  shop.failsToStart.add("v1");
  expect(restart(shop)).toMatchObject({
    kept,
    waiting: expect.stringMatching(/to go: pod .*ContainersNotReady/),
  });
  expect(shop.fewestReady).toBe(kept);
});

test("a stand-in that nobody looks after goes with its revision", () => {
  const shop = new LabelledShop().apply("v2").wait();
  const standsInForCanary = () => standIns(shop).some(({ spec }) => spec?.containers[0]?.image === "shop:v2");
  restart(shop, { stops: standsInForCanary });
  expect(shop.wait().versions).toEqual({ v1: 4, v2: 2 });
  expect(shop.command({ abort: {} }).wait().versions).toEqual({ v1: 4 });
});

test("a second restart takes up the stand-in of the first, and drops one whose pod has gone", () => {
  const shop = new LabelledShop();
  restart(shop, { stops: () => standIns(shop).length > 0 });
  expect(restart(shop)).toMatchObject({ waiting: undefined, mostPods: 5 });

  restart(shop, { stops: () => standIns(shop).length > 0 });
  const [{ metadata }] = standIns(shop);
  const old = livePods(shop.world).find((pod) => pod.metadata.uid === metadata.ownerReferences![0].uid)!;
  shop.cluster.delete(refOf(old));
  const { writes } = restartRound(
    fleetOf(shop.cluster.get(shop.ref)!, shop.cluster),
    { due: new Set() },
    shop.cluster,
    0,
  );
  expect([isDeleting(shop.cluster.get(refOf(old))!), writes]).toMatchObject([
    true,
    [{ verb: "delete", uid: metadata.uid }],
  ]);
});
