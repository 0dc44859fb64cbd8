import { crds } from "../../src/apis/registry.ts";
import { ROLLOUT, ROLLOUT_HISTORY } from "../../src/core/kinds.ts";
import { expect, test } from "../support/cluster/fixtures.ts";

const CRD = { apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition" };

test("the API server establishes every CRD", async ({ client }) => {
  for (const { metadata } of crds()) {
    const { status } = await client.get<any>({ ...CRD, name: metadata.name });
    const holding = status.conditions.filter((condition) => condition.status === "True");
    expect(holding.map(({ type }) => type).sort(), metadata.name).toEqual(["Established", "NamesAccepted"]);
  }
});

test("a Rollout gets its defaults, and shows its step in kubectl get", async ({ app, kubectl }) => {
  const canary = {
    steps: [{ replicas: 1, matches: [{ path: {}, headers: [{ name: "user", value: "ann" }] }] }],
    trafficRoutings: [{ service: "shop", ingress: { name: "shop" } }],
  };
  const workloadRef = { apiVersion: "apps/v1", kind: "Deployment", name: "shop" };
  await app.apply({ ...ROLLOUT, metadata: { name: "shop" }, spec: { workloadRef, strategy: { canary } } });

  const { spec } = await app.get(ROLLOUT);
  expect(spec.disabled).toBe(false);
  expect(spec.strategy.canary.trafficRoutings[0].gracePeriodSeconds).toBe(3);
  expect(spec.strategy.canary.steps[0].matches).toEqual([
    { path: { type: "PathPrefix", value: "/" }, headers: [{ type: "Exact", name: "user", value: "ann" }] },
  ]);
  expect(await kubectl("get", "rollouts.rollouts.kruise.io")).toMatch(
    /^NAME +STATUS +CANARY_STEP +CANARY_STATE/,
  );
});

test("a RolloutHistory keeps recorded specs of any shape", async ({ app }) => {
  const spec = { workload: { name: "shop", data: { template: { unknown: [1, { deep: true }] } } } };
  await app.apply({ ...ROLLOUT_HISTORY, metadata: { name: "shop" }, spec });
  expect((await app.get(ROLLOUT_HISTORY)).spec).toEqual(spec);
});
