import { expect, test } from "vitest";
import { batchTotals } from "../../../../../src/apis/sluice/handover/plan.ts";
import { DEPLOYMENT, HANDOVER, POD, RELEASE, ROLLOUT, ROLLOUT_GUARD } from "../../../../../src/core/kinds.ts";
import { IN_PROGRESSING } from "../../../../../src/core/kruise-keys.ts";
import { refOf } from "../../../../../src/core/objects.ts";
import { runPodOwners } from "../../../../../src/rehearsal/cluster/pod-owners.ts";
import { setReady } from "../../../../../src/rehearsal/cluster/pods.ts";
import { prepare } from "../../../../../src/tools/manifests/prepare.ts";
import { instanceOf } from "../../../../../src/workloads/drivers/handover/instance.ts";
import { retreat } from "../../../../../src/workloads/drivers/handover/sizes.ts";
import { profileFor } from "../../../../../src/workloads/profiles/built-in.ts";
import { scene } from "../../../../support/memory/held-workload.ts";
import { HandoverWorld, namespace, web } from "../../../../support/memory/handover-world.ts";

const batches = [{ replicas: 2 }, { replicas: "30%" }, {}];
const move = { sourceName: "web-v2", target: "web-v3", batches };
const halfway = (more = {}) =>
  HandoverWorld.atV2()
    .ask({ ...move, batchPartition: 1, ...more })
    .watch();

test.each([
  [{ batches }, 10, [2, 5, 10]],
  [{ numBatches: 3 }, 10, [3, 6, 10]],
  [{ numBatches: 3 }, 11, [3, 7, 11]],
  [{}, 4, [4]],
  [{ batches: [{ replicas: "25%" }, { replicas: "25%" }, { replicas: "1%" }] }, 10, [3, 6, 10]],
])("%j of %i pods has the totals %j", (spec: any, total, totals) => {
  expect(batchTotals(spec, total)).toEqual(totals);
});

test.each([
  [{ batches: [{ replicas: 10 }, {}] }, "must leave some of the 10"],
  [{ batches: [{ replicas: 2 }, { replicas: 7 }] }, "add up to 9 pods, not 10"],
  [{ batches: [{ replicas: "2" }, {}] }, 'spec.batches[0].replicas: "2" is neither'],
  [{ batches: [{ maxUnavailable: -1 }] }, "spec.batches[0].maxUnavailable"],
  [{ batches, numBatches: 2 }, "exclude each other"],
  [{ targetSize: 9 }, "9 is below the 10 pods of Deployment web-v2"],
  [{ sourceName: "web-v1" }, "Waiting for Deployment web-v1 to be created"],
  [{ sourceName: undefined }, "give spec.sourceName, or spec.targetSize"],
  [{ sourceName: "web-v3" }, "cannot be updated in place"],
])("%j moves no pod, and says why", (spec, message) => {
  const it = HandoverWorld.atV2().ask({ sourceName: "web-v2", target: "web-v3", ...spec });
  expect(it.status()).toMatchObject({ phase: "Waiting", message: expect.stringContaining(message) });
  expect(it.versions).toEqual({ v2: 10 });
});

test("an edit of a batch that is out waits while batchPartition is below it", () => {
  const it = HandoverWorld.atV2().ask({ ...move, batchPartition: 1 });
  const batches = [{ replicas: 2 }, { replicas: 6 }, {}];
  expect(it.ask({ batchPartition: 0, batches }).versions).toEqual({ v2: 5, v3: 5 });
  expect(it.status().message).toContain("batch 1 was edited, and is beyond batchPartition");
  expect(it.ask({ batchPartition: 1 }).versions).toEqual({ v2: 2, v3: 8 });
});

