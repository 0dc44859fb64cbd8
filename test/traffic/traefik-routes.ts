// Generated IngressRoutes, with TraefikServices and Middlewares.

import fc from "fast-check";
import { ingressRoute, middleware, traefikService } from "../support/manifests/routes.ts";
import { HOST, matches, PATHS, requests, weights } from "./generators.ts";
import type { Subject } from "./one-rule.ts";
import { OPEN, readTraefik } from "./traefik-reader.ts";

export const service = (name: string, weight?: number, more = {}) => ({ name, port: 80, weight, ...more });
export const nested = (name: string, weight?: number) => ({ kind: "TraefikService", name, weight });

const rarely = <T>(...values: T[]) =>
  fc.oneof(
    { weight: 3, arbitrary: fc.constant(undefined) },
    { weight: 1, arbitrary: fc.constantFrom(...values) },
  );

/** Each set of options has a port of its own, but for `CLASHING`. */
const STICKY = { port: 82, sticky: { cookie: { name: "pod" } } };

export const CLASHING = { strategy: "p2c" };

/** The TraefikServices that a route may name. */
const BELOW = {
  mixed: { weighted: { services: [service("web", 3), service("blog", 1)] } },
  sticky: { weighted: { services: [service("web", 1, STICKY)], sticky: { cookie: { name: "version" } } } },
  mirrored: { mirroring: { ...service("web"), mirrors: [{ ...service("blog"), percent: 10 }] } },
  spared: {
    failover: { service: nested("mirrored"), fallback: service("blog"), errors: { status: ["502"] } },
  },
  deep: { weighted: { services: [nested("mixed", 2), nested("mirrored"), service("web", 0)] } },
  idle: { weighted: { services: [service("web", 0), service("blog")] } },
};

const TO_WEB = [
  [service("web")],
  [service("web", 0)],
  [service("web", 70), service("blog", 30)],
  [service("web", undefined, { port: 81, passHostHeader: false, middlewares: [{ name: "tag" }] })],
  [service("web", undefined, STICKY)],
  [service("web", undefined, CLASHING)],
  [service("blog"), nested("mirrored", 2)],
  ...["mixed", "sticky", "mirrored", "spared", "deep"].map((name) => [nested(name)]),
];
const ELSEWHERE = [
  [service("blog")],
  [service("blog")],
  [service("web", 0), service("blog")],
  [nested("idle")],
];

const TESTS = [
  "",
  ...PATHS.map((path) => ` && PathPrefix(\`${path}\`)`),
  // As long as the next, but for one letter.
  " && PathPrefix(`/a/`)",
  ' && Path("/a")\n',
  " && (Path(`/c`) || Query(`q`, `2`))",
  " && Header(`x`, `2`) || Host(`shop.test`) && Path(`/z`)",
  " && !PathRegexp(`^/a`)",
];

const route = (backends: object[][]) =>
  fc.record({
    kind: fc.constant("Rule"),
    match: fc.constantFrom(...TESTS).map((test) => `Host(\`${HOST}\`)${test}`),
    priority: rarely(10, 11, 12, 38),
    middlewares: rarely([{ name: "prefix" }], [{ name: "tag" }]),
    services: fc.constantFrom(...backends),
  });

function withAllTheyName(objects: any[]): any[] {
  const named = ([name]) => JSON.stringify(objects).includes(`"name":"${name}"`);
  const missing = ([name]) => !objects.some(({ metadata }) => metadata.name === name);
  const more = [
    ...Object.entries(BELOW).map(([name, spec]) => [name, traefikService(spec, { name })] as const),
    ["prefix", middleware({ addPrefix: { prefix: "/v1" } }, { name: "prefix" })] as const,
    ["tag", middleware({ headers: { customRequestHeaders: { tag: "1" } } }, { name: "tag" })] as const,
  ].filter((entry: any) => named(entry) && missing(entry));
  return more.length > 0 ? withAllTheyName([...objects, ...more.map(([, object]) => object)]) : objects;
}

/** Every request that the routes tell apart. */
const PROBES = [...PATHS, "/a/", "/ab", "/z"].flatMap((path) =>
  [{}, { x: "2" }].flatMap((headers) =>
    [{}, { q: "2" }].map((query) => ({ host: HOST, method: "GET", path, headers, query })),
  ),
);

const alternatives = fc.array(matches(), { minLength: 1, maxLength: 2 });

export const INGRESS_ROUTES: Subject = {
  reader: readTraefik,
  objects: fc
    .tuple(
      route(TO_WEB),
      fc.array(route([...TO_WEB, ...ELSEWHERE, ...ELSEWHERE]), { maxLength: 3 }),
      fc.option(route([[service("blog")]]), { freq: 2 }),
    )
    .map(([own, others, neighbour]) =>
      withAllTheyName([
        ingressRoute({ entryPoints: ["web"], routes: [own, ...others] }),
        ...(neighbour ? [ingressRoute({ entryPoints: ["web"], routes: [neighbour] }, { name: "wiki" })] : []),
      ]),
    )
    .filter((objects) =>
      PROBES.every((probe) => readTraefik(objects, probe).every((each) => each.service !== OPEN)),
    ),
  splits: fc.oneof(fc.record({ weight: weights }), fc.record({ matches: alternatives })),
  requests: requests(),
  accepts: 0.8,
  runs: 100,
};
