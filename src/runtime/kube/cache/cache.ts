import {
  groupOf,
  isDeleting,
  type Kind,
  type KubeObject,
  type ObjectRef,
  refOf,
} from "../../../core/objects.ts";
import { Problem } from "../../../core/problem.ts";
import type { Query, Snapshot } from "../../../core/snapshot.ts";
import type { Write } from "../../../core/writes.ts";
import type { CallOptions, KubeClient } from "../client.ts";
import { mayHaveLanded } from "../errors.ts";
import type { ChangeHandler, Feed } from "./feed.ts";
import { KindCache, type KindCacheOptions, type SharedKind } from "./kind-cache.ts";
import { TrackedSnapshot } from "./tracked-snapshot.ts";
import { nameSelector } from "../selectors.ts";
import { keyOf, type Store, type StoreChange } from "./store.ts";

export type { SharedKind };

/** A decision runs again for each new object that it turns out to need. Real decisions need a handful of runs. */
const MAX_RUNS = 50;

export type CacheClient = Pick<KubeClient, "list" | "pages" | "watch" | "write">;

interface CacheOptions extends KindCacheOptions {
  /** Kinds that are watched in the whole cluster. Anything else is watched only while it is read. */
  shared: SharedKind[];
}

export interface CacheStats {
  informers: number;
  objects: number;
  readers: number;
  /** Writes of ours that some watch may not have reported yet. */
  pendingWrites: number;
}

/** Serves synchronous reads to pure decisions, and watches whatever they turn out to read. */
export class ObjectCache {
  readonly #client: CacheClient;
  readonly #options: CacheOptions;
  /** By group and kind, then by API version: each version has a shape of its own. */
  readonly #kinds = new Map<string, Map<string, KindCache>>();
  readonly #readers = new Map<string, { reading?: TrackedSnapshot }>();
  #stopped = false;

  /** A snapshot of the kinds that are always watched. It starts no watch, and throws for any other kind. */
  readonly snapshot: Snapshot = {
    get: <T extends KubeObject>(ref: ObjectRef) =>
      this.#sharedStores(ref)
        .map((store) => store.get(keyOf(ref)))
        .find(Boolean) as T | undefined,
    list: <T extends KubeObject>(query: Query) =>
      this.#sharedStores(query).flatMap((store) => store.list(query)) as T[],
  };

  constructor(client: CacheClient, options: CacheOptions) {
    this.#client = client;
    this.#options = options;
    for (const shared of options.shared) this.#cacheOf(shared.kind).share(shared);
  }

