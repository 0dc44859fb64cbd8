import { describe, expect, test } from "vitest";
import { DEPLOYMENT, POD, RELEASE, ROLLOUT_GUARD } from "../../../../src/core/kinds.ts";
import {
  KUSIONSTACK_ROLLOUT,
  PROGRESSING_INFO,
  ROLLOUT_RUN,
  SCALE_RUN,
  TRIGGER,
} from "../../../../src/core/kusionstack-keys.ts";
import { mark } from "../../../../src/core/objects.ts";
import { isServing } from "../../../../src/rehearsal/cluster/pods.ts";
import { STATEFUL_SET } from "../../../../src/rehearsal/cluster/stateful-sets.ts";
import { KusionStackWorld, imageOf } from "../../../support/memory/kusionstack-world.ts";

const BATCHES = [
  { replicas: 1, breakpoint: true, matchTargets: { names: [{ name: "a" }] } },
  { replicas: "50%", breakpoint: true },
  { replicas: "100%", breakpoint: true },
];

function fleet(batch: object = { batches: BATCHES }, { kind = STATEFUL_SET, seed = 1, spec = {} } = {}) {
  const world = new KusionStackWorld(kind, seed);
  world.addWorkload("a", 4);
  world.addWorkload("b", 2);
  world.addRollout({ batch }, spec);
  return world;
}

function halfway(options = {}) {
  const world = fleet(undefined, options);
  world.deploy("v2", "a", "b");
  world.command("continue");
  world.command("continue");
  expect(world.pods).toEqual({ "a v1": 2, "a v2": 2, "b v1": 1, "b v2": 1 });
  return world;
}

const trigger = (world, name = "") =>
  world.change(KUSIONSTACK_ROLLOUT, "shop", (draft) => mark(draft, "annotations", { [TRIGGER]: name }));
const conditionOf = (object, type) => object.status.conditions.find((condition) => condition.type === type);
const order = (world, commands) =>
  world.change(RELEASE, world.cluster.list(RELEASE).at(-1).metadata.name, ({ spec }) =>
    Object.assign(spec, { commands }),
  );

