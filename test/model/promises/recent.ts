// What Sluice may still be acting on, since it cannot know better yet.

import { isDeepStrictEqual } from "node:util";
import { POD, RELEASE } from "../../../src/core/kinds.ts";
import type { Actor } from "../families/actor.ts";
import { openReleases } from "../releases.ts";
import type { World } from "../world.ts";
import { isUnheard } from "./allowances/not-heard-yet.ts";

/** Things that have happened so lately that Sluice may not know. */
export class News<T> {
  readonly #world: World;
  readonly #items: { item: T; at: number }[] = [];

  constructor(world: World) {
    this.#world = world;
  }

  add(item: T): void {
    this.#items.push({ item, at: this.#world.now });
  }

  get items(): T[] {
    return this.#items.filter(({ at }) => isUnheard(this.#world, at)).map(({ item }) => item);
  }
}

/** A value that is read from the cluster, together with those that `by` has just replaced. */
export class Recent<T> {
  current: T;
  /** What it was before the write that is being checked. */
  previous: T;
  readonly #replaced: News<T>;

  constructor(world: World, read: () => T, by = "user") {
    this.#replaced = new News(world);
    this.current = this.previous = read();
    world.listen(({ object, manager }) => {
      this.previous = this.current;
      if (object.kind === POD.kind || object.kind === RELEASE.kind) return;
      this.current = read();
      if (manager === by && this.current !== this.previous) this.#replaced.add(this.previous);
    });
  }

  get values(): T[] {
    return [...this.#replaced.items, this.current];
  }
}

/** Returns the spec of one of the user's objects, after those that the user has just replaced. */
export function recentSpecs(world: World, user: Actor<unknown>, key: string): () => any[] {
  const replaced = new News<any>(world);
  world.listen(({ old, object, gone, manager }) => {
    const { kind, metadata } = user.manifests[key] ?? {};
    if (manager !== "user" || object.kind !== kind || object.metadata.name !== metadata.name) return;
    if (gone || !isDeepStrictEqual(old?.spec, object.spec)) replaced.add(old?.spec);
  });
  return () => [...replaced.items, user.live(key)?.spec].filter(Boolean);
}

/**
 * A batch that began while it was allowed goes on following the workload's size, whatever `batchPartition` is now.
 * Returns a function that adds to the plans in force those under which the open Release has begun its batches.
 */
export function withBegunBatches(world: World): <T extends { batchPartition?: number }>(plans: T[]) => T[] {
  const begun = new Map<string, Map<string, any>>();
  return (plans) => {
    const earlier = openReleases(world).flatMap(({ metadata: { uid }, status }) => {
      const known = begun.get(uid) ?? new Map();
      for (const plan of plans) {
        const batchPartition = Math.min(
          plan.batchPartition ?? Number.POSITIVE_INFINITY,
          status.progress.step - 1,
        );
        known.set(JSON.stringify({ ...plan, batchPartition }), { ...plan, batchPartition });
      }
      begun.set(uid, known);
      return [...known.values()];
    });
    return [...plans, ...earlier];
  };
}
