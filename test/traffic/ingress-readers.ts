// The controllers that merge a canary Ingress with an ordinary one, each as its source or its docs have it. The
// order of `objects` is their age.

import { type Destination, modifyHeaders, type Reader, type Request } from "./reader.ts";

const NGINX = "nginx.ingress.kubernetes.io/";
const ALB = "alb.ingress.kubernetes.io/";

/** Every path of every Ingress, with its host and its Ingress's annotations. */
function entriesOf(objects: any[], prefix: string) {
  const ingresses = objects.filter(({ kind }) => kind === "Ingress");
  const entries = ingresses.flatMap(({ metadata: { annotations = {} }, spec: { rules = [] } }) =>
    rules.flatMap(({ host = "", http }) =>
      (http?.paths ?? []).map(({ path = "", pathType, backend }) => ({
        host,
        path,
        pathType,
        annotations,
        ...backend,
      })),
    ),
  );
  const isCanary = (annotations) => annotations?.[`${prefix}canary`] === "true";
  return {
    plain: entries.filter(({ annotations }) => !isCanary(annotations)),
    canaries: entries.filter(({ annotations }) => isCanary(annotations)),
    plainIngresses: ingresses.filter(({ metadata }) => !isCanary(metadata.annotations)),
    canaryIngresses: ingresses.filter(({ metadata }) => isCanary(metadata.annotations)),
  };
}

function takes({ path, pathType }, request: Request): boolean {
  if (pathType === "Exact") return request.path === path;
  return pathType === "Prefix"
    ? `${request.path}/`.startsWith(path.replace(/\/?$/, "/"))
    : request.path.startsWith(path);
}

/** A request has one server: that of its host, else a wildcard's, else the one for any host. */
function locate(objects: any[], request: Request) {
  const { plain, plainIngresses } = entriesOf(objects, NGINX);
  const ownerOf = (host) => plainIngresses.find(({ spec }) => spec.rules?.some((rule) => rule.host === host));
  const host = [request.host, request.host.replace(/^[^.]+/, "*")].find(ownerOf) ?? "";
  const [best] = plain
    .filter((entry) => entry.host === host && takes(entry, request))
    .sort(
      (a, b) =>
        Number(b.pathType === "Exact") - Number(a.pathType === "Exact") || b.path.length - a.path.length,
    );
  if (best) return best;
  const { spec, metadata } = (host ? ownerOf(host) : plainIngresses.find(({ spec }) => !spec.rules)) ?? {};
  return spec?.defaultBackend && { ...spec.defaultBackend, annotations: metadata.annotations ?? {} };
}

const samePlace = (a, b) => a.host === b.host && a.path === b.path && a.pathType === b.pathType;

function destination({ service }, share: number, request: Request, settings: object): Destination {
  const { path, headers } = request;
  return { service: service.name, share, path, headers, settings: { ...settings, port: service.port } };
}

const cookieOf = ({ headers }: Request, name: string | undefined) =>
  headers.cookie
    ?.split(/; */)
    .find((pair) => pair.startsWith(`${name}=`))
    ?.split("=")[1];

/** ingress-nginx. A canary belongs to the upstream, which is a Service and a port, and not to the path. */
export const readNginx: Reader = (objects, request) => {
  const location = locate(objects, request);
  if (!location) return [];
  const { plain, canaries, canaryIngresses } = entriesOf(objects, NGINX);
  if (canaryIngresses.some(({ spec }) => spec.rules?.some(({ http }) => !http)))
    throw new Error("ingress-nginx crashes on a canary's rule without paths");
  const defaults = canaryIngresses
    .filter(({ spec }) => spec.defaultBackend)
    .map(({ spec, metadata }) => ({ ...spec.defaultBackend, annotations: metadata.annotations }));
  // A canary's default backend pairs with all that the server for any host has.
  const partnersOf = (canary) =>
    plain
      .filter((entry) => (defaults.includes(canary) ? !entry.host : canary.path && samePlace(entry, canary)))
      .slice(0, defaults.includes(canary) ? undefined : 1);
  const sameUpstream = (a, b) => JSON.stringify(a.service) === JSON.stringify(b.service);
  const all = [...defaults, ...canaries];
  // An upstream is deleted if any one of its paths finds no partner.
  const canary = all
    .filter((each) => all.every((other) => !sameUpstream(each, other) || partnersOf(other).length > 0))
    .find((each) => partnersOf(each).some((partner) => sameUpstream(partner, location)));
  const share = canary ? nginxShare(canary.annotations, request) : 0;
  const to = (entry, part) => destination(entry, part, request, location.annotations);
  return [to(location, 1 - share), ...(canary ? [to(canary, share)] : [])];
};

