// When the stable Service may be pinned.
import { expect, test } from "vitest";
import { decide } from "../../../src/engine/decide.ts";
import { USUAL_ENDINGS } from "../../../src/engine/plan.ts";
import { firstProgress } from "../../../src/engine/progress.ts";
import { UNGUARDED } from "../../../src/guards/clearance.ts";

const ready = (pods) => ({ pods, ready: pods });
const plan = {
  steps: [{ pods: { web: 2 }, split: { weight: 20 } }],
  paused: false,
  endings: USUAL_ENDINGS,
  traffic: { graceSeconds: 3, services: true },
};
const target = {
  id: "web",
  template: "released",
  held: true,
  replicas: 3,
  stable: ready(3),
  updated: ready(0),
  strays: ready(0),
  replacesPods: true,
  sparesOne: false,
  stableNeeded: 2,
};

test.each([
  ["is pinned while its pods stay", {}, true],
  ["is not pinned while the partition lets them all go", { stableLeaves: true }, undefined],
  ["is not pinned until the workload has seen its partition", { template: "unknown" }, undefined],
  [
    "is not pinned while only stuck strays serve",
    { stable: { pods: 1, ready: 0 }, stuckStrays: { ...ready(2), goFirst: true } },
    undefined,
  ],
])("the stable Service %s", (_, state, pinned) => {
  const targets = [{ ...target, ...state }];
  const situation: any = {
    plan,
    targets,
    progress: firstProgress(),
    abandoned: false,
    now: 100_000,
  };
  const { progress } = decide(situation, UNGUARDED, () => ({ targets: { web: "updating" } }));
  expect(progress.pin.value).toBe(pinned);
});
