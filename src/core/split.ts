// Which requests go to the new pods, in the shapes of Gateway API.

import { z } from "zod";
import { flag, instant } from "./crd.ts";

const header = z.object({ name: z.string(), value: z.string() });
const valueMatch = header.extend({ type: z.enum(["Exact", "RegularExpression"]).optional() });

/** A request matches when its path, all headers and all query parameters do. */
const requestMatch = z.object({
  path: z
    .object({ type: z.enum(["Exact", "PathPrefix", "RegularExpression"]), value: z.string() })
    .partial()
    .optional(),
  headers: z.array(valueMatch).optional(),
  queryParams: z.array(valueMatch).optional(),
});

const headerModifier = z
  .object({ set: z.array(header), add: z.array(header), remove: z.array(z.string()) })
  .partial();

/** A TrafficRouting or a script says which requests the canary gets. */
const delegated = z.object({
  weight: z.never().optional(),
  matches: z.never().optional(),
  requestHeaderModifier: headerModifier.optional().describe("Changes the canary's requests."),
});

const weight = z
  .number()
  .describe("The canary's percentage of the requests or, with `matches`, of the others.");
const byWeight = delegated.extend({ weight });
const byMatches = delegated.extend({
  weight: weight.optional(),
  matches: z.array(requestMatch).describe("A request that matches any of these goes to the canary."),
});

/** The cases are told apart by their fields. Adding a tag would change what Releases store. */
export const split = z.union([byWeight, byMatches, delegated]);

export type ValueMatch = z.infer<typeof valueMatch>;
export type RequestMatch = z.infer<typeof requestMatch>;
export type HeaderModifier = z.infer<typeof headerModifier>;
type ByWeight = z.infer<typeof byWeight>;
type ByMatches = z.infer<typeof byMatches>;
export type Split = z.infer<typeof split>;

/**
 * Undefined if there is neither a weight nor a match. Absent fields are left out, so that a new split equals a stored
 * one.
 */
export function splitOf(parts: Partial<ByMatches>): ByWeight | ByMatches | undefined {
  const { weight, matches, requestHeaderModifier } = parts;
  const modified = requestHeaderModifier && { requestHeaderModifier };
  if (matches?.length) return { ...(weight !== undefined && { weight }), matches, ...modified };
  return weight === undefined ? undefined : { weight, ...modified };
}

const named = z.object({
  name: z.string(),
  joining: z
    .object({ readySince: instant.optional() })
    .optional()
    .describe("It was found in mid-release, and is split once all that it needs has been there for a while."),
  left: flag.describe("It no longer leads to the Service, and is only handed back."),
});

export const routeRef = z.discriminatedUnion("type", [
  named.extend({ type: z.literal("ingress"), classType: z.string().optional() }),
  named.extend({
    type: z.literal("object"),
    namespace: z.string().optional().describe("Absent for the release's own."),
    apiVersion: z.string(),
    kind: z.string(),
    builtIn: flag.describe("A user's script for the kind is ignored."),
  }),
]);

/** An object that routes requests to a Service. */
export type RouteRef = z.infer<typeof routeRef>;
