// Releases behind an HTTPRoute, with requests through the real gateway.
import { DEPLOYMENT, HTTP_ROUTE, SERVICE } from "../../src/api/kinds.ts";
import { eventually, expect, test } from "../support/fixtures.ts";
import { LaggingGateway, SLOW_GATEWAY } from "../support/lagging-gateway.ts";
import { command, install, pausedAt, says } from "../support/releases.ts";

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
