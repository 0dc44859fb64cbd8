// What KubeVela's traits and workflow commands write and read, replayed. KubeVela itself does not run here.
import { V1ALPHA1 } from "../../src/apis/kruise/schema/conversion.ts";
import { BATCH_RELEASE, DEPLOYMENT, INGRESS } from "../../src/core/kinds.ts";
import { ROLLING_STYLE } from "../../src/core/kruise-keys.ts";
import { controllerOf } from "../../src/core/objects.ts";
import { eventually, expect, test } from "../support/cluster/fixtures.ts";
import { ALPHA, oldClientWrites } from "../support/cluster/old-client.ts";
import { NO_DRAIN, runs, says } from "../support/cluster/releases.ts";

const trafficRoutings = [{ service: "shop", gracePeriodSeconds: 1, ingress: { name: "shop" } }];

const rolloutOf = (canary: object, annotations?: Record<string, string>) => ({
  ...ALPHA,
  metadata: { name: "shop", annotations },
  spec: { objectRef: { workloadRef: { ...DEPLOYMENT, name: "shop" } }, strategy: { canary } },
});

/** The `vela workflow` commands. */
function workflow(tools) {
  const write = async (change, subresource?) =>
    expect(await oldClientWrites(tools, change, subresource)).toMatchObject({ code: 0 });
  const unpause = () => write(({ spec }) => delete spec.strategy.paused);
  return {
    suspend: () => write(({ spec, status }) => (spec.strategy.paused = status.phase === "Progressing")),
    resume: async () => {
      await unpause();
      await write(({ status }) => (status.canaryStatus.currentStepState = "StepReady"), "/status");
    },
    rollback: async () => {
      await tools.app.setVersion("v1");
      await unpause();
    },
  };
}

function pausedWith(app, currentStepIndex: number, versions: Record<string, number>) {
  return eventually(async () => {
    expect((await app.get(ALPHA)).status).toMatchObject({
      message: expect.stringContaining("approval"),
      canaryStatus: { currentStepIndex, currentStepState: "StepPaused", canaryReadyReplicas: versions.v2 },
    });
    expect(await app.versions()).toEqual(versions);
  });
}

async function deployV2(app, ...objects) {
  const deployment = app.deployment({ podAnnotations: NO_DRAIN });
  deployment.metadata.labels = { "kruise-rollout.oam.dev/webhook": "shop" };
  await app.apply(deployment, ...objects);
  await Promise.all([app.available(), app.phase("Healthy")]);
  await app.setVersion("v2");
}

test("the kruise-rollout trait: stepPartition, a route, resume, suspend and rollback", async ({
  app,
  kubectl,
}) => {
  const vela = workflow({ app, kubectl });
  const steps = [
    { weight: 10, pause: { duration: 0 } },
    { weight: 25, pause: {} },
    { weight: 50, pause: {} },
  ];
  const weight = async () =>
    (await app.get(INGRESS, "shop-canary")).metadata.annotations["nginx.ingress.kubernetes.io/canary-weight"];
  await deployV2(app, app.service(), app.ingress(), rolloutOf({ steps, trafficRoutings }));
  await pausedWith(app, 2, { v1: 4, v2: 1 });
  expect(await weight()).toBe("25");

  // The resource tree goes from the Rollout over a BatchRelease to the canary Deployment.
  const batchRelease = await app.get({ ...BATCH_RELEASE, apiVersion: V1ALPHA1 });
  const copy = (await app.list(DEPLOYMENT)).find(({ metadata }) => metadata.name !== "shop");
  expect([controllerOf(batchRelease).kind, controllerOf(copy).uid]).toEqual([
    "Rollout",
    batchRelease.metadata.uid,
  ]);

  await vela.resume();
  await pausedWith(app, 3, { v1: 4, v2: 2 });
  expect(await weight()).toBe("50");
  await vela.suspend();
  await says(app, /paused/);
  await vela.rollback();
  await runs(app, { v1: 4 });
  await app.phase("Healthy");
  expect(await app.find(INGRESS, "shop-canary")).toBeUndefined();
});

test("canary-deploy rewrites the one step of the rolling-release trait, up to 100", async ({
  app,
  kubectl,
}) => {
  const annotations = { [ROLLING_STYLE]: "partition", "controller.core.oam.dev/skip-resume": "true" };
  const step = (weight: number) => ({ weight, pause: weight === 100 ? { duration: 0 } : {} });
  const rewrite = async (weight: number) => {
    const change = ({ spec }) => (spec.strategy.canary.steps = [step(weight)]);
    expect(await oldClientWrites({ app, kubectl }, change)).toMatchObject({ code: 0 });
  };
  await deployV2(
    app,
    app.service(),
    app.ingress(),
    rolloutOf({ steps: [step(25)], trafficRoutings }, annotations),
  );
  await pausedWith(app, 1, { v1: 3, v2: 1 });
  await rewrite(75);
  await pausedWith(app, 1, { v1: 1, v2: 3 });
  await rewrite(100);
  await runs(app, { v2: 4 });
  await app.phase("Healthy");
  expect((await app.get(ALPHA)).metadata.annotations).toMatchObject(annotations);
});
