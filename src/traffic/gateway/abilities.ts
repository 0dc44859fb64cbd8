import { type Abilities, ANY_CHANGE, ANY_PATH, ANY_VALUE } from "../abilities.ts";
import { GRPC, HTTP } from "./matches.ts";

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
  // No call has a query, or a path that is not a method's.
  leaves: (match) => match.path?.type !== "RegularExpression" && !GRPC.accepts(HTTP.read(match)),
};
