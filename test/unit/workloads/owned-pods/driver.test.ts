// The partition and eviction drivers in states that a running cluster passes through too quickly to test.
import { describe, expect, test } from "vitest";
import { POD } from "../../../../src/core/kinds.ts";
import { CONTROL_INFO, NO_NEED_UPDATE } from "../../../../src/core/kruise-keys.ts";
import { CLONE_SET, DAEMON_SET, profileFor } from "../../../../src/workloads/profiles/built-in.ts";
import { scene, template } from "../../../support/memory/held-workload.ts";

const STATEFUL_SET = { apiVersion: "apps/v1", kind: "StatefulSet" };
const ADVANCED = { apiVersion: "apps.kruise.io/v1beta1", kind: "StatefulSet" };
const KEEP = { stable: false, updated: false, strays: false };
const release = (pods, more = {}) => ({
  action: "release",
  amount: pods,
  pods,
  dropStrays: false,
  keep: KEEP,
  ...more,
});

describe.each([STATEFUL_SET, CLONE_SET, DAEMON_SET])(
  "while a $kind's status is older than its spec",
  (kind) => {
    const stale = scene(kind, ["v1", "v1", "v2"]);
    stale.change((draft) => (draft.spec.template = template("v3")));

    test("no revision is known, and no goal is written or met", () => {
      expect(stale.revisions()).toBeUndefined();
      expect(stale.observe().state.template).toBe("unknown");
      for (const goal of [
        release(1),
        release(3),
        { action: "revert", keep: KEEP },
        { action: "resume" },
        { action: "clear" },
      ]) {
        expect(stale.observe().converge(goal)).toEqual({
          writes: [],
          pending: expect.stringContaining("catch up"),
        });
      }
    });

    test("a release that is told to let go does so", () => {
      expect(
        stale.observe({ abandoned: true }).converge({ action: "resume", complete: false }).writes,
      ).toHaveLength(1);
    });
  },
);

test.each([
  ["the current revision", ["v1", "v3", "v3"], undefined, "v1"],
  ["the one that was stable", ["v1", "v3", "v3"], "v3", "v3"],
  ["the old one that serves most, once the current one has no pods", ["v0", "v3", "v3", "v2"], "v1", "v3"],
  ["the latest, when there is no other", ["v2", "v2"], "v1", "v2"],
])("stable is %s", (_, pods, before, stable) => {
  expect(scene(STATEFUL_SET, pods).revisions(before)).toMatchObject({
    stableTemplate: template(stable),
    stable,
    latest: "v2",
    settled: stable === "v2",
  });
});

test("a revision whose pods all fail does not become the stable one", () => {
  const { revisions, observe } = scene(STATEFUL_SET, ["v3 failing", "v3 failing"]);
  expect(revisions()).toMatchObject({ stable: "v1", settled: false });
  expect(observe().state.stable).toMatchObject({ pods: 1, ready: 0 });
});

test("the steps are not skipped while an old pod may come back", () => {
  const status = { currentRevision: undefined };
  expect(scene(STATEFUL_SET, ["v2", ""], { status }).revisions("v1")).toMatchObject({
    stable: "v1",
    settled: false,
  });
  expect(scene(DAEMON_SET, ["v2", ""]).revisions("v1")).toMatchObject({ stable: "v2", settled: true });
});

test("stable pods are leaving once the partition keeps none, and gone once status counts none", () => {
  const leaves = (partition) =>
    scene(CLONE_SET, ["v1", "v2"], { spec: { updateStrategy: { partition } } }).observe().state.stableLeaves;
  expect([0, "0%", 1, "100%"].map(leaves)).toEqual([true, true, false, false]);
  const status = { currentNumberScheduled: 1, updatedNumberScheduled: 1 };
  expect(scene(DAEMON_SET, ["v1", "v2"], { status }).observe().state.stable.pods).toBe(0);
});

test("a kind that lacks a field is told which", () => {
  const custom = { apiVersion: "example.com/v1", kind: "Arena" };
  expect(scene(custom, ["v1"], { status: { updateRevision: "" } }).revisions).toThrow(
    "status.updateRevision",
  );
  expect(scene(custom, ["v1"], { spec: { selector: undefined } }).revisions).toThrow("spec.selector");
});

