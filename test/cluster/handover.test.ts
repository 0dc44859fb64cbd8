import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { parse } from "yaml";
import { DEPLOYMENT, HANDOVER, RELEASE, ROLLOUT } from "../../src/core/kinds.ts";
import { FIELD_MANAGER } from "../../src/core/writes.ts";
import { readManifests } from "../../src/tools/manifests/read.ts";
import { eventually, expect, test } from "../support/cluster/fixtures.ts";
import { receiver } from "../support/manifests/guards.ts";
import { command, install, pausedAt, runs, statusIs } from "../support/cluster/releases.ts";

test("the example moves 10 pods under load, and kill -9 loses no request", async ({
  ownCluster,
  shared,
  defer,
}) => {
  const cluster = await ownCluster();
  let controller = await cluster.startController();
  const restart = async () => {
    await controller.child.kill("SIGKILL");
    controller = await cluster.startController();
  };
  const app = cluster.app.sibling("web");
  const prepared = async (revision: number) => {
    const args = [shared.bundle, "prepare", "-f", "examples/handover/web.yaml", "--revision", `${revision}`];
    const workload = parse((await promisify(execFile)(process.execPath, args)).stdout);
    workload.spec.template.spec.containers[0].image = `web:v${revision}`;
    return workload;
  };
  const [v2, v3] = await Promise.all([prepared(2), prepared(3)]);
  await app.apply(
    { ...v2, spec: { ...v2.spec, paused: false, replicas: 10 } },
    v3,
    app.service(),
    app.ingress(),
  );
  await eventually(async () => expect(await app.versions({ ready: true })).toEqual({ v2: 10 }));
  await app.serving("v2");

  const hooks = await receiver(defer);
  const [{ object: handover }] = await readManifests(["examples/handover/handover.yaml"]);
  handover.spec.hooks = [{ type: "finalize-rollout", name: "done", url: hooks.url("/done") }];
  const load = app.load();
  await app.apply(handover);
  await eventually(async () => expect(await app.versions()).toHaveProperty("v3"));
  await restart();
  await statusIs(app, HANDOVER, { phase: "Paused", currentBatch: 1, upgradedReadyReplicas: 5 });
  expect(await app.versions()).toEqual({ v2: 5, v3: 5 });

  await app.patch(HANDOVER, { spec: { batchPartition: 2 } });
  await eventually(async () => expect((await app.versions()).v3).toBeGreaterThan(5));
  await restart();
  await statusIs(app, HANDOVER, { phase: "Succeeded", source: "web-v2", upgradedReadyReplicas: 10 });
  expect(await app.versions()).toEqual({ v3: 10 });
  await app.serving("v3");
  const tally = await load.stop();
  expect(tally.failures).toEqual([]);
  expect(Object.keys(tally.versions).toSorted()).toEqual(["v2", "v3"]);
  expect(hooks.bodies("/done")[0]).toEqual({ name: "web", namespace: app.namespace, phase: "finalising" });
  expect(await app.list(RELEASE)).toHaveLength(1);
  for (const { metadata } of await app.list(DEPLOYMENT))
    expect(metadata.managedFields.map(({ manager }) => manager)).not.toContain(FIELD_MANAGER);
});

test("a workload in a Rollout's release is refused to a Handover, and the other way round", async ({
  app,
}) => {
  await install(app, { style: "partition", replicas: 2, steps: [{ replicas: 1 }] });
  await app.setVersion("v2");
  await app.step(1);
  const spec = {
    targetRef: { ...DEPLOYMENT, name: "shop" },
    targetSize: 4,
    numBatches: 2,
    batchPartition: 0,
  };
  await app.apply({ ...HANDOVER, metadata: { name: "shop" }, spec });
  await statusIs(app, HANDOVER, {
    message: expect.stringContaining("belongs to Rollout shop, so Handover shop cannot"),
  });

  await app.approve();
  await statusIs(app, HANDOVER, { phase: "Paused", upgradedReadyReplicas: 1 });
  await runs(app, { v2: 3 });
  await app.setVersion("v3");
  await eventually(async () =>
    expect((await app.get(ROLLOUT)).status.message).toContain(
      "belongs to Handover shop, so Rollout shop cannot",
    ),
  );
  await app.delete(HANDOVER);
  await pausedAt(app, 1, 2);
  expect(await app.versions()).toEqual({ v2: 2, v3: 1 });
});

test("a Handover that a backup caught before its release began waits for a retry", async ({
  app,
  client,
}) => {
  await app.apply(app.deployment({ version: "v1", replicas: 1 }));
  await runs(app, { v1: 1 });
  const spec = { targetRef: { ...DEPLOYMENT, name: "shop" }, targetSize: 2 };
  const manifest = { ...HANDOVER, metadata: { namespace: app.namespace, name: "shop" }, spec };
  const { annotations } = (await client.create(manifest, { dryRun: true })).metadata;
  await client.create({ ...manifest, metadata: { ...manifest.metadata, annotations } });
  await statusIs(app, HANDOVER, { phase: "Aborted", message: expect.stringContaining("as in a restore") });
  expect(await app.versions()).toEqual({ v1: 1 });

  await command(app, { retry: {} });
  await statusIs(app, HANDOVER, { phase: "Succeeded" });
  await runs(app, { v1: 2 });
});
