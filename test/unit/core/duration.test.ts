import { expect, test } from "vitest";
import { durationText, millisecondsIn, roughly } from "../../../src/core/duration.ts";

test.each([
  ["0", 0],
  ["250ms", 250],
  ["1.5s", 1500],
  ["1h30m", 5_400_000],
])("reads %s", (text, milliseconds) => expect(millisecondsIn(text)).toBe(milliseconds));

test.each([
  [-5, "0s", "1s"],
  [0.4, "0s", "1s"],
  [59.6, "1m", "1m"],
  [90, "1m30s", "1m30s"],
  [200, "3m20s", "3m"],
  [3605, "1h", "1h"],
  [187_300, "2d4h", "2d4h"],
])("prints %d seconds", (seconds, exact, rough) => {
  expect([durationText(seconds * 1000), roughly(seconds * 1000)]).toEqual([exact, rough]);
});
