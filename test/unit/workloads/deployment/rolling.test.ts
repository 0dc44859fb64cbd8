import { describe, expect, test } from "vitest";
import { nextSizes, shareAmongOld } from "../../../../src/workloads/deployment/rolling.ts";

const set = (size, goal, { available = size, live = size } = {}) => ({ size, goal, available, live });
const starting = (size, goal) => set(size, goal, { available: 0 });

describe("the next sizes of 5 replicas", () => {
  test.each([
    ["surge starts a new pod", [set(5, 2), set(0, 3)], 1, 0, [5, 1]],
    ["no old pod goes before the new one is available", [set(5, 2), starting(1, 3)], 1, 0, [5, 1]],
    ["an available new pod frees an old one", [set(5, 2), set(1, 3)], 1, 0, [4, 1]],
    ["a pod that has yet to go takes up room", [set(4, 2, { live: 5 }), set(1, 3)], 1, 0, [4, 1]],
    ["its room goes to the next new pod", [set(4, 2), set(1, 3)], 1, 0, [4, 2]],
    ["without surge, the second set still starts first", [set(5, 2), set(0, 3)], 0, 1, [5, 1]],
    ["and then an old pod goes", [set(5, 2), starting(1, 3)], 0, 1, [4, 1]],
    ["and no other until the new one is available", [set(4, 2), starting(1, 3)], 0, 1, [4, 1]],
    ["unavailable pods go for free", [set(5, 2, { available: 3 }), starting(1, 3)], 1, 0, [3, 1]],
    [
      "pods that only one cache shows as available do not",
      [{ ...starting(5, 2), unsure: 5 }, starting(1, 3)],
      1,
      0,
      [5, 1],
    ],
    ["nor do they free an old one", [set(5, 2), { ...starting(1, 3), unsure: 1 }], 1, 0, [5, 1]],
    ["wide limits stop at the goals", [set(5, 2), set(1, 3)], 5, 5, [2, 3]],
    ["sets shrink in the order given", [set(2, 0), set(3, 0), set(1, 5)], 1, 0, [1, 3, 1]],
    ["a first set starts at full size", [set(0, 5)], 0, 1, [5]],
    ["a lone set is counted at full size, as it soon is", [set(3, 2), set(0, 3)], 1, 2, [3, 1]],
    [
      "no set is left alone by the round that starts another",
      [starting(1, 0), set(4, 4), set(0, 1)],
      1,
      0,
      [1, 4, 1],
    ],
    [
      "without surge, the new set then starts first too",
      [starting(1, 0), set(4, 4), set(0, 1)],
      0,
      1,
      [1, 4, 1],
    ],
    ["unless another can make room for it", [starting(2, 0), set(3, 3), set(0, 2)], 0, 1, [1, 3, 0]],
    ["a full set may be left alone", [starting(1, 0), set(5, 5), set(0, 1)], 1, 0, [0, 5, 0]],
  ])("%s", (_title, ...[sets, surge, unavailable, sizes]) => {
    expect(nextSizes(sets, 5, { surge, unavailable })).toEqual(sizes);
  });
});

test.each([
  [1, 1, 0],
  [3, 0, 1],
  [10, 3, 0],
  [10, 3, 2],
  [40, 0, 10],
])(
  "%i replicas with surge %i and unavailability %i reach each goal within them",
  (replicas, surge, unavailable) => {
    for (let goal = 1; goal <= replicas; goal++) {
      let [old, updated] = [replicas, 0];
      for (let round = 0; round <= 2 * replicas; round++) {
        const before = updated;
        [old = 0, updated = 0] = nextSizes([set(old, replicas - goal), set(updated, goal)], replicas, {
          surge,
          unavailable,
        });
        // The first new pod is the one exception to a surge of 0.
        expect(old + updated).toBeLessThanOrEqual(replicas + (before === 0 ? Math.max(surge, 1) : surge));
        expect(old + before).toBeGreaterThanOrEqual(replicas - unavailable);
      }
      expect([old, updated]).toEqual([replicas - goal, goal]);
    }
  },
);

test.each([
  ["the newest revision goes first", [set(2, 0), set(3, 0)], 2, [0, 2]],
  ["unavailable pods go before that", [set(2, 0), set(3, 0, { available: 1 })], 2, [1, 1]],
  ["a broken revision goes whole", [starting(1, 0), set(5, 0)], 5, [0, 5]],
  ["the largest makes up a shortfall", [set(1, 0), set(3, 0)], 6, [1, 5]],
  ["the right total stays as it is", [set(1, 0), set(3, 0)], 4, [1, 3]],
])("among old sets, %s", (_title, sets, total, shares) => {
  expect(shareAmongOld(sets, total)).toEqual(shares);
});

test("without surge, a third set starts only once the extra pod of the second has gone", () => {
  const limits = { surge: 0, unavailable: 1 };
  expect(nextSizes([set(1, 0), starting(1, 0), set(0, 1)], 1, limits)).toEqual([1, 0, 0]);
});
