import { V1ALPHA1 } from "../../src/apis/kruise/schema/conversion.ts";
import { BATCH_RELEASE, ROLLOUT } from "../../src/core/kinds.ts";
import { ROLLING_STYLE } from "../../src/core/kruise-keys.ts";
import { expect, test } from "../support/cluster/fixtures.ts";
import { ALPHA, oldClientWrites } from "../support/cluster/old-client.ts";

const metadata = { name: "shop" };
const workloadRef = { apiVersion: "apps/v1", kind: "Deployment", name: "shop" };
const trafficRoutings = [{ service: "shop", gracePeriodSeconds: 3, ingress: { name: "shop" } }];
const path = { type: "Exact", value: "/cart" };

const alphaRollout = (canary, annotations?) => ({
  ...ALPHA,
  metadata: { ...metadata, annotations },
  spec: { objectRef: { workloadRef }, rolloutID: "one", strategy: { canary } },
});
const betaRollout = (strategy, disabled = false) => ({
  ...ROLLOUT,
  metadata,
  spec: { workloadRef, strategy, disabled },
});

test.for(["--server-side=false", "--server-side=true"])(
  "kubectl apply %s of a weight alone sets pods and traffic",
  async (flag, { app, kubectl }) => {
    const apply = async (weight) => {
      const manifest = alphaRollout(
        { steps: [{ weight }], trafficRoutings },
        { [ROLLING_STYLE]: "partition" },
      );
      expect(await kubectl.run(["apply", flag, "-f", "-"], manifest)).toMatchObject({
        code: 0,
        stderr: "",
      });
      return app.get(ROLLOUT);
    };
    await apply(20);
    // A second writer, in the other version, makes the API server convert while it merges.
    await app.patch(ROLLOUT, { metadata: { labels: { team: "a" } } });
    const edited = await apply(40);
    expect(edited.spec.strategy.canary).toEqual({
      steps: [{ replicas: "40%", traffic: "40%" }],
      trafficRoutings,
    });
    expect((await apply(40)).metadata.generation).toBe(edited.metadata.generation);
    expect((await app.get(ALPHA)).spec.rolloutID).toBe("one");
  },
);

test("server-side apply in v1alpha1 removes a field that the manifest drops", async ({ app }) => {
  const steps = [{ replicas: 1 }];
  await app.apply(alphaRollout({ steps, disableGenerateCanaryService: true }));
  await app.patch(ROLLOUT, { metadata: { labels: { team: "a" } } });
  await app.apply(alphaRollout({ steps }));
  expect((await app.get(ROLLOUT)).spec.strategy.canary).toEqual({
    steps,
    enableExtraWorkloadForCanary: true,
  });
});

test("an old client's edit wins, and takes nothing with it", async ({ app, kubectl }) => {
  const canary = (traffic) => ({
    steps: [
      { replicas: 1, traffic, pause: {}, matches: [{ path }], requestHeaderModifier: { remove: ["cookie"] } },
    ],
    trafficRoutings: [
      {
        ...trafficRoutings[0],
        customNetworkRefs: [{ apiVersion: "a.test/v1", kind: "Route", name: "shop" }],
      },
    ],
    enableExtraWorkloadForCanary: true,
    disableGenerateCanaryService: true,
    patchPodTemplateMetadata: { labels: { track: "canary" } },
  });
  await app.apply(betaRollout({ canary: canary("10%") }, true));

  const outcome = await oldClientWrites(
    { app, kubectl },
    ({ spec }) => (spec.strategy.canary.steps[0].weight = 30),
  );
  expect(outcome).toMatchObject({ code: 0, stderr: expect.stringContaining("kept disabled") });
  expect((await app.get(ROLLOUT)).spec).toEqual(betaRollout({ canary: canary("30%") }, true).spec);
});

test("v1alpha1 can still enable a Rollout", async ({ app }) => {
  await app.apply(betaRollout({ canary: { steps: [{ replicas: 1 }] } }, true));
  await app.patch(ALPHA, { spec: { disabled: false } });
  expect((await app.get(ROLLOUT)).spec.disabled).toBe(false);
});

test("an old client leaves a blue-green Rollout as it is, or pauses it", async ({ app, kubectl }) => {
  const blueGreen = { steps: [{ replicas: "100%", traffic: "0%" }], trafficRoutings };
  await app.apply(betaRollout({ blueGreen }));

  expect((await oldClientWrites({ app, kubectl }, () => {})).code).toBe(0);
  expect((await app.get(ROLLOUT)).metadata.generation).toBe(1);

  expect((await oldClientWrites({ app, kubectl }, ({ spec }) => (spec.strategy.paused = true))).code).toBe(0);
  const stored = await app.get(ROLLOUT);
  expect(stored.spec.strategy).toEqual({ paused: true, blueGreen });
  expect(JSON.stringify(stored.metadata.annotations ?? {})).not.toContain("blueGreen");
});

test("an old client's status write is accepted, and leaves the spec alone", async ({ app, kubectl }) => {
  await app.apply(
    betaRollout({ canary: { steps: [{ replicas: 1, matches: [{ path }] }], trafficRoutings } }, true),
  );
  const before = await app.get(ROLLOUT);
  const canaryStatus = {
    currentStepIndex: 1,
    currentStepState: "StepReady",
    canaryRevision: "b",
    podTemplateHash: "b",
    canaryReplicas: 1,
    canaryReadyReplicas: 1,
  };
  const outcome = await oldClientWrites(
    { app, kubectl },
    ({ status }) => (status.canaryStatus = canaryStatus),
    "/status",
  );
  // The answer is the stored object. A later read might already show the controller's own status.
  expect(outcome.stderr).toBe("");
  expect(JSON.parse(outcome.stdout).status.canaryStatus).toEqual({
    ...canaryStatus,
    nextStepIndex: 0,
    finalisingStep: "",
  });
  const after = await app.get(ROLLOUT);
  expect([after.spec, after.metadata.generation]).toEqual([before.spec, before.metadata.generation]);
});

test("a refusal names the field as v1alpha1 has it", async ({ app }) => {
  await expect(app.apply(alphaRollout({ steps: [{ weight: 0 }] }))).rejects.toThrow(
    "spec.strategy.canary.steps[0].weight",
  );
});

test("a BatchRelease is served in both versions", async ({ app }) => {
  const alpha = { ...BATCH_RELEASE, apiVersion: V1ALPHA1 };
  const releasePlan = { batches: [{ canaryReplicas: "50%" }], batchPartition: 0 };
  const spec = { targetReference: { workloadRef }, releasePlan };
  await app.apply({ ...alpha, metadata: { ...metadata, annotations: { [ROLLING_STYLE]: "canary" } }, spec });
  expect((await app.get(BATCH_RELEASE)).spec).toEqual({
    workloadRef,
    releasePlan: { ...releasePlan, rollingStyle: "Canary" },
  });
  expect((await app.get(alpha)).spec).toEqual(spec);
});