function nginxShare(annotations, request: Request): number {
  // A value that fails validation counts as absent.
  const basic = (key: string) => {
    const value = annotations[`${NGINX}canary-${key}`];
    return /^[-._~a-zA-Z0-9/: ]+$/.test(value ?? "") ? value.trim() : undefined;
  };
  const given = annotations[`${NGINX}canary-by-header-pattern`];
  const pattern = /^[-._~a-zA-Z0-9/:^$[\](){}*+?|&=\\]+$/.test(given ?? "") ? given : undefined;
  const [header, value] = [request.headers[basic("by-header")?.toLowerCase()], basic("by-header-value")];
  const words = { always: 1, never: 0 };
  if (header !== undefined) {
    if (value ? header === value : pattern && new RegExp(pattern).test(header)) return 1;
    if (!value && !pattern && header in words) return words[header];
  }
  const weight = Number(basic("weight") ?? 0) / Math.max(100, Number(basic("weight-total") ?? 0));
  return words[cookieOf(request, basic("by-cookie"))] ?? weight;
}

/** Higress, from its source. MSE's docs add the query parameter, and have another prefix for their own annotations. */
function higressReader(own: string, { queries = false } = {}): Reader {
  return (objects, request) => {
    const location = locate(objects, request);
    if (!location) return [];
    const settings = Object.fromEntries(
      Object.entries(location.annotations).filter(([key]) => !key.includes("header-control")),
    );
    const to = (entry, share: number): Destination => {
      const control = (verb, separator) =>
        entry.annotations[`${own}request-header-control-${verb}`]
          ?.split(separator)
          .map((each) => each.trim())
          .filter(Boolean) ?? [];
      const pairs = (verb) =>
        control(verb, "\n").map((line) => /^(?<name>\S+)\s+(?<value>.*)/.exec(line).groups);
      const headers = modifyHeaders(request.headers, {
        set: pairs("update"),
        add: pairs("add"),
        remove: control("remove", ","),
      });
      return { ...destination(entry, share, request, settings), headers };
    };
    const canary = entriesOf(objects, NGINX).canaries.find((each) => samePlace(each, location));
    if (!canary) return [to(location, 1)];

    const setting = (key, prefix = NGINX) => canary.annotations[`${prefix}canary-${key}`];
    const fits = (actual, exact, pattern) =>
      actual !== undefined &&
      new RegExp(`^(?:${exact ?? (pattern ? `.*${pattern}.*` : "always")})$`).test(actual);
    const [header, value, query] = [
      setting("by-header"),
      setting("by-header-value"),
      queries && setting("by-query", own),
    ];
    const tests = [
      ...(header
        ? [
            fits(
              request.headers[header.toLowerCase()],
              value && `always|${value}`,
              setting("by-header-pattern"),
            ),
          ]
        : []),
      ...(query
        ? [fits(request.query[query], setting("by-query-value", own), setting("by-query-pattern", own))]
        : []),
    ];
    if (tests.length === 0 && setting("by-cookie"))
      tests.push(cookieOf(request, setting("by-cookie")) === "always");
    const share = tests.length > 0 ? Number(tests.every(Boolean)) : Number(setting("weight") ?? 0) / 100;
    return [to(location, 1 - share), to(canary, share)];
  };
}

export const readHigress = higressReader("higress.io/");
export const readMse = higressReader("mse.ingress.kubernetes.io/", { queries: true });

/** Alibaba Cloud's ALB: the first rule that fits, by the Ingresses' `order` and then as they are written. */
export const readAliyunAlb: Reader = (objects, request) => {
  const { plain, canaries } = entriesOf(objects, ALB);
  const setting = ({ annotations }, key) => annotations[ALB + key];
  const conditionsHold = (entry) => {
    const [header, cookie] = [setting(entry, "canary-by-header"), setting(entry, "canary-by-cookie")];
    const value = setting(entry, "canary-by-header-value") ?? "";
    return (
      (!header || request.headers[header.toLowerCase()]?.toLowerCase() === value.toLowerCase()) &&
      (!cookie || cookieOf(request, cookie) === "always")
    );
  };
  const rule = [...plain, ...canaries.filter((each) => !setting(each, "canary-weight"))]
    .sort((a, b) => (setting(a, "order") ?? 10) - (setting(b, "order") ?? 10))
    .find((entry) => hostFits(entry.host, request) && takes(entry, request) && conditionsHold(entry));
  if (!rule) return [];
  const canary = canaries.find(
    (each) =>
      plain.includes(rule) &&
      each.host + each.path === rule.host + rule.path &&
      !setting(each, "canary-by-header") &&
      !setting(each, "canary-by-cookie"),
  );
  const share = canary ? Number(setting(canary, "canary-weight") ?? 0) / 100 : 0;
  const settings = Object.fromEntries(
    Object.entries(rule.annotations).filter(([key]) => !/canary|order|^sluice/.test(key)),
  );
  return [
    destination(rule, 1 - share, request, settings),
    ...(canary ? [destination(canary, share, request, settings)] : []),
  ];
};

function hostFits(host: string, request: Request): boolean {
  return !host || host === request.host || (host.startsWith("*") && request.host.endsWith(host.slice(1)));
}
