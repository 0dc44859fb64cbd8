import { DEPLOYMENT, RELEASE } from "../../src/core/kinds.ts";
import { SIGNATURE } from "../../src/core/signature.ts";
import { eventually, expect, test } from "../support/cluster/fixtures.ts";
import { KINDS, manifestOf } from "../support/cluster/kinds.ts";
import { awaitsApproval, labelled, policy, releaseIs, untouched } from "../support/cluster/policies.ts";
import { command, ended, install, pausedAt, runsReady } from "../support/cluster/releases.ts";
import { sluiceReading } from "../support/cluster/sluice.ts";

const sluiceAt = sluiceReading(({ stdout, stderr }) => stdout + stderr);

const steps = [{ traffic: "50%", approval: true }];
const promotedAs = (of: string) => ({ phase: "Promoted", progress: { waiver: { of } } });

test.for(["Canary", "BlueGreen"])(
  "in style %s, kubectl's undo and restart wait for nobody and drop no request",
  async (style, { app, kubectl }) => {
    await app.apply(
      policy({ style, steps }),
      labelled(app.deployment({ replicas: 2 })),
      app.service(),
      app.httpRoute(),
    );
    await app.available();
    await app.serving("v1");
    const load = app.load();
    await app.setVersion("v2");
    await awaitsApproval(app, 1);
    await command(app, { approve: { step: 1 } });
    await releaseIs(app, { phase: "Promoted" });
    await runsReady(app, { v2: 2 });

    await kubectl("rollout", "undo", "deployment/shop");
    await releaseIs(app, promotedAs("return"));
    await runsReady(app, { v1: 2 });
    await kubectl("rollout", "restart", "deployment/shop");
    await releaseIs(app, promotedAs("restart"));
    await untouched(app);
    expect((await load.stop()).failures).toEqual([]);
  },
);

test("a StatefulSet goes back from a version whose pods have all begun to fail", async ({ app }) => {
  const { StatefulSet } = KINDS;
  await app.apply(policy({ steps }), labelled(manifestOf(app, StatefulSet, "v1")));
  await runsReady(app, { v1: 3 });
  await app.setVersion("v2", StatefulSet);
  await awaitsApproval(app, 1);
  await command(app, { approve: { step: 1 } });
  await releaseIs(app, { phase: "Promoted" });
  await runsReady(app, { v2: 3 });
  const annotations = { "playground.sluice.dev/unready": "true" };
  for (const pod of await app.pods())
    await app.patch(pod, { metadata: { annotations } }, { name: pod.metadata.name });
  await eventually(async () => expect(await app.versions({ ready: true })).toEqual({}));

  await app.setVersion("v1", StatefulSet);
  await releaseIs(app, promotedAs("return"));
  await runsReady(app, { v1: 3 });
});

test("sluice undo skips a Rollout's steps, which only an approver may sign for", async ({
  app,
  kubectl,
  shared,
}) => {
  const sluice = sluiceAt(shared.bundle, shared.kubeconfig, app.namespace);
  await install(app, { steps: [{ replicas: 1 }], replicas: 2, style: "partition" });
  await app.setVersion("v2");
  await pausedAt(app, 1);
  await app.approve();
  await ended(app, "Promoted");
  await runsReady(app, { v2: 2 });

  await kubectl("create", "role", "editor", "--verb=get,patch", "--resource=deployments");
  await kubectl("create", "rolebinding", "editor", "--role=editor", "--user=editor");
  const { generation } = (await app.get(DEPLOYMENT)).metadata;
  const signing = [
    "annotate",
    "deployment/shop",
    `${SIGNATURE}=return@${generation + 1} by editor`,
    "--as=editor",
  ];
  await eventually(async () => expect((await kubectl.run(signing)).stderr).toMatch(/needs the verb approve/));

  await sluice("undo shop --reason=slow");
  expect(await sluice("status shop --wait")).toMatch(
    /step 1 was waived \(the revision was the stable one until/,
  );
  const { log } = (await app.get(RELEASE, "shop-2")).status;
  expect(log).toMatchObject([{ command: "undo", by: expect.any(String), reason: "slow" }]);
  await runsReady(app, { v1: 2 });

  await sluice("undo shop");
  await pausedAt(app, 1, 3);
});
