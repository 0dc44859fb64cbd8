// What every router promises.

import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Problem } from "../../src/core/problem.ts";
import {
  backend,
  destinationRule,
  grpcRoute,
  header,
  httpRoute,
  ingress,
  ingressPath,
  ingressRoute,
  prefix,
  proxy,
  PROXY_SCRIPT,
  RouteBench,
  virtualService,
} from "../support/manifests/routes.ts";

const metadata = { labels: { team: "shop" }, annotations: { note: "mine" } };
const to = (host, weight?) => ({ destination: { host }, ...(weight && { weight }) });

const entry = (name, weight?) => ({ name, port: 80, ...(weight && { weight }) });

const ingressCase = {
  object: ingress(
    {
      ingressClassName: "nginx",
      rules: [{ host: "a", http: { paths: [ingressPath("/a", "web"), ingressPath("/b", "blog")] } }],
    },
    metadata,
  ),
  edits: [
    (spec) => spec.rules[0].http.paths.unshift(ingressPath("/new", "web")),
    (spec) => (spec.rules[0].host = "b"),
  ],
};

/** Each edit works on the original and on a steered spec alike. */
const gatewayEdits = (match) => [
  (spec) => (spec.hostnames = ["new.example"]),
  (spec) => spec.rules.unshift({ matches: [match], backendRefs: [backend("web", 3)] }),
  (spec) => (spec.rules.find(({ name }) => name === "main").timeouts = { request: "5s" }),
  (spec) => (spec.rules = spec.rules.filter(({ name }) => name !== "shared")),
];

const CASES = {
  ...Object.fromEntries(
    ["nginx", "higress", "aliyun-alb", "mse", "aws-alb"].map((classType) => [
      classType,
      { ...ingressCase, classType },
    ]),
  ),
  "scripted Ingress": {
    ...ingressCase,
    classType: "own",
    scripts: {
      "lua.traffic.routing.ingress.own": "obj.annotations.share = obj.weight return obj.annotations",
    },
  },
  HTTPRoute: {
    object: httpRoute(
      {
        rules: [
          { name: "main", matches: [prefix("/")], backendRefs: [backend("web", 70)] },
          {
            matches: [prefix("/old")],
            filters: [{ type: "RequestRedirect", requestRedirect: { statusCode: 302 } }],
          },
          {
            name: "shared",
            matches: [prefix("/shared")],
            backendRefs: [backend("web", 70), backend("blog", 30)],
          },
          { matches: [prefix("/ports")], backendRefs: [backend("web", 1, 80), backend("web", 2, 81)] },
        ],
      },
      metadata,
    ),
    edits: gatewayEdits(prefix("/new")),
  },
  GRPCRoute: {
    object: grpcRoute({
      rules: [
        { name: "main", backendRefs: [backend("web")] },
        {
          name: "shared",
          matches: [{ method: { type: "Exact", service: "a.B" } }],
          backendRefs: [backend("web", 2), backend("blog")],
        },
      ],
    }),
    edits: gatewayEdits({ method: { type: "Exact", service: "a.C", method: "Get" } }),
  },
  VirtualService: {
    object: virtualService(
      {
        http: [{ match: [{ uri: { prefix: "/b" } }], route: [to("blog")] }, { route: [to("web")] }],
        tcp: [{ route: [to("web.shop.svc.cluster.local", 67), to("blog", 33)] }],
      },
      metadata,
    ),
    edits: [
      (spec) => (spec.hosts = ["new.example"]),
      (spec) => spec.http.unshift({ match: [{ uri: { prefix: "/new" } }], route: [to("web")] }),
      (spec) => (spec.http.at(-1).timeout = "5s"),
    ],
  },
  DestinationRule: {
    object: destinationRule({ host: "web", subsets: [{ name: "base", labels: { version: "base" } }] }),
    canaryService: "web",
    edits: [(spec) => spec.subsets.push({ name: "more" }), (spec) => (spec.subsets[0].labels.zone = "a")],
  },
  IngressRoute: {
    object: ingressRoute(
      {
        routes: [
          { match: "Host(`a`)", services: [entry("web")] },
          { match: "Path(`/b`)", services: [entry("web", 2), entry("blog")] },
        ],
      },
      metadata,
    ),
    edits: [
      (spec) => (spec.entryPoints = ["secure"]),
      (spec) => spec.routes.unshift({ match: "Path(`/new`)", services: [entry("web", 3)] }),
      (spec) => (spec.routes.find(({ match }) => match.startsWith("Host")).match = "Host(`new`)"),
      (spec) => (spec.routes = spec.routes.filter(({ match }) => match !== "Path(`/b`)")),
    ],
  },
  "scripted object": {
    object: proxy(
      {
        tls: {},
        routes: [
          { path: "/b", to: [{ service: "blog" }] },
          { path: "/", to: [{ service: "web", weight: 1 }], retry: {} },
        ],
      },
      metadata,
    ),
    scripts: PROXY_SCRIPT,
    edits: [
      (spec) => (spec.host = "new.example"),
      (spec) => spec.routes.unshift({ path: "/new", to: [{ service: "web" }] }),
      (spec) => (spec.routes.at(-1).timeout = 5),
      (spec) => (spec.routes = spec.routes.filter(({ path }) => path !== "/b")),
    ],
  },
};

