import { at } from "../../../../core/field-errors.ts";
import { BATCH_RELEASE, TRAFFIC_ROUTING } from "../../../../core/kinds.ts";
import { type KubeObject, sameKind } from "../../../../core/objects.ts";
import { excessesOf, type Outline } from "../../../../core/plan-size.ts";
import type { BatchRelease } from "../batch-release.ts";
import type { Rollout } from "../rollout.ts";
import type { TrafficRoutingRef } from "../routing.ts";
import { strategyOf } from "../style.ts";
import type { TrafficRouting } from "../traffic-routing.ts";
import { type FieldError, strategyPath, type ReviewedRollout } from "./reviewed.ts";

export function sizeErrors(reviewed: ReviewedRollout, old: Rollout | undefined): FieldError[] {
  const excesses = excessesOf(outlineOf(reviewed.rollout), old && outlineOf(old));
  return excesses.map((message) => ({ field: strategyPath(reviewed), message }));
}

/**
 * The limits that a BatchRelease or a TrafficRouting is over, since no webhook validates those. Each message starts
 * with its field.
 */
export function unreviewedExcesses(object: KubeObject): string[] {
  if (sameKind(object, BATCH_RELEASE)) {
    const { batches = [] } = (object as BatchRelease).spec.releasePlan;
    return at("spec.releasePlan.batches", excessesOf({ steps: batches.map(() => ({})) }));
  }
  if (!sameKind(object, TRAFFIC_ROUTING)) return [];
  const { strategy, objectRef } = (object as TrafficRouting).spec;
  return at("spec", excessesOf({ steps: [strategy], routes: routesIn(objectRef[0]) }));
}

function outlineOf(rollout: Rollout): Outline {
  const { steps = [], trafficRoutings = [] } = strategyOf(rollout);
  return { steps, routes: routesIn(trafficRoutings[0]) };
}

function routesIn({ ingress, gateway, customNetworkRefs = [] }: Partial<TrafficRoutingRef> = {}): number {
  return [ingress, gateway].filter(Boolean).length + customNetworkRefs.length;
}
