// CEL for a mutating policy: values as JSON text, and lists of JSON Patch operations.

import type { FieldPath } from "../../../../workloads/profiles/profile.ts";
import { at, changed, had, has } from "../../cel.ts";

/** An expression for a list of operations. */
export type Patch = string;

type Marks = "labels" | "annotations";

export const literal = (value: unknown): string => JSON.stringify(value);

export const json = (value: string): string =>
  `(type(${value}) == string ? strings.quote(${value}) : string(${value}))`;

/**
 * CEL for the text `"name":value` of a field of the new object. The text is empty if the field is absent or equals
 * `unsaid`.
 */
export function member(name: string, path: FieldPath, unsaid?: unknown): string {
  const value = `object${at(path)}.value()`;
  const said = unsaid === undefined ? has(at(path)) : `${has(at(path))} && ${value} != ${literal(unsaid)}`;
  return `(${said} ? '"${name}":' + ${json(value)} : '')`;
}

export const sequence = (...patches: Patch[]): Patch => `(${patches.join(" + ")})`;
export const when = (condition: string, then: Patch, otherwise: Patch = "[]"): Patch =>
  `(${condition} ? ${then} : ${otherwise})`;

const pointer = (path: FieldPath): string => literal(`/${path.replaceAll(".", "/")}`);
const markPointer = (marks: Marks, key: string): string =>
  `'/metadata/${marks}/' + jsonpatch.escapeKey(${key})`;
const add = (path: string, value: string): string => `JSONPatch{op: 'add', path: ${path}, value: ${value}}`;
const remove = (path: string): string => `JSONPatch{op: 'remove', path: ${path}}`;

export const set = (path: FieldPath, value: string): Patch => `[${add(pointer(path), value)}]`;

export const annotate = (key: string, value: string): Patch =>
  `[${add(markPointer("annotations", literal(key)), value)}]`;

export const addLabel = (key: string, value: string): Patch =>
  `[${add(markPointer("labels", literal(key)), value)}]`;

/**
 * Creates the maps that later operations write into. It must come first and only once, since conditions see the
 * unpatched object.
 */
export function makeParents(path: FieldPath): Patch {
  const parents = [...path.matchAll(/\./g)].map(({ index }) => path.slice(0, index));
  const maps = ["metadata.labels", "metadata.annotations", ...parents];
  return sequence(...maps.map((map) => when(`!${has(at(map))}`, set(map, "{}"))));
}

/** Gives a field the value that it had before the update. */
export function restore(path: FieldPath): Patch {
  const old = set(path, `oldObject${at(path)}.value()`);
  return when(changed(at(path)), when(had(at(path)), old, `[${remove(pointer(path))}]`));
}

/** Gives these labels or annotations the values that they had. */
export function carryOver(marks: Marks, keys: string[]): Patch {
  const [mark, path] = [`.metadata.?${marks}[?key]`, markPointer(marks, "key")];
  const operation = `${had(mark)} ? ${add(path, `oldObject${mark}.value()`)} : ${remove(path)}`;
  return `${literal(keys)}.filter(key, ${changed(mark)}).map(key, ${operation})`;
}
