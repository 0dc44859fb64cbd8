// Admission on its own. The test holds the lease, so the controller is a standby that only serves webhooks,
// and each case puts the marks of a release on its objects as the controller would.
import { afterAll, beforeAll, describe, expect, inject, test } from "vitest";
import { DETACH, PINNED } from "../../src/core/keys.ts";
import { DEPLOYMENT, ROLLOUT, SERVICE } from "../../src/core/kinds.ts";
import * as keys from "../../src/core/kruise-keys.ts";
import { FIELD_MANAGER } from "../../src/core/writes.ts";
import { startCluster } from "../../src/playground/cluster/cluster.ts";
import { Sandbox } from "../../src/playground/sandbox.ts";
import { TestApp } from "../support/cluster/app.ts";
import { command } from "../support/cluster/commands.ts";
import { labelled } from "../support/cluster/policies.ts";
import { replace } from "../support/cluster/replace.ts";
import { startStandby, TEST_LEASE } from "../support/cluster/standby.ts";
import { eventually } from "../support/wait.ts";

const { programs, bundle } = inject("shared");
const sandbox = new Sandbox();
let cluster;
let controller;

beforeAll(async () => {
  cluster = await startCluster(sandbox, programs, { gateway: false });
  await cluster.client.create(TEST_LEASE);
  controller = await startStandby(sandbox, cluster, bundle);
});
afterAll(() => sandbox.close());

const HELD = { [keys.IN_PROGRESSING]: '{"rolloutName":"shop"}' };
const LIMITS = { maxUnavailable: 0, maxSurge: "25%" };
const BATCHES = { rollingStyle: "Partition", rollingUpdate: LIMITS, partition: 0 };
const by =
  (...args) =>
  (kubectl, object) =>
    kubectl.run([...args, "-f", "-"], object);
const dryReplace = (kubectl, object) => replace(kubectl, object, { dryRun: true });
const WRITERS = {
  "client-side apply": by("apply"),
  "forced server-side apply": by("apply", "--server-side", "--force-conflicts"),
  replace,
};
const batchesOf = ({ metadata }) => JSON.parse(metadata.annotations[keys.DEPLOYMENT_STRATEGY]);

let namespaces = 0;

async function emptyNamespace() {
  const { client, kubeconfigs } = cluster;
  const namespace = `case-${++namespaces}`;
  await client.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } });
  const app = new TestApp({ client, namespace, gatewayPort: 0, defer() {} });
  return { app, kubectl: command(programs.kubectl, kubeconfigs.admin, namespace) };
}

/** A Deployment on v1 with a Rollout, first written the way that the case goes on to write it. */
async function managed(writer = by("apply")) {
  const { client } = cluster;
  const { app, kubectl } = await emptyNamespace();
  const write = async (object, send = writer) => {
    const outcome = await send(kubectl, object);
    expect(outcome.code, outcome.stderr).toBe(0);
    return outcome;
  };
  const create = (object) => write(object, writer === replace ? by("create") : writer);
  const asSluice = (kind, patch) =>
    client.patch(app.ref(kind), patch, { type: "merge", fieldManager: FIELD_MANAGER });

  await create(app.deployment());
  const rollout = app.rollout({ steps: [{ replicas: 1 }] });
  await app.apply(rollout);
  await asSluice(DEPLOYMENT, { metadata: { labels: { [keys.WORKLOAD_TYPE]: "deployment" } } });
  await app.available();

  const claimBatches = () =>
    asSluice(DEPLOYMENT, {
      metadata: {
        annotations: {
          [keys.DEPLOYMENT_STRATEGY]: JSON.stringify(BATCHES),
          // Kubernetes sets this once the new ReplicaSet exists.
          "deployment.kubernetes.io/revision": "2",
        },
      },
      spec: { strategy: { type: "Recreate", rollingUpdate: null } },
    });
  const pin = async () => {
    await create(app.service());
    return asSluice(SERVICE, {
      metadata: { labels: { [PINNED]: "hash" } },
      spec: { selector: { hash: "v1" } },
    });
  };
  return { app, kubectl, write, asSluice, claimBatches, pin, rollout };
}

