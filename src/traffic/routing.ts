import { z } from "zod";
import { flag, versioned } from "../core/crd.ts";
import { derivedName } from "../core/names.ts";
import { type RouteRef, routeRef } from "../core/split.ts";

const routedService = z.object({
  service: z.string().describe("The stable Service."),
  canaryService: z.string().describe("The canary Service, or the stable one if none is made."),
  routes: z.array(versioned(routeRef, "An object that routes requests to the Service.")),
  left: flag.describe("The Service no longer leads to the workload, and is only handed back."),
});
export type RoutedService = z.infer<typeof routedService>;

export const routing = routedService.extend({
  further: z
    .array(versioned(routedService, "A Service, with its canary Service and its routes."))
    .optional()
    .describe("The workload's other Services that routes lead to. All get the same split."),
});
export type Routing = z.infer<typeof routing>;

export function routedServices(routing: Routing | undefined): RoutedService[] {
  if (!routing) return [];
  const { further = [], ...first } = routing;
  return [first, ...further];
}

/** The one that stands for all, as in a guard's queries: the first whose requests are split. */
export function judgedService(routing: Routing | undefined): RoutedService | undefined {
  return routedServices(routing).find(({ routes }) => routes.some(isSteered)) ?? routing;
}

/** The first Service names the release on every pin. */
export function routingOver([first, ...further]: RoutedService[]): Routing | undefined {
  return first && { ...first, ...(further.length > 0 && { further }) };
}

/** False for a route that is kept as its user wrote it, whatever the step. */
export function isSteered({ joining, left }: RouteRef): boolean {
  return !joining && !left;
}

export function asLeft(route: RouteRef): RouteRef {
  const { joining: _, ...named } = route;
  return { ...named, left: true };
}

export function canaryServiceName(stableService: string): string {
  return derivedName(stableService, "canary");
}
