export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Compact JSON with sorted keys, so that equal values give equal text. */
export function canonical(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) =>
    isObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );
}

/** Undefined when the text is absent or is not JSON. */
export function parseJson(text: string | undefined): unknown {
  if (text === undefined) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A record that is kept in an annotation. One that was damaged counts as missing. */
export function readJson<T>(
  text: string | undefined,
  schema: { safeParse(value: unknown): { data?: T } },
): T | undefined {
  const value = parseJson(text);
  return value === undefined ? undefined : schema.safeParse(value).data;
}
