// Kinds that own their pods, through real Rollouts. Kruise's kinds run on a stand-in for its manager.
import { UNAPPROVED } from "../../src/core/keys.ts";
import { ROLLOUT, SERVICE } from "../../src/core/kinds.ts";
import { NO_NEED_UPDATE, ROLLOUT_ID, WORKLOAD_TYPE } from "../../src/core/kruise-keys.ts";
import { eventually, expect, test } from "../support/cluster/fixtures.ts";
import { batchSizes, install, KINDS, rolloutOf, stays } from "../support/cluster/kinds.ts";
import { runsReady, says, serves } from "../support/cluster/releases.ts";
import { replace } from "../support/cluster/replace.ts";

const STEPS = [{ replicas: 1 }, { replicas: "60%" }, { replicas: "100%" }];
const BUDGET = { apiVersion: "policy/v1", kind: "PodDisruptionBudget" };

test.for(Object.keys(KINDS))(
  "%s goes through its steps, whatever is applied meanwhile",
  async (name, { workspace, defer, kubectl }) => {
    const { app, manifest, deploy, pausedAt, ended } = await install(
      { workspace, defer },
      KINDS[name],
      STEPS,
    );
    await deploy("v2");
    await pausedAt(1, { v1: 2, v2: 1 });
    const replaced = await replace(kubectl, manifest("v2"));
    expect(replaced.code, replaced.stderr).toBe(0);
    await stays(app, { v1: 2, v2: 1 });
    await app.approve();
    await pausedAt(2, { v1: 1, v2: 2 });

    await deploy("v3");
    const { status } = await app.step(1);
    expect((await app.versions()).v3).toBe(1);
    expect(await batchSizes(app, status.canaryStatus.observedRolloutID)).toEqual({ 1: 1 });
    await app.approve();
    await app.step(2);
    expect(await batchSizes(app, status.canaryStatus.observedRolloutID)).toEqual({ 1: 1, 2: 1 });
    await app.approve();
    await ended({ v3: 3 }, true);
  },
);

test.for(["StatefulSet", "DaemonSet", "CloneSet", "Advanced DaemonSet"])(
  "%s rolls back from a pod that cannot start, and goes back when its Rollout is deleted",
  async (name, { workspace, defer }) => {
    const { app, deploy, pausedAt, ended } = await install({ workspace, defer }, KINDS[name], STEPS);
    await deploy("v2-missing");
    await says(app, /ErrImagePull|ImagePullBackOff/);
    await deploy("v1");
    await ended({ v1: 3 }, false);

    await deploy("v3");
    await pausedAt(1, { v1: 2, v3: 1 });
    await app.delete(ROLLOUT);
    await eventually(async () => !(await app.find(ROLLOUT)));
    await ended({ v1: 3 }, undefined, [UNAPPROVED]);
  },
);

test.for(["StatefulSet", "CloneSet"])("%s rolls back in batches", async (name, { workspace, defer }) => {
  const options = {
    spec: { replicas: 4 },
    rolloutAnnotations: { "rollouts.kruise.io/rollback-in-batch": "true" },
  };
  const steps = [{ replicas: "25%" }, { replicas: "75%" }];
  const { app, deploy, pausedAt, ended } = await install({ workspace, defer }, KINDS[name], steps, options);
  await deploy("v2");
  await app.step(1);
  await app.approve();
  await pausedAt(2, { v1: 1, v2: 3 });

  await deploy("v1");
  const { observedRolloutID } = (await pausedAt(1, { v1: 2, v2: 2 })).status.canaryStatus;
  const spared = (await app.pods()).flatMap(({ metadata }) => metadata.labels?.[NO_NEED_UPDATE] ?? []);
  expect(spared).toEqual([observedRolloutID]);
  await app.approve();
  await pausedAt(2, { v1: 4 });
  expect(await batchSizes(app, observedRolloutID)).toEqual({ 1: 1, 2: 2 });
  await app.approve();
  await ended({ v1: 4 }, true);
});

test.for(["StatefulSet", "CloneSet"])("%s scales in mid-release", async (name, { workspace, defer }) => {
  const steps = [{ replicas: "50%" }];
  const { deploy, pausedAt } = await install({ workspace, defer }, KINDS[name], steps, {
    spec: { replicas: 4 },
  });
  await deploy("v2");
  await pausedAt(1, { v1: 2, v2: 2 });
  await deploy("v2", { replicas: 2 });
  await pausedAt(1, { v1: 1, v2: 1 });
});

test.for(["StatefulSet", "DaemonSet"])(
  "a restart of a %s in mid-release promotes nothing",
  async (name, { workspace, defer, kubectl }) => {
    const { app, deploy, pausedAt } = await install({ workspace, defer }, KINDS[name], STEPS);
    await deploy("v2");
    const before = (await pausedAt(1, { v1: 2, v2: 1 })).status.canaryStatus.canaryRevision;
    await kubectl("rollout", "restart", `${name}/${app.name}`);
    await eventually(async () => (await app.step(1)).status?.canaryStatus?.canaryRevision !== before);
    await stays(app, { v1: 2, v2: 1 });
  },
);