describe("a partition by ordinal", () => {
  test.for([
    ["holds at no pods", ["v1", "v1", "v1"], {}, 0, 32767],
    ["releases from the top", ["v1", "v1", "v1", "v1"], {}, 3, 1],
    ["keeps released pods at a lower step", ["v1", "v2", "v2", "v2"], {}, 1, 1],
    ["counts released pods further down", ["v1", "v2", "v3", "v3"], {}, 2, 3],
    ["leaves added pods to the stable revision", ["v1", "v2", "v2", "", ""], {}, 2, 5],
    ["ignores pods that scaling removes", ["v1", "v1", "v2", "v2"], { replicas: 2 }, 1, 1],
    [
      "counts from the first ordinal",
      ["", "", "v1", "v1", "v2"],
      { replicas: 3, ordinals: { start: 2 } },
      2,
      1,
    ],
    [
      "skips reserved ordinals",
      ["v1", "", "", "v1", "", "v2"],
      { replicas: 3, reserveOrdinals: ["1-2", 4] },
      2,
      1,
    ],
  ])("%s", ([, pods, spec, wanted, partition]) => {
    expect(scene(ADVANCED, pods, { spec }).settle(release(wanted))).toEqual({ partition, evicted: [] });
  });

  test("a stable pod that is being replaced still counts, so its Service stays pinned", () => {
    expect(scene(STATEFUL_SET, ["", "v2"]).observe().state.stable).toMatchObject({ pods: 1, ready: 0 });
  });

  test("a rollback shields the lowest ready new pod", () => {
    const back = scene(STATEFUL_SET, ["v1", "v2 unready", "v2", "v2"], { status: { updateRevision: "v1" } });
    expect(back.settle({ action: "revert", keep: { ...KEEP, updated: true } }).partition).toBe(3);
  });

  test("strays go one at a time, and not the last while it has traffic", () => {
    const goal = release(0, { dropStrays: true, keep: { ...KEEP, strays: true } });
    expect(scene(STATEFUL_SET, ["v1", "v3", "v3", "v3"]).settle(goal).evicted).toEqual(["web-3"]);
    expect(scene(STATEFUL_SET, ["v1", "v3", "v3", ""]).settle(goal).evicted).toEqual([]);
    expect(scene(STATEFUL_SET, ["v1", "v3", "v1", "v1"]).settle(goal).evicted).toEqual([]);
  });

  test("a failing stable pod goes once its step has come", () => {
    const { settle } = scene(STATEFUL_SET, ["v1 failing", "v1 failing"]);
    expect(settle(release(0)).evicted).toEqual([]);
    expect(settle(release(1)).evicted).toEqual(["web-1"]);
  });

  test("a failing stray goes, unless it would come back the same", () => {
    const pods = ["v1", "v3 failing", "v1"];
    expect(scene(STATEFUL_SET, pods).settle(release(0)).evicted).toEqual(["web-1"]);
    expect(
      scene(STATEFUL_SET, pods, { status: { currentRevision: "v3" } }).settle(release(0)).evicted,
    ).toEqual([]);
  });
});

describe("a CloneSet", () => {
  test("gets a percentage for a percentage, and a count for a count", () => {
    expect(scene(CLONE_SET, ["v1", "v1", "v1"]).settle(release(2, { amount: "50%" })).partition).toBe("33%");
    expect(scene(CLONE_SET, ["v1", "v1", "v1"]).settle(release(2)).partition).toBe(1);
  });

  test("keeps its ratio while it scales down", () => {
    const spec = { replicas: 2, updateStrategy: { partition: "50%" } };
    expect(
      scene(CLONE_SET, ["v1", "v1", "v2", "v2"], { spec }).settle(release(1, { amount: "50%" })).partition,
    ).toBe("50%");
  });

  test("says why it cannot make a pod", () => {
    const conditions = [{ type: "FailedScale", status: "True", message: "exceeded quota" }];
    expect(scene(CLONE_SET, ["v1"], { status: { conditions } }).observe().state.updated.problem).toBe(
      "exceeded quota",
    );
  });

  test("has no ready pod that is being updated in place", () => {
    const { changePod, observe } = scene(CLONE_SET, ["v1", "v2", "v2"]);
    changePod(1, ({ status }) => status.conditions.push({ type: "InPlaceUpdateReady", status: "False" }));
    expect(observe().state.updated).toMatchObject({ pods: 2, ready: 1 });
  });

  test("does not get back a partition with which the user held it for a BatchRelease", () => {
    const { settle } = scene(CLONE_SET, ["v1", "v1"], { spec: { updateStrategy: { partition: 2 } } });
    expect(settle(release(1)).partition).toBe(1);
    expect(settle({ action: "clear" }).partition).toBeUndefined();
  });

  test("does not get Kruise Rollouts' partition back as the user's", () => {
    const { change, settle } = scene(CLONE_SET, ["v1", "v2"], { spec: { updateStrategy: { partition: 1 } } });
    change(({ metadata }) => (metadata.annotations[CONTROL_INFO] = "{}"));
    settle(release(1));
    expect(settle({ action: "clear" }).partition).toBeUndefined();
  });
});

