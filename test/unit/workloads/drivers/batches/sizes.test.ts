import { expect, test } from "vitest";
import { REPLICA_SET, type ReplicaSet } from "../../../../../src/core/kinds.ts";
import { refOf } from "../../../../../src/core/objects.ts";
import { MemoryCluster } from "../../../../../src/rehearsal/cluster/memory-cluster.ts";
import { sizeSets, type SizingGoal } from "../../../../../src/workloads/drivers/batches/sizes.ts";

const SIZED_FOR = "deployment.kubernetes.io/desired-replicas";
const NOTHING = { stable: false, updated: false, strays: false };
const release = (pods, more = {}): SizingGoal => ({
  action: "release",
  pods,
  dropStrays: false,
  keep: NOTHING,
  ...more,
});
const revert = (keep = {}): SizingGoal => ({ action: "revert", keep: { ...NOTHING, ...keep } });

/** Where sets of these sizes come to rest, if pods start at once. v1 is stable, v2 a stray and v3 new. */
function settle(sizes: number[], replicas: number, goal: SizingGoal) {
  const sizedFor = String(sizes.reduce((sum, size) => sum + size));
  const annotations = { [SIZED_FOR]: sizedFor };
  const cluster = new MemoryCluster(
    sizes.map((size, index) => ({
      ...REPLICA_SET,
      metadata: { name: `v${index + 1}`, annotations },
      // Kubernetes fills a set when all are empty.
      spec: { replicas: sizedFor === "0" && index === 0 ? replicas : size },
    })),
  );
  const deployment: any = { spec: { replicas } };
  for (let round = 0; round < 50; round++) {
    const sets = cluster.list<ReplicaSet>(REPLICA_SET).map((stored) => {
      const size = stored.spec.replicas ?? 0;
      const replicaSet = {
        ...stored,
        status: { replicas: size, observedGeneration: stored.metadata.generation },
      };
      return { replicaSet, hash: replicaSet.metadata.name, size, available: size, pods: [] };
    });
    const groups = { stable: sets[0], strays: sets.slice(1, 2), updated: sets[2] };
    const { writes, pending } = sizeSets(deployment, groups, goal, { surge: 1, unavailable: 0 });
    if (writes.length === 0 && !pending) return sets.map(({ size }) => size);
    for (const write of writes) cluster.apply(write);
    // Kubernetes gives a lone set every replica.
    const [lone, another] = sets.filter(({ size }) => size > 0);
    if (lone && !another && writes.length === 0)
      cluster.update(refOf(lone.replicaSet), ({ spec }: any) => Object.assign(spec, { replicas }));
  }
  throw new Error("the sets never came to rest");
}

test("a Deployment that comes back from 0 is left to Kubernetes, which fills one set whatever we start", () => {
  const setOf = (name: string): any => {
    const replicaSet = { ...REPLICA_SET, metadata: { name, uid: name }, spec: { replicas: 0 } };
    return { replicaSet, hash: name, size: 0, available: 0, pods: [] };
  };
  const groups = { stable: setOf("v1"), updated: setOf("v2"), strays: [] };
  const deployment: any = { metadata: { name: "web" }, spec: { replicas: 3 } };
  expect(sizeSets(deployment, groups, release(3), { surge: 1, unavailable: 0 })).toEqual({
    writes: [],
    pending: "waiting for Deployment web to scale up from 0",
  });
});

test.each([
  [0, []],
  [1, ["v1"]],
])("with maxUnavailable %i and no pod available, a starting pod lets %j shrink", (unavailable, shrunk) => {
  const setOf = (name: string): any => {
    const replicaSet = { ...REPLICA_SET, metadata: { name, uid: name }, spec: { replicas: 1 } };
    return { replicaSet, hash: name, size: 1, available: 0, pods: [] };
  };
  const groups = { stable: setOf("v1"), updated: setOf("v2"), strays: [] };
  const { writes } = sizeSets({ spec: { replicas: 1 } } as any, groups, release(1), {
    surge: 1,
    unavailable,
  });
  const emptied = writes.filter((write: any) => write.operations.some(({ value }) => value === 0));
  expect(emptied.map(({ ref }) => ref.name)).toEqual(shrunk);
});

