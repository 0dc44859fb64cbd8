import { CRD, RELEASE, WORKLOAD_PROFILE } from "../../src/core/kinds.ts";
import { refOf } from "../../src/core/objects.ts";
import { startController } from "../../src/playground/cluster/controller.ts";
import { installCrds } from "../../src/playground/cluster/crds.ts";
import { readManifests } from "../../src/tools/manifests/read.ts";
import { loginAs } from "../support/cluster/accounts.ts";
import { eventually, expect, type OwnCluster, test } from "../support/cluster/fixtures.ts";
import { rolloutOf, settled } from "../support/cluster/kinds.ts";
import { awaitsApproval, labelled, policy, releaseIs, untouched } from "../support/cluster/policies.ts";
import { runModel } from "../support/stand-ins/kruise.ts";
import {
  COLLA_SET,
  collaSet,
  collaSetCrd,
  disguisedModel,
  runKuperator,
} from "../support/stand-ins/kuperator.ts";
import { command, NO_DRAIN, runs, says } from "../support/cluster/releases.ts";

const FLOCK = { apiVersion: "example.com/v1", kind: "Flock" };
const RBAC = "rbac.authorization.k8s.io";
const STEPS = [{ replicas: 1 }, { replicas: 2 }];

const example = async (name: string) =>
  (await readManifests([`examples/profile/${name}.yaml`])).map(({ object }): any => object);
const partitionOf = async (app) =>
  (await app.get(COLLA_SET)).spec.updateStrategy?.rollingUpdate?.byPartition?.partition;

async function covered(app, workload, rollout) {
  await app.apply(workload, rollout);
  await runs(app, { v1: 3 });
  await app.phase("Healthy");
}

async function releaseCollaSet(app, partitions: number[]) {
  await covered(app, collaSet(app, "v1"), rolloutOf(app, COLLA_SET, STEPS));
  await app.apply(collaSet(app, "v2"));
  for (const [index, partition] of partitions.entries()) {
    await app.step(index + 1);
    expect([await app.versions(), await partitionOf(app)]).toEqual([
      { v1: 2 - index, v2: index + 1 },
      partition,
    ]);
    await app.approve();
  }
  await runs(app, { v2: 3 });
  await app.phase("Healthy");
  expect(await partitionOf(app)).toBeUndefined();
  await settled(app, COLLA_SET);
}

test("a CollaSet is released by a partition of old pods, and aborted", async ({ workspace, app, defer }) => {
  await runKuperator({ ...workspace, defer });
  await releaseCollaSet(app, [2, 1]);
  await app.apply(collaSet(app, "v3"));
  await runs(app, { v2: 2, v3: 1 });
  await command(app, { abort: {} });
  await runs(app, { v2: 3 });
});

test("a CollaSet is found by its policy's label, though its kind is not always watched", async ({
  workspace,
  app,
  defer,
}) => {
  await runKuperator({ ...workspace, defer });
  await app.apply(policy({ steps: [{ pods: 1, approval: true }] }), labelled(collaSet(app, "v1")));
  await runs(app, { v1: 3 });
  await app.apply(labelled(collaSet(app, "v2")));
  await awaitsApproval(app, 1);
  expect(await app.versions()).toEqual({ v1: 2, v2: 1 });
  await command(app, { approve: { step: 1 } });
  await runs(app, { v2: 3 });
  await untouched(app, [app.name], [COLLA_SET]);
});

test("a CollaSet's canary is a copy with the patch in its selector and template", async ({
  workspace,
  app,
  defer,
}) => {
  await runKuperator({ ...workspace, defer });
  const rollout = rolloutOf(app, COLLA_SET, [{ replicas: 1 }]);
  Object.assign(rollout.spec.strategy.canary, {
    enableExtraWorkloadForCanary: true,
    patchPodTemplateMetadata: { labels: { track: "canary" }, annotations: { note: "new" } },
  });
  const scaleStrategy = { context: "pool", podToDelete: ["gone"] };
  await covered(app, collaSet(app, "v1", { scaleStrategy }), rollout);
  await app.apply(collaSet(app, "v2", { scaleStrategy }));
  await app.step(1);
  expect(await app.versions()).toEqual({ v1: 3, v2: 1 });
  const { spec } = await app.get(COLLA_SET, "shop-canary");
  expect(spec).toMatchObject({
    selector: { matchLabels: { app: "shop", track: "canary" } },
    template: { metadata: { labels: { track: "canary" }, annotations: { note: "new" } } },
  });
  expect([spec.scaleStrategy, spec.updateStrategy]).toEqual([{ context: "pool" }, undefined]);
  await app.approve();
  await eventually(async () => expect(await app.find(COLLA_SET, "shop-canary")).toBeUndefined());
  await eventually(async () => expect((await app.get(COLLA_SET)).status.updatedReplicas).toBe(3));
});

