// Proxies that lag by more than the grace period. An odd seed brings a gateway that lags by 8 s.

import { testCases } from "./cases.ts";

const styles = ["batches", "canary", "blueGreen"] as const;
const steps = [{ replicas: 2, weight: 50 }];
const WAYS_OUT = { "an abort": ["abort"], "a promotion": ["approve"], "a newer revision": ["deploy", "v3"] };

for (const [title, action] of Object.entries(WAYS_OUT)) {
  const common = { styles, steps, events: [["rest", ...action]] as any };
  testCases({
    [`${title} behind a gateway that lags`]: { ...common, traffic: "route", seed: 1 },
    [`${title} behind ingress-nginx at its slowest`]: { ...common, traffic: "ingress" },
  });
}
