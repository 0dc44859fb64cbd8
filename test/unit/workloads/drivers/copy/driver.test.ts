// One set of rules for the canary copy of every kind.

import { describe, expect, test } from "vitest";
import { DEPLOYMENT, POD, REPLICA_SET } from "../../../../../src/core/kinds.ts";
import { controllerReference, refOf } from "../../../../../src/core/objects.ts";
import { MemoryCluster } from "../../../../../src/rehearsal/cluster/memory-cluster.ts";
import { driverFor } from "../../../../../src/workloads/drivers.ts";
import { COLLA_SET } from "../../../../../src/workloads/profiles/built-in.ts";
import { templateHash } from "../../../../../src/workloads/template.ts";

const UNROUTED = { stable: false, updated: false, strays: false };
const release = (pods: number) => ({ action: "release", amount: pods, pods, keep: UNROUTED });
const template = (image: string) => ({
  metadata: { labels: { app: "web" } },
  spec: { containers: [{ name: "app", image }] },
});
const V2 = templateHash(template("v2"));

/** A workload of 4 replicas whose template is v2, with one pod of v1. */
function heldWorkload({ apiVersion, kind }, { stableReady = true } = {}) {
  const cluster = new MemoryCluster();
  const workload = cluster.add({
    apiVersion,
    kind,
    metadata: { namespace: "shop", name: "web" },
    spec: { replicas: 4, selector: { matchLabels: { app: "web" } }, template: template("v2") },
    status: { observedGeneration: 99, updatedRevision: V2 },
  });
  const addPod = (owner, revision: string, ready: boolean) => {
    const labels = {
      ...owner.spec.template.metadata.labels,
      "pod-template-hash": revision,
      "controller-revision-hash": revision,
      [COLLA_SET.availableLabel]: "true",
    };
    const metadataBelow = (parent) => ({
      namespace: "shop",
      name: `${parent.metadata.name}-${revision}`,
      labels,
      ownerReferences: [controllerReference(parent)],
    });
    const replicaSet = {
      ...REPLICA_SET,
      metadata: metadataBelow(owner),
      spec: { replicas: 1, template: owner === workload ? template("v1") : owner.spec.template },
      status: { availableReplicas: Number(ready) },
    };
    const metadata = metadataBelow(kind === DEPLOYMENT.kind ? cluster.add(replicaSet) : owner);
    const conditions = [{ type: "Ready", status: ready ? "True" : "False" }];
    cluster.add({ ...POD, metadata, status: { conditions } });
  };
  addPod(workload, "v1", stableReady);

  const target: any = { apiVersion, kind, name: "web", revision: V2, stableRevision: "v1" };
  const claimant = controllerReference(workload);
  const context = {
    snapshot: cluster,
    namespace: "shop",
    target,
    releaseId: "id",
    claimant,
    owners: [claimant],
  };
  const observe = () => driverFor(target, "copy").observe(cluster.get(refOf(workload)), context);
  const copy = () => cluster.list<any>({ apiVersion, kind }).find(({ metadata }) => metadata.name !== "web");
  const settle = (goal) => {
    for (let passes = 0; passes < 5; passes++)
      for (const write of observe().converge(goal).writes) cluster.apply(write);
    return observe().converge(goal).pending;
  };
  const startCopy = () => {
    settle(release(1));
    addPod(copy(), V2, true);
  };
  return { cluster, observe, copy, settle, startCopy };
}

describe.each([
  { ...DEPLOYMENT, name: `web-${V2}`, label: "rollouts.kruise.io/canary-deployment" },
  { ...COLLA_SET, name: "web-canary", label: "sluice.dev/copy-of" },
])("the copy of a $kind", (kind) => {
  const hasPods = (copy): boolean => copy?.spec.replicas > 0;

  test("has the new template, and the name and label that clients look for", () => {
    const { settle, copy } = heldWorkload(kind);
    settle(release(2));
    expect(copy().metadata).toMatchObject({ name: kind.name, labels: { [kind.label]: "web" } });
    expect(copy().spec).toMatchObject({ replicas: 2, template: template("v2") });
  });

  test("grows with the steps, and does not shrink", () => {
    const { settle, copy } = heldWorkload(kind);
    for (const pods of [1, 3, 2]) settle(release(pods));
    expect(copy().spec.replicas).toBe(3);
  });

  test("keeps its pods while a route leads to them, and they count until they have gone", () => {
    const { settle, copy, startCopy, observe } = heldWorkload(kind);
    startCopy();
    settle({ action: "revert", keep: { ...UNROUTED, updated: true } });
    expect(hasPods(copy())).toBe(true);
    settle({ action: "revert", keep: UNROUTED });
    expect(hasPods(copy())).toBe(false);
    const { updated, strays } = observe().state;
    expect(updated.pods + strays.pods).toBe(1);
  });

  test("stays while it has the only ready pod", () => {
    const { settle, copy, startCopy } = heldWorkload(kind, { stableReady: false });
    startCopy();
    settle({ action: "revert", keep: UNROUTED });
    expect(settle({ action: "clear" })).toContain("keeping the canary");
    expect(hasPods(copy())).toBe(true);
  });

  test("is deleted at the end", () => {
    const { settle, copy, startCopy } = heldWorkload(kind);
    startCopy();
    expect(settle({ action: "clear" })).toBeUndefined();
    expect(copy()).toBeUndefined();
  });
});

test("a copy that a restore has left paused starts once a step wants its pods", () => {
  const { cluster, settle, copy } = heldWorkload(DEPLOYMENT);
  settle(release(1));
  cluster.update(refOf(copy()), ({ spec }) => Object.assign(spec, { paused: true }));
  settle(release(0));
  expect(copy().spec.paused).toBe(true);
  settle(release(1));
  expect(copy().spec.paused).toBeUndefined();
});
