import { expect, test } from "vitest";
import { BATCH_RELEASE } from "../../api/kinds.ts";
import { MemoryCluster } from "../../preview/cluster/memory-cluster.ts";
import { reconcileRollout } from "./reconcile.ts";

test.each([
  ["rollouts.kruise.io/v1alpha1", "Rollout", ["delete"]],
  ["sluice.dev/v1alpha1", "Release", ["delete"]],
  ["example.com/v1", "Release", []],
  ["rollout.kusionstack.io/v1alpha1", "Rollout", []],
])("a BatchRelease that a %s %s owns, with no Rollout of its name, gets %j", (apiVersion, kind, verbs) => {
  const key = { namespace: "shop", name: "web" };
  const ownerReferences = [{ apiVersion, kind, name: "web", uid: "owner" }];
  const snapshot = new MemoryCluster([{ ...BATCH_RELEASE, metadata: { ...key, ownerReferences } }]);
  const { writes = [] } = reconcileRollout(key, { snapshot, settings: {} } as any);
  expect(writes.map(({ verb }) => verb)).toEqual(verbs);
});
