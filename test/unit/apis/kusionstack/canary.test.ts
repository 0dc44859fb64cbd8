import { describe, expect, test } from "vitest";
import { DEPLOYMENT, HTTP_ROUTE, POD, RELEASE, SERVICE } from "../../../../src/core/kinds.ts";
import {
  BACKEND_ROUTING,
  KUSIONSTACK_ROLLOUT,
  TRAFFIC_TOPOLOGY,
  TRIGGER,
} from "../../../../src/core/kusionstack-keys.ts";
import { mark } from "../../../../src/core/objects.ts";
import { matchesSelector } from "../../../../src/core/snapshot.ts";
import { isServing } from "../../../../src/rehearsal/cluster/pods.ts";
import { STATEFUL_SET } from "../../../../src/rehearsal/cluster/stateful-sets.ts";
import { KusionStackWorld, imageOf } from "../../../support/memory/kusionstack-world.ts";

const batch = { batches: [{ replicas: 1, breakpoint: true }, { replicas: "100%" }] };
const STABLE = { "a v1": 3, "b v1": 2 };

function canary(
  kind,
  {
    traffic = { http: { weight: 20 } } as any,
    crashes = 0,
    topologies = ["shop"],
    share = {},
    updated = ["a", "b"],
  } = {},
) {
  const world = new KusionStackWorld(kind);
  world.addWorkload("a", 3);
  world.addWorkload("b", 2);
  world.add(SERVICE, "shop", { spec: { selector: { app: "shop" }, ports: [{ port: 80 }] } });
  world.add(HTTP_ROUTE, "shop", { spec: { rules: [{ backendRefs: [{ name: "shop", port: 80 }] }] } });
  const workloadRef = { ...kind, match: { selector: {} } };
  const spec = {
    workloadRef,
    trafficType: "InCluster",
    backend: { ...SERVICE, name: "shop" },
    routes: [{ ...HTTP_ROUTE, name: "shop" }],
  };
  world.add(TRAFFIC_TOPOLOGY, "shop", { spec });
  world.addRollout(
    { canary: { replicas: 1, traffic, templateMetadataPatch: { labels: { tier: "try" } }, ...share }, batch },
    { trafficTopologyRefs: topologies },
  );
  const original = () => [SERVICE, HTTP_ROUTE].map((each) => world.get(each).spec);
  const before = original();
  const backends = () =>
    world.get(HTTP_ROUTE).spec.rules[0].backendRefs.map(({ name, weight = 1 }) => [name, weight]);
  const behind = (name) =>
    world.cluster
      .list<any>(POD)
      .filter(
        (pod) =>
          isServing(pod) &&
          matchesSelector(pod.metadata.labels, { matchLabels: world.get(SERVICE, name).spec.selector }),
      );
  world.listen(() => {
    for (const [name] of backends())
      expect(behind(name).length, `ready pods behind ${name}`).toBeGreaterThan(0);
    if (traffic) expect(behind("shop").filter(({ metadata }) => metadata.labels.tier)).toEqual([]);
  });
  world.crashes = crashes;
  world.deploy("v2", ...updated);
  const expectRestored = () => {
    expect(original()).toEqual(before);
    expect([world.cluster.list(SERVICE).length, world.cluster.list(kind).length]).toEqual([1, 2]);
  };
  return { world, backends, expectRestored, images: (name) => behind(name).map(imageOf) };
}

describe.each([STATEFUL_SET, DEPLOYMENT])("the canary of a $kind", (kind) => {
  test.each([0, 30])(
    "serves its share, and is gone before the batches, with %i in 100 writes lost",
    (crashes) => {
      const { world, backends, images, expectRestored } = canary(kind, { crashes });
      expect([world.standing, world.pods]).toEqual([
        "Paused canary ResourceRecycling",
        { ...STABLE, "a-canary v2": 1, "b-canary v2": 1 },
      ]);
      expect(backends()).toEqual([
        ["shop", 80],
        ["shop-canary", 20],
      ]);
      expect([images("shop"), images("shop-canary")]).toEqual([Array(5).fill("v1"), ["v2", "v2"]]);
      expect(world.get(BACKEND_ROUTING, "shop-ics").status.backends.canary.name).toBe("shop-canary");

      world.command("continue");
      expect([world.standing, world.pods, backends()]).toEqual(["Paused 0 Pending", STABLE, [["shop", 1]]]);
      expect(world.latest.status.canaryStatus.state).toBe("Succeeded");
      world.command("continue");
      expect([world.standing, world.pods]).toEqual(["Succeeded 1 Succeeded", { "a v2": 3, "b v2": 2 }]);
      expectRestored();
    },
  );

  test("runs without traffic too", () => {
    const { world, backends } = canary(kind, { traffic: null });
    expect([world.pods["a-canary v2"], backends()]).toEqual([1, [["shop", 1]]]);
    world.command("continue");
    expect([world.standing, world.pods]).toEqual(["Paused 0 Pending", STABLE]);
  });

  test.for([{ matchTargets: { names: [{ name: "a" }] } }, { replicas: 0 }])(
    "takes no traffic with no pods, as under %j",
    (share) => {
      const { world, backends } = canary(kind, { share, updated: ["b"] });
      world.change(KUSIONSTACK_ROLLOUT, "shop", (draft) => mark(draft, "annotations", { [TRIGGER]: "" }));
      expect([world.standing, backends()]).toEqual(["Paused canary ResourceRecycling", [["shop", 1]]]);
    },
  );

  test("stays after unpause, which approves nothing", () => {
    const { world } = canary(kind);
    world.command("pause");
    world.command("unpause");
    expect(world.standing).toBe("Paused canary ResourceRecycling");
  });

  test("is removed by cancel, which releases nothing", () => {
    const { world, expectRestored } = canary(kind);
    world.command("cancel");
    expect([world.latest.status.phase, world.pods]).toEqual(["Canceled", STABLE]);
    expectRestored();
  });

  test("is removed by an abort", () => {
    const { world, expectRestored } = canary(kind);
    world.change(RELEASE, "shop-kusionstack-1", ({ spec }) =>
      Object.assign(spec, { commands: { abort: {} } }),
    );
    expect(world.pods).toEqual(STABLE);
    expectRestored();
  });

  test.each([
    [["a", "b"], 0],
    [["a"], 0],
    [["a", "b"], 1],
  ])("runs again for a newer revision of %j, after %i continues", (names, continues) => {
    const { world, backends } = canary(kind);
    if (continues) world.command("continue");
    world.deploy("v3", ...names);
    const b = `b-canary ${names.includes("b") ? "v3" : "v2"}`;
    expect([world.standing, world.pods]).toEqual([
      "Paused canary ResourceRecycling",
      { ...STABLE, "a-canary v3": 1, [b]: 1 },
    ]);
    expect(backends()).toHaveLength(2);
  });
});

test("traffic without a topology is an error, and starts no pod", () => {
  const { world } = canary(STATEFUL_SET, { topologies: [] });
  expect([world.latest.status.error.message, world.pods]).toEqual([
    expect.stringContaining("needs a TrafficTopology"),
    STABLE,
  ]);
});
