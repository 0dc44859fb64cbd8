import { expect, onTestFinished, test, vi } from "vitest";
import { TokenBucket } from "../../../../../src/runtime/kube/transport/token-bucket.ts";

test("spaces requests after a burst, and saves up no more than one burst", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const bucket = new TokenBucket(2);
  const takeFour = () => [1, 2, 3, 4].map(() => bucket.take());
  expect(takeFour()).toEqual([0, 0, 500, 1000]);
  vi.advanceTimersByTime(60_000);
  expect(takeFour()).toEqual([0, 0, 500, 1000]);
});

test.each([0, -1, Number.NaN])("refuses a rate of %s", (rate) => {
  expect(() => new TokenBucket(rate)).toThrow("must be a number above 0");
});
