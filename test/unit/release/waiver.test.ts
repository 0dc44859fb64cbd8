import { describe, expect, test } from "vitest";
import { ROLLOUT_GUARD } from "../../../src/core/kinds.ts";
import { endedMessage } from "../../../src/release/messages.ts";
import { LabelledShop, MINUTE, SHOP, type ShopOptions } from "../../support/memory/labelled-shop.ts";

const DAY = 24 * 60 * MINUTE;

const SHAPES: [string, ShopOptions, number][] = [
  ["a canary", {}, 4],
  ["batches", { policy: { style: "Partition" } }, 4],
  ["blue-green", { policy: { style: "BlueGreen" } }, 4],
  ["a StatefulSet", { kind: "StatefulSet" }, 3],
  ["a DaemonSet", { kind: "DaemonSet" }, 3],
];

const guard = (spec) => ({
  ...ROLLOUT_GUARD,
  metadata: { namespace: SHOP.namespace, name: "slo" },
  spec: { rollouts: [SHOP.name], ...spec },
});

/** Two minutes are far less than the policy's pause, and nobody approves. */
function expectBack(shop: LabelledShop, version = "v1") {
  shop.wait(2 * MINUTE);
  expect([shop.versions, shop.release.status.message]).toEqual([{ [version]: 4 }, undefined]);
  expect(shop.release.status.progress.endedAt).toBeDefined();
  expect(endedMessage(shop.release)).not.toMatch(/passed/);
}

function expectSteps(shop: LabelledShop) {
  expect([shop.wait().phase, shop.release.status.progress.waiver]).toEqual(["AwaitingApproval", undefined]);
}

describe.for(SHAPES)("with %s, a return waits for nobody", ([, options, leastReady]) => {
  test("after a promotion, and says so", () => {
    const shop = new LabelledShop(options).promote("v2");
    expectBack(shop.apply("v1"));
    expect(endedMessage(shop.release)).toMatch(
      /was promoted, but steps 1 to 2 were waived \(the revision was the stable one until 2030-\S+\)$/,
    );
    expect(shop.fewestReady).toBe(leastReady);
  });

  test.for([0, 2, 4, 6])("%i s into a promotion", (seconds) => {
    const shop = new LabelledShop(options).approve("v2");
    shop.until(() => shop.phase === "Finishing").wait(seconds * 1000);
    expectBack(shop.apply("v1"));
    expect(shop.fewestReady).toBe(leastReady);
    expectSteps(shop.apply("v2"));
  });

  test("while a promotion is watched", () => {
    const shop = new LabelledShop({ ...options, policy: { ...options.policy, guard: { watchFor: "1h" } } });
    shop.approve("v2").until(() => shop.phase === "Watching");
    expectBack(shop.wait().apply("v1"));
    expectSteps(shop.apply("v2"));
  });

  test("when every pod of the promoted revision fails", () => {
    expectBack(new LabelledShop(options).promote("v2").break("v2").wait().apply("v1"));
  });

  test("when the policy is missing", () => {
    const shop = new LabelledShop(options).promote("v2");
    shop.cluster.delete(shop.policyRef);
    expectBack(shop.apply("v1"));
  });

  test("with the time of a later restart", () => {
    expectBack(new LabelledShop(options).promote("v2").restart().wait().apply("v1"));
  });

  test("in mid-release, with the time of a restart", () => {
    const shop = new LabelledShop(options).restart().apply("v2").wait();
    expectBack(shop.apply("v1"));
    expect(shop.release.status.progress.waiver).toMatchObject({ of: "return", skipsSteps: true });
    expect(shop.fewestReady).toBe(leastReady);
  });

  test("in the middle of a later release", () => {
    const shop = new LabelledShop(options).promote("v2").apply("v3").wait();
    expectBack(shop.apply("v1"));
    expect(shop.fewestReady).toBe(leastReady);
  });

  test("and a restart takes its steps with no wait", () => {
    const shop = new LabelledShop(options);
    expectBack(shop.restart());
    expect(shop.release.status.progress.left).toEqual([{ from: 1, to: 2, how: "passed" }]);
    expect(endedMessage(shop.release)).toMatch(/pauses and approvals were waived \(it restarts the stable/);
    expect(shop.fewestReady).toBe(leastReady);
  });
});

test("a Recreate Deployment goes back with no approval, and never runs two versions", () => {
  const shop = new LabelledShop({ spec: { strategy: { type: "Recreate" } } }).promote("v2");
  let mostVersions = 0;
  shop.world.listen(() => (mostVersions = Math.max(mostVersions, Object.keys(shop.versions).length)));
  expectBack(shop.apply("v1"));
  expect(mostVersions).toBe(1);
});

test("a missing guard holds no return", () => {
  const shop = new LabelledShop().promote("v2");
  shop.cluster.update<any>(shop.policyRef, ({ spec }) => (spec.requiredGuards = ["slo"]));
  expectBack(shop.apply("v1"));
});

test("a missing guard holds a restart", () => {
  expect(new LabelledShop({ policy: { requiredGuards: ["slo"] } }).restart().wait().phase).toBe("Held");
});

test("the last stable revision comes back at any age, and an older one only within the window", () => {
  const old = () => new LabelledShop().promote("v2").promote("v3");
  expectBack(old().apply("v1"));
  expectBack(
    old()
      .wait(3 * DAY)
      .apply("v2"),
    "v2",
  );
  expectSteps(
    old()
      .wait(3 * DAY)
      .apply("v1"),
  );
});

describe("no waiver goes to", () => {
  test("a revision that a return has left, even after another promotion", () => {
    const shop = new LabelledShop().promote("v2").apply("v1").wait();
    expectSteps(shop.apply("v2"));
    expectSteps(shop.promote("v3").apply("v2"));
  });

  test("a revision that had every pod, and was never promoted", () => {
    const shop = new LabelledShop({ policy: { steps: [{ pods: "100%", approval: true }] } });
    expect(shop.apply("v2").wait().versions).toEqual({ v2: 4 });
    expectSteps(shop.promote("v3").apply("v2"));
  });

  test("a return that was aborted and retried", () => {
    const shop = new LabelledShop().promote("v2").apply("v1").wait(1000);
    expect(shop.command({ abort: {} }).wait().phase).toBe("Aborted");
    expectSteps(shop.command({ retry: {} }));
  });

  test("a restart of a template that is not approved", () => {
    expectSteps(new LabelledShop().apply("v2").wait().restart());
  });

  test.for(SHAPES.slice(0, 4))("a restart of a rejected template, with %s", ([, options]) => {
    const shop = new LabelledShop(options).apply("v2").wait().command({ abort: {} }).wait();
    expect([shop.restart().wait().phase, shop.versions]).toEqual(["Aborted", { v1: 4 }]);
  });

  test("a return outside the window that the policy gives, even if its style no longer fits", () => {
    const policy = { guard: { rollbackWindow: "0s" } };
    expectSteps(new LabelledShop({ policy }).promote("v2").apply("v1"));
    const shop = new LabelledShop({ kind: "StatefulSet", policy }).promote("v2");
    shop.cluster.update<any>(shop.policyRef, ({ spec }) => (spec.style = "BlueGreen"));
    expect([shop.apply("v1").wait().phase, shop.versions]).toEqual(["Held", { v2: 4 }]);
  });

  test("a return outside the window of any other guard", () => {
    const shop = new LabelledShop().promote("v2").wait(2 * MINUTE);
    shop.cluster.add(guard({ rollbackWindow: "1m" }));
    expectSteps(shop.apply("v1"));
  });
});
