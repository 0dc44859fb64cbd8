// A step's `requestHeaderModifier` becomes a filter that only the canary's requests pass.

import { GRPC_ROUTE } from "../../core/kinds.ts";
import { type KubeObject, nameOf } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import type { HeaderModifier } from "../../core/split.ts";
import type { RouteContext } from "../router.ts";
import { type BackendRef, type Filter, isCanary, type GatewayRule } from "./route.ts";
import { controllersOf, TRAEFIK } from "./status.ts";

export function withModifier(
  rule: GatewayRule,
  modifier: HeaderModifier,
  route: KubeObject,
  context: RouteContext,
): GatewayRule {
  const { backendRefs = [] } = rule;
  const changed = namesIn(modifier);
  const isOurs = (backend: BackendRef): boolean => isCanary(backend, context);
  if (changed.length === 0 || !backendRefs.some(isOurs)) return rule;
  const clash = [rule, ...backendRefs.filter(isOurs)]
    .flatMap(({ filters = [] }) => filters.flatMap((filter) => namesIn(filter.requestHeaderModifier)))
    .find((name) => changed.includes(name));
  if (clash) {
    throw new Problem(
      `${nameOf(route)} changes the header ${clash} itself, and gateways differ in whose change wins: ` +
        "give requestHeaderModifier another header",
    );
  }
  // Every gateway supports filters on a rule. Filters on a backend are optional, so they are used only where needed.
  if (backendRefs.every(isOurs)) return filtered(rule, modifier);
  if (route.kind === GRPC_ROUTE.kind && controllersOf(route).includes(TRAEFIK)) {
    throw new Problem(
      `${nameOf(route)} would need a filter on one backend, which Traefik ignores: remove requestHeaderModifier`,
    );
  }
  return {
    ...rule,
    backendRefs: backendRefs.map((each) => (isOurs(each) ? filtered(each, modifier) : each)),
  };
}

/** A list may have only one filter of this type. */
function filtered<T extends { filters?: Filter[] }>(holder: T, modifier: HeaderModifier): T {
  const { filters = [] } = holder;
  const own = filters.find(({ requestHeaderModifier }) => requestHeaderModifier);
  const filter = {
    type: "RequestHeaderModifier",
    requestHeaderModifier: merged(own?.requestHeaderModifier ?? {}, modifier),
  };
  return { ...holder, filters: own ? filters.with(filters.indexOf(own), filter) : [...filters, filter] };
}

function namesIn({ set = [], add = [], remove = [] }: HeaderModifier = {}): string[] {
  return [...[...set, ...add].map(({ name }) => name), ...remove].map((name) => name.toLowerCase());
}

function merged(a: HeaderModifier, b: HeaderModifier): HeaderModifier {
  const join = <T>(first: T[] = [], second: T[] = []): T[] | undefined =>
    first.length + second.length > 0 ? [...first, ...second] : undefined;
  return { set: join(a.set, b.set), add: join(a.add, b.add), remove: join(a.remove, b.remove) };
}
