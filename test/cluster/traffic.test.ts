// Requests flow through the real gateway for the whole of each case, and none may fail.
import { HTTP_ROUTE, ROLLOUT } from "../../src/core/kinds.ts";
import { eventually, expect, test } from "../support/cluster/fixtures.ts";
import { ended, handedBack, install, pausedAt, runs, serves, STYLES } from "../support/cluster/releases.ts";

const COMBINATIONS = STYLES.flatMap((style) =>
  (["ingress", "gateway"] as const).map((traffic) => ({ style, traffic })),
);
const header = (name: string) => ({ headers: [{ name, value: "yes" }] });

test.for(COMBINATIONS)(
  "$style style behind $traffic keeps to each step's share through a newer revision, success and a rollback",
  async (options, { app }) => {
    const steps = [
      { replicas: 1, traffic: "10%" },
      { replicas: 2, traffic: "60%" },
      { replicas: 4, traffic: "100%", pause: { duration: 0 } },
    ];
    await install(app, { ...options, steps });
    await app.serving("v1");
    const load = app.load({ perSecond: 20 });

    await app.setVersion("v2");
    await pausedAt(app, 1);
    await serves(app, "v2", 10);

    await app.setVersion("v3");
    await pausedAt(app, 1, 2);
    await serves(app, "v3", 10);
    await runs(app, { v1: options.style === "canary" ? 4 : 3, v3: 1 });
    await app.approve();
    await pausedAt(app, 2, 2);
    await serves(app, "v3", 60);
    await app.approve();
    await ended(app, "Promoted", 2);
    await runs(app, { v3: 4 });

    await app.setVersion("v4");
    await pausedAt(app, 1, 3);
    await app.setVersion("v3");
    const status = await ended(app, "RolledBack", 3);
    expect(status.conditions).toContainEqual(expect.objectContaining({ type: "Succeeded", status: "False" }));
    expect(JSON.stringify(status)).not.toMatch(/paused/i);
    await runs(app, { v3: 4 });
    await handedBack(app);
    expect((await load.stop()).failures).toEqual([]);
  },
);

test("traffic returns to the old version only as fast as its pods become ready", async ({ app }) => {
  const podAnnotations = { "playground.sluice.dev/start-seconds": "3" };
  const steps = [{ replicas: 8, traffic: "80%" }, { replicas: "100%" }];
  await install(app, { style: "partition", traffic: "gateway", replicas: 10, podAnnotations, steps });
  await app.setVersion("v2");
  await pausedAt(app, 1);
  await app.serving("v2");
  const load = app.load({ perSecond: 20 });

  await app.setVersion("v1");
  const seen: { share: number; ready: number }[] = [];
  await eventually(async () => {
    // In this order, a pod that becomes ready in between can only help.
    const [stable, canary] = (await app.get(HTTP_ROUTE)).spec.rules[0].backendRefs;
    const share = stable.weight / (stable.weight + (canary?.weight ?? 0));
    seen.push({ share, ready: (await app.versions({ ready: true })).v1 ?? 0 });
    return share === 1;
  });
  expect(seen.filter(({ share, ready }) => share * 10 > ready + 0.01)).toEqual([]);
  expect(new Set(seen.map(({ share }) => share)).size).toBeGreaterThan(2);
  await ended(app, "RolledBack");
  expect((await load.stop()).failures).toEqual([]);
});

test.for(STYLES)(
  "in %s style, a request without the header only ever sees the stable version",
  async (style, { app }) => {
    await install(app, {
      style,
      traffic: "ingress",
      steps: [{ replicas: 1, matches: [header("x-canary")] }, { replicas: "100%" }],
    });
    await app.serving("v1");
    const load = app.load({ perSecond: 20 });
    for (const [index, version] of ["v2", "v3"].entries()) {
      await app.setVersion(version);
      await pausedAt(app, 1, index + 1);
      await app.serving(version, { headers: { "x-canary": "yes" } });
    }
    await app.setVersion("v1");
    await ended(app, "RolledBack", 2);
    const { versions, failures } = await load.stop();
    expect([Object.keys(versions), failures]).toEqual([["v1"], []]);
  },
);

test("an HTTPRoute keeps its weights, filters, names and redirects through weight and match steps, release after release", async ({
  app,
}) => {
  const matches = [{ path: { type: "PathPrefix", value: "/beta" } }, header("x-canary")];
  const steps = [
    { replicas: 1, traffic: "50%" },
    { replicas: 1, matches },
  ];
  await install(app, { traffic: "gateway", replicas: 2, steps }, ({ route }) => {
    const filters = [
      { type: "RequestHeaderModifier", requestHeaderModifier: { set: [{ name: "x-rule", value: "main" }] } },
    ];
    route.spec.rules = [
      { name: "main", filters, backendRefs: [{ name: app.name, port: 80, weight: 70 }] },
      {
        name: "moved",
        matches: [{ path: { type: "PathPrefix", value: "/old" } }],
        filters: [{ type: "RequestRedirect", requestRedirect: { statusCode: 301 } }],
      },
    ];
  });
  const original = (await app.get(HTTP_ROUTE)).spec;
  await app.serving("v1");
  const load = app.load({ perSecond: 20 });

  for (const sequence of [1, 2]) {
    const [stable, version] = [`v${sequence}`, `v${sequence + 1}`];
    await app.setVersion(version);
    await pausedAt(app, 1, sequence);
    await serves(app, version, 50);
    await app.approve();
    await pausedAt(app, 2, sequence);
    await serves(app, stable, 100);
    await app.serving(version, { path: "/beta" });
    expect((await app.serving(version, { headers: { "x-canary": "yes" } })).text).toContain(
      '"x-rule":"main"',
    );
    expect((await app.request({ path: "/old" })).status).toBe(301);
    const names = (await app.get(HTTP_ROUTE)).spec.rules.map(({ name }) => name);
    expect(new Set(names).size).toBe(names.length);
    await app.approve();
    await ended(app, "Promoted", sequence);
    expect((await app.get(HTTP_ROUTE)).spec).toEqual(original);
  }
  expect((await load.stop()).failures).toEqual([]);
});

test.for(STYLES)(
  "in %s style, deleting the Rollout takes the release back",
  async (style, { app, kubectl }) => {
    await install(app, { style, traffic: "ingress", steps: [{ replicas: 1, traffic: "50%" }] });
    await app.setVersion("v2");
    await pausedAt(app, 1);
    await app.serving("v2");
    const load = app.load({ perSecond: 20 });
    // The garbage collector takes dependents first, unless they have another owner.
    await kubectl("delete", "rollout", app.name, "--cascade=foreground");
    await runs(app, { v1: 4 });
    await handedBack(app, { held: true });
    expect(await app.find(ROLLOUT)).toBeUndefined();
    expect((await load.stop()).failures).toEqual([]);
  },
);
