// A loss or a change of size that meets another event, or comes before the release has begun.

import { testCases } from "./cases.ts";

const orphaning = ["recreate", "workload", 5000, "orphan"];

testCases({
  "a backup from before the release began is restored, the guard last": {
    styles: ["blueGreen", "batches", "canary", "statefulSet"],
    steps: [{ replicas: "100%", weight: 50, pause: 3 }],
    guard: ["query", "Abort"],
    events: [[0, "restore", ["owners", "revisions", "network", "workloads", "guards"], 120]],
  },
  "the same, for the fix of an aborted revision": {
    styles: ["blueGreen", "batches"],
    steps: [{ replicas: "100%", weight: 50, pause: 3 }],
    guard: ["query", "Abort"],
    first: "broken",
    events: [
      ["rest", "deploy", "v2"],
      [0, "restore", ["owners", "revisions", "network", "workloads", "guards"], 120],
    ],
  },
  "a backup from a rollback is restored, the routes last": {
    styles: ["batches", "cloneSet"],
    traffic: "ingress",
    steps: [{ replicas: 1, weight: 5 }],
    events: [
      ["rest", "rollBack"],
      [15, "restore", ["workloads", "guards", "owners", "network"], 1],
    ],
  },
  "a canary's pods are restored after all else": {
    styles: ["canary"],
    events: [["rest", "restore", ["workloads", "revisions", "owners", "network", "guards", "pods"], 120]],
  },
  "the record is lost while most requests go to the new pods": {
    styles: ["batches", "statefulSet"],
    traffic: "several",
    steps: [{ replicas: 3, weight: 80 }],
    limits: [0, 1],
    events: [["rest", "deleteRelease", "force"]],
  },
  "the workload is made again before the release began, and grows": {
    styles: ["cloneSetBlueGreen", "statefulSet", "custom"],
    replicas: 3,
    events: [
      [60, ...orphaning],
      [15, "scale", 4],
    ],
  },
  "the workload is made again at a pause, and grows": {
    styles: ["statefulSet", "cloneSet", "custom"],
    replicas: 2,
    events: [
      ["rest", ...orphaning],
      ["rest", "scale", 3],
    ],
  },
  "it is made again, and the cache is slow to show what it has adopted": {
    styles: ["daemonSet"],
    replicas: 2,
    minReadySeconds: 1,
    traffic: "istio",
    steps: [{ replicas: 1, weight: 80 }, { replicas: 1 }],
    faults: ["slowCaches"],
    seed: 624,
    events: [["rest", "recreate", "workload", 0, "orphan"]],
  },
  "a newer revision comes as the workload returns from 0": {
    styles: ["cloneSetBlueGreen", "statefulSet"],
    events: [
      ["rest", "scale", 0],
      ["rest", "scale", 8],
      [15, "deploy", "v3"],
    ],
  },
  "a newer revision comes while scaling gives pods to a rejected one": {
    styles: ["cloneSet"],
    events: [
      [15, "scale", 1],
      ["rest", "deleteRelease"],
      [0, "scale", 8],
      [15, "deploy", "broken"],
    ],
  },
  "a retry comes before the abort has taken an added pod back": {
    styles: ["cloneSet"],
    replicas: 3,
    startMs: 3000,
    events: [
      ["rest", "scale", 4],
      [60, "abort"],
      [60, "retry"],
    ],
  },
  "shrinking leaves only a new pod that fails": {
    styles: ["daemonSet"],
    replicas: 2,
    first: "broken",
    steps: [{ replicas: "50%" }],
    guard: ["compare", "Pause"],
    events: [[3000, "scale", 1]],
  },
});
