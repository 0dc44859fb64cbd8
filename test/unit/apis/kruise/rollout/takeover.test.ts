// The moments that a cluster test cannot stop Kruise Rollouts at. test/cluster/takeover.test.ts has the pauses.
import { expect, test } from "vitest";
import { takenOver } from "../../../../../src/apis/kruise/rollout/takeover.ts";
import { planHash } from "../../../../../src/apis/kruise/schema/plan-hash.ts";
import { MADE_FOR } from "../../../../../src/core/keys.ts";
import { POD, ROLLOUT, SERVICE } from "../../../../../src/core/kinds.ts";
import { IN_PROGRESSING } from "../../../../../src/core/kruise-keys.ts";
import { controllerReference } from "../../../../../src/core/objects.ts";
import { WAITING } from "../../../../../src/engine/progress.ts";
import { Objects } from "../../../../../src/rehearsal/cluster/memory-cluster.ts";

const STATEFUL_SET = { apiVersion: "apps/v1", kind: "StatefulSet" };
const KEY = "controller-revision-hash";
const PAUSED_AT = "2020-01-01T00:00:00Z";
const named = (name: string) => ({ namespace: "store", name, uid: name });

/** The progress that is read from a StatefulSet of 10, whose steps release 1, 3, 6 and 10 pods. */
function progressOf({ newPods, held = true, network = true, reason = "InRolling", marks, ...shown }: any) {
  const steps = [1, 3, 6, 10].map((replicas) => ({ replicas, traffic: `${10 * replicas}%` }));
  const canary = { steps, trafficRoutings: [{ service: "shop", ingress: { name: "shop" } }] };
  const rollout: any = {
    ...ROLLOUT,
    metadata: named("steps"),
    spec: { workloadRef: { ...STATEFUL_SET, name: "shop" }, strategy: { canary } },
  };
  const revisions = { stableRevision: "v1", canaryRevision: "v2", podTemplateHash: "v2" };
  rollout.status = {
    conditions: [{ type: "Progressing", status: "True", reason }],
    canaryStatus: { ...revisions, rolloutHash: planHash(rollout), lastUpdateTime: PAUSED_AT, ...shown },
  };
  const workload = {
    ...STATEFUL_SET,
    metadata: { ...named("shop"), generation: 1, annotations: held ? { [IN_PROGRESSING]: "{}" } : {} },
    spec: { replicas: 10, selector: {} },
    status: { observedGeneration: 1, currentRevision: "v1", updateRevision: "v2" },
  };
  const pods = Array.from({ length: 10 }, (_, index) => ({
    ...POD,
    metadata: {
      ...named(`shop-${index}`),
      labels: { [KEY]: index < 10 - newPods ? "v1" : "v2" },
      ownerReferences: [controllerReference(workload)],
    },
  }));
  const services = [
    { ...SERVICE, metadata: named("shop"), spec: { selector: { [KEY]: "v1" } } },
    {
      ...SERVICE,
      metadata: {
        ...named("shop-canary"),
        annotations: marks,
        ownerReferences: [controllerReference(rollout)],
      },
    },
  ];
  const snapshot = new Objects();
  for (const object of [workload, ...pods, ...(network ? services : [])])
    snapshot.put({ object, gone: false });
  return takenOver(rollout, { snapshot, settings: {}, now: 0 } as any)?.status.progress;
}

test("a timed pause keeps its start", () => {
  const progress = progressOf({ currentStepIndex: 2, currentStepState: "StepPaused", newPods: 3 });
  expect(progress).toMatchObject({
    step: 2,
    granted: { shop: 3 },
    stepState: { type: "InPlace", since: Date.parse(PAUSED_AT) },
  });
});

test.each([
  ["on the way to the next step", { currentStepIndex: 3, currentStepState: "StepUpgrade", newPods: 4 }, 30],
  ["in a jump from step 1", { currentStepIndex: 3, currentStepState: "BeforeStepUpgrade", newPods: 1 }, 10],
  [
    "at a step that leaves no old pod",
    { currentStepIndex: 4, currentStepState: "StepPaused", newPods: 10 },
    60,
  ],
])("%s, the routes keep the weight that they have", (_moment, left, weight) => {
  expect(progressOf(left)).toMatchObject({
    step: left.currentStepIndex,
    granted: { shop: left.newPods },
    routes: { value: { weight } },
  });
});

test("a plan that was edited meanwhile does its step again", () => {
  const left = { currentStepIndex: 2, currentStepState: "StepPaused", newPods: 2, rolloutHash: "other" };
  expect(progressOf(left)).toMatchObject({ step: 2, granted: { shop: 2 }, stepState: WAITING });
});

test("steps count for nothing if status does not say whose pods passed them", () => {
  const left = { currentStepIndex: 3, currentStepState: "Completed", newPods: 0, podTemplateHash: "" };
  expect(progressOf(left)).toMatchObject({ step: 1, stepState: WAITING, approval: undefined });
});

test("our own status of a record that has gone is no approval", () => {
  const left = {
    currentStepIndex: 3,
    currentStepState: "Completed",
    newPods: 0,
    marks: { [MADE_FOR]: "steps" },
  };
  expect(progressOf(left)).toMatchObject({ step: 1, granted: { shop: 0 }, approval: undefined });
});

test.each([
  ["Finalising", "Completed", "Promoted"],
  ["Cancelling", "StepPaused", "RolledBack"],
  ["InRolling", "StepPaused", "Abandoned"],
])("a clean-up in %s and %s ends as %s", (reason, currentStepState, outcome) => {
  const progress = progressOf({ reason, currentStepState, newPods: 3, held: false });
  expect(progress).toMatchObject({ outcome, canaryService: "own" });
});

test("a status that is merely behind starts nothing", () => {
  expect(
    progressOf({ currentStepState: "Completed", newPods: 10, held: false, network: false }),
  ).toBeUndefined();
});
