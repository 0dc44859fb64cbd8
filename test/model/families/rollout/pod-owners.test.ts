// Cases that once broke a promise, for the kinds that own their pods.

import { testCases } from "./cases.ts";
import type { Scenario } from "./scenario.ts";

const DAEMON_SETS: Scenario["style"][] = ["daemonSet", "advancedDaemonSet"];
const PARTITIONED: Scenario["style"][] = ["statefulSet", "advancedStatefulSet", "cloneSet", "custom"];
const ADDING: Scenario["style"][] = [...PARTITIONED, "cloneSetBlueGreen"];
const fromBroken = [
  ["rest", "scale", 0],
  ["rest", "deploy", "broken"],
  ["rest", "scale", 3],
  ["rest", "deploy", "v2"],
] as const;
const routed = { traffic: "ingress", steps: [{ replicas: 2, weight: 20 }] } as const;
const lastPodGoes = {
  traffic: "ingress",
  replicas: 2,
  steps: [
    { replicas: 1, weight: 20 },
    { replicas: "100%", weight: 50 },
  ],
  events: [
    ["rest", "approve"],
    [1500, "silenceWatch", "Pod", 9000],
  ],
} as const;

testCases({
  "it is deleted without its pods, and the cache first shows the only stable one as an orphan": {
    styles: ["daemonSet"],
    traffic: "higress",
    steps: [
      { replicas: "50%", weight: 20, pause: 3 },
      { replicas: 3, weight: 50, header: true },
    ],
    events: [
      [3000, "outage", 5],
      ["rest", "recreate", "workload", 300, "orphan"],
    ],
    limits: ["25%", "25%"],
    tolerance: "50%",
    faults: ["crashes", "staleReads", "lostEvents", "conflicts"],
    drainMs: 4000,
    seed: 977,
  },
  "a newer revision comes while the cache shows only a pod that has gone": {
    styles: DAEMON_SETS,
    replicas: 1,
    drainMs: 4000,
    events: [
      [1000, "silenceWatch", "Pod", 9000],
      [5000, "deploy", "v3"],
    ],
  },
  "a revision comes back while the cache shows only its former pods": {
    styles: ["statefulSet", "cloneSet", ...DAEMON_SETS],
    replicas: 2,
    events: [
      [0, "silenceWatch", "Pod", 9000],
      [1000, "promote"],
      [4000, "deploy", "v1"],
    ],
  },
  "a newer revision comes while the cache hides the pods of the one before": {
    styles: ["cloneSet", "advancedDaemonSet"],
    ...routed,
    replicas: 3,
    events: [
      [1000, "silenceWatch", "Pod", 9000],
      [4000, "deploy", "v3"],
    ],
  },
  "a promotion finds pods of an interrupted revision behind the pin": {
    styles: DAEMON_SETS,
    ...routed,
    events: [
      ["rest", "deploy", "v3"],
      [300, "promote"],
    ],
  },
  "a step without a split has fewer pods than an interrupted revision left": {
    styles: DAEMON_SETS,
    ...routed,
    events: [
      ["rest", "deploy", "v3"],
      [300, "plan", [{ replicas: 1 }]],
    ],
  },
  "a revision comes back with more pods than its first step": {
    styles: ["custom"],
    steps: [{ replicas: 1 }, { replicas: 3 }],
    events: [
      ["rest", "approve"],
      ["rest", "deploy", "v3"],
      ["rest", "deploy", "v2"],
    ],
  },
  "a release follows one that left its workload parked": {
    styles: ["statefulSet"],
    events: [
      ["rest", "abort"],
      ["rest", "disable"],
      ["rest", "enable"],
      ["rest", "deploy", "v3"],
      ["rest", "rollBack"],
    ],
  },
  "a promotion comes while the cache hides the pods of an interrupted revision": {
    styles: ["cloneSet", "daemonSet"],
    ...routed,
    events: [
      [1000, "silenceWatch", "Pod", 9000],
      [3000, "deploy", "v3"],
      [1000, "promote"],
    ],
  },
  "a jump back comes while the cache still shows the last stable pod": {
    styles: ["statefulSet"],
    ...lastPodGoes,
    drainMs: 4000,
    seed: 9,
    events: [...lastPodGoes.events, [1500, "jump", 1]],
  },
  "a newer revision comes while the cache still shows the last stable pod": {
    styles: ["statefulSet", "cloneSet"],
    ...lastPodGoes,
    events: [...lastPodGoes.events, [1500, "deploy", "v3"]],
  },
  "the cache still shows the pods of nodes that have gone": {
    styles: ["daemonSet"],
    replicas: 7,
    limits: "Recreate",
    drainMs: 4000,
    ...routed,
    events: [
      [1000, "silenceWatch", "Pod", 9000],
      [0, "scale", 4],
    ],
  },
  "an abort needs the template of a revision that the cache lacked at the start": {
    styles: ["statefulSet", "custom"],
    replicas: 1,
    steps: [{ replicas: 1 }, { replicas: 2 }],
    events: [
      ["rest", "silenceWatch", "ControllerRevision", 9000],
      [0, "deploy", "v3"],
      [2000, "deploy", "v4"],
      ["rest", "abort"],
    ],
  },
  "a rollback comes while the cache still shows stable pods that a step has taken": {
    styles: ["statefulSet"],
    traffic: "ingress",
    steps: [
      { replicas: 1, weight: 50 },
      { replicas: 3, weight: 50 },
    ],
    events: [
      ["rest", "silenceWatch", "Pod", 9000],
      [0, "approve"],
      [3000, "rollBack"],
    ],
  },
  "a newer revision comes while a rollback has only reached the highest ordinal": {
    styles: ["statefulSet", "advancedStatefulSet"],
    traffic: "ingress",
    steps: [{ replicas: 2, weight: 5 }, { replicas: 4 }, { replicas: 5 }],
    startMs: 3000,
    events: [
      ["rest", "approve"],
      ["rest", "abort"],
      [1000, "deploy", "v3"],
    ],
  },
  "a fix comes when every pod fails": {
    styles: ["advancedStatefulSet"],
    first: "broken",
    replicas: 1,
    events: [
      ["rest", "scale", 3],
      ["rest", "deploy", "v3"],
      ["rest", "deploy", "broken"],
    ],
  },
  "an update comes before any pod is available": {
    styles: ["advancedDaemonSet"],
    steps: [{ replicas: "100%" }],
    minReadySeconds: 5,
    events: [
      ["rest", "scale", 0],
      ["rest", "scale", 3],
      [1500, "deploy", "v3"],
    ],
  },
  "an abort comes while the first old pod is still shutting down": {
    styles: DAEMON_SETS,
    ...routed,
    startMs: 10,
    drainMs: 12_000,
    events: [[3000, "abort"]],
  },
  "a rollback comes while the cache hides the new pods": {
    styles: ["statefulSet", "daemonSet"],
    ...routed,
    events: [
      [1000, "silenceWatch", "Pod", 9000],
      [3000, "rollBack"],
    ],
  },
  "a revision that has every pod is superseded before it has passed": {
    styles: ["batches", ...PARTITIONED, ...DAEMON_SETS],
    steps: [{ replicas: 5 }],
    events: [
      ["rest", "deploy", "v3"],
      ["rest", "deleteRollout"],
    ],
  },
  "the same, where the next release begins with a split": {
    styles: ["batches", ...PARTITIONED, ...DAEMON_SETS],
    traffic: "ingress",
    steps: [{ replicas: 1, weight: 5 }, { replicas: 5 }],
    events: [
      ["rest", "approve"],
      ["rest", "deploy", "v3"],
    ],
  },
  "a paused release with a newer template comes back from 0 replicas": {
    styles: ADDING,
    events: [
      ["rest", "scale", 0],
      ["rest", "pause"],
      ["rest", "deploy", "v3"],
      ["rest", "scale", 4],
    ],
  },
  "a paused release with a newer template is made again, and grows later": {
    styles: ADDING,
    events: [
      ["rest", "pause"],
      ["rest", "deploy", "v3"],
      ["rest", "recreate", "workload", 300, "orphan"],
      ["rest", "scale", 6],
    ],
  },
  "a workload is made again, and loses a stable pod while a newer template waits": {
    styles: ADDING,
    events: [
      ["rest", "recreate", "workload", 300, "orphan"],
      [60, "deploy", "v3"],
      ["rest", "deletePod", 4],
    ],
  },
  "a workload is made again while a disabled Rollout takes the pin off": {
    styles: [...PARTITIONED, ...DAEMON_SETS],
    traffic: "ingress",
    steps: [{ replicas: 3, weight: 20 }],
    startMs: 10,
    events: [
      ["rest", "disable"],
      [100, "recreate", "workload", 0, "orphan"],
    ],
  },
  "a custom kind that is scaled down loses the pod that is pinned": {
    styles: ["custom"],
    traffic: "ingress",
    replicas: 2,
    steps: [{ replicas: "80%", weight: 100 }],
    inPlace: true,
    startMs: 3000,
    drainMs: 4000,
    events: [
      [300, "promote"],
      [2100, "scale", 8],
      [60, "deploy", "v3"],
      [3300, "scale", 1],
    ],
  },
  "a workload is made again with more replicas than it has pods": {
    styles: ADDING,
    events: [
      [0, "scale", 8],
      [0, "recreate", "workload", 0, "orphan"],
    ],
  },
  "a workload that is left held goes to 0 and back in an outage": {
    styles: ADDING,
    events: [
      ["rest", "deleteRollout"],
      ["rest", "deploy", "v2"],
      ["rest", "outage", 5],
      [0, "scale", 0],
      [1000, "scale", 4],
    ],
  },
  "a step that releases every pod finds only those of a revision that has to go first": {
    styles: PARTITIONED,
    events: [
      ["rest", "scale", 1],
      ["rest", "deploy", "v3"],
      ["rest", "deploy", "v4"],
    ],
  },
  "a held update is restored twice, the first time without its history": {
    styles: ADDING,
    events: [
      [0, "restore", ["pods", "owners", "workloads", "network", "guards", "revisions"], 120],
      ["rest", "restore", ["network", "owners", "guards", "workloads", "revisions"], 120],
    ],
  },
  "the only stable pod goes, and the cache shows that before the status": {
    styles: ["cloneSetBlueGreen"],
    replicas: 1,
    events: [
      ["rest", "silenceWatch", "CloneSet", 3000],
      [0, "deletePod", 2],
    ],
  },
  "the only stable pod goes while a newer template waits": {
    styles: ["cloneSetBlueGreen"],
    ...routed,
    replicas: 1,
    events: [
      ["rest", "deploy", "v3"],
      ["rest", "deletePod", 2],
    ],
  },
  "an aborted workload goes to 0 and back, and the cache shows only its pods": {
    styles: ["cloneSet"],
    events: [
      ["rest", "abort"],
      ["rest", "silenceWatch", "CloneSet", 5000],
      [0, "scale", 0],
      [1000, "scale", 4],
    ],
  },
  "a workload is made again while an interrupted revision gives its traffic back": {
    styles: ["statefulSet", "advancedStatefulSet", "cloneSet"],
    traffic: "ingress",
    replicas: 7,
    startMs: 3000,
    steps: [{ replicas: 4, weight: 100 }],
    events: [
      ["rest", "deploy", "v3"],
      [1000, "recreate", "workload", 300, "orphan"],
    ],
  },
  "a release from a stable revision that cannot start loses its Release": {
    styles: ["cloneSetBlueGreen"],
    ...routed,
    first: "v1",
    events: [...fromBroken, ["rest", "deleteRelease"], ["rest", "deploy", "v1"]],
  },
  "a release from a stable revision that cannot start shrinks while a newer template waits": {
    styles: ["cloneSetBlueGreen"],
    traffic: "ingress",
    steps: [{ replicas: 5, weight: 50 }],
    replicas: 1,
    faults: ["slowCaches"],
    seed: 124,
    first: "v1",
    events: [...fromBroken, ["rest", "deploy", "v1"], ["rest", "scale", 1]],
  },
  "a step gives all pods to a fix for a stable revision that cannot start": {
    styles: ["cloneSetBlueGreen"],
    seed: 418,
    replicas: 2,
    steps: [{ replicas: 5 }],
    first: "v1",
    events: fromBroken.slice(0, -1),
  },
  "a retry has to wait for a Release that is deleted, and for stable pods that cannot start": {
    styles: ["cloneSetBlueGreen"],
    first: "v1",
    events: [...fromBroken, ["rest", "deleteRelease"]],
  },
  "scaling down leaves more new pods than replicas, and the only stable one goes": {
    styles: ["cloneSetBlueGreen"],
    ...routed,
    events: [
      ["rest", "scale", 1],
      ["rest", "deletePod", 3],
    ],
  },
  "the only stable pod goes while an abort waits for the routes": {
    styles: ["cloneSetBlueGreen"],
    ...routed,
    replicas: 1,
    events: [
      ["rest", "abort"],
      [1000, "deletePod", 2],
    ],
  },
  "a stable pod is updated in place of a new one that went, and the cache trails": {
    styles: ["cloneSetBlueGreen"],
    traffic: "ingress",
    steps: [{ replicas: "50%", weight: 20 }],
    replicas: 1,
    inPlace: true,
    faults: ["slowCaches"],
    seed: 119,
    events: [["rest", "deletePod", 1]],
  },
  "an abort puts back a stable template that cannot start": {
    styles: ["statefulSet", "cloneSet"],
    steps: [{ replicas: 5 }],
    first: "v1",
    events: [...fromBroken, ["rest", "abort"]],
  },
  "a paused release with a newer template is scaled to 0": {
    styles: ["cloneSetBlueGreen"],
    ...routed,
    replicas: 1,
    events: [
      ["rest", "pause"],
      ["rest", "deploy", "v3"],
      ["rest", "scale", 0],
    ],
  },
  "a guarded update is held, and the cache shows only that its Rollout has gone": {
    styles: ["batches", "statefulSet", "custom"],
    guard: ["deadline", "Abort"],
    finishesOnDeletion: true,
    first: "v1",
    events: [
      ...["Deployment", "StatefulSet", "Flock"].map((kind) => [0, "silenceWatch", kind, 2000] as const),
      [0, "deploy", "v2"],
      [15, "forceDeleteRollout"],
    ],
  },
  "a restore brings the pin after the workload was handed back": {
    styles: ["cloneSetBlueGreen"],
    traffic: "ingress",
    steps: [{ replicas: 3, weight: 100 }],
    events: [
      [1000, "rollBack"],
      [15, "restore", ["workloads", "owners", "network", "guards", "pods", "revisions"], 1],
    ],
  },
  "the only stable pod fails, and Kruise is late in naming the new revision the current one": {
    styles: ["cloneSetBlueGreen"],
    ...routed,
    replicas: 1,
    events: [
      ["rest", "delayStatus", "CloneSet", 3000],
      [0, "failPod", 2],
    ],
  },
  "a workload that was made again with its stable template is updated at once": {
    styles: ADDING,
    events: [
      ["rest", "recreate", "workload", 300],
      [0, "deploy", "v3"],
    ],
  },
  "the only stable pod is lost while the only new one has traffic": {
    styles: ["cloneSetBlueGreen"],
    traffic: "ingress",
    replicas: 1,
    steps: [{ replicas: 1, weight: 20 }],
    events: [["rest", "deletePod", 2]],
  },
  "an update comes before any pod has been ready for minReadySeconds": {
    styles: DAEMON_SETS,
    traffic: "ingress",
    replicas: 3,
    limits: [0, 1],
    minReadySeconds: 3,
    steps: [{ replicas: "100%" }],
    events: [
      ["rest", "promote"],
      ["rest", "scale", 0],
      ["rest", "scale", 3],
      [1000, "deploy", "v3"],
      [300, "promote"],
    ],
  },
  "a step with a split follows one whose surge has left an old pod": {
    styles: ["cloneSet"],
    traffic: "ingress",
    replicas: 3,
    minReadySeconds: 10,
    steps: [
      { replicas: "100%", pause: 0 },
      { replicas: 1, weight: 20 },
    ],
  },
});
