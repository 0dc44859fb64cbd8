import { expect, test } from "vitest";
import { figureLine, isMissed, median, writeTable } from "../../../bench/report.ts";

test("the median is of numbers, not of their text", () => {
  expect(median([10, 9, 2])).toBe(9);
  expect(median([10, 9, 2, 1])).toBe(5.5);
});

test("a figure keeps its bound when it is on it, and misses when it was not measured", () => {
  expect(isMissed({ name: "", value: 3, atMost: 3 })).toBe(false);
  expect(isMissed({ name: "", value: 3.01, atMost: 3 })).toBe(true);
  expect(isMissed({ name: "", value: 7.9, atLeast: 8 })).toBe(true);
  expect(isMissed({ name: "", value: Number.NaN, atMost: 3 })).toBe(true);
  expect(figureLine({ name: "failed", value: 2, atMost: 0 })).toMatch(/^failed +2 {2}MISSED: at most 0$/);
});

test("writes are counted by verb and resource, refused ones included", () => {
  const writes = [
    { verb: "create", resource: "releases", code: 201 },
    { verb: "patch", resource: "rollouts/status", code: 200 },
    { verb: "patch", resource: "rollouts/status", code: 409 },
  ];
  expect(writeTable(writes)).toEqual([
    "     2  patch  rollouts/status (1 refused)",
    "     1  create releases",
  ]);
});
