import { expect, test } from "vitest";
import { releasesOf, SCENARIOS, scoreJudge } from "../../../../bench/judge/contest.ts";
import { thresholdRelease } from "../../../../bench/judge/threshold.ts";

test("with bursts, drift and resets, at most 5% of good releases are aborted, and 95% of bad ones", () => {
  const { good, bad } = scoreJudge(releasesOf(SCENARIOS["All three"], 100, 2));
  expect(good.aborted).toBeLessThanOrEqual(0.05);
  expect(good.promoted).toBeGreaterThanOrEqual(0.95);
  expect(bad.aborted).toBeGreaterThanOrEqual(0.95);
});

test("the fixed threshold counts its misses over the whole release", () => {
  const step = { total: [0, 50, 100, 150, 200], events: [0, 0, 0, 2, 3] };
  const setting = { threshold: 0.02, intervalMinutes: 0.5, looks: 2 };
  const after = (misses) => thresholdRelease([step, step], { ...setting, misses });
  expect([after(1), after(2), after(3)]).toEqual([
    { outcome: "aborted", requests: 200 },
    { outcome: "aborted", requests: 400 },
    { outcome: "promoted", requests: 400 },
  ]);
});
