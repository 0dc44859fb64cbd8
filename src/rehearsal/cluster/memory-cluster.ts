import { DEPLOYMENT, RELEASE, SERVICE } from "../../core/kinds.ts";
import {
  groupOf,
  type Kind,
  type KubeObject,
  type Metadata,
  type ObjectRef,
  refOf,
  sameKind,
} from "../../core/objects.ts";
import { matchesSelector, type Query, type Snapshot } from "../../core/snapshot.ts";
import { timestampOf } from "../../core/time.ts";
import { copyJson, sameJson } from "../../core/values.ts";
import { asStored, FIELD_MANAGER, type Write } from "../../core/writes.ts";
import { migrated } from "../../release/migration/migrate.ts";
import { frozenCopy, patched } from "./frozen.ts";

/** A write that the API server would refuse. */
export class Refused extends Error {
  constructor(
    readonly code: 404 | 409 | 422,
    message: string,
  ) {
    super(message);
  }
}

/** One stored write. `old` is absent for a creation, and `gone` marks the last state of a deleted object. */
export interface Change {
  old?: KubeObject;
  object: KubeObject;
  gone: boolean;
  manager: string;
}

/** The objects of one kind, in the order of their creation. */
class KindStore {
  readonly objects: KubeObject[] = [];
  readonly #byName = new Map<string, KubeObject[]>();

  get({ namespace, name }: Pick<ObjectRef, "namespace" | "name">): KubeObject | undefined {
    return this.#byName.get(name)?.find(({ metadata }) => metadata.namespace === namespace);
  }

  put(object: KubeObject, gone: boolean): void {
    const old = this.get(object.metadata);
    const namesakes = this.#byName.get(object.metadata.name) ?? [];
    if (!old) this.#byName.set(object.metadata.name, namesakes);
    for (const list of [this.objects, namesakes]) {
      if (!gone) list[old ? list.indexOf(old) : list.length] = object;
      else if (old) list.splice(list.indexOf(old), 1);
    }
  }
}

/** Objects by kind and name. */
export class Objects implements Snapshot {
  readonly #stores = new Map<string, KindStore>();
  /** The same by API version and kind, so that a read builds no key. */
  readonly #versions = new Map<string, Map<string, KindStore>>();

  get<T extends KubeObject>(ref: ObjectRef): T | undefined {
    return this.#storeOf(ref).get(ref) as T | undefined;
  }

  list<T extends KubeObject>(query: Query): T[] {
    const { namespace, selector } = query;
    const objects = this.#storeOf(query).objects as T[];
    if (namespace === undefined && !selector) return objects.slice();
    return objects.filter(
      ({ metadata }) =>
        (namespace === undefined || metadata.namespace === namespace) &&
        (!selector || matchesSelector(metadata.labels, selector)),
    );
  }

  all(): KubeObject[] {
    return ([] as KubeObject[]).concat(...Array.from(this.#stores.values(), ({ objects }) => objects));
  }

  put({ object, gone }: Pick<Change, "object" | "gone">): void {
    this.#storeOf(object).put(migrated(object), gone);
  }

  #storeOf(kind: Kind): KindStore {
    const known = this.#versions.get(kind.apiVersion)?.get(kind.kind);
    if (known) return known;
    const key = `${groupOf(kind)}/${kind.kind}`;
    const store = this.#stores.get(key) ?? new KindStore();
    this.#stores.set(key, store);
    const kinds = this.#versions.get(kind.apiVersion) ?? new Map<string, KindStore>();
    this.#versions.set(kind.apiVersion, kinds.set(kind.kind, store));
    return store;
  }
}

/**
 * A stand-in for the API server: a `Snapshot` that takes `Write`s. It keeps uids,
 * resource versions, generations and finalizers, and gives every kind but Release a status subresource. Each
 * manager has one `managedFields` entry, which names only top-level fields. It has no schemas, controllers or
 * garbage collector. Its objects are frozen, so a decision that changes one throws, and a part that a
 * write leaves alone stays the very same object.
 */
export class MemoryCluster extends Objects {
  #version = 0;

  /** What the API server does to an object before storing it, such as defaulting. It may change it or throw. */
  admit?: (object: KubeObject, old: KubeObject | undefined) => void;

  /** The time that goes into creation and deletion timestamps. */
  now: () => number = () => 0;

  onChange: (change: Change) => void = () => {};

  constructor(objects: KubeObject[] = []) {
    super();
    for (const object of objects) this.add(object);
  }

  /** Makes one of the controller's writes, or throws `Refused`. */
  apply(write: Write, manager: string = FIELD_MANAGER): void {
    const ownStatus = sameKind(write.ref, RELEASE);
    if (write.verb === "create") {
      this.add(ownStatus ? write.object : { ...write.object, status: undefined }, manager);
      return;
    }
    const old = this.#require(write.ref);
    if (write.verb !== "patch") {
      if (write.uid !== undefined && write.uid !== old.metadata.uid)
        throw new Refused(409, "the uid differs");
      const version = write.verb === "evict" && write.resourceVersion;
      if (version && version !== old.metadata.resourceVersion)
        throw new Refused(409, "the object has been modified");
      this.delete(write.ref, manager);
      return;
    }
    let next: KubeObject;
    try {
      next = patched(old, write.operations);
    } catch (error) {
      throw new Refused(422, (error as Error).message);
    }
    if (next.metadata.resourceVersion !== old.metadata.resourceVersion) {
      throw new Refused(409, "the object has been modified");
    }
    if (write.subresource) this.#store({ ...old, status: next.status }, old, manager);
    else this.#store(ownStatus ? next : { ...next, status: old.status }, old, manager);
  }