test("increase-first keeps every pod ready, and stops at batchPartition", () => {
  const it = HandoverWorld.atV2().ask({ ...move, batchPartition: 0 });
  expect(it.versions).toEqual({ v2: 8, v3: 2 });
  expect(it.status()).toMatchObject({ phase: "Paused", currentBatch: 0, upgradedReadyReplicas: 2 });
  expect(it.ask({ batchPartition: 1, paused: true }).versions).toEqual({ v2: 8, v3: 2 });
  expect(it.ask({ paused: false }).versions).toEqual({ v2: 5, v3: 5 });
  expect(it.ask({ batchPartition: 2 }).versions).toEqual({ v3: 10 });
  expect(it.status()).toMatchObject({ phase: "Succeeded", upgradedReadyReplicas: 10 });
  expect([it.fewestReady, it.mostPods]).toEqual([10, 15]);
  expect(it.cluster.list(RELEASE)).toHaveLength(1);
  for (const { metadata } of it.cluster.list(DEPLOYMENT))
    expect((metadata.managedFields ?? []).map(({ manager }) => manager)).not.toContain("sluice");
});

test("a Release name that a Rollout has taken is skipped", () => {
  const { spec, status } = HandoverWorld.atV2().ask(move).cluster.list<any>(RELEASE)[0];
  const it = HandoverWorld.atV2();
  const owner = { ...ROLLOUT, name: "web-handover", uid: "other" };
  const metadata = { namespace, name: "web-handover-1" };
  it.cluster.add({ ...RELEASE, metadata, spec: { ...spec, owner }, status });
  expect(it.ask(move).versions).toEqual({ v3: 10 });
  expect(it.cluster.list(RELEASE).map((each) => each.metadata.name)).toEqual([
    "web-handover-1",
    "web-handover-2",
  ]);
});

test("decrease-first never has an extra pod", () => {
  const it = HandoverWorld.atV2().ask({ ...move, strategy: "DecreaseFirst" });
  expect([it.versions, it.fewestReady, it.mostPods]).toEqual([{ v3: 10 }, 5, 10]);
});

test("a larger targetSize is reached in the batches", () => {
  const it = HandoverWorld.atV2().ask({ ...move, targetSize: 20, batchPartition: 1 });
  expect(it.versions).toEqual({ v2: 10, v3: 8 });
  expect(it.ask({ batchPartition: 2 }).versions).toEqual({ v3: 20 });
});

test.each([
  ["IncreaseFirst", 10],
  ["DecreaseFirst", 9],
])("an abort of %s returns the pods to the source, and a retry starts again", (strategy, ready) => {
  const it = halfway({ strategy }).command({ abort: {} });
  expect([it.versions, it.fewestReady, it.status().phase]).toEqual([{ v2: 10 }, ready, "Aborted"]);
  expect(it.command({ retry: {} }).versions).toEqual({ v2: 5, v3: 5 });
});

test("a guard's failure aborts", () => {
  const it = HandoverWorld.atV2();
  const hooks = [{ name: "smoke", when: "AfterStep", http: { url: "http://smoke.test" } }];
  it.cluster.add({
    ...ROLLOUT_GUARD,
    metadata: { namespace, name: "web" },
    spec: { rollouts: ["web"], hooks },
  });
  it.answer = () => ({ ok: false, status: 400, error: "it answered 400" });
  expect([it.ask(move).versions, it.mostPods, it.fewestReady]).toEqual([{ v2: 10 }, 12, 10]);
  expect(it.status()).toMatchObject({
    phase: "Aborted",
    message: expect.stringContaining("hook smoke failed"),
  });
});

test("a promotion and a jump back keep the capacity", () => {
  const it = halfway()
    .ask({ batchPartition: 0 })
    .command({ jump: { step: 2, to: 1 } });
  expect(it.command({ promote: {} }).versions).toEqual({ v3: 10 });
  expect(it.fewestReady).toBe(10);
});

test("a new target takes the pods of the unfinished one first, and waits until it exists", () => {
  const it = halfway().ask({ target: "web-v4", batchPartition: 0 });
  expect(it.status().message).toContain("Waiting for Deployment web-v4");
  expect(it.prepared(4).rest().versions).toEqual({ v2: 5, v3: 3, v4: 2 });
  expect(it.command({ abort: {} }).versions).toEqual({ v2: 10 });
  expect(it.ask({ target: "web-v3", batchPartition: 2 }).versions).toEqual({ v3: 10 });
  expect(it.fewestReady).toBe(10);
});

test("swapping source and target rolls back", () => {
  const it = halfway().ask({ sourceName: "web-v3", target: "web-v2", batchPartition: 2 });
  expect([it.versions, it.fewestReady]).toEqual([{ v2: 10 }, 10]);
});

