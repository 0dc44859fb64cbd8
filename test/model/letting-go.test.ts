// An update that comes while a release lets go, and that a Rollout holds again.

import { testCases } from "./cases.ts";

const routed = { traffic: "ingress", steps: [{ replicas: 1, weight: 20 }] } as const;

testCases({
  "the cache still shows the Rollout as disabled": {
    styles: ["batches", "statefulSet"],
    ...routed,
    events: [
      ["rest", "disable"],
      [300, "silenceWatch", "Rollout", 9000],
      [0, "enable"],
      [0, "deploy", "v3"],
    ],
  },
  "another Rollout has taken the name": {
    styles: ["batches", "canary", "blueGreen", "statefulSet"],
    ...routed,
    events: [
      ["rest", "forceDeleteRollout"],
      [300, "apply"],
      [300, "deploy", "v3"],
    ],
  },
});
