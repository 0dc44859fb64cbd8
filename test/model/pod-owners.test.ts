// Cases that once broke a promise, for the kinds that own their pods.

import { testCases } from "./cases.ts";
import type { Scenario } from "./scenario.ts";

const DAEMON_SETS: Scenario["style"][] = ["daemonSet", "advancedDaemonSet"];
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
});