/** A kubeconfig for the example's service account, which may do anything but in the example's group. */
async function restrictedLogin(cluster: OwnCluster) {
  const { client } = cluster;
  const account = { kind: "ServiceAccount", name: "sluice", namespace: "kruise-rollout" };
  const { groups } = await client.request<any>("GET", "/apis");
  const apiGroups = [
    "",
    "sluice.dev",
    "rollouts.kruise.io",
    "apps.kusionstack.io",
    ...groups.map(({ name }) => name),
  ];
  const metadata = { name: "sluice" };
  const role = {
    apiVersion: `${RBAC}/v1`,
    kind: "ClusterRole",
    metadata,
    rules: [{ apiGroups, resources: ["*"], verbs: ["*"] }],
  };
  const roleRef = { apiGroup: RBAC, kind: role.kind, ...metadata };
  for (const object of [
    { apiVersion: "v1", kind: "Namespace", metadata: { name: account.namespace } },
    { apiVersion: "v1", kind: account.kind, metadata: { ...metadata, namespace: account.namespace } },
    role,
    { apiVersion: `${RBAC}/v1`, kind: "ClusterRoleBinding", metadata, roleRef, subjects: [account] },
  ])
    await client.apply(object);
  return loginAs(cluster, account.namespace, account.name);
}

async function teachFlocks({ client, app, namespace }: OwnCluster, defer) {
  const [profile] = await example("profile");
  const ready = (status: string, message: string) =>
    eventually(async () =>
      expect((await client.get<any>(refOf(profile))).status.conditions).toMatchObject([
        { status, message: expect.stringContaining(message) },
      ]),
    );
  const flock = (version: string, upgrade?: object) => {
    const { metadata, spec } = app.deployment({ version, podAnnotations: NO_DRAIN });
    return { ...FLOCK, metadata, spec: { size: 3, members: spec.selector, pod: spec.template, upgrade } };
  };
  const rollout = rolloutOf(app, FLOCK, STEPS);
  await expect(app.apply(rollout)).rejects.toThrow("add a WorkloadProfile");

  await client.apply({
    ...profile,
    spec: { ...profile.spec, replicas: "spec.replicas", template: "spec.size" },
  });
  await ready("False", "There is no CRD flocks.example.com");
  await installCrds(client, await example("crd"));
  await ready(
    "False",
    "spec.replicas: a Flock has no field spec.replicas; spec.template: spec.size is of type integer",
  );
  await client.apply(profile);
  await ready("False", "Sluice may not get, list, watch, patch flocks.example.com");
  for (const object of await example("rbac")) await client.apply(object);
  await ready("True", "can be released in steps");

  const model = disguisedModel({
    read: ({ size, pod, upgrade }) => ({
      replicas: size,
      template: pod,
      partition: Math.max(0, size - (upgrade?.upTo ?? size)),
    }),
    status: (status) => ({
      seen: status.observedGeneration,
      size: status.replicas,
      upgraded: status.updatedReplicas,
      edition: status.updateRevision,
    }),
  });
  runModel({ client, namespace, defer }, FLOCK, model);
  await covered(app, flock("v1"), rollout);
  await app.apply(flock("v2"));
  await app.step(1);
  expect(await app.versions()).toEqual({ v1: 2, v2: 1 });

  // A policy's label does as well as a Rollout.
  const other = app.sibling("other");
  const otherFlock = (version: string) => {
    const { metadata, spec } = other.deployment({ version, podAnnotations: NO_DRAIN });
    return labelled({ ...FLOCK, metadata, spec: { size: 3, members: spec.selector, pod: spec.template } });
  };
  await other.apply(policy({ steps: [{ pods: 1, approval: true }] }), otherFlock("v1"));
  await runs(other, { v1: 3 });
  await other.apply(otherFlock("v2"));
  await awaitsApproval(other, 1);
  expect(await other.versions()).toEqual({ v1: 2, v2: 1 });
  await other.patch(RELEASE, { spec: { commands: { approve: { step: 1 } } } }, { name: "other-flock-1" });
  await releaseIs(other, { phase: "Promoted" });

  // Admission guards the profile's own fields, and keeps the wish for the end.
  expect((await app.patch(FLOCK, { spec: { upgrade: { upTo: 7 } } })).spec.upgrade).toEqual({ upTo: 1 });
  await client.delete(refOf(profile));
  await ready("True", "stays until the releases of its kind have ended");
  await command(app, { promote: {} });
  await runs(app, { v2: 3 });
  await eventually(async () => expect((await client.list(WORKLOAD_PROFILE)).items).toEqual([]));
  expect((await app.get(FLOCK)).spec.upgrade).toEqual({ upTo: 7 });
}

async function oldKuperator(cluster: OwnCluster, defer) {
  const { client } = cluster;
  const workspace = await cluster.workspace();
  const { app } = workspace;
  await runKuperator({ ...workspace, defer }, "newPods");
  await releaseCollaSet(app, [1, 2]);

  const silent = collaSetCrd("A partition.");
  await client.apply(silent);
  await expect(app.apply(collaSet(app, "v3"))).rejects.toThrow(
    "does not say what a CollaSet's partition counts",
  );
  await says(app, /does not say what/);
  const annotations = { "sluice.dev/partition-counts": "newPods" };
  await client.patch(
    { ...CRD, name: silent.metadata.name },
    { metadata: { annotations } },
    { type: "merge" },
  );
  await app.apply(collaSet(app, "v3"));
  await runs(app, { v2: 2, v3: 1 });
  await app.phase("Progressing");
}

test("a running controller learns a kind from the example, and an old Kuperator's partition", async ({
  ownCluster,
  shared,
  defer,
}) => {
  const cluster = await ownCluster({ gateway: false });
  const kubeconfig = await restrictedLogin(cluster);
  await startController(cluster.sandbox, {
    bundle: shared.bundle,
    kubeconfig,
    logFile: `${shared.logFolder}/profiles.log`,
  });
  await Promise.all([teachFlocks(cluster, defer), oldKuperator(cluster, defer)]);
});
