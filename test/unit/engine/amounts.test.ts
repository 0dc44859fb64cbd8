import { expect, test } from "vitest";
import { podsFor, resolveAmount } from "../../../src/engine/amounts.ts";

test.each([
  ["20%", 3, 1, 1],
  ["25%", 10, 3, 3],
  ["90%", 5, 5, 4],
  ["99%", 101, 100, 100],
  ["99%", 2, 2, 1],
  ["50%", 1, 1, 1],
  ["100%", 5, 5, 5],
  ["7%", 100, 7, 7],
  ["0%", 5, 0, 0],
  ["50%", 0, 0, 0],
  [5, 5, 5, 5],
  [8, 5, 5, 5],
  [1, 0, 0, 0],
  ["half", 5, 0, 0],
  [-1, 5, 0, 0],
  ["99999999999%", 5, 5, 4],
])("%s of %i is %i pods, or %i where one old pod is spared", (amount, replicas, plain, sparing) => {
  expect(podsFor(amount, { replicas, sparesOne: false })).toBe(plain);
  expect(podsFor(amount, { replicas, sparesOne: true })).toBe(sparing);
});

test.each([
  ["20%", 6, 2, 1],
  ["25%", 4, 1, 1],
  ["200%", 3, 6, 6],
  [8, 5, 8, 8],
])("%s of %i rounds up to %i and down to %i, and is not clamped", (amount, total, up, down) => {
  expect(resolveAmount(amount, total, Math.ceil)).toBe(up);
  expect(resolveAmount(amount, total, Math.floor)).toBe(down);
});
