import jsonPatch from "fast-json-patch";
import { describe, expect, test } from "vitest";
import { findOwner } from "../../../src/apis/owners.ts";
import { ROLLOUT_GUARD } from "../../../src/core/kinds.ts";
import { ROLLBACK_IN_BATCH } from "../../../src/core/kruise-keys.ts";
import { ingress, rollout } from "../../../src/playground/manifests.ts";
import { endedMessage } from "../../../src/release/messages.ts";
import { undoing } from "../../../src/tools/client/undo.ts";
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

function undo(shop: LabelledShop, asked = {}) {
  const { writes } = undoing(findOwner(shop.cluster, SHOP), shop.cluster, { by: "ada", ...asked });
  return shop.update((draft) =>
    jsonPatch.applyPatch(
      draft,
      writes.flatMap((write: any) => write.operations),
    ),
  );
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

  test.for([0, 4, 6])("%i s into a promotion", (seconds) => {
    const shop = new LabelledShop(options).approve("v2");
    shop.until(() => shop.phase === "Finishing").wait(seconds * 1000);
    expectBack(shop.apply("v1"));
    expect(shop.fewestReady).toBe(leastReady);
    expectSteps(shop.apply("v2"));
  });

  test.for([1, 4])("%i s into a promotion whose pods then fail", (seconds) => {
    const shop = new LabelledShop(options).approve("v2");
    shop.until(() => shop.release.status.progress.outcome).wait(seconds * 1000);
    expectBack(shop.break("v2").wait().apply("v1"));
  });

  test("to a promoted revision that a newer one has overtaken", () => {
    const shop = new LabelledShop(options).approve("v2");
    shop.until(() => shop.release.status.progress.handBack);
    expectBack(shop.apply("v3").wait().apply("v2"), "v2");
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

  test("in the middle of a later release, which is paused", () => {
    const shop = new LabelledShop(options).promote("v2").apply("v3").wait();
    expect(shop.command({ pause: {} }).wait().phase).toBe("Paused");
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

test.for(SHAPES.slice(0, 4))("a route that cannot be steered holds no return, with %s", ([, options]) => {
  const shop = new LabelledShop(options).promote("v2");
  shop.cluster.add({ ...ingress(SHOP), spec: { ...ingress(SHOP).spec, ingressClassName: "unknown" } });
  expectBack(shop.break("v2").apply("v1"));
  expect(shop.apply("v3").wait().phase).toBe("Held");
});

test("a return takes the steps that a hook names, with no wait", () => {
  const shop = new LabelledShop().promote("v2");
  shop.cluster.add(
    guard({ hooks: [{ name: "smoke", when: "AfterStep", steps: [2], http: { url: "http://smoke" } }] }),
  );
  const { message, progress } = shop.apply("v1").wait().release.status;
  expect([progress.step, progress.waiver.skipsSteps, message]).toEqual([
    2,
    undefined,
    expect.stringMatching(/smoke/),
  ]);
});

test("undo puts the stable template back while a missing policy lets no release begin", () => {
  const shop = new LabelledShop();
  shop.cluster.delete(shop.policyRef);
  expect(shop.apply("v2").wait().release).toBeUndefined();
  expectBack(undo(shop));
});

describe.for<[string, object]>([
  ["a canary", { style: "canary", traffic: "gateway" }],
  ["batches", { style: "partition" }],
])("under a Rollout with %s", ([, options]) => {
  const promoted = () =>
    new LabelledShop({
      rollout: rollout(SHOP, { steps: [{ replicas: 1, traffic: "20%" }], ...options }),
    }).promote("v2");

  test("only an approver's undo is a return", () => {
    const shop = promoted();
    expectBack(undo(shop, { approves: true }));
    expect([shop.release.status.log, shop.fewestReady]).toMatchObject([[{ command: "undo", by: "ada" }], 4]);
    expectSteps(undo(shop, { approves: true }));
    expectSteps(undo(promoted()));
    expectSteps(promoted().apply("v1"));
  });

  test("a restart takes the steps", () => expectSteps(promoted().restart()));
});

test("an approver's undo skips the batches of a rollback in batches", () => {
  const batches = rollout(SHOP, { steps: [{ replicas: 1 }, { replicas: 3 }], style: "partition" });
  batches.metadata.annotations = { [ROLLBACK_IN_BATCH]: "true" };
  Object.assign(batches.spec.workloadRef, { kind: "StatefulSet" });
  const shop = new LabelledShop({ kind: "StatefulSet", rollout: batches }).approve("v2").wait();
  expect(shop.versions).toEqual({ v1: 1, v2: 3 });
  expectBack(undo(shop, { approves: true }));
});

test("a missing guard holds no return", () => {
  const shop = new LabelledShop().promote("v2");
  shop.cluster.update<any>(shop.policyRef, ({ spec }) => (spec.requiredGuards = ["slo"]));
  expectBack(shop.apply("v1"));
});

test("in blue-green, a second restart takes the place of the first", () => {
  const shop = new LabelledShop({ policy: { style: "BlueGreen" } }).restart();
  expectBack(shop.until(() => shop.versions.v1 > 4).restart());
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
