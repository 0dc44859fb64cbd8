/** So many keys in a second are a crowd. A chart's handful of releases is none. */
const CROWD = 20;
const WINDOW_MS = 1000;
/** A small crowd waits less, or the cluster would stand idle between its bunches. */
const MS_FOR_EACH_KEY = 4;
const LONGEST_MS = 400;

/**
 * Lets a crowd's keys through in bunches, and others at once. One pass then answers all that has happened meanwhile,
 * and passes that follow each other find their code in the processor's cache, which more than halves their cost.
 */
export class Bunching {
  readonly #letThrough: (key: string) => void;
  readonly #waiting = new Set<string>();
  readonly #seen = new Set<string>();
  #seenBefore = 0;
  #windowEnd = 0;
  #isFlushDue = false;

  constructor(letThrough: (key: string) => void) {
    this.#letThrough = letThrough;
  }

  add(key: string): void {
    const keys = this.#count(key);
    if (keys < CROWD) return this.#letThrough(key);
    this.#waiting.add(key);
    if (this.#isFlushDue) return;
    this.#isFlushDue = true;
    setTimeout(() => this.#flush(), Math.min(keys * MS_FOR_EACH_KEY, LONGEST_MS)).unref();
  }

  /** For a key whose pass begins. */
  drop(key: string): void {
    this.#waiting.delete(key);
  }

  /** The keys of this window, or of the one just before if it had more. */
  #count(key: string): number {
    const now = performance.now();
    if (now >= this.#windowEnd) {
      this.#seenBefore = now < this.#windowEnd + WINDOW_MS ? this.#seen.size : 0;
      this.#seen.clear();
      this.#windowEnd = now + WINDOW_MS;
    }
    return Math.max(this.#seen.add(key).size, this.#seenBefore);
  }

  #flush(): void {
    this.#isFlushDue = false;
    for (const key of this.#waiting) this.#letThrough(key);
    this.#waiting.clear();
  }
}
