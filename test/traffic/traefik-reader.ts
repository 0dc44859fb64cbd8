// Where Traefik 3 sends a request, by its reference for IngressRoute, TraefikService and rules. It shares nothing
// with the router. All objects are in one namespace and on one entry point.

import { type Destination, modifyHeaders, type Reader, type Request } from "./reader.ts";

/** Traefik leaves some outcomes open. This reader gives those to a Service of that name, which no router does. */
export const OPEN = "left open";

export const readTraefik: Reader = (objects, request) => {
  const start = { share: 1, path: request.path, headers: request.headers, settings: { steady: true } };
  const routes = objects
    .filter(({ kind }) => kind === "IngressRoute")
    // A router is named after its object and its rule.
    .flatMap(({ spec }) => [
      ...new Map<string, any>(spec.routes.map((route) => [route.match, route])).values(),
    ]);
  const priorityOf = ({ priority, match }) => priority || new TextEncoder().encode(match).length;
  const met = routes
    .filter(({ match }) => evaluate(match, request))
    .sort((a, b) => priorityOf(b) - priorityOf(a));
  const [route, runnerUp] = met;
  if (!route) return [];
  if (runnerUp && priorityOf(runnerUp) === priorityOf(route)) return [{ ...start, service: OPEN }];

  const specsOf = (wanted: string) =>
    new Map<string, any>(
      objects.filter(({ kind }) => kind === wanted).map(({ metadata, spec }) => [metadata.name, spec]),
    );
  const [services, middlewares] = [specsOf("TraefikService"), specsOf("Middleware")];
  // Only a route's lone Service has a load balancer to itself. The others have one for each name and port.
  const pooled = [
    ...routes.flatMap((each) => (each.services.length > 1 ? each.services : [])),
    ...[...services.values()].flatMap(({ weighted, mirroring, failover }) =>
      [weighted?.services, mirroring, mirroring?.mirrors, failover?.service, failover?.fallback]
        .flat()
        .filter(Boolean),
    ),
  ];
  const through = (sent: Destination, refs: any[] = []) =>
    refs.reduce((each, { name }) => applyMiddleware(each, middlewares.get(name)), sent);

  function share(list: any[], sent: Destination, sticks: boolean): Destination[] {
    const active = list.filter(({ weight }) => weight !== 0);
    const total = active.reduce((sum, { weight = 1 }) => sum + weight, 0);
    const settings = { ...sent.settings, steady: sent.settings.steady && (sticks || active.length === 1) };
    return active.flatMap((backend) =>
      follow(backend, { ...sent, settings, share: (sent.share * (backend.weight ?? 1)) / total }),
    );
  }

  function follow(backend, sent: Destination, alone = false): Destination[] {
    const { kind, name, port } = backend;
    const noting = (more: object) => ({ ...sent, settings: { ...sent.settings, ...more } });
    if (kind !== "TraefikService") {
      const options = optionsOf(backend);
      const namesakes = alone ? [] : pooled.filter((other) => other.name === name && other.port === port);
      const agreed = namesakes.every((other) => JSON.stringify(optionsOf(other)) === JSON.stringify(options));
      // A cookie keeps a client on its pod only if every choice before it is kept too.
      const sticky = options.sticky && sent.settings.steady;
      const arrived = through(noting({ ...options, port, sticky, steady: undefined }), backend.middlewares);
      return [{ ...arrived, service: agreed ? name : OPEN }];
    }
    const { weighted, mirroring, failover } = services.get(name) ?? {};
    if (weighted) return share(weighted.services, sent, weighted.sticky?.cookie !== undefined);
    if (mirroring) return follow(mirroring, noting({ mirrors: [sent.settings.mirrors, mirroring.mirrors] }));
    return failover ? follow(failover.service, noting({ fallback: failover.fallback })) : [];
  }

  const sent = through(start, route.middlewares);
  return route.services.length === 1
    ? follow(route.services[0], sent, true)
    : share(route.services, sent, false);
};

function optionsOf({ passHostHeader = true, middlewares, sticky, strategy, serversTransport }: any) {
  return { passHostHeader, middlewares, sticky: sticky?.cookie !== undefined, strategy, serversTransport };
}

function applyMiddleware(sent: Destination, { addPrefix, headers }): Destination {
  const set = Object.entries(headers?.customRequestHeaders ?? {}).map(([name, value]) => ({ name, value }));
  return {
    ...sent,
    path: (addPrefix?.prefix ?? "") + sent.path,
    headers: modifyHeaders(sent.headers, { set }),
  };
}

const MATCHERS: Record<string, (request: Request, first: string, second: string) => boolean> = {
  Host: ({ host }, name) => host === name.toLowerCase(),
  Method: ({ method }, name) => method === name,
  Path: ({ path }, text) => path === text,
  PathPrefix: ({ path }, text) => path.startsWith(text),
  PathRegexp: ({ path }, pattern) => new RegExp(pattern).test(path),
  Header: ({ headers }, name, text) => headers[name.toLowerCase()] === text,
  HeaderRegexp: ({ headers }, name, pattern) => finds(pattern, headers[name.toLowerCase()]),
  Query: ({ query }, name, text) => query[name] === text,
  QueryRegexp: ({ query }, name, pattern) => finds(pattern, query[name]),
};

const finds = (pattern: string, value?: string) => value !== undefined && new RegExp(pattern).test(value);

/** Throws for a rule that Traefik would reject. */
function evaluate(rule: string, request: Request): boolean {
  const tokens = rule.trim().match(/`[^`]*`|"(?:\\.|[^"\\\n])*"|\w+|&&|\|\||(?<=\)\s*)\n|\S/g) ?? [];
  const skip = (token: string) => tokens[0] === token && tokens.shift() !== undefined;
  const expect = (token: string | undefined) => {
    if (tokens.shift() !== token) throw new Error(`Traefik cannot parse ${rule}`);
  };
  const chain = (operator: string, operand: () => any) => {
    const values = [operand()];
    while (skip(operator)) values.push(operand());
    return values;
  };
  const text = () => {
    const token = tokens.shift();
    return token.startsWith("`") ? token.slice(1, -1) : JSON.parse(token);
  };
  const any = (): boolean => chain("||", () => chain("&&", unary).every(Boolean)).some(Boolean);

  function unary(): boolean {
    if (skip("!")) return !unary();
    const matcher = tokens[0] === "(" ? undefined : MATCHERS[tokens.shift()];
    expect("(");
    const value = matcher ? matcher(request, ...(chain(",", text) as [string, string])) : any();
    expect(")");
    return value;
  }

  const value = any();
  expect(undefined);
  return value;
}
