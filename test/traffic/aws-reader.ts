// The listener rules that the AWS Load Balancer Controller makes of a group of Ingresses, and what an Application Load
// Balancer does with them. It throws on what AWS's API would refuse. From the source of the one and the docs of the other.

import type { Destination, Reader, Request } from "./reader.ts";

const PREFIX = "alb.ingress.kubernetes.io/";

export const readAws: Reader = (objects, request) => {
  const ingresses = objects.filter(({ kind }) => kind === "Ingress");
  const rules = ingresses.flatMap(rulesOf);
  const rule =
    rules.find(({ conditions }) => conditions.every((each) => holds(each, request))) ??
    rules.find(({ conditions }) => conditions === NEVER);
  return rule ? follow(rule, request) : [];
};

/** The conditions of the default action. */
const NEVER = [{ field: "path-pattern", values: [] }];

const known = new WeakMap<object, any[]>();

function rulesOf(ingress) {
  const { spec, metadata } = ingress;
  if (!known.has(ingress)) {
    const listed = (spec.rules ?? []).flatMap(({ host, http }) =>
      sorted(http?.paths ?? []).map((path) => ({
        ...backendOf(path.backend, metadata),
        conditions: conditionsOf(host, path, metadata),
      })),
    );
    const last = spec.defaultBackend
      ? [{ ...backendOf(spec.defaultBackend, metadata), conditions: NEVER }]
      : [];
    known.set(ingress, [...listed, ...last]);
  }
  return known.get(ingress);
}

function sorted(paths: any[]) {
  const ofType = (type) => paths.filter(({ pathType }) => pathType === type);
  return [
    ...ofType("Exact"),
    ...ofType("Prefix").sort((a, b) => b.path.length - a.path.length),
    ...ofType("ImplementationSpecific"),
  ];
}

/** Go reads keys in any case. */
function annotation({ annotations = {} }, key: string) {
  if (key.length > 63) throw new Error(`Kubernetes refuses the annotation ${key}`);
  const text = annotations[PREFIX + key];
  return text && JSON.parse(text.replace(/"\w+"(?=\s*:)/g, (name) => name.toLowerCase()));
}

function backendOf({ service: { name, port } }, metadata) {
  const plain = {
    type: "forward",
    forwardconfig: { targetgroups: [{ servicename: name, serviceport: port.name ?? port.number }] },
  };
  const action = port.name === "use-annotation" ? annotation(metadata, `actions.${name}`) : plain;
  const { targetgroups: groups = [], targetgroupstickinessconfig: sticky } = action.forwardconfig ?? {};
  const targetsStick =
    metadata.annotations?.[`${PREFIX}target-group-attributes`]?.includes("stickiness.enabled=true");
  if (groups.length > 5 || groups.some(({ weight }) => weight > 999))
    throw new Error("Too many groups, or too much weight");
  if (groups.length > 1 && groups.some(({ weight }) => !Number.isInteger(weight)))
    throw new Error("A weight is missing");
  if (groups.length > 1 && targetsStick && !sticky?.enabled)
    throw new Error("Sticky targets need sticky groups");
  return {
    action,
    groups,
    sticks: Boolean(targetsStick || sticky?.enabled),
    transforms: annotation(metadata, `transforms.${name}`),
  };
}

/** Hosts and paths in the annotation are alternatives to the rule's own. */
function conditionsOf(host, { path, pathType, backend }, metadata) {
  const stem = path.replace(/\/$/, "");
  const hosts = { field: "host-header", values: host ? [host] : [] };
  const paths = {
    field: "path-pattern",
    values: pathType === "Prefix" ? [stem, `${stem}/*`].filter(Boolean) : [path],
  };
  const conditions: any[] = [hosts, paths];
  for (const { field, ...configs } of annotation(metadata, `conditions.${backend.service.name}`) ?? []) {
    const [{ values, httpheadername }] = Object.values<any>(configs);
    const own = [hosts, paths].find((each) => each.field === field);
    if (own) own.values.push(...values);
    else conditions.push({ field, values, name: httpheadername });
  }
  const counts = conditions.map(({ values }) => values.length);
  if (Math.max(...counts) > 3 || counts.reduce((a, b) => a + b) > 5)
    throw new Error("Too many values in a rule");
  return conditions.filter(({ values }) => values.length > 0);
}

function holds({ field, values, name }, request: Request): boolean {
  const like = (pattern: string, text: string | undefined, flags = "i") => {
    const source = pattern
      .replace(/[^\w*?]/g, "\\$&")
      .replaceAll("?", ".")
      .replaceAll("*", ".*");
    return text !== undefined && new RegExp(`^${source}$`, flags).test(text);
  };
  const fits = {
    "host-header": (value) => like(value, request.host),
    "path-pattern": (value) => like(value, request.path, ""),
    "http-header": (value) => like(value, request.headers[name.toLowerCase()]),
    "http-request-method": (value) => value === request.method,
    "query-string": ({ key = "*", value }) =>
      Object.entries(request.query).some(([k, v]) => like(key, k) && like(value, v)),
  };
  return values.some(fits[field]);
}

function follow({ action, groups, sticks, transforms }, { path, headers }: Request): Destination[] {
  if (action.type !== "forward") return [{ share: 1, path, headers, settings: action }];
  const total = groups.reduce((sum, { weight }) => sum + weight, 0);
  return groups.map(({ servicename, serviceport, targetgrouparn, weight }) => ({
    service: servicename ?? targetgrouparn,
    share: groups.length === 1 ? 1 : weight / total,
    path,
    headers,
    settings: { port: serviceport, sticks, transforms },
  }));
}
