import { describe, expect, test } from "vitest";
import { marginOf, shareOfRisk } from "../../../../../src/guards/checks/workers/gap.ts";
import { checkErrors } from "../../../../../src/guards/schema/check-errors.ts";
import type { Check } from "../../../../../src/guards/schema/check.ts";
import { CheckRun, PROMETHEUS, result, START } from "../../../../support/memory/check-runs.ts";

type Values = Record<string, number | undefined>;

const perPod = (worse, more = {}): Check => ({
  name: "load",
  prometheus: PROMETHEUS,
  compare: { perPod: 'load{pod=~"${pods}"}', worse },
  ...more,
});

/** `values` has each pod's value, or gives them for a time in seconds. */
function run(check: Check, values: Values | ((time: number) => Values), context = {}) {
  return new CheckRun(
    check,
    ({ body }: any) => {
      const time = Number(new URLSearchParams(body).get("time"));
      const series = Object.entries(typeof values === "function" ? values(time) : values)
        .filter(([, value]) => value !== undefined)
        .map(([pod, value]) => ({ metric: { pod, node: "a" }, value: [time, String(value)] }));
      return result("vector", series);
    },
    context,
  );
}

const STABLE = { "old-1": 100, "old-2": 104 };

test.for([
  ["Higher", 105, "Passed"],
  ["Higher", 10, "Passed"],
  ["Higher", 300, "Failed"],
  ["Lower", 95, "Passed"],
  ["Lower", 300, "Passed"],
  ["Lower", 30, "Failed"],
  ["Lower", 0, "Failed"],
] as const)(
  "where %s is worse, one pod with %d against 100 has %s at the third look",
  ([worse, value, verdict]) => {
    const check = run(perPod(worse), { ...STABLE, "new-1": value });
    expect(check.wake(2).verdict).toBe("Running");
    expect(check.wake().verdict).toBe(verdict);
  },
);

test("a pass says how bad the canary can still be", () => {
  expect(run(perPod("Lower"), { ...STABLE, "new-1": 102 }).wake(3).message).toBe(
    "the canary is good enough, at least 74% as much as stable: a mean of 102 on 1 pod, against 102 on 2 pods of stable",
  );
});

test("more readings of the same pods prove nothing more", () => {
  const check = run(perPod("Higher", { timeout: "24h" }), { "old-1": 60, "old-2": 160, "new-1": 200 });
  const verdicts = new Set(Array.from({ length: 400 }, () => check.wake().verdict));
  expect([...verdicts]).toEqual(["Running"]);
});

test("a pass does not outlast a leak", () => {
  const check = run(perPod("Higher"), (time) => ({
    ...STABLE,
    "new-1": 100 + Math.max(0, time - START - 300),
  }));
  expect(check.wake(10).verdict).toBe("Passed");
  expect(check.wake(38).verdict).toBe("Failed");
});

describe("missing data is no pass", () => {
  test.for<[string, Values, RegExp]>([
    ["a canary pod without a series", STABLE, /no series with the name of pod new-1/],
    ["NaN", { ...STABLE, "new-1": Number.NaN }, /pod new-1/],
    ["no stable pod", { "new-1": 100 }, /no value for a pod of stable/],
    ["nothing but zeros", { "old-1": 0, "new-1": 0 }, /0 on every pod/],
    ["a negative value", { ...STABLE, "new-1": -1 }, /no ratio/],
  ])("%s", ([, values, message]) => {
    const state = run(perPod("Higher", { decideWithin: "2m" }), values).wake(6);
    expect(state).toMatchObject({ verdict: "Running", message: expect.stringMatching(message) });
  });

  test("a pod that stops reporting takes a pass away until it is back", () => {
    const values: Values = { ...STABLE, "new-1": 100, "new-2": 100 };
    const check = run(perPod("Higher"), values, { canary: { pods: ["new-1", "new-2"], revision: "new" } });
    expect(check.wake(3).verdict).toBe("Passed");
    values["new-2"] = undefined;
    expect(check.wake()).toMatchObject({ verdict: "Running", blind: true });
    values["new-2"] = 100;
    expect(check.wake().verdict).toBe("Passed");
  });
});

test.for([
  [110, { verdict: "Passed", basis: "deadline" }],
  [170, { verdict: "Inconclusive" }],
] as const)("decideWithin settles unlike pods, with the canary at %d", ([value, settled]) => {
  const check = run(perPod("Higher", { decideWithin: "3m" }), { "old-1": 65, "old-2": 150, "new-1": value });
  expect(check.wake(5).verdict).toBe("Running");
  expect(check.wake()).toMatchObject({ ...settled, bound: expect.stringMatching(/^at most [\d.]+ times/) });
});

describe("against the past", () => {
  // As in a StatefulSet, the new pod has the old one's name.
  const names = { pods: ["web-0"], revision: "" };
  const context = { canary: names, stable: names, past: { from: 500_000, to: 590_000 } };

  test.for([
    [170, "Passed"],
    [500, "Failed"],
  ] as const)("a pod with %d, where there were 100, has %s", ([value, verdict]) => {
    const state = run(perPod("Higher"), (time) => ({ "web-0": time > 590 ? value : 100 }), context).wake(6);
    expect(state).toMatchObject({
      verdict,
      message: expect.stringContaining("100 on 1 pod of stable in the past"),
    });
  });

  test("what came before that past is not read", () => {
    const state = run(
      perPod("Higher"),
      (time) => ({ "web-0": time > 590 || time <= 500 ? 100 : undefined }),
      context,
    ).wake(20);
    expect(state).toMatchObject({ verdict: "Running", blind: true });
  });
});

test("the record keeps 8 pods of each side", () => {
  const pods = Array.from({ length: 50 }, (_, index) => `pod-${index}`);
  const context = {
    canary: { pods: pods.slice(0, 20), revision: "new" },
    stable: { pods: pods.slice(20), revision: "old" },
  };
  const { sample } = run(perPod("Higher"), Object.fromEntries(pods.map((pod) => [pod, 1])), context).wake(3);
  expect([sample.canary, sample.stable].map((side) => Object.keys(side).length)).toEqual([8, 8]);
});

test.for([
  [4, 0.05, 2.132],
  [5, 0.025, 2.571],
  [6, 0.005, 3.707],
  [18, 0.0005, 3.922],
] as const)("Student's t with %i degrees of freedom leaves %d above %d", ([freedom, risk, t]) => {
  expect(marginOf({ size: 0, standardError: 1, freedom }, risk)).toBeCloseTo(t, 2);
});

test("all looks together take no more than the risk", () => {
  const total = Array.from({ length: 100_000 }, (_, index) => shareOfRisk(index + 3)).reduce((a, b) => a + b);
  expect(total).toBeGreaterThan(0.9);
  expect(total).toBeLessThanOrEqual(1);
});

test("which way is worse has to be said", () => {
  expect(checkErrors(perPod(undefined))).toEqual([expect.stringMatching(/^compare.worse: is required/)]);
});
