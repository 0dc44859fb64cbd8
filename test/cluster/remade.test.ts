// A workload that is made again from its user's manifest, with the controller down and up.
import { DETACH, REVIEWED } from "../../src/core/keys.ts";
import { DEPLOYMENT, RELEASE } from "../../src/core/kinds.ts";
import { eventually, expect, test } from "../support/cluster/fixtures.ts";
import { install, pausedAt, withVersion } from "../support/cluster/releases.ts";

test("in mid-release it is refused while the controller is down, and no other workload is", async ({
  ownCluster,
}) => {
  const cluster = await ownCluster({ gateway: false });
  const { app, client } = cluster;
  const controller = await cluster.startController();
  const { deployment } = await install(app, { steps: [{ replicas: 1 }], style: "partition", replicas: 2 });
  await app.setVersion("v2");
  await pausedAt(app, 1);
  await controller.child.kill("SIGKILL");
  await app.delete(DEPLOYMENT);
  await eventually(async () => !(await app.find(DEPLOYMENT)));

  const manifest = (version: string, metadata = {}) => {
    return { ...withVersion(deployment, version), metadata: { ...deployment.metadata, ...metadata } };
  };
  const attempt = (object) => client.create(object, { dryRun: true });
  await eventually(() => expect(attempt(manifest("v2"))).rejects.toThrow("was not approved"));
  await attempt(manifest("v2", { name: "another" }));
  await attempt(manifest("v2", { annotations: { [DETACH]: "true" } }));

  await cluster.startController();
  await eventually(async () => (await app.list(RELEASE)).every(({ status }) => status.progress.endedAt));
  await eventually(async () => expect(await app.pods()).toEqual([]));
  expect((await attempt(manifest("v2"))).spec.template.spec.containers[0].image).toBe("shop:v1");
  expect((await client.create(manifest("v1"))).metadata.annotations).toHaveProperty([REVIEWED]);
  await eventually(async () =>
    expect((await app.get(DEPLOYMENT)).metadata.annotations).not.toHaveProperty([REVIEWED]),
  );
});
