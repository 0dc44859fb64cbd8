import { expect, test } from "vitest";
import { trafficBreaches } from "./exposure.ts";

const STEPS = [
  { percent: 10, until: 200 },
  { percent: 40, until: 400 },
];

/** One answer a millisecond, of which v2 gives every nth. */
const breaches = (nth: (at: number) => number) =>
  trafficBreaches(
    Array.from({ length: 500 }, (_, at) => ({
      at,
      status: 200,
      text: "",
      version: at % nth(at) ? "v1" : "v2",
    })),
    "v2",
    STEPS,
  );
const planned = (at: number) => (at < 200 ? 10 : at < 400 ? 3 : 1);

test("traffic that keeps to the steps passes", () => {
  expect(breaches(planned)).toEqual([]);
});

test("a short leak is caught, and so is a canary that got nothing", () => {
  expect(breaches((at) => (at > 100 && at < 130 ? 2 : planned(at)))).toEqual([
    expect.stringContaining("where step 1 allows 10%"),
  ]);
  expect(breaches(() => 1).join()).toContain("step 2 allows 40%");
  expect(trafficBreaches([], "v2", STEPS)).toEqual(["v2 got no request in any step"]);
});
