import { expect, test } from "vitest";
import { podsFor } from "../../../../../src/engine/amounts.ts";
import { oldPodsAt, percentageFor } from "../../../../../src/workloads/drivers/partition/counts.ts";

/** What Kruise keeps, in whole numbers. */
function keptByKruise(partition, replicas) {
  if (typeof partition === "number") return partition;
  const percent = Number.parseInt(partition, 10);
  const kept = Math.trunc((percent * replicas + 99) / 100);
  return kept === replicas && percent < 100 && replicas > 1 ? replicas - 1 : kept;
}

test("every percentage step of every size up to 1,000 gets exactly its count", () => {
  const wrong = [];
  for (let replicas = 1; replicas <= 1000; replicas++) {
    const reachable = new Set(
      Array.from({ length: 101 }, (_, percent) => keptByKruise(`${percent}%`, replicas)),
    );
    for (let step = 0; step <= 100; step++) {
      const oldPods = replicas - podsFor(`${step}%`, { replicas, sparesOne: false });
      const partition = percentageFor(oldPods, replicas);
      const exact =
        keptByKruise(partition, replicas) === oldPods && oldPodsAt(partition, replicas) === oldPods;
      const integerOnlyIfNeeded = (typeof partition === "string") === reachable.has(oldPods);
      if (!exact || !integerOnlyIfNeeded) wrong.push({ replicas, step, partition });
    }
  }
  expect(wrong).toEqual([]);
});

test.each([
  [1, 3, "33%"],
  [7, 10, "70%"],
  [98, 99, "98%"],
  [0, 5, "0%"],
  [5, 5, "100%"],
  [1, 101, 1],
  [187, 250, 187],
])("%i old pods of %i are written as %o", (oldPods, replicas, partition) => {
  expect(percentageFor(oldPods, replicas)).toBe(partition);
});
