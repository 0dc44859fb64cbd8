import { DEPLOYMENT, RELEASE, REPLICA_SET, ROLLOUT, SERVICE } from "../../src/core/kinds.ts";
import { ORIGINAL_DEPLOYMENT_STRATEGY } from "../../src/core/kruise-keys.ts";
import type { TestApp } from "../support/cluster/app.ts";
import {
  approve,
  autoscaler,
  AUTOSCALER,
  blueGreen,
  expectHandedBack,
  scaledName,
} from "../support/cluster/blue-green.ts";
import { consistently, eventually, expect, shareOf, test } from "../support/cluster/fixtures.ts";
import { command, LEFT_HELD, runsReady, says, serves } from "../support/cluster/releases.ts";

const HALF_THEN_ALL = [{ replicas: "50%" }, { replicas: "100%" }];

/** Runs v1 under a Rollout, and returns the Deployment's spec as the API server stored it. */
async function install(app: TestApp, steps: object[], options = {}) {
  await app.apply(
    app.deployment(options),
    app.service(),
    app.ingress(),
    autoscaler(app),
    blueGreen(app, steps),
  );
  await app.available();
  await app.phase("Healthy");
  return (await app.get(DEPLOYMENT)).spec;
}

async function pauseAtFirstStep(app: TestApp, steps: object[], options = {}) {
  const spec = await install(app, steps, options);
  await app.setVersion("v2");
  await app.step(1);
  return spec;
}

async function expectRestored(app: TestApp, spec, staying: string[] = []) {
  await expectHandedBack(app, [DEPLOYMENT, REPLICA_SET, SERVICE], staying);
  expect((await app.get(DEPLOYMENT)).spec).toEqual({ ...spec, template: expect.anything() });
  await eventually(async () => {
    for (const set of await app.list(REPLICA_SET))
      expect(set.spec.minReadySeconds).toBe(spec.minReadySeconds);
  });
}

const succeeded = ({ status }) => status.conditions.find(({ type }) => type === "Succeeded")?.status;

test("blue-green moves traffic step by step, and drops no request", async ({ app }) => {
  const steps = [
    { replicas: "50%", traffic: "0%" },
    { replicas: "100%", traffic: "50%" },
  ];
  const spec = await install(app, steps, { replicas: 3 });
  await app.serving("v1");
  const load = app.load();
  await app.setVersion("v2");

  await app.step(1);
  const deployment = await app.get(DEPLOYMENT);
  expect(deployment.status).toMatchObject({ updatedReplicas: 2, readyReplicas: 5, unavailableReplicas: 5 });
  expect(deployment.spec).toMatchObject({
    minReadySeconds: 2147483646,
    progressDeadlineSeconds: 2147483647,
    strategy: { rollingUpdate: { maxSurge: "50%", maxUnavailable: 0 } },
  });
  expect(deployment.metadata.annotations[ORIGINAL_DEPLOYMENT_STRATEGY]).toBe(
    '{"maxUnavailable":0,"maxSurge":"25%","progressDeadlineSeconds":600}',
  );
  expect(await scaledName(app)).toBe("shop-DisableByRollout");
  expect(Object.keys(load.tally().versions)).toEqual(["v1"]);

  await approve(app);
  await app.step(2);
  expect(await app.versions({ ready: true })).toEqual({ v1: 3, v2: 3 });
  await eventually(async () => expect(shareOf(await app.sample(100), "v2")).toBeCloseTo(50, -1));

  await approve(app);
  expect(succeeded(await app.phase("Healthy"))).toBe("True");
  expect(await app.versions()).toEqual({ v2: 3 });
  await expectRestored(app, spec);
  expect((await load.stop()).failures).toEqual([]);
});

test("a newer revision gets no pod, and a rollback drops no request and no stable pod", async ({ app }) => {
  const spec = await install(app, [{ replicas: "100%", traffic: "100%" }], { replicas: 2 });
  const names = async () => (await app.pods()).map(({ metadata }) => metadata.name);
  const stablePods = await names();
  await app.serving("v1");
  const load = app.load();
  await app.setVersion("v2");
  await app.step(1);
  await app.serving("v2");

  await app.setVersion("v3");
  await says(app, /roll back/);
  await consistently(async () => expect(await app.versions()).toEqual({ v1: 2, v2: 2 }), { duration: 1000 });

  await app.setVersion("v1");
  expect(succeeded(await app.phase("Healthy"))).toBe("False");
  expect(await names()).toEqual(stablePods);
  expect(await app.list(REPLICA_SET)).toHaveLength(1);
  await expectRestored(app, spec);
  expect((await load.stop()).failures).toEqual([]);
});

