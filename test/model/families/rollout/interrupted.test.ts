// A newer revision comes to a workload that cannot make the pods of the one before stable again.

import { testCases } from "./cases.ts";

const STUCK = ["daemonSet", "advancedDaemonSet", "custom"] as const;

testCases({
  "the interrupted revision has most of the pods and the traffic": {
    styles: STUCK,
    traffic: "ingress",
    replicas: 5,
    steps: [{ replicas: "80%", weight: 80 }],
    events: [["rest", "deploy", "v3"]],
  },
  "a promotion follows the newer revision": {
    styles: STUCK,
    traffic: "ingress",
    steps: [{ replicas: 2, weight: 5 }],
    events: [
      ["rest", "deploy", "v3"],
      [60, "promote"],
    ],
  },
  "a rollback finds strays of two revisions, of which one has the traffic": {
    styles: STUCK,
    traffic: "ingress",
    replicas: 7,
    steps: [{ replicas: "50%", weight: 100 }],
    events: [
      ["rest", "deploy", "v3"],
      [60, "deletePod", 4],
      ["rest", "deploy", "v5"],
    ],
  },
  "scaling down takes the last stable pod as the newer revision begins": {
    styles: ["custom"],
    traffic: "ingress",
    replicas: 5,
    steps: [{ replicas: "80%", weight: 20 }],
    events: [
      ["rest", "deploy", "v3"],
      [0, "scale", 2],
    ],
  },
});
