// Releases behind an HTTPRoute, with requests through the real gateway.
import { DEPLOYMENT, HTTP_ROUTE, SERVICE } from "../../src/core/kinds.ts";
import { eventually, expect, test } from "../support/cluster/fixtures.ts";
import { LaggingGateway, SLOW_GATEWAY } from "../support/stand-ins/lagging-gateway.ts";
import { command, ended, install, NO_DRAIN, pausedAt, says } from "../support/cluster/releases.ts";

test.for([
  ["an abort", "v1", (app) => command(app, { abort: {} })],
  ["a promotion", "v2", (app) => app.approve()],
] as const)(
  "on %s, the canary's pods and Service outlast a gateway that lags by 8 s",
  async ([, version, leave], { app, defer }) => {
    const gateway = new LaggingGateway(app);
    defer(() => gateway.stop());
    const requestHeaderModifier = { set: [{ name: "x-track", value: "new" }] };
    const steps = [{ replicas: 1, traffic: "50%", requestHeaderModifier }];
    await install(app, { traffic: "gateway", replicas: 1, steps }, ({ route }) => {
      route.spec.parentRefs = [SLOW_GATEWAY];
    });
    await app.setVersion("v2");
    await pausedAt(app, 1);
    expect((await app.serving("v2")).text).toContain('"x-track":"new"');
    expect((await app.serving("v1")).text).not.toContain("x-track");

    gateway.lagMs = 8000;
    const load = app.load({ perSecond: 20 });
    await leave(app);
    const told = says(app, /Gateway slow has yet to take up the change to HTTPRoute shop/);
    told.catch(() => {});
    await eventually(async () => {
      const copies = (await app.list(DEPLOYMENT)).filter(({ metadata }) => metadata.name !== app.name);
      return !copies[0]?.spec.replicas || !(await app.find(SERVICE, "shop-canary"));
    });
    const { metadata, status } = await app.get(HTTP_ROUTE);
    await eventually(async () => expect((await app.sample(20)).versions).toEqual({ [version]: 20 }));
    expect((await load.stop()).failures).toEqual([]);
    expect(status.parents[0].conditions[0].observedGeneration).toBe(metadata.generation);
    await told;
  },
);

// The stand-in pods speak no TLS, so Traefik's word on the copy has to do.
test("the canary Service has the Service's BackendTLSPolicy for as long as it is in the route", async ({
  app,
}) => {
  const kind = { ...HTTP_ROUTE, kind: "BackendTLSPolicy" };
  const validation = { hostname: "shop.test", wellKnownCACertificates: "System" };
  const specFor = (name: string) => ({ targetRefs: [{ group: "", kind: "Service", name }], validation });
  await app.apply({ ...kind, metadata: { name: "tls" }, spec: specFor("shop") });
  const steps = [{ replicas: 1, traffic: "50%" }];
  await install(app, {
    traffic: "gateway",
    replicas: 1,
    gracePeriodSeconds: 1,
    podAnnotations: NO_DRAIN,
    steps,
  });
  await app.setVersion("v2");
  await pausedAt(app, 1);
  await eventually(async () => {
    const { spec, status } = await app.get(kind, "tls-shop-canary");
    expect(spec).toEqual(specFor("shop-canary"));
    expect(status.ancestors[0].conditions).toContainEqual(
      expect.objectContaining({ type: "Accepted", status: "True" }),
    );
  });
  await app.setVersion("v1");
  await ended(app, "RolledBack");
  expect((await app.list(kind)).map(({ spec }) => spec)).toEqual([specFor("shop")]);
});
