import { DEPLOYMENT } from "../../src/core/kinds.ts";
import { DEPLOYMENT_STRATEGY } from "../../src/core/kruise-keys.ts";
import { eventually, expect, test } from "../support/cluster/fixtures.ts";

test("an interrupted update gives way to the stable revision, and the strategy is the user's again", async ({
  app,
}) => {
  const strategy = { type: "RollingUpdate", rollingUpdate: { maxSurge: 2, maxUnavailable: 1 } };
  await app.apply(app.deployment({ replicas: 2, strategy }));
  await app.available();
  await app.setVersion("v2-unready");
  await eventually(async () => expect(await app.versions()).toEqual({ v1: 1, "v2-unready": 2 }));
  await app.apply(app.rollout({ steps: [{ replicas: 1 }], style: "canary" }));
  await app.phase("Healthy");
  await app.setVersion("v3");
  await app.step(1);
  await eventually(async () => {
    expect(await app.versions()).toEqual({ v1: 2, v3: 1 });
    const { metadata, spec } = await app.get(DEPLOYMENT);
    expect(spec.strategy).toEqual(strategy);
    expect(metadata.annotations).not.toHaveProperty([DEPLOYMENT_STRATEGY]);
  });
});
