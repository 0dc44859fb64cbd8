/** So many keys in a second are a crowd. A chart's handful of releases is none. */
const CROWD = 20;
const WINDOW_MS = 1000;
const BUNCH_MS = 400;

/**
 * Lets a crowd's keys through in bunches, and others at once. One pass then answers all that has happened meanwhile,
 * and passes that follow each other find their code in the processor's cache, which more than halves their cost.
 */
export class Bunching {
  readonly #letThrough: (key: string) => void;
  readonly #waiting = new Set<string>();
  readonly #seen = new Set<string>();
  #windowEnd = 0;
  #crowdedUntil = 0;
  #isFlushDue = false;

  constructor(letThrough: (key: string) => void) {
    this.#letThrough = letThrough;
  }

  add(key: string): void {
    if (!this.#isCrowded(key)) return this.#letThrough(key);
    this.#waiting.add(key);
    if (!this.#isFlushDue) setTimeout(() => this.#flush(), BUNCH_MS).unref();
    this.#isFlushDue = true;
  }

  /** For a key whose pass begins. */
  drop(key: string): void {
    this.#waiting.delete(key);
  }

  #isCrowded(key: string): boolean {
    const now = performance.now();
    if (now >= this.#windowEnd) {
      this.#seen.clear();
      this.#windowEnd = now + WINDOW_MS;
    }
    if (this.#seen.add(key).size >= CROWD) this.#crowdedUntil = now + WINDOW_MS;
    return now < this.#crowdedUntil;
  }

  #flush(): void {
    this.#isFlushDue = false;
    for (const key of this.#waiting) this.#letThrough(key);
    this.#waiting.clear();
  }
}
