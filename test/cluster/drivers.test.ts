// The contract that every driver keeps. The test plays the engine and admission, on a cluster without our
// controller, so that a driver meets the workload's own controller and nothing else.
import { afterAll, beforeAll, expect, inject, test } from "vitest";
import { DEPLOYMENT, POD, REPLICA_SET } from "../../src/core/kinds.ts";
import { controllerReference, type Kind, sameKind } from "../../src/core/objects.ts";
import { matchesSelector, type Snapshot } from "../../src/core/snapshot.ts";
import { FIELD_MANAGER } from "../../src/core/writes.ts";
import { startCluster } from "../../src/playground/cluster/cluster.ts";
import { Sandbox } from "../../src/playground/sandbox.ts";
import { isClaimed } from "../../src/workloads/holding/claim.ts";
import { driverFor } from "../../src/workloads/drivers.ts";
import { holdUpdate } from "../../src/workloads/holding/update.ts";
import { TestApp } from "../support/cluster/app.ts";
import { KINDS, manifestOf, settled } from "../support/cluster/kinds.ts";
import { runKind } from "../support/stand-ins/kruise.ts";
import { runsReady } from "../support/cluster/releases.ts";
import { eventually } from "../support/wait.ts";

const REPLICAS = 3;
const KEEP_NONE = { stable: false, updated: false, strays: false };
const CONTROLLER_REVISION = { apiVersion: "apps/v1", kind: "ControllerRevision" };

const SUBJECTS = [
  ["Deployment", "batches"],
  ["Deployment", "copy"],
  ["Deployment", "surge"],
  ["CloneSet", "surge"],
  ["CloneSet", "partition"],
  ["StatefulSet", "partition"],
  ["Advanced DaemonSet", "partition"],
  ["DaemonSet", "eviction"],
];

const release = (pods, keep = {}) => ({
  action: "release",
  amount: pods,
  pods,
  dropStrays: false,
  keep: { ...KEEP_NONE, ...keep },
});
const revert = (keep = {}) => ({ action: "revert", keep: { ...KEEP_NONE, ...keep } });

const sandbox = new Sandbox();
let client;
beforeAll(
  async () => ({ client } = await startCluster(sandbox, inject("shared").programs, { gateway: false })),
);
afterAll(() => sandbox.close());

async function bench(kind: Kind, mechanism, defer) {
  const namespace = `${kind.kind.toLowerCase()}-${mechanism}`;
  await client.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } });
  const place = { client, namespace, gatewayPort: 0, defer };
  const app = new TestApp(place);
  const driver = driverFor(kind, mechanism);
  const isDeployment = kind === DEPLOYMENT;
  const manifest = (version) => {
    const { spec, ...rest } = manifestOf(app, kind, version);
    return isDeployment ? app.deployment({ replicas: REPLICAS, template: spec.template }) : { ...rest, spec };
  };
  await runKind(place, kind);
  await app.apply(manifest("v1"), app.service());
  await runsReady(app, { v1: REPLICAS });
  const original = (await app.get(kind)).spec;
  const claimant = controllerReference(await app.get(app.service()));
  let target;

  async function look() {
    const kinds = [kind, isDeployment ? REPLICA_SET : CONTROLLER_REVISION, POD];
    const objects = (await Promise.all(kinds.map((each) => app.list(each)))).flat();
    const list = (query) =>
      objects.filter(
        (object) => sameKind(object, query) && matchesSelector(object.metadata.labels, query.selector ?? {}),
      );
    const snapshot: Snapshot = {
      list,
      get: (ref) => list(ref).find(({ metadata }) => metadata.name === ref.name),
    };
    return { snapshot, workload: snapshot.get<any>(app.ref(kind)) };
  }

  /** Writes the template as a user does, and starts a release if none is running. */
  async function deploy(version) {
    await eventually(async () => {
      const old = await app.get(kind);
      const updated = { ...old, spec: { ...old.spec, template: manifest(version).spec.template } };
      const { object } = holdUpdate({ old, updated }, app.rollout({ steps: [] }));
      expect(isClaimed(object)).toBe(true);
      await client.replace(object);
    });
    target ??= await eventually(async () => {
      const { snapshot, workload } = await look();
      const revisions = driver.revisions(workload, snapshot);
      if (!revisions) return false;
      const { latest: revision, stable: stableRevision, stableTemplate } = revisions;
      expect(driver.isAt(workload, revision)).toBe(true);
      return { ...kind, id: app.name, name: app.name, mechanism, revision, stableRevision, stableTemplate };
    });
  }

  /** Writes towards a goal until the driver rests and `done` holds. No round may break the contract. */
  async function reach(goal, done) {
    const breaches = new Set<string>();
    const result = await eventually(async () => {
      const { snapshot, workload } = await look();
      const context = { snapshot, namespace, target, releaseId: "1", claimant, owners: [claimant] };
      const observed = driver.observe(workload, context);
      const { writes, pending } = observed.converge(goal);
      const { stable, updated } = observed.state;
      const written = new Set(writes.map(({ ref }) => `${ref.kind}/${ref.name}`));
      if (written.size < writes.length) breaches.add("two writes to one object");
      if (goal.keep?.stable && stable.ready === 0) breaches.add("no ready stable pod was kept");
      if (goal.keep?.updated && updated.ready === 0) breaches.add("no ready new pod was kept");
      if (goal.action === "release" && updated.pods > goal.pods) breaches.add("more new pods than the goal");
      for (const write of writes) await client.write(write, { fieldManager: FIELD_MANAGER });
      expect(writes).toEqual([]);
      expect({ ...observed.state, pending }).toMatchObject(done);
      return observed;
    });
    expect([...breaches]).toEqual([]);
    return result;
  }

  async function handBack(version) {
    await reach({ action: "resume", complete: true }, { pending: undefined });
    await reach({ action: "clear" }, { pending: undefined });
    await runsReady(app, { [version]: REPLICAS });
    await settled(app, kind);
    const workload = await app.get(kind);
    expect(isClaimed(workload)).toBe(false);
    expect(workload.metadata.managedFields.map(({ manager }) => manager)).not.toContain(FIELD_MANAGER);
    expect(workload.spec).toMatchObject({ ...original, template: manifest(version).spec.template });
    target = undefined;
  }

  return { app, deploy, reach, handBack };
}

