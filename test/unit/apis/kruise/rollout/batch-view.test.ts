import { expect, test } from "vitest";
import { reconcileRollout } from "../../../../../src/apis/kruise/rollout/adapter.ts";
import { BATCH_RELEASE } from "../../../../../src/core/kinds.ts";
import { MemoryCluster } from "../../../../../src/rehearsal/cluster/memory-cluster.ts";

test.each([
  ["rollouts.kruise.io/v1alpha1", "Rollout", ["delete"]],
  ["sluice.dev/v1alpha1", "Release", ["delete"]],
  ["example.com/v1", "Release", []],
  ["rollout.kusionstack.io/v1alpha1", "Rollout", []],
])("a BatchRelease that a %s %s owns, with no Rollout of its name, gets %j", (apiVersion, kind, verbs) => {
  const key = { namespace: "shop", name: "web" };
  const ownerReferences = [{ apiVersion, kind, name: "web", uid: "owner" }];
  const snapshot = new MemoryCluster([{ ...BATCH_RELEASE, metadata: { ...key, ownerReferences } }]);
  const { record = [] } = reconcileRollout(key, { snapshot, settings: {} } as any);
  expect(record.map(({ verb }) => verb)).toEqual(verbs);
});
