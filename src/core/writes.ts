import jsonPatch, { type Operation } from "fast-json-patch";
import type { ManagedFieldsEntry } from "kubernetes-types/meta/v1.d.ts";
import { isDeleting, type KubeObject, type ObjectRef, refOf } from "./objects.ts";
import type { Query } from "./snapshot.ts";
import { copyJson, sameJson } from "./values.ts";

/**
 * The field manager of all our writes. Anyone can use the name, so admission trusts it only from users who may delete
 * Releases.
 */
export const FIELD_MANAGER = "sluice";

/**
 * A JSON Patch `test` compares strings as encoded, and the API server may escape these characters differently from
 * us.
 */
const ESCAPED_OTHERWISE = /[<>&]|[^ -~]/;

/** The belief that a query finds no objects but these, at these generations. It is checked with a fresh list. */
export interface Assumption {
  query: Query;
  objects: KubeObject[];
  /** The name of one that must still be there. */
  needs?: string;
}

/** One request to the API server, as data. If an `optional` one is refused, the release goes on without it. */
export type Write = { assumes?: Assumption; optional?: true } & (
  | { verb: "create"; ref: ObjectRef; object: KubeObject }
  | { verb: "patch"; ref: ObjectRef; operations: Operation[]; subresource?: "status" }
  | { verb: "delete"; ref: ObjectRef; uid: string | undefined }
  | { verb: "evict"; ref: ObjectRef; uid: string | undefined; resourceVersion?: string }
);

export function create(object: KubeObject): Write {
  return { verb: "create", ref: refOf(object), object };
}

export function remove(object: KubeObject): Write {
  return { verb: "delete", ref: refOf(object), uid: object.metadata.uid };
}

/** With a `resourceVersion`, the eviction fails if the pod has changed since that version. */
export function evict(pod: KubeObject, resourceVersion?: string): Write {
  return { verb: "evict", ref: refOf(pod), uid: pod.metadata.uid, resourceVersion };
}

/**
 * The patch that makes `change` to an object, or none if it changes nothing. It touches only the changed
 * fields, and fails if the object is no longer what the change was based on.
 */
export function edit<T extends KubeObject>(object: T, change: (draft: T) => void): Write[] {
  const draft = copyJson(object);
  change(draft);
  return editTo(object, draft);
}

/** Like `edit`, for a change that is right only if nothing at all has happened to the object since. */
export function editVersion<T extends KubeObject>(object: T, change: (draft: T) => void): Write[] {
  return edit(object, change).map((write) =>
    write.verb === "patch" ? { ...write, operations: [sameVersion(object), ...write.operations] } : write,
  );
}

/** Like `edit`, but takes the whole object as it should be. Parts that are the same object in both are not compared. */
export function editTo<T extends KubeObject>(object: T, wanted: T): Write[] {
  const stored = asStored(object);
  const changes = sameJson(stored, wanted) ? [] : jsonPatch.compare(stored, wanted);
  if (changes.length === 0) return [];
  return [{ verb: "patch", ref: refOf(object), operations: [...preconditions(object, changes), ...changes] }];
}

/** A cheap draft for `editTo`. Only its labels, its annotations and the top-level fields of its spec may be changed. */
export function shallowDraft<T extends KubeObject<object>>(object: T): T {
  const { metadata, spec } = object;
  const { labels, annotations } = metadata;
  const marks = {
    ...(labels && { labels: { ...labels } }),
    ...(annotations && { annotations: { ...annotations } }),
  };
  return { ...object, metadata: { ...metadata, ...marks }, spec: { ...spec } };
}

/** A symbol stays with a shallow copy, and is never sent. */
const STORED = Symbol("stored");

type Content = Pick<KubeObject, "spec" | "status">;

/** An object as we read it, where that differs from how it is stored. Any edit of it stores the conversion too. */
export function converted<T extends KubeObject>(object: T, content: Content): T {
  return { ...object, ...content, [STORED]: { spec: object.spec, status: object.status } };
}

/** Undoes `converted`. */
export function asStored<T extends KubeObject>(object: T & { [STORED]?: Content }): T {
  if (!object[STORED]) return object;
  const { [STORED]: content, ...rest } = object;
  return { ...rest, ...content } as T;
}

/** Changes nothing, and fails if the object is newer than the one that was read. */
export function confirm(object: KubeObject): Write {
  return { verb: "patch", ref: refOf(object), operations: [sameVersion(object)] };
}

/**
 * Marks writes that would do harm if the cache lags on other objects. A write's own preconditions cannot check those.
 */
