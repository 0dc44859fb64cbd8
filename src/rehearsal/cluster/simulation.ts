import type { PodTemplate } from "../../core/kinds.ts";
import type { Kind, KubeObject } from "../../core/objects.ts";
import { millisecondsOf } from "../../core/time.ts";
import { type Change, MemoryCluster } from "./memory-cluster.ts";

export const START = millisecondsOf("2030-01-01T00:00:00Z");

/** A cluster in virtual time. Whatever is left to chance follows from the seed. */
export class Simulation {
  readonly cluster = new MemoryCluster();
  /** What Kubernetes calls a template, in the names and labels that it generates. */
  readonly hashOf: (template: PodTemplate) => string;
  now = START;
  /** For how many milliseconds a controller that has a new status for this object fails to write any. */
  statusLag: (object: KubeObject) => number = () => 0;
  /** By uid, until when. */
  readonly #withheld = new Map<string | undefined, number>();
  readonly #controllers = new Map<string, (() => void)[]>();
  readonly #listeners: ((change: Change) => void)[] = [];
  /** The next one is last. */
  readonly #tasks: { at: number; run: () => void }[] = [];
  #seed: number;

  constructor(seed: number, hashOf: Simulation["hashOf"]) {
    this.hashOf = hashOf;
    this.#seed = seed;
    this.cluster.now = () => this.now;
    this.cluster.onChange = (change) => {
      this.#wakeControllers(change.object);
      for (const listener of this.#listeners) listener(change);
    };
  }

  /** A whole number from `min` to `max`. */
  between(min: number, max: number): number {
    this.#seed = (Math.imul(this.#seed, 1664525) + 1013904223) >>> 0;
    return min + Math.floor((this.#seed / 2 ** 32) * (max - min + 1));
  }

  chance(percent: number): boolean {
    return this.between(1, 100) <= percent;
  }

  shuffled<T>(items: T[]): T[] {
    const left = [...items];
    return items.map(() => left.splice(this.between(0, left.length - 1), 1)[0] as T);
  }

  listen(listener: (change: Change) => void): void {
    this.#listeners.push(listener);
  }

  after(milliseconds: number, run: () => void): void {
    const at = this.now + Math.max(0, milliseconds);
    const tasks = this.#tasks;
    let place = tasks.length;
    for (let next = tasks.at(-1); next && next.at <= at; next = --place > 0 ? tasks[place - 1] : undefined)
      tasks[place] = next;
    tasks[place] = { at, run };
  }

  /** Runs `sync` a moment after any change to these kinds. Returns how to wake it for another reason. */
  control(kinds: Kind[], sync: () => void): () => void {
    let queued = false;
    const wake = (): void => {
      if (queued) return;
      queued = true;
      this.after(this.between(1, this.chance(5) ? 150 : 20), () => {
        queued = false;
        sync();
      });
    };
    for (const { kind } of kinds) this.#controllers.set(kind, [...(this.#controllers.get(kind) ?? []), wake]);
    return wake;
  }

  /** Whether a new status must wait. If so, the object's controller runs again once it need not. */
  withholdsStatus(object: KubeObject): boolean {
    const { uid } = object.metadata;
    const until = this.#withheld.get(uid);
    if (until !== undefined) {
      if (this.now >= until) this.#withheld.delete(uid);
      return this.now < until;
    }
    const lag = this.statusLag(object);
    if (lag === 0) return false;
    this.#withheld.set(uid, this.now + lag);
    this.after(lag, () => this.#wakeControllers(object));
    return true;
  }

  #wakeControllers({ kind }: Kind): void {
    for (const wake of this.#controllers.get(kind) ?? []) wake();
  }

  /** Lets time pass. Returns whether all has come to rest, so that no more time would change anything. */
  run(milliseconds: number): boolean {
    const end = this.now + milliseconds;
    for (let task = this.#tasks.at(-1); task && task.at <= end; task = this.#tasks.at(-1)) {
      this.#tasks.pop();
      this.now = task.at;
      task.run();
    }
    this.now = end;
    return this.#tasks.length === 0;
  }
}
