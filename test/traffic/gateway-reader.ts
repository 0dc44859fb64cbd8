// HTTPRoute and GRPCRoute, as Gateway API specifies them. All routes are taken to be attached to one listener.

import { type Destination, meets, modifyHeaders, type Reader, type Request } from "./reader.ts";

/** For a match that the request meets, what counts towards its precedence, the weightiest first. */
type Rank = (match: any, request: Request) => number[] | undefined;

/** The place of regular expressions is left to each gateway. Here they follow exact paths, as in most. */
export const readHttpRoutes = readerOf("HTTPRoute", (match, request) => {
  const { path: { type = "PathPrefix", value = "/" } = {}, method, headers = [], queryParams = [] } = match;
  if (!meets(request, match) || (method && method !== request.method)) return undefined;
  const kind = { Exact: 2, RegularExpression: 1, PathPrefix: 0 }[type];
  return [kind, value.length, method ? 1 : 0, headers.length, queryParams.length];
});

export const readGrpcRoutes = readerOf("GRPCRoute", ({ method: wanted = {}, headers = [] }, request) => {
  const [, service, method] = request.path.split("/");
  const fits = (actual: string, value?: string) =>
    !value ||
    (wanted.type === "RegularExpression" ? new RegExp(`^(?:${value})$`).test(actual) : value === actual);
  if (!fits(service, wanted.service) || !fits(method, wanted.method) || !meets(request, { headers }))
    return undefined;
  return [wanted.service?.length ?? 0, wanted.method?.length ?? 0, headers.length];
});

function readerOf(kind: string, rankOf: Rank): Reader {
  return (objects, request) => {
    // Of equals, the older route wins, and then its first rule.
    let best;
    for (const { spec } of objects.filter((object) => object.kind === kind)) {
      const host = hostRank(spec.hostnames, request.host);
      for (const rule of host ? spec.rules : []) {
        for (const match of rule.matches?.length ? rule.matches : [{}]) {
          const rank = rankOf(match, request);
          if (rank && (!best || isAbove([...host, ...rank], best.rank)))
            best = { rank: [...host, ...rank], rule, match };
        }
      }
    }
    return best ? follow(best.rule, best.match, request, objects) : [];
  };
}

function hostRank(hostnames: string[] = [], host: string): number[] | undefined {
  if (hostnames.includes(host)) return [host.length, host.length];
  const wildcards = hostnames.filter((name) => name.startsWith("*.") && host.endsWith(name.slice(1)));
  if (hostnames.length > 0 && wildcards.length === 0) return undefined;
  return [0, Math.max(0, ...wildcards.map(({ length }) => length))];
}

function isAbove(a: number[], b: number[]): boolean {
  const index = a.findIndex((each, at) => each !== b[at]);
  return index >= 0 && a[index] > b[index];
}

function follow(rule, match, request: Request, objects: any[]): Destination[] {
  const { name: _name, matches: _matches, filters = [], backendRefs = [], ...settings } = rule;
  const start = { share: 1, path: request.path, headers: request.headers, settings };
  const filtered = filters.reduce((destination, filter) => applyFilter(destination, filter, match), start);
  const total = backendRefs.reduce((sum, { weight = 1 }) => sum + weight, 0);
  if (total === 0 || filtered.settings.RequestRedirect) return [filtered];
  return backendRefs.map(({ name, port, weight = 1, filters: own = [] }) => {
    const tls = tlsTo(name, port, objects);
    const backend = {
      ...filtered,
      service: name,
      share: weight / total,
      settings: { ...filtered.settings, port, tls },
    };
    return own.reduce((destination, filter) => applyFilter(destination, filter, match), backend);
  });
}

function applyFilter(destination: Destination, { type, ...filter }, match): Destination {
  const { path, headers, settings } = destination;
  if (type === "RequestHeaderModifier")
    return { ...destination, headers: modifyHeaders(headers, filter.requestHeaderModifier) };
  const { path: modifier, ...rest } = Object.values<any>(filter)[0];
  return {
    ...destination,
    path: modifier ? rewritten(path, modifier, match) : path,
    settings: { ...settings, [type]: [...((settings[type] as object[]) ?? []), rest] },
  };
}

function rewritten(path: string, { replaceFullPath, replacePrefixMatch }, match): string {
  if (replaceFullPath !== undefined) return replaceFullPath;
  if (match.path.type !== "PathPrefix") throw new Error("ReplacePrefixMatch needs a PathPrefix match");
  const rest = path.slice(match.path.value.replace(/\/$/, "").length);
  return replacePrefixMatch.replace(/\/$/, "") + rest || "/";
}

/** A policy for the port beats one for the whole Service, and then the older one wins. */
function tlsTo(service: string, port: number, objects: any[]) {
  const ports = objects.find(({ kind, metadata }) => kind === "Service" && metadata.name === service)?.spec
    .ports;
  const policyFor = (section: string | undefined) =>
    objects.find(
      ({ kind, spec }) =>
        kind === "BackendTLSPolicy" &&
        spec.targetRefs.some(({ name, sectionName }) => name === service && sectionName === section),
    );
  const policy = policyFor(ports?.find((each) => each.port === port)?.name) ?? policyFor(undefined);
  return policy && { ...policy.spec, targetRefs: undefined };
}
