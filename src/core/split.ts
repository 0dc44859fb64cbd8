// How requests are shared between the stable version and the canary, in Gateway API's shapes.

export interface ValueMatch {
  type?: "Exact" | "RegularExpression";
  name: string;
  value: string;
}

/** A request matches when its path, all headers and all query parameters do. */
export interface RequestMatch {
  path?: { type?: "Exact" | "PathPrefix" | "RegularExpression"; value?: string };
  headers?: ValueMatch[];
  queryParams?: ValueMatch[];
}

export interface HeaderModifier {
  set?: { name: string; value: string }[];
  add?: { name: string; value: string }[];
  remove?: string[];
}

/** A share of the requests, from 0 to 100. */
export interface ByWeight {
  weight: number;
  matches?: undefined;
  requestHeaderModifier?: HeaderModifier;
}

export interface ByMatches {
  /** At least one alternative: a request that matches any of them goes to the canary. */
  matches: RequestMatch[];
  /** A share of the other requests, on routers that can have both. */
  weight?: number;
  requestHeaderModifier?: HeaderModifier;
}

/** A TrafficRouting or a script says which requests the canary gets. */
export interface Delegated {
  weight?: undefined;
  matches?: undefined;
  requestHeaderModifier?: HeaderModifier;
}

/** Releases store it, so its fields tell the cases apart, and no tag. */
export type Split = ByWeight | ByMatches | Delegated;

/** Undefined for parts that steer nothing. Stored splits are compared with new ones, so what is absent stays so. */
export function splitOf(parts: Partial<ByMatches>): ByWeight | ByMatches | undefined {
  const { weight, matches, requestHeaderModifier } = parts;
  const modified = requestHeaderModifier && { requestHeaderModifier };
  if (matches?.length) return { ...(weight !== undefined && { weight }), matches, ...modified };
  return weight === undefined ? undefined : { weight, ...modified };
}

/** An object that routes requests to a Service. */
export type RouteRef =
  | { type: "ingress"; name: string; classType?: string }
  /** With `builtIn`, a user's script for the kind is ignored. */
  | { type: "object"; apiVersion: string; kind: string; name: string; builtIn?: true };
