// Sets of requests, as Gateway API matches describe them.

import { canonical } from "../../core/json.ts";
import { GRPC_ROUTE } from "../../core/kinds.ts";
import type { Kind } from "../../core/objects.ts";
import type { RequestMatch, ValueMatch } from "../../core/split.ts";
import { sameJson } from "../../core/values.ts";
import type { GrpcMethod, RouteMatch } from "./route.ts";

type PathMatch = Required<NonNullable<RequestMatch["path"]>>;

/** A match of either kind of route. A gRPC method counts as the path that it is on the wire. */
export interface RequestSet {
  path: PathMatch;
  method?: string;
  headers: ValueMatch[];
  queryParams: ValueMatch[];
}

/**
 * `disjoint`: no request meets both. `unknown`: one match cannot describe those that do, as with two regular
 * expressions.
 */
type NoIntersection = "disjoint" | "unknown";

interface Dialect {
  read(match: RouteMatch): RequestSet;
  write(match: RequestSet): RouteMatch;
}

export const HTTP: Dialect = {
  read: ({ path, method, headers = [], queryParams = [] }) => ({
    path: { type: path?.type ?? "PathPrefix", value: path?.value ?? "/" },
    method: typeof method === "string" ? method : undefined,
    headers,
    queryParams,
  }),
  write: ({ path, method, headers, queryParams }) => ({
    path,
    method,
    headers: headers.length > 0 ? headers : undefined,
    queryParams: queryParams.length > 0 ? queryParams : undefined,
  }),
};

export const GRPC: Dialect = {
  read: ({ method, headers = [] }) => ({
    path: pathOfMethod(typeof method === "object" ? method : undefined),
    headers,
    queryParams: [],
  }),
  write: ({ path, headers }) => ({
    method: methodOfPath(path),
    headers: headers.length > 0 ? headers : undefined,
  }),
};

/** False for a match that no gRPC call can meet: a call has no query, and its path names a method. */
export function fitsCalls({ path, queryParams }: RequestSet): boolean {
  const shapes = { Exact: /^\/[\w.]+\/\w+$/, PathPrefix: /^\/([\w.]+(\/\w*)?)?$/, RegularExpression: /^/ };
  return queryParams.length === 0 && shapes[path.type].test(path.value);
}

export function dialectOf({ kind }: Kind): Dialect {
  return kind === GRPC_ROUTE.kind ? GRPC : HTTP;
}

function pathOfMethod(match: GrpcMethod | undefined): PathMatch {
  if (!match) return { type: "PathPrefix", value: "/" };
  const { type, service, method } = match;
  // A method match that is no plain path is carried as an opaque value, like a regular expression.
  if (type === "RegularExpression" || !service) return { type: "RegularExpression", value: canonical(match) };
  return method
    ? { type: "Exact", value: `/${service}/${method}` }
    : { type: "PathPrefix", value: `/${service}` };
}

function methodOfPath({ type, value }: PathMatch): GrpcMethod | undefined {
  if (type === "RegularExpression") return JSON.parse(value) as GrpcMethod;
  const [, service, method] = value.split("/");
  return service ? { type: "Exact", service, method: method || undefined } : undefined;
}

/** The requests that meet both matches. */
export function intersect(a: RequestSet, b: RequestSet): RequestSet | NoIntersection {
  const path = intersectPaths(a.path, b.path);
  const headers = intersectValues(a.headers, b.headers, (name) => name.toLowerCase());
  const queryParams = intersectValues(a.queryParams, b.queryParams, (name) => name);
  const methodsDiffer = a.method !== undefined && b.method !== undefined && a.method !== b.method;
  if (methodsDiffer || [path, headers, queryParams].includes("disjoint")) return "disjoint";
  if (typeof path === "string" || typeof headers === "string" || typeof queryParams === "string")
    return "unknown";
  return { path, method: a.method ?? b.method, headers, queryParams };
}

/** True when every request that meets `inner` also meets `outer`. */
export function covers(outer: RequestSet, inner: RequestSet): boolean {
  return sameJson(intersect(inner, outer), inner);
}

function intersectPaths(a: PathMatch, b: PathMatch): PathMatch | NoIntersection {
  if (contains(b, a)) return a;
  if (contains(a, b)) return b;
  return a.type === "RegularExpression" || b.type === "RegularExpression" ? "unknown" : "disjoint";
}

function contains(outer: PathMatch, inner: PathMatch): boolean {
  if (outer.type !== "PathPrefix") return sameJson(outer, inner);
  const prefix = outer.value.replace(/\/?$/, "/");
  return prefix === "/" || (inner.type !== "RegularExpression" && `${inner.value}/`.startsWith(prefix));
}

/** A match may test each name only once. */
function intersectValues(
  a: ValueMatch[],
  b: ValueMatch[],
  normalise: (name: string) => string,
): ValueMatch[] | NoIntersection {
  const all = [...a];
  let unknown = false;
  for (const test of b) {
    const other = all.find(({ name }) => normalise(name) === normalise(test.name));
    const patterns = [test, other].filter((each) => each?.type === "RegularExpression").length;
    if (!other) all.push(test);
    else if (patterns === 0 && other.value !== test.value) return "disjoint";
    else if (patterns === 1 || other.value !== test.value) unknown = true;
  }
  return unknown ? "unknown" : all;
}
