import { expect, test } from "vitest";
import {
  mayBeAnnotated,
  reconcileAnnotatedDeployment,
} from "../../../../src/apis/kruise/annotated-deployment.ts";
import { DETACH } from "../../../../src/core/keys.ts";
import { BATCH_RELEASE, DEPLOYMENT, RELEASE } from "../../../../src/core/kinds.ts";
import { CONTROL_INFO, DEPLOYMENT_STRATEGY, IN_PROGRESSING } from "../../../../src/core/kruise-keys.ts";
import { MemoryCluster } from "../../../../src/rehearsal/cluster/memory-cluster.ts";
import { STATE_VERSION } from "../../../../src/release/schema.ts";

const namespace = "store";

function deployment({ annotations = {}, spec = {} }: any): any {
  const marks = { [CONTROL_INFO]: '{"name":"batches","uid":"b1"}', [DEPLOYMENT_STRATEGY]: "{}" };
  const labels = { app: "shop" };
  return {
    ...DEPLOYMENT,
    metadata: { namespace, name: "shop", uid: "d1", annotations: { ...marks, ...annotations } },
    spec: {
      replicas: 5,
      paused: true,
      strategy: { type: "Recreate" },
      selector: { matchLabels: labels },
      template: { metadata: { labels } },
      ...spec,
    },
  };
}

const batchRelease = (uid: string) => ({ ...BATCH_RELEASE, metadata: { namespace, name: "batches", uid } });
const release = (uid: string, progress = {}) => ({
  ...RELEASE,
  metadata: { namespace, name: "shop-1" },
  spec: { targets: [{ uid }] },
  status: { stateVersion: STATE_VERSION, progress },
});
const reconcile = (given: any) =>
  reconcileAnnotatedDeployment(deployment(given), new MemoryCluster(given.others));

test.each([
  ["its BatchRelease does not exist", {}],
  ["its control-info is any text", { annotations: { [CONTROL_INFO]: "mine" } }],
  ["a BatchRelease only shares the name", { others: [batchRelease("b2")] }],
  ["its Release has ended", { others: [release("d1", { endedAt: 1 })] }],
  ["a Release drives another workload", { others: [release("d2")] }],
])("a Deployment gets its pods when %s", (_title, given) => {
  expect(mayBeAnnotated(deployment(given).metadata)).toBe(true);
  expect(reconcile(given)[0]).toMatchObject({
    verb: "create",
    object: { kind: "ReplicaSet", spec: { replicas: 5 } },
  });
});

test.each([
  ["it is not paused", { spec: { paused: false } }],
  ["it rolls by itself", { spec: { strategy: { type: "RollingUpdate" } } }],
  ["its style is Canary", { annotations: { [DEPLOYMENT_STRATEGY]: '{"rollingStyle":"Canary"}' } }],
  ["its strategy cannot be read", { annotations: { [DEPLOYMENT_STRATEGY]: "{" } }],
  ["its BatchRelease exists", { others: [batchRelease("b1")] }],
  ["a Release drives it", { others: [release("d1")] }],
])("a Deployment is left alone when %s", (_title, given) => {
  expect(reconcile(given)).toEqual([]);
});

test.each([{ [CONTROL_INFO]: "" }, { [IN_PROGRESSING]: "" }, { [DETACH]: "true" }])(
  "metadata alone rules out a Deployment with %j",
  (annotations) => {
    expect(mayBeAnnotated(deployment({ annotations }).metadata)).toBe(false);
    expect(reconcile({ annotations })).toEqual([]);
  },
);
