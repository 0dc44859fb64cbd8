import { describe, expect, test } from "vitest";
import { DEPLOYMENT, RELEASE, ROLLOUT_GUARD } from "../../../../src/core/kinds.ts";
import { ROLLOUT_RUN, SCALE_RUN } from "../../../../src/core/kusionstack-keys.ts";
import { STATEFUL_SET } from "../../../../src/rehearsal/cluster/stateful-sets.ts";
import { KusionStackWorld } from "../../../support/memory/kusionstack-world.ts";

const STABLE = { "a v1": 2, "b v1": 2 };
const FIRST_BATCH = { "a v1": 1, "a v2": 1, "b v1": 1, "b v2": 1 };

function fleet(kind, spec = {}) {
  const world = new KusionStackWorld(kind);
  for (const name of ["a", "b"]) world.addWorkload(name, 2);
  world.addRollout({ batch: { batches: [{ replicas: 1 }, { replicas: "100%", breakpoint: true }] } }, spec);
  return world;
}

const abort = (world) =>
  world.change(RELEASE, world.cluster.list(RELEASE).at(-1).metadata.name, ({ spec }) =>
    Object.assign(spec, { commands: { abort: {} } }),
  );

function addRun(world, name: string, kind = ROLLOUT_RUN, sizes = [1, 2]) {
  const batches = sizes.map((replicas, index) => ({
    breakpoint: index > 0,
    targets: ["a", "b"].map((each) => ({ name: each, replicas })),
  }));
  world.add(kind, name, { spec: { targetType: world.kind, batch: { batches } } });
  world.rest();
}

describe.each([STATEFUL_SET, DEPLOYMENT])("$kind", (kind) => {
  test.each([10, 0])("a rejected template stays so after a rollback, with %i runs kept", (historyLimit) => {
    const world = fleet(kind, { historyLimit });
    world.deploy("v2", "a", "b");
    abort(world);
    world.deploy("v1", "a", "b");
    expect(world.latest.status.phase).toBe("Canceled");

    world.deploy("v2", "a", "b");
    expect([world.latest.status.error?.reason, world.pods]).toEqual(["Aborted", STABLE]);
    world.command("retry");
    expect(world.pods).toEqual(FIRST_BATCH);
  });

  test("a run that is made by hand knows what another rejected", () => {
    const world = fleet(kind, { triggerPolicy: "Manual" });
    world.deploy("v2", "a", "b");
    addRun(world, "first");
    abort(world);
    world.deploy("v1", "a", "b");
    world.deploy("v2", "a", "b");
    addRun(world, "second");
    expect([world.get(ROLLOUT_RUN, "second").status.error?.reason, world.pods]).toEqual(["Aborted", STABLE]);
  });
});

test("a rejection does not keep a ScaleRun from scaling", () => {
  const world = fleet(STATEFUL_SET);
  world.deploy("v2", "a", "b");
  abort(world);
  world.deploy("v1", "a", "b");
  addRun(world, "grow", SCALE_RUN, [3]);
  expect(world.pods).toEqual({ "a v1": 3, "b v1": 3 });
});

test.each(["skip", "force-skip-current-batch", "continue"])(
  "%s neither passes a failed guard, nor waits for the failure to be cleared",
  (word) => {
    const world = fleet(STATEFUL_SET);
    const spec = { rollouts: ["shop"], onFailure: "Pause", progressDeadline: "20s" };
    world.add(ROLLOUT_GUARD, "shop", { spec });
    world.works = (pod) => pod.spec.containers[0].image === "v1";
    world.deploy("v2", "a", "b");
    expect(world.latest.status.error.reason).toBe("GuardFailed");

    world.command(word);
    expect([world.standing, world.pods]).toEqual(["Progressing 0 Running", FIRST_BATCH]);
    world.command("retry");
    expect([world.standing, world.pods]).toEqual(["Progressing 0 Running", FIRST_BATCH]);
  },
);
