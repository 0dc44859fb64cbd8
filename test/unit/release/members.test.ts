// One pass over a release of two StatefulSets of one name: in the hub, and in the member `eu`.
import { expect, test } from "vitest";
import { ROLLOUT } from "../../../src/core/kinds.ts";
import { refOf } from "../../../src/core/objects.ts";
import { Problem } from "../../../src/core/problem.ts";
import { USUAL_ENDINGS } from "../../../src/engine/plan.ts";
import { firstProgress } from "../../../src/engine/progress.ts";
import { pass } from "../../../src/release/pass.ts";
import { newRelease } from "../../../src/release/records.ts";
import { targetOf } from "../../../src/release/lifecycle/start.ts";
import { undoing } from "../../../src/tools/client/undo.ts";
import { detachRound } from "../../../src/tools/client/detach-round.ts";
import { isHeld } from "../../../src/workloads/holding/claim.ts";
import { profileFor } from "../../../src/workloads/profiles/built-in.ts";
import { scene, template } from "../../support/memory/held-workload.ts";

const STATEFUL_SET = { apiVersion: "apps/v1", kind: "StatefulSet" };
const HOLD = profileFor(STATEFUL_SET).partition.hold;
const LOST = "cluster eu is unreachable";
const plan = {
  paused: false,
  endings: USUAL_ENDINGS,
  steps: [1, 2, 4].map((pods) => ({ pods: { web: pods, "eu/web": pods }, pause: {} })),
};

/** At the first step, with its pods in place. */
function setUp() {
  const spec = { updateStrategy: { rollingUpdate: { partition: 3 } } };
  const [hub, eu] = [0, 1].map(() =>
    scene(STATEFUL_SET, ["v1", "v1", "v1", "v2"], { spec, status: { updatedReplicas: 1 } }),
  );
  const world = { hub, eu, lost: false };
  const snapshot = {
    get: (ref) => hub.cluster.get(ref),
    list: (query) => hub.cluster.list(query),
    members: {
      names: () => ["eu"],
      open() {
        if (world.lost) throw new Problem(LOST);
        return eu.cluster;
      },
    },
  };
  const targets: any = [{ workload: hub.live() }, { workload: eu.live(), cluster: "eu" }].map(
    (start) => targetOf({ ...start, mechanism: "partition" }, snapshot).target,
  );
  const owner = { ...ROLLOUT, name: "web", uid: "owner" };
  let release = newRelease(
    { namespace: "shop", snapshot },
    { owner, id: "v2", targets, plan },
    firstProgress(),
    [],
  );

  /** Makes passes, and their writes, until there are none. */
  const settle = (commands = [], abandoned = false): any => {
    const instructions = { plan, id: "v2", commands, abandoned, claimant: owner, isHeld };
    const result = pass(release, instructions, {
      snapshot,
      now: 1,
      settings: { namespace: "sluice" },
    } as any);
    release = result.release;
    if (result.state !== "running" || result.moves.length === 0) return result;
    for (const move of result.moves) (move.ref.cluster === "eu" ? eu : hub).cluster.apply(move);
    for (const { cluster, live } of [hub, eu])
      cluster.update<any>(
        refOf(live()),
        ({ metadata, status }) => (status.observedGeneration = metadata.generation),
      );
    return settle([], abandoned);
  };
  const partitions = () => [hub, eu].map(({ live }) => live().spec.updateStrategy.rollingUpdate?.partition);
  expect(settle().wait.stage).toBe("pause");
  return { world, settle, partitions };
}

test("a lost member holds the release, and an approval waits for it", () => {
  const { world, settle, partitions } = setUp();
  world.lost = true;
  expect(settle([{ type: "approve", step: 1 }]).wait.reason).toBe(LOST);
  expect(partitions()).toEqual([3, 3]);
  world.lost = false;
  expect(settle().release.status.progress.step).toBe(2);
  expect(partitions()).toEqual([2, 2]);
});

test("an abort proceeds in the hub, and in the member when it returns", () => {
  const { world, settle, partitions } = setUp();
  world.lost = true;
  expect(settle([{ type: "abort", cause: "test" }]).wait).toMatchObject({ stage: "takeBack", reason: LOST });
  expect(partitions()).toEqual([HOLD, 3]);
  world.lost = false;
  settle();
  expect(partitions()).toEqual([HOLD, HOLD]);
});

test("a newer template in the hub waits for a lost member", () => {
  const { world, settle } = setUp();
  const { cluster, live } = world.hub;
  world.lost = true;
  cluster.update<any>(refOf(live()), ({ spec, status }) => {
    spec.template = template("v3");
    Object.assign(status, { updateRevision: "v3", observedGeneration: live().metadata.generation + 1 });
  });
  expect(settle().wait.reason).toBe(LOST);
  world.lost = false;
  expect(settle().state).toBe("superseded");
});

test("a release that lets go does not end before the member is handed back", () => {
  const { world, settle } = setUp();
  world.lost = true;
  expect(settle([], true).wait.reason).toContain(LOST);
  expect(isHeld(world.eu.live())).toBe(true);
  world.lost = false;
  expect(settle([], true).state).toBe("ended");
  expect([world.hub, world.eu].map(({ live }) => isHeld(live()))).toEqual([false, false]);
});

test("the command line never writes to the hub's namesake of a member's workload", () => {
  const { world, settle } = setUp();
  const snapshot = world.hub.cluster;
  const owner = { ref: { ...ROLLOUT, namespace: "shop", name: "web" }, releases: [settle().release] };
  const refusal = "has a workload in cluster eu";
  expect(() => undoing(owner, snapshot, {})).toThrow(refusal);
  expect(() => detachRound(owner, [], "finish", { snapshot } as any)).toThrow(refusal);
});
