// Cases that once broke a promise. Paste a failing run's scenario here to replay it.

import { test } from "vitest";
import { type Event, PLAIN, type Scenario } from "./scenario.ts";
import type { Basics } from "./family.ts";
import { rollouts } from "./rollouts.ts";
import { explain } from "./search.ts";
import { simulate } from "./simulate.ts";

const routed = { traffic: "ingress", steps: [{ replicas: 2, weight: 50 }], startMs: 3000 } as const;
const throughZero: Event[] = [
  ["rest", "scale", 0],
  ["rest", "scale", 3],
];

const CASES: Record<string, Partial<Omit<Scenario, "events"> & Basics> & { styles: Scenario["style"][] }> = {
  "a revision comes back while it still has traffic": {
    styles: ["batches", "canary"],
    ...routed,
    events: [
      ["rest", "deploy", "v3"],
      [1000, "deploy", "v2"],
    ],
  },
  "the Rollout goes while a superseded revision has traffic": {
    styles: ["batches"],
    ...routed,
    events: [
      ["rest", "deploy", "v3"],
      [300, "deleteRollout"],
    ],
  },
  "a newer revision follows the last approval": {
    styles: ["blueGreen"],
    ...routed,
    events: [
      ["rest", "approve"],
      [3000, "deploy", "v3"],
    ],
  },
  "the old revision returns while the new one rolls out": {
    styles: ["batches", "statefulSet"],
    ...routed,
    replicas: 5,
    events: [
      ["rest", "approve"],
      [5000, "deploy", "v1"],
    ],
  },
  "an abort follows a step with every pod": {
    styles: ["batches", "statefulSet"],
    steps: [{ replicas: 4 }],
    historyLimit: 0,
    events: [["rest", "abort"]],
  },
  "an aborted workload is scaled through 0": {
    styles: ["batches", "statefulSet"],
    events: [["rest", "deploy", "v3"], ["rest", "abort"], ...throughZero],
  },
  "the same, with no revision history": {
    styles: ["batches", "canary", "blueGreen"],
    historyLimit: 0,
    events: [["rest", "abort"], ...throughZero],
  },
  "the Rollout goes after an abort": {
    styles: ["batches", "statefulSet"],
    events: [["rest", "abort"], ["rest", "deleteRollout"], ...throughZero],
  },
  "a fix replaces the only pod, which fails": {
    styles: ["statefulSet"],
    replicas: 1,
    events: [["rest", "deploy", "broken"]],
  },
  "a revision arrives while the only pod is being replaced": {
    styles: ["statefulSet"],
    replicas: 1,
    events: [
      ["rest", "rollBack"],
      [150, "deploy", "v3"],
    ],
  },
  "a revision arrives while an aborted release lets go": {
    styles: ["statefulSet"],
    ...routed,
    events: [
      ["rest", "abort"],
      [0, "disable"],
      [1000, "deploy", "v3"],
    ],
  },
  "a revision arrives while the last stable pod is being replaced": {
    styles: ["statefulSet"],
    ...routed,
    replicas: 3,
    drainMs: 4000,
    events: [
      ["rest", "deletePod", 3],
      [15, "deploy", "v3"],
    ],
  },
  "a Deployment that recreates is scaled as it is handed back": {
    styles: ["batches"],
    limits: "Recreate",
    events: [
      ["rest", "deploy", "v3"],
      [0, "scale", 0],
    ],
  },
  "a rollback that the cache misses arrives while a release lets go": {
    styles: ["blueGreen"],
    ...routed,
    events: [
      ["rest", "silenceWatch", "Deployment", 8000],
      [0, "deleteRollout"],
      [1000, "rollBack"],
    ],
  },
  "a ReplicaSet's status is late to show that a pod has recovered": {
    styles: ["batches"],
    steps: [{ replicas: 1 }, { replicas: 3 }],
    events: [
      ["rest", "failPod", 2],
      [1000, "delayStatus", "ReplicaSet", 10_000],
      [5000, "approve"],
    ],
  },
  "the Rollout is removed by force while a release has the routes of the one before": {
    styles: ["batches", "canary"],
    ...routed,
    events: [
      ["rest", "deploy", "v3"],
      [300, "forceDeleteRollout"],
    ],
  },
  "the only new pod is deleted, and comes back as a stable one": {
    styles: ["cloneSetBlueGreen"],
    replicas: 1,
    events: [["rest", "deletePod", 1]],
  },
  "a stable pod is starting while every pod has a new one beside it": {
    styles: ["cloneSetBlueGreen"],
    replicas: 2,
    startMs: 3000,
    steps: [{ replicas: 2 }],
    events: [["rest", "deletePod", 4]],
  },
  "an abort takes back a ready pod and a failing one": {
    styles: ["cloneSet"],
    replicas: 2,
    limits: [2, 1],
    events: [
      ["rest", "deploy", "broken"],
      ["rest", "abort"],
    ],
  },
  "a newer revision could take the last stable pod in place of an interrupted one's": {
    styles: ["advancedDaemonSet", "custom"],
    traffic: "ingress",
    replicas: 2,
    steps: [{ replicas: 1, weight: 20 }],
    events: [["rest", "deploy", "v3"]],
  },
  "a rollback could take the canary's last pod in place of an interrupted revision's": {
    styles: ["advancedDaemonSet", "custom"],
    traffic: "istio",
    inPlace: true,
    steps: [{ replicas: 1, weight: 80 }, { replicas: 2 }],
    events: [
      ["rest", "approve"],
      ["rest", "deploy", "v3"],
      ["rest", "deploy", "v1"],
    ],
  },
  "a newer revision arrives before the cache has the ReplicaSet of the last": {
    styles: ["blueGreen"],
    steps: [{ replicas: 2 }],
    events: [
      [0, "silenceWatch", "ReplicaSet", 5000],
      [2000, "deploy", "v3"],
    ],
  },
  "a revision arrives before the cache shows that the workload was scaled from 0": {
    styles: ["batches", "canary", "blueGreen"],
    events: [
      ["rest", "scale", 0],
      ["rest", "silenceWatch", "ReplicaSet", 5000],
      [0, "scale", 3],
      [1000, "deploy", "v3"],
    ],
  },
  "a release lets go while status is late to name a newer revision": {
    styles: ["statefulSet"],
    ...routed,
    steps: [{ replicas: 1, weight: 50 }],
    events: [
      ["rest", "deleteRollout"],
      [500, "delayStatus", "StatefulSet", 9000],
      [0, "deploy", "v3"],
    ],
  },
  "an abort finds only pods of an interrupted revision behind the pin": {
    styles: ["daemonSet", "custom"],
    traffic: "ingress",
    steps: [{ replicas: 1, weight: 5 }],
    events: [
      ["rest", "deploy", "v3"],
      [1000, "abort"],
    ],
  },
  "a jump waits while a newer revision holds the release": {
    styles: ["blueGreen"],
    steps: [{ replicas: 1 }, { replicas: 2 }, { replicas: 2 }],
    events: [
      ["rest", "jump", 3],
      [0, "deploy", "v3"],
      ["rest", "deploy", "v2"],
    ],
  },
  "interrupted revisions have left a ready pod and failing ones": {
    styles: ["advancedDaemonSet"],
    traffic: "ingress",
    steps: [{ replicas: 2, weight: 20 }],
    events: [
      ["rest", "deploy", "broken"],
      ["rest", "scale", 6],
    ],
  },
  "a step is lowered while the cache still shows the stable pods": {
    styles: ["statefulSet", "cloneSet", "custom"],
    traffic: "ingress",
    steps: [
      { replicas: 1, weight: 20 },
      { replicas: "100%", weight: 50 },
    ],
    events: [
      ["rest", "silenceWatch", "Pod", 15_000],
      [0, "approve"],
      [8000, "jump", 1],
    ],
  },
  "an aborted revision is applied again while it still has every pod": {
    styles: ["statefulSet"],
    steps: [{ replicas: "100%" }, { replicas: "100%" }],
    drainMs: 4000,
    events: [
      ["rest", "abort"],
      [1000, "deploy", "v2"],
    ],
  },
  "a rollback follows scaling up, while the added stable pods start": {
    styles: ["canary", "blueGreen"],
    ...routed,
    replicas: 2,
    events: [
      ["rest", "scale", 8],
      [1000, "rollBack"],
    ],
  },
  "a release begins while an unheld update has left the stable set short": {
    styles: ["blueGreen"],
    replicas: 8,
    limits: ["25%", "25%"],
    steps: [{ replicas: 2 }],
    first: "broken",
    events: [
      ["rest", "disable"],
      ["rest", "enable"],
      ["rest", "deploy", "v4"],
    ],
  },
  "the user's own strategy is Recreate": { styles: ["batches"], limits: "Recreate", drainMs: 4000 },
  "a rollback comes in the gap of a Recreate": {
    styles: ["canary"],
    limits: "Recreate",
    drainMs: 4000,
    steps: [{ replicas: "100%" }],
    events: [[1500, "rollBack"]],
  },
  "pods that the cache shows as failing have recovered": {
    styles: ["daemonSet"],
    replicas: 2,
    steps: [{ replicas: "100%" }],
    events: [
      ["rest", "failPod", 1],
      [0, "failPod", 2],
      [300, "silenceWatch", "Pod", 15_000],
      [5000, "deploy", "v3"],
    ],
  },
  "an abort comes before the cache shows the new pod": {
    styles: ["statefulSet", "cloneSet"],
    traffic: "ingress",
    steps: [{ replicas: 1, weight: 5 }],
    events: [
      [1000, "silenceWatch", "Pod", 9000],
      [3000, "abort"],
    ],
  },
  "a rollback comes before the cache shows the new ReplicaSet": {
    styles: ["blueGreen", "canary"],
    traffic: "ingress",
    steps: [{ replicas: 2, weight: 5 }],
    events: [
      [1000, "silenceWatch", "ReplicaSet", 9000],
      [3000, "rollBack"],
    ],
  },
  "a release is promoted before the revision it interrupted has gone": {
    styles: ["batches", "statefulSet"],
    traffic: "ingress",
    steps: [{ replicas: 2, weight: 5 }],
    events: [
      ["rest", "deploy", "v3"],
      [300, "promote"],
    ],
  },
  "a newer revision comes while only the canary serves": {
    styles: ["daemonSet"],
    traffic: "ingress",
    replicas: 2,
    steps: [{ replicas: 1, weight: 100 }],
    events: [
      ["rest", "failPod", 2],
      [2100, "deploy", "v3"],
    ],
  },
  "a step lowers the weight while no stable pod is ready": {
    styles: ["daemonSet"],
    traffic: "ingress",
    replicas: 2,
    steps: [
      { replicas: 1, weight: 100 },
      { replicas: 1, weight: 50 },
    ],
    events: [
      ["rest", "failPod", 2],
      [2100, "approve"],
    ],
  },
  "a Recreate is scaled to 0 while its canary has a route": {
    styles: ["batches"],
    ...routed,
    limits: "Recreate",
    events: [["rest", "scale", 0]],
  },
  "a step pins while a surge is still replacing every pod": {
    styles: ["cloneSet"],
    inPlace: true,
    traffic: "ingress",
    replicas: 2,
    tolerance: 1,
    startMs: 3000,
    steps: [
      { replicas: 2, pause: 0 },
      { replicas: "50%", weight: 50 },
    ],
    events: [],
  },
  "blue is scaled down before green starts, and pods are heard of late": {
    styles: ["cloneSetBlueGreen"],
    traffic: "alb",
    steps: [{ replicas: 1, weight: 20 }],
    replicas: 3,
    guard: ["deadline", "Abort"],
    minReadySeconds: 1,
    faults: ["slowCaches"],
    seed: 834,
    events: [
      [300, "scale", 2],
      [0, "answer", "bad"],
      [60, "deploy", "v3"],
      [2100, "pause"],
    ],
  },
};

const runs = Object.entries(CASES).flatMap(([title, { styles, ...parts }]) =>
  styles.map((style) => ({ title, style, parts })),
);

test.for(runs)("$style: $title", ({ style, parts }, { expect }) => {
  const failure = simulate(rollouts, { ...PLAIN, ...parts, style });
  if (failure) expect.fail(explain(failure));
});
