import { GRPC_ROUTE } from "../../core/kinds.ts";
import type { Kind } from "../../core/objects.ts";
import { type Abilities, ANY_CHANGE, ANY_PATH, ANY_VALUE } from "../abilities.ts";
import { fitsCalls, HTTP } from "./matches.ts";

export const HTTP_ROUTE_ABILITIES: Abilities = {
  name: "HTTPRoute",
  weights: true,
  headers: ANY_VALUE,
  queryParams: ANY_VALUE,
  paths: ANY_PATH,
  alternatives: true,
  headerModifier: ANY_CHANGE,
  weightBesideMatches: false,
  inForce: "Each gateway's `observedGeneration`",
  triedWith: "Traefik",
};

export const GRPC_ROUTE_ABILITIES: Abilities = {
  ...HTTP_ROUTE_ABILITIES,
  name: "GRPCRoute",
  queryParams: [],
  paths: ["Exact", "PathPrefix"],
  leaves: (match) => !fitsCalls(HTTP.read(match)),
};

/**
 * Such a route is another team's, so only the backends that lead to the Service change. A match would add rules to it,
 * and one that its gateway refuses would break the route for everyone.
 */
export const FOREIGN_ROUTE_ABILITIES: Abilities = {
  ...HTTP_ROUTE_ABILITIES,
  name: "HTTPRoute or GRPCRoute of another namespace",
  headerModifier: [],
  limits: {
    summary: "Weights only",
    faultOf: ({ matches }) => matches && "a release changes only weights there; use a policy with no matches",
  },
};

export function abilitiesOf({ kind }: Kind): Abilities {
  return kind === GRPC_ROUTE.kind ? GRPC_ROUTE_ABILITIES : HTTP_ROUTE_ABILITIES;
}
