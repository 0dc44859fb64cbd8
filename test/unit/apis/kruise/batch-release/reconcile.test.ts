import { expect, test } from "vitest";
import { reconcileBatchRelease } from "../../../../../src/apis/kruise/batch-release/adapter.ts";
import { BATCH_RELEASE, RELEASE } from "../../../../../src/core/kinds.ts";
import { BATCH_RELEASE_FINALIZER } from "../../../../../src/core/kruise-keys.ts";
import { scene } from "../../../../support/memory/held-workload.ts";

test("a Release that the API server refuses shows in status, and is then tried again", () => {
  const key = { namespace: "shop", name: "web" };
  const workloadRef = { apiVersion: "apps/v1", kind: "StatefulSet", name: "web" };
  const { cluster } = scene(workloadRef, ["v1", "v1"]);
  cluster.add({
    ...BATCH_RELEASE,
    metadata: { ...key, finalizers: [BATCH_RELEASE_FINALIZER] },
    spec: { workloadRef, releasePlan: { batches: [{ canaryReplicas: 1 }], batchPartition: 0 } },
  });
  const pass = () =>
    reconcileBatchRelease(key, { snapshot: cluster, now: 0, refusal: "exceeded quota" } as any);

  const { writes = [], reportsRefusal } = pass();
  for (const write of writes) cluster.apply(write);
  expect(reportsRefusal).toBe(true);
  expect(cluster.get<any>({ ...BATCH_RELEASE, ...key }).status.message).toBe(
    "The release cannot go on: exceeded quota",
  );
  expect(pass().record).toMatchObject([{ verb: "create", ref: RELEASE }]);
});
