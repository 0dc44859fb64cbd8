// gRPC calls flow through the real gateway to h2c pods for the whole of each case, and none may fail.
import { GATEWAY } from "../../src/playground/manifests.ts";
import { eventually, expect, shareOf, test } from "../support/cluster/fixtures.ts";
import { command, ended, handedBack, install, pausedAt, runs, STYLES } from "../support/cluster/releases.ts";
import { type Call, Caller, GRPC_PORT } from "./grpc.ts";

const GRPC_ROUTE = { apiVersion: "gateway.networking.k8s.io/v1", kind: "GRPCRoute" };
const TESTER = { "x-tester": "yes" };
const STOCK = "/shop.Stock/Count";

/** The shop answers `shop.Cart`, and another application, at version `other`, answers `shop.Stock`. */
async function installShop({ app, shared, defer }, style, steps) {
  const stock = app.sibling("stock");
  const grpcPort = { name: "grpc", port: 80, targetPort: GRPC_PORT };
  const stockService = stock.service();
  stockService.spec.ports = [grpcPort];
  await app.apply(stock.deployment({ replicas: 1, version: "other" }), stockService);

  const tag = {
    type: "RequestHeaderModifier",
    requestHeaderModifier: { set: [{ name: "x-rule", value: "cart" }] },
  };
  const rule = (service, name) => ({ matches: [{ method: { service } }], backendRefs: [{ name, port: 80 }] });
  const rules = [{ ...rule("shop.Cart", app.name), filters: [tag] }, rule("shop.Stock", stock.name)];
  await install(app, { style, traffic: "gateway", steps }, ({ service, route, rollout }) => {
    service.spec.ports = [grpcPort];
    Object.assign(route, GRPC_ROUTE, { spec: { parentRefs: [GATEWAY], hostnames: [app.host], rules } });
    rollout.spec.strategy.canary.trafficRoutings = [
      { service: app.name, customNetworkRefs: [{ ...GRPC_ROUTE, name: app.name }] },
    ];
  });

  const caller = new Caller(shared.gatewayPort, app.host);
  defer(() => caller.close());
  const answers = (version: string, percent: number, call?: Call) =>
    eventually(async () =>
      expect(Math.abs(shareOf(await caller.sample(100, call), version) - percent)).toBeLessThanOrEqual(3),
    );
  await answers("v1", 100);
  await answers("other", 100, { method: STOCK });
  return { caller, answers };
}

test.for(STYLES)(
  "in %s style, a GRPCRoute gives the new version its testers, then its share, and no other service's calls",
  async (style, { app, shared, defer }) => {
    const steps = [
      { replicas: 1, matches: [{ headers: [{ name: "x-tester", value: "yes" }] }] },
      { replicas: 2, traffic: "30%" },
    ];
    const { caller, answers } = await installShop({ app, shared, defer }, style, steps);
    const original = (await app.get(GRPC_ROUTE)).spec;
    const stopCart = caller.load();
    const stopStock = caller.load({ method: STOCK, headers: TESTER });

    await app.setVersion("v2");
    await pausedAt(app, 1);
    await answers("v2", 100, { headers: TESTER });
    expect((await caller.sample(100)).versions).toEqual({ v1: 100 });
    expect(JSON.parse((await caller.call({ headers: TESTER })).text)).toMatchObject({
      version: "v2",
      path: "/shop.Cart/Add",
      headers: { "x-rule": "cart" },
    });

    await app.approve();
    await pausedAt(app, 2);
    await answers("v2", 30);

    await app.approve();
    await ended(app, "Promoted");
    await runs(app, { v2: 4 });
    await handedBack(app, { others: ["stock"] });
    expect((await app.get(GRPC_ROUTE)).spec).toEqual(original);
    expect((await stopCart()).failures).toEqual([]);
    const { versions, failures } = await stopStock();
    expect([Object.keys(versions), failures]).toEqual([["other"], []]);
  },
);

test("an abort takes every call off the new version before its pods go", async ({ app, shared, defer }) => {
  const steps = [{ replicas: 2, traffic: "50%" }];
  const { caller, answers } = await installShop({ app, shared, defer }, "canary", steps);
  const stop = caller.load();
  await app.setVersion("v2");
  await pausedAt(app, 1);
  await answers("v2", 50);

  await command(app, { abort: {} });
  await runs(app, { v1: 4 });
  expect((await caller.sample(100)).versions).toEqual({ v1: 100 });
  expect((await stop()).failures).toEqual([]);
});
