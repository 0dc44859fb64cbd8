import { BATCH_RELEASE, DEPLOYMENT, HTTP_ROUTE, INGRESS, ROLLOUT, SERVICE } from "../../src/core/kinds.ts";
import type { TestApp } from "../support/cluster/app.ts";
import { eventually, expect, test } from "../support/cluster/fixtures.ts";
import {
  installPeerCrds,
  installPeerWebhook,
  kindOf,
  leaveIdle,
  leavePaused,
  MUTATING,
  type Setting,
  subStatus,
} from "../support/cluster/left-behind.ts";
import { runs } from "../support/cluster/releases.ts";

const CANARY: Setting = { style: "canary", traffic: "ingress" };
const BATCHES: Setting = { style: "batches", traffic: "gateway" };

/** One application. `before` runs while no controller does, and returns what to check once Sluice has started. */
interface Story {
  setting: Setting;
  idle?: true;
  before: (app: TestApp, setting: Setting) => Promise<() => Promise<void>>;
}

const STORIES: Record<string, Story> = {
  canary: { setting: CANARY, before: goesOn },
  batches: { setting: BATCHES, before: goesOn },
  statefulSet: { setting: { style: "statefulSet", traffic: "ingress" }, before: goesOn },
  blueGreen: { setting: { style: "blueGreen", traffic: "gateway" }, before: goesOn },

  idle: {
    setting: CANARY,
    idle: true,
    async before(app) {
      const pods = await podMarks(app);
      return async () => {
        const { status } = await seenBySluice(app);
        expect(status.phase).toBe("Healthy");
        expect(status.conditions).toContainEqual(
          expect.objectContaining({ type: "Succeeded", status: "True" }),
        );
        expect(status.canaryStatus.observedWorkloadGeneration).toBeGreaterThan(0);
        expect(await podMarks(app)).toEqual(pods);
        await app.setVersion("v2");
        await app.step(1);
        expect(await app.versions()).toEqual({ v1: 4, v2: 1 });
      };
    },
  },

  approvedMeanwhile: {
    setting: BATCHES,
    async before(app) {
      await app.approve();
      return async () => {
        await app.step(3);
        expect(await app.versions()).toEqual({ v1: 1, v2: 3 });
      };
    },
  },

  newerRevision: {
    setting: CANARY,
    async before(app) {
      await app.setVersion("v3");
      return async () => {
        await app.step(1);
        expect(await app.versions()).toEqual({ v1: 4, v3: 1 });
      };
    },
  },

  rolledBack: {
    setting: BATCHES,
    async before(app, setting) {
      await app.setVersion("v1");
      return async () => {
        const { status } = await handedBack(app, setting, "v1");
        expect(status.conditions).toContainEqual(
          expect.objectContaining({ type: "Succeeded", status: "False" }),
        );
      };
    },
  },

  deleted: {
    setting: CANARY,
    async before(app, setting) {
      await app.delete(ROLLOUT);
      return async () => {
        await eventually(async () => !(await app.find(ROLLOUT)));
        await runs(app, { v1: 4 });
        await app.setVersion("v3");
        await eventually(() => leftNothing(app, setting, "v3"));
      };
    },
  },
};

