import { isDeepStrictEqual } from "node:util";
import jsonPatch from "fast-json-patch";
import { isObject, parseJson } from "../core/json.ts";
import type { KubeObject } from "../core/objects.ts";
import type { Write } from "../core/writes.ts";
import { isCanaryKey } from "../traffic/ingress/classes.ts";

/** A write without its preconditions. */
export interface PlannedWrite {
  verb: Write["verb"];
  kind: string;
  name: string;
  /** It only keeps Sluice's own record, or reports status. */
  bookkeeping: boolean;
  /** What a creation makes. */
  object?: KubeObject;
  /** What a patch changes, or the gist of a creation. An added field has no `from`, and a removed one no `to`. */
  changes?: { field: string; from?: unknown; to?: unknown }[];
}

export function plannedWrite(
  write: Write,
  before: KubeObject | undefined,
  bookkeeping: boolean,
): PlannedWrite {
  const base = { verb: write.verb, kind: write.ref.kind, name: write.ref.name, bookkeeping };
  if (bookkeeping) return base;
  if (write.verb === "create") return { ...base, object: write.object, changes: gistOf(write.object) };
  if (write.verb !== "patch") return base;
  const changes = write.operations
    .filter(({ op, path }) => op !== "test" && path !== "/metadata/resourceVersion")
    .flatMap((operation) => {
      const keys = operation.path.split("/").slice(1).map(jsonPatch.unescapePathComponent);
      if (keys[1] === "managedFields") return [{ field: "metadata.managedFields", from: "Sluice's entry" }];
      const from = operation.op === "add" ? undefined : jsonPatch.getValueByPointer(before, operation.path);
      return changesOf(keys, from, "value" in operation ? operation.value : undefined);
    });
  return { ...base, changes };
}

function gistOf({ metadata, spec }: KubeObject): PlannedWrite["changes"] {
  const { replicas, selector } = (spec ?? {}) as { replicas?: number; selector?: object };
  const canary = Object.entries(metadata.annotations ?? {}).filter(([key]) => isCanaryKey(key));
  return [
    ...(replicas === undefined ? [] : changesOf(["spec", "replicas"], undefined, replicas)),
    ...(selector && replicas === undefined ? changesOf(["spec", "selector"], undefined, selector) : []),
    ...changesOf(["metadata", "annotations"], undefined, Object.fromEntries(canary)),
  ];
}

/** A first label arrives as a whole map, and some annotations hold JSON. Both read better key by key. */
function changesOf(keys: string[], from: unknown, to: unknown): NonNullable<PlannedWrite["changes"]> {
  if (keys.length === 2 && keys[0] === "metadata" && from === undefined && isObject(to))
    return Object.entries(to).flatMap(([key, value]) => changesOf([...keys, key], undefined, value));
  const [was, is] = [from, to].map(jsonIn);
  if (was && is) {
    const names = Object.keys({ ...was, ...is }).filter((name) => !isDeepStrictEqual(was[name], is[name]));
    if (names.length > 0) return names.flatMap((name) => changesOf([...keys, name], was[name], is[name]));
  }
  const field = keys.map((key) => (/^[A-Za-z]\w*$/.test(key) ? `.${key}` : `[${key}]`)).join("");
  return [{ field: field.slice(1), from, to }];
}

function jsonIn(text: unknown): Record<string, unknown> | undefined {
  const value = typeof text === "string" ? parseJson(text) : undefined;
  return isObject(value) ? value : undefined;
}
