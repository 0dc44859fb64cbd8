import { expect, test, vi } from "vitest";
import { pairUp } from "../../../src/core/pairing.ts";

const items = (count, more = {}) => Array.from({ length: count }, (_, id) => ({ id, ...more }));
const sameId = (a, b) => (a.id === b.id ? 1 : undefined);

test("in a short list, an edited item is found wherever it has moved", () => {
  const pairs = pairUp(items(100, { edited: true }), items(100).reverse(), sameId);
  expect([...pairs].filter(([i, j]) => i + j === 99)).toHaveLength(100);
});

test("in a long list, unchanged items pair unscored, and leave room to find the edited one", () => {
  const score = vi.fn(sameId);
  const pairs = pairUp(items(2000).with(7, { id: 7, edited: true }), items(2000).reverse(), score);
  expect([...pairs].filter(([i, j]) => i + j === 1999)).toHaveLength(2000);
  expect(score).toHaveBeenCalledTimes(1);
});

test("if all of a long list is edited, the work grows only with its length", () => {
  let scored = 0;
  const pairs = pairUp(items(2000, { edited: true }), items(2000), (a, b) => (scored++, sameId(a, b)));
  expect([...pairs].filter(([i, j]) => i === j)).toHaveLength(2000);
  expect(scored).toBe(8 * 2000);
});
