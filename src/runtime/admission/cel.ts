// Pieces of the CEL conditions that the API server evaluates for us, about `object` and `oldObject`.

import { FIELD_MANAGER } from "../../core/writes.ts";

/** The path of a value that may be absent, such as `.?spec.?paused`. */
export type Field = string;

export const field = (...names: string[]): Field => names.map((name) => `.?${name}`).join("");
export const at = (path: string): Field => field(...path.split("."));
export const label = (key: string): Field => `.metadata.?labels[?'${key}']`;
export const annotation = (key: string): Field => `.metadata.?annotations[?'${key}']`;

export const has = (path: Field): string => `object${path}.hasValue()`;
export const had = (path: Field): string => `oldObject${path}.hasValue()`;
export const changed = (path: Field): string => `object${path} != oldObject${path}`;

export const KIND = "request.kind.group + '/' + request.kind.kind";

export const any = (...conditions: string[]): string => `(${conditions.join(" || ")})`;
export const all = (...conditions: string[]): string => `(${conditions.join(" && ")})`;
export const not = (condition: string): string => `!(${condition})`;

/** True if the condition holds for the new object, and did not for the old one. */
export const becomes = (holds: (object: string) => string): string =>
  all(holds("object"), not(holds("oldObject")));

/** The update is the first server-side apply to state the field at this dotted path. */
export function newlyApplied(path: string): string {
  const keys = path.split(".").map((name) => `[?'f:${name}']`);
  const states = `entry.operation == 'Apply' && entry.?fieldsV1${keys.join("")}.hasValue()`;
  return becomes((object) => `${object}.metadata.?managedFields.orValue([]).exists(entry, ${states})`);
}

export const IN_OUR_NAME = `has(request.options.fieldManager) && request.options.fieldManager == '${FIELD_MANAGER}'`;

/** Anyone can choose a field manager's name, so use this only in rules that guard against mistakes. */
export const NOT_OUR_WRITE = { name: "not-written-by-sluice", expression: not(IN_OUR_NAME) };

/** The controller has this right, and so must a user who runs `sluice detach`. */
export const MAY_END_RELEASES =
  "authorizer.group('sluice.dev').resource('releases').namespace(request.namespace).check('delete').allowed()";

/** `namespace` is CEL too. */
export const mayOverrideIn = (namespace: string): string =>
  `authorizer.group('sluice.dev').resource('releases').namespace(${namespace}).check('override').allowed()`;

export const OUR_WRITE = all(IN_OUR_NAME, MAY_END_RELEASES);
