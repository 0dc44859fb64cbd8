// The checks of the family `policy` can fail. Each case misleads the real reconcilers in one way.

import { expect, test } from "vitest";
import type { Wrap } from "../controller/sluice.ts";
import { policies } from "../families/policy/family.ts";
import { PLAIN, type Scenario } from "../families/policy/scenario.ts";
import { simulate } from "../simulate.ts";
import { strategyOf } from "../styles.ts";
import { misread, miswrite } from "./misleading.ts";

const both = { steps: [{ traffic: 25, pause: 15, approval: true }] } satisfies Partial<Scenario>;

const rolling = { op: "add", path: "/spec/strategy", value: strategyOf([1, 0]) };
const rollsOnUnpausing = miswrite('{"op":"remove","path":"/spec/paused"}', `$&,${JSON.stringify(rolling)}`);

test.for<[string, Wrap, Partial<Scenario>]>([
  ["Exposure: web has 2 pods of v2", misread('"traffic":"25%"', '"traffic":"50%"'), {}],
  [
    "Exposure: v2 gets 20% of the traffic, and may get 5%",
    misread('"traffic":"5%"', '"traffic":"20%"'),
    { traffic: "ingress", steps: [{ traffic: 5, approval: true }] },
  ],
  ["Exposure: the release left step 1 without its approval", misread('"approval":true', '"pause":"1s"'), {}],
  [
    "Crash-only: step 1 ended after",
    misread('"pause":"15s"', '"pause":"1s"'),
    { ...both, events: [[3000, "approve"]] },
  ],
  ["Exposure: the release is in style Canary", misread('"style":"Partition"', '"style":"Canary"'), {}],
  [
    "Exposure: a release began with no policy",
    misread('policy":"missing"', 'policy":"default"'),
    {
      first: "v1",
      events: [
        ["rest", "label", "missing"],
        [3000, "deploy", "v2"],
      ],
    },
  ],
  [
    "Evidence: the release goes on without a required guard",
    misread('"requiredGuards":["web"]', '"requiredGuards":[]'),
    {
      guard: ["deadline", "Abort"],
      guardIs: "required",
      events: [
        ["rest", "remove", "guard"],
        [3000, "approve"],
      ],
    },
  ],
  ["Exposure: a pod of v2 starts while one of v1 still runs", rollsOnUnpausing, { limits: "Recreate" }],
  [
    "Hand-back: Deployment web has rollouts.kruise.io/workload-type",
    misread('workload-type":"by-policy"', 'workload-type":"deployment"'),
    {},
  ],
  [
    "Truth: a release that lacks its policy or guard is shown as",
    miswrite('"Held"', '"Progressing"'),
    { events: [["rest", "remove", "policy"]] },
  ],
])("%s", ([violation, wrap, parts]) => {
  expect(simulate(policies, { ...PLAIN, ...parts }, wrap)?.error.message).toContain(violation);
});
