import { z } from "zod";
import { int32, int64, stringMap, timestamp } from "../../../core/crd.ts";
import type { WithSpec } from "../../../core/kinds.ts";
import { headerModifier, requestMatch } from "../../kruise/schema/routing.ts";
import { conditions, text, workloadName, workloadRef } from "./parts.ts";

const port = int32.min(1).max(65_535).optional();
const percent = int32.min(0).max(100).optional();

const pathChange = z
  .object({
    type: z.enum(["ReplaceFullPath", "ReplacePrefixMatch"]),
    replaceFullPath: text,
    replacePrefixMatch: text,
  })
  .optional();

/** An HTTPRoute filter of Gateway API. */
const filter = z.object({
  type: z.enum([
    "RequestHeaderModifier",
    "ResponseHeaderModifier",
    "RequestMirror",
    "RequestRedirect",
    "URLRewrite",
    "ExtensionRef",
  ]),
  requestHeaderModifier: headerModifier.optional(),
  responseHeaderModifier: headerModifier.describe("Changes to the headers of responses.").optional(),
  requestMirror: z
    .object({
      backendRef: z.object({
        group: z.string().default(""),
        kind: z.string().default("Service"),
        name: z.string(),
        namespace: text,
        port,
      }),
      fraction: z.object({ numerator: int32.min(0), denominator: int32.min(1).default(100) }).optional(),
      percent,
    })
    .optional(),
  requestRedirect: z
    .object({
      scheme: z.enum(["http", "https"]).optional(),
      hostname: text,
      path: pathChange,
      port,
      statusCode: z
        .int()
        .meta({ enum: [301, 302] })
        .default(302),
    })
    .optional(),
  urlRewrite: z.object({ hostname: text, path: pathChange }).optional(),
  extensionRef: z.object({ group: z.string(), kind: z.string(), name: z.string() }).optional(),
});

const rule = z.object({
  matches: z
    .array(requestMatch)
    .max(8)
    .optional()
    .describe("A request that matches any of them goes this way."),
  filters: z.array(filter).max(16).optional(),
});
const weight = percent.describe("The canary's share of requests.");

export const traffic = z
  .object({ http: rule.extend({ weight, stableTraffic: rule.optional() }).optional() })
  .optional();
export type Traffic = z.infer<typeof traffic>;

const trafficType = z.string().describe("InCluster or MultiCluster.");

const defaulted = (apiVersion: string, kind: string) =>
  z.object({ apiVersion: z.string().default(apiVersion), kind: z.string().default(kind), name: z.string() });

const topologySpec = z.object({
  workloadRef,
  trafficType,
  backend: defaulted("v1", "Service").describe("What is in front of the workloads."),
  routes: z.array(defaulted("gateway.networking.k8s.io/v1", "HTTPRoute")).optional(),
});
const topologyStatus = z.object({
  observedGeneration: int64.optional(),
  conditions,
  topologies: z
    .array(z.object({ workloadRef: workloadName.optional(), backendRoutingName: text }))
    .optional(),
});
export const topologySchema = z.object({ spec: topologySpec, status: topologyStatus.optional() });
export type TrafficTopology = WithSpec<z.infer<typeof topologySpec>, z.infer<typeof topologyStatus>>;

const located = z.object({ apiVersion: text, kind: z.string(), cluster: text, name: z.string() });
const fork = z.object({ name: z.string(), extraLabelSelector: stringMap.optional() });
const toBackend = { backendName: text };

const routingSpec = z.object({
  trafficType,
  backend: located,
  routes: z.array(located).optional(),
  forkedBackends: z.object({ stable: fork, canary: fork }).optional(),
  forwarding: z
    .object({
      http: z
        .object({
          origin: z.object(toBackend).optional(),
          stable: rule.extend(toBackend).optional(),
          canary: rule.extend({ ...toBackend, weight }).optional(),
        })
        .optional(),
    })
    .optional(),
});

const condition = z.object({
  type: z.string(),
  status: z.enum(["True", "False", "Unknown"]),
  reason: z.string(),
  message: z.string(),
  lastTransitionTime: timestamp,
  observedGeneration: int64.min(0).optional(),
});
const health = z.object({ ready: z.boolean().optional(), terminating: z.boolean().optional() }).optional();
const backend = z.object({ name: z.string(), conditions: health }).optional();
const forwarded = z.object({ backendName: z.string(), conditions: health }).optional();

const routingStatus = z.object({
  observedGeneration: int64.optional(),
  conditions: z.array(condition).optional(),
  backends: z.object({ origin: backend, stable: backend, canary: backend }).optional(),
  routes: z
    .array(
      located.extend({
        condition: condition.optional(),
        forwarding: z.object({ origin: forwarded, stable: forwarded, canary: forwarded }).optional(),
      }),
    )
    .optional(),
});
export const backendRoutingSchema = z.object({ spec: routingSpec, status: routingStatus.optional() });
export type BackendRouting = WithSpec<z.infer<typeof routingSpec>, z.infer<typeof routingStatus>>;
