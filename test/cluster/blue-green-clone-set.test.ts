import { UNAPPROVED } from "../../src/core/keys.ts";
import { POD, ROLLOUT, SERVICE } from "../../src/core/kinds.ts";
import type { TestApp } from "../support/cluster/app.ts";
import {
  approve,
  autoscaler,
  blueGreen,
  expectHandedBack,
  scaledName,
} from "../support/cluster/blue-green.ts";
import { consistently, eventually, expect, test } from "../support/cluster/fixtures.ts";
import { KINDS, manifestOf } from "../support/cluster/kinds.ts";
import { runKind } from "../support/stand-ins/kruise.ts";
import { command, runsReady, says } from "../support/cluster/releases.ts";

const HALF_THEN_ALL = [{ replicas: "50%" }, { replicas: "100%" }];
const CLONE_SET = KINDS.CloneSet;

const cloneSet = (app: TestApp, version: string, replicas: number) =>
  manifestOf(app, CLONE_SET, version, { traffic: true, spec: { replicas } });

/** Runs v1 under a Rollout, and returns the CloneSet's spec as the API server stored it. */
async function install({ workspace, defer }, steps: object[], replicas: number) {
  const app: TestApp = workspace.app;
  await runKind({ ...workspace, defer }, CLONE_SET);
  await app.apply(cloneSet(app, "v1", replicas), app.service(), app.ingress());
  await app.apply(autoscaler(app, CLONE_SET), blueGreen(app, steps, CLONE_SET));
  await eventually(async () => expect((await app.get(CLONE_SET)).status.readyReplicas).toBe(replicas));
  await app.phase("Healthy");
  return (await app.get(CLONE_SET)).spec;
}

async function expectRestored(app: TestApp, spec, staying: string[] = []) {
  await expectHandedBack(app, [CLONE_SET, SERVICE], staying);
  const { scaleStrategy, ...rest } = (await app.get(CLONE_SET)).spec;
  expect(scaleStrategy?.podsToDelete).toBeUndefined();
  expect(rest).toEqual({ ...spec, scaleStrategy: undefined, template: expect.anything() });
}

test("a CloneSet surges from half to all, and drops no request", async ({ app, workspace, defer }) => {
  const steps = [
    { replicas: "50%", traffic: "0%" },
    { replicas: "100%", traffic: "50%" },
  ];
  const spec = await install({ workspace, defer }, steps, 3);
  await app.serving("v1");
  const load = app.load();
  await app.apply(cloneSet(app, "v2", 3));
  await app.step(1);
  expect((await app.get(CLONE_SET)).status).toMatchObject({ replicas: 5, updatedReadyReplicas: 2 });
  expect(await scaledName(app)).toBe("shop-DisableByRollout");
  expect(Object.keys(load.tally().versions)).toEqual(["v1"]);

  await approve(app);
  await app.step(2);
  expect(await app.versions({ ready: true })).toEqual({ v1: 3, v2: 3 });
  await app.serving("v2");

  await approve(app);
  await app.phase("Healthy");
  expect(await app.versions()).toEqual({ v2: 3 });
  await expectRestored(app, spec);
  expect((await load.stop()).failures).toEqual([]);
});

test("a CloneSet gives a newer revision no pod, and rolls back to its stable pods", async ({
  app,
  workspace,
  defer,
}) => {
  const spec = await install({ workspace, defer }, [{ replicas: "100%", traffic: "100%" }], 2);
  const names = async () => (await app.pods()).map(({ metadata }) => metadata.name);
  const stablePods = await names();
  await app.serving("v1");
  const load = app.load();
  await app.apply(cloneSet(app, "v2", 2));
  await app.step(1);

  await app.apply(cloneSet(app, "v3", 2));
  await says(app, /roll back/);
  await consistently(async () => expect(await app.versions()).toEqual({ v1: 2, v2: 2 }), { duration: 1000 });

  await app.apply(cloneSet(app, "v1", 2));
  await app.phase("Healthy");
  expect(await names()).toEqual(stablePods);
  await expectRestored(app, spec);
  expect((await load.stop()).failures).toEqual([]);
});

test("a surging CloneSet scales, and replaces a lost pod with one of its revision", async ({
  app,
  workspace,
  defer,
}) => {
  await install({ workspace, defer }, HALF_THEN_ALL, 2);
  await app.apply(cloneSet(app, "v2", 2));
  await app.step(1);
  await app.apply(cloneSet(app, "v2", 4));
  await runsReady(app, { v1: 4, v2: 2 });
  await app.apply(cloneSet(app, "v2", 3));
  await runsReady(app, { v1: 3, v2: 2 });
  await approve(app);
  await app.step(2);

  for (const image of ["shop:v1", "shop:v2"]) {
    const pod = (await app.pods()).find(({ spec }) => spec?.containers[0]?.image === image);
    await app.delete(POD, pod?.metadata.name);
    await runsReady(app, { v1: 3, v2: 3 });
  }
});

test("disabling the Rollout lets the CloneSet finish", async ({ app, workspace, defer }) => {
  const spec = await install({ workspace, defer }, HALF_THEN_ALL, 2);
  await app.apply(cloneSet(app, "v2", 2));
  await app.step(1);
  await app.patch(ROLLOUT, { spec: { disabled: true } });
  await app.phase("Disabled");
  await expectRestored(app, spec);
  await runsReady(app, { v2: 2 });
});

test("an aborted CloneSet runs only stable pods, until a retry, and gets its template back without its Rollout", async ({
  app,
  workspace,
  defer,
}) => {
  const spec = await install({ workspace, defer }, HALF_THEN_ALL, 2);
  await app.apply(cloneSet(app, "v2", 2));
  await app.step(1);
  await command(app, { abort: {} });
  await says(app, /waiting for a retry/);
  expect(await scaledName(app)).toBe("shop");
  await app.apply(cloneSet(app, "v2", 3));
  await runsReady(app, { v1: 3 });

  await command(app, { retry: {} });
  await runsReady(app, { v1: 3, v2: 2 });
  await command(app, { abort: {} });
  await app.delete(ROLLOUT);
  await eventually(async () => expect(await app.find(ROLLOUT)).toBeUndefined());
  await expectRestored(app, { ...spec, replicas: 3 }, [UNAPPROVED]);
  expect(await app.versions()).toEqual({ v1: 3 });
});
