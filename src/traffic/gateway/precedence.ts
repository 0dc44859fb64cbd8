// The order in which gateways try the matches of their routes.

import { GRPC_ROUTE } from "../../core/kinds.ts";
import type { KubeObject } from "../../core/objects.ts";
import { GRPC, type RequestSet } from "./matches.ts";
import type { GrpcMethod } from "./route.ts";
import { controllersOf, TRAEFIK } from "./status.ts";

export interface Precedence {
  /** Whose order this is, for messages. Absent for that of the specification. */
  gateway?: string;
  /** The higher rank is tried first. The first number that differs decides. */
  rankOf(match: RequestSet): number[];
  /** Among equal ranks, this gateway does not always pick the earlier rule. */
  ignoresOrder?: true;
}

/** A match, and its position among the rules of the route. Matches of other routes have no position. */
export interface PositionedMatch {
  match: RequestSet;
  place?: number;
}

const byPathTypes =
  (types: string[]) =>
  ({ path, method, headers, queryParams }: RequestSet): number[] => [
    types.indexOf(path.type),
    path.value.length,
    method ? 1 : 0,
    headers.length,
    queryParams.length,
  ];

/** Gateway API does not say where regular expressions rank. We assume the worst case: ahead of every prefix. */
const HTTP_ORDER: Precedence = { rankOf: byPathTypes(["PathPrefix", "RegularExpression", "Exact"]) };

const GRPC_ORDER: Precedence = {
  rankOf(match) {
    const { service = "", method = "" } = methodOf(match) ?? {};
    return [service.length, method.length, match.headers.length];
  },
};

/** Where a gateway is known to differ, by its `controllerName`. */
const OWN_ORDERS: Record<string, { http?: Precedence; grpc?: Precedence }> = {
  "istio.io/gateway-controller": {
    http: { gateway: "Istio", rankOf: byPathTypes(["RegularExpression", "PathPrefix", "Exact"]) },
  },
  [TRAEFIK]: {
    // Traefik adds all parts into one number, so that a header is worth as much as one character of the path.
    http: {
      gateway: "Traefik",
      rankOf({ path: { type, value }, method, headers, queryParams }) {
        const pathRank = type === "Exact" ? 1000 : value === "/" ? 0 : 100 + value.length;
        return [pathRank + (method ? 10 : 0) + headers.length, queryParams.length];
      },
    },
    // Traefik ranks by the length of the rule, as written in its own rule syntax.
    grpc: {
      gateway: "Traefik",
      ignoresOrder: true,
      rankOf(match) {
        const { service = "[^/]+", method = "[^/]+" } = methodOf(match) ?? {};
        const path = methodOf(match) ? `PathRegexp("/${service}/${method}")` : 'PathPrefix("/")';
        const tests = match.headers.map(
          ({ type, name, value }) =>
            `Header${type === "RegularExpression" ? "Regexp" : ""}("${name}","${value}")`,
        );
        return [[path, ...tests].join(" && ").length];
      },
    },
  },
};

/**
 * The specification's order, and those of the gateways that report on the route. A split must be right in each of
 * them.
 */
export function precedencesOf(route: KubeObject): Precedence[] {
  const kind = route.kind === GRPC_ROUTE.kind ? "grpc" : "http";
  const own = Object.entries(OWN_ORDERS).filter(([name]) => controllersOf(route).includes(name));
  return [kind === "grpc" ? GRPC_ORDER : HTTP_ORDER, ...own.flatMap(([, orders]) => orders[kind] ?? [])];
}

/** Positive when `a` is tried before `b`. */
export function compareRanks(precedence: Precedence, a: RequestSet, b: RequestSet): number {
  const other = precedence.rankOf(b);
  const differences = precedence.rankOf(a).map((rank, index) => rank - (other[index] ?? 0));
  return differences.find(Boolean) ?? 0;
}

/** True if a request that meets both matches is sure to be routed by `a`. */
export function beats(precedence: Precedence, a: PositionedMatch, b: PositionedMatch): boolean {
  const difference = compareRanks(precedence, a.match, b.match);
  if (difference !== 0 || precedence.ignoresOrder) return difference > 0;
  return a.place !== undefined && b.place !== undefined && a.place < b.place;
}

function methodOf(match: RequestSet): GrpcMethod | undefined {
  return GRPC.write(match).method as GrpcMethod | undefined;
}
