// Cases that once broke a promise, for a Deployment in any style and a CloneSet in blue-green style.

import { testCases } from "./cases.ts";

const routed = { traffic: "ingress", steps: [{ replicas: 2, weight: 50 }], startMs: 3000 } as const;
const lone = { traffic: "ingress", steps: [{ replicas: 1, weight: 50 }], replicas: 1 } as const;

testCases({
  "with no route, losing a stable pod gives the new ones no more than their weight": {
    styles: ["blueGreen", "cloneSetBlueGreen"],
    inner: true,
    replicas: 1,
    steps: [{ replicas: "100%", weight: 80 }],
    events: [["rest", "deletePod", 2]],
  },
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
  "a jump waits while a newer revision holds the release": {
    styles: ["blueGreen"],
    steps: [{ replicas: 1 }, { replicas: 2 }, { replicas: 2 }],
    events: [
      ["rest", "jump", 3],
      [0, "deploy", "v3"],
      ["rest", "deploy", "v2"],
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
  "a rollback comes before the cache shows the new ReplicaSet": {
    styles: ["blueGreen", "canary"],
    traffic: "ingress",
    steps: [{ replicas: 2, weight: 5 }],
    events: [
      [1000, "silenceWatch", "ReplicaSet", 9000],
      [3000, "rollBack"],
    ],
  },
  "a Recreate is scaled to 0 while its canary has a route": {
    styles: ["batches"],
    ...routed,
    limits: "Recreate",
    events: [["rest", "scale", 0]],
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
  "scaling down rounds green's share to no pod": {
    styles: ["blueGreen"],
    ...lone,
    replicas: 6,
    events: [["rest", "scale", 2]],
  },
  "the workload is scaled up before the cache shows that the last stable pod has gone": {
    styles: ["batches"],
    ...lone,
    startMs: 3000,
    events: [
      [1000, "silenceWatch", "ReplicaSet", 9000],
      [0, "silenceWatch", "Pod", 9000],
      [4000, "scale", 6],
    ],
  },
  "the last stable pod restarts beside one of an interrupted revision": {
    styles: ["batches"],
    replicas: 2,
    startMs: 3000,
    events: [
      ["rest", "deploy", "broken"],
      ["rest", "deletePod", 3],
      ["rest", "deploy", "v4"],
      ["rest", "abort"],
    ],
  },
  "a rollback comes while only the canary serves": {
    styles: ["canary", "blueGreen", "cloneSetBlueGreen"],
    traffic: "ingress",
    replicas: 1,
    events: [
      ["rest", "failPod", 2],
      [1500, "rollBack"],
    ],
  },
  "a newer revision comes while only the canary serves": {
    styles: ["canary"],
    traffic: "ingress",
    replicas: 1,
    events: [
      ["rest", "failPod", 2],
      [1500, "deploy", "v3"],
    ],
  },
  "the hold makes Kubernetes meet a surge that the user has lowered": {
    styles: ["canary"],
    replicas: 2,
    limits: ["100%", 0],
    first: "broken",
    events: [
      ["rest", "promote"],
      ["rest", "limits", [1, 0]],
      ["rest", "deploy", "v4"],
    ],
  },
  "the workload is scaled down while its stable pods fail": {
    styles: ["batches"],
    replicas: 6,
    steps: [{ replicas: "60%" }],
    events: [
      ["rest", "failPod", 5],
      [0, "failPod", 6],
      [2100, "scale", 4],
    ],
  },
  "a newer revision waits, and scaling gives the step room for another pod": {
    styles: ["blueGreen"],
    replicas: 2,
    steps: [{ replicas: 3 }],
    events: [
      ["rest", "deploy", "v3"],
      ["rest", "scale", 3],
    ],
  },
  "a fix follows the promotion of more failing pods than the user's surge": {
    styles: ["blueGreen"],
    steps: [{ replicas: "100%" }],
    first: "broken",
    events: [
      ["rest", "promote"],
      ["rest", "deploy", "v3"],
    ],
  },
  "a newer revision is promoted before the cache has the ReplicaSet of the last": {
    styles: ["blueGreen"],
    traffic: "ingress",
    steps: [{ replicas: 1, weight: 5 }],
    events: [
      [1000, "silenceWatch", "ReplicaSet", 12000],
      [3000, "deploy", "v3"],
      [1000, "promote"],
    ],
  },
  "the workload is scaled up before the partition has closed again, and rolled back": {
    styles: ["cloneSetBlueGreen"],
    traffic: "ingress",
    steps: [{ replicas: 3, weight: 50 }],
    events: [
      [1000, "silenceWatch", "Pod", 9000],
      [3000, "scale", 8],
      ["rest", "rollBack"],
    ],
  },
  "the stable revision has the smaller set of an interrupted update": {
    styles: ["canary"],
    replicas: 5,
    limits: [0, 1],
    startMs: 3000,
    faults: ["slowCaches"],
    seed: 7,
    events: [
      ["rest", "promote"],
      [5000, "deploy", "v3"],
    ],
  },
  "an abort comes to rest on the stable pods": {
    styles: ["canary", "blueGreen", "cloneSetBlueGreen"],
    events: [["rest", "abort"]],
  },
  "an abort does not wait for stable pods that fail": {
    styles: ["canary", "blueGreen"],
    traffic: "ingress",
    steps: [{ replicas: 1, weight: 80 }],
    events: [
      ["rest", "failPod", 2],
      [0, "failPod", 3],
      [1500, "abort"],
    ],
  },
  "the Rollout goes while only the canary serves": {
    styles: ["canary"],
    traffic: "ingress",
    replicas: 1,
    startMs: 3000,
    events: [
      ["rest", "failPod", 2],
      [1500, "deleteRollout"],
    ],
  },
  "the only stable pod is starting when the first new one is due": {
    styles: ["cloneSetBlueGreen"],
    ...lone,
    startMs: 3000,
    events: [[2000, "deletePod", 1]],
  },
  "an abort comes before the cache shows that Kruise has made the new revision the current one": {
    styles: ["cloneSetBlueGreen"],
    replicas: 1,
    events: [
      ["rest", "silenceWatch", "CloneSet", 5000],
      [0, "silenceWatch", "Pod", 5000],
      [0, "deletePod", 2],
      [1000, "abort"],
    ],
  },
  "a newer revision comes before the cache shows the new pod": {
    styles: ["cloneSetBlueGreen"],
    ...lone,
    events: [
      [1000, "silenceWatch", "Pod", 9000],
      [4000, "deploy", "v3"],
    ],
  },
  "a rollback comes before the cache shows the new pod": {
    styles: ["cloneSetBlueGreen"],
    traffic: "ingress",
    steps: [{ replicas: 1, weight: 5 }],
    events: [
      [1000, "silenceWatch", "Pod", 9000],
      [3000, "rollBack"],
    ],
  },
  "a traffic step follows the loss of the only stable pod": {
    styles: ["cloneSetBlueGreen"],
    ...lone,
    steps: [{ replicas: 1 }, { replicas: 1, weight: 50 }],
    events: [["rest", "deletePod", 2]],
  },
  "an abort finds pods of a revision that Kruise has made the current one": {
    styles: ["cloneSetBlueGreen"],
    replicas: 1,
    startMs: 3000,
    events: [
      ["rest", "deletePod", 2],
      ["rest", "scale", 2],
      ["rest", "deploy", "v1"],
      [2100, "deploy", "v5"],
      [2100, "abort"],
    ],
  },
});
