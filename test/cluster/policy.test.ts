import { POLICY, PROBLEM } from "../../src/core/keys.ts";
import { BATCH_RELEASE, DEPLOYMENT, ROLLOUT, ROLLOUT_GUARD } from "../../src/core/kinds.ts";
import { eventually, expect, test } from "../support/cluster/fixtures.ts";
import { awaitsApproval, labelled, policy, releaseIs, untouched } from "../support/cluster/policies.ts";
import { command, NO_DRAIN, runs, serves } from "../support/cluster/releases.ts";

const quiet = { podAnnotations: NO_DRAIN };

test("one label releases a Deployment behind its route, and leaves no mark", async ({ app }) => {
  const steps = [{ traffic: "25%", approval: true }, { traffic: "50%" }];
  await app.apply(policy({ steps }), labelled(app.deployment()), app.service(), app.httpRoute());
  await app.available();
  await app.serving("v1");
  const load = app.load();
  await app.setVersion("v2");
  await awaitsApproval(app, 1);
  expect(await app.versions()).toEqual({ v1: 4, v2: 1 });
  await serves(app, "v2", 25);
  await releaseIs(app, { message: "Step 1 of 2: waiting for approval" });
  expect([await app.list(ROLLOUT), await app.list(BATCH_RELEASE)]).toEqual([[], []]);

  await command(app, { approve: { step: 1 } });
  await releaseIs(app, { phase: "Promoted" });
  await runs(app, { v2: 4 });
  await untouched(app);
  expect((await load.stop()).failures).toEqual([]);
});

test("a missing policy, and then a missing guard, hold the update and say so", async ({ app }) => {
  await app.apply(labelled(app.deployment(quiet)));
  await app.available();
  await app.setVersion("v2");
  await eventually(async () =>
    expect((await app.get(DEPLOYMENT)).metadata.annotations[PROBLEM]).toMatch(/no RolloutPolicy standard/),
  );

  await app.apply(policy({ steps: [{ traffic: "25%", approval: true }], requiredGuards: ["slo"] }));
  await releaseIs(app, { phase: "Held", message: expect.stringMatching(/requires guard slo/) });
  expect(await app.versions()).toEqual({ v1: 4 });

  await app.apply({ ...ROLLOUT_GUARD, metadata: { name: "slo" }, spec: { rollouts: ["another"] } });
  const { status } = await awaitsApproval(app, 1);
  expect(status.guarding.guards.map(({ id }) => id)).toEqual(["RolloutGuard/slo", "RolloutPolicy/standard"]);
  await runs(app, { v1: 3, v2: 1 });
  await app.setVersion("v1");
  await releaseIs(app, { phase: "RolledBack" });
  await untouched(app);
});

test("removing the label in mid-release goes back, and only another template goes through", async ({
  app,
}) => {
  const steps = [{ pods: "50%", approval: true }];
  await app.apply(policy({ style: "Partition", steps }), labelled(app.deployment(quiet)));
  await app.available();
  await app.setVersion("v2");
  await awaitsApproval(app, 1);
  await app.patch(DEPLOYMENT, { metadata: { labels: { [POLICY]: null } } });
  await releaseIs(app, {
    progress: { rejection: `its label ${POLICY} was removed`, endedAt: expect.any(Number) },
  });
  await runs(app, { v1: 4 });
  expect((await app.get(DEPLOYMENT)).spec.paused).toBe(true);

  await app.setVersion("v3");
  await runs(app, { v3: 4 });
  await untouched(app);
});

test("admission refuses a policy with a bad step", async ({ app }) => {
  await expect(app.apply(policy({ steps: [{ traffic: "25" }] }))).rejects.toThrow(
    'spec.steps[0].traffic: "25" is not a share of the requests',
  );
});
