/** As `kubectl apply`: what `source` states is set, and the rest stays. */
export function merge(target, source): void {
  for (const [key, value] of Object.entries(source)) {
    if (typeof value === "object" && !Array.isArray(value)) merge((target[key] ??= {}), value);
    else target[key] = structuredClone(value);
  }
}
