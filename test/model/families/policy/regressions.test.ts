// Scenarios of the family `policy` that once broke a promise.

import { test } from "vitest";
import { explain } from "../../search.ts";
import { simulate } from "../../simulate.ts";
import { policies } from "./family.ts";
import { PLAIN, type Scenario } from "./scenario.ts";

const CASES: Record<string, Partial<Scenario>> = {
  "with no route, a step keeps to the lower of its shares as the workload grows": {
    steps: [{ traffic: 25, pods: "50%", approval: true }],
    unnamed: true,
    replicas: 1,
    events: [["rest", "scale", 4]],
  },
  "with no route, a step keeps to its count as the workload grows": {
    steps: [{ traffic: 25, pods: 2, approval: true }],
    style: "canary",
    events: [["rest", "scale", 10]],
  },
  "a single pod that is scaled up gets its step's traffic": {
    steps: [{ approval: true }, { traffic: 5, approval: true }],
    traffic: "ingress",
    replicas: 1,
    events: [["rest", "scale", 4]],
  },
  "a rollback waits for a workload that is made again over its pods": {
    style: "blueGreen",
    events: [
      [300, "rollBack"],
      [1000, "recreate", "workload", 300, "orphan"],
    ],
  },
  "an update that is held by a problem leaves us no fields": { style: "blueGreen", limits: "Recreate" },
  "a workload is restored in mid-release, without its label": {
    events: [
      [5000, "remake", null, 5000, "orphan"],
      [15, "restore", ["network", "guards", "workloads", "revisions", "owners"], 1],
    ],
  },
  "the label and the Release are lost at once": {
    traffic: "ingress",
    style: "canary",
    events: [
      ["rest", "outage", 30],
      [0, "label", null],
      [0, "deleteRelease", "force"],
    ],
  },
  "a workload is made again without its label, while its promotion is finishing": {
    traffic: "ingress",
    style: "statefulSet",
    replicas: 2,
    events: [
      ["rest", "approve"],
      [300, "remake", null, 5000, "orphan"],
    ],
  },
  "a Rollout leaves a selected workload to its release, also once that is made again": {
    selects: true,
    traffic: "route",
    unnamed: true,
    events: [
      [0, "addRollout"],
      ["rest", "abort"],
      ["rest", "remake", "standard", 300, "orphan"],
      [3000, "deploy", "v4"],
    ],
  },
  "no label stays after the stable template was put back": {
    style: "canary",
    events: [
      [300, "recreate", "workload", 0],
      [3000, "label", null],
      [300, "deploy", "v4"],
    ],
  },
  "a pinned Service is restored long after a rollback has ended": {
    traffic: "ingress",
    events: [
      [300, "rollBack"],
      [60, "restore", ["workloads", "revisions", "network", "owners", "guards"], 120],
    ],
  },
  "Recreate counts though a blue-green release has set it aside": {
    style: "blueGreen",
    events: [
      ["rest", "abort"],
      ["rest", "limits", "Recreate"],
      ["rest", "deploy", "v3"],
    ],
  },
  "a release whose workload changes to Recreate names the way out": {
    unnamed: true,
    replicas: 1,
    events: [
      ["rest", "limits", "Recreate"],
      [0, "deploy", "v3"],
    ],
  },
  "a cluster policy's guard outlasts the sealing key": {
    clusterWide: true,
    guard: ["deadline", "Abort"],
    guardIs: "carried",
    events: [["rest", "loseKey"]],
  },
  "a Rollout begins no release of a selected workload's rejected revision": {
    selects: true,
    style: "statefulSet",
    replicas: 1,
    events: [
      ["rest", "abort"],
      ["rest", "scale", 6],
      ["rest", "addRollout"],
      ["rest", "deploy", "v2"],
    ],
  },
  "no label stays on a workload that is updated just after it was made again": {
    style: "canary",
    replicas: 1,
    events: [
      [300, "deploy", "v1"],
      [60, "recreate", "workload", 300],
      [0, "deploy", "v5"],
    ],
  },
  "a Recreate workload comes back from 0 on its stable revision, not on an interrupted one": {
    steps: [{ traffic: 50 }],
    limits: "Recreate",
    events: [
      ["rest", "deploy", "broken"],
      [5000, "scale", 0],
    ],
  },
  "with no route, a step for testers alone is judged by the pods of the step before": {
    steps: [{ traffic: 5 }, { traffic: 0, pause: 3 }, { traffic: 0, pause: 15 }],
    guard: ["query", "Abort"],
    style: "canary",
  },
  "the cache shows the ReplicaSets of a remade Deployment with their earlier owner": {
    events: [
      [300, "remake", null, 300, "orphan"],
      [3000, "retry"],
      [0, "remake", "careful", 0, "orphan"],
      ["rest", "label", "standard"],
      [3000, "recreate", "workload", 300, "orphan"],
      [60, "approve"],
    ],
    faults: ["staleReads", "slowCaches", "lostEvents", "conflicts"],
    seed: 257,
    traffic: "alb",
    replicas: 7,
    limits: [0, 1],
    minReadySeconds: 1,
  },
  "pods that crashed before their release began stop it when they crash again": {
    events: [
      [2100, "rollBack"],
      [5000, "label", "missing"],
      [2100, "deploy", "broken"],
      [5000, "scale", 6],
      [15, "restyle", "Canary"],
    ],
    steps: [{ approval: true }],
    guard: ["pods", "Pause", { noHotfix: true, watches: true, quiet: "waits" }],
    style: "daemonSet",
  },
  "a workload is deleted during a restart, and made again with no pods": {
    events: [
      ["rest", "apply"],
      [1000, "recreate", "workload", 5000],
      ["rest", "restart"],
      [15, "deleteWorkload"],
      [5000, "apply"],
    ],
    startMs: 10,
    seed: 620,
    traffic: "ingress",
    style: "blueGreen",
  },
  "the default policy's pauses follow a long outage": {
    events: [
      ["rest", "deselect"],
      [3000, "label", "default", "v2"],
      [15, "outage", 600],
    ],
    traffic: "ingress",
    style: "cloneSet",
    first: "broken",
  },
  "a fix is rejected, and a broken stable template is put back": {
    events: [
      ["rest", "answer", "good"],
      [15, "scale", 1],
      [300, "deploy", "broken"],
      [15, "apply"],
      [300, "approve"],
      [3000, "approveAll"],
      ["rest", "restart"],
      ["rest", "limits", [0, 1]],
      ["rest", "label", "careful"],
      ["rest", "label", "default", "v4"],
      [3000, "scale", 3],
      [300, "deploy", "v2"],
      [3000, "deploy", "broken"],
    ],
    seed: 758,
    steps: [{ traffic: 80, approval: true }],
    clusterWide: true,
    traffic: "traefik",
    style: "advancedDaemonSet",
    inPlace: true,
    replicas: 3,
    limits: [0, 1],
    minReadySeconds: 1,
    historyLimit: 0,
  },
};

test.for(Object.entries(CASES))("%s", ([, parts], { expect }) => {
  const failure = simulate(policies, { ...PLAIN, ...parts });
  if (failure) expect.fail(explain(failure));
});
