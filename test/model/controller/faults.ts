import type { World } from "../world.ts";

export const FAULTS = [
  /** The controller dies after a write, so that only some of a pass's writes are made. */
  "crashes",
  /** A write fails, or lands and is reported as failed. */
  "failedWrites",
  /** Now and then, a change takes up to half a second to reach the cache. */
  "staleReads",
  /** Each kind's cache trails the cluster all the time, by an amount of its own. */
  "slowCaches",
  /** A watch goes silent. Seconds later the kind is listed again, and the states between are never seen. */
  "lostEvents",
  /** Somebody else writes to an object just before the controller does. */
  "conflicts",
  /** Kubernetes is seconds late in writing a workload's or ReplicaSet's status. */
  "statusLag",
] as const;

export type Fault = (typeof FAULTS)[number];

/** Decides when the faults that are on strike, and counts them. */
export class Luck {
  faults: readonly Fault[] = [];
  readonly struck = new Map<Fault, number>();
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
  }

  strikes(fault: Fault, percent: number): boolean {
    const strikes = this.faults.includes(fault) && this.#world.chance(percent);
    if (strikes) this.struck.set(fault, (this.struck.get(fault) ?? 0) + 1);
    return strikes;
  }
}