describe("a rollback in batches", () => {
  const options = { target: { revision: "v1", stableRevision: "v2", rollback: true } };
  const pods = ["v1", "v1", "v2", "v2", "v2"];

  test.each([
    [STATEFUL_SET, 4],
    [CLONE_SET, 2],
  ])("labels the spared pods before it reverts one (%#)", (kind, partition) => {
    const { cluster, observe, settle, changePod } = scene(kind, pods, options);
    changePod(4, ({ metadata }) => (metadata.labels[NO_NEED_UPDATE] = "earlier"));
    expect(
      observe()
        .converge(release(1))
        .writes.map(({ ref }) => ref.name),
    ).toEqual(["web-0", "web-1", "web-4"]);
    expect(settle(release(1)).partition).toBe(partition);

    changePod(4, ({ metadata }) => (metadata.labels[profileFor(kind).revisionLabel] = "v1"));
    expect(settle(release(1)).partition).toBe(partition);
    expect(observe().state).toMatchObject({ replicas: 3, updated: { pods: 1 }, stable: { pods: 2 } });
    const labels = cluster.list(POD).map(({ metadata }) => metadata.labels[NO_NEED_UPDATE]);
    expect(labels).toEqual(["id", "id", undefined, undefined, undefined]);
  });

  test("takes a return to the unfinished revision for a newer one", () => {
    const again = scene(CLONE_SET, pods, { ...options, status: { updateRevision: "v2" } });
    expect(again.observe().state.template).toBe("newer");
  });
});

describe("a DaemonSet", () => {
  const limit = (maxUnavailable) => ({ spec: { updateStrategy: { rollingUpdate: { maxUnavailable } } } });

  test("loses unready pods first, then strays, then the cheaper, then the newer", () => {
    const { settle, changePod } = scene(DAEMON_SET, ["v1", "v3", "v1 unready", "v1", "v1"], limit("100%"));
    changePod(
      0,
      ({ metadata }) => (metadata.annotations = { "controller.kubernetes.io/pod-deletion-cost": "-1" }),
    );
    expect(settle(release(4)).evicted).toEqual(["web-2", "web-1", "web-0", "web-4"]);
  });

  test.for([
    ["a percentage rounds down", ["v1", "v1", "v1", "v1", "v1"], "50%", 5, 2],
    ["one may always go", ["v1", "v1"], 0, 2, 1],
    ["an unready new pod uses the limit", ["v1", "v1", "v2 unready"], 1, 3, 0],
    ["a node without a pod counts towards the step", ["v1", "v1", ""], 3, 1, 0],
  ])("%s", ([, pods, maxUnavailable, wanted, evictions]) => {
    expect(scene(DAEMON_SET, pods, limit(maxUnavailable)).settle(release(wanted)).evicted).toHaveLength(
      evictions,
    );
  });

  test("takes no pod more for one that has outlasted its node", () => {
    const { settle } = scene(DAEMON_SET, ["v1", "v1", "v2"], { status: { desiredNumberScheduled: 2 } });
    expect(settle(release(1)).evicted).toEqual([]);
  });

  test("waits for minReadySeconds", () => {
    const maturing = (numberAvailable) => ({ spec: { minReadySeconds: 30 }, status: { numberAvailable } });
    expect(scene(DAEMON_SET, ["v1", "v2"], maturing(1)).settle(release(2)).evicted).toEqual([]);
    expect(scene(DAEMON_SET, ["v1", "v2"], maturing(2)).settle(release(2)).evicted).toEqual(["web-0"]);
  });
});

describe("an abort that cannot bring stable pods back", () => {
  test.each([
    ["without the stable template", ["v2", "v2"], { status: { currentRevision: "v2" } }],
    ["of a release with no new revision", ["v1", "v1"], { target: { revision: "v1" } }],
  ])("%s says so, evicts nothing and can be let go", (_, pods, options) => {
    const { cluster, settle, observe } = scene(STATEFUL_SET, pods, options);
    cluster.delete({ apiVersion: "apps/v1", kind: "ControllerRevision", namespace: "shop", name: "v1" });
    const goal = { action: "revert", keep: KEEP };
    expect(settle(goal)).toEqual({ partition: 32767, evicted: [] });
    expect(observe().converge(goal).pending).toMatch(/cannot be taken back/);
    expect(observe({ abandoned: true }).state.updated.pods).toBe(0);
  });
});

test("an aborted StatefulSet that was scaled to 0 gets its stable template back", () => {
  const options = { status: { currentRevision: "v2" }, target: { stableTemplate: template("v1") } };
  const { settle, live } = scene(STATEFUL_SET, [], options);
  settle({ action: "revert", keep: KEEP });
  expect(live().spec.template).toEqual(template("v1"));
});

test("a parked StatefulSet gets the stable template, and is handed back with it", () => {
  const { cluster, settle, observe, live } = scene(STATEFUL_SET, ["v1", "v1"]);
  settle(release(1));
  for (const write of observe().park().writes) cluster.apply(write);
  expect(live().metadata.annotations ?? {}).toEqual({});
  expect(live().spec.updateStrategy?.rollingUpdate?.partition).toBeUndefined();
  expect(live().spec.template).toEqual(template("v1"));
});
