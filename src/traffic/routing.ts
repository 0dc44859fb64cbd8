import { z } from "zod";
import { versioned } from "../core/crd.ts";
import { routeRef } from "../core/split.ts";

export const routing = z.object({
  service: z.string().describe("The stable Service."),
  canaryService: z.string().describe("The canary Service, or the stable one if none is made."),
  routes: z.array(versioned(routeRef, "An object that routes requests to the Service.")),
});
export type Routing = z.infer<typeof routing>;
