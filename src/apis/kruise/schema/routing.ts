// The parts of the schemas that describe requests and the objects that route them.

import { z } from "zod";
import { int32 } from "../../../core/crd.ts";

const MAX_ENTRIES = 16;
const keyedByName = { "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"] };

export const objectReference = z.object({
  apiVersion: z.string().describe("The object's API group and version."),
  kind: z.string().describe("The object's kind."),
  name: z.string().describe("The object's name, in the same namespace."),
});

const token = z
  .string()
  .min(1)
  .max(256)
  .regex(/^[A-Za-z0-9!#$%&'*+\-.^_\x60|~]+$/);

const headerValue = z.string().min(1).max(4096);

const comparison = z
  .enum(["Exact", "RegularExpression"])
  .default("Exact")
  .describe("How the value is compared.");

const headerMatches = z
  .array(z.object({ type: comparison, name: token, value: headerValue }))
  .max(MAX_ENTRIES)
  .describe("Headers that the request must all have.");

/** A match as v1alpha1 has it. */
export const headersOnlyMatch = z.object({ headers: headerMatches.optional() });

export const requestMatch = z.object({
  path: z
    .object({
      type: z.enum(["Exact", "PathPrefix", "RegularExpression"]).default("PathPrefix"),
      value: z.string().max(1024).default("/"),
    })
    .optional()
    .describe("The path that the request must have."),
  headers: headerMatches.meta(keyedByName).optional(),
  queryParams: z
    .array(z.object({ type: comparison, name: token, value: z.string().min(1).max(1024) }))
    .max(MAX_ENTRIES)
    .meta(keyedByName)
    .optional()
    .describe("Query parameters that the request must all have."),
});

const headers = z
  .array(z.object({ name: token, value: headerValue }))
  .max(MAX_ENTRIES)
  .meta(keyedByName);

export const headerModifier = z
  .object({
    set: headers.optional().describe("Headers to set, replacing any value that they have."),
    add: headers.optional().describe("Headers to add, beside any value that they have."),
    remove: z
      .array(z.string())
      .max(MAX_ENTRIES)
      .meta({ "x-kubernetes-list-type": "set" })
      .optional()
      .describe("Names of headers to remove."),
  })
  .describe("Changes to the headers of requests that go to the new pods.");

export const trafficRoutingRef = z.object({
  service: z.string().describe("The Service in front of the workload."),
  gracePeriodSeconds: int32.default(3).describe("Seconds to let each network change take effect."),
  ingress: z
    .object({
      classType: z
        .string()
        .optional()
        .describe(
          "The name of a Lua script; or, where no IngressClass says, nginx, higress, mse, aliyun-alb or aws-alb.",
        ),
      name: z.string().describe("The Ingress that points at the Service."),
    })
    .optional()
    .describe("Route through an Ingress."),
  gateway: z
    .object({ httpRouteName: z.string().optional().describe("The HTTPRoute that points at the Service.") })
    .optional()
    .describe("Route through Gateway API."),
  customNetworkRefs: z
    .array(objectReference)
    .optional()
    .describe(
      "Other objects to route through, such as more Ingresses, Istio's, or any that a Lua script can edit.",
    ),
});
export type TrafficRoutingRef = z.infer<typeof trafficRoutingRef>;
