// A Rollout's spec in the engine's terms.

import { ROLLBACK_IN_BATCH, TRAFFIC_ROUTING_NAME } from "../../../core/kruise-keys.ts";
import { type Split, splitOf } from "../../../core/split.ts";
import { type Plan, tolerating } from "../../../engine/plan.ts";
import type { Routed } from "../../../release/network.ts";
import type { Target } from "../../../workloads/target.ts";
import { DEFAULT_GRACE_SECONDS, routingOf } from "../routing.ts";
import type { Rollout, RolloutStep } from "../schema/rollout.ts";
import { strategyOf, styleOf } from "../schema/style.ts";

export function routedOf(rollout: Rollout): Routed {
  const {
    trafficRoutings: [traffic] = [],
    trafficRoutingRef,
    disableGenerateCanaryService,
  } = strategyOf(rollout);
  return {
    routing: traffic && routingOf(traffic, !disableGenerateCanaryService),
    sharedRouting: trafficRoutingRef || rollout.metadata.annotations?.[TRAFFIC_ROUTING_NAME] || undefined,
  };
}

export function planOf(rollout: Rollout, target: Target, routed: Routed): Plan {
  const { steps = [], failureThreshold } = strategyOf(rollout);
  const { routing, sharedRouting } = routed;
  const style = styleOf(rollout);
  const blueGreen = style === "blueGreen";
  const bySelectors = blueGreen && !routing && !sharedRouting;
  const inSteps = rollout.metadata.annotations?.[ROLLBACK_IN_BATCH] === "true";
  return {
    steps: steps.map((step, index) => {
      const finishes = index === steps.length - 1 && step.replicas === "100%" && !blueGreen;
      return {
        pods: { [target.id]: step.replicas ?? step.traffic ?? 0 },
        readiness: tolerating(target.id, blueGreen ? undefined : failureThreshold),
        // A TrafficRouting brings its own split, at every step.
        split: routing || bySelectors ? splitOfStep(step) : sharedRouting ? {} : undefined,
        pauseSeconds: finishes ? 0 : step.pause?.duration,
      };
    }),
    paused: rollout.spec.strategy.paused === true,
    traffic: trafficOf(rollout, routed, bySelectors),
    endings: {
      promotion: (blueGreen && routing) || bySelectors ? { split: { weight: 100 } } : {},
      rollback: inSteps && !routing && target.mechanism === "partition" ? "inSteps" : "atOnce",
      newerRevision: blueGreen ? "waits" : "supersedes",
      letGo: "resumes",
    },
  };
}

function trafficOf(
  rollout: Rollout,
  { routing, sharedRouting }: Routed,
  bySelectors: boolean,
): Plan["traffic"] {
  const graceSeconds = strategyOf(rollout).trafficRoutings?.[0]?.gracePeriodSeconds ?? DEFAULT_GRACE_SECONDS;
  if (bySelectors) return { graceSeconds, services: true, bySelectors };
  const services = routing?.canaryService !== routing?.service;
  return routing || sharedRouting ? { graceSeconds, services } : undefined;
}

export function splitOfStep({ traffic, ...step }: RolloutStep): Split | undefined {
  return splitOf({ ...step, weight: traffic === undefined ? undefined : Number.parseInt(traffic, 10) });
}
