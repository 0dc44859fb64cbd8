// A step's `requestHeaderModifier` becomes a filter on the canary's backends, which no other request passes.

import { Problem } from "../../api/problem.ts";
import type { HeaderModifier } from "../../api/split.ts";
import type { RouteContext } from "../router.ts";
import { type Backend, type Filter, isCanary, type Rule } from "./route.ts";

export function withModifier(
  rule: Rule,
  modifier: HeaderModifier,
  title: string,
  context: RouteContext,
): Rule {
  const changed = namesIn(modifier);
  const modified = (backend: Backend): Backend => {
    const { filters = [] } = backend;
    const clash = [...(rule.filters ?? []), ...filters]
      .flatMap(({ requestHeaderModifier }) => namesIn(requestHeaderModifier))
      .find((name) => changed.includes(name));
    if (clash) {
      throw new Problem(
        `${title} changes the header ${clash} itself, and gateways differ in whose change wins: ` +
          "give requestHeaderModifier another header",
      );
    }
    // A list may have only one filter of this type.
    const own = filters.find(({ requestHeaderModifier }) => requestHeaderModifier);
    const filter: Filter = {
      type: "RequestHeaderModifier",
      requestHeaderModifier: merged(own?.requestHeaderModifier ?? {}, modifier),
    };
    return { ...backend, filters: own ? filters.with(filters.indexOf(own), filter) : [...filters, filter] };
  };
  if (changed.length === 0 || !rule.backendRefs) return rule;
  return {
    ...rule,
    backendRefs: rule.backendRefs.map((backend) =>
      isCanary(backend, context) ? modified(backend) : backend,
    ),
  };
}

function namesIn({ set = [], add = [], remove = [] }: HeaderModifier = {}): string[] {
  return [...[...set, ...add].map(({ name }) => name), ...remove].map((name) => name.toLowerCase());
}

function merged(a: HeaderModifier, b: HeaderModifier): HeaderModifier {
  const join = <T>(first: T[] = [], second: T[] = []): T[] | undefined =>
    first.length + second.length > 0 ? [...first, ...second] : undefined;
  return { set: join(a.set, b.set), add: join(a.add, b.add), remove: join(a.remove, b.remove) };
}
