// How a run lets go of its workloads, and how the next one finds them.

import { test } from "vitest";
import { isServing, livePods } from "../../../../src/rehearsal/cluster/pods.ts";
import { explain } from "../../search.ts";
import { simulate } from "../../simulate.ts";
import { versionOf } from "../../world.ts";
import { kusionStack } from "./family.ts";

const rest = (...acts) => acts.map((act) => ["rest", ...act]);
const routed = { canary: { replicas: 1, weight: 20 } };
const onlyCanaryServes = {
  canary: { replicas: 1, weight: 100 },
  sizes: [1],
  first: "broken",
};
/** An update at 0 replicas gets no steps. */
const breakStable = [
  ["rollBack"],
  ["scale", 0, "a"],
  ["deploy", "broken", "a"],
  ["scale", 1, "a"],
  ["deploy", "v3"],
];
const withoutUpdate = [["rollBack"], ["trigger"], ["deploy", "v3", "b"]];

const CASES: Record<string, object> = {
  "a run is triggered while one that was removed by force lets go": {
    ...routed,
    events: [
      ["rest", "remove", "run", "force"],
      [3000, "trigger"],
    ],
  },
  "every stable pod is replaced while a run that was removed by force lets go": {
    canary: { replicas: 1, weight: 100 },
    sizes: [1],
    startMs: 4000,
    events: [
      ["rest", "deletePod", 2],
      [0, "remove", "run", "force"],
    ],
  },
  "a run is removed by force while only its canary serves": {
    ...onlyCanaryServes,
    events: rest(...breakStable, ["remove", "run", "force"], ["trigger"]),
  },
  "a run is aborted and then cancelled while only its canary serves": {
    ...onlyCanaryServes,
    events: rest(...breakStable, ["abort"], ["command", "cancel", "run"]),
  },
  "a run is aborted while one workload has no stable pod that starts": {
    ...onlyCanaryServes,
    sizes: [2, 1],
    events: rest(...breakStable, ["abort"]),
  },
  "a run is cancelled long after it paused, just as the one stable pod fails": {
    canary: { replicas: 1, weight: 100 },
    sizes: [1],
    events: [
      [300_000, "failPod", 2],
      [1000, "command", "cancel", "run"],
    ],
  },
  "a run with nothing to release is aborted and cancelled after an update": {
    ...routed,
    sizes: [2, 3],
    events: [...rest(...withoutUpdate), [0, "abort"], [0, "command", "cancel", "run"]],
  },
  "a run is triggered for a workload that was left held and has no replicas": {
    batches: [{ replicas: "100%", breakpoint: true }],
    events: rest(["abort"], ["remove", "rollout"], ["scale", 0]),
  },
  "a run stops short, and the next loses the last stable pod before another revision comes": {
    batches: [{ replicas: "50%" }],
    sizes: [2, 3],
    events: rest(["deploy", "broken"], ["failPod", 6]),
  },
  "an aborted run is deleted, and one of its StatefulSets is updated": {
    kind: "StatefulSet",
    sizes: [2, 2],
    batches: [{ replicas: 1 }, { replicas: "100%", breakpoint: true }],
    events: [
      ["rest", "abort"],
      [0, "remove", "run"],
      [0, "deploy", "v3", "b"],
    ],
  },
  "a run is cancelled while the caches hide its canary's pods": {
    ...routed,
    drainMs: 4000,
    events: [
      [2000, "silenceWatch", "ReplicaSet", 9000],
      [0, "silenceWatch", "Pod", 9000],
      [3000, "command", "cancel", "run"],
    ],
  },
  "a run is cancelled before it begins, and the user lifts the partition": {
    kind: "StatefulSet",
    events: [
      [0, "command", "cancel", "rollout"],
      ["rest", "replace"],
    ],
  },
  "a waiting update is replaced after its Rollout was removed by force": {
    start: "Manual",
    events: rest(["deploy", "v3"], ["remove", "rollout", "force"], ["replace"]),
  },
  "a run with nothing to release to a StatefulSet is cancelled": {
    ...routed,
    kind: "StatefulSet",
    events: rest(["rollBack"], ["trigger"], ["command", "cancel", "run"]),
  },
  "a run cannot begin, and its other workload is replaced": {
    sizes: [2, 1],
    events: [
      [120, "remove", "a"],
      ["rest", "replace"],
    ],
  },
  "the second of two workloads with a canary is scaled to 0": {
    ...routed,
    sizes: [4, 2],
    events: rest(["scale", 0, "b"], ["scale", 0, "a"]),
  },
};

test.for(Object.entries(CASES))("%s", ([, parts], { expect }) => {
  const failure = simulate(kusionStack, { ...kusionStack.plain, ...parts });
  if (failure) expect.fail(explain(failure));
});

// The writes of a pass come in any order, which the seed decides.
test.for([1, 2, 3, 4, 5, 6, 7, 8])(
  "a run is cancelled in an outage that replaces its stable pod, seed %i",
  (seed, { expect }) => {
    const events = [
      ["rest", "outage", 5],
      [0, "deletePod", 2],
      [0, "command", "cancel", "run"],
    ];
    const scenario = {
      ...kusionStack.plain,
      canary: { replicas: 1, weight: 100 },
      sizes: [1],
      events,
      seed,
    } as any;
    expect(simulate(kusionStack, scenario)?.error).toBeUndefined();
  },
);

test("limits that are set after a cancelled run's Deployment was replaced outlast the next run", ({
  expect,
}) => {
  const strategy = { type: "RollingUpdate", rollingUpdate: { maxSurge: 1, maxUnavailable: 1 } };
  const family = {
    ...kusionStack,
    stage(world, scenario, sluice) {
      const play = kusionStack.stage(world, scenario, sluice);
      const user = play.user as any;
      user.loosen = () => user.edit("a", ({ spec }) => Object.assign(spec, { strategy }));
      return play;
    },
  };
  const events = rest(["command", "cancel", "run"], ["replace"], ["loosen"], ["deploy", "v3"]);
  const batches = [{ replicas: 1 }, { replicas: "100%", breakpoint: true }];
  expect(simulate(family, { ...kusionStack.plain, batches, events } as any)?.error).toBeUndefined();
});

test.for([
  { how: ["remove", "run"] },
  { how: ["remove", "run", "force"] },
  { how: ["command", "cancel", "run"] },
  { how: ["remove", "run"], start: "byHand", traffic: "route" },
])(
  "a canary that is the last to serve outlasts its run, until the next has pods: %j",
  ({ how, ...parts }, { expect }) => {
    const trigger = parts.start ? [["trigger"]] : [];
    const repair = [["deploy", "v5"], ...trigger];
    const events = [
      ...rest(...breakStable, ...trigger, how),
      [600_000, "apply"],
      ...rest(...repair),
      [600_000, "apply"],
    ];
    const serving = [];
    const onRest = (world) => serving.push(livePods(world).filter(isServing).map(versionOf).join());
    const scenario = { ...kusionStack.plain, ...onlyCanaryServes, ...parts, events } as any;
    const failure = simulate(kusionStack, scenario, undefined, { onRest });
    if (failure) expect.fail(explain(failure));
    expect([...new Set(serving.slice(serving.indexOf("v3")))]).toEqual(["v3", "v5"]);
  },
);
