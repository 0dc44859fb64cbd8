import { isObject, type JsonObject } from "../../core/json.ts";
import { pairUp, type Score } from "../../core/pairing.ts";
import { sameJson } from "../../core/values.ts";
import { extendsValue, likeness } from "../likeness.ts";

/** One value at three moments: before our change, as we wrote it, and now. */
interface Versions<T = unknown> {
  original: T;
  written: T;
  current: T;
}

/**
 * A three-way merge that takes our change out of a value of any shape, and keeps what others have changed since.
 * Where both changed one field, theirs stays.
 * `canaryService` helps to recognise our list items, since only our change can have brought that name in.
 */
export function undo({ original, written, current }: Versions, canaryService?: string): unknown {
  if (sameJson(current, written)) return original;
  if (sameJson(original, written) || sameJson(current, original)) return current;
  if (original === undefined && extendsValue(current, written)) return undefined;
  const before = original ?? (Array.isArray(written) ? [] : {});
  let undone = current;
  if (isObject(before) && isObject(written) && isObject(current)) {
    undone = undoFields({ original: before, written, current }, canaryService);
  } else if (Array.isArray(before) && Array.isArray(written) && Array.isArray(current)) {
    undone = undoItems({ original: before, written, current }, canaryService);
  }
  return original === undefined && sameJson(undone, before) ? undefined : undone;
}

function undoFields(versions: Versions<JsonObject>, canaryService?: string): JsonObject {
  const { original, written, current } = versions;
  const fields = Object.keys({ ...current, ...original }).map((key): [string, unknown] => [
    key,
    undo({ original: original[key], written: written[key], current: current[key] }, canaryService),
  ]);
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}

/** List items have no keys, so each is paired with the item of the earlier list that it is most like. */
function undoItems({ original, written, current }: Versions<unknown[]>, canaryService?: string): unknown[] {
  const isCanary = (item: unknown): boolean =>
    canaryService !== undefined && JSON.stringify(item).includes(canaryService);
  const sourceOf = pair(
    written,
    original,
    (ours, theirs) => likeness(ours, theirs) - (isCanary(ours) ? 1e-3 : 0),
  );
  const writtenAs = pair(current, written, (item, ours, index) => {
    const source = sourceOf.get(index);
    if (source !== undefined) return Math.max(likeness(item, ours), likeness(item, original[source]));
    // An item is dropped as ours only if it contains all that we wrote. Mere likeness could drop a new item of the
    // user's.
    return extendsValue(item, ours) || (isCanary(item) && isCanary(ours)) ? likeness(item, ours) : 0;
  });

  const items = current.flatMap((item, position) => {
    const index = writtenAs.get(position);
    if (index === undefined) return [item];
    const source = sourceOf.get(index);
    if (source === undefined) return [];
    return [undo({ original: original[source], written: written[index], current: item }, canaryService)];
  });

  // Items that we removed are put back, unless the user has applied the list again and it has them, or similar ones.
  const kept = new Set(sourceOf.values());
  const removed = [...original.entries()].filter(([index]) => !kept.has(index));
  const fresh = current.filter((_item, position) => !writtenAs.has(position));
  const reapplied = pair(
    removed.map(([, item]) => item),
    fresh,
    likeness,
  );
  for (const [rank, [index, item]] of removed.entries()) {
    if (!reapplied.has(rank)) items.splice(index, 0, item);
  }
  return items;
}

/** Like `pairUp`, but items that score 0 or less are not paired. */
function pair(left: unknown[], right: unknown[], score: Score): Map<number, number> {
  return pairUp(left, right, (...items) => {
    const points = score(...items) ?? 0;
    return points > 0 ? points : undefined;
  });
}
