// Where Istio sends a request, by its reference for VirtualService and DestinationRule. It shares nothing with the
// router. The proxy is a gateway or a sidecar, in a cluster whose domain is cluster.local.

import type { Destination, Reader, Request } from "./reader.ts";

/** The workload's pods. A subset that asks for another version has other pods. */
export const POD_LABELS = { app: "web", version: "v1" };

const isKind = (kind: string) => (object) => object.kind === kind;

/** `objects` are in the order of their creation. The methods TCP and TLS stand for connections. */
export const readIstio: Reader = (objects, request) => {
  const route = routeTable(objects, request).find(({ match }) => meets(request, match));
  if (!route) return [];
  const { match, rule, namespace } = route;
  const { route: targets, match: _match, rewrite, headers, ...rest } = rule;
  const unsent = { path: request.path, headers: request.headers };
  if (!targets) return [{ ...unsent, share: 1, settings: rest }];
  const weighted =
    targets.length === 1 ? [{ ...targets[0], weight: 1 }] : targets.filter(({ weight }) => weight);
  const total = weighted.reduce((sum, { weight }) => sum + weight, 0);
  return weighted.map(({ destination, weight, headers: own }): Destination => {
    const share = weight / total;
    const host = qualified(destination.host, namespace);
    const { subsets, trafficPolicy } = policiesOf(objects, host);
    const subset = subsets.find(({ name }) => name === destination.subset);
    if (destination.subset && !subset) return { ...unsent, share, settings: { status: 503 } };
    return {
      share,
      service: podsOf(host.replace(".shop.svc.cluster.local", ""), subset?.labels),
      path: rewritten(request.path, match, rewrite),
      headers: [headers, own].reduce((sent, each) => changed(sent, each?.request), request.headers),
      settings: {
        ...rest,
        port: destination.port?.number,
        authority: rewrite?.authority,
        responseHeaders: [headers?.response, own?.response],
        policy: { ...trafficPolicy, ...subset?.trafficPolicy },
      },
    };
  });
};

/** The new pods are of version v2. */
function podsOf(service: string, { version, "istio.service.tag": tag }: Record<string, string> = {}): string {
  if (service === "web" && tag === "gray") return "web-canary";
  return version === undefined || (service === "web" && version === POD_LABELS.version)
    ? service
    : `${service} of version ${version}`;
}

/** The matches that a proxy tries, in order. */
function routeTable(objects: any[], request: Request) {
  const [host, port = "80"] = request.host.split(":");
  const protocol = { TCP: "tcp", TLS: "tls" }[request.method] ?? "http";
  const all = objects.filter(isKind("VirtualService"));
  const tables = all
    .filter(({ spec }) => spec.hosts?.includes(host))
    .map((root) => {
      const { namespace } = root.metadata;
      const routes = (root.spec[protocol] ?? [])
        .flatMap((rule) => (rule.delegate ? delegated(rule, namespace, all) : [{ rule, namespace }]))
        .flatMap((each) =>
          (each.rule.match?.length ? each.rule.match : [{}]).map((match) => ({ ...each, match })),
        )
        .filter(({ match }) => String(match.port ?? port) === port);
      const end = routes.findIndex(({ match }) => takesAll(match));
      return end < 0 ? routes : routes.slice(0, end + 1);
    })
    .flat();
  // A gateway merges the VirtualServices of a host, and moves their catch-all rules to the end.
  return [
    ...tables.filter(({ match }) => !takesAll(match)),
    ...tables.filter(({ match }) => takesAll(match)),
  ];
}

function takesAll({ uri = { prefix: "/" }, port: _port, name: _name, ignoreUriCase: _case, ...rest }) {
  const isEmpty = (value) => value === undefined || Object.keys(value).length === 0;
  return (uri.prefix === "/" || (uri as any).regex === ".*") && Object.values(rest).every(isEmpty);
}

function delegated(
  { delegate, match: outers = [], name: outerName, ...inherited },
  home: string,
  all: any[],
) {
  const { name, namespace = home } = delegate;
  const object = all.find(({ metadata }) => metadata.name === name && metadata.namespace === namespace);
  if (!object || object.spec.hosts?.length) return [];
  return (object.spec.http ?? []).flatMap((rule) => {
    const inners = rule.match ?? [];
    const merged = inners.map((inner) =>
      outers.filter((outer) => isSubset(inner, outer)).map((outer) => both(outer, inner)),
    );
    if (outers.length > 0 && merged.some((each) => each.length === 0)) return [];
    const match = outers.length > 0 && inners.length > 0 ? merged.flat() : [...outers, ...inners];
    const names = [outerName, rule.name].filter(Boolean).join("-") || undefined;
    return [{ namespace, rule: { ...inherited, ...rule, name: names, match } }];
  });
}

