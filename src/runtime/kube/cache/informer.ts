import type { Logger } from "pino";
import { isOlder, type KubeObject } from "../../../core/objects.ts";
import { Problem } from "../../../core/problem.ts";
import type { KubeClient, ListQuery } from "../client.ts";
import { backoff, follow, jitter, sleep } from "../delay.ts";
import { ApiError, isExpired, KindNotServedError, messageOf } from "../errors.ts";
import { type StoreChange, keyOf, Store, type StoreOptions } from "./store.ts";

/** The API server sends a bookmark about once a minute, so a watch that is quiet for longer is dead. */
const SILENCE_MS = 75_000;

/** How long a watch may stay quiet after a write of ours that it should report. */
const ECHO_MS = 5000;

/** A watch that ends sooner counts as a failure, or a server that hangs up at once would be flooded. */
const HEALTHY_WATCH_MS = 1000;

export type InformerSource = Pick<KubeClient, "pages" | "watch">;

export interface InformerOptions extends StoreOptions {
  query: ListQuery;
  /** Applied to each object before it is stored. */
  transform?: (object: KubeObject) => KubeObject;
  /** The longest wait before asking again for a kind that is not served. */
  recheckMs?: number;
  onChange: (change: StoreChange) => void;
  /** Called when `synced` or `failure` changes. */
  onState?: () => void;
  log: Logger;
}

/** Keeps a store equal to a query's answer: lists, then watches from that version, for as long as it runs. */
export class Informer {
  readonly store: Store;
  readonly #source: InformerSource;
  readonly #options: InformerOptions;
  readonly #stopping = new AbortController();
  #started = false;
  #synced = false;
  #failure: Error | undefined;
  /** The version that the store has reached by list and watch. Absent when a list is due. */
  #position: string | undefined;
  #listing = false;
  #failures = 0;
  #expectEcho: (() => void) | undefined;

  constructor(source: InformerSource, options: InformerOptions) {
    this.#source = source;
    this.#options = options;
    this.store = new Store(options);
  }

  /** It has listed, or found that the kind is not served. */
  get synced(): boolean {
    return this.#synced;
  }

  /** Why the store cannot be read: a `Problem` if the list is refused, or what stops the first list. */
  get failure(): Error | undefined {
    return this.#failure;
  }

