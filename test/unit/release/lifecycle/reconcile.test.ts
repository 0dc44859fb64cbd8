// The lifecycle, run for a kind that only this file knows. Its adapter is all that a new API has to write.

import { expect, test } from "vitest";
import { DEPLOYMENT, RELEASE } from "../../../../src/core/kinds.ts";
import { ownerReference, refOf } from "../../../../src/core/objects.ts";
import { notFound, Waiting } from "../../../../src/core/problem.ts";
import { USUAL_ENDINGS } from "../../../../src/engine/plan.ts";
import { deployment } from "../../../../src/playground/manifests.ts";
import { runGarbageCollector, runReplicaSets } from "../../../../src/rehearsal/cluster/controllers.ts";
import { runDeployments } from "../../../../src/rehearsal/cluster/deployments.ts";
import { livePods, runKubelet } from "../../../../src/rehearsal/cluster/pods.ts";
import { Simulation } from "../../../../src/rehearsal/cluster/simulation.ts";
import { runSluice } from "../../../../src/rehearsal/controller.ts";
import type { Adapter } from "../../../../src/release/lifecycle/adapter.ts";
import { admitUpdate } from "../../../../src/release/admission/admit.ts";
import { defaultSettings } from "../../../../src/release/environment.ts";
import { reconcileOwner } from "../../../../src/release/lifecycle/reconcile.ts";
import { endedMessage, waitingMessage } from "../../../../src/release/messages.ts";
import { requireStart } from "../../../../src/release/lifecycle/start.ts";
import { isHeld } from "../../../../src/workloads/holding/claim.ts";
import { templateHash } from "../../../../src/workloads/template.ts";

const POLICY = { apiVersion: "example.com/v1", kind: "Policy" };
const key = { namespace: "shop", name: "web" };

function releaseFor(policy, { snapshot }, interrupted?) {
  const workload = snapshot.get({ ...DEPLOYMENT, ...key });
  if (!workload) throw notFound("Deployment web", key.namespace);
  if (!isHeld(workload)) return undefined;
  const start = requireStart({ workload, mechanism: "batches", interrupted }, snapshot);
  const plan = { steps: [{ pods: { web: 1 } }], paused: false, endings: USUAL_ENDINGS };
  return {
    owner: ownerReference(policy),
    id: start.target.revision,
    starts: [start],
    plan,
    interrupted,
  } as any;
}

const ADAPTER: Adapter<any> = {
  kind: POLICY,
  finalizer: "example.com/release",
  next: (policy, context) => (policy.metadata.deletionTimestamp ? undefined : releaseFor(policy, context)),
  successor: (policy, interrupted, context) => releaseFor(policy, context, interrupted),
  direct: () => ({}),
  status: {
    running: (_policy, { release, wait }) => ({
      status: { phase: "Running", message: waitingMessage(release, wait, undefined) },
    }),
    idle: (_policy, { releases }) => ({
      status: { phase: "Idle", message: releases.slice(-1).map(endedMessage).join() },
    }),
    stalled: ({ status }, { message }) => ({ status: { ...status, message } }),
    awaited: () => undefined,
  },
};

function shop() {
  const world = new Simulation(1, templateHash);
  const { cluster } = world;
  runKubelet(world, { startMs: 2000, drainMs: 1000 });
  runDeployments(world);
  runReplicaSets(world);
  runGarbageCollector(world);
  const settings = { ...defaultSettings("sluice"), historyLimit: 2 };
  const pass = (adapter = ADAPTER, more = {}) =>
    reconcileOwner(adapter, key, {
      snapshot: cluster,
      now: world.now,
      settings,
      runScript: undefined,
      ...more,
    });
  runSluice(world, { passes: () => [pass()] });
  const act = (change: () => unknown) => {
    change();
    world.run(120_000);
  };
  const web = (version: string) => deployment({ ...key, host: "" }, { version, replicas: 4 });
  const policy = (): any => cluster.get({ ...POLICY, ...key });
  const releases = (): any[] => cluster.list(RELEASE);
  const addPolicy = () => cluster.add({ ...POLICY, metadata: key, spec: {} });
  act(() => [cluster.add(web("v1")), addPolicy()]);
  return {
    cluster,
    act,
    pass,
    policy,
    releases,
    addPolicy,
    outcomes: () => releases().map(({ status }) => status.progress.outcome),
    pods: () => livePods(world).map(({ metadata }) => metadata.labels["pod-template-hash"]),
    deploy: (version: string) =>
      act(() =>
        cluster.update({ ...DEPLOYMENT, ...key }, (draft: any) => {
          const updated = { ...draft, spec: { ...draft.spec, template: web(version).spec.template } };
          Object.assign(
            draft,
            admitUpdate({ old: structuredClone(draft), updated }, { holder: policy() }).object,
          );
        }),
      ),
    command: (commands: object) =>
      act(() =>
        cluster.update(refOf(releases().at(-1)), ({ spec }: any) => Object.assign(spec, { commands })),
      ),
  };
}

