// What users can do in mid-release, without traffic.
import { BATCH_RELEASE, DEPLOYMENT, RELEASE, ROLLOUT } from "../../src/core/kinds.ts";
import { ROLLOUT_BATCH_ID, ROLLOUT_ID } from "../../src/core/kruise-keys.ts";
import type { TestApp } from "../support/cluster/app.ts";
import { consistently, eventually, expect, test } from "../support/cluster/fixtures.ts";
import {
  ended,
  handedBack,
  install,
  pausedAt,
  runs,
  says,
  setSteps,
  STYLES,
} from "../support/cluster/releases.ts";

const stepsOf = (...amounts: (number | string)[]) => amounts.map((replicas) => ({ replicas }));
const newPods = async (app: TestApp) => (await app.versions()).v2 ?? 0;
const jump = (app: TestApp, nextStepIndex: number) =>
  app.patch(ROLLOUT, { status: { canaryStatus: { nextStepIndex } } }, { subresource: "status" });

test.for(STYLES)(
  "in %s style, percentages and counts in one plan give 5, 8 and 10 labelled pods",
  async (style, { app, kubectl }) => {
    await install(app, { style, replicas: 10, steps: stepsOf("50%", 8, "100%") });
    await app.patch(DEPLOYMENT, { metadata: { labels: { [ROLLOUT_ID]: "r1" } } });
    await app.setVersion("v2");
    await pausedAt(app, 1);
    expect(await newPods(app)).toBe(5);
    await app.approve();
    await pausedAt(app, 2);

    const batches = (await app.pods()).filter(({ metadata }) => metadata.labels?.[ROLLOUT_ID] === "r1");
    expect(
      batches
        .map(({ metadata }) => metadata.labels?.[ROLLOUT_BATCH_ID])
        .join("")
        .split("")
        .sort()
        .join(""),
    ).toBe("11111222");
    expect((await app.get(ROLLOUT)).status.canaryStatus).toMatchObject({
      canaryReplicas: 8,
      canaryReadyReplicas: 8,
      nextStepIndex: 3,
      observedRolloutID: "r1",
    });
    expect(await kubectl("get", "rollout")).toMatch(
      /STATUS +CANARY_STEP +CANARY_STATE +NEEDS +MESSAGE +AGE\nshop +Progressing +2 +StepPaused +Approval +Step 2 of 3: waiting for approval/,
    );
    await eventually(async () =>
      expect((await app.get(BATCH_RELEASE)).status.canaryStatus).toMatchObject({
        currentBatch: 1,
        batchState: "Ready",
      }),
    );

    await app.approve();
    await ended(app, "Promoted");
    await runs(app, { v2: 10 });
    await handedBack(app);
    await eventually(async () =>
      expect(await kubectl("events", "--for=rollout/shop")).toMatch(/Normal +Progressing.*passed every step/),
    );
  },
);

test("a jump goes forwards at once, and backwards without taking pods away", async ({ app }) => {
  await install(app, { style: "partition", steps: stepsOf(1, 2, 3, "100%") });
  await app.setVersion("v2");
  await pausedAt(app, 1);
  await jump(app, 3);
  await pausedAt(app, 3);
  await jump(app, 1);
  await pausedAt(app, 1);
  await says(app, /exceed the step by 2/);
  await jump(app, 9);
  await consistently(
    async () =>
      expect((await app.get(ROLLOUT)).status.canaryStatus).toMatchObject({
        currentStepIndex: 1,
        nextStepIndex: 9,
      }),
    { duration: 1500 },
  );
  expect(await newPods(app)).toBe(3);
});

test("a timed pause ends by itself, but not while the Rollout is paused", async ({ app }) => {
  const pause = (paused: boolean) => app.patch(ROLLOUT, { spec: { strategy: { paused } } });
  await install(app, { style: "partition", steps: stepsOf(1, 2) });
  await app.setVersion("v2");
  await pausedAt(app, 1);
  await pause(true);
  await setSteps(app, [
    { replicas: 1, pause: { duration: 2 } },
    { replicas: 2, pause: { duration: 2 } },
  ]);
  await says(app, /: paused/);
  await consistently(async () => expect(await newPods(app)).toBe(1));
  await pause(false);
  await ended(app, "Promoted");
  const [{ status }] = await app.list(RELEASE);
  expect(status.progress.endedAt - status.progress.stepState.since).toBeGreaterThanOrEqual(2000);
});

test("raising the paused step adds pods, and lowering it says why they stay", async ({ app }) => {
  await install(app, { style: "partition", replicas: 10, steps: stepsOf("30%", "100%") });
  await app.setVersion("v2");
  await pausedAt(app, 1);
  await setSteps(app, stepsOf("50%", "100%"));
  await runs(app, { v1: 5, v2: 5 });
  await setSteps(app, stepsOf("10%", "100%"));
  await says(
    app,
    /Step 1 of 2: waiting for approval; new pods exceed the step by 4, since pods already released stay/,
  );
  expect(await newPods(app)).toBe(5);
});

test("a template and its steps applied together, the workload first, follow the new steps", async ({
  app,
}) => {
  await install(app, { style: "partition", steps: stepsOf(1, "100%") });
  await app.setVersion("v2-slow");
  await setSteps(app, stepsOf(2, 3, "100%"));
  await pausedAt(app, 1);
  await runs(app, { v1: 2, "v2-slow": 2 });
  await says(app, /Step 1 of 3/);
});

