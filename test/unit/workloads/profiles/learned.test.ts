import { expect, test } from "vitest";
import { POD } from "../../../../src/core/kinds.ts";
import { controllerReference, refOf } from "../../../../src/core/objects.ts";
import { attempt } from "../../../../src/core/problem.ts";
import { MemoryCluster } from "../../../../src/rehearsal/cluster/memory-cluster.ts";
import { targetOf } from "../../../../src/release/lifecycle/start.ts";
import { holdByProfile } from "../../../../src/runtime/admission/workloads/handler.ts";
import { driverFor } from "../../../../src/workloads/drivers.ts";
import { COLLA_SET, POD_DECORATION, PROFILES } from "../../../../src/workloads/profiles/built-in.ts";
import {
  collaSetProfile,
  PARTITION_COUNTS,
  requireSameMeaning,
} from "../../../../src/workloads/profiles/learned.ts";
import { readField } from "../../../../src/workloads/profiles/profile.ts";
import { profileSpec } from "../../../../src/workloads/profiles/schema.ts";
import { collaSetCrd, DESCRIPTIONS } from "../../../support/stand-ins/kuperator.ts";

const annotated = (crd, counts) => ({
  ...crd,
  metadata: { ...crd.metadata, annotations: { [PARTITION_COUNTS]: counts } },
});
const keep = { stable: false, updated: false, strays: false };
const release = (pods) => ({ action: "release", amount: pods, pods, dropStrays: false, keep }) as const;

/** Five pods, `updated` of which have the new revision. */
function scene(
  { apiVersion, kind, revisionLabel, availableLabel, partition },
  counts,
  { updated = 0, spec = {} } = {},
) {
  const cluster = new MemoryCluster([collaSetCrd(DESCRIPTIONS[counts])]);
  const workload = cluster.add({
    apiVersion,
    kind,
    metadata: { namespace: "shop", name: "web" },
    spec: { replicas: 5, selector: {}, template: {}, ...spec },
    status: { observedGeneration: 99, updatedRevision: "v2", matchedPods: 5, updatedReplicas: updated },
  });
  for (let index = 0; index < 5; index++) {
    const labels = {
      [revisionLabel.replace("{name}", "web")]: index < updated ? "v2" : "v1",
      ...(index > 0 && { [availableLabel]: "" }),
    };
    const owner = {
      ...controllerReference(workload),
      kind: "CollaSet",
      ...(kind !== "CollaSet" && { uid: "other" }),
    };
    const metadata = { namespace: "shop", name: `web-${index}`, labels, ownerReferences: [owner] };
    cluster.add({ ...POD, metadata, status: { conditions: [{ type: "Ready", status: "True" }] } });
  }
  const { target } = targetOf({ workload, mechanism: "partition" }, cluster);
  const context = {
    snapshot: cluster,
    namespace: "shop",
    target,
    releaseId: "",
    claimant: controllerReference(workload),
    owners: [],
  };
  const observe = () => driverFor(target, "partition").observe(cluster.get(refOf(workload)), context);
  const partitionAt = (goal) => {
    for (let round = 0; round < 3; round++)
      for (const write of observe().converge(goal).writes) cluster.apply(write);
    return readField(cluster.get(refOf(workload)), partition.path);
  };
  return { cluster, workload, target, observe, partitionAt };
}

test("every built-in profile is a valid WorkloadProfile", () => {
  for (const { resource: _resource, workloadType: _type, returnsAsLatest: _returns, ...spec } of PROFILES)
    expect(profileSpec.parse(spec)).toEqual(spec);
});

test.each([
  [COLLA_SET, "oldPods", [2147483647, 4, 3, 4, 0]],
  [COLLA_SET, "newPods", [0, 1, 2, 1, 5]],
  [POD_DECORATION, "newPods", [2147483647, 4, 3, 4, 0]],
])("$0.kind, where a CollaSet counts $1, gets the partitions $2", (profile: any, counts, values) => {
  const { partitionAt } = scene(profile, counts);
  expect([0, 1, 2, 1, 5].map((pods) => partitionAt(release(pods)))).toEqual(values);
  expect(partitionAt({ action: "clear" })).toBeUndefined();
});

test.each([
  ["oldPods", 3, 8],
  ["newPods", 2, 2],
])("a partition of %s never goes back, and follows scaling", (counts, before, after) => {
  const { partitionAt, cluster, workload } = scene(COLLA_SET, counts, { updated: 2 });
  expect([partitionAt(release(2)), partitionAt(release(1))]).toEqual([before, before]);
  cluster.update(refOf(workload), ({ spec }: any) => (spec.replicas = 10));
  expect(partitionAt(release(2))).toBe(after);
});

test.each([COLLA_SET, POD_DECORATION])(
  "a pod of a $kind counts only once it is available",
  (profile: any) => {
    expect(scene(profile, "oldPods", { updated: 2 }).observe().state).toMatchObject({
      replicas: 5,
      stable: { pods: 3, ready: 3 },
      updated: { pods: 2, ready: 1 },
    });
  },
);

test("more new pods than the partition allows stop a release that began with none", () => {
  const spec = { updateStrategy: { rollingUpdate: { byPartition: { partition: 4 } } } };
  const { partitionAt, observe, target } = scene(COLLA_SET, "oldPods", { updated: 4, spec });
  // Pods that were ready when the release began may be those of an earlier one.
  expect(partitionAt(release(1))).toBe(4);
  target.replicas = scene(COLLA_SET, "oldPods").target.replicas;
  expect(partitionAt(release(1))).toBe(COLLA_SET.partition.hold);
  expect(observe().converge(release(1)).pending).toContain("has 4 new pods where its partition allows 1");
});

test("byLabel is refused", () => {
  const spec = { updateStrategy: { rollingUpdate: { byLabel: {} } } };
  expect(scene(COLLA_SET, "oldPods", { spec }).observe).toThrow("byLabel, and so ignores its partition");
});

test("the annotation outranks the description, and a release stops when the meaning changes", () => {
  const crd = annotated(collaSetCrd(DESCRIPTIONS.oldPods), "newPods");
  expect(collaSetProfile(crd).partition).toMatchObject({ counts: "newPods", hold: 0 });
  const { target, cluster } = scene(COLLA_SET, "oldPods");
  requireSameMeaning(target, cluster);
  expect(() => requireSameMeaning(target, new MemoryCluster([crd]))).toThrow("no longer counts oldPods");
});

test.each([
  undefined,
  collaSetCrd(""),
  collaSetCrd(DESCRIPTIONS.oldPods + DESCRIPTIONS.newPods),
  annotated(collaSetCrd(DESCRIPTIONS.oldPods), "old"),
])("with CRD %#, nothing is guessed and a covered update is refused", (crd) => {
  const profile = attempt(() => collaSetProfile(crd));
  const old = { ...COLLA_SET, metadata: { name: "web" } };
  expect(holdByProfile({ old, updated: old }, old, profile).refusal).toContain(`${PARTITION_COUNTS}=oldPods`);
  expect(holdByProfile({ old, updated: old }, undefined, profile)).toEqual({});
});

test("a change to a PodDecoration's containers is held", () => {
  const { apiVersion, kind } = POD_DECORATION;
  const at = (image) => ({
    apiVersion,
    kind,
    metadata: { name: "log" },
    spec: { template: { containers: [{ image }] } },
  });
  const { object } = holdByProfile({ old: at("v1"), updated: at("v2") }, at("rollout"), undefined);
  expect(readField(object, POD_DECORATION.partition.path)).toBe(2147483647);
});