describe.each([STATEFUL_SET, DEPLOYMENT])("$kind", (kind) => {
  test.each([0, 30])(
    "moves one batch for each continue, with %i in 100 writes lost to crashes",
    (crashes) => {
      const world = fleet(undefined, { kind });
      const before = world.get(kind, "a");
      world.crashes = crashes;
      world.deploy("v2", "a", "b");
      expect([world.standing, world.pods]).toEqual(["Paused 0 Pending", { "a v1": 4, "b v1": 2 }]);
      world.command("continue");
      expect([world.standing, world.pods]).toEqual(["Paused 1 Pending", { "a v1": 3, "a v2": 1, "b v1": 2 }]);
      expect(JSON.parse(world.get(kind, "b").metadata.annotations[PROGRESSING_INFO])).toEqual({
        kind: "Rollout",
        rollout: "shop",
        rolloutID: world.latest.metadata.name,
        batch: { currentBatchIndex: 1 },
      });
      world.command("resume", ROLLOUT_RUN, world.latest.metadata.name);
      expect(world.standing).toBe("Paused 2 Pending");
      world.command("continue");
      expect([world.standing, world.pods]).toEqual(["Succeeded 2 Succeeded", { "a v2": 4, "b v2": 2 }]);
      expect(
        world.latest.status.batchStatus.records.map(({ targets }) =>
          targets.map((each) => each.updatedReplicas),
        ),
      ).toEqual([[1], [2, 1], [4, 2]]);
      expect(world.get(KUSIONSTACK_ROLLOUT).status.phase).toBe("Initialized");
      expect(world.cluster.list(ROLLOUT_RUN)).toHaveLength(1);
      const { metadata, spec } = world.get(kind, "a");
      expect(Object.keys(metadata.annotations).filter((key) => !key.startsWith("deployment."))).toEqual([
        "rollout.kusionstack.io/name",
      ]);
      expect({ ...spec, template: undefined }).toEqual({ ...before.spec, template: undefined });
    },
  );

  test("an abort takes every workload back, and a retry starts over", () => {
    const world = halfway({ kind });
    order(world, { abort: {} });
    expect(world.pods).toEqual({ "a v1": 4, "b v1": 2 });
    expect(world.latest.status.error.reason).toBe("Aborted");
    world.command("retry");
    expect([world.standing, world.latest.status.error]).toEqual(["Paused 0 Pending", undefined]);
  });

  test("a newer template of one workload starts the run over", () => {
    const world = halfway({ kind });
    world.deploy("v3", "b");
    expect(world.standing).toBe("Paused 0 Pending");
    expect(world.pods["b v3"]).toBeUndefined();
    for (const _ of BATCHES) world.command("continue");
    expect([world.standing, world.pods]).toEqual(["Succeeded 2 Succeeded", { "a v2": 4, "b v3": 2 }]);
  });

  test("rolling one workload back takes the revision from all", () => {
    const world = halfway({ kind });
    world.deploy("v1", "b");
    expect(world.pods).toEqual({ "a v1": 4, "b v1": 2 });
    expect(world.latest.status.error.message).toContain("b was rolled back");
    world.deploy("v1", "a");
    expect(world.latest.status.phase).toBe("Canceled");
  });

  test.each<[string, (world: KusionStackWorld) => void]>([
    ["cancel", (world) => world.command("cancel")],
    ["deleting the run", (world) => world.delete(ROLLOUT_RUN, world.latest.metadata.name)],
  ])("%s leaves the pods as they are, until a trigger", (_, stop) => {
    const world = halfway({ kind });
    const { pods } = world;
    stop(world);
    expect([world.pods, world.get(KUSIONSTACK_ROLLOUT).status.phase]).toEqual([pods, "Initialized"]);
    expect(world.get(kind, "a").metadata.annotations[PROGRESSING_INFO]).toBeUndefined();
    trigger(world, "again");
    for (const _batch of BATCHES) world.command("continue");
    expect([world.latest.metadata.name, world.pods]).toEqual(["again", { "a v2": 4, "b v2": 2 }]);
  });

  test("a last batch below 100% leaves the rest on the old revision", () => {
    const world = fleet({ batches: [{ replicas: 2 }] }, { kind });
    world.deploy("v2", "a", "b");
    expect([world.standing, world.pods]).toEqual([
      "Succeeded 0 Succeeded",
      { "a v1": 2, "a v2": 2, "b v2": 2 },
    ]);
  });
});

test("an abort restores a workload that was done, without starting over for the others", () => {
  const world = fleet({ batches: [{ replicas: 2 }, BATCHES[2]] });
  world.deploy("v2", "a", "b");
  order(world, { abort: {} });
  expect([world.pods, world.latest.status.error.reason]).toEqual([{ "a v1": 4, "b v1": 2 }, "Aborted"]);
});

test("a guard on the Rollout aborts a release whose pods never get ready", () => {
  const world = fleet({ batches: [{ replicas: 1 }, { replicas: "100%" }] });
  world.add(ROLLOUT_GUARD, "safe", {
    spec: { rollouts: ["shop"], progressDeadline: "30s", onFailure: "Abort" },
  });
  world.deploy("broken", "a", "b");
  expect(world.latest.status.error.message).toContain("no progress for 30s");
  expect(world.pods).toEqual({ "a v1": 4, "b v1": 2 });
});

test("an approval on the Release passes one breakpoint", () => {
  const world = fleet();
  world.deploy("v2", "a", "b");
  order(world, { approve: { step: 1 } });
  expect([world.standing, world.pods["a v2"]]).toEqual(["Paused 1 Pending", 1]);
});

test("pause holds the next batch, and a forced skip leaves a stuck one", () => {
  const world = fleet({
    batches: [
      { replicas: 1, matchTargets: { names: [{ name: "b" }] } },
      { replicas: 1, matchTargets: { names: [{ name: "a" }] } },
      BATCHES[2],
    ],
  });
  world.works = (pod) => pod.metadata.name !== "b-1";
  world.deploy("v2", "a", "b");
  world.command("skip");
  expect(world.standing).toBe("Progressing 0 Running");
  world.command("pause");
  world.command("force-skip-current-batch");
  expect([world.latest.status.phase, world.pods["a v2"]]).toEqual(["Paused", undefined]);
  world.command("continue");
  expect(world.latest.status.batchStatus.records.map(({ state }) => state)).toEqual([
    "Skipped",
    "Succeeded",
    "Pending",
  ]);
});

