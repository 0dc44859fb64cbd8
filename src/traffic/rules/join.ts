// Taking a split out of a list of rules, whatever its user has edited or applied since.

import { canonical } from "../../core/json.ts";
import { safeHash } from "../../core/names.ts";
import { pairUp } from "../../core/pairing.ts";
import { sameJson } from "../../core/values.ts";
import { likeness } from "../likeness.ts";
import { type Backends, joinBackends, type Weighted } from "./backends.ts";

type BackendRule<Field extends string, Backend> = { match?: unknown } & { [field in Field]?: Backend[] };

/** What was recorded with the last split. Either field may be lost, and Kruise Rollouts records no twins. */
export interface SplitRecord<Original> {
  original?: Original;
  /** The `twinId` of each rule that we added. */
  twins?: string[];
}

export function twinId({ match = null }: { match?: unknown }): string {
  return safeHash(canonical(match)).slice(0, 8);
}

/** `field` is where a rule has its backends. */
export function joinRules<Field extends string, B extends Weighted, R extends BackendRule<Field, B>>(
  rules: R[],
  past: SplitRecord<R[]>,
  field: Field,
  backends: Backends<B>,
): R[] {
  const listOf = (rule: R | undefined): B[] => (rule as BackendRule<Field, B> | undefined)?.[field] ?? [];
  const hasCanary = (rule: R): boolean => listOf(rule).some(backends.isCanary);
  if (!rules.some(hasCanary)) return rules;
  const { original = [], twins } = past;
  // Rules that led to the canary before the release, as they may where the user keeps a subset `canary`.
  const usersOwn = original.filter(hasCanary);
  const unchanged = new Set(
    pairUp(usersOwn, rules, (own, rule) => (sameJson(own, rule) ? 1 : undefined)).values(),
  );

  const isTwin = (rule: R, index: number): boolean => {
    if (!hasCanary(rule) || unchanged.has(index)) return false;
    if (twins?.includes(twinId(rule))) return true;
    const list = listOf(rule);
    const mayBeUsers = usersOwn.some(({ match }) => twins !== undefined || sameJson(match, rule.match));
    if (mayBeUsers || list.some(backends.isStable)) return false;
    // Either this is a twin that was edited or not recorded, or the user has removed the stable backend from a
    // weighted rule.
    return Boolean(twins?.length) || !past.original || list.every(({ weight }) => weight === undefined);
  };
  const kept = rules.filter((rule, index) => !isTwin(rule, index));

  const identity = (rule: R): unknown => ({
    ...rule,
    [field]: listOf(rule).flatMap((each) => (backends.isCanary(each) ? [] : { ...each, weight: undefined })),
  });
  const sources = pairUp(kept.map(identity), original.map(identity), likeness);
  return kept.flatMap((rule, index) => {
    if (!hasCanary(rule)) return [rule];
    const joined = joinBackends(listOf(rule), listOf(original[sources.get(index) ?? -1]), backends);
    return joined.length > 0 ? [{ ...rule, [field]: joined }] : [];
  });
}
