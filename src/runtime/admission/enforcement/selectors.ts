// A label selector of a ClusterRolloutPolicy, which is the admission policy's `params`, evaluated in CEL.

import { all, any, at, not } from "../cel.ts";

/** CEL for `selectsAny`. */
export const SELECTS_ANY = any("has(params.spec.namespaceSelector)", "has(params.spec.selector)");

/** CEL for `matchesSelector`, on the labels of `object`. A selector that is left out matches all. */
export function matches(selector: "namespaceSelector" | "selector", object: string): string {
  const part = (name: string): string => `params${at(`spec.${selector}.${name}`)}`;
  const valueOf = (key: string): string => `${object}.metadata.?labels[?${key}]`;
  const isListed = `each.?values.orValue([]).exists(value, ${valueOf("each.key")} == optional.of(value))`;
  const isFound = `(each.operator in ['In', 'NotIn'] ? ${isListed} : ${valueOf("each.key")}.hasValue())`;
  const differs = `${valueOf("key")} != optional.of(params.spec.${selector}.matchLabels[key])`;
  return all(
    not(`${part("matchLabels")}.orValue({}).exists(key, ${differs})`),
    `${part("matchExpressions")}.orValue([]).all(each, ${isFound} == (each.operator in ['In', 'Exists']))`,
  );
}

/** CEL: the policy's `selector` says which values this label may have. */
export function restricts(key: string): string {
  return any(
    `'${key}' in params${at("spec.selector.matchLabels")}.orValue({})`,
    `params${at("spec.selector.matchExpressions")}.orValue([]).exists(each, each.key == '${key}' && each.operator == 'In')`,
  );
}
