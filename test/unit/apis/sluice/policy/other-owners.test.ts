// An owner of another API, and a workload that a cluster policy selects.
import { expect, test } from "vitest";
import { BATCH_RELEASE, CLUSTER_ROLLOUT_POLICY, RELEASE, ROLLOUT } from "../../../../../src/core/kinds.ts";
import { KUSIONSTACK_ROLLOUT } from "../../../../../src/core/kusionstack-keys.ts";
import { refOf } from "../../../../../src/core/objects.ts";
import { rollout } from "../../../../../src/playground/manifests.ts";
import { HandoverWorld } from "../../../../support/memory/handover-world.ts";
import { KusionStackWorld } from "../../../../support/memory/kusionstack-world.ts";
import { LabelledShop, SHOP } from "../../../../support/memory/labelled-shop.ts";

const COMPANY = {
  ...CLUSTER_ROLLOUT_POLICY,
  metadata: { name: "company" },
  spec: { namespaceSelector: {}, steps: [{ pods: 1, approval: true }] },
};
const OUTRANKED = /ClusterRolloutPolicy company selects \w+ [\w-]+, and nothing else may release it/;

test("a Handover moves no pod", () => {
  const it = HandoverWorld.atV2();
  it.cluster.add(COMPANY);
  it.ask({ target: "web-v3", sourceName: "web-v2", batches: [{ replicas: "100%" }] });
  expect(it.status().message).toMatch(OUTRANKED);
  expect(it.versions).toEqual({ v2: 10 });
});

test("KusionStack's Rollout and a BatchRelease release nothing", () => {
  const world = new KusionStackWorld();
  world.cluster.add(COMPANY);
  world.addWorkload("a", 2);
  world.addRollout({ batch: { batches: [{ replicas: "100%" }] } });
  const releasePlan = { batches: [{ canaryReplicas: "100%" }], batchPartition: 0 };
  world.add(BATCH_RELEASE, "shop", { spec: { workloadRef: { ...world.kind, name: "a" }, releasePlan } });
  world.rest();
  for (const kind of [KUSIONSTACK_ROLLOUT, BATCH_RELEASE])
    expect(JSON.stringify(world.get(kind).status)).toMatch(OUTRANKED);
  expect(world.cluster.list(RELEASE)).toEqual([]);
});

/** A Rollout's release waits at its step when the policy is created. */
function overtaken() {
  const shop = new LabelledShop({ rollout: rollout(SHOP, { steps: [{ replicas: 2 }] }) });
  shop.apply("v2").wait();
  shop.cluster.add(COMPANY);
  return shop.wait();
}

test("a Rollout finishes the release that it has begun, and begins no other", () => {
  const shop = overtaken()
    .command({ approve: { step: 1 } })
    .wait();
  expect([shop.phase, shop.versions]).toEqual(["Promoted", { v2: 4 }]);
  shop.apply("v3").wait();
  expect(shop.versions).toEqual({ v2: 4 });
  expect(shop.cluster.list<any>(ROLLOUT)[0].status.message).toMatch(OUTRANKED);
});

test("a newer revision cannot ride on that release, not even by a retry", () => {
  const shop = overtaken().apply("v3").wait();
  expect(shop.release.status.progress.rejection).toMatch(OUTRANKED);
  shop.command({ retry: {} }).wait();
  expect([shop.phase, shop.versions]).toEqual(["Aborted", { v1: 4 }]);
  shop.cluster.delete(refOf(shop.cluster.list(ROLLOUT)[0]));
  expect(shop.wait().cluster.list(ROLLOUT)).toEqual([]);
  expect(shop.versions).toEqual({ v1: 4 });
});