test("the user's own partition comes back, as last written", async ({ workspace, defer }) => {
  const partition = (value) => ({ updateStrategy: { rollingUpdate: { partition: value } } });
  const kind = KINDS.StatefulSet;
  const { app, deploy, pausedAt } = await install({ workspace, defer }, kind, [{ replicas: 1 }], {
    spec: partition(3),
  });
  await deploy("v2");
  await pausedAt(1, { v1: 2, v2: 1 });
  await deploy("v2", partition(1));
  await stays(app, { v1: 2, v2: 1 });
  await app.approve();
  await runsReady(app, { v1: 1, v2: 2 });
  expect((await app.get(kind)).spec).toMatchObject(partition(1));
});

test("batches follow a new rollout id, and a step puts up with an unready pod", async ({
  workspace,
  defer,
}) => {
  const kind = KINDS.DaemonSet;
  const options = { failureThreshold: 1, spec: { updateStrategy: { rollingUpdate: { maxUnavailable: 2 } } } };
  const { app, deploy, pausedAt } = await install({ workspace, defer }, kind, STEPS, options);
  await deploy("v2");
  await pausedAt(1, { v1: 2, v2: 1 });
  await app.patch(kind, { metadata: { labels: { [ROLLOUT_ID]: "friday" } } });
  await eventually(async () => expect(await batchSizes(app, "friday")).toEqual({ 1: 1 }));

  const pod = (await app.pods()).find(({ metadata }) => metadata.labels?.[ROLLOUT_ID]);
  const annotations = { "playground.sluice.dev/unready": "true" };
  await app.patch(pod, { metadata: { annotations } }, { name: pod.metadata.name });
  await eventually(async () => expect(await app.versions({ ready: true })).toEqual({ v1: 2 }));
  await app.approve();
  await app.step(2);
  expect(await app.versions({ ready: true })).toEqual({ v1: 1, v2: 1 });
  expect(await batchSizes(app, "friday")).toEqual({ 1: 1, 2: 1 });
});

test("a budget that blocks an eviction is named", async ({ workspace, defer }) => {
  const { app, deploy, pausedAt } = await install({ workspace, defer }, KINDS.DaemonSet, STEPS);
  const spec = { minAvailable: 3, selector: { matchLabels: { app: app.name } } };
  await app.apply({ ...BUDGET, metadata: { name: "keep-all" }, spec });
  await deploy("v2");
  await says(app, /keep-all/);
  expect(await app.versions()).toEqual({ v1: 3 });
  await app.delete(BUDGET, "keep-all");
  await pausedAt(1, { v1: 2, v2: 1 });
});

test.for(["StatefulSet", "CloneSet"])(
  "%s drops no request through a newer revision and a rollback",
  async (name, { workspace, defer }) => {
    const steps = [{ replicas: 1, traffic: "20%" }];
    const { app, deploy, pausedAt, ended } = await install({ workspace, defer }, KINDS[name], steps, {
      traffic: true,
    });
    await app.serving("v1");
    const load = app.load();
    await deploy("v2");
    await pausedAt(1, { v1: 2, v2: 1 });
    await deploy("v3");
    await pausedAt(1, { v1: 2, v3: 1 });
    await serves(app, "v3", 20);

    await deploy("v1");
    await ended({ v1: 3 }, false);
    expect((await app.get(SERVICE)).spec.selector).toEqual({ app: app.name });
    expect((await load.stop()).failures).toEqual([]);
  },
);

test("a newer revision of a DaemonSet waits while the stable pods could not carry the traffic", async ({
  workspace,
  defer,
}) => {
  const steps = [{ replicas: 2, traffic: "50%" }];
  const { app, deploy, pausedAt, ended } = await install({ workspace, defer }, KINDS.DaemonSet, steps, {
    traffic: true,
  });
  await app.serving("v1");
  const load = app.load();
  await deploy("v2");
  await pausedAt(1, { v1: 1, v2: 2 });
  await deploy("v3");
  await says(app, /roll back to the stable one first/);
  await serves(app, "v2", 50);
  expect(await app.versions()).toEqual({ v1: 1, v2: 2 });

  await deploy("v1");
  await ended({ v1: 3 }, false);
  await deploy("v3");
  await pausedAt(1, { v1: 1, v3: 2 });
  expect((await load.stop()).failures).toEqual([]);
});

test("a custom kind may be installed late, and scales while the controller is down", async ({
  ownCluster,
  defer,
}) => {
  const workspace = await ownCluster({ gateway: false });
  const { child } = await workspace.startController({ args: ["--filter-workload-type=false"] });
  const kind = { apiVersion: "games.example.com/v1", kind: "Arena" };
  await workspace.app.apply(rolloutOf(workspace.app, kind, STEPS));
  await workspace.app.phase("Initial");

  const { app, deploy, pausedAt, ended } = await install({ workspace, defer }, kind, STEPS);
  expect((await app.get(kind)).metadata.labels[WORKLOAD_TYPE]).toBe("statefulset");
  await deploy("v2");
  await pausedAt(1, { v1: 2, v2: 1 });
  await deploy("v1");
  await ended({ v1: 3 }, false);

  const other = app.sibling("store");
  const store = await install({ workspace: { ...workspace, app: other }, defer }, KINDS.StatefulSet, STEPS);
  await store.deploy("v2");
  await store.pausedAt(1, { v1: 2, v2: 1 });

  await child.kill("SIGKILL");
  await deploy("v1", { replicas: 4 });
  await runsReady(app, { v1: 4 });
  await store.deploy("v2", { replicas: 2 });
  await runsReady(other, { v1: 2 });
  await expect(deploy("v3")).rejects.toThrow(/custom-kinds.sluice.dev/);
  await expect(store.deploy("v3")).rejects.toThrow(/partitions.sluice.dev/);
});