/** A delegate's match must be a strict subset of the root's, and only one of the two may have a regular expression. */
function isSubset(inner, outer): boolean {
  const within = (a, b) => {
    if (!a || !b) return true;
    if (b.exact !== undefined) return a.exact === b.exact;
    return (
      b.prefix !== undefined && a.regex === undefined && (a.exact ?? a.prefix ?? "").startsWith(b.prefix)
    );
  };
  const allWithin = (field) =>
    Object.keys(inner[field] ?? {}).every((key) => within(inner[field][key], outer[field]?.[key]));
  return (
    ["uri", "method"].every((field) => within(inner[field], outer[field])) &&
    ["headers", "withoutHeaders", "queryParams"].every(allWithin) &&
    !inner.ignoreUriCase === !outer.ignoreUriCase &&
    (inner.port ?? outer.port) === (outer.port ?? inner.port)
  );
}

function both(outer, inner) {
  const maps = ["headers", "withoutHeaders", "queryParams"].map((field) => [
    field,
    { ...outer[field], ...inner[field] },
  ]);
  return { ...outer, ...inner, ...Object.fromEntries(maps) };
}

function meets(request: Request, match): boolean {
  const { uri, ignoreUriCase, method, headers = {}, withoutHeaders = {}, queryParams = {}, sniHosts } = match;
  const fold = ignoreUriCase && uri?.regex === undefined ? (text) => text.toLowerCase() : undefined;
  return (
    (!uri || passes(request.path, uri, fold)) &&
    (!method || passes(request.method, method)) &&
    (!sniHosts || sniHosts.includes(request.host)) &&
    Object.entries(headers).every(([name, test]) => passes(request.headers[name], test)) &&
    !Object.entries(withoutHeaders).some(([name, test]) => passes(request.headers[name], test)) &&
    Object.entries(queryParams).every(([name, test]) => passes(request.query[name], test))
  );
}

function passes(
  value: string | undefined,
  { exact, prefix, regex }: any,
  fold = (text: string) => text,
): boolean {
  if (value === undefined) return false;
  if (exact !== undefined) return fold(value) === fold(exact);
  if (prefix !== undefined) return fold(value).startsWith(fold(prefix));
  return regex === undefined || new RegExp(`^(?:${regex})$`).test(value);
}

/** `uri` replaces the prefix that was matched, or else the whole path. */
function rewritten(path: string, { uri = { prefix: "/" } }: any, rewrite): string {
  const { match, rewrite: substitution } = rewrite?.uriRegexRewrite ?? {};
  if (match) return path.replace(new RegExp(match, "g"), substitution.replaceAll("\\", "$"));
  if (!rewrite?.uri) return path;
  return rewrite.uri + (uri.prefix === undefined ? "" : path.slice(uri.prefix.length));
}

function changed(headers: Record<string, string>, { set = {}, add = {}, remove = [] }: any = {}) {
  const text = (value) => value.replace(/%(\w*)%/g, (_all, variable) => (variable ? "<variable>" : "%"));
  const sent = Object.fromEntries(Object.entries(headers).filter(([name]) => !remove.includes(name)));
  for (const name in set) sent[name] = text(set[name]);
  for (const name in add) sent[name] = [sent[name], text(add[name])].filter(Boolean).join(",");
  return sent;
}

function qualified(host: string, namespace: string): string {
  return host.includes(".") ? host : `${host}.${namespace}.svc.cluster.local`;
}

/** The rules for the most specific host are merged: the first policy counts, and the first subset of each name. */
function policiesOf(objects: any[], host: string) {
  const rules = objects.filter(isKind("DestinationRule"));
  const exact = rules.filter(({ spec, metadata }) => qualified(spec.host, metadata.namespace) === host);
  const wild = rules.filter(({ spec }) => spec.host.startsWith("*") && host.endsWith(spec.host.slice(1)));
  const specs = (exact.length > 0 ? exact : wild).map(({ spec }) => spec);
  return {
    trafficPolicy: specs.find(({ trafficPolicy }) => trafficPolicy)?.trafficPolicy,
    subsets: specs.flatMap(({ subsets = [] }) => subsets),
  };
}
