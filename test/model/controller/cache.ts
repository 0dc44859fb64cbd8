// A stand-in for the controller's cache, with one watch for each kind, and the faults that a watch can have.

import { type Kind, refOf } from "../../../src/core/objects.ts";
import { type Change, Objects } from "../../../src/rehearsal/cluster/memory-cluster.ts";
import type { Luck } from "./faults.ts";
import { MAX_STALENESS_MS, type World } from "../world.ts";

const MAX_LAG_MS = 3000;
const MAX_SILENCE_MS = 10_000;

export type News = Omit<Change, "manager">;

interface Watch {
  /** The newest version that the cache has had of each object, deleted ones included. */
  versions: Map<string, number>;
  /** When it will have delivered all that it has. */
  arrival: number;
  /** By how much it always trails. */
  lag?: number;
  silent?: boolean;
}

export class Cache extends Objects {
  readonly #world: World;
  readonly #luck: Luck;
  readonly #announce: (news: News) => void;
  readonly #watches: (Kind & Watch)[] = [];

  constructor(world: World, luck: Luck, announce: (news: News) => void) {
    super();
    this.#world = world;
    this.#luck = luck;
    this.#announce = announce;
  }

  /** A change in the cluster, which the watch delivers in order, late, or never. */
  observe(change: Change): void {
    const world = this.#world;
    const watch = this.#watchOf(change.object);
    if (watch.silent) return;
    if (this.#luck.strikes("lostEvents", 3))
      return this.#silence(watch, world.between(MAX_STALENESS_MS, MAX_SILENCE_MS));
    this.#deliver(watch, this.#lagOf(watch), () => this.fold(change));
  }

  silenceWatch(kind: string, milliseconds: number): void {
    for (const watch of this.#watches) if (watch.kind === kind) this.#silence(watch, milliseconds);
  }

  #silence(watch: Kind & Watch, milliseconds: number): void {
    watch.silent = true;
    this.#deliver(watch, milliseconds, () => this.#relist(watch));
  }

  #deliver(watch: Watch, lag: number, arrive: () => void): void {
    const world = this.#world;
    watch.arrival = Math.max(world.now + lag, watch.arrival);
    world.hideUntil(watch.arrival);
    world.after(watch.arrival - world.now, arrive);
  }

  /** Takes in a state of an object, unless it has had a newer one. */
  fold({ object, gone }: News): void {
    const { versions } = this.#watchOf(object);
    const { name, resourceVersion } = object.metadata;
    if (Number(resourceVersion) <= versions.get(name)) return;
    versions.set(name, Number(resourceVersion));
    this.#take(object, gone);
  }

  #take(object, gone: boolean): void {
    const news = { old: this.get(refOf(object)), object, gone };
    this.put(news);
    this.#announce(news);
  }

  #lagOf(watch: Watch): number {
    const [world, luck] = [this.#world, this.#luck];
    if (luck.faults.includes("slowCaches"))
      watch.lag ??= luck.strikes("slowCaches", 40) ? world.between(50, MAX_LAG_MS) : 0;
    return (watch.lag ?? 0) + world.between(1, luck.strikes("staleReads", 20) ? MAX_STALENESS_MS : 3);
  }

  /** As `Store.replace`: what the list lacks is reported as deleted, in the last state that was held. */
  #relist(watch: Kind & Watch): void {
    const { cluster } = this.#world;
    watch.silent = false;
    for (const held of this.list(watch)) {
      if (cluster.get(refOf(held))?.metadata.uid !== held.metadata.uid) this.#take(held, true);
    }
    for (const object of cluster.list(watch)) this.fold({ object, gone: false });
  }

  #watchOf({ apiVersion, kind }: Kind): Kind & Watch {
    let watch = this.#watches.find((each) => each.kind === kind && each.apiVersion === apiVersion);
    if (!watch) this.#watches.push((watch = { apiVersion, kind, versions: new Map(), arrival: 0 }));
    return watch;
  }
}
