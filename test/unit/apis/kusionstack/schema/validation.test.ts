import { expect, test } from "vitest";
import { errorsOf } from "../../../../../src/apis/kusionstack/schema/validation.ts";

const type = { apiVersion: "apps/v1", kind: "StatefulSet" };
const hook = {
  name: "smoke",
  hookTypes: ["PreBatchStepHook"],
  clientConfig: { url: "https://hooks.test/smoke" },
};
const step = (replicas) => ({ targets: [{ name: "web", replicas }] });
const network = { trafficType: "InCluster", backend: { apiVersion: "v1", kind: "Service", name: "web" } };

const GOOD = {
  Rollout: {
    spec: {
      workloadRef: { ...type, match: { names: [{ name: "web" }] } },
      strategyRef: "web",
      triggerPolicy: "Auto",
      historyLimit: 10,
    },
  },
  RolloutStrategy: {
    canary: { replicas: 1, traffic: { http: { weight: 10 } } },
    batch: { batches: [{ replicas: "50%" }] },
    webhooks: [hook],
  },
  RolloutRun: {
    spec: {
      targetType: type,
      canary: step(1),
      batch: { batches: [step(1), step(2), step(3)] },
      webhooks: [hook],
    },
    status: {
      canaryStatus: { state: "Succeeded" },
      batchStatus: { currentBatchIndex: 1, currentBatchState: "Running" },
    },
  },
  ScaleRun: { spec: { targetType: type, batch: { batches: [step(0)] } } },
  TrafficTopology: { spec: { ...network, workloadRef: { ...type, match: { selector: {} } } } },
  BackendRouting: { spec: network },
};

/** The fields that are refused once `path` is set to `value`. */
function refused(kind, path, value, { update = false } = {}) {
  const old = { kind, ...GOOD[kind] };
  const object = JSON.parse(JSON.stringify(old));
  const names = path.split(".");
  names.slice(0, -1).reduce((parent, name) => parent[name], object)[names.at(-1)] = value;
  return errorsOf(object, update ? old : undefined).map((error) => error.split(":")[0]);
}

test.each(Object.keys(GOOD))("a good %s is accepted", (kind) => {
  expect(errorsOf({ kind, ...GOOD[kind] })).toEqual([]);
});

test.each<[string, string, unknown, string?]>([
  ["Rollout", "spec.triggerPolicy", "Never"],
  ["Rollout", "spec.strategyRef", undefined],
  ["Rollout", "spec.workloadRef", undefined],
  ["Rollout", "spec.workloadRef.match", {}],
  [
    "Rollout",
    "spec.workloadRef.match.selector",
    { matchExpressions: [{ key: "a", operator: "In" }] },
    ".matchExpressions[0].values",
  ],
  ["RolloutStrategy", "batch", undefined, ".batches"],
  ["RolloutStrategy", "batchV2", { batches: [{ targets: [{ replicas: 1 }] }] }],
  ["RolloutStrategy", "batch.batches.0.replicas", -1],
  ["RolloutStrategy", "batch.batches.0.replicas", "half"],
  ["RolloutStrategy", "batch.batches.0.replicaSlidingWindow", "0%"],
  ["RolloutStrategy", "canary.traffic.http", { weight: 1, matches: [{}] }],
  ["RolloutStrategy", "canary.traffic.http.stableTraffic", {}],
  ["RolloutStrategy", "canary.traffic.http.filters", [{ type: "URLRewrite" }]],
  ["RolloutStrategy", "webhooks", [hook, hook]],
  ["RolloutStrategy", "webhooks.0.hookTypes", []],
  ["RolloutStrategy", "webhooks.0.provider", "other"],
  ["RolloutStrategy", "webhooks.0.failurePolicy", "ignore"],
  ["RolloutStrategy", "webhooks.0.clientConfig.url", "https://hooks.test/?a=b"],
  ["RolloutRun", "spec.canary.targets", [...step(1).targets, ...step(2).targets]],
  ["RolloutRun", "spec.canary.targets.0.name", "web-canary"],
  ["ScaleRun", "spec.rollback", {}],
  ["TrafficTopology", "spec.backend.kind", "InferencePool"],
  ["TrafficTopology", "spec.routes", [{ apiVersion: "v1", kind: "Route", name: "web" }], "[0]"],
])("a %s is refused with %s set to %j", (...[kind, path, value, more = ""]) => {
  expect(refused(kind, path, value)).toEqual([path.replace(/\.(\d)/g, "[$1]") + more]);
});

test("a BackendRouting that asks for forwarding is refused", () => {
  expect(refused("BackendRouting", "spec.forwarding", {})).toEqual(["spec"]);
});

test.each([
  ["spec.batch.batches.1.targets.0.replicas", 3, []],
  ["spec.batch.batches.2", step(9), []],
  ["spec.batch.batches.0.targets.0.replicas", 2, ["spec.batch.batches"]],
  ["spec.batch.batches.1.targets.0.name", "api", ["spec.batch.batches[1]"]],
  ["spec.canary.targets.0.replicas", 2, ["spec.canary"]],
  ["spec.webhooks", [], ["spec.webhooks"]],
])("at batch 1, setting %s to %j is refused for %j", (path, value, fields) => {
  expect(refused("RolloutRun", path, value, { update: true })).toEqual(fields);
});