  start(): void {
    if (!this.#started) void this.#run();
    this.#started = true;
  }

  stop(): void {
    this.#stopping.abort();
  }

  /** Whether a list or a watch may still deliver events older than this version. */
  isBehind(version: string): boolean {
    return this.#position === undefined ? this.#listing : isOlder(this.#position, version);
  }

  /** Stores the outcome of a write ahead of the watch. */
  advance(key: string, object: KubeObject | undefined, version: string): void {
    if (this.#position !== undefined && !isOlder(this.#position, version)) return;
    const changes = this.store.set(key, object, version);
    if (changes.length > 0) this.#expectEcho?.();
    this.#announce(changes);
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopping;
    while (!signal.aborted) {
      const pause = await this.#listAndWatch();
      if (pause > 0) await sleep(pause, signal);
    }
  }

  /** Returns how long to wait before the next try. */
  async #listAndWatch(): Promise<number> {
    let watchedFrom = Number.POSITIVE_INFINITY;
    try {
      const version = this.#position ?? (await this.#list());
      watchedFrom = performance.now();
      await this.#watch(version);
    } catch (error) {
      if (this.#stopping.signal.aborted) return 0;
      if (error instanceof KindNotServedError) return this.#notServed();
      this.#failed(error, watchedFrom === Number.POSITIVE_INFINITY ? "list" : "watch");
      // A request that hung until its time-out lasted long, but must not count as a healthy watch.
      if (!isExpired(error)) watchedFrom = Number.POSITIVE_INFINITY;
    }
    if (performance.now() - watchedFrom < HEALTHY_WATCH_MS)
      return jitter(backoff(this.#failures++, 100, 10_000));
    this.#failures = 0;
    return 0;
  }

  async #list(): Promise<string> {
    const objects: KubeObject[] = [];
    let version = "";
    this.#listing = true;
    try {
      for await (const page of this.#source.pages(this.#options.query, { signal: this.#stopping.signal })) {
        objects.push(...page.items.map((object) => this.#transform(object)));
        version = page.resourceVersion;
      }
    } finally {
      this.#listing = false;
    }
    this.#position = version;
    this.#settle(this.store.replace(objects, version));
    return version;
  }

  async #watch(from: string): Promise<void> {
    const cancel = new AbortController();
    const unfollow = follow(cancel, this.#stopping.signal);
    const giveUp = (): void => {
      this.#options.log.debug({ query: this.#options.query }, "a watch went silent; starting another");
      cancel.abort();
    };
    const silence = setTimeout(giveUp, SILENCE_MS);
    let echo: NodeJS.Timeout | undefined;
    this.#expectEcho = () => {
      echo ??= setTimeout(giveUp, ECHO_MS);
    };
    const startedAt = performance.now();
    try {
      for await (const { type, object } of this.#source.watch(this.#options.query, from, cancel.signal)) {
        silence.refresh();
        clearTimeout(echo);
        echo = undefined;
        if (performance.now() - startedAt >= HEALTHY_WATCH_MS) this.#failures = 0;
        const version = object.metadata.resourceVersion ?? from;
        if (this.isBehind(version)) this.#position = version;
        if (type === "BOOKMARK") continue;
        const kept = type === "DELETED" ? undefined : this.#transform(object);
        this.#announce(this.store.set(keyOf(object.metadata), kept, version));
      }
    } catch (error) {
      if (!cancel.signal.aborted) throw error;
    } finally {
      this.#expectEcho = undefined;
      clearTimeout(silence);
      clearTimeout(echo);
      unfollow();
    }
  }

  #notServed(): number {
    this.#position = undefined;
    this.#settle(this.store.replace([], "0"));
    // The wait ends on a multiple of the period. Informers of the same kind then ask together, and share one
    // discovery request.
    const period = backoff(this.#failures++, 250, this.#options.recheckMs ?? 4000);
    return period - (performance.now() % period);
  }

  #failed(error: unknown, verb: "list" | "watch"): void {
    const { query, log } = this.#options;
    // After a lost connection or a 429, the watch resumes where it was. Any other answer calls for a new list.
    if (error instanceof ApiError && error.status !== 429) this.#position = undefined;
    if (isExpired(error)) return log.debug({ query }, "a version has expired; listing again");
    const where = query.namespace ? ` in namespace ${query.namespace}` : "";
    const message = `cannot ${verb} ${query.kind}${where}: ${messageOf(error)}`;
    log.warn({ query }, message);
    if (verb === "watch") return;
    // A store that has been listed stays readable through an outage, since old objects serve better than none.
    if (isRefusal(error)) this.#fail(new Problem(message, { cause: error }));
    else if (!this.#synced) this.#fail(new Error(message, { cause: error }));
  }

  #fail(failure: Error): void {
    const known = failure.message === this.#failure?.message;
    this.#failure = failure;
    if (!known) this.#options.onState?.();
  }

  #settle(changes: StoreChange[]): void {
    const recovered = !this.#synced || this.#failure !== undefined;
    this.#synced = true;
    this.#failure = undefined;
    this.#announce(changes);
    if (recovered) this.#options.onState?.();
  }

  #announce(changes: StoreChange[]): void {
    for (const change of changes) this.#options.onChange(change);
  }

  #transform(object: KubeObject): KubeObject {
    return this.#options.transform?.(object) ?? object;
  }
}

/** Asking again will not help until a person changes something. */
function isRefusal(error: unknown): boolean {
  if (error instanceof Problem) return true;
  return error instanceof ApiError && error.status < 500 && error.status !== 408 && error.status !== 429;
}
