import { expect, test } from "vitest";
import { gained, parseMetrics, quantileBound, total } from "../../../bench/metrics.ts";

const histogram = (path, counts) =>
  ["0.001", "0.01", "+Inf"].map((le, i) => `wait_bucket{le="${le}",path="${path}"} ${counts[i]}\n`).join("");

test("a quantile is bounded over all series, and only by what was gained", () => {
  const before = parseMetrics(histogram("a", [0, 0, 50]));
  const after = parseMetrics(
    `# HELP wait x\n${histogram("a", [60, 60, 110])}${histogram("b", [38, 39, 40])}`,
  );
  expect(quantileBound(gained(before, after), "wait", 0.98)).toBe(0.001);
  expect(quantileBound(gained(before, after), "wait", 0.99)).toBe(0.01);
  expect(quantileBound(after, "wait", 0.99)).toBe(Infinity);
  expect(quantileBound(gained(after, after), "wait", 0.99)).toBeNaN();
});

test("a total takes the series of one name", () => {
  const samples = parseMetrics('calls{verb="get"} 2\ncalls{verb="patch"} 3\ncalls_other 9\n');
  expect(total(samples, "calls")).toBe(5);
  expect(total(samples, "calls", /patch/)).toBe(3);
});
