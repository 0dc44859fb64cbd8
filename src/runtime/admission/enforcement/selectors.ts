// `release/enforcement.ts` in CEL, for admission policies whose `params` is a ClusterRolloutPolicy.

import { CONTROLLER_LABELS, COPY_LABELS, NEVER_SELECTED } from "../../../release/enforcement.ts";
import { all, any, at, label, not } from "../cel.ts";

/** CEL for `selectsAny`. */
export const SELECTS_ANY = any("has(params.spec.namespaceSelector)", "has(params.spec.selector)");

export const IS_SELECTABLE = `request.namespace != '${NEVER_SELECTED}'`;

export const isController = (object: string): string =>
  all(
    ...Object.entries(CONTROLLER_LABELS).map(
      ([key, value]) => `${object}${label(key)}.orValue('') == '${value}'`,
    ),
  );

export const isOurs = (object: string): string =>
  any(...COPY_LABELS.map((key) => `${object}${label(key)}.hasValue()`), isController(object));

/** CEL: the policy selects the workload, if it selects its namespace. */
export const isSelected = (object: string): string => all(matches("selector", object), not(isOurs(object)));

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
