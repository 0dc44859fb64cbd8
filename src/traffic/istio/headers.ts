// A step's `requestHeaderModifier`, in Istio's terms.

import { Problem } from "../../core/problem.ts";
import type { HeaderModifier } from "../../core/split.ts";
import type { HasHeaders, HeaderOperations } from "./spec.ts";

/** Adds the step's changes to those that a rule or a destination makes already. */
export function withModifier<T extends HasHeaders>(holder: T, modifier: HeaderModifier | undefined): T {
  if (namesIn(operationsOf(modifier)).length === 0) return holder;
  const [own = {}, added] = [holder.headers?.request, operationsOf(modifier)];
  const request = {
    set: added.set ? { ...own.set, ...added.set } : own.set,
    add: added.add ? { ...own.add, ...added.add } : own.add,
    remove: added.remove ? [...(own.remove ?? []), ...added.remove] : own.remove,
  };
  return { ...holder, headers: { ...holder.headers, request } };
}

/**
 * Refuses a header that both the user's rule and the step change. Which change wins would depend on the number of
 * destinations.
 */
export function requireOwnHeaders(title: string, holders: HasHeaders[], modifier?: HeaderModifier): void {
  const taken = holders.flatMap(({ headers }) => namesIn(headers?.request ?? {}));
  const shared = namesIn(operationsOf(modifier)).find((name) => taken.includes(name));
  if (shared === undefined) return;
  throw new Problem(
    `${title} changes the header ${shared}, and so does requestHeaderModifier: give the step another header`,
  );
}

function operationsOf({ set, add, remove }: HeaderModifier = {}): HeaderOperations {
  // Envoy would read `%NAME%` as a variable.
  const byName = (headers: HeaderModifier["set"] = []): Record<string, string> | undefined =>
    headers.length > 0
      ? Object.fromEntries(headers.map(({ name, value }) => [name, value.replaceAll("%", "%%")]))
      : undefined;
  return { set: byName(set), add: byName(add), remove: remove?.length ? remove : undefined };
}

function namesIn({ set, add, remove = [] }: HeaderOperations): string[] {
  return [...Object.keys({ ...set, ...add }), ...remove].map((name) => name.toLowerCase());
}
