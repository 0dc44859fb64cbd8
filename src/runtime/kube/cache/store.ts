import { isOlder, type KubeObject, type ObjectRef } from "../../../core/objects.ts";
import { matchesSelector, type Query } from "../../../core/snapshot.ts";
import { sameJson } from "../../../core/values.ts";

export interface StoreChange {
  /** For a deletion, the last state that was held. */
  object: KubeObject;
  previous: KubeObject | undefined;
  deleted: boolean;
}

export interface StoreOptions {
  /** Indexes the objects by label, so that a list by label does not scan the whole namespace. */
  indexed?: boolean;
  /** The resource version of our own last write to a key. Older events for that key are ignored. */
  floorOf?: (key: string) => string | undefined;
}

export function keyOf({ namespace = "", name }: Pick<ObjectRef, "namespace" | "name">): string {
  return `${namespace}/${name}`;
}

/** The objects of one informer, in buckets by namespace and by the labels that lists have asked for. */
export class Store {
  readonly #options: StoreOptions;
  readonly #objects = new Map<string, KubeObject>();
  readonly #buckets = new Map<string, Map<string, KubeObject>>();
  readonly #indexedLabels: string[] = [];

  constructor(options: StoreOptions = {}) {
    this.#options = options;
  }

  get size(): number {
    return this.#objects.size;
  }

  get(key: string): KubeObject | undefined {
    return this.#objects.get(key);
  }

  list(query: Pick<Query, "namespace" | "selector"> = {}): KubeObject[] {
    const bucket = this.bucketFor(query);
    const objects = [...((bucket === "" ? this.#objects : this.#buckets.get(bucket))?.values() ?? [])];
    const { selector } = query;
    return selector ? objects.filter(({ metadata }) => matchesSelector(metadata.labels, selector)) : objects;
  }

  /** The smallest bucket that holds every result of the query. The bucket of all objects is "". */
  bucketFor({ namespace = "", selector }: Pick<Query, "namespace" | "selector">): string {
    const wanted = selector?.matchLabels ?? {};
    const [label] = namespace && this.#options.indexed ? Object.keys(wanted) : [];
    if (label === undefined) return namespace;
    if (!this.#indexedLabels.includes(label)) {
      this.#indexedLabels.push(label);
      for (const [key, object] of this.#objects) this.#index(key, undefined, object);
    }
    return `${namespace}=${label}=${wanted[label]}`;
  }

  /** Every bucket that an object is in, but for that of all objects. */
  bucketsOf({ metadata: { namespace, labels = {} } }: KubeObject): string[] {
    if (!namespace) return [];
    const indexed = this.#indexedLabels.filter((label) => label in labels);
    return [namespace, ...indexed.map((label) => `${namespace}=${label}=${labels[label]}`)];
  }

  /** Records what a key held at a version. */
  set(key: string, object: KubeObject | undefined, version: string): StoreChange[] {
    const floor = this.#options.floorOf?.(key);
    if (floor !== undefined && isOlder(version, floor)) return [];
    const previous = this.#objects.get(key);
    if (previous?.metadata.resourceVersion === object?.metadata.resourceVersion) return [];
    this.#index(key, previous, object);
    const gone = previous ? [{ object: previous, previous, deleted: true }] : [];
    if (!object) {
      this.#objects.delete(key);
      return gone;
    }
    if (previous) shareUnchanged(object, previous);
    this.#objects.set(key, object);
    if (previous?.metadata.uid === object.metadata.uid) return [{ object, previous, deleted: false }];
    return [...gone, { object, previous: undefined, deleted: false }];
  }

  /** Records a whole list. What it lacks was deleted while nobody watched. */
  replace(objects: KubeObject[], version: string): StoreChange[] {
    const listed = new Map(objects.map((object) => [keyOf(object.metadata), object]));
    const keys = new Set([...this.#objects.keys(), ...listed.keys()]);
    return [...keys].flatMap((key) => this.set(key, listed.get(key), version));
  }

  #index(key: string, previous: KubeObject | undefined, object: KubeObject | undefined): void {
    const names = object ? this.bucketsOf(object) : [];
    for (const name of previous ? this.bucketsOf(previous) : []) {
      if (names.includes(name)) continue;
      const bucket = this.#buckets.get(name);
      bucket?.delete(key);
      if (bucket?.size === 0) this.#buckets.delete(name);
    }
    if (!object) return;
    for (const name of names) {
      this.#buckets.set(name, (this.#buckets.get(name) ?? new Map<string, KubeObject>()).set(key, object));
    }
  }
}

/** Decisions hash a template and parse an annotation once for each object. Most updates change neither. */
function shareUnchanged(object: KubeObject, previous: KubeObject): void {
  const share = <K extends string>(key: K, to?: Partial<Record<K, unknown>>, from?: typeof to): void => {
    if (to?.[key] && sameJson(to[key], from?.[key])) to[key] = from?.[key];
  };
  share("annotations", object.metadata, previous.metadata);
  share("template", object.spec as object | undefined, previous.spec as object | undefined);
}
