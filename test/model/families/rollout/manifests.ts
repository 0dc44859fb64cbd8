// The user's manifests, with the API server's defaults filled in.

import { ROLLOUT, SERVICE } from "../../../../src/core/kinds.ts";
import { routersOf } from "../../cluster/routers.ts";
import { limitsIn, styleOf } from "../../styles.ts";
import { GRACE_SECONDS, NAMESPACE } from "../../world.ts";
import { merge } from "../merge.ts";
import type { Scenario, Step } from "./scenario.ts";

const APP = { app: "web" };

export const named = (kind, spec) =>
  structuredClone({ ...kind, metadata: { namespace: NAMESPACE, name: "web" }, spec });

export function workloadKind(scenario: Scenario) {
  return styleOf(scenario).kind;
}

export function templateOf(version: string) {
  return { metadata: { labels: APP }, spec: { containers: [{ name: "web", image: version }] } };
}

export const INNER = "inner";

export function innerService() {
  const service = named(SERVICE, { selector: APP, ports: [{ port: 8000, targetPort: 80 }] });
  return { ...service, metadata: { ...service.metadata, name: INNER } };
}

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
    ...(routed && header && { matches: [{ headers: [{ type: "Exact", name: "canary", value: "yes" }] }] }),
    ...(pause !== undefined && { pause: { duration: pause } }),
  }));
}

/** The key of each route is its kind. */
export function manifestsOf(scenario: Scenario) {
  const style = styleOf(scenario);
  const workload = named(style.kind, {
    ...(style.size && { [style.size]: scenario.replicas }),
    selector: { matchLabels: APP },
    template: templateOf("v1"),
    revisionHistoryLimit: scenario.historyLimit,
    ...style.spec(scenario),
  });
  merge(workload.spec, limitsIn(style, scenario.limits));
  return {
    service: named(SERVICE, { selector: APP, ports: [{ port: 80 }] }),
    ...(scenario.inner === true && { inner: innerService() }),
    ...Object.fromEntries(routersOf(scenario).map(({ kind, spec }) => [kind.kind, named(kind, spec)])),
    workload,
    rollout: rolloutOf(scenario),
  };
}

function rolloutOf(scenario: Scenario) {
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