test("a sliding window bounds the new pods that are not ready", () => {
  const mostUnready = (replicaSlidingWindow) => {
    const world = new KusionStackWorld(DEPLOYMENT);
    world.addWorkload("a", 8, {
      strategy: { type: "RollingUpdate", rollingUpdate: { maxSurge: "100%", maxUnavailable: 0 } },
    });
    world.addRollout({ batch: { batches: [{ replicas: "100%", replicaSlidingWindow }] } });
    let most = 0;
    world.listen(() => {
      most = Math.max(
        most,
        world.cluster.list<any>(POD).filter((pod) => imageOf(pod) === "v2" && !isServing(pod)).length,
      );
    });
    world.deploy("v2", "a");
    expect(world.pods).toEqual({ "a v2": 8 });
    return most;
  };
  expect([mostUnready("25%"), mostUnready(undefined)]).toEqual([2, 8]);
});

test.each([
  [undefined, "Progressing 0 Running"],
  [{ workloadTotalFailureThreshold: 1 }, "Paused 1 Pending"],
  [{ taskFailureThreshold: "50%", initialDelaySeconds: 60 }, "Paused 1 Pending"],
  [{ taskFailureThreshold: 1, initialDelaySeconds: 600 }, "Progressing 0 Running"],
  [{ workloadTotalFailureThreshold: 1, taskFailureThreshold: 0 }, "Progressing 0 Running"],
])("with one failing pod and the toleration %j, the run is %s", (toleration, standing) => {
  const world = fleet({ toleration, batches: [{ replicas: 2 }, BATCHES[2]] });
  world.works = (pod) => pod.metadata.name !== "a-2";
  world.deploy("v2", "a", "b");
  expect(world.standing).toBe(standing);
});

describe("triggers", () => {
  test("Auto waits for every workload, says so, and a trigger releases the one that changed", () => {
    const world = fleet({ batches: [{ replicas: "100%" }] });
    world.deploy("v2", "a");
    expect(conditionOf(world.get(KUSIONSTACK_ROLLOUT), "Progressing").message).toContain(
      "update of a until there is one of b",
    );
    expect(world.pods).toEqual({ "a v1": 4, "b v1": 2 });
    trigger(world);
    expect(world.pods).toEqual({ "a v2": 4, "b v1": 2 });
    expect(world.latest.metadata.name).toMatch(/^shop-\w{5}$/);
    expect(world.get(KUSIONSTACK_ROLLOUT).metadata.annotations).toBeUndefined();
  });

  test("an update that is undone before its run is let go", () => {
    const world = fleet(undefined, { spec: { triggerPolicy: "Manual" } });
    world.deploy("v2", "a", "b");
    world.deploy("v1", "a");
    expect(
      ["a", "b"].map((name) => world.get(STATEFUL_SET, name).spec.updateStrategy?.rollingUpdate.partition),
    ).toEqual([undefined, 32767]);
    expect(world.cluster.list(ROLLOUT_RUN)).toEqual([]);
  });

  test("a run that is cancelled before any pod changed is not started again", () => {
    const world = fleet();
    world.deploy("v2", "a", "b");
    world.command("cancel");
    expect(world.cluster.list<any>(ROLLOUT_RUN).map(({ status }) => status.phase)).toEqual(["Canceled"]);
  });

  test("a batch that matches no workload starts no run", () => {
    const world = fleet({ batches: [{ replicas: 1, matchTargets: { names: [{ name: "c" }] } }] });
    world.deploy("v2", "a", "b");
    expect(conditionOf(world.get(KUSIONSTACK_ROLLOUT), "Trigger")).toMatchObject({
      status: "False",
      message: expect.stringContaining("batches[0].targets"),
    });
  });

  test("a kind without a profile makes the Rollout unavailable", () => {
    const workloadRef = { apiVersion: "acme.test/v1", kind: "Herd", match: { selector: {} } };
    const world = fleet(undefined, { spec: { workloadRef } });
    expect(conditionOf(world.get(KUSIONSTACK_ROLLOUT), "Available").message).toContain(
      "add a WorkloadProfile",
    );
  });

  test("a second Rollout of the same workloads is refused with both names", () => {
    const world = fleet();
    world.add(KUSIONSTACK_ROLLOUT, "other", { spec: world.get(KUSIONSTACK_ROLLOUT).spec });
    world.rest();
    expect(conditionOf(world.get(KUSIONSTACK_ROLLOUT, "other"), "Available").message).toMatch(
      /belongs to Rollout shop .* Rollout other/,
    );
  });
});

