import { Problem } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { messageOf } from "../kube/errors.ts";
import type { TrackedSnapshot } from "../kube/cache/tracked-snapshot.ts";
import { admits, closedTo, type Directory, type MemberEntry } from "./directory.ts";
import type { Member } from "./member.ts";

/**
 * The members as one run of a decision sees them. Reading one that has not answered throws a `Problem`, so it is
 * never mistaken for empty.
 */
export class MemberSnapshots implements NonNullable<Snapshot["members"]> {
  readonly opened = new Set<string>();
  used = false;
  /** The decision read something that is still being loaded. */
  incomplete = false;
  readonly #directory: Directory;
  readonly #stateOf: (name: string) => Member["state"];
  readonly #readings = new Map<string, TrackedSnapshot>();

  constructor(directory: Directory, stateOf: (name: string) => Member["state"]) {
    this.#directory = directory;
    this.#stateOf = stateOf;
  }

  names(namespace: string): string[] {
    const usable = [...this.#entries().values()].filter((entry) => admits(entry, namespace));
    return usable.map(({ name }) => name).toSorted();
  }

  open(name: string): Snapshot {
    return {
      // A read with no namespace is about the cluster itself, such as one of its CRDs, and is always allowed.
      get: (ref) => this.#read(name, ref.namespace, (reading) => reading.get(ref)),
      list: (query) => this.#read(name, query.namespace ?? "*", (reading) => reading.list(query)),
    };
  }

  subscribe(wake: () => void): void {
    for (const reading of this.#readings.values()) reading.subscribe(wake);
  }

  release(): void {
    for (const reading of this.#readings.values()) reading.release();
  }

  #entries(): ReadonlyMap<string, MemberEntry> {
    this.used = true;
    return (
      this.#directory.entries ?? this.#missing("the Secrets of member clusters have not been listed yet")
    );
  }

  #read<T>(name: string, namespace: string | undefined, read: (reading: TrackedSnapshot) => T): T {
    const entry = this.#entries().get(name);
    if (!entry) throw this.#directory.unknown(name);
    if (namespace !== undefined && !admits(entry, namespace)) throw closedTo(entry, namespace);
    this.opened.add(name);
    const late = `cluster ${name} has not answered yet`;
    const cache = this.#stateOf(name) ?? this.#missing(late);
    if (cache instanceof Problem) throw cache;

    const reading = this.#readings.get(name) ?? cache.reading();
    this.#readings.set(name, reading);
    let result: T;
    try {
      result = read(reading);
    } catch (cause) {
      throw new Problem(`cluster ${name}: ${messageOf(cause)}`, { cause });
    }
    for (const { informer } of reading.misses) informer.start();
    return reading.misses.size > 0 ? this.#missing(late) : result;
  }

  #missing(message: string): never {
    this.incomplete = true;
    throw new Problem(message);
  }
}
