// Proxies that lag by more than the grace period. An odd seed brings a gateway that lags by 8 s.

import { testCases } from "./cases.ts";

const styles = ["batches", "canary", "blueGreen"] as const;
const steps = [{ replicas: 2, weight: 50 }];
const WAYS_OUT = { "an abort": ["abort"], "a promotion": ["approve"], "a newer revision": ["deploy", "v3"] };

testCases({
  "an apply that resets AWS's Ingress at a pause": {
    styles,
    steps,
    traffic: "aws",
    events: [["rest", "apply"]],
  },
  "an apply that resets AWS's Ingress while the next step may not begin": {
    styles,
    steps: [...steps, { replicas: 3, weight: 80 }],
    traffic: "aws",
    guard: ["deadline", "Pause", { hook: "BeforeStep" }],
    events: [
      ["rest", "answerHooks", "bad"],
      [0, "approve"],
      ["rest", "apply"],
    ],
  },
  "the Release is lost before a gateway that lags has taken up the split": {
    styles: ["batches", "statefulSet"],
    steps,
    traffic: "route",
    seed: 1,
    events: [[8000, "deleteRelease", "force"]],
  },
  "a header step behind AWS's load balancer": {
    styles,
    steps: [{ replicas: 2, header: true }, ...steps],
    traffic: "aws",
  },
});

for (const [title, action] of Object.entries(WAYS_OUT)) {
  const common = { styles, steps, events: [["rest", ...action]] as any };
  testCases({
    [`${title} behind a gateway that lags`]: { ...common, traffic: "route", seed: 1 },
    [`${title} behind ingress-nginx at its slowest`]: { ...common, traffic: "ingress" },
    [`${title} behind AWS's load balancer`]: { ...common, traffic: "aws" },
  });
}