test("without a source, the first target is scaled up, and each is the source of the next", () => {
  const it = new HandoverWorld()
    .prepared(1)
    .ask({ target: "web-v1", targetSize: 6, numBatches: 3, batchPartition: 0 });
  expect(it.versions).toEqual({ v1: 2 });
  expect(it.ask({ batchPartition: 2 }).versions).toEqual({ v1: 6 });
  expect(it.prepared(2).ask({ target: "web-v2", batchPartition: 0 }).versions).toEqual({ v1: 4, v2: 2 });
});

test("changing only targetSize scales in batches, and an abort undoes that", () => {
  const it = HandoverWorld.atV2().ask({ ...move, batches: [{ replicas: "50%" }, {}] });
  expect(it.ask({ targetSize: 4, batchPartition: 0 }).versions).toEqual({ v3: 7 });
  expect(it.command({ abort: {} }).versions).toEqual({ v3: 10 });
  expect(it.ask({ targetSize: 14, batchPartition: 1 }).versions).toEqual({ v3: 14 });
});

test("deleting the Handover leaves both as they are, and deleting the target restores the source", () => {
  const it = halfway().delete(HANDOVER, "web");
  expect([it.versions, it.cluster.list(RELEASE)]).toEqual([{ v2: 5, v3: 5 }, []]);
  const orphaned = halfway().delete(DEPLOYMENT, "web-v3");
  expect([orphaned.versions.v2, orphaned.status().phase]).toEqual([10, "Abandoned"]);
});

test("a second claim on the source or the target is refused with both names", () => {
  const it = halfway()
    .prepared(4)
    .ask({ ...move, target: "web-v4", batches: undefined }, "other");
  expect(it.status("other").message).toContain(
    "Deployment web-v2 belongs to Handover web, so Handover other cannot release it",
  );
  expect(it.versions).toEqual({ v2: 5, v3: 5 });
});

test("a Handover that would scale another's target is told so, and not what a recovery would lack", () => {
  const it = halfway().ask({ target: "web-v3", targetSize: 8, numBatches: 2 }, "other");
  expect(it.status("other").message).toContain("Deployment web-v3 belongs to Handover web");
});

test("hooks run in order, block while they fail, and get KubeVela's request", () => {
  const hook = (type, more = {}) => ({
    type: `${type}-rollout`,
    name: type,
    url: `http://hooks.test/${type}`,
    ...more,
  });
  const it = HandoverWorld.atV2();
  let status = 200;
  it.answer = ({ url }) => ({ ok: true, status: url.endsWith("post-batch") ? status : 202, body: "" });
  it.ask({
    ...move,
    batches: [
      { replicas: 2, hooks: [hook("post-batch", { expectedStatus: [204], metadata: { a: "b" } })] },
      {},
    ],
    hooks: ["finalize", "pre-batch", "initialize"].map((type) => hook(type)),
  });
  expect(it.versions).toEqual({ v2: 8, v3: 2 });
  expect(it.status().message).toContain("post-batch-rollout of batch 0: post-batch: it answered 200");
  expect(JSON.parse(it.requests.at(-1).body)).toEqual({
    name: "web",
    namespace,
    phase: "batchFinalizing",
    metadata: { a: "b" },
  });
  status = 204;
  expect(it.rest().status().phase).toBe("Succeeded");
  const phases = it.requests.map(({ body }) => JSON.parse(body).phase);
  expect(phases.filter((phase, index) => phase !== phases[index - 1])).toEqual([
    "initializing",
    "batchInitializing",
    "batchFinalizing",
    "batchInitializing",
    "finalising",
  ]);
});

