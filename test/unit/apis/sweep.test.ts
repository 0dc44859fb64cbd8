import { expect, test } from "vitest";
import { reconcileRollout } from "../../../src/apis/kruise/rollout/adapter.ts";
import { sweepWorkload } from "../../../src/apis/sweep.ts";
import { DETACH } from "../../../src/core/keys.ts";
import { ROLLOUT, SERVICE } from "../../../src/core/kinds.ts";
import { ROLLOUT_FINALIZER } from "../../../src/core/kruise-keys.ts";
import { refOf } from "../../../src/core/objects.ts";
import { Problem } from "../../../src/core/problem.ts";
import { isClaimed } from "../../../src/workloads/holding/claim.ts";
import { scene } from "../../support/memory/held-workload.ts";

const STATEFUL_SET = { apiVersion: "apps/v1", kind: "StatefulSet" };
const KEY = { namespace: "shop", name: "web" };
const PIN = { "controller-revision-hash": "v1" };
const LEFT_PAUSED = {
  conditions: [{ type: "Progressing", status: "True", reason: "InRolling" }],
  canaryStatus: {
    currentStepIndex: 1,
    currentStepState: "StepPaused",
    stableRevision: "v1",
    canaryRevision: "v2",
    podTemplateHash: "v2",
  },
};

/** A held StatefulSet and its Rollout, with no Release. */
function held({ status, selector = {}, finalizers = [] }: any = {}) {
  const { cluster, live, change } = scene(STATEFUL_SET, ["v1", "v1", "v2"]);
  const canary = {
    steps: [{ replicas: 1, traffic: "10%" }],
    trafficRoutings: [{ service: "web", ingress: { name: "web" } }],
  };
  cluster.add({ ...SERVICE, metadata: KEY, spec: { selector: { app: "web", ...selector } } });
  cluster.add({
    ...ROLLOUT,
    metadata: { ...KEY, finalizers: [ROLLOUT_FINALIZER, ...finalizers] },
    spec: { workloadRef: { ...STATEFUL_SET, name: "web" }, strategy: { canary } },
    status,
  });
  const environment: any = { snapshot: cluster, now: 1e6, settings: { historyLimit: 1 } };
  const carryOut = ({ record = [], writes = [] }) =>
    [...record, ...writes].forEach((write) => cluster.apply(write));
  const ref = { ...ROLLOUT, ...KEY };
  return {
    cluster,
    environment,
    claimed: () => isClaimed(live()),
    pinned: () => "controller-revision-hash" in cluster.get<any>({ ...SERVICE, ...KEY }).spec.selector,
    sweep: () => carryOut(sweepWorkload(refOf(live()), environment)),
    pass: () => {
      carryOut(reconcileRollout(KEY, environment));
      environment.now += 1000;
    },
    deleted: () => cluster.delete(ref),
    disabled: () => cluster.update<any>(ref, (draft) => (draft.spec.disabled = true)),
    detached: () => change((draft) => (draft.metadata.annotations[DETACH] = "true")),
  };
}

test.each(["deleted", "disabled"])(
  "a release of Kruise Rollouts that was %s is unpinned before its workload runs",
  (way) => {
    const it = held({ status: LEFT_PAUSED, selector: PIN });
    it[way]();
    for (let passes = 0; passes < 20 && it.claimed(); passes++) {
      it.sweep();
      expect(it.claimed()).toBe(true);
      it.pass();
      if (it.pinned()) expect(it.claimed()).toBe(true);
    }
    expect([it.claimed(), it.pinned()]).toEqual([false, false]);
  },
);

test.each(["deleted", "disabled", "detached"])(
  "a hold that was %s before its release began is handed back, with the gate off",
  (way) => {
    const it = held({ finalizers: ["example.com/slow"] });
    it[way]();
    for (let passes = 0; passes < 20; passes++) it.pass();
    expect(it.claimed()).toBe(false);
  },
);

test("a Rollout that is deleted stays until its detached workload is handed back, unless that is refused", () => {
  const [patient, refused] = [held(), held()];
  refused.environment.refusal = "forbidden";
  for (const it of [patient, refused]) {
    it.detached();
    it.deleted();
    it.pass();
  }
  expect([patient.claimed(), patient.cluster.list(ROLLOUT).length]).toEqual([false, 1]);
  expect(refused.cluster.list(ROLLOUT)).toEqual([]);

  for (let passes = 0; passes < 2; passes++) patient.pass();
  expect(patient.cluster.list(ROLLOUT)).toEqual([]);
});

test.each([true, false])("a hold whose Rollout was removed by force stays: %s, as the gate says", (gate) => {
  const it = held();
  it.environment.settings.keepPausedOnDeletion = gate;
  it.cluster.update({ ...ROLLOUT, ...KEY }, (draft) => (draft.metadata.finalizers = []));
  it.deleted();
  for (let passes = 0; passes < 3; passes++) it.sweep();
  expect(it.claimed()).toBe(gate);
});

test("a Rollout whose workload cannot be read can still be deleted", () => {
  const { cluster, environment, deleted, pass } = held();
  const get = (ref) => {
    if (ref.kind === STATEFUL_SET.kind) throw new Problem("forbidden");
    return cluster.get(ref);
  };
  environment.snapshot = { get, list: (query) => cluster.list(query) };
  deleted();
  pass();
  expect(cluster.list(ROLLOUT)).toEqual([]);
});
