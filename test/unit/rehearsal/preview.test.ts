import { expect, test } from "vitest";
import { ROLLOUT } from "../../../src/core/kinds.ts";
import { preview } from "../../../src/rehearsal/preview.ts";
import { FLOCK, stageOfApi } from "../../support/manifests/other-apis.ts";
import { stageWith, type Swap, TOOLS } from "../../support/manifests/shop.ts";

function planWith(...swaps: Swap[]) {
  const { objects, findings } = stageWith(...swaps);
  expect(findings).toEqual([]);
  return preview(objects, objects.list(ROLLOUT)[0], { rollsBack: (step) => step === 1 }, TOOLS);
}

const kind = (apiVersion: string, name: string): Swap[] => [
  ["apps/v1", apiVersion],
  ["Deployment", name],
];
const UNROUTED: Swap = [/ +trafficRoutings:[^]*/g, ""];
const BATCHES = ["1+3 20%", "2+2 50%", "4+0 100%"];

test.each<[string, string[], ...Swap[]]>([
  ["batches", BATCHES],
  [
    "a canary copy",
    ["1+4 20%", "2+4 50%", "4+4 50%"],
    ["canary:", "canary:\n      enableExtraWorkloadForCanary: true"],
  ],
  ["blue-green", ["1+4 20%", "2+4 50%", "4+4 50%"], ["canary:", "blueGreen:"]],
  ["no routes", ["1+3 25%", "2+2 50%", "4+0 100%"], UNROUTED],
  ["slow pods", BATCHES, ["replicas: 4", "replicas: 4\n  minReadySeconds: 90"]],
  ["a StatefulSet", BATCHES, ...kind("apps/v1", "StatefulSet")],
  ["a DaemonSet", BATCHES, ...kind("apps/v1", "DaemonSet")],
  ["a CloneSet", BATCHES, ...kind("apps.kruise.io/v1alpha1", "CloneSet")],
  ["a CollaSet", BATCHES, ...kind("apps.kusionstack.io/v1alpha1", "CollaSet")],
  ["a kind with a WorkloadProfile", BATCHES, ...FLOCK],
])("gives the pods and traffic of each step, with %s", (_, expected, ...swaps) => {
  const { steps, finish } = planWith(...swaps);
  expect(steps.map(({ newPods, stablePods, traffic }) => `${newPods}+${stablePods} ${traffic}%`)).toEqual(
    expected,
  );
  expect(finish).toMatchObject({ newPods: 4, stablePods: 0 });
});

test("lists a step's writes in order, and those of a rollback from it", () => {
  const [first, second] = planWith().steps;
  const network = (writes) =>
    writes
      .filter(
        ({ kind, changes }) => /Service|Route/.test(kind) && changes?.[0]?.field !== "metadata.managedFields",
      )
      .map(({ verb, kind, name }) => `${verb} ${kind} ${name}`);
  expect(network(first.writes)).toEqual([
    "patch Service shop",
    "create Service shop-canary",
    "patch HTTPRoute shop",
  ]);
  expect(network(first.rollback)).toEqual([
    "patch HTTPRoute shop",
    "patch Service shop",
    "delete Service shop-canary",
  ]);
  expect(second.pauseSeconds).toBe(60);
  expect(second.writes.flatMap(({ changes = [] }) => changes)).toContainEqual({
    field: "spec.rules[0].backendRefs[1].weight",
    from: 20,
    to: 50,
  });
});

test("says where a release would stop", () => {
  expect(() => planWith(["httpRouteName: shop", "httpRouteName: web"])).toThrow(/would stop.*HTTPRoute web/);
  expect(() => planWith(["replicas: 4", "replicas: 0"])).toThrow("has 0 replicas");
  expect(() => planWith(["replicas: 4", "replicas: 5000"])).toThrow("--replicas");
});

test.each([
  ["a KusionStack Rollout", "2+4 20%, 1+3 25%, 2+2 50%, 4+0 100%", "delete StatefulSet shop-east-canary"],
  ["a RolloutRun", "1+3 25%, 4+0 100%", "patch Deployment shop"],
  ["a ScaleRun", "0+6 0%, 0+8 0%", "patch Deployment shop"],
  ["a BatchRelease", "1+3 25%, 4+0 100%", "patch Deployment shop"],
  ["a Handover", "1+3 25%, 4+0 100%", "patch Deployment shop-v2"],
  ["a Handover in place", "1+3 25%, 4+0 100%", "patch StatefulSet shop"],
])("rehearses %s", (api, expected, wayBack) => {
  const { objects, owner } = stageOfApi(api);
  const { steps, finish } = preview(objects, owner, { rollsBack: (step) => step === 1 }, TOOLS);
  const shown = steps.map(({ newPods, stablePods, traffic }) => `${newPods}+${stablePods} ${traffic}%`);
  expect(shown.join(", ")).toBe(expected);
  expect(steps[0].rollback.map(({ verb, kind, name }) => `${verb} ${kind} ${name}`)).toContain(wayBack);
  expect(finish.newPods).toBe(steps.at(-1).newPods);
});
