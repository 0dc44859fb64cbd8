import { expect, test } from "vitest";
import { planOf, type Shape } from "../../../../../src/apis/sluice/policy/plan.ts";

const matches = [{ headers: [{ name: "x-canary", value: "yes", type: "Exact" as const }] }];

/** Each step as its pods, and then its split if it has one. */
function goals(steps, shape: Partial<Shape> = {}) {
  const plan = planOf({ steps }, { id: "web", style: "Canary", replicas: 10, hasRoute: true, ...shape });
  return plan.steps.map(({ pods, split }) => (split ? [pods.web, split] : pods.web));
}

test("pods follow traffic unless given, and a step that only waits keeps what there is", () => {
  const steps = [
    { matches },
    { traffic: "25%" },
    { traffic: "50%", pods: 6 },
    { pause: "1m" },
    { pods: "80%" },
  ];
  expect(goals(steps)).toEqual([
    [1, { matches }],
    ["25%", { weight: 25 }],
    [6, { weight: 50 }],
    [6, { weight: 50 }],
    "80%",
  ]);
});

test("with nothing to split by, traffic is a share of the pods, and testers alone get none", () => {
  const steps = [{ matches, pods: 2 }, { traffic: "0%", pods: "100%" }, { traffic: "25%" }];
  expect(goals(steps, { hasRoute: false })).toEqual([0, 0, "25%"]);
  expect(goals(steps, { style: "Partition", replicas: 1 })).toEqual([0, 0, ["25%", { weight: 25 }]]);
});

test("with no route, a step gets the fewer of its pods and its share", () => {
  const steps = [
    { traffic: "50%", pods: 1 },
    { traffic: "20%", pods: "100%" },
    { traffic: "30%", pods: 8 },
  ];
  expect(goals(steps, { hasRoute: false })).toEqual([1, "20%", 3]);
});

test("blue-green starts every pod, and switches by selectors where there is no route", () => {
  const shape = { id: "web", style: "BlueGreen", hasRoute: false } as const;
  expect(planOf({ steps: [{ traffic: "0%" }] }, shape)).toMatchObject({
    steps: [{ pods: { web: "100%" }, split: { weight: 0 } }],
    traffic: { bySelectors: true },
    endings: { promotion: { split: { weight: 100 } } },
  });
});

test("a step goes on by itself unless it asks for approval, and then its pause counts too", () => {
  const steps = [{ pods: 1 }, { pause: "1m30s" }, { approval: true }, { pause: "2m", approval: true }];
  const plan = planOf({ steps }, { id: "web", style: "Partition", hasRoute: false });
  expect(plan.steps.map(({ pauseSeconds, minSeconds }) => [pauseSeconds, minSeconds])).toEqual([
    [0, undefined],
    [90, undefined],
    [undefined, undefined],
    [undefined, 120],
  ]);
});

test("a workload that recreates its pods has one step, with the approval first", () => {
  const steps = [
    { traffic: "10%", pause: "1m" },
    { traffic: "50%", pause: "2m", approval: true },
  ];
  expect(
    planOf({ steps }, { id: "web", style: "Partition", hasRoute: false, recreates: true }).steps,
  ).toEqual([{ pods: { web: "100%" }, breakpoint: true, pauseSeconds: 180 }]);
});