describe.sequential("with the webhooks up", () => {
  test.concurrent.for(Object.entries(WRITERS))(
    "%s is held, and cannot undo a release",
    async ([, writer]) => {
      const { app, write, claimBatches, pin } = await managed(writer);
      await write(app.deployment({ version: "v2" }));
      expect(await app.get(DEPLOYMENT)).toMatchObject({
        metadata: { labels: { [keys.WORKLOAD_TYPE]: "deployment" }, annotations: HELD },
        spec: { paused: true },
      });

      expect(batchesOf(await claimBatches())).toEqual(BATCHES);
      const rewrite = async (options) => {
        await write(app.deployment({ version: "v2", ...options }));
        const deployment = await app.get(DEPLOYMENT);
        expect(deployment.metadata.annotations).toMatchObject(HELD);
        expect([deployment.spec.paused, deployment.spec.strategy]).toEqual([true, { type: "Recreate" }]);
        return batchesOf(deployment);
      };
      expect(await rewrite({ strategy: { type: "Recreate" } })).toEqual({
        ...BATCHES,
        rollingUpdate: undefined,
      });
      expect(await rewrite({ paused: false })).toEqual(BATCHES);
      const rollingUpdate = { maxUnavailable: 1, maxSurge: 2 };
      const v3 = { version: "v3", strategy: { type: "RollingUpdate", rollingUpdate } };
      expect(await rewrite(v3)).toEqual({ ...BATCHES, rollingUpdate, paused: true });
      expect(await app.versions()).toEqual({ v1: 4 });

      await pin();
      await write(app.service());
      const service = await app.get(SERVICE);
      expect([service.metadata.labels, service.spec.selector]).toEqual([
        { [PINNED]: "hash" },
        { app: "shop", hash: "v1" },
      ]);
    },
  );

  test.concurrent.for(["before", "after"])(
    "an update straight after creation is held, with the Rollout made %s the workload",
    async (order) => {
      const { app } = await emptyNamespace();
      const objects = [app.rollout({ steps: [{ replicas: 1 }] }), app.deployment({ replicas: 1 })];
      await app.apply(...(order === "before" ? objects : objects.toReversed()));
      await app.setVersion("v2");
      expect(await app.get(DEPLOYMENT)).toMatchObject({
        metadata: { labels: { [keys.WORKLOAD_TYPE]: "deployment" }, annotations: HELD },
        spec: { paused: true },
      });
    },
  );

  test.concurrent("a workload is labelled as it is created, if it has a Rollout", async () => {
    const { app } = await emptyNamespace();
    await app.apply(app.rollout({ steps: [{ replicas: 1 }] }));
    const labelsOf = async (each) =>
      (await cluster.client.create(each.deployment(), { dryRun: true })).metadata.labels ?? {};
    await eventually(async () => expect(await labelsOf(app)).toHaveProperty([keys.WORKLOAD_TYPE]));
    expect(await labelsOf(app.sibling("other"))).not.toHaveProperty([keys.WORKLOAD_TYPE]);
  });

  test.concurrent("our name as field manager gives an editor no rights", async () => {
    const { app, kubectl } = await managed();
    await app.setVersion("v2");
    await kubectl("create", "role", "editor", "--verb=get,patch", "--resource=deployments");
    await kubectl("create", "rolebinding", "editor", "--role=editor", "--user=editor");
    const unpause = ["patch", "deployment/shop", "--patch", '{"spec":{"paused":false}}'];
    await eventually(() => kubectl(...unpause, "--as=editor", `--field-manager=${FIELD_MANAGER}`));
    expect((await app.get(DEPLOYMENT)).spec.paused).toBe(true);
  });

  test.concurrent("a restart is held, and our own writes are let through", async () => {
    const { app, kubectl, asSluice, claimBatches, pin } = await managed();
    await kubectl("rollout", "restart", "deployment/shop");
    await kubectl("rollout", "resume", "deployment/shop");
    expect((await app.get(DEPLOYMENT)).spec.paused).toBe(true);

    await claimBatches();
    const spec = { paused: null, strategy: { type: "RollingUpdate" } };
    expect((await asSluice(DEPLOYMENT, { spec })).spec.paused).toBeUndefined();
    await pin();
    expect((await asSluice(SERVICE, { spec: { selector: { hash: null } } })).spec.selector).toEqual({
      app: "shop",
    });
  });

  test.concurrent("blue-green keeps its settings, and saves the user's", async () => {
    const { app, write, asSluice } = await managed();
    await write(app.deployment({ version: "v2" }));
    const originals = { ...LIMITS, progressDeadlineSeconds: 600 };
    const { spec } = await asSluice(DEPLOYMENT, {
      metadata: { annotations: { [keys.ORIGINAL_DEPLOYMENT_STRATEGY]: JSON.stringify(originals) } },
      spec: {
        paused: false,
        minReadySeconds: 2147483646,
        progressDeadlineSeconds: 2147483647,
        strategy: { rollingUpdate: { maxSurge: 1 } },
      },
    });
    await write(app.deployment({ version: "v2", minReadySeconds: 7 }), replace);
    const after = await app.get(DEPLOYMENT);
    expect(after.spec).toEqual(spec);
    const saved = JSON.parse(after.metadata.annotations[keys.ORIGINAL_DEPLOYMENT_STRATEGY]);
    expect(saved).toEqual({ ...originals, minReadySeconds: 7 });
  });

  test.concurrent("each exemption comes with a warning, and a replace keeps the label", async () => {
    const { app, write } = await managed();
    const skipped = async (options, annotations) => {
      const deployment = app.deployment({ version: "v2", ...options });
      deployment.metadata.annotations = annotations;
      const { stdout, stderr } = await write(deployment, dryReplace);
      expect(JSON.parse(stdout).spec.paused).toBeUndefined();
      return stderr;
    };
    expect(await skipped({ replicas: 0 }, {})).toContain(
      "skips its steps for this update: the Deployment has 0 replicas",
    );
    expect(await skipped({}, { [DETACH]: "true" })).toContain(`has the annotation ${DETACH}`);

    await write(app.deployment(), replace);
    expect((await app.get(DEPLOYMENT)).metadata.labels).toEqual({ [keys.WORKLOAD_TYPE]: "deployment" });
  });

  test.concurrent("Rollouts are validated in both versions, and deleting a running one warns", async () => {
    const { app, kubectl, rollout } = await managed();
    const refusal = async (object) => (await kubectl.run(["apply", "-f", "-"], object)).stderr;
    expect(await refusal(app.rollout({ steps: [{ replicas: 0 }] }))).toContain(
      "spec.strategy.canary.steps[0].replicas: ",
    );

    const alpha = {
      apiVersion: "rollouts.kruise.io/v1alpha1",
      kind: "Rollout",
      metadata: { name: "twin" },
      spec: {
        objectRef: { workloadRef: rollout.spec.workloadRef },
        strategy: { canary: { steps: [{ weight: 20 }] } },
      },
    };
    await eventually(async () => {
      const { stderr } = await kubectl.run(["create", "--dry-run=server", "-f", "-"], alpha);
      expect(stderr).toContain("spec.objectRef.workloadRef: ");
    });

    const patch = JSON.stringify({ spec: { strategy: { paused: true } } });
    await kubectl("patch", "rollouts.v1alpha1.rollouts.kruise.io", "shop", "--type=merge", "--patch", patch);
    expect((await app.get(ROLLOUT)).spec).toMatchObject({
      strategy: { ...rollout.spec.strategy, paused: true },
    });

    await app.patch(ROLLOUT, { status: { phase: "Progressing" } }, { subresource: "status" });
    const deletion = await kubectl.run(["delete", "rollout", "shop"]);
    expect(deletion).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("aborts its running release"),
    });
  });
});

