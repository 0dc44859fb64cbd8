import { SERVICE } from "../../../../src/core/kinds.ts";
import {
  KUSIONSTACK_ROLLOUT,
  ROLLOUT_RUN,
  ROLLOUT_STRATEGY,
  TRAFFIC_TOPOLOGY,
} from "../../../../src/core/kusionstack-keys.ts";
import { KINDS, manifestOf, networkOf, workloadOf } from "../workloads.ts";
import { type Batch, NAMES, type Scenario } from "./scenario.ts";

export function manifestsOf(scenario: Scenario) {
  const { service, route } = networkOf(scenario.traffic);
  const workloadRef = { ...KINDS[scenario.kind], match: { selector: { matchLabels: { app: "web" } } } };
  const workloads = scenario.sizes.map((size, index) => [
    NAMES[index],
    workloadOf(scenario, NAMES[index], size),
  ]);
  const { canary, batches } = scenario;
  return {
    service,
    route,
    ...Object.fromEntries(workloads),
    topology: manifestOf(TRAFFIC_TOPOLOGY, "web", {
      spec: {
        workloadRef,
        trafficType: "InCluster",
        backend: { ...SERVICE, name: "web" },
        routes: [{ apiVersion: route.apiVersion, kind: route.kind, name: "web" }],
      },
    }),
    strategy: manifestOf(ROLLOUT_STRATEGY, "web", {
      canary: canary && { replicas: canary.replicas, traffic: trafficOf(canary) },
      batch: { batches: strategyBatches(batches), toleration: tolerationOf(scenario) },
      webhooks: webhooksOf(scenario),
    }),
    rollout: manifestOf(KUSIONSTACK_ROLLOUT, "web", {
      spec: {
        workloadRef,
        strategyRef: "web",
        trafficTopologyRefs: ["web"],
        triggerPolicy: scenario.start === "Auto" ? "Auto" : "Manual",
        disabled: false,
        historyLimit: 1,
      },
    }),
  };
}

export function runOf(scenario: Scenario, name: string, batches: Batch[], workloads: string[]) {
  const { canary } = scenario;
  return manifestOf(ROLLOUT_RUN, name, {
    spec: {
      targetType: KINDS[scenario.kind],
      trafficTopologyRefs: ["web"],
      canary: canary && { targets: targetsOf(canary, workloads), traffic: trafficOf(canary) },
      batch: { batches: runBatches(batches, workloads), toleration: tolerationOf(scenario) },
      webhooks: webhooksOf(scenario),
    },
  });
}

export function strategyBatches(batches: Batch[]) {
  return batches.map(({ replicas, breakpoint, only, window }) => ({
    replicas,
    breakpoint,
    replicaSlidingWindow: window,
    matchTargets: only && { names: [{ name: only }] },
  }));
}

export function runBatches(batches: Batch[], workloads: string[]) {
  return batches.map((batch) => ({ breakpoint: batch.breakpoint, targets: targetsOf(batch, workloads) }));
}

function targetsOf({ replicas, only, window }: Batch, workloads: string[]) {
  return workloads
    .filter((name) => name === (only ?? name))
    .map((name) => ({ name, replicas, ...(window && { replicaSlidingWindow: window }) }));
}

function trafficOf({ weight, header }: Scenario["canary"]) {
  if (header) return { http: { matches: [{ headers: [{ type: "Exact", name: "canary", value: "yes" }] }] } };
  return weight && { http: { weight } };
}

function tolerationOf({ tolerance }: Scenario) {
  return tolerance && { workloadTotalFailureThreshold: tolerance, initialDelaySeconds: 2 };
}

function webhooksOf({ webhooks }: Scenario) {
  const hookTypes = ["PreCanaryStepHook", "PostCanaryStepHook", "PreBatchStepHook", "PostBatchStepHook"];
  const clientConfig = { url: "http://hooks.test/", periodSeconds: 1 };
  return webhooks && [{ name: "smoke", hookTypes, clientConfig, failureThreshold: 2 }];
}
