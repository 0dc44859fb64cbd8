// Finds which item of an edited list came from which item of the original, when the items have no names.

import { canonical } from "./json.ts";

/** How many pairs are scored. Lists of up to 100 items are compared in full. */
const MOST_PAIRS = 10_000;
const FEWEST_NEIGHBOURS = 8;

/** Undefined where two items cannot be a pair. */
export type Score = (left: unknown, right: unknown, rightIndex: number) => number | undefined;

/**
 * Pairs the indexes of two lists one to one. The best scores pair first, and among equal scores the nearest items.
 * In long lists, unchanged items pair without scoring, and each other item is compared only with its neighbours.
 */
export function pairUp(left: unknown[], right: unknown[], score: Score): Map<number, number> {
  const pairs = left.length * right.length > MOST_PAIRS ? unchanged(left, right) : new Map<number, number>();
  const taken = new Set(pairs.values());
  const lefts = [...left.keys()].filter((i) => !pairs.has(i));
  const rights = [...right.keys()].filter((j) => !taken.has(j));
  const width = Math.max(FEWEST_NEIGHBOURS, Math.floor(MOST_PAIRS / lefts.length));
  const candidates = lefts
    .flatMap((i, rank) => {
      const centred = Math.round((rank * rights.length) / lefts.length - width / 2);
      const start = Math.max(0, Math.min(centred, rights.length - width));
      return rights.slice(start, start + width).flatMap((j) => {
        const points = score(left[i], right[j], j);
        return points === undefined ? [] : [{ i, j, points }];
      });
    })
    .sort((a, b) => b.points - a.points || Math.abs(a.i - a.j) - Math.abs(b.i - b.j));
  for (const { i, j } of candidates) {
    if (pairs.has(i) || taken.has(j)) continue;
    pairs.set(i, j);
    taken.add(j);
  }
  return pairs;
}

/** Pairs equal items, in their order. */
function unchanged(left: unknown[], right: unknown[]): Map<number, number> {
  const places = new Map<string, number[]>();
  for (const [j, item] of [...right.entries()].reverse()) {
    const text = canonical(item);
    const earlier = places.get(text);
    if (earlier) earlier.push(j);
    else places.set(text, [j]);
  }
  const pairs = new Map<number, number>();
  for (const [i, item] of left.entries()) {
    const j = places.get(canonical(item))?.pop();
    if (j !== undefined) pairs.set(i, j);
  }
  return pairs;
}
