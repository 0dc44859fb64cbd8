// Triggers and commands that race with Sluice's own reads.

import { expect, test } from "vitest";
import { MANUAL_COMMAND, ROLLOUT_RUN } from "../../../../src/core/kusionstack-keys.ts";
import { mark, refOf } from "../../../../src/core/objects.ts";
import { livePods } from "../../../../src/rehearsal/cluster/pods.ts";
import { simulate } from "../../simulate.ts";
import { versionOf, type World } from "../../world.ts";
import { kusionStack } from "./family.ts";
import { activeRun } from "./user.ts";

test("a trigger releases an update that the cache does not show yet", () => {
  const events = [
    ["rest", "deploy", "v3", "a"],
    ["rest", "silenceWatch", "Deployment", 5000],
    [0, "deploy", "v3", "b"],
    [0, "trigger"],
  ];
  const running = [];
  const onRest = (world: World) => running.push(livePods(world).map(versionOf).join());
  const scenario = { ...kusionStack.plain, start: "Manual", sizes: [1, 1], events } as any;
  expect(simulate(kusionStack, scenario, undefined, { onRest })).toBeUndefined();
  expect(running).toEqual(["v1,v1", "v2,v2", "v2,v2", "v3,v3"]);
});

test("a command that overwrites one that was just read is obeyed too", () => {
  let world: World;
  const phases = [];
  const overwrite = (reconcile) => (environment) => {
    const actions = reconcile(environment);
    const run = phases.at(-1) === "Paused" && !phases.includes("Canceled") ? activeRun(world) : undefined;
    if (actions.record?.length && run?.metadata.annotations?.[MANUAL_COMMAND] === "continue")
      world.cluster.update(refOf(run), (draft) => mark(draft, "annotations", { [MANUAL_COMMAND]: "cancel" }));
    return actions;
  };
  const onRest = (resting: World) => {
    world = resting;
    phases.push(world.cluster.list<any>(ROLLOUT_RUN)[0]?.status.phase);
  };
  const scenario = { ...kusionStack.plain, batches: [{ replicas: "100%", breakpoint: true }] };
  expect(simulate(kusionStack, scenario, overwrite, { onRest })).toBeUndefined();
  expect(phases.slice(1, 3)).toEqual(["Paused", "Canceled"]);
});

test("a continue that is seen before the rollback that preceded it goes to the step that status showed", () => {
  const scenario = {
    ...kusionStack.plain,
    start: "byHand",
    batches: [
      { replicas: 1, breakpoint: true },
      { replicas: "100%", breakpoint: true },
    ],
    events: [
      ["rest", "command", "continue", "run"],
      ["rest", "silenceWatch", "Deployment", 3000],
      [0, "rollBack"],
      [300, "command", "continue", "run"],
    ],
  } as any;
  expect(simulate(kusionStack, scenario)).toBeUndefined();
});

test("a skip that is given before status shows a stage does not skip the canary of a later template", () => {
  const scenario = {
    ...kusionStack.plain,
    start: "byHand",
    canary: { replicas: 1 },
    batches: [{ replicas: 1, breakpoint: true }, { replicas: "100%" }],
    events: [
      [0, "command", "force-skip-current-batch", "run"],
      [0, "deploy", "v3"],
    ],
  } as any;
  expect(simulate(kusionStack, scenario)).toBeUndefined();
});