  /** Creates an object as someone else, status and all. It keeps a uid that it brings. */
  add<T extends KubeObject>(object: T, manager = "user"): T {
    if (this.get(refOf(object))) throw new Refused(409, `${keyOf(refOf(object))} already exists`);
    const { uid = `uid-${this.#version + 1}`, creationTimestamp = this.#timestamp() } = object.metadata;
    return this.#store(
      { ...object, metadata: { ...object.metadata, uid, creationTimestamp } },
      undefined,
      manager,
    );
  }

  /** Changes an object as someone else, status included. */
  update<T extends KubeObject>(ref: ObjectRef, change: (draft: T) => void, manager = "user"): T {
    const old = this.#require(ref);
    const draft = copyJson(old) as T;
    change(draft);
    return this.#store(draft, old, manager);
  }

  /** Like `update`, for a change of whole top-level fields. It copies nothing else. */
  assign<T extends KubeObject>(ref: ObjectRef, fields: Partial<T>, manager = "user"): T {
    const old = this.#require(ref) as T;
    return this.#store({ ...old, ...fields }, old, manager);
  }

  /** Deletes an object, or only marks it while it has finalizers. */
  delete(ref: ObjectRef, manager = "user"): void {
    const { metadata } = this.#require(ref);
    if (metadata.deletionTimestamp !== undefined) return;
    this.assign(ref, { metadata: { ...metadata, deletionTimestamp: this.#timestamp() } }, manager);
  }

  #store<T extends KubeObject>(given: T, old: KubeObject | undefined, manager: string): T {
    const draft = this.admit ? copyJson(given) : given;
    this.admit?.(draft, old);
    const metadata = { ...draft.metadata };
    for (const field of ["labels", "annotations", "finalizers"] as const) {
      if (metadata[field] !== undefined && Object.keys(metadata[field] ?? {}).length === 0)
        metadata[field] = undefined;
    }
    const next = { ...draft, metadata };
    if (sameJson(next, old)) return old as T;

    if (!sameKind(next, SERVICE))
      metadata.generation = (old?.metadata.generation ?? 0) + Number(!old || isNewGeneration(old, next));
    metadata.resourceVersion = String(++this.#version);
    metadata.managedFields = managedFields(next, old, manager);

    const gone = metadata.deletionTimestamp !== undefined && !metadata.finalizers;
    const change = { old, object: frozenCopy(next, old), gone, manager };
    this.put(change);
    this.onChange(change);
    return change.object;
  }

  #require(ref: ObjectRef): KubeObject {
    const object = this.get(ref);
    if (!object) throw new Refused(404, `${keyOf(ref)} not found`);
    return asStored(object);
  }

  #timestamp(): string {
    return timestampOf(this.now());
  }
}

function isNewGeneration(old: KubeObject, object: KubeObject): boolean {
  return (
    old.metadata.deletionTimestamp !== object.metadata.deletionTimestamp ||
    differs(old.spec, object.spec) ||
    (sameKind(object, DEPLOYMENT) && differs(old.metadata.annotations, object.metadata.annotations)) ||
    (sameKind(object, RELEASE) && differs(old.status, object.status))
  );
}

/** To remove a label or an annotation is not to own it. */
function setsMark(old: KubeObject | undefined, { metadata }: KubeObject): boolean {
  const setsAny = (field: "labels" | "annotations"): boolean =>
    Object.entries(metadata[field] ?? {}).some(([key, value]) => old?.metadata[field]?.[key] !== value);
  return (
    setsAny("labels") || setsAny("annotations") || differs(old?.metadata.finalizers, metadata.finalizers)
  );
}

function managedFields(
  object: KubeObject,
  old: KubeObject | undefined,
  manager: string,
): Metadata["managedFields"] {
  const entries = (object.metadata.managedFields ?? []).filter((entry) => entry.manager);
  const index = entries.findIndex((entry) => entry.manager === manager);
  const owned = entries[index]?.fieldsV1 ?? {};
  const gained: Record<string, object> = {};
  if (!("f:metadata" in owned) && setsMark(old, object)) gained["f:metadata"] = {};
  if (!("f:spec" in owned) && differs(old?.spec, object.spec)) gained["f:spec"] = {};
  if (!("f:status" in owned) && differs(old?.status, object.status)) gained["f:status"] = {};
  if (Object.keys(gained).length > 0) {
    const entry = entries[index] ?? { manager, operation: "Update" };
    entries[index < 0 ? entries.length : index] = { ...entry, fieldsV1: { ...owned, ...gained } };
  }
  return entries.length > 0 ? entries : undefined;
}

function keyOf(ref: ObjectRef): string {
  return [groupOf(ref), ref.kind, ref.namespace, ref.name].join("/");
}

function differs(a: unknown, b: unknown): boolean {
  return !sameJson(a, b);
}