test("in the last pause, an approval finishes the release, and a newer revision begins from it", async ({
  app,
}) => {
  const spec = await pauseAtFirstStep(app, [{ replicas: "100%", traffic: "100%" }], { replicas: 2 });
  await serves(app, "v2", 100);
  const load = app.load();
  await app.setVersion("v3");
  await says(app, /newer revision/);

  await approve(app);
  await runsReady(app, { v2: 2, v3: 2 });
  await serves(app, "v3", 100);
  expect((await app.get(RELEASE, "shop-1")).status.progress.outcome).toBe("Promoted");
  await app.setVersion("v2");
  await runsReady(app, { v2: 2 });
  await app.phase("Healthy");
  await expectRestored(app, spec);
  const answers = await load.stop();
  expect([answers.failures, shareOf(answers, "v1")]).toEqual([[], 0]);
});

test("going back to the revision under release resumes its steps", async ({ app }) => {
  await pauseAtFirstStep(app, HALF_THEN_ALL, { replicas: 2 });
  await app.setVersion("v3");
  await says(app, /roll back/);
  await app.setVersion("v2");
  await says(app, /approval/);
  await approve(app);
  await app.step(2);
  expect(await app.versions()).toEqual({ v1: 2, v2: 2 });
});

test("scaling keeps the stable revision full and the new one at its step", async ({ app }) => {
  await pauseAtFirstStep(app, [{ replicas: 1 }, { replicas: "50%" }, { replicas: 4 }], { replicas: 2 });
  const scale = async (replicas: number, v2: number) => {
    await app.patch(DEPLOYMENT, { spec: { replicas } });
    await runsReady(app, { v1: replicas, v2 });
  };
  // By itself, Kubernetes would make these 5 and 2.
  await scale(6, 1);
  await approve(app);
  await app.step(2);
  await scale(3, 2);
  await approve(app);
  await app.step(3);
  await runsReady(app, { v1: 3, v2: 3 });
  await scale(5, 4);
});

test("a jump back takes no pod away", async ({ app }) => {
  await pauseAtFirstStep(app, HALF_THEN_ALL, { replicas: 2 });
  await approve(app);
  await app.step(2);
  await app.patch(ROLLOUT, { status: { blueGreenStatus: { nextStepIndex: 1 } } }, { subresource: "status" });
  await app.step(1);
  await consistently(async () => expect(await app.versions()).toEqual({ v1: 2, v2: 2 }), { duration: 1000 });
});

test("an interrupted update gives way to the stable revision before the surge", async ({ app }) => {
  await app.apply(app.deployment({ replicas: 3 }));
  await app.available();
  await app.setVersion("v2-unready");
  await eventually(async () => expect(await app.versions()).toEqual({ v1: 3, "v2-unready": 1 }));
  await app.apply(blueGreen(app, HALF_THEN_ALL));
  await app.phase("Healthy");
  await app.setVersion("v3");
  await app.step(1);
  expect(await app.versions()).toEqual({ v1: 3, v3: 2 });
});

test("disabling the Rollout finishes the release with the user's Recreate strategy", async ({ app }) => {
  const spec = await pauseAtFirstStep(app, HALF_THEN_ALL, {
    replicas: 2,
    strategy: { type: "Recreate" },
    minReadySeconds: 1,
  });
  expect(await app.versions()).toEqual({ v1: 2, v2: 1 });
  await app.patch(ROLLOUT, { spec: { disabled: true } });
  await app.phase("Disabled");
  await expectRestored(app, spec);
  await runsReady(app, { v2: 2 });
});

test("deleting the Rollout takes the release back, and drops no request", async ({ app }) => {
  const spec = await pauseAtFirstStep(app, [{ replicas: "50%", traffic: "50%" }], { replicas: 2 });
  await app.serving("v2");
  const load = app.load();
  await app.delete(ROLLOUT);
  await eventually(async () => expect(await app.find(ROLLOUT)).toBeUndefined());
  await expectRestored(app, { ...spec, paused: true }, LEFT_HELD);
  await runsReady(app, { v1: 2 });
  expect((await load.stop()).failures).toEqual([]);
});

test("deleting the Deployment hands its autoscaler back", async ({ app }) => {
  await pauseAtFirstStep(app, HALF_THEN_ALL, { replicas: 1 });
  expect(await scaledName(app)).toBe("shop-DisableByRollout");
  await app.delete(DEPLOYMENT);
  await eventually(() => expectHandedBack(app));
});

