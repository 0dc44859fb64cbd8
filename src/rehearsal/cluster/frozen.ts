// Stored objects are frozen, and each shares with the one before it every part that has not changed.

import jsonPatch, { type Operation } from "fast-json-patch";
import { copyJson, sameJson, setField } from "../../core/values.ts";

type Fields = Record<string, unknown>;

/** A frozen copy of `value`, in which each part that equals the same part of `old` is that very part. */
export function frozenCopy<T>(value: T, old: unknown): T {
  if (typeof value !== "object" || value === null) return value;
  if (sameJson(value, old)) return old as T;
  const before = (typeof old === "object" && old !== null ? old : NOTHING) as Fields;
  if (Array.isArray(value))
    return Object.freeze(value.map((item, index) => frozenCopy(item, before[index]))) as T;
  const copy: Fields = {};
  for (const key in value) {
    const field = value[key];
    if (field !== undefined)
      setField(copy, key, typeof field === "object" ? frozenCopy(field, before[key]) : field);
  }
  return Object.freeze(copy) as T;
}

const NOTHING = {};

/** Applies a JSON Patch to a copy, which is deep only along the patch's paths. */
export function patched<T extends object>(object: T, operations: Operation[]): T {
  let draft = { ...object };
  for (const operation of operations) {
    if (operation.op !== "test") thaw(draft as Fields, operation.path);
    if (operation.op === "move") thaw(draft as Fields, operation.from);
    draft = jsonPatch.applyOperation(draft, copyJson(operation), true).newDocument;
  }
  return draft;
}

function thaw(root: Fields, path: string): void {
  let parent = root;
  for (const key of path.split("/").slice(1, -1).map(jsonPatch.unescapePathComponent)) {
    const child = parent[key];
    if (typeof child !== "object" || child === null) return;
    if (Object.isFrozen(child)) setField(parent, key, Array.isArray(child) ? [...child] : { ...child });
    parent = parent[key] as Fields;
  }
}
