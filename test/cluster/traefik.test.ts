// Traefik's own kinds, with requests through Traefik.
import fc from "fast-check";
import { INGRESS_ROUTE, TRAEFIK_SERVICE } from "../../src/traffic/traefik/spec.ts";
import { eventually, expect, shareOf, test } from "../support/cluster/fixtures.ts";
import { BY_WEIGHT, refTo, release } from "../support/cluster/routed-release.ts";
import { expectReaderAgrees, steeredCases } from "../traffic/real-proxy.ts";
import { readTraefik } from "../traffic/traefik-reader.ts";
import { CLASHING, INGRESS_ROUTES, nested, service } from "../traffic/traefik-routes.ts";

/** The cases share a namespace, in which Traefik keeps one set of options for each Service and port. */
const objects = INGRESS_ROUTES.objects.filter((each) => !JSON.stringify(each).includes(CLASHING.strategy));

test("Traefik routes as its reader says", ({ app }) =>
  expectReaderAgrees(app, {
    reader: readTraefik,
    cases: steeredCases({ ...INGRESS_ROUTES, objects }, Number(process.env.CASES ?? 10)),
    requests: fc.sample(INGRESS_ROUTES.requests, { numRuns: 15, seed: 1 }),
    ports: [80, 81, 82].map((port) => ({ name: `http-${port}`, port, targetPort: 8000 + port })),
    link: function link(value, renamed) {
      const refs = [
        ...(value.middlewares ?? []),
        ...(value.kind === TRAEFIK_SERVICE.kind && !value.spec ? [value] : []),
      ];
      for (const ref of refs) ref.name = renamed(ref.name);
      for (const child of Object.values(value)) if (typeof child === "object") link(child, renamed);
    },
  }));

test("a release through an IngressRoute and its TraefikServices", async ({ app }) => {
  const host = `Host(\`${app.host}\`)`;
  const named = (kind, name, spec) => ({ ...kind, metadata: { name }, spec });
  const sticky = (name) => ({ sticky: { cookie: { name } } });
  const routes = [
    named(INGRESS_ROUTE, "shop", {
      entryPoints: ["web"],
      routes: [
        { match: host, services: [service("shop")], middlewares: [{ name: "prefix" }] },
        { match: `${host} && PathPrefix(\`/cart\`)`, services: [nested("cart")] },
        // One letter longer than the last, so it wins over it.
        {
          match: `${host} && PathPrefix(\`/cart/\`)`,
          services: [{ kind: TRAEFIK_SERVICE.kind, name: "noop@internal" }],
        },
      ],
    }),
    named(TRAEFIK_SERVICE, "cart", {
      weighted: { services: [service("shop", 1, { port: "http", ...sticky("pod") })], ...sticky("version") },
    }),
    named({ ...INGRESS_ROUTE, kind: "Middleware" }, "prefix", { addPrefix: { prefix: "/v1" } }),
  ];
  const value = 'a`) || Host("b\\';
  const { expectEnd } = await release(app, {
    routes,
    routing: { customNetworkRefs: [refTo(routes[0])] },
    steps: [{ replicas: 1, matches: [{ headers: [{ name: "user", value }] }] }, BY_WEIGHT],
  });
  await app.serving("v1");
  const load = app.load({ perSecond: 10 });

  await app.step(1);
  const headers = { user: value };
  expect(JSON.parse((await app.serving("v2", { headers, path: "/a" })).text).path).toBe("/v1/a");
  await app.serving("v2", { headers, path: "/cart" });
  expect((await app.request({ headers, path: "/cart/1" })).status).toBe(418);
  for (const path of ["/", "/cart"]) expect(shareOf(await app.sample(20, { path }), "v1")).toBe(100);
  await app.approve();

  await app.step(2);
  for (const path of ["/", "/cart"]) {
    await eventually(async () => {
      expect(Math.abs(shareOf(await app.sample(100, { path }), "v2") - 20)).toBeLessThan(5);
    });
  }
  await app.approve();
  await expectEnd("v2");
  expect((await app.list(TRAEFIK_SERVICE)).map(({ metadata }) => metadata.name)).toEqual(["cart"]);
  expect((await load.stop()).failures).toEqual([]);
});
