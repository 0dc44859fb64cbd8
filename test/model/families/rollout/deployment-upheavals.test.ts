// Cases that once broke a promise, in which a Deployment loses its ReplicaSets, its record or its pods.

import { testCases } from "./cases.ts";
import type { Event } from "./scenario.ts";

const STYLES = ["batches", "canary", "blueGreen"] as const;
const routed = { traffic: "ingress", steps: [{ replicas: 1, weight: 50 }] } as const;

/** Sluice names the ReplicaSet of v2, which then becomes the stable one. */
const SECOND_RELEASE = [
  ["rest", "approve"],
  ["rest", "deploy", "v3"],
];

/** An update at 0 replicas gets no steps, so the release of v2 starts from a revision that never gets ready. */
const FROM_BROKEN: Event[] = [
  ["rest", "scale", 0],
  ["rest", "deploy", "broken"],
  ["rest", "scale", 3],
  ["rest", "deploy", "v2"],
];

testCases({
  "made again, it gets a stable ReplicaSet of another name": {
    styles: ["batches"],
    events: [...SECOND_RELEASE, ["rest", "recreate", "workload", 300]],
  },
  "restored without ReplicaSets, it has a pin to the old name": {
    styles: ["batches"],
    ...routed,
    events: [...SECOND_RELEASE, ["rest", "restore", ["network", "workloads", "owners", "guards"], 0]],
  },
  "restored at 0 replicas, it is released further under the new name, and then superseded": {
    styles: ["batches"],
    steps: [{ replicas: 3 }],
    events: [
      ...SECOND_RELEASE,
      ["rest", "scale", 0],
      ["rest", "restore", ["network", "workloads", "owners", "guards"], 0],
      ["rest", "deploy", "v3"],
      ["rest", "retry"],
      ["rest", "scale", 4],
      ["rest", "deploy", "v4"],
      ["rest", "abort"],
    ],
  },
  "the record is lost while the routes leave an earlier canary": {
    styles: STYLES,
    ...routed,
    events: [
      ["rest", "deploy", "v3"],
      [1000, "deleteRelease", "force"],
    ],
  },
  "a newer revision comes as it is scaled to 0": {
    styles: STYLES,
    ...routed,
    events: [
      ["rest", "scale", 0],
      [0, "deploy", "v3"],
    ],
  },
  "after a rollback, a held update comes back from 0 while the controller is down": {
    styles: STYLES,
    events: [
      ["rest", "rollBack"],
      ["rest", "deploy", "v3"],
      [0, "outage", 30],
      [15, "scale", 0],
      [1000, "scale", 4],
    ],
  },
  "the Rollout is made again while the release of the one before cannot end": {
    styles: [...STYLES, "cloneSetBlueGreen"],
    first: "v1",
    events: [...FROM_BROKEN, ["rest", "forceDeleteRollout"], ["rest", "apply"]],
  },
  "it is deleted, and its canary outlives it": {
    styles: STYLES,
    traffic: "ingress",
    steps: [{ replicas: 2, weight: 5 }],
    events: [["rest", "deleteWorkload"]],
  },
  ...Object.fromEntries(
    ["v1", "v3"].map((version) => [
      `the Rollout goes while a stable pod fails, and ${version} is deployed`,
      {
        styles: [...STYLES, "statefulSet", "cloneSet"],
        traffic: "ingress",
        steps: [{ replicas: 2, weight: 5 }],
        startMs: 3000,
        events: [
          ["rest", "failPod", 4],
          [0, "deleteRollout"],
          [1000, "deploy", version],
        ],
      },
    ]),
  ),
  "the record of a second release is lost while it hands back": {
    styles: STYLES,
    ...routed,
    startMs: 3000,
    events: [...SECOND_RELEASE, ["rest", "approve"], [6000, "deleteRelease", "force"]],
  },
  "a newer revision follows a rollback, and the Rollout is disabled": {
    styles: [...STYLES, "statefulSet"],
    ...routed,
    steps: [{ replicas: 2, weight: 5 }],
    events: [
      ["rest", "rollBack"],
      [500, "silenceWatch", "Deployment", 500],
      [0, "silenceWatch", "StatefulSet", 500],
      [0, "deploy", "v3"],
      [60, "disable"],
    ],
  },
  "the canary's ReplicaSet is restored after the abort": {
    styles: ["canary", "blueGreen"],
    steps: [{ replicas: 2 }],
    limits: ["100%", 0],
    events: [["rest", "restore", ["pods", "owners", "workloads", "network", "revisions", "guards"], 120]],
  },
  "the canary's ReplicaSet is restored while the stable pods start": {
    styles: ["canary"],
    limits: [0, 1],
    startMs: 3000,
    events: [["rest", "restore", ["guards", "network", "owners", "workloads", "revisions"], 1]],
  },
  "the backup is of an abort, and the rejected ReplicaSet comes after the Deployment": {
    styles: STYLES,
    ...routed,
    limits: ["100%", 0],
    events: [
      ["rest", "abort"],
      [1000, "restore", ["pods", "network", "owners", "workloads", "revisions", "guards"], 1],
    ],
  },
  "a pod of the other revision is restored after the rollback has ended": {
    styles: ["batches"],
    minReadySeconds: 1,
    historyLimit: 0,
    traffic: "ingress",
    events: [
      ["rest", "deploy", "v1"],
      [1000, "restore", ["guards", "revisions", "workloads", "owners", "pods", "network"], 1],
    ],
  },
  "it is deleted with its history just before its release begins": {
    styles: [...STYLES, "statefulSet", "cloneSet"],
    events: [
      [60, "silenceWatch", "StatefulSet", 3000],
      [0, "silenceWatch", "CloneSet", 3000],
      [0, "silenceWatch", "Deployment", 3000],
      [0, "recreate", "workload", 300],
      ["rest", "abort"],
    ],
  },
  "the record is lost while the release of a deleted Rollout lets go": {
    styles: [...STYLES, "statefulSet"],
    ...routed,
    events: [
      ["rest", "deleteRollout"],
      [1000, "deleteRelease", "force"],
    ],
  },
  "with no Rollout, a fix follows a stable revision that never gets ready": {
    styles: STYLES,
    first: "v1",
    events: [...FROM_BROKEN, ["rest", "deleteRollout"], ["rest", "deploy", "v3"]],
  },
  "it comes back from 0 before the cache shows its stable pods": {
    styles: [...STYLES, "statefulSet"],
    traffic: "ingress",
    startMs: 10,
    steps: [{ replicas: 1, weight: 5 }],
    events: [
      ["rest", "abort"],
      ["rest", "scale", 0],
      ["rest", "deploy", "v3"],
      ["rest", "silenceWatch", "ReplicaSet", 500],
      [0, "silenceWatch", "Pod", 500],
      [0, "scale", 3],
    ],
  },
  "it is rolled back before the stable ReplicaSet's status shows the surge": {
    styles: ["blueGreen"],
    ...routed,
    events: [
      [0, "delayStatus", "ReplicaSet", 10_000],
      [1500, "delayStatus", "ReplicaSet", 0],
      [3000, "rollBack"],
    ],
  },
  "the user's own route is put back while the only stable pod fails": {
    styles: ["canary", "blueGreen"],
    traffic: "route",
    replicas: 1,
    steps: [{ replicas: 1, weight: 100 }],
    events: [
      ["rest", "failPod", 2],
      [3000, "replace"],
    ],
  },
});
