// What the bundle calls in place of `{ ...object }`, with the same results.

/**
 * @param {object} target
 * @param {object | null | undefined} source
 */
export function spread(target, source) {
  // Assigning this key would set the prototype.
  return source && Object.hasOwn(source, "__proto__")
    ? { ...target, ...source }
    : Object.assign(target, source);
}

/**
 * The `rest` of `const { taken, ...rest } = source`.
 * @param {Record<PropertyKey, unknown>} source
 * @param {PropertyKey[]} taken
 */
export function rest(source, taken) {
  /** @type {Record<PropertyKey, unknown>} */
  const copy = Object.hasOwn(source, "__proto__") && !taken.includes("__proto__") ? { ["__proto__"]: 0 } : {};
  for (const key of Object.keys(source)) if (!taken.includes(key)) copy[key] = source[key];
  for (const key of Object.getOwnPropertySymbols(source)) if (!taken.includes(key)) copy[key] = source[key];
  return copy;
}
