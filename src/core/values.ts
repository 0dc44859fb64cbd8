// Copying and comparing plain JSON. Every pass does much of both, so these are loops, for speed.

type Fields = Record<string, unknown>;

/** A deep copy, without the fields that are `undefined`. */
export function copyJson<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(copyJson) as T;
  const copy: Fields = {};
  for (const key in value) {
    const field = value[key];
    if (field !== undefined) setField(copy, key, typeof field === "object" ? copyJson(field) : field);
  }
  return copy as T;
}

/** Equal on the wire: the order of keys and `undefined` fields do not count. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return false;
  if (!Array.isArray(a)) return !Array.isArray(b) && sameFields(a as Fields, b as Fields);
  if (!Array.isArray(b) || a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (!sameJson(a[index], b[index])) return false;
  return true;
}

function sameFields(a: Fields, b: Fields): boolean {
  let unmatched = 0;
  for (const key in a) {
    const field = a[key];
    if (field === undefined) continue;
    if (!sameJson(field, fieldOf(b, key))) return false;
    unmatched++;
  }
  for (const key in b) if (b[key] !== undefined) unmatched--;
  return unmatched === 0;
}

function fieldOf(fields: Fields, key: string): unknown {
  return key === "__proto__" && !Object.hasOwn(fields, key) ? undefined : fields[key];
}

/** In JSON, `__proto__` is a key like any other. */
export function setField(fields: Fields, key: string, value: unknown): void {
  if (key !== "__proto__") fields[key] = value;
  else Object.defineProperty(fields, key, { value, enumerable: true, writable: true, configurable: true });
}

/**
 * Caches the result for each object, until the object is garbage collected. The objects must not change, as a
 * snapshot's do not.
 */
export function oncePerObject<K extends object, V>(compute: (object: K) => V): (object: K) => V {
  const known = new WeakMap<K, V>();
  return (object) => {
    if (!known.has(object)) known.set(object, compute(object));
    return known.get(object) as V;
  };
}

/** A copy with only these fields, leaving out those that are `undefined`. */
export function pick<T, K extends keyof T>(object: T, keys: readonly K[]): Pick<T, K> {
  const picked = {} as Pick<T, K>;
  for (const key of keys) if (object[key] !== undefined) picked[key] = object[key];
  return picked;
}
