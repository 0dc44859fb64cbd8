// Cases that once broke a promise. Paste a failing run's scenario under its family to replay it.

import { test } from "vitest";
import { explain } from "../search.ts";
import { simulate } from "../simulate.ts";
import { FAMILIES } from "../families.ts";

const rest = (...acts) => acts.map((act) => ["rest", ...act]);
const halfway = { batches: [{ replicas: "50%" }] };
const routed = { canary: { replicas: 1, weight: 50 } };

const CASES: Record<string, Record<string, object>> = {
  trafficrouting: {
    "a restored Deployment adopts its canary's ReplicaSet before the cache shows it": {
      events: [
        ["rest", "deploy", "v3", "b"],
        [2100, "restore", ["revisions", "guards", "workloads", "owners", "network"], 0],
      ],
      copies: true,
      size: 4,
      limits: [0, 1],
      faults: ["failedWrites", "slowCaches", "lostEvents", "conflicts", "statusLag"],
      startMs: 3000,
      drainMs: 4000,
      seed: 769,
    },
  },
  kusionstack: {
    "a rollback finds a StatefulSet that came back from 0 with new pods beside its canary": {
      events: [
        [15, "answer", "bad"],
        [15, "dip", 0, "b", 20],
        [3000, "dip", 0, "b", 0],
        [60, "rollBack"],
      ],
      canary: { replicas: 2, weight: 20 },
      sizes: [2, 3],
      start: "byHand",
      webhooks: true,
      tolerance: "50%",
      kind: "StatefulSet",
      faults: ["statusLag"],
      startMs: 10,
      drainMs: 4000,
    },
    "a run of the stable template is lost, and leaves its Deployment running": {
      events: [
        [15, "rollBack"],
        [5000, "recreate", "b", 0, "orphan"],
        ["rest", "restore", ["guards", "owners", "revisions", "network", "workloads"], 0],
        ["rest", "restore", ["workloads", "owners", "network", "guards"], 1],
      ],
      faults: ["lostEvents"],
      seed: 356,
      sizes: [4, 2],
      start: "Manual",
      batches: [{ replicas: "50%", breakpoint: true }, { replicas: "100%" }],
      canary: { replicas: "50%", weight: 100, header: true },
    },
    "a restore leaves both Services without pods": {
      events: [
        [5000, "outage", 30],
        [1000, "answer", "absent", "b"],
        [60, "restore", ["guards", "network", "owners", "workloads"], 1],
      ],
      canary: { replicas: 1, weight: 100 },
      sizes: [1, 2, 2],
      traffic: "route",
      webhooks: true,
      guard: ["deadline", "Pause", { hook: "AfterRelease", job: true, quiet: "waits" }],
      faults: ["staleReads", "slowCaches", "lostEvents", "conflicts", "statusLag"],
      drainMs: 4000,
      seed: 221,
    },
    "the Service is deleted as the canary leaves the routes": {
      events: [
        ["rest", "outage", 600],
        [3000, "command", "unpause", "run"],
        ["rest", "command", "continue", "rollout"],
        [15, "recreate", "service", 5000],
      ],
      startMs: 3000,
      seed: 362,
      sizes: [1, 2, 2],
      canary: { replicas: 1, weight: 100 },
    },
    "an update is restored before the release of the stable revision has noted it": {
      events: [
        [5000, "deleteRelease"],
        [0, "rollBack"],
        ["rest", "deploy", "v3", "b"],
        [60, "restore", ["owners", "network", "guards", "revisions", "workloads"], 1],
      ],
      canary: { replicas: 2, weight: 50, header: true },
      sizes: [4, 2],
      kind: "StatefulSet",
      startMs: 10,
      seed: 816,
    },
    "a Deployment is made again and restored in a release of its stable template": {
      events: [
        [15, "rollBack"],
        [5000, "recreate", "b", 0, "orphan"],
        ["rest", "restore", ["workloads", "owners", "network", "guards"], 1],
      ],
      canary: { replicas: "50%", weight: 100, header: true },
      sizes: [4, 2],
      start: "Manual",
    },
    "a Deployment is made again with its stable template, and the aborted run lets go": {
      canary: { replicas: 1 },
      sizes: [2, 2],
      events: [
        ["rest", "silenceWatch", "Deployment", 1000],
        [0, "recreate", "a", 300],
        ["rest", "remove", "rollout"],
      ],
    },
    "a canary's ReplicaSet is restored while the stable pods start": {
      canary: { replicas: 1 },
      sizes: [4, 3],
      limits: [0, 1],
      startMs: 3000,
      events: rest(["restore", ["guards", "network", "owners", "workloads", "revisions"], 1]),
    },
    "the Rollout is deleted": { events: rest(["remove", "rollout"]) },
    "a StatefulSet of one pod comes back from 0 beside its canary": {
      canary: { replicas: "50%", weight: 100 },
      sizes: [1, 2, 2],
      kind: "StatefulSet",
      events: rest(["dip", 0, "a", 20]),
    },
    "one workload is rolled back, and the Release is deleted": {
      canary: { replicas: 1, weight: 100 },
      sizes: [1, 2, 2],
      kind: "StatefulSet",
      events: [
        [2100, "rollBack", "b"],
        [1000, "deleteRelease"],
      ],
    },
    "a StatefulSet dips to 0 before its run has begun": {
      canary: { replicas: "50%", weight: 100 },
      sizes: [2, 3],
      kind: "StatefulSet",
      faults: ["staleReads"],
      events: [[60, "dip", 0, "b", 0]],
    },
    "a run that was made by hand has most of the pods": { ...halfway, start: "byHand" },
    "a run goes on from where the last stopped short": { ...halfway, canary: { replicas: 1 } },
    "a Deployment is scaled after a run stopped short": { ...halfway, events: rest(["scale", 6]) },
    "the Rollout is removed by force while an update waits": {
      start: "Manual",
      events: rest(["deploy", "v3"], ["remove", "rollout", "force"], ["scale", 4]),
    },
    "a run is removed by force": { ...routed, events: rest(["remove", "run", "force"]) },
    "a run's create is reported as failed, and a second run is made": {
      batches: [{ replicas: 1, breakpoint: true }, { replicas: "100%" }],
      sizes: [1, 2, 2],
      start: "Manual",
      faults: ["failedWrites", "staleReads", "lostEvents"],
      seed: 878,
    },
    "an update comes while a run that was removed by force is handed back": {
      ...routed,
      kind: "StatefulSet",
      start: "Manual",
      batches: [{ replicas: "100%", breakpoint: true }],
      events: [
        ["rest", "command", "continue", "run"],
        ["rest", "remove", "run", "force"],
        [1000, "deploy", "v1"],
        [2250, "deploy", "v2"],
      ],
    },
    "a workload with a canary is scaled to 0": {
      canary: { replicas: 1, header: true },
      events: rest(["scale", 0, "a"]),
      seed: 545,
    },
    "a run is deleted while its canary has all traffic, and one workload has no stable pod that starts": {
      canary: { replicas: 1, weight: 100 },
      sizes: [2, 1],
      kind: "StatefulSet",
      first: "broken",
      events: rest(["command", "force-skip-current-batch", "rollout"], ["deploy", "v3"], ["remove", "run"]),
      seed: 190,
    },
    "the cache shows a continue only after the revision that followed it": {
      events: [
        ["rest", "command", "continue", "rollout"],
        [0, "deploy", "v3"],
      ],
      batches: [{ replicas: "100%", breakpoint: true }],
      sizes: [1, 2, 2],
      faults: ["slowCaches", "statusLag"],
      seed: 201,
    },
    "a run has nothing to release": { ...routed, events: rest(["rollBack"], ["trigger"]) },
    "a run with nothing to release is aborted": {
      limits: [0, 1],
      batches: [{ replicas: "100%", breakpoint: true }],
      events: rest(["rollBack"], ["trigger"], ["abort"]),
    },
    "a workload with a canary drops out of a run that starts again": {
      ...routed,
      sizes: [2, 1],
      events: rest(["scale", 0, "b"], ["deploy", "v3"]),
    },
    "a workload is deleted while an aborted canary leaves the routes": {
      ...routed,
      sizes: [1, 2],
      events: [
        ["rest", "abort"],
        [1000, "remove", "a"],
      ],
    },
  },
  handover: {
    "a source that was made again gives up pods before the cache shows that it has adopted them": {
      events: [
        [0, "recreate", "handover", 0],
        [60, "recreate", "web-v1", 60_000, "orphan"],
      ],
      batches: 2,
      order: "DecreaseFirst",
      size: 4,
      kind: "StatefulSet",
      faults: ["staleReads", "slowCaches", "statusLag"],
      seed: 136,
    },
    "a batch that began on an override is edited, and passes": {
      batches: 3,
      guard: ["deadline", "Pause", { hook: "BeforeRelease" }],
      events: [
        [1000, "remove", "handover"],
        [15, "answerHooks", "absent"],
        [1000, "apply"],
        [15, "ask", { paused: false }],
        ["rest", "override", "all"],
      ],
    },
    "source and target are swapped after an abort": { batches: 2, events: rest(["abort"], ["rollBack"]) },
    "source and target are swapped, away from pods that fail": {
      size: 2,
      batches: [1],
      events: rest(["deploy", "broken"], ["rollBack"]),
    },
    "the batch in progress is made smaller": { batches: 2, events: rest(["plan", 3]) },
  },
  "handover-in-place": {
    "it is made again before the pods that scaling added are taken back": {
      events: [
        [2100, "scale", 4],
        [60, "recreate", "handover", 0],
      ],
      batches: 2,
      size: 2,
      guard: ["compare", "Pause", { hook: "BeforeRelease", job: true, quiet: "settles" }],
    },
    "a dip to 0 makes a waiting update the current revision, and the user takes it back": {
      events: [
        [60, "dip", 0, "web", 0],
        [1000, "deploy", "v1"],
        [2100, "scale", 3],
        ["rest", "scale", 2],
        [15, "abort"],
      ],
      batches: ["20%", "20%"],
      faults: ["crashes", "failedWrites", "staleReads", "slowCaches", "lostEvents", "conflicts", "statusLag"],
      drainMs: 4000,
      seed: 286,
    },
    "the stable revision fails, and the batch has hooks": {
      hooks: true,
      events: rest(["deploy", "broken"], ["remove", "web"]),
    },
    "an earlier release has left more pods than the batch has": {
      batches: [1, 2],
      events: rest(
        ["ask", { batchPartition: 1 }],
        ["ask", { batchPartition: 0 }],
        ["remove", "handover"],
        ["apply"],
      ),
    },
  },
  batchrelease: {
    "a workload is made again after a release of its stable revision": {
      kind: "StatefulSet",
      events: [
        [0, "recreate", "web", 0],
        ["rest", "failPod", 7],
        [300, "recreate", "web", 5000, "orphan"],
        [60, "release", "v1"],
      ],
      faults: ["crashes", "failedWrites", "staleReads", "slowCaches", "lostEvents", "conflicts", "statusLag"],
      seed: 383,
      size: 5,
      guard: ["query", "Abort", { windows: true, returns: true, quiet: "settles" }],
    },
    "a workload that has moved on since its release is made again": {
      events: [
        [2100, "recreate", "web", 0],
        ["rest", "failPod", 7],
        [300, "answer", "bad"],
        [3000, "allow", 2],
        ["rest", "allow", 1],
        [1000, "override", "all"],
        [300, "recreate", "web", 5000, "orphan"],
        [60, "release", "v1"],
      ],
      size: 5,
      kind: "StatefulSet",
      guard: ["compare", "Abort", { returns: true, noHotfix: true, watches: true }],
      faults: ["crashes", "failedWrites", "staleReads", "slowCaches", "lostEvents", "conflicts", "statusLag"],
      seed: 47,
    },
    "the canary's pod is restored after the release has ended": {
      style: "Canary",
      events: rest(["restore", ["guards", "workloads", "revisions", "network", "owners", "pods"], 120]),
    },
    "the only ReplicaSet that serves is restored after an aborted Release has begun without one": {
      limits: [0, 1],
      seed: 1,
      events: [
        [15, "restore", ["workloads", "guards", "owners", "revisions", "network"], 1],
        ["rest", "remove", "batchRelease", "force"],
      ],
    },
    "a Deployment is restored paused, with no ReplicaSet and no record of another template": {
      size: 5,
      batches: [3, "100%"],
      events: [[0, "restore", ["guards", "workloads", "owners", "network"], 120]],
    },
    "the BatchRelease comes before its template": {
      first: "v1",
      events: rest(["deploy", "v2"], ["abort"]),
    },
    "a StatefulSet that was left held is scaled to 0, and another BatchRelease comes": {
      kind: "StatefulSet",
      events: rest(["remove", "batchRelease"], ["scale", 0]),
    },
    "blue-green finishes with a third revision, over one that fails": {
      style: "BlueGreen",
      first: "broken",
      finalizingPolicy: "Immediate",
      batches: ["100%"],
      events: [
        ["rest", "allow"],
        [0, "release", "v3"],
      ],
    },
    "Kubernetes scales the lone old set just before the new one starts": {
      events: [
        [300, "rollBack"],
        ["rest", "release", "v3"],
        [60, "scale", 6],
        [60, "outage", 5],
      ],
      size: 1,
      faults: ["crashes", "failedWrites", "staleReads", "slowCaches", "lostEvents", "conflicts", "statusLag"],
      seed: 224,
    },
    "a rollback comes before the cache shows that Kubernetes emptied the stable set": {
      events: [[3000, "rollBack"]],
      size: 1,
      faults: ["failedWrites", "staleReads", "slowCaches", "lostEvents", "conflicts", "statusLag"],
      startMs: 10,
      seed: 190,
    },
    "blue-green is deleted and rolled back, and another comes": {
      style: "BlueGreen",
      limits: [0, 1],
      events: rest(["remove", "batchRelease"], ["rollBack"], ["release"]),
    },
  },
};

const runs = FAMILIES.flatMap((family) =>
  Object.entries(CASES[family.name] ?? {}).map(([title, parts]) => ({
    name: family.name,
    title,
    family,
    parts,
  })),
);

test.for(runs)("$name: $title", ({ family, parts }, { expect }) => {
  const failure = simulate(family, { ...family.plain, ...parts });
  if (failure) expect.fail(explain(failure));
});
