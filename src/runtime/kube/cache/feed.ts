import type { Logger } from "pino";
import type { KubeObject } from "../../../core/objects.ts";
import { type LabelSelector, matchesSelector, type Query } from "../../../core/snapshot.ts";
import type { ListQuery } from "../client.ts";
import { Informer, type InformerOptions, type InformerSource } from "./informer.ts";
import { nameSelector } from "../selectors.ts";
import { type StoreChange, keyOf } from "./store.ts";

/** Which objects of a kind an informer holds. */
export interface FeedScope extends Query {
  name?: string;
  metadataOnly?: boolean;
  /** Leaves out objects that are another controller's. To readers, these do not exist. */
  part?: { labels: NonNullable<LabelSelector["matchExpressions"]>; fieldSelector?: string };
}

/** What one read depended on, and whom to wake when that changes. */
export interface Interest extends Pick<Query, "selector" | "concerns"> {
  /** An object's key, or a bucket of the store. */
  topic: string;
  /** It gets no change if the informer has begun or ceased to fail. */
  wake: (change?: StoreChange) => void;
}

export type ChangeHandler = (object: KubeObject, previous: KubeObject | undefined, deleted: boolean) => void;

type FeedOptions = Omit<InformerOptions, "query" | "onChange" | "onState">;

/**
 * An informer, and the readers that depend on it. They are indexed by topic, so a change visits only those that it
 * may concern.
 */
export class Feed {
  readonly scope: FeedScope;
  readonly informer: Informer;
  readonly #log: Logger;
  readonly #interests = new Map<string, Set<Interest>>();
  readonly #handlers = new Set<ChangeHandler>();
  readonly #waiting: (() => void)[] = [];
  #stopped = false;

  constructor(source: InformerSource, scope: FeedScope, options: FeedOptions) {
    this.scope = scope;
    this.#log = options.log;
    this.informer = new Informer(source, {
      ...options,
      query: queryOf(scope),
      onChange: (change) => this.#changed(change),
      onState: () => this.#stateChanged(),
    });
  }

  /** Whether it can answer a read, if only with an error. */
  get settled(): boolean {
    return this.informer.synced || this.informer.failure !== undefined;
  }

  /** Starts the informer if need be, and resolves when its state changes or it is stopped. */
  nextState(): Promise<void> {
    if (this.#stopped) return Promise.resolve();
    this.informer.start();
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  stop(): void {
    this.#stopped = true;
    this.informer.stop();
    this.#releaseWaiting();
  }

  /** Whether an object with this namespace and name is in the feed's scope, leaving its labels aside. */
  covers({ namespace, name }: Pick<FeedScope, "namespace" | "name">): boolean {
    const { scope } = this;
    return (!scope.namespace || scope.namespace === namespace) && (scope.name ?? name) === name;
  }

  subscribe(interest: Interest): () => void {
    const { topic } = interest;
    const interests = this.#interests.get(topic) ?? new Set();
    this.#interests.set(topic, interests.add(interest));
    return () => {
      if (interests.delete(interest) && interests.size === 0) this.#interests.delete(topic);
    };
  }

  /** Tells a handler of every present object, and then of every change. */
  listen(handler: ChangeHandler): () => void {
    this.#handlers.add(handler);
    for (const object of this.informer.store.list()) this.#call(() => handler(object, undefined, false));
    return () => this.#handlers.delete(handler);
  }

  #changed(change: StoreChange): void {
    const { object, previous, deleted } = change;
    const woken = new Set<Interest["wake"]>();
    for (const state of previous && !deleted ? [object, previous] : [object]) {
      for (const topic of ["", keyOf(state.metadata), ...this.informer.store.bucketsOf(state)]) {
        for (const { selector, concerns, wake } of this.#interests.get(topic) ?? []) {
          const isSelected = !selector || matchesSelector(state.metadata.labels, selector);
          if (isSelected && (!concerns || mayConcern(concerns, state))) woken.add(wake);
        }
      }
    }
    for (const handler of this.#handlers) this.#call(() => handler(object, previous, deleted));
    for (const wake of woken) this.#call(() => wake(change));
  }

  #stateChanged(): void {
    this.#releaseWaiting();
    const interests = [...this.#interests.values()].flatMap((set) => [...set]);
    for (const wake of new Set(interests.map((interest) => interest.wake))) this.#call(wake);
  }

  #releaseWaiting(): void {
    for (const resolve of this.#waiting.splice(0)) resolve();
  }

  /** One broken listener must not keep a change from the others. */
  #call(listener: () => void): void {
    try {
      listener();
    } catch (error) {
      this.#log.error({ err: error, kind: this.scope.kind }, "a change handler failed");
    }
  }
}

/** If the test fails on a malformed object, the reader runs again and meets the error itself. */
function mayConcern(concerns: (object: KubeObject) => boolean, object: KubeObject): boolean {
  try {
    return concerns(object);
  } catch {
    return true;
  }
}

function queryOf({ name, part, ...query }: FeedScope): ListQuery {
  if (name !== undefined) return { ...query, fieldSelector: nameSelector(name) };
  if (!part) return query;
  const matchExpressions = [...(query.selector?.matchExpressions ?? []), ...part.labels];
  return { ...query, selector: { ...query.selector, matchExpressions }, fieldSelector: part.fieldSelector };
}
