// A rule may hand its requests to another VirtualService, its delegate. Istio replaces the rule with the delegate's
// rules, merging each with it. It silently leaves out those that conflict with it.

import { listVisible } from "../rules/tree.ts";
import { KEYED, overlay, testOf } from "./matches.ts";
import type { HttpMatch, IstioContext, IstioRule, StringMatch, VirtualService } from "./spec.ts";

/** One way in which requests come to a VirtualService's rules. */
export interface Entrance {
  /** The VirtualService that has the hosts. Absent if none can be seen. */
  root?: VirtualService;
  /** The root's rule that delegates, and one of its matches. Absent for the root's own rules. */
  rule?: IstioRule;
  match?: HttpMatch;
}

export function visibleVirtualServices(context: IstioContext): VirtualService[] {
  return listVisible({ apiVersion: context.apiVersion, kind: "VirtualService" }, context);
}

function delegatesTo(root: VirtualService, { delegate }: IstioRule, { metadata }: VirtualService): boolean {
  const namespace = delegate?.namespace || root.metadata.namespace;
  return delegate?.name === metadata.name && namespace === metadata.namespace;
}

/** The root's delegates, in any namespace. */
export function delegatesOf(root: VirtualService, context: IstioContext): VirtualService[] {
  const rules = root.spec?.http?.filter(({ delegate }) => delegate) ?? [];
  if (rules.length === 0) return [];
  return visibleVirtualServices(context).filter(
    (other) => !other.spec?.hosts?.length && rules.some((rule) => delegatesTo(root, rule, other)),
  );
}

export function entrancesOf(object: VirtualService, context: IstioContext): Entrance[] {
  if (object.spec?.hosts?.length) return [{ root: object }];
  const entrances = visibleVirtualServices(context).flatMap((root) =>
    (root.spec?.http ?? [])
      .filter((rule) => delegatesTo(root, rule, object))
      .flatMap((rule): Entrance[] => matchesOf(rule).map((match) => ({ root, rule, match }))),
  );
  return entrances.length > 0 ? entrances : [{}];
}

/** A rule with no matches gives `[undefined]`, because Istio merges that differently from an empty match. */
export function matchesOf({ match }: IstioRule): (HttpMatch | undefined)[] {
  return match?.length ? match : [undefined];
}

/** The match as Istio merges it with the delegating rule's. Undefined if the two conflict. */
export function mergedMatch({ match: outer }: Entrance, match: HttpMatch | undefined): HttpMatch | undefined {
  return outer && match && conflicts(outer, match) ? undefined : overlay(outer ?? {}, match ?? {});
}

/** False if Istio leaves the rule out, as it does when one of its matches fits none of the delegating rule's. */
export function survives(entrance: Entrance, rule: IstioRule): boolean {
  const outers = matchesOf(entrance.rule ?? {});
  return matchesOf(rule).every((match) => outers.some((outer) => mergedMatch({ match: outer }, match)));
}

function conflicts(outer: HttpMatch, inner: HttpMatch): boolean {
  const pairs = [
    ...(["uri", "scheme", "method", "authority"] as const).map((field) => [outer[field], inner[field]]),
    ...[...KEYED, "withoutHeaders" as const].flatMap((field) =>
      Object.entries(inner[field] ?? {}).map(([key, test]) => [testOf(outer[field], key), test]),
    ),
  ];
  const differ = <T>(a: T, b: T): boolean => Boolean(a && b) && a !== b;
  return (
    pairs.some(([a, b]) => a && b && !fitsIn(b, a)) ||
    Boolean(outer.ignoreUriCase) !== Boolean(inner.ignoreUriCase) ||
    differ(outer.port, inner.port) ||
    (Boolean(outer.sourceNamespace) && outer.sourceNamespace !== inner.sourceNamespace) ||
    Object.entries(inner.sourceLabels ?? {}).some(([key, value]) =>
      differ(outer.sourceLabels?.[key], value),
    ) ||
    (inner.gateways ?? []).some((gateway) => outer.gateways?.length && !outer.gateways.includes(gateway))
  );
}

/**
 * Whether Istio counts `inner` as a special case of the outer test. It never does if either is a regular expression.
 */
function fitsIn(inner: StringMatch, { exact, prefix }: StringMatch): boolean {
  if (exact) return inner.exact === exact;
  return prefix ? (inner.exact ?? inner.prefix ?? "").startsWith(prefix) : false;
}