test.each([
  ["a step replaces stable pods", [5, 0, 0], 5, release(3), [2, 0, 3]],
  ["a full step leaves none", [2, 0, 3], 5, release(5), [0, 0, 5]],
  ["a lower step takes nothing back", [2, 0, 3], 5, release(1), [2, 0, 3]],
  ["with no old pods, the new set takes all", [0, 0, 3], 5, release(1), [0, 0, 5]],
  ["with no pods at all, the step still holds", [0, 0, 0], 5, release(1), [4, 0, 1]],
  ["strays go before stable pods", [3, 2, 0], 5, release(3), [2, 0, 3]],
  ["strays stay until they are replaced", [3, 2, 0], 5, release(1), [3, 1, 1]],
  ["strays never grow", [1, 3, 1], 10, release(1), [5, 3, 2]],
  ["unwanted strays give way to stable pods", [3, 2, 0], 5, release(1, { dropStrays: true }), [4, 0, 1]],
  ["scaling up keeps the ratio, even past the step", [3, 0, 2], 10, release(2), [6, 0, 4]],
  ["scaling down keeps the ratio", [6, 0, 4], 5, release(2), [3, 0, 2]],
  ["scaling to 0 leaves nothing", [3, 0, 2], 0, release(0), [0, 0, 0]],
  [
    "a pinned Service keeps a stable pod",
    [2, 0, 3],
    5,
    release(5, { keep: { ...NOTHING, stable: true } }),
    [1, 0, 4],
  ],
  ["reverting restores every stable pod", [1, 1, 3], 5, revert(), [5, 0, 0]],
  ["a routed canary keeps a pod", [2, 0, 3], 5, revert({ updated: true }), [5, 0, 1]],
  ["so does a routed stray", [2, 3, 0], 5, revert({ strays: true }), [5, 1, 0]],
])("%s", (_title, ...[sizes, replicas, goal, expected]) => {
  expect(settle(sizes, replicas, goal)).toEqual(expected);
});

/** The writes of one round for 5 replicas, of which 3 should be new, and that has room for one more. */
function nextWrites(status: object, sizedFor = "5", stableStatus?: object) {
  const set = (name: string, size: number, more = {}): any => {
    const metadata = { name, uid: name, generation: 2, annotations: { [SIZED_FOR]: sizedFor } };
    const replicaSet = { ...REPLICA_SET, metadata, spec: { replicas: size }, ...more };
    return { replicaSet, hash: name, size, available: size, pods: [] };
  };
  const groups = {
    stable: set("v1", 3, { status: stableStatus }),
    strays: [],
    updated: set("v3", 2, { status }),
  };
  const { writes } = sizeSets({ spec: { replicas: 5 } } as any, groups, release(3), {
    surge: 1,
    unavailable: 0,
  });
  return writes.flatMap((write: any) => write.operations).filter(({ path }) => path === "/spec/replicas");
}

test("a set grows only once its status shows the write before", () => {
  expect(nextWrites({ observedGeneration: 2, replicas: 2 })).toMatchObject([{ value: 3 }]);
  expect(nextWrites({ observedGeneration: 1, replicas: 2 })).toEqual([]);
  expect(nextWrites({ observedGeneration: 2, replicas: 3 })).toEqual([]);
});

test("scaling down takes no new pod that the step still wants", () => {
  expect(nextWrites({ observedGeneration: 2, replicas: 2 }, "10")).toEqual([]);
});

test("the new set follows a scaled Deployment only once the old one's size is sure", () => {
  const status = { observedGeneration: 2, replicas: 2 };
  expect(nextWrites(status, "3", { observedGeneration: 2, replicas: 3 })).toMatchObject([{ value: 3 }]);
  expect(nextWrites(status, "3", { observedGeneration: 1, replicas: 4 })).toEqual([]);
});

test("an emptied set starts again only once its status has no pod that Kubernetes could count on", () => {
  const set = (name: string, size: number, reported: number): any => {
    const status = { replicas: reported, availableReplicas: reported };
    const replicaSet = { ...REPLICA_SET, metadata: { name, uid: name }, spec: { replicas: size }, status };
    return { replicaSet, hash: name, size, available: size, pods: [] };
  };
  const resized = (reported: number) => {
    const groups = { stable: set("v1", 0, reported), strays: [], updated: set("v3", 1, 1) };
    const { writes } = sizeSets({ spec: { replicas: 1 } } as any, groups, revert(), {
      surge: 1,
      unavailable: 1,
    });
    return writes.map(({ ref }) => ref.name);
  };
  expect(resized(1)).toEqual([]);
  expect(resized(0)).toContain("v1");
});
