import { z } from "zod";
import { int32, int64 } from "../../../core/crd.ts";
import type { WithSpec } from "../../../core/kinds.ts";
import { headerModifier, headersOnlyMatch, trafficRoutingRef } from "./routing.ts";

export const trafficStrategy = z.object({
  weight: int32.optional().describe("The percentage of requests for the new pods."),
  matches: z
    .array(headersOnlyMatch)
    .optional()
    .describe("A request that fits any of these goes to the new pods."),
  requestHeaderModifier: headerModifier.optional(),
});

const trafficRoutingSpec = z.object({
  objectRef: z
    .array(trafficRoutingRef)
    .describe("The Service and its routes. Only the first entry is routed."),
  strategy: trafficStrategy.describe("Which requests go to the new pods while any of the Rollouts runs."),
});

const trafficRoutingStatus = z.object({
  observedGeneration: int64.optional().describe("The generation that this status describes."),
  phase: z.string().optional().describe("Initial, Healthy, Progressing, Finalizing or Terminating."),
  message: z.string().optional(),
});

export const trafficRoutingSchema = z
  .object({ spec: trafficRoutingSpec, status: trafficRoutingStatus.optional() })
  .describe("Routes traffic for several Rollouts that are released together.");

export type TrafficRoutingSpec = z.infer<typeof trafficRoutingSpec>;
export type TrafficRoutingStatus = z.infer<typeof trafficRoutingStatus>;
export type TrafficRouting = WithSpec<TrafficRoutingSpec, TrafficRoutingStatus>;