test("a held update is released, superseded by the next, promoted, and pruned", () => {
  const it = shop();
  it.deploy("v2");
  expect(it.policy().status).toMatchObject({
    phase: "Running",
    message: "Step 1 of 1: waiting for approval",
  });
  it.deploy("v3");
  it.deploy("v4");
  expect(it.outcomes()).toEqual(["Superseded", "Superseded", undefined]);
  it.command({ approve: { step: 1 } });
  expect([it.outcomes(), it.policy().status.phase]).toEqual([["Superseded", "Promoted"], "Idle"]);
  expect(it.pods()).toEqual(Array(4).fill(it.releases()[1].spec.targets[0].revision));
});

test("a deleted owner stays until its pods are stable again, and its Releases go with it", () => {
  const it = shop();
  const stable = it.pods();
  it.deploy("v2");
  expect(it.pods()).not.toEqual(stable);
  it.cluster.delete({ ...POLICY, ...key });
  expect(it.policy().metadata.finalizers).toEqual(["example.com/release"]);
  it.act(() => {});
  expect([it.policy(), it.releases(), it.pods()]).toEqual([undefined, [], stable]);
});

test("a Release that is lost is followed by one that begins as aborted", () => {
  const it = shop();
  const stable = it.pods();
  it.deploy("v2");
  const ref = refOf(it.releases()[0]);
  it.act(() => [
    it.cluster.update(ref, ({ metadata }) => delete metadata.finalizers),
    it.cluster.delete(ref),
  ]);
  expect([it.outcomes(), it.pods()]).toEqual([["Aborted"], stable]);
  expect(it.policy().status.message).toContain("the record of its release was lost");
});

test("an owner that is made again says which Release it waits for", () => {
  const it = shop();
  it.deploy("v2");
  it.cluster.update({ ...POLICY, ...key }, ({ metadata }) => delete metadata.finalizers);
  it.cluster.delete({ ...POLICY, ...key });
  it.addPolicy();
  for (const write of it.pass().record) it.cluster.apply(write);
  expect(JSON.stringify(it.pass().lazy)).toContain(
    "Waiting for Release web-policy-1 of the Policy that was deleted",
  );
});

test("a problem is shown at once, and a wait only if it lasts", () => {
  const it = shop();
  const failing = (problem: Error) =>
    it.pass({
      ...ADAPTER,
      next() {
        throw problem;
      },
    });
  expect(failing(notFound("Service web", "shop"))).toMatchObject({
    writes: [{ subresource: "status" }],
    lazy: [],
  });
  expect(failing(new Waiting("for a controller"))).toEqual({
    lazy: [expect.objectContaining({ subresource: "status" })],
  });
});

test("a refusal is shown before the refused record is tried again", () => {
  const it = shop();
  const marking = { ...ADAPTER, annotations: () => ({ seen: "yes" }) };
  const reported = it.pass(marking, { refusal: "denied by a policy" });
  expect(reported.record).toBeUndefined();
  for (const write of reported.writes) it.cluster.apply(write);
  expect(it.policy().status.message).toBe("The release cannot go on: denied by a policy");
  expect(it.pass(marking, { refusal: "denied by a policy" }).record).toHaveLength(1);
});