test("a CloneSet is updated in place, at each prepared template, even one that was rolled back", () => {
  const it = new HandoverWorld();
  const kind = { apiVersion: "apps.kruise.io/v1alpha1", kind: "CloneSet" };
  const cloneSet = (version) => ({ ...web(version), ...kind });
  const deploy = (revision) => {
    const { spec } = prepare(cloneSet(`v${revision}`), { revision });
    it.cluster.update({ ...kind, namespace, name: "web" }, (draft) => Object.assign(draft, { spec }));
    return it.rest();
  };
  runPodOwners(it.world, cloneSet("v2"));
  it.cluster.add(cloneSet("v2"));
  it.rest().ask({ sourceName: "web", targetRef: { ...kind, name: "web" }, batches, batchPartition: 1 });
  expect(it.status().phase).toBe("Succeeded");
  expect(deploy(3).versions).toEqual({ v2: 5, v3: 5 });
  expect(it.command({ abort: {} }).versions).toEqual({ v2: 10 });
  expect(deploy(4).versions).toEqual({ v2: 5, v4: 5 });
  expect(deploy(2).versions).toEqual({ v2: 10 });
  expect(deploy(4).versions).toEqual({ v2: 5, v4: 5 });
  expect(it.ask({ batchPartition: 2 }).versions).toEqual({ v4: 10 });
  expect(deploy(5).versions).toEqual({ v5: 10 });

  const { spec } = it.ask({ batchPartition: 1 }).cluster.list<any>(HANDOVER)[0];
  expect(deploy(6).delete(HANDOVER, "web").versions).toEqual({ v5: 5, v6: 5 });
  expect(deploy(5).ask({ ...spec, batchPartition: 2 }).versions).toEqual({ v5: 10 });
});

test("a pause and a mark that admission made for a Rollout stay", () => {
  const ref = { ...DEPLOYMENT, namespace, name: "web-v3" };
  const it = halfway();
  const workloadRef = { ...DEPLOYMENT, name: ref.name };
  it.cluster.add({ ...ROLLOUT, metadata: { namespace, name: "web" }, spec: { workloadRef, strategy: {} } });
  it.cluster.update(ref, ({ metadata, spec }: any) => {
    metadata.annotations = { ...metadata.annotations, [IN_PROGRESSING]: "{}" };
    spec.paused = true;
  });
  it.rest().delete(HANDOVER, "web");
  expect(it.cluster.get(ref)).toMatchObject({
    metadata: { annotations: { [IN_PROGRESSING]: "{}" } },
    spec: { paused: true },
  });
  expect(it.ask(move).status().message).toContain("is held for its Rollout");
});

test("a batch puts up with maxUnavailable unready pods, and no more", () => {
  const it = halfway();
  const [pod] = it.cluster.list<any>(POD).filter(({ spec }) => spec.containers[0].image === "web:v3");
  setReady(it.world, pod, false);
  const tolerating = (maxUnavailable) => [{ replicas: 2 }, { replicas: 3 }, { maxUnavailable }];
  it.ask({ batches: [{ replicas: 2 }, { replicas: 3, maxUnavailable: 1 }, {}], batchPartition: 2 });
  expect(it.versions).toEqual({ v2: 5, v3: 10 });
  expect(it.status().message).toContain("9 of 10 ready");
  expect(it.ask({ batches: tolerating("10%") }).versions).toEqual({ v3: 10 });
});

test("an abort keeps new pods that status does not show as ready yet", () => {
  const side = { size: 2, pods: 2, ready: 2, mayBeReady: 2 };
  const transfer: any = { back: 4, order: "IncreaseFirst" };
  expect(retreat(transfer, { target: { ...side, ready: 0 }, givers: [side] })).toEqual({
    target: 2,
    givers: [4],
  });
});

test("a StatefulSet's pod that is about to go does not stand in for one that is missing", () => {
  const kind = { apiVersion: "apps/v1", kind: "StatefulSet" };
  const { cluster } = scene(kind, ["v1", "v1"], { spec: { replicas: 1 } });
  const first = cluster.list(POD).find(({ metadata }) => metadata.name.endsWith("-0"));
  cluster.delete(refOf(first));
  expect(instanceOf(cluster.list(kind)[0], profileFor(kind), cluster)).toMatchObject({ pods: 2, ready: 0 });
});

test("a StatefulSet's pods count as ready only after minReadySeconds", () => {
  const kind = { apiVersion: "apps/v1", kind: "StatefulSet" };
  const { cluster } = scene(kind, ["v1", "v1"], {
    spec: { minReadySeconds: 30 },
    status: { availableReplicas: 1 },
  });
  expect(instanceOf(cluster.list(kind)[0], profileFor(kind), cluster)).toMatchObject({ pods: 2, ready: 1 });
});
