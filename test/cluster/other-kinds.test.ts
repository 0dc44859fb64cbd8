import {
  BATCH_RELEASE,
  DEPLOYMENT,
  INGRESS,
  RELEASE,
  ROLLOUT,
  ROLLOUT_HISTORY,
  TRAFFIC_ROUTING,
} from "../../src/core/kinds.ts";
import { CONTROL_INFO, TRAFFIC_ROUTING_NAME } from "../../src/core/kruise-keys.ts";
import type { TestApp } from "../support/cluster/app.ts";
import { consistently, eventually, expect, test } from "../support/cluster/fixtures.ts";
import {
  ended,
  handedBack,
  install,
  NO_DRAIN,
  pausedAt,
  runs,
  says,
  statusIs,
} from "../support/cluster/releases.ts";

function batchRelease(name: string, rollingStyle: string) {
  const batches = [1, "50%", "100%"].map((canaryReplicas) => ({ canaryReplicas }));
  const releasePlan = { rollingStyle, batches, batchPartition: 0, finalizingPolicy: "WaitResume" };
  return {
    ...BATCH_RELEASE,
    metadata: { name },
    spec: { workloadRef: { ...DEPLOYMENT, name: "shop" }, releasePlan },
  };
}

async function heldAtV2(app: TestApp) {
  await app.apply(app.deployment({ podAnnotations: NO_DRAIN }));
  await app.available();
  await app.patch(DEPLOYMENT, { spec: { paused: true } });
  await app.setVersion("v2");
}

const ready = (currentBatch: number) => ({
  phase: "Progressing",
  canaryStatus: { currentBatch, batchState: "Ready" },
});
const allow = (app: TestApp, batchPartition: number | null) =>
  app.patch(BATCH_RELEASE, { spec: { releasePlan: { batchPartition } } });

test.for(["Partition", "Canary"])(
  "a BatchRelease in %s style goes as far as batchPartition, and finishes without it",
  async (style, { app }) => {
    await heldAtV2(app);
    await app.apply(batchRelease("shop", style));
    await statusIs(app, BATCH_RELEASE, ready(0));
    expect((await app.versions()).v2).toBe(1);
    await allow(app, 1);
    await statusIs(app, BATCH_RELEASE, ready(1));
    expect((await app.versions()).v2).toBe(2);

    await app.setVersion("v3");
    await statusIs(app, BATCH_RELEASE, { message: expect.stringMatching(/newer revision/) });
    expect(await app.versions()).not.toHaveProperty("v3");
    await app.setVersion("v2");
    await allow(app, null);
    await statusIs(app, BATCH_RELEASE, { phase: "Completed" });
    await runs(app, { v2: 4 });
    await app.delete(BATCH_RELEASE);
    await handedBack(app);
    await eventually(async () => expect(await app.list(RELEASE)).toEqual([]));
  },
);

test("a second BatchRelease waits for the first, and goes on from where that was deleted", async ({
  app,
}) => {
  await heldAtV2(app);
  await app.apply(batchRelease("shop", "Partition"));
  await statusIs(app, BATCH_RELEASE, ready(0));
  await app.apply(batchRelease("second", "Partition"));
  await statusIs(
    app,
    BATCH_RELEASE,
    { message: expect.stringMatching(/belongs to BatchRelease shop/) },
    "second",
  );
  await app.delete(BATCH_RELEASE);
  await statusIs(app, BATCH_RELEASE, ready(0), "second");
  expect((await app.get(DEPLOYMENT)).metadata.annotations[CONTROL_INFO]).toContain('"second"');
  await consistently(async () => expect(await app.versions()).toEqual({ v1: 3, v2: 1 }), { duration: 1500 });
});

test("a TrafficRouting is in force from the first of its Rollouts to the last", async ({ app }) => {
  const cart = app.sibling("cart");
  const options = { style: "partition", replicas: 2, steps: [{ replicas: 1 }] } satisfies Parameters<
    typeof install
  >[1];
  await install(app, options, ({ rollout }) => (rollout.spec.strategy.canary.trafficRoutingRef = "shop"));
  await install(
    cart,
    options,
    ({ rollout }) => (rollout.metadata.annotations = { [TRAFFIC_ROUTING_NAME]: "shop" }),
  );
  await app.setVersion("v2");
  await says(app, /TrafficRouting shop does not exist/);

  const strategy = { matches: [{ headers: [{ name: "x-canary", value: "yes" }] }] };
  await app.apply({
    ...TRAFFIC_ROUTING,
    metadata: { name: "shop" },
    spec: { objectRef: [{ service: "shop", ingress: { name: "shop" } }], strategy },
  });
  await says(app, /TrafficRouting shop: Service shop does not exist/);
  await app.apply(app.service(), app.ingress());
  await cart.setVersion("v2");
  await Promise.all([app.step(1), cart.step(1)]);
  expect((await app.get(INGRESS, "shop-canary")).metadata.annotations).toMatchObject({
    "nginx.ingress.kubernetes.io/canary-by-header": "x-canary",
  });

  await app.approve();
  await app.phase("Healthy");
  expect(await app.find(INGRESS, "shop-canary")).toBeDefined();
  await cart.approve();
  await cart.phase("Healthy");
  expect(await app.find(INGRESS, "shop-canary")).toBeUndefined();
  await statusIs(app, TRAFFIC_ROUTING, { phase: "Healthy" });
  await app.delete(TRAFFIC_ROUTING);
  await eventually(async () => expect(await app.find(TRAFFIC_ROUTING)).toBeUndefined());
});

test("RolloutHistory records each release, up to the limit, and outlives the Rollout", async ({
  ownCluster,
}) => {
  const cluster = await ownCluster({ gateway: false });
  const { app } = cluster;
  await cluster.startController({ args: ["--feature-gates=RolloutHistory=true", "--history-limit=2"] });
  const steps = [{ replicas: 1, traffic: "20%" }, { replicas: "100%" }];
  await install(app, {
    style: "partition",
    traffic: "ingress",
    gracePeriodSeconds: 1,
    replicas: 3,
    podAnnotations: NO_DRAIN,
    steps,
  });
  for (const sequence of [1, 2, 3]) {
    await app.patch(DEPLOYMENT, {
      metadata: { labels: { "rollouts.kruise.io/rollout-id": `r${sequence}` } },
    });
    await app.setVersion(`v${sequence + 1}`);
    await pausedAt(app, 1, sequence);
    await app.approve();
    await ended(app, "Promoted", sequence);
  }
  expect((await app.list(RELEASE)).length).toBeLessThanOrEqual(3);
  await app.delete(ROLLOUT);
  await eventually(async () => expect(await app.find(ROLLOUT)).toBeUndefined());

  const histories = await app.list(ROLLOUT_HISTORY);
  expect(new Set(histories.map(({ spec }) => spec.rollout.rolloutID))).toEqual(new Set(["r2", "r3"]));
  const { spec, status } = histories.find((history) => history.spec.rollout.rolloutID === "r3");
  expect(spec).toMatchObject({
    rollout: { name: "shop", data: { objectRef: { workloadRef: { name: "shop" } } } },
    workload: { kind: "Deployment", data: { replicas: 3 } },
    service: { name: "shop", data: { selector: { app: "shop" } } },
    trafficRouting: { ingress: { name: "shop", data: { ingressClassName: "nginx" } } },
  });
  expect([status.phase, ...status.canarySteps.map(({ pods }) => pods.length)]).toEqual(["completed", 1, 2]);
});