test("history keeps historyLimit runs besides the latest, with their Releases", () => {
  const world = fleet(
    { batches: [{ replicas: "100%" }] },
    { spec: { triggerPolicy: "Manual", historyLimit: 1 } },
  );
  for (const version of ["v2", "v3", "v4"]) {
    world.deploy(version, "a", "b");
    trigger(world, version);
  }
  expect(world.cluster.list(ROLLOUT_RUN).map(({ metadata }) => metadata.name)).toEqual(["v3", "v4"]);
  expect(world.cluster.list(RELEASE).map(({ metadata }) => metadata.name)).toEqual([
    "shop-kusionstack-2",
    "shop-kusionstack-3",
  ]);
});

test("deleting the Rollout cancels its run, and leaves the partitions", () => {
  const world = halfway();
  const { pods } = world;
  world.delete(KUSIONSTACK_ROLLOUT);
  expect(world.pods).toEqual(pods);
  expect([KUSIONSTACK_ROLLOUT, ROLLOUT_RUN, RELEASE].flatMap((kind) => world.cluster.list(kind))).toEqual([]);
  // With this label, admission keeps the partition through the next apply.
  const labels = { app: "shop", part: "a", "rollouts.kruise.io/workload-type": "statefulset" };
  expect(world.get(STATEFUL_SET, "a").metadata.labels).toEqual(labels);
});

test("a run without a Rollout waits for a missing workload, and then releases", () => {
  const world = new KusionStackWorld();
  const batches = [{ targets: [{ name: "a", replicas: 1 }] }];
  world.addWorkload("a", 3, { updateStrategy: { rollingUpdate: { partition: 3 } } });
  world.rest();
  world.deploy("v2", "a");
  world.add(ROLLOUT_RUN, "lost", {
    spec: {
      targetType: STATEFUL_SET,
      batch: { batches: [{ targets: [{ cluster: "eu", name: "a", replicas: 1 }] }] },
    },
  });
  world.add(ROLLOUT_RUN, "own", { spec: { targetType: STATEFUL_SET, batch: { batches } } });
  world.rest();
  expect(world.get(ROLLOUT_RUN, "lost").status.error).toMatchObject({
    reason: "ExecutorFailed",
    message: expect.stringContaining("eu/a does not exist"),
  });
  expect([world.get(ROLLOUT_RUN, "own").status.phase, world.pods]).toEqual([
    "Succeeded",
    { "a v1": 2, "a v2": 1 },
  ]);
});

describe("a ScaleRun", () => {
  function scaling() {
    const world = fleet();
    const batches = [
      { targets: [{ name: "a", replicas: 6 }] },
      {
        breakpoint: true,
        targets: [
          { name: "a", replicas: 3 },
          { name: "b", replicas: 0 },
        ],
      },
    ];
    world.add(SCALE_RUN, "resize", { spec: { targetType: STATEFUL_SET, batch: { batches } } });
    world.rest();
    expect(world.pods).toEqual({ "a v1": 6, "b v1": 2 });
    return world;
  }

  test("grows and shrinks in batches", () => {
    const world = scaling();
    world.command("continue", SCALE_RUN, "resize");
    const { phase, batches } = world.get(SCALE_RUN, "resize").status;
    expect([phase, world.pods]).toEqual(["Succeeded", { "a v1": 3 }]);
    expect(batches.records[1].targets).toEqual([
      { name: "a", scaleFrom: 6, scaleTo: 3, replicas: 3, currentReplicas: 3, availableReplicas: 3 },
      { name: "b", scaleFrom: 2, scaleTo: 0, replicas: 0, currentReplicas: 0, availableReplicas: 0 },
    ]);
  });

  test("returns to the first sizes on an abort", () => {
    const world = scaling();
    order(world, { abort: {} });
    world.command("cancel", SCALE_RUN, "resize");
    expect([world.get(SCALE_RUN, "resize").status.phase, world.pods]).toEqual([
      "Canceled",
      { "a v1": 4, "b v1": 2 },
    ]);
  });
});