export function assuming(assumes: Assumption, writes: Write[]): Write[] {
  return writes.map((write) => ({ ...write, assumes }));
}

/** The distinct assumptions of these writes, each with the member cluster in which to check it. */
export function assumptionsOf(writes: Write[]): (Assumption & { cluster?: string })[] {
  const all = writes.flatMap(({ assumes, ref }) => (assumes ? { ...assumes, cluster: ref.cluster } : []));
  return [...new Map(all.map((each) => [JSON.stringify([each.cluster, each.query]), each])).values()];
}

export function bearsOut(listed: KubeObject[], { objects, needs }: Assumption): boolean {
  if (needs !== undefined && !listed.some(({ metadata }) => metadata.name === needs)) return false;
  // Before Kubernetes 1.33, a pod has no generation to show that it is being deleted.
  const stateOf = (object: KubeObject): string => `${object.metadata.generation} ${isDeleting(object)}`;
  const seen = new Map(objects.map((object) => [object.metadata.uid, stateOf(object)]));
  return listed.every((object) => seen.get(object.metadata.uid) === stateOf(object));
}

/** Like `edit`, through the status subresource. Clients write there too, so the version is always checked. */
export function editStatus<T extends KubeObject>(object: T, status: T["status"]): Write[] {
  if (sameJson(object.status, status)) return [];
  const operations: Operation[] = [sameVersion(object), { op: "add", path: "/status", value: status }];
  return [{ verb: "patch", ref: refOf(object), operations, subresource: "status" }];
}

/**
 * Removes our entry from the `managedFields` of a user's object, or their next server-side apply would conflict with
 * it.
 * With `"spec"`, the entry goes only if it owns part of the spec.
 */
export function disown(object: KubeObject, scope: "all" | "spec" = "all"): Write[] {
  const entries = object.metadata.managedFields ?? [];
  const index = entries.findIndex(
    ({ manager, fieldsV1 = {} }) => manager === FIELD_MANAGER && (scope === "all" || "f:spec" in fieldsV1),
  );
  if (index < 0) return [];
  const path = `/metadata/managedFields/${index}`;
  const drop: Operation =
    entries.length > 1 ? { op: "remove", path } : { op: "replace", path, value: placeholder(object) };
  const stillOurs: Operation = { op: "test", path: `${path}/manager`, value: FIELD_MANAGER };
  return [{ verb: "patch", ref: refOf(object), operations: [stillOurs, drop] }];
}

/**
 * The weakest precondition that keeps the changes safe. Other controllers write status all the time, so checking the
 * resource version for every change would make most writes fail.
 */
function preconditions(object: KubeObject, changes: Operation[]): Operation[] {
  const { uid, generation } = object.metadata;
  const sameObject: Operation = { op: "test", path: "/metadata/uid", value: uid };
  const onlyUnder = (pattern: RegExp): boolean => changes.every(({ path }) => pattern.test(path));
  if (onlyUnder(/^\/metadata\/labels\//)) return [sameObject];
  if (generation !== undefined && onlyUnder(/^\/(spec|metadata\/(labels|annotations))\//)) {
    return [
      sameObject,
      { op: "test", path: "/metadata/generation", value: generation },
      ...sameAnnotations(object, changes),
    ];
  }
  return [sameVersion(object)];
}

/**
 * Tests that the annotations we change still have the values that we read. Users give commands through annotations,
 * and on most kinds that does not raise the generation.
 */
function sameAnnotations(object: KubeObject, changes: Operation[]): Operation[] {
  return changes
    .filter(({ op, path }) => op !== "add" && path.startsWith("/metadata/annotations/"))
    .map(({ path }) => {
      const value: string = jsonPatch.getValueByPointer(object, path);
      return ESCAPED_OTHERWISE.test(value) ? sameVersion(object) : { op: "test", path, value };
    });
}

function sameVersion({ metadata }: KubeObject): Operation {
  return { op: "replace", path: "/metadata/resourceVersion", value: metadata.resourceVersion };
}

/**
 * Replaces our `managedFields` entry if it is the only one. With no entry at all, the next apply would invent a
 * manager that owns every field, and conflict with it. This entry owns one field, which no object has.
 */
function placeholder({ apiVersion }: KubeObject): ManagedFieldsEntry {
  const fieldsV1 = { "f:metadata": { "f:annotations": { "f:sluice.dev/none": {} } } };
  return {
    manager: `${FIELD_MANAGER}-handed-back`,
    operation: "Update",
    apiVersion,
    fieldsType: "FieldsV1",
    fieldsV1,
  };
}
