// A three-way merge of JSON, for clients that see only part of an object.

import { isDeepStrictEqual } from "node:util";
import { isObject, type JsonObject } from "../../../../core/json.ts";
import { pairUp } from "../../../../core/pairing.ts";

/** A value (`whole`), and what is left of it after conversion to a version that holds less and back (`seen`). */
interface Loss {
  whole?: unknown;
  seen?: unknown;
}

/** Cuts both sides down to the fields that differ. Undefined if none does. Lists are kept whole. */
export function narrow({ whole, seen }: Loss): Loss | undefined {
  if (isDeepStrictEqual(whole, seen)) return undefined;
  if (!isObject(whole) || !isObject(seen)) return { whole, seen };
  const losses = keysOf(whole, seen).map(
    (key) => [key, narrow({ whole: whole[key], seen: seen[key] })] as const,
  );
  return {
    whole: present(losses.map(([key, loss]) => [key, loss?.whole])),
    seen: present(losses.map(([key, loss]) => [key, loss?.seen])),
  };
}

/** Puts what was lost back into `written`, an edited copy of `seen`. Where they disagree, the edit wins. */
export function restore({ whole, seen }: Loss, written: unknown): unknown {
  if (isDeepStrictEqual(seen, written)) return whole;
  if (isObject(whole) && isObject(seen) && isObject(written)) {
    const keys = keysOf(written, whole);
    return present(keys.map((key) => [key, restore({ whole: whole[key], seen: seen[key] }, written[key])]));
  }
  if (Array.isArray(whole) && Array.isArray(seen) && Array.isArray(written)) {
    // Steps and matches have no names, and may have been added, removed or moved.
    const origins = pairUp(written, seen, (item, origin) => likeness(origin, item));
    return written.map((item: unknown, index) => {
      const origin = origins.get(index);
      return origin === undefined ? item : restore({ whole: whole[origin], seen: seen[origin] }, item);
    });
  }
  return written;
}

function likeness(a: unknown, b: unknown): number {
  if (!isObject(a) || !isObject(b)) return Number(isDeepStrictEqual(a, b));
  return Object.keys(a).filter((key) => isDeepStrictEqual(a[key], b[key])).length;
}

/** Whether two values say the same. Typed clients add and drop `false`, `""`, `[]` and `{}` as they please. */
export function sameMeaning(a: unknown, b: unknown): boolean {
  return isDeepStrictEqual(withoutBlanks(a), withoutBlanks(b));
}

function withoutBlanks(value: unknown): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value.map(withoutBlanks) : undefined;
  if (!isObject(value)) return value === false || value === "" ? undefined : value;
  const fields = present(Object.entries(value).map(([key, field]) => [key, withoutBlanks(field)]));
  return Object.keys(fields).length > 0 ? fields : undefined;
}

function keysOf(a: JsonObject, b: JsonObject): string[] {
  return Object.keys({ ...a, ...b });
}

function present(entries: [string, unknown][]): JsonObject {
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
