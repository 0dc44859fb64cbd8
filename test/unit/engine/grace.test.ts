import { expect, test } from "vitest";
import { planOf, routedOf } from "../../../src/apis/kruise/rollout/plan.ts";
import { graceEnd } from "../../../src/engine/situation.ts";

function waitOf(gracePeriodSeconds, part, progress) {
  const trafficRoutings = [{ service: "web", gracePeriodSeconds, ingress: { name: "web" } }];
  const rollout: any = {
    metadata: {},
    spec: { workloadRef: { apiVersion: "apps/v1" }, strategy: { canary: { steps: [], trafficRoutings } } },
  };
  const plan = planOf(rollout, { id: "web" }, routedOf(rollout));
  return graceEnd({ plan, progress, lagSeconds: 4.5 }, part) / 1000;
}

const off = { since: 0 };

test.each([
  ["restoring the routes", 3, "routes", { routes: off }, 4.5],
  ["unpinning", 3, "pin", { pin: off, outcome: "Promoted" }, 4.5],
  ["restoring the routes", 10, "routes", { routes: off }, 10],
  ["restoring the routes", 0, "routes", { routes: off }, 0],
  ["a split", 3, "routes", { routes: { ...off, value: { weight: 5 } } }, 3],
  ["pinning", 3, "pin", { pin: { ...off, value: true } }, 3],
  ["unpinning stable pods that stay", 3, "pin", { pin: off, outcome: "Aborted" }, 3],
])(
  "behind a proxy that lags, the wait after %s with a grace period of %i",
  (...[, grace, part, progress, wait]) => {
    expect(waitOf(grace, part, progress)).toBe(wait);
  },
);
