import type { Kind, KubeObject, ObjectRef } from "../../../core/objects.ts";
import type { Query, Snapshot } from "../../../core/snapshot.ts";
import type { Feed, Interest } from "./feed.ts";
import type { KindCache } from "./kind-cache.ts";
import { keyOf, type Store } from "./store.ts";

/** The snapshot for one run of a decision. It notes what was read, and keeps those feeds running. */
export class TrackedSnapshot implements Snapshot {
  /** Feeds that were read before they had listed. If there is any, the run's result must be thrown away. */
  readonly misses = new Set<Feed>();
  readonly #cacheOf: (kind: Kind) => KindCache;
  readonly #reads: ({ feed: Feed } & Omit<Interest, "wake">)[] = [];
  readonly #held = new Set<Feed>();
  readonly #releases: (() => void)[] = [];

  constructor(cacheOf: (kind: Kind) => KindCache) {
    this.#cacheOf = cacheOf;
  }

  readonly get = <T extends KubeObject>(ref: ObjectRef): T | undefined => {
    const cache = this.#cacheOf(ref);
    const feed = cache.feedOfObject(ref);
    const key = keyOf(ref);
    this.#reads.push({ feed, topic: key });
    return this.#open(cache, feed)?.get(key) as T | undefined;
  };

  readonly list = <T extends KubeObject>(query: Query): T[] => {
    const cache = this.#cacheOf(query);
    const feed = cache.feedOfList(query);
    const { selector, concerns } = query;
    this.#reads.push({ feed, topic: feed.informer.store.bucketFor(query), selector, concerns });
    return (this.#open(cache, feed)?.list(query) ?? []) as T[];
  };

  /** From now until `release`, a change to anything that was read calls `wake`. */
  subscribe(wake: Interest["wake"]): void {
    for (const { feed, topic, selector, concerns } of this.#reads) {
      this.#releases.push(feed.subscribe({ topic, selector, concerns, wake }));
    }
  }

  release(): void {
    for (const release of this.#releases.splice(0)) release();
  }

  #open(cache: KindCache, feed: Feed): Store | undefined {
    if (!this.#held.has(feed)) this.#releases.push(cache.hold(feed));
    this.#held.add(feed);
    if (feed.informer.failure) throw feed.informer.failure;
    if (feed.settled) return feed.informer.store;
    this.misses.add(feed);
    return undefined;
  }
}
