import fc from "fast-check";
import { expect, test } from "vitest";
import { boundFor, placesAmong } from "../../../../../src/workloads/drivers/partition/ordinals.ts";

const small = fc.nat(12);
const upTo = (count) => Array.from({ length: count }, (_, index) => index);

test("a place is the number of free ordinals below", () => {
  const ranges = fc.array(fc.tuple(small, small), { maxLength: 3 });
  fc.assert(
    fc.property(fc.uniqueArray(small), fc.nat(3), ranges, (ordinals, first, reserved) => {
      const free = upTo(13).filter((n) => n >= first && !reserved.some(([from, to]) => from <= n && n <= to));
      const expected = ordinals.filter((n) => free.includes(n)).map((n) => [n, free.indexOf(n)] as const);
      const texts = reserved.map(([from, to]) => (from === to ? from : `${from}-${to}`));
      expect(placesAmong(ordinals, first, texts)).toEqual(new Map(expected));
    }),
    { seed: 1 },
  );
});

test("the bound is the lowest that adds no more pods than are lacking", () => {
  const places = fc.record({ count: small, updated: fc.uniqueArray(small), spared: fc.uniqueArray(small) });
  fc.assert(
    fc.property(small, places, (pods, { count, updated, spared }) => {
      const lacking = Math.max(0, pods - updated.filter((place) => place < count).length);
      const added = (bound) => upTo(count).filter((n) => n >= bound && ![...updated, ...spared].includes(n));
      const lowest = upTo(count + 1).find((bound) => added(bound).length <= lacking);
      expect(boundFor(pods, { count, updated, spared })).toBe(lowest);
    }),
    { seed: 1 },
  );
});

test("numbers too large to count up to cost nothing", () => {
  expect(placesAmong([0, 1e15], 0, ["1-999999999999998"]).get(1e15)).toBe(2);
  expect(boundFor(1e15, { count: 3e15, updated: [], spared: [] })).toBe(2e15);
});
