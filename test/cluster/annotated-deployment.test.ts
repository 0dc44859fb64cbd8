import { BATCH_RELEASE, DEPLOYMENT } from "../../src/core/kinds.ts";
import { CONTROL_INFO, DEPLOYMENT_EXTRA_STATUS, DEPLOYMENT_STRATEGY } from "../../src/core/kruise-keys.ts";
import type { TestApp } from "../support/cluster/app.ts";
import { consistently, eventually, expect, test } from "../support/cluster/fixtures.ts";
import { runsReady } from "../support/cluster/releases.ts";

/** Creates a Deployment that only its annotations steer, and returns the way to change them. */
async function install(app: TestApp, replicas: number, rollingUpdate: object) {
  const steer = (strategy: object, version?: string) => {
    const annotations = { [DEPLOYMENT_STRATEGY]: JSON.stringify({ rollingUpdate, ...strategy }) };
    const spec = version ? { template: app.deployment({ version }).spec.template } : {};
    return app.patch(DEPLOYMENT, { metadata: { annotations }, spec });
  };
  const deployment = app.deployment({ replicas, paused: true, strategy: { type: "Recreate" } });
  deployment.metadata.annotations = {
    [CONTROL_INFO]: JSON.stringify({ ...BATCH_RELEASE, name: "absent", uid: "1" }),
    [DEPLOYMENT_STRATEGY]: JSON.stringify({ rollingUpdate }),
  };
  await app.apply(deployment);
  await runsReady(app, { v1: replicas });
  return steer;
}

async function stays(app: TestApp, versions: Record<string, number>) {
  const check = async () => expect(await app.versions()).toEqual(versions);
  await eventually(check);
  await consistently(check, { duration: 1000 });
}

test("an annotated Deployment follows its partition, and scales in proportion", async ({ app }) => {
  const steer = await install(app, 3, { maxSurge: "25%", maxUnavailable: "25%" });
  await steer({ paused: true, partition: 1 }, "v2");
  await stays(app, { v1: 3 });
  await steer({ partition: 1 });
  await runsReady(app, { v1: 2, v2: 1 });
  await eventually(async () =>
    expect((await app.get(DEPLOYMENT)).metadata.annotations[DEPLOYMENT_EXTRA_STATUS]).toBe(
      '{"updatedReadyReplicas":1,"expectedUpdatedReplicas":1}',
    ),
  );
  await app.patch(DEPLOYMENT, { spec: { replicas: 6 } });
  await stays(app, { v1: 4, v2: 2 });
  await steer({ partition: "100%" });
  await runsReady(app, { v2: 6 });
});

test("a third revision replaces the second before the first", async ({ app }) => {
  const steer = await install(app, 4, { maxSurge: 1, maxUnavailable: 0 });
  await steer({ partition: 2 }, "v2");
  await runsReady(app, { v1: 2, v2: 2 });
  await steer({ partition: 1 }, "v3");
  await runsReady(app, { v1: 2, v2: 1, v3: 1 });
  await steer({ partition: 3 }, "v1");
  await runsReady(app, { v1: 3, v2: 1 });
});

test("pods that cannot start hold the surge, and go first once they are old", async ({ app }) => {
  const steer = await install(app, 3, { maxSurge: 1, maxUnavailable: 0 });
  await steer({ partition: 2 }, "v2-missing");
  await stays(app, { v1: 3, "v2-missing": 1 });
  await steer({ paused: true, partition: 2 }, "v3");
  await stays(app, { v1: 3 });
});

test("without surge, pods that cannot start cost one old pod", async ({ app }) => {
  const steer = await install(app, 3, { maxSurge: 0, maxUnavailable: 1 });
  await steer({ partition: 2 }, "v2-missing");
  await stays(app, { v1: 2, "v2-missing": 1 });
});
