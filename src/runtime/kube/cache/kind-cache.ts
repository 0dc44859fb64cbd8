import type { Logger } from "pino";
import { isOlder, type Kind, type KubeObject, type ObjectRef } from "../../../core/objects.ts";
import { type LabelSelector, matchesSelector, type Query } from "../../../core/snapshot.ts";
import { oncePerObject } from "../../../core/values.ts";
import { Feed, type FeedScope } from "./feed.ts";
import type { InformerSource } from "./informer.ts";
import { ScopedFeeds } from "./scoped-feeds.ts";
import { labelSelectorText } from "../selectors.ts";
import { keyOf } from "./store.ts";
import { trimToMarks } from "./trim.ts";

/**
 * The API server shows each change to every watch of its namespace, so the cost of watches by selector grows
 * with the square of their number. Past this many, one watch of the whole namespace serves the rest.
 */
const CROWD = 10;

/** The id of a list with an empty selector. A crowded namespace uses the same id, so that both get one watch. */
const WHOLE = "list ";

const SWEEP_MS = 10_000;

/**
 * No decision waits for a metadata-only kind, or for one that it merely searches, as for routes. Most clusters never
 * install OpenKruise's or Istio's kinds, so this can be long.
 */
const UNSERVED_RECHECK_MS = 64_000;

/** A pass lists by the same selector many times. */
const textOf = oncePerObject<LabelSelector, string>(labelSelectorText);

export interface SharedKind extends Pick<FeedScope, "namespace" | "part"> {
  kind: Kind;
  selector?: LabelSelector;
  /**
   * Keeps only what `trimToMarks` leaves, and serves only `watch`. To read the kind, share it a second time in full.
   */
  metadataOnly?: boolean;
}

export interface KindCacheOptions {
  trim?: (object: KubeObject) => KubeObject;
  log: Logger;
}

/**
 * The informers of one kind in one version. It picks the informer for each read, ends unused ones, and adds our
 * writes to them.
 */
export class KindCache {
  /** The feeds that always run: one for the whole cluster, or one for each namespace of a shard. */
  readonly shared: Feed[] = [];
  /** Always running too. They answer no read, so our writes are not added to them ahead of the watch. */
  readonly metadataOnly: Feed[] = [];
  readonly #source: InformerSource;
  readonly #options: KindCacheOptions;
  readonly #scoped = new ScopedFeeds();
  /** The version of our last write to each object, kept until every informer has seen that far. */
  readonly #floors = new Map<string, { ref: ObjectRef; version: string }>();
  #sweeper: NodeJS.Timeout | undefined;

  constructor(source: InformerSource, options: KindCacheOptions) {
    this.#source = source;
    this.#options = options;
  }

  get feeds(): Feed[] {
    return [...this.shared, ...this.#scoped.all, ...this.metadataOnly];
  }

  get pendingWrites(): number {
    return this.#floors.size;
  }

  share({ kind: { apiVersion, kind }, metadataOnly, ...where }: SharedKind): void {
    const scope = { apiVersion, kind, ...where };
    if (metadataOnly) {
      const options = { transform: trimToMarks, recheckMs: UNSERVED_RECHECK_MS, log: this.#options.log };
      this.metadataOnly.push(new Feed(this.#source, { ...scope, metadataOnly }, options));
    } else this.shared.push(this.#newFeed(scope));
  }

  /** The feed that answers a `get`. The caller must `hold` it. */
  feedOfObject({ apiVersion, kind, namespace, name }: ObjectRef): Feed {
    const key = keyOf({ namespace, name });
    // A feed with a selector cannot tell an absent object from one that does not match, so it answers only if it has
    // the object.
    const shared = this.#sharedIn(namespace).find(
      ({ scope, informer, settled }) => !scope.selector || !settled || informer.store.get(key),
    );
    return shared ?? this.#scopedFeed(`get ${name}`, { apiVersion, kind, namespace, name });
  }

  /** The feed that answers a `list`. The caller must `hold` it. */
  feedOfList({ apiVersion, kind, namespace, selector }: Query): Feed {
    const candidates = this.#sharedIn(namespace);
    const complete = candidates.find(({ scope }) => !scope.selector);
    if (complete) return complete;
    const text = selector ? textOf(selector) : "";
    const shared = candidates.find(({ scope }) => scope.selector && textOf(scope.selector) === text);
    const own = shared ?? this.#scoped.get(namespace, `list ${text}`);
    if (own) return own;
    // An existing watch by selector is kept, above. Moving its readers to the namespace's watch could show them an
    // older state.
    return this.#isCrowded(namespace)
      ? this.#scopedFeed(WHOLE, { apiVersion, kind, namespace })
      : this.#scopedFeed(`list ${text}`, { apiVersion, kind, namespace, selector });
  }

  /** Keeps a scoped feed running until the returned function is called. */
  hold(feed: Feed): () => void {
    return this.#scoped.hold(feed);
  }

  covers(ref: ObjectRef): boolean {
    return this.#covering(ref).length > 0;
  }

  /** Puts the result of a write into every informer, and makes them ignore older events for that object. */
  fold(ref: ObjectRef, state: KubeObject | undefined, version: string): void {
    const key = keyOf(ref);
    const floor = this.#floors.get(key);
    if (floor && isOlder(version, floor.version)) return;
    this.#floors.set(key, { ref, version });
    this.#sweeper ??= setInterval(() => this.#sweep(), SWEEP_MS).unref();
    const object = state && (this.#options.trim?.(state) ?? state);
    for (const { scope, informer } of this.#covering(ref)) {
      const selected = !scope.selector || matchesSelector(object?.metadata.labels, scope.selector);
      informer.advance(key, selected ? object : undefined, version);
    }
  }

  stop(): void {
    clearInterval(this.#sweeper);
    for (const feed of this.feeds) feed.stop();
  }

  #sharedIn(namespace: string | undefined): Feed[] {
    return this.shared.filter(({ scope }) => !scope.namespace || scope.namespace === namespace);
  }

  #sweep(): void {
    for (const [key, { ref, version }] of this.#floors) {
      if (!this.#covering(ref).some(({ informer }) => informer.isBehind(version))) this.#floors.delete(key);
    }
    if (this.#floors.size > 0) return;
    clearInterval(this.#sweeper);
    this.#sweeper = undefined;
  }

  /** The feeds that answer reads of this object. */
  #covering(ref: ObjectRef): Feed[] {
    return [...this.shared, ...this.#scoped.around(ref.namespace)].filter((feed) => feed.covers(ref));
  }

  #isCrowded(namespace: string | undefined): boolean {
    if (namespace === undefined) return false;
    if (this.#scoped.holdersOf(namespace, WHOLE) >= CROWD) return true;
    return (
      this.#scoped.around(namespace).filter(({ scope }) => scope.namespace && scope.selector).length >= CROWD
    );
  }

  #scopedFeed(id: string, scope: FeedScope): Feed {
    const recheckMs = (scope.name ?? (scope.namespace && scope.selector)) ? undefined : UNSERVED_RECHECK_MS;
    return this.#scoped.get(scope.namespace, id) ?? this.#scoped.add(id, this.#newFeed(scope, recheckMs));
  }

  #newFeed(scope: FeedScope, recheckMs?: number): Feed {
    const { trim, log } = this.#options;
    const floorOf = (key: string): string | undefined => this.#floors.get(key)?.version;
    return new Feed(this.#source, scope, {
      transform: trim,
      indexed: !scope.selector,
      floorOf,
      recheckMs,
      log,
    });
  }
}
