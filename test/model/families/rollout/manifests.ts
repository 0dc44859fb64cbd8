// The user's manifests.

import { ROLLOUT } from "../../../../src/core/kinds.ts";
import { routersOf } from "../../cluster/routers.ts";
import { styleOf } from "../../styles.ts";
import { GRACE_SECONDS } from "../../world.ts";
import { BY_HEADER, named, networkOf, workloadOf } from "../one-workload/manifests.ts";
import type { Scenario, Step } from "./scenario.ts";

/** Blue-green steps have traffic even with no route, where there are callers to keep from the new pods. */
export function steersBySelectors(scenario: Scenario): boolean {
  return (
    scenario.traffic === "none" && scenario.inner !== undefined && styleOf(scenario).strategy === "blueGreen"
  );
}

export function stepsOf(steps: Step[], scenario: Scenario) {
  const routed = scenario.traffic !== "none" || steersBySelectors(scenario);
  return steps.map(({ replicas, weight, header, pause }) => ({
    replicas,
    ...(routed && weight !== undefined && { traffic: `${weight}%` }),
    ...(routed && header && { matches: BY_HEADER }),
    ...(pause !== undefined && { pause: { duration: pause } }),
  }));
}

export function manifestsOf(scenario: Scenario) {
  return { ...networkOf(scenario), workload: workloadOf(scenario), rollout: rolloutOf(scenario) };
}

export function rolloutOf(scenario: Scenario) {
  const { traffic, steps, tolerance } = scenario;
  const { kind, strategy } = styleOf(scenario);
  const plan = {
    steps: stepsOf(steps, scenario),
    ...(tolerance && { failureThreshold: tolerance }),
    ...(traffic !== "none" && { trafficRoutings: [routingOf(scenario)] }),
  };
  return named(ROLLOUT, {
    workloadRef: { ...kind, name: "web" },
    disabled: false,
    strategy:
      strategy === "blueGreen"
        ? { blueGreen: plan }
        : { canary: { ...plan, enableExtraWorkloadForCanary: strategy === "canary" } },
  });
}

function routingOf(scenario: Scenario) {
  const routers = routersOf(scenario);
  const customNetworkRefs = routers.filter(({ ref }) => !ref).map(({ kind }) => ({ ...kind, name: "web" }));
  return Object.assign(
    { service: "web", gracePeriodSeconds: GRACE_SECONDS },
    customNetworkRefs.length > 0 && { customNetworkRefs },
    ...routers.map(({ ref }) => ref),
  );
}
