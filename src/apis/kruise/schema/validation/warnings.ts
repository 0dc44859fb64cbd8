import { TRAFFIC_ROUTING_NAME } from "../../../../core/kruise-keys.ts";
import { strategyOf, styleOf } from "../style.ts";
import { steersTraffic, stepsOf } from "./steps.ts";
import { strategyPath, type ReviewedRollout, workloadPath } from "./reviewed.ts";
import { INERT_KIND, workloadKind } from "./workload.ts";

/** Settings that are allowed, but will not do what their author probably expects. */
export function* likelyMistakes(reviewed: ReviewedRollout): Generator<string> {
  const { rollout, alpha } = reviewed;
  const strategy = strategyOf(rollout);
  const path = strategyPath(reviewed);
  if (workloadKind(rollout) === INERT_KIND) {
    yield `${workloadPath(reviewed)}: a ReplicaSet is never released in steps; name its Deployment`;
  }
  if (styleOf(rollout) === "partition") {
    // In v1alpha1 the flag is on unless the user turns it off.
    if (strategy.enableExtraWorkloadForCanary && !alpha) {
      yield `${path}.enableExtraWorkloadForCanary: has no effect, as only a Deployment or a CollaSet can have a canary copy`;
    }
    if (strategy.patchPodTemplateMetadata) {
      yield `${path}.patchPodTemplateMetadata: has no effect, as partition style makes no canary Deployment`;
    }
  }
  yield* trafficMistakes(reviewed);
}

function* trafficMistakes(reviewed: ReviewedRollout): Generator<string> {
  const { rollout } = reviewed;
  const { trafficRoutings = [], trafficRoutingRef } = strategyOf(rollout);
  const shared = trafficRoutingRef || rollout.metadata.annotations?.[TRAFFIC_ROUTING_NAME];
  const steps = stepsOf(reviewed);
  // In v1alpha1, a weight alone may only mean a percentage of the pods.
  const steering = steps.find((step) => step.matches?.length || (steersTraffic(step) && !step.weightOnly));
  const unrouted = trafficRoutings.length === 0 && !shared;
  const routings = `${strategyPath(reviewed)}.trafficRoutings`;
  if (unrouted && styleOf(rollout) === "blueGreen") {
    const partial = steps.find(
      ({ matches, traffic = "0%" }) => matches?.length || !["0%", "100%"].includes(traffic),
    );
    if (partial)
      yield `${partial.path}: without ${routings}, only 0% and 100% can be kept to; the new pods get no request below 50%, and their share by count from there on`;
  } else if (unrouted && steering) {
    yield `${steering.path}: steers no traffic without ${routings}; requests will follow the pod counts`;
  }
  for (const step of steps) {
    if (!step.requestHeaderModifier || steersTraffic(step)) continue;
    yield `${step.path}.requestHeaderModifier: has no effect in a step that steers no traffic`;
  }
}