test("an autoscaler of another workload, or with a controller, is left running", async ({ app }) => {
  await install(app, HALF_THEN_ALL, { replicas: 1 });
  const { metadata } = await app.get(SERVICE);
  const ownerReferences = [{ ...SERVICE, name: metadata.name, uid: metadata.uid, controller: true }];
  await app.patch(AUTOSCALER, { metadata: { ownerReferences } });
  const other = app.sibling("other");
  await app.apply(autoscaler(other));
  await app.setVersion("v2");
  await app.step(1);
  expect([await scaledName(app), await scaledName(other)]).toEqual(["shop", "other"]);
});

test("manifests applied in mid-release conflict with nothing, and their settings apply afterwards", async ({
  app,
  kubectl,
}) => {
  const apply = async (options) => {
    const list = {
      apiVersion: "v1",
      kind: "List",
      items: [app.deployment({ replicas: 2, ...options }), autoscaler(app)],
    };
    const outcome = await kubectl.run(
      ["apply", "--server-side", "--field-manager=test", "--filename=-"],
      list,
    );
    expect(outcome).toMatchObject({ code: 0, stderr: "" });
  };
  const spec = await install(app, HALF_THEN_ALL, { replicas: 2 });
  await apply({ version: "v2" });
  await app.step(1);

  const strategy = { type: "RollingUpdate", rollingUpdate: { maxSurge: 2, maxUnavailable: 1 } };
  await apply({ version: "v2", strategy, minReadySeconds: 1 });
  await eventually(async () => expect(await scaledName(app)).toBe("shop-DisableByRollout"));
  await consistently(async () => expect(await app.versions()).toEqual({ v1: 2, v2: 1 }), { duration: 1000 });

  await approve(app);
  await app.step(2);
  await approve(app);
  await app.phase("Healthy");
  await expectRestored(app, { ...spec, strategy, minReadySeconds: 1 });
  await apply({ version: "v2" });
  expect((await app.get(DEPLOYMENT)).spec.strategy).toEqual(spec.strategy);
});

test("an abort drops no request, and afterwards only the stable revision grows", async ({ app }) => {
  const spec = await pauseAtFirstStep(app, [{ replicas: "100%", traffic: "50%" }], { replicas: 2 });
  await app.serving("v2");
  const load = app.load();
  await command(app, { abort: {} });
  await says(app, /waiting for a retry/);
  expect((await load.stop()).failures).toEqual([]);
  expect(await app.versions()).toEqual({ v1: 2 });
  expect(await app.list(REPLICA_SET)).toHaveLength(1);
  expect(await scaledName(app)).toBe("shop");
  await eventually(async () => expect((await app.get(DEPLOYMENT)).status.availableReplicas).toBe(2));

  await app.apply(app.deployment({ version: "v2", replicas: 0 }));
  await runsReady(app, {});
  await app.apply(app.deployment({ version: "v2", replicas: 3 }));
  await runsReady(app, { v1: 3 });

  await app.delete(ROLLOUT);
  await eventually(async () => expect(await app.find(ROLLOUT)).toBeUndefined());
  await expectRestored(app, { ...spec, replicas: 3, paused: true }, LEFT_HELD);
  expect(await app.versions()).toEqual({ v1: 3 });
});

test("after an abort, a retry or a newer revision starts at the first step", async ({ app }) => {
  await pauseAtFirstStep(app, HALF_THEN_ALL, { replicas: 2 });
  await approve(app);
  await app.step(2);
  await command(app, { abort: {} });
  await says(app, /waiting for a retry/);
  await command(app, { retry: {} });
  await app.step(1);
  expect(await app.versions()).toEqual({ v1: 2, v2: 1 });
  expect(await scaledName(app)).toBe("shop-DisableByRollout");

  await command(app, { abort: {} });
  await says(app, /Aborted/);
  await app.setVersion("v3");
  await app.step(1);
  await runsReady(app, { v1: 2, v3: 1 });
});

test("an abort lets a waiting revision start, once the rejected one has lost its traffic", async ({
  app,
}) => {
  await pauseAtFirstStep(app, [{ replicas: "100%", traffic: "50%" }], { replicas: 2 });
  await app.serving("v2");
  const load = app.load();
  await app.setVersion("v3");
  await says(app, /roll back/);
  await command(app, { abort: {} });
  await app.serving("v3");
  expect(await app.versions()).toEqual({ v1: 2, v3: 2 });
  expect((await load.stop()).failures).toEqual([]);
});
