import { isObject } from "../core/json.ts";

/** True when `actual` is `written`, perhaps with more fields, as after the API server's defaulting. */
export function extendsValue(actual: unknown, written: unknown): boolean {
  if (Array.isArray(actual) && Array.isArray(written)) {
    return actual.length === written.length && written.every((item, i) => extendsValue(actual[i], item));
  }
  if (!isObject(actual) || !isObject(written)) return actual === written;
  return Object.entries(written).every(
    ([key, item]) => item === undefined || extendsValue(actual[key], item),
  );
}

/** The candidate that shares most with `value`, and the first of equals. */
export function closest<T>(value: unknown, candidates: T[]): T | undefined {
  const scores = candidates.map((candidate) => likeness(value, candidate));
  return candidates[scores.indexOf(Math.max(...scores))];
}

/** From 0 to 1: the share of fields that two values have in common, wherever they stand in lists. */
export function likeness(a: unknown, b: unknown): number {
  const [ours, theirs] = [new Set(leaves(a, "")), new Set(leaves(b, ""))];
  const shared = [...ours].filter((leaf) => theirs.has(leaf)).length;
  return shared / Math.max(1, ours.size + theirs.size - shared);
}

function leaves(value: unknown, path: string): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => leaves(item, path));
  if (isObject(value)) return Object.entries(value).flatMap(([key, item]) => leaves(item, `${path}/${key}`));
  return value === undefined ? [] : [`${path}=${JSON.stringify(value)}`];
}