test.for(STYLES)(
  "in %s style, scaling at a pause keeps the step's ratio",
  async (style, { app, kubectl }) => {
    await install(app, { style, steps: stepsOf("50%", "100%") });
    await app.setVersion("v2");
    await pausedAt(app, 1);
    await kubectl("scale", "deployment/shop", "--replicas=8");
    await runs(app, style === "canary" ? { v1: 8, v2: 4 } : { v1: 4, v2: 4 });
    await kubectl("scale", "deployment/shop", "--replicas=2");
    await runs(app, style === "canary" ? { v1: 2, v2: 4 } : { v1: 1, v2: 1 });
    await pausedAt(app, 1);
  },
);

test.for([
  { replicas: 1, amount: "10%", pods: 1, maxSurge: 1, maxUnavailable: 0 },
  { replicas: 3, amount: "50%", pods: 2, maxSurge: 0, maxUnavailable: 1 },
  { replicas: 101, amount: "99%", pods: 100, maxSurge: 25, maxUnavailable: 5 },
])(
  "$amount of $replicas replicas is $pods pods, within the limits",
  async ({ replicas, amount, pods, ...rollingUpdate }, { app, client }) => {
    await install(app, {
      style: "partition",
      replicas,
      steps: stepsOf(amount, "100%"),
      strategy: { rollingUpdate },
    });
    const query = { apiVersion: "v1", kind: "Pod", namespace: app.namespace };
    const { items, resourceVersion } = await client.list<any>(query);
    await app.setVersion("v2");
    await pausedAt(app, 1);
    expect(await newPods(app)).toBe(pods);

    // Every state that the pods went through, replayed from the watch.
    const live = new Map(items.map((pod) => [pod.metadata.name, pod]));
    const stop = new AbortController();
    for await (const { type, object } of client.watch(
      query,
      resourceVersion,
      stop.signal,
    ) as AsyncIterable<any>) {
      if (type === "BOOKMARK") continue;
      if (type === "DELETED" || object.metadata.deletionTimestamp) live.delete(object.metadata.name);
      else live.set(object.metadata.name, object);
      const ready = [...live.values()].filter(({ status }) =>
        status.conditions?.some((c) => c.type === "Ready" && c.status === "True"),
      );
      expect(ready.length).toBeGreaterThanOrEqual(replicas - rollingUpdate.maxUnavailable);
      expect(live.size).toBeLessThanOrEqual(replicas + Math.max(1, rollingUpdate.maxSurge));
      if (ready.filter(({ spec }) => spec.containers[0].image.endsWith("v2")).length === pods) break;
    }
    stop.abort();
  },
);

test.for(STYLES)(
  "in %s style, a restart never promotes the version under release",
  async (style, { app, kubectl }) => {
    await install(app, { style, steps: stepsOf(1, 2, "100%") });
    await app.setVersion("v2");
    await pausedAt(app, 1);
    await app.approve();
    await pausedAt(app, 2);
    // kubectl itself refuses to restart a paused Deployment; other tools write the annotation.
    expect((await kubectl.run(["rollout", "restart", "deployment/shop"])).stderr).toMatch(/paused/);
    await app.patch(DEPLOYMENT, {
      spec: { template: { metadata: { annotations: { "kubectl.kubernetes.io/restartedAt": "now" } } } },
    });
    await pausedAt(app, 1, 2);
    await runs(app, style === "canary" ? { v1: 4, v2: 1 } : { v1: 2, v2: 2 });
  },
);

test("an idle restart goes through the steps", async ({ app, kubectl }) => {
  await install(app, { style: "partition", steps: stepsOf(1, "100%") });
  await kubectl("rollout", "restart", "deployment/shop");
  await pausedAt(app, 1);
  expect((await app.get(ROLLOUT)).status.canaryStatus.canaryReplicas).toBe(1);
});

test.for(STYLES)(
  "in %s style, disabling finishes the release, and enabling holds updates again",
  async (style, { app }) => {
    await install(app, { style, steps: stepsOf(1, "100%") });
    await app.setVersion("v2");
    await pausedAt(app, 1);
    await app.patch(ROLLOUT, { spec: { disabled: true } });
    await app.phase("Disabled");
    await runs(app, { v2: 4 });
    await handedBack(app);
    await app.available();
    await app.patch(ROLLOUT, { spec: { disabled: false } });
    await app.phase("Healthy");
    await app.setVersion("v3");
    await pausedAt(app, 1, 2);
  },
);

test("a Release in a format that we do not know holds the release", async ({ app, kubectl }) => {
  await install(app, { style: "partition", steps: stepsOf(1, "100%") });
  const newer = {
    ...RELEASE,
    metadata: { namespace: app.namespace, name: "shop-7", labels: { "sluice.dev/owner": "shop" } },
    spec: {
      owner: { ...ROLLOUT, name: "shop", uid: "x" },
      sequence: 7,
      id: "x",
      plan: { stages: [] },
      targets: [
        {
          ...DEPLOYMENT,
          id: "shop",
          name: "shop",
          uid: "x",
          mechanism: "batches",
          revision: "a",
          stableRevision: "b",
        },
      ],
    },
    status: { stateVersion: 99, progress: { cursor: 1 } },
  };
  const asController = ["--as=sluice", "--as-group=system:masters"];
  expect(await kubectl.run([...asController, "create", "-f", "-"], newer)).toMatchObject({ code: 0 });
  await says(app, /shop-7 is stored in format 99/);
  await app.setVersion("v2");
  await consistently(async () => expect(await app.versions()).toEqual({ v1: 4 }), { duration: 1500 });
});
