// v3 is applied to a workload of 10 pods that cannot make stable ones, while v2 has some of them.

import { expect, test } from "vitest";
import { decide } from "../../../src/engine/decide.ts";
import { USUAL_ENDINGS } from "../../../src/engine/plan.ts";
import { firstProgress } from "../../../src/engine/progress.ts";
import { obey } from "../../../src/engine/commands.ts";
import { UNGUARDED } from "../../../src/guards/clearance.ts";

const ready = (pods: number) => ({ pods, ready: pods });
const PINNED = { pin: { value: true, since: 1 } };
const routedAt = (weight: number) => ({
  ...PINNED,
  canaryService: "inherited",
  routes: { value: { weight }, since: 1 },
});
const [DAEMON_SET, CUSTOM_KIND] = [true, false];
const [WITH_SPLIT, NO_SPLIT] = [{ split: { weight: 20 } }, {}];

type Given = [goFirst: boolean, strays: number, step: object, inherited: object, command?: any];

function decideOn([goFirst, strays, step, inherited, command]: Given) {
  const plan = {
    steps: [{ pods: { web: 2 }, ...step }],
    paused: false,
    traffic: { graceSeconds: 0, services: true },
    endings: USUAL_ENDINGS,
  };
  const target = {
    id: "web",
    template: "released",
    held: true,
    replicas: 10,
    stable: ready(10 - strays),
    updated: ready(0),
    strays: ready(0),
    stuckStrays: { ...ready(strays), goFirst },
    replacesPods: true,
    sparesOne: false,
    stableNeeded: 9,
  };
  const start: any = { ...firstProgress(), ...inherited };
  const given = command ? obey(plan, start, command) : start;
  const situation: any = { plan, targets: [target], progress: given, canaryServes: true, now: 100_000 };
  const { goals, wait, progress }: any = decide(situation, UNGUARDED, () => ({ targets: {} }));
  return {
    pods: goals.targets.web.pods,
    weight: goals.network.routes.value?.weight,
    isPinned: goals.network.pin.value === true,
    asksForRollback: wait.reason.includes("roll back to the stable one first"),
    outcome: progress.outcome,
  };
}

const WAITS = { pods: 0, asksForRollback: true };
const GOES_ON = { pods: 2, asksForRollback: false };

test.for<[string, Given, object]>([
  [
    "a DaemonSet replaces a single one",
    [DAEMON_SET, 1, WITH_SPLIT, routedAt(20)],
    { ...GOES_ON, isPinned: true },
  ],
  [
    "they keep the traffic that the stable pods cannot carry",
    [DAEMON_SET, 4, WITH_SPLIT, routedAt(80)],
    { ...WAITS, weight: 40, isPinned: true },
  ],
  [
    "a promotion waits too, so that an abort is still possible",
    [DAEMON_SET, 4, WITH_SPLIT, routedAt(80), { type: "promote" }],
    { ...WAITS, weight: 40, isPinned: true },
  ],
  [
    "no pin puts all requests on too few pods",
    [DAEMON_SET, 4, WITH_SPLIT, {}],
    { ...WAITS, isPinned: false },
  ],
  [
    "the pin stays while a step without a split replaces them",
    [DAEMON_SET, 2, NO_SPLIT, PINNED],
    { ...GOES_ON, isPinned: true },
  ],
  [
    "a custom kind stays behind the pin",
    [CUSTOM_KIND, 1, NO_SPLIT, routedAt(20)],
    { ...WAITS, isPinned: true },
  ],
  [
    "with no pin and no split, nothing waits",
    [CUSTOM_KIND, 4, NO_SPLIT, {}],
    { ...GOES_ON, isPinned: false },
  ],
])("%s", ([, given, expected]) => {
  expect(decideOn(given)).toEqual(expected);
});