  /** Resolves when the shared kinds are listed. It waits through an outage, and rejects on a refusal or on `stop`. */
  async start(): Promise<void> {
    const sync = async (feed: Feed): Promise<void> => {
      while (!feed.informer.synced) {
        this.#assertRunning();
        if (feed.informer.failure instanceof Problem) throw feed.informer.failure;
        await feed.nextState();
      }
    };
    await Promise.all(this.#caches().flatMap((cache) => [...cache.shared, ...cache.metadataOnly].map(sync)));
  }

  stop(): void {
    this.#stopped = true;
    for (const cache of this.#caches()) cache.stop();
  }

  /**
   * Runs `decide` again and again until everything that it reads is cached, and returns the result of that run.
   * From then on, a change to what that run read calls `onChange`, until the reader's next `read` or `forget`.
   */
  async read<T>(
    reader: string,
    decide: (snapshot: Snapshot) => T,
    onChange: (change?: StoreChange) => void,
  ): Promise<T> {
    const state = this.#readers.get(reader) ?? {};
    this.#readers.set(reader, state);
    const readings: TrackedSnapshot[] = [];
    try {
      while (readings.length < MAX_RUNS) {
        this.#assertRunning();
        const reading = this.reading();
        const outcome = attempt(() => decide(reading));
        if (reading.misses.size > 0) {
          readings.push(reading);
          await Promise.all([...reading.misses].map((feed) => feed.nextState()));
          continue;
        }
        // Nothing was awaited since the run, so no event can have been missed before this subscription.
        reading.subscribe(onChange);
        state.reading?.release();
        state.reading = reading;
        if (this.#readers.get(reader) !== state) reading.release();
        return outcome();
      }
      throw new Error(`${reader} still reads new objects after ${MAX_RUNS} runs`);
    } finally {
      for (const reading of readings) reading.release();
    }
  }

  /**
   * A snapshot for one run of a reader that must not wait. The caller has to start the feeds in `misses`, and call
   * `release`.
   */
  reading(): TrackedSnapshot {
    return new TrackedSnapshot((kind) => this.#cacheOf(kind));
  }

  forget(reader: string): void {
    this.#readers.get(reader)?.reading?.release();
    this.#readers.delete(reader);
  }

  /** Once this settles, no read sees the object as it was before the write. */
  async write(write: Write, options: CallOptions = {}): Promise<KubeObject | undefined> {
    const written = await this.#client.write(write, options).catch(async (error: unknown) => {
      // The write may have been made, and a stalled watch would not show it. If this read fails too, we rely on the
      // watch.
      if (mayHaveLanded(error)) await this.#catchUp(write.ref, undefined, options).catch(() => {});
      throw error;
    });
    await this.#catchUp(written ? refOf(written) : write.ref, written, options);
    return written;
  }

  async #catchUp(ref: ObjectRef, written: KubeObject | undefined, options: CallOptions): Promise<void> {
    // Only running informers need the write. One that starts later will list after it.
    const covering = [...(this.#kinds.get(idOf(ref)) ?? [])].filter(([, cache]) => cache.covers(ref));
    await Promise.all(
      covering.map(async ([apiVersion, cache]) => {
        if (written?.apiVersion === apiVersion && !mayBeGone(written)) {
          return cache.fold(ref, written, written.metadata.resourceVersion ?? "");
        }
        // A list is needed in two cases: to get the object in another API version, and to learn the resource version
        // of a deletion.
        const { kind, namespace, name } = ref;
        const query = { apiVersion, kind, namespace, fieldSelector: nameSelector(name) };
        const { items, resourceVersion } = await this.#client.list(query, { urgent: options.urgent });
        cache.fold(ref, items[0], resourceVersion);
      }),
    );
  }

  /**
   * Calls `handler` for each object of a shared kind, and then for each change, once for each informer that
   * holds the object. Returns how to stop.
   */
  watch(kind: Kind, handler: ChangeHandler): () => void {
    const { shared, metadataOnly } = this.#cacheOf(kind);
    const stops = required([...shared, ...metadataOnly], kind).map((feed) => feed.listen(handler));
    return () => {
      for (const stop of stops) stop();
    };
  }

  stats(): CacheStats {
    const caches = this.#caches();
    const feeds = caches.flatMap((cache) => cache.feeds);
    return {
      informers: feeds.length,
      objects: feeds.reduce((sum, feed) => sum + feed.informer.store.size, 0),
      readers: this.#readers.size,
      pendingWrites: caches.reduce((sum, cache) => sum + cache.pendingWrites, 0),
    };
  }

  #caches(): KindCache[] {
    return [...this.#kinds.values()].flatMap((versions) => [...versions.values()]);
  }

  #cacheOf(kind: Kind): KindCache {
    const id = idOf(kind);
    const versions = this.#kinds.get(id) ?? new Map<string, KindCache>();
    const known = versions.get(kind.apiVersion);
    if (known) return known;
    const cache = new KindCache(this.#client, this.#options);
    this.#kinds.set(id, versions.set(kind.apiVersion, cache));
    return cache;
  }

  #sharedStores(kind: Kind): Store[] {
    return required(this.#cacheOf(kind).shared, kind).map(({ informer }) => {
      if (informer.failure) throw informer.failure;
      if (!informer.synced) throw new Error(`${kind.kind} objects have not been listed yet`);
      return informer.store;
    });
  }

  #assertRunning(): void {
    if (this.#stopped) throw new Error("the cache was stopped");
  }
}

function idOf(kind: Kind): string {
  return `${kind.kind}.${groupOf(kind)}`;
}

function required(feeds: Feed[], { apiVersion, kind }: Kind): Feed[] {
  if (feeds.length === 0) throw new Error(`${kind} (${apiVersion}) is not a shared kind of the cache`);
  return feeds;
}

/** The write that removes the last finalizer is answered with the object, although it no longer exists. */
function mayBeGone(object: KubeObject): boolean {
  return isDeleting(object) && !object.metadata.finalizers?.length;
}

/** Runs `compute` now, and returns a function that gives its result or throws its error. */
function attempt<T>(compute: () => T): () => T {
  try {
    const result = compute();
    return () => result;
  } catch (error) {
    return () => {
      throw error;
    };
  }
}
