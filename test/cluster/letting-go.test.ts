// Deleting or disabling something is no approval.
import { UNAPPROVED } from "../../src/core/keys.ts";
import { POD, RELEASE, ROLLOUT, ROLLOUT_GUARD } from "../../src/core/kinds.ts";
import { consistently, eventually, expect, test } from "../support/cluster/fixtures.ts";
import { KINDS, manifestOf, rolloutOf } from "../support/cluster/kinds.ts";
import { EVERY_STYLE, pausedRelease } from "../support/cluster/paused-release.ts";
import { command, runsReady, says, statusIs } from "../support/cluster/releases.ts";

const FORGETTING = JSON.stringify({ status: { currentRevision: null } });

test.for(EVERY_STYLE)(
  "%s: a pruned Rollout leaves its template held, and a fix goes through",
  async (style, { app, kubectl }) => {
    const it = await pausedRelease(app, style);
    await it.deleteRollout();
    await it.staysOnStable();

    await app.apply(it.manifest("v2"));
    await it.staysOnStable();
    await eventually(async () => expect(await kubectl("events")).toMatch(/LeftHeld.*apply another template/));

    await app.apply(it.manifest("v3"));
    await runsReady(app, { v3: 3 });
    expect((await app.get(it.kind)).metadata.annotations ?? {}).not.toHaveProperty([UNAPPROVED]);
  },
);

test("a Rollout that is made again takes up the held template only on a retry", async ({ app }) => {
  const it = await pausedRelease(app, "partition");
  await it.deleteRollout();
  await app.apply(it.rollout);
  await says(app, /Aborted \(its Rollout was deleted\): waiting for a retry/);
  await it.staysOnStable();
  await command(app, { retry: {} });
  await it.paused();
});

test.for([
  ["canary", "deleted", /its Release was deleted/],
  ["StatefulSet", "deleted", /has its stable template back \(its Release was deleted\)/],
  ["partition", "removed by force", /the record of its release was lost/],
  ["blueGreen", "removed by force", /the record of its release was lost/],
] as const)("%s: a running Release that is %s releases nothing", async ([style, way, message], { app }) => {
  const it = await pausedRelease(app, style);
  const name = "shop-1";
  if (way === "removed by force") {
    await eventually(async () => {
      const { metadata } = await app.patch(RELEASE, { metadata: { finalizers: null } }, { name });
      expect(metadata.finalizers).toBeUndefined();
      // The controller puts its finalizer back, which would make this an ordinary deletion.
      await app.delete(RELEASE, name, { resourceVersion: metadata.resourceVersion });
    });
  } else await app.delete(RELEASE, name);
  await it.staysOnStable();
  await says(app, message);
  expect((await app.list(RELEASE)).map(({ status }) => status.progress.outcome)).not.toContain("Promoted");
});

test("disabling finishes a release only once its guards allow, and can be taken back", async ({ app }) => {
  const it = await pausedRelease(app, "partition");
  const freeze = { from: "2020-01-01T00:00:00Z", to: "2100-01-01T00:00:00Z", reason: "sale" };
  const guard = (spec) => ({
    ...ROLLOUT_GUARD,
    metadata: { name: "shop" },
    spec: { rollouts: ["shop"], ...spec },
  });
  const stays = () =>
    consistently(async () => expect(await app.versions()).toEqual(it.atStep), { duration: 1500 });
  await app.apply(guard({ schedule: { freezes: [freeze] } }));
  await says(app, /frozen/);

  await app.patch(ROLLOUT, { spec: { disabled: true } });
  await app.phase("Disabling");
  await stays();
  await app.patch(ROLLOUT, { spec: { disabled: false } });
  await app.phase("Progressing");
  await app.apply(guard({}));
  await says(app, /waiting for approval$/);
  await stays();

  await app.patch(ROLLOUT, { spec: { disabled: true } });
  await app.phase("Disabled");
  await runsReady(app, { v2: 3 });
});