const anySplit = fc.oneof(
  fc.record({ weight: fc.oneof(fc.constantFrom(0, 100), fc.integer({ min: 1, max: 99 })) }),
  fc.constantFrom({ matches: [header("beta")] }, { weight: 10, matches: [header("staff")] }),
);

describe.each(Object.entries(CASES))("%s", (_name, { object, edits, ...options }) => {
  const bench = (spec = object.spec) => new RouteBench({ ...object, spec }, options);
  const steered = ({ content, canaryIngress }) => [
    content,
    canaryIngress?.spec,
    canaryIngress?.metadata.annotations,
  ];
  const owned = ({ metadata }) => metadata.managedFields.filter(({ manager }) => manager === "sluice");

  test("reaches a split in one write, and then owns none of the user's spec", async () => {
    const route = bench();
    await route.check({ weight: 20 }, { matches: [header("beta")] });
    const [first, ...rest] = await route.steer({ weight: 20 });
    expect(JSON.stringify(first)).toContain("canary");
    const paths = rest.flatMap(({ operations }) => operations.map(({ path }) => path));
    expect(paths.filter((path) => !path.startsWith("/metadata/managedFields"))).toEqual([]);
    expect(owned(route.object)).toEqual([]);
  });

  test("never writes an idle object", async () => {
    const route = bench();
    route.addCanaryService();
    expect(await route.steer(undefined)).toEqual([]);
  });

  test("names a missing object, and hands back without it", async () => {
    const route = bench();
    await route.steer({ weight: 20 });
    route.cluster.delete(route.ref);
    await expect(route.check({ weight: 20 })).rejects.toThrow(
      new RegExp(`^${object.kind} web .*does not exist`),
    );
    await expect(route.steer({ weight: 30 })).rejects.toThrow(Problem);
    await route.steer(undefined);
    expect(route.canaryIngress).toBeUndefined();
  });

  test("after any splits, edits and applies, is as if steered afresh, and hands back what the user wrote", async () => {
    const how = fc.constantFrom("none", "edit", "apply", "replace");
    const moves = fc.array(fc.record({ split: anySplit, how, edit: fc.nat(edits.length) }), {
      minLength: 1,
      maxLength: 5,
    });
    const property = fc.asyncProperty(moves, async (sequence) => {
      const route = bench();
      const spec = structuredClone(object.spec);
      const left = [...edits];
      for (const { split, how, edit } of sequence) {
        await route.steer(split);
        const [change = () => {}] = how === "none" ? [] : left.splice(edit, 1);
        change(spec);
        route.edit((draft) => {
          if (how === "edit") change(draft.spec);
          else if (how !== "none") draft.spec = spec;
          if (how === "replace")
            Object.assign(draft.metadata, {
              labels: object.metadata.labels,
              annotations: object.metadata.annotations,
            });
        });
      }
      const { split } = sequence.at(-1);
      if (sequence.length % 2) {
        const fresh = bench(spec);
        // A canary Ingress that exists stays at 0%.
        if (route.canaryIngress) await fresh.steer({ weight: 1 });
        await Promise.all([route.steer(split), fresh.steer(split)]);
        expect(route.content.spec).toEqual(fresh.content.spec);
        expect(steered(route).slice(1)).toEqual(steered(fresh).slice(1));
      }
      await route.steer(undefined);
      expect(steered(route)).toEqual(steered(bench(spec)));
      expect(owned(route.object)).toEqual([]);
    });
    await fc.assert(property, { numRuns: options.scripts ? 60 : 200, seed: 1 });
  });
});