// The stories share a cluster, since Sluice starts only once for all of them.
test("takes over from Kruise Rollouts, idle or in mid-release", async ({ ownCluster }) => {
  const cluster = await ownCluster();
  const { client } = cluster;
  await installPeerCrds(client);
  const stories = await Promise.all(
    Object.entries(STORIES).map(async ([name, { setting, idle, before }]) => {
      const { app } = await cluster.workspace();
      await (idle ? leaveIdle(app, setting) : leavePaused(client, app, setting));
      await app.serving(idle ? "v1" : "v2");
      return { name, app, after: await before(app, setting) };
    }),
  );
  await installPeerWebhook(client);
  const loads = stories.map(({ app }) => app.load({ perSecond: 5 }));

  await cluster.startController();
  const { metadata, webhooks } = await client.get(MUTATING);
  expect(webhooks.filter(({ clientConfig }) => clientConfig.service)).toEqual([]);
  // Kruise Rollouts restores its hooks from this, on the way back.
  expect(metadata.annotations.template).toContain("/mutate-apps-v1-deployment");
  const alpha = { ...ROLLOUT, apiVersion: "rollouts.kruise.io/v1alpha1" };
  expect((await stories[0].app.get(alpha)).spec.objectRef.workloadRef.name).toBe("shop");

  await Promise.all(
    stories.map(async ({ name, after }, index) => {
      await after().catch((cause) => {
        throw new Error(`The story ${name} failed`, { cause });
      });
      expect((await loads[index].stop()).failures, name).toEqual([]);
    }),
  );
});

/** The release stays at its step with the same pods and routes, and then ends as any other. */
async function goesOn(app: TestApp, setting: Setting) {
  const [pods, network] = [await podMarks(app), await networkOf(app)];
  const approve = () =>
    app.patch(
      ROLLOUT,
      { status: subStatus(setting, { currentStepState: "StepReady" }) },
      { subresource: "status" },
    );
  return async () => {
    const { status } = await seenBySluice(app, /waiting for approval/);
    expect(status).toMatchObject({ currentStepIndex: 2, currentStepState: "StepPaused" });
    expect(await podMarks(app)).toEqual(pods);
    expect(await networkOf(app)).toEqual(network);

    await approve();
    await app.step(3);
    expect((await app.versions()).v2).toBe(3);
    await approve();
    await handedBack(app, setting, "v2");
  };
}

/** The state that was left behind has no message. */
function seenBySluice(app: TestApp, message = /./) {
  return eventually(async () => {
    const rollout = await app.get(ROLLOUT);
    expect(rollout.status.message).toMatch(message);
    return rollout;
  });
}

async function podMarks(app: TestApp) {
  return (await app.pods()).map(({ metadata: { uid, labels } }) => ({ uid, labels }));
}

/** A generation tells of a change that was undone again, and a UID of an object that was made anew. */
async function networkOf(app: TestApp) {
  const objects = await Promise.all([SERVICE, INGRESS, HTTP_ROUTE].map((kind) => app.list(kind)));
  return objects.flat().map(({ metadata: { uid, generation, annotations }, spec }) => ({
    uid,
    generation,
    spec,
    weight: annotations?.["nginx.ingress.kubernetes.io/canary-weight"],
  }));
}

async function handedBack(app: TestApp, setting: Setting, version: string) {
  const rollout = await app.phase("Healthy");
  await leftNothing(app, setting, version);
  return rollout;
}

async function leftNothing(app: TestApp, setting: Setting, version: string) {
  await eventually(async () => {
    expect(await app.versions()).toEqual({ [version]: 4 });
    expect(await app.list(BATCH_RELEASE)).toEqual([]);
    const objects = await Promise.all([DEPLOYMENT, SERVICE, INGRESS].map((kind) => app.list(kind)));
    expect(objects.flat().filter(({ metadata }) => metadata.name !== app.name)).toEqual([]);
  });
  expect((await app.get(SERVICE)).spec.selector).toEqual({ app: app.name });
  expect(JSON.stringify(await app.list(HTTP_ROUTE))).not.toContain("canary");
  const { kind, metadata, spec } = await app.get(kindOf(setting));
  expect(Object.keys(metadata.annotations ?? {}).filter((key) => /kruise|sluice/.test(key))).toEqual([]);
  expect([spec.paused, spec.minReadySeconds]).toEqual([undefined, undefined]);
  if (kind === DEPLOYMENT.kind) expect(spec.strategy).toEqual(app.deployment().spec.strategy);
  else expect(spec.updateStrategy.rollingUpdate?.partition ?? 0).toBe(0);
}
