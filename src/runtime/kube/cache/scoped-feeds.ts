import type { Feed } from "./feed.ts";

/** How long an unused feed keeps running. A reader often drops a read for one pass and takes it up again. */
const LINGER_MS = 2000;

interface Usage {
  id: string;
  holders: number;
  linger?: NodeJS.Timeout;
}

/** The feeds of one kind that run only while they are read. An id names a feed within its namespace. */
export class ScopedFeeds {
  readonly #byNamespace = new Map<string | undefined, Map<string, Feed>>();
  readonly #usage = new Map<Feed, Usage>();

  get all(): Feed[] {
    return [...this.#usage.keys()];
  }

  /** Those of a namespace, and those of the whole cluster. */
  around(namespace: string | undefined): Feed[] {
    return [...new Set([namespace, undefined])].flatMap((each) => [
      ...(this.#byNamespace.get(each)?.values() ?? []),
    ]);
  }

  get(namespace: string | undefined, id: string): Feed | undefined {
    return this.#byNamespace.get(namespace)?.get(id);
  }

  holdersOf(namespace: string, id: string): number {
    const feed = this.get(namespace, id);
    return (feed && this.#usage.get(feed)?.holders) ?? 0;
  }

  /** The caller must `hold` the feed, or it never ends. */
  add(id: string, feed: Feed): Feed {
    const { namespace } = feed.scope;
    this.#byNamespace.set(
      namespace,
      (this.#byNamespace.get(namespace) ?? new Map<string, Feed>()).set(id, feed),
    );
    this.#usage.set(feed, { id, holders: 0 });
    return feed;
  }

  /**
   * Keeps a feed running until the returned function is called. It does nothing for a shared feed, which always runs.
   */
  hold(feed: Feed): () => void {
    const usage = this.#usage.get(feed);
    if (!usage) return () => {};
    usage.holders++;
    clearTimeout(usage.linger);
    return () => {
      if (--usage.holders === 0)
        usage.linger = setTimeout(() => this.#end(feed, usage.id), LINGER_MS).unref();
    };
  }

  #end(feed: Feed, id: string): void {
    const { namespace } = feed.scope;
    const neighbours = this.#byNamespace.get(namespace);
    feed.stop();
    this.#usage.delete(feed);
    neighbours?.delete(id);
    if (neighbours?.size === 0) this.#byNamespace.delete(namespace);
  }
}
