import { backoff } from "./delay.ts";

const FIRST_RETRY_MS = 5;
const MAX_RETRY_MS = 30_000;

/** However busy the queue is, one low-priority key (see `addForLull`) gets a turn this often. */
const LULL_TURN_MS = 500;

/** A longer `setTimeout` fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

interface WorkQueueOptions {
  workers: number;
  /** `inLull` says that this is the turn that `addForLull` asked for. */
  run: (key: string, inLull: boolean) => Promise<void>;
  onError: (error: unknown, key: string) => void;
}

interface Turn {
  urgent?: boolean;
  inLull?: boolean;
}

/** Runs keys in the order they came, a few at once, and never one key twice at a time. */
export class WorkQueue {
  readonly #options: WorkQueueOptions;
  readonly #urgent = new Set<string>();
  readonly #ordinary = new Set<string>();
  readonly #forLull = new Set<string>();
  readonly #running = new Map<string, Promise<void>>();
  /** Keys that were added while they ran, and whether urgently. */
  readonly #again = new Map<string, boolean>();
  readonly #delayed = new Map<string, { dueAt: number; timer: NodeJS.Timeout }>();
  readonly #failing = new Map<string, { failures: number; timer: NodeJS.Timeout }>();
  /** Set from the start of one low-priority turn until the next is due. */
  #lullTimer: NodeJS.Timeout | undefined;
  #workerless = 0;
  #dispatchPending = false;
  #stopped = false;

  constructor(options: WorkQueueOptions) {
    this.#options = options;
  }

  /** How many keys are due and have not started. */
  get depth(): number {
    return this.#urgent.size + this.#ordinary.size + this.#again.size;
  }

  add(key: string, { urgent = false }: { urgent?: boolean } = {}): void {
    if (this.#stopped) return;
    if (this.#running.has(key)) {
      this.#again.set(key, urgent || this.#again.get(key) === true);
      return;
    }
    if (urgent) {
      this.#ordinary.delete(key);
      this.#urgent.add(key);
    } else if (!this.#urgent.has(key)) {
      this.#ordinary.add(key);
    }
    this.#dispatchSoon();
  }

  /**
   * Queues a key at low priority: it runs in a lull, when no other key does. An ordinary run of the key does not use
   * up this turn.
   */
  addForLull(key: string): void {
    if (this.#stopped) return;
    this.#forLull.add(key);
    this.#dispatchSoon();
  }

  dropForLull(key: string): void {
    this.#forLull.delete(key);
  }

  /** Of several times for one key, the earliest wins. */
  addAfter(key: string, ms: number): void {
    if (this.#stopped) return;
    const dueAt = performance.now() + ms;
    const earlier = this.#delayed.get(key);
    if (earlier && earlier.dueAt <= dueAt) return;
    clearTimeout(earlier?.timer);
    const fire = (): void => {
      this.#delayed.delete(key);
      if (ms > MAX_TIMER_MS) this.addAfter(key, ms - MAX_TIMER_MS);
      else this.add(key);
    };
    this.#delayed.set(key, { dueAt, timer: setTimeout(fire, Math.max(0, Math.min(ms, MAX_TIMER_MS))) });
  }

  /**
   * Frees the worker of a running key while it waits for `work`, from `afterMs` on. A key must not have two such waits
   * at once.
   */
  async withoutWorker<T>(work: Promise<T>, afterMs = 0): Promise<T> {
    let isFree = false;
    const free = (): void => {
      isFree = true;
      this.#workerless++;
      this.#dispatchSoon();
    };
    const timer = afterMs > 0 ? setTimeout(free, afterMs) : undefined;
    if (!timer) free();
    try {
      return await work;
    } finally {
      clearTimeout(timer);
      if (isFree) this.#workerless--;
    }
  }

  /** Cancels `addAfter`, for a key whose object is gone. */
  forget(key: string): void {
    clearTimeout(this.#delayed.get(key)?.timer);
    this.#delayed.delete(key);
  }

  /** Drops what waits, and resolves when what runs has finished. */
  async stop(): Promise<void> {
    this.#stopped = true;
    for (const { timer } of [...this.#delayed.values(), ...this.#failing.values()]) clearTimeout(timer);
    clearTimeout(this.#lullTimer);
    for (const keys of [
      this.#urgent,
      this.#ordinary,
      this.#forLull,
      this.#again,
      this.#delayed,
      this.#failing,
    ])
      keys.clear();
    await Promise.all(this.#running.values());
  }

  /**
   * Starts one key for each turn of the event loop, after pending I/O. So a burst of events causes one run, a key
   * that adds itself starves nothing, and an admission request waits for one run at most.
   */
  #dispatchSoon(): void {
    if (this.#dispatchPending) return;
    this.#dispatchPending = true;
    setImmediate(() => {
      this.#dispatchPending = false;
      const busy = this.#running.size - this.#workerless;
      if (busy >= this.#options.workers) return;
      const started =
        this.#startNext(this.#urgent) ||
        (!this.#lullTimer && this.#startForLull()) ||
        this.#startNext(this.#ordinary) ||
        (busy === 0 && this.#startForLull());
      if (started && this.depth > 0) this.#dispatchSoon();
    });
  }

  #startNext(keys: Set<string>): boolean {
    const [key] = keys;
    if (key === undefined) return false;
    keys.delete(key);
    this.#start(key, { urgent: keys === this.#urgent });
    return true;
  }

  #startForLull(): boolean {
    for (const key of this.#forLull) {
      if (this.#running.has(key)) continue;
      this.#forLull.delete(key);
      this.#ordinary.delete(key);
      this.#start(key, { inLull: true });
      clearTimeout(this.#lullTimer);
      this.#lullTimer = setTimeout(() => {
        this.#lullTimer = undefined;
        this.#dispatchSoon();
      }, LULL_TURN_MS);
      return true;
    }
    return false;
  }

  /** The key must count as running before `run` can add it again. */
  #start(key: string, turn: Turn): void {
    this.#running.set(
      key,
      Promise.resolve().then(() => this.#run(key, turn)),
    );
  }

  async #run(key: string, { urgent = false, inLull = false }: Turn): Promise<void> {
    const { failures = 0, timer } = this.#failing.get(key) ?? {};
    clearTimeout(timer);
    this.#failing.delete(key);
    try {
      await this.#options.run(key, inLull);
    } catch (error) {
      if (!this.#stopped) {
        const retry = setTimeout(
          () => this.add(key, { urgent }),
          backoff(failures, FIRST_RETRY_MS, MAX_RETRY_MS),
        );
        this.#failing.set(key, { failures: failures + 1, timer: retry });
      }
      this.#options.onError(error, key);
    } finally {
      this.#running.delete(key);
      const again = this.#again.get(key);
      if (this.#again.delete(key)) this.add(key, { urgent: again });
      if (this.depth + this.#forLull.size > 0) this.#dispatchSoon();
    }
  }
}
