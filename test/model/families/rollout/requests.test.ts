// Services that came close to having no ready pod.

import { testCases } from "./cases.ts";

testCases({
  "a percentage that spares a stable pod keeps the pods within the weight": {
    styles: ["batches"],
    traffic: "route",
    inner: true,
    replicas: 2,
    steps: [{ replicas: "80%", weight: 50 }],
  },
  "a rejected revision is back while it still has traffic, and the release is paused": {
    styles: ["statefulSet", "cloneSet", "batches"],
    traffic: "alb",
    replicas: 5,
    steps: [{ replicas: "50%", weight: 20 }, { replicas: 3 }],
    drainMs: 4000,
    seed: 10,
    events: [
      ["rest", "abort"],
      [2100, "deploy", "v3"],
      [300, "pause"],
      ["rest", "deploy", "v2"],
    ],
  },
  "it grows once every pod is new, and the cache shows none of them": {
    styles: ["statefulSet"],
    traffic: "route",
    replicas: 2,
    steps: [{ replicas: 3, header: true }],
    faults: ["crashes", "failedWrites", "lostEvents", "conflicts"],
    seed: 611,
    events: [[3000, "scale", 8]],
  },
  "an abort comes while most stable pods are starting again": {
    styles: ["canary", "blueGreen", "cloneSetBlueGreen"],
    traffic: "ingress",
    replicas: 5,
    steps: [{ replicas: 1, weight: 100 }],
    events: [
      ["rest", "failPod", 4],
      [0, "failPod", 2],
      [0, "failPod", 3],
      [1500, "abort"],
    ],
  },
  "a rollback comes with no Rollout, just after the routes were restored": {
    styles: ["batches", "canary"],
    traffic: "ingress",
    finishesOnDeletion: true,
    steps: [{ replicas: 1, weight: 50 }],
    limits: ["100%", 0],
    startMs: 10,
    events: [
      ["rest", "deleteRollout"],
      [5000, "rollBack"],
    ],
  },
  "the workload is made again over its pods while it rolls out beside its canary": {
    styles: ["canary"],
    traffic: "ingress",
    limits: ["100%", 0],
    drainMs: 4000,
    events: [
      ["rest", "approve"],
      [1500, "recreate", "workload", 0, "orphan"],
    ],
  },
  "the same, while a guard watches the promotion": {
    styles: ["canary"],
    traffic: "ingress",
    steps: [{ replicas: 1, weight: 50, pause: 0 }],
    guard: ["check", "Abort", { watches: true }],
    events: [[22_000, "recreate", "workload", 0, "orphan"]],
  },
  "the workload is deleted while its release lets go, and its pods outlast it for a moment": {
    styles: ["blueGreen"],
    traffic: "route",
    replicas: 3,
    steps: [{ replicas: "100%", weight: 50 }],
    faults: ["crashes", "lostEvents", "statusLag"],
    seed: 460,
    events: [
      ["rest", "forceDeleteRollout"],
      [2100, "deleteWorkload"],
    ],
  },
  "the Rollout is removed by force, and a template that cannot start comes before its release has let go": {
    styles: ["blueGreen"],
    traffic: "ingress",
    replicas: 2,
    limits: [0, 1],
    drainMs: 4000,
    events: [
      ["rest", "forceDeleteRollout"],
      [1000, "deploy", "broken"],
      ["rest", "deploy", "v4"],
    ],
  },
});