test.for(["StatefulSet", "partition"] as const)(
  "%s: a workload that is made again around its pods keeps its step, and then its rejection",
  async (style, { app, kubectl }) => {
    const it = await pausedRelease(app, style);
    const makeAgain = async () => {
      await kubectl("delete", it.kind.kind, "shop", "--cascade=orphan");
      await says(app, /waits for it to be made again/);
      await app.apply(it.manifest("v2"));
    };
    const uids = async () => new Set((await app.pods()).map(({ metadata }) => metadata.uid));
    const before = await uids();
    await makeAgain();
    await says(app, /Step 1 of 2: waiting for approval/);
    await consistently(async () => expect(await uids()).toEqual(before), { duration: 1500 });

    const stable = (await app.pods()).find(({ spec }) => spec?.containers[0].image === "shop:v1");
    await app.delete(POD, stable?.metadata.name);
    await eventually(async () => expect(await uids()).not.toContain(stable?.metadata.uid));
    await it.paused();

    await command(app, { abort: {} });
    await it.staysOnStable();
    await kubectl("delete", it.kind.kind, "shop", "--cascade=orphan");
    await app.apply(it.manifest("v2"));
    await it.staysOnStable();
  },
);

test.for(["canary", "StatefulSet", "DaemonSet"] as const)(
  "%s: a workload that is deleted with its pods and applied again starts on the stable template",
  async (style, { app }) => {
    const it = await pausedRelease(app, style);
    await app.delete(it.kind);
    await runsReady(app, {});
    await app.phase("Initial");
    await app.apply(it.manifest("v2"));
    await it.staysOnStable();

    await app.apply(it.manifest("v2"));
    await it.staysOnStable();
    await app.apply(it.manifest("v3"));
    await app.step(1);
  },
);

test("an update of a StatefulSet that is made again around its pods is held", async ({ app, kubectl }) => {
  const it = await pausedRelease(app, "StatefulSet");
  await app.apply(it.manifest("v1"));
  await it.staysOnStable();
  await app.phase("Healthy");
  await kubectl("delete", "statefulset", "shop", "--cascade=orphan");
  await app.apply(it.manifest("v2"));
  await it.paused();
});

test("a StatefulSet that is made again, larger and updated, before any release gets the template of its pods", async ({
  app,
  kubectl,
}) => {
  const larger = manifestOf(app, KINDS.StatefulSet, "v2", { spec: { replicas: 4 } });
  await app.apply(
    manifestOf(app, KINDS.StatefulSet, "v1"),
    rolloutOf(app, KINDS.StatefulSet, [{ replicas: 1 }]),
  );
  await runsReady(app, { v1: 3 });
  await app.phase("Healthy");
  await kubectl("delete", "statefulset", "shop", "--cascade=orphan");
  await app.apply(larger);
  await runsReady(app, { v1: 4 });
  await says(app, /has its stable template back/);

  await app.apply(larger);
  await app.step(1);
  await runsReady(app, { v1: 3, v2: 1 });
});

test("a StatefulSet that is left held gets its stable template once its controller forgets that revision", async ({
  app,
  kubectl,
}) => {
  const it = await pausedRelease(app, "StatefulSet");
  await it.deleteRollout();
  await it.staysOnStable();
  await app.apply(it.manifest("v2"));
  await eventually(async () => expect(await kubectl("events")).toMatch(/LeftHeld/));
  await kubectl("patch", "statefulset", "shop", "--subresource=status", "--type=merge", "-p", FORGETTING);
  await eventually(async () =>
    expect((await app.get<any>(it.kind)).spec.template.spec.containers[0].image).toBe("shop:v1"),
  );
  await it.staysOnStable();
});

test.for(["partition", "StatefulSet", "DaemonSet"] as const)(
  "%s: a revision that has every pod does not become the stable one by being superseded",
  async (style, { app }) => {
    const it = await pausedRelease(app, style);
    it.rollout.spec.strategy.canary.steps[1].replicas = 3;
    await app.apply(it.rollout);
    // An approval counts only once status shows the edit.
    await statusIs(app, ROLLOUT, { observedGeneration: (await app.get(ROLLOUT)).metadata.generation });
    await it.paused();
    await app.approve();
    await app.step(2);
    await runsReady(app, { v2: 3 });

    await app.apply(it.manifest("v3"));
    if (style === "DaemonSet") await says(app, /roll back to the stable one first/);
    else await runsReady(app, { v1: 2, v3: 1 });
    await command(app, { abort: {} });
    await it.staysOnStable();
  },
);
