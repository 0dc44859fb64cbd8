import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { WorkQueue } from "../../../../src/runtime/kube/work-queue.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pass = (ms: number) => vi.advanceTimersByTimeAsync(ms);

function queueOf(workers: number, work: (key: string) => unknown = () => {}) {
  const started: string[] = [];
  const onError = vi.fn();
  const run = async (key: string) => {
    started.push(key);
    await work(key);
  };
  return { queue: new WorkQueue({ workers, run, onError }), started, onError };
}

const slow = () => new Promise((resolve) => setTimeout(resolve, 100));

test("merges duplicates, keeps to its workers, and lets urgent keys go first", async () => {
  const { queue, started } = queueOf(2, slow);
  for (const key of ["a", "b", "a", "c", "d"]) queue.add(key);
  queue.add("d", { urgent: true });
  queue.add("d");
  expect(queue.depth).toBe(4);
  await pass(50);
  expect(started).toEqual(["d", "a"]);
  await pass(500);
  expect(started).toEqual(["d", "a", "b", "c"]);
});

test("a key added while it runs is run once more, afterwards", async () => {
  const { queue, started } = queueOf(4, slow);
  queue.add("a");
  await pass(10);
  queue.add("a");
  queue.add("a");
  await pass(50);
  expect(started).toEqual(["a"]);
  await pass(500);
  expect(started).toEqual(["a", "a"]);
});

test("the earliest time wins, however far off", async () => {
  const { queue, started } = queueOf(1);
  for (const ms of [500, 100, 900]) queue.addAfter("soon", ms);
  queue.addAfter("far", 2 ** 32);
  queue.addAfter("gone", 100);
  queue.forget("gone");
  await pass(110);
  expect(started).toEqual(["soon"]);
  await pass(2 ** 32 - 200);
  expect(started).toEqual(["soon"]);
  await pass(200);
  expect(started).toEqual(["soon", "far"]);
});

test("backs off from 5 ms to 30 s, and starts over after a success", async () => {
  const times: number[] = [];
  const { queue, onError } = queueOf(1, () => {
    times.push(performance.now());
    if (times.length !== 16 && times.length !== 18) throw new Error("no");
  });
  const gapBefore = (run: number) => Math.floor((times[run] - times[run - 1]) / 5) * 5;
  queue.add("a");
  await vi.runAllTimersAsync();
  expect([1, 2, 3, 14, 15].map(gapBefore)).toEqual([5, 10, 20, 30_000, 30_000]);
  expect(onError).toHaveBeenLastCalledWith(new Error("no"), "a");
  queue.add("a");
  await vi.runAllTimersAsync();
  expect(gapBefore(17)).toBe(5);
});

test("stop waits for running work, and drops the rest", async () => {
  const { queue, started } = queueOf(1, slow);
  queue.add("a");
  queue.add("b");
  queue.addAfter("c", 10_000);
  await pass(10);
  const stopped = vi.fn();
  void queue.stop().then(stopped);
  await pass(50);
  expect(stopped).not.toHaveBeenCalled();
  await pass(50);
  expect(stopped).toHaveBeenCalled();
  expect(started).toEqual(["a"]);
  expect(vi.getTimerCount()).toBe(0);
});

test("keys that wait for a lull run one at a time, when nothing else does", async () => {
  const { queue, started } = queueOf(4, slow);
  for (const key of ["first", "second", "dropped", "third"]) queue.addForLull(key);
  queue.dropForLull("dropped");
  await pass(50);
  queue.add("a");
  await pass(90);
  expect(started).toEqual(["first", "a"]);
  await pass(500);
  expect(started).toEqual(["first", "a", "second", "third"]);
});

test("without a lull they still get a turn twice a second", async () => {
  const { queue, started } = queueOf(1, async (key) => {
    await new Promise((resolve) => setTimeout(resolve, 10));
    if (key === "busy") queue.add(key);
  });
  queue.add("busy");
  for (let key = 0; key < 10; key++) queue.addForLull(`${key}`);
  await pass(2000);
  expect(started.filter((key) => key !== "busy")).toEqual(["0", "1", "2", "3"]);
});