test.concurrent.for(SUBJECTS)(
  "%s by %s keeps the contract",
  async ([name, mechanism], { onTestFinished }) => {
    const { app, deploy, reach, handBack } = await bench(
      KINDS[name] ?? DEPLOYMENT,
      mechanism,
      onTestFinished,
    );
    const atRest = { template: "released", replicas: REPLICAS, pending: undefined };

    await deploy("v2");
    await reach(release(0), { ...atRest, stable: { ready: REPLICAS }, updated: { pods: 0 } });
    const { label, updatedPods, state } = await reach(release(1), {
      ...atRest,
      updated: { pods: 1, ready: 1 },
    });
    const stablePods = state.replacesPods ? REPLICAS - 1 : REPLICAS;
    await runsReady(app, { v1: stablePods, v2: 1 });
    const selected = async (value) =>
      (await app.pods()).filter(({ metadata }) => metadata.labels[label.key] === value);
    expect((await selected(label.updated)).map(({ metadata }) => metadata.uid)).toEqual([
      updatedPods[0]?.metadata.uid,
    ]);
    expect(await selected(label.stable)).toHaveLength(stablePods);

    // The step of the release before gives a newer revision no pod.
    await deploy("v3");
    await reach(release(1), { template: "newer" });
    expect(await app.versions()).toEqual({ v1: stablePods, v2: 1 });

    await deploy("v1");
    await reach(revert({ updated: true }), { template: "stable", updated: { ready: 1 } });
    await reach(revert(), { stable: { ready: REPLICAS }, updated: { pods: 0 }, pending: undefined });
    await handBack("v1");

    await deploy("v4");
    const all = state.replacesPods ? REPLICAS - 1 : REPLICAS;
    await reach(release(REPLICAS, { stable: true }), { updated: { ready: all } });
    await reach(release(REPLICAS), { ...atRest, updated: { ready: REPLICAS } });
    await handBack("v4");

    // An abort: the pods go back while the template is still the new one.
    await deploy("v5");
    await reach(release(1), { ...atRest, updated: { ready: 1 } });
    await reach(revert({ updated: true }), { updated: { ready: 1 } });
    await reach(revert(), { stable: { ready: REPLICAS }, updated: { pods: 0 }, pending: undefined });
    await runsReady(app, { v4: REPLICAS });
  },
);
