// What is left of an earlier release or policy, as after a restore, is cleared up.

import { test } from "vitest";
import { explain } from "../../search.ts";
import { simulate } from "../../simulate.ts";
import { policies } from "./family.ts";
import { PLAIN, type Scenario } from "./scenario.ts";

const CASES: Record<string, Partial<Scenario>> = {
  "a workload that left its policy keeps its strategy once a restored pin is taken off": {
    traffic: "ingress",
    style: "canary",
    events: [
      ["rest", "label", null],
      [1000, "restore", ["workloads", "network", "owners", "guards"], 120],
    ],
  },
  "a restored pin is taken off a workload that has changed to Recreate": {
    traffic: "ingress",
    style: "blueGreen",
    clusterWide: true,
    events: [
      ["rest", "limits", "Recreate"],
      [5000, "label", null, "v4"],
      [2100, "restore", ["revisions", "network", "workloads", "guards", "owners"], 0],
    ],
  },
  "a workload that changed to Recreate in mid-batch gets all its pods after a restore": {
    traffic: "ingress",
    clusterWide: true,
    events: [
      ["rest", "limits", "Recreate"],
      [5000, "deploy", "v4"],
      [300, "restore", ["guards", "revisions", "workloads", "network", "owners"], 120],
    ],
  },
  "a policy that comes in a Rollout's release lets it finish, and reports no problem": {
    selects: true,
    traffic: "ingress",
    style: "canary",
    events: [
      [0, "addRollout"],
      ["rest", "remove", "policy"],
      ["rest", "retry"],
      ["rest", "deploy", "v3"],
    ],
  },
  "Sluice owns no field of a workload that leaves a missing policy": {
    style: "statefulSet",
    replicas: 1,
    historyLimit: 0,
    faults: ["crashes", "slowCaches"],
    seed: 900,
    events: [
      [15, "addRoutes"],
      [15, "remove", "policy"],
      ["rest", "deploy", "v1"],
      [3000, "label", null, "v1"],
    ],
  },
};

test.for(Object.entries(CASES))("%s", ([, parts], { expect }) => {
  const failure = simulate(policies, { ...PLAIN, ...parts });
  if (failure) expect.fail(explain(failure));
});