test.sequential("with the controller gone, scaling works, nothing spreads, and the way out is real", async () => {
  const [idle, running] = await Promise.all([managed(), managed()]);
  const { app, kubectl } = running;
  await running.write(app.deployment({ version: "v2" }));
  await running.claimBatches();
  await running.pin();
  await app.patch(ROLLOUT, { status: { phase: "Progressing" } }, { subresource: "status" });
  await controller.child.kill("SIGKILL");

  await idle.write(idle.app.deployment({ replicas: 5 }));
  const scaled = idle.app.deployment({ replicas: 6 });
  // Without its label, the next template would pass unseen.
  expect((await dryReplace(idle.kubectl, scaled)).stderr).toContain("failed calling webhook");
  scaled.metadata.labels = { [keys.WORKLOAD_TYPE]: "deployment" };
  await idle.write(scaled, dryReplace);
  await idle.write(idle.app.sibling("unmanaged").deployment());
  await idle.write(idle.app.sibling("unmanaged").deployment({ version: "v2" }));
  await expect(idle.app.setVersion("v2")).rejects.toThrow("failed calling webhook");
  const underPolicy = idle.app.sibling("labelled");
  await idle.write(labelled(underPolicy.deployment()));
  await idle.write(labelled(underPolicy.deployment({ replicas: 2 })));
  await expect(underPolicy.setVersion("v2")).rejects.toThrow("failed calling webhook");
  await idle.write(underPolicy.deployment({ version: "v2" }));
  await kubectl("scale", "deployment/shop", "--replicas=5");
  await app.patch(DEPLOYMENT, { metadata: { labels: { team: "a" } }, spec: { replicas: 4 } });
  await app.patch(SERVICE, { metadata: { labels: { team: "a" } } });
  await app.patch(ROLLOUT, { metadata: { labels: { team: "a" } } });
  await kubectl("delete", "rollout", "shop");

  const detached = { metadata: { annotations: { [DETACH]: "true" } } };
  const refusal = "Sluice is releasing this Deployment in batches";
  await expect(app.patch(DEPLOYMENT, { ...detached, spec: { paused: false } })).rejects.toThrow(refusal);
  await app.patch(SERVICE, { ...detached, spec: { selector: { hash: null } } });

  await kubectl("delete", "mutatingwebhookconfigurations", "--all");
  const message = await eventually(async () => {
    const { stderr } = await kubectl.run(["rollout", "resume", "deployment/shop"]);
    expect(stderr).toContain(refusal);
    return stderr;
  });
  await expect(app.patch(DEPLOYMENT, { spec: { strategy: { type: "RollingUpdate" } } })).rejects.toThrow(
    refusal,
  );
  await expect(kubectl("annotate", "deployment/shop", `${keys.IN_PROGRESSING}-`)).rejects.toThrow(refusal);

  const [, args, patch] = /run: kubectl (.*) '(.*)'/.exec(message);
  await kubectl(...args.split(" "), patch);
  let fewest = Infinity;
  await eventually(
    async () => {
      const ready = await app.versions({ ready: true });
      fewest = Math.min(fewest, (ready.v1 ?? 0) + (ready.v2 ?? 0));
      expect(ready).toEqual({ v2: 4 });
    },
    { interval: 25 },
  );
  expect(fewest).toBe(4);
  expect((await app.get(DEPLOYMENT)).spec.strategy).toEqual({ type: "RollingUpdate", rollingUpdate: LIMITS });
});
