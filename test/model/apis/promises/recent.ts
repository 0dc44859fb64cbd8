// What Sluice may still be acting on, since it cannot know better yet.

import { isDeepStrictEqual } from "node:util";
import { FIELD_MANAGER } from "../../../../src/core/writes.ts";
import { rollingLimits } from "../../../../src/rehearsal/cluster/deployments.ts";
import { stopsServing } from "../../promises/watch.ts";
import type { Scene } from "../scene.ts";
import { isOwn, partOf, runnerOf } from "../workloads.ts";

export interface Bounds {
  size: number;
  surge: number;
  /** The fewest ready pods. */
  least: number;
}

export class Recent {
  readonly #scene: Scene;
  /** The states of objects that the user has changed since. One that was just created had no spec. */
  readonly #past: { kind: string; name: string; spec: any; until: number }[] = [];
  readonly #losses: { pod: any; at: number }[] = [];
  /** When the user last scaled each workload to 0. */
  readonly #emptiedAt = new Map<string, number>();
  /** The names of the copies that Sluice has deleted. */
  readonly #deleted: string[] = [];

  constructor(scene: Scene) {
    const { world } = scene;
    this.#scene = scene;
    world.listen((change) => {
      const { old, object, gone, manager } = change;
      if (manager === "user" && (gone || !isDeepStrictEqual(old?.spec, object.spec)))
        this.#past.push({ kind: object.kind, name: object.metadata.name, spec: old?.spec, until: world.now });
      if (manager === "user" && object.spec?.replicas === 0)
        this.#emptiedAt.set(object.metadata.name, world.now);
      if (manager === FIELD_MANAGER && gone && object.spec?.template)
        this.#deleted.push(object.metadata.name);
      if (stopsServing(change) && (manager === "user" || manager === "kubelet" || this.#isGivenUp(old)))
        this.#losses.push({ pod: old, at: world.now });
    });
  }

  /** Whether the user has deleted the pod's workload, or scaled the pod away. */
  #isGivenUp(pod): boolean {
    const { world, user } = this.#scene;
    const { kind, spec } = user.live(partOf(pod)) ?? {};
    if (!spec) return true;
    if (!runnerOf(world, pod)) return !this.#deleted.some((copy) => pod.metadata.name.startsWith(`${copy}-`));
    const emptiedAt = this.#emptiedAt.get(partOf(pod)) ?? Number.NEGATIVE_INFINITY;
    const scaledAway = kind === "StatefulSet" && ordinalOf(pod) >= spec.replicas;
    return isOwn(world, pod) && (scaledAway || world.isNews(emptiedAt));
  }

  /** The pods that have just failed, or that the user has removed. */
  get losses(): any[] {
    return this.#losses.filter(({ at }) => this.#scene.world.isNews(at)).map(({ pod }) => pod);
  }

  /** The spec of one of the user's objects, and those that the user has just replaced. */
  specs(key: string): any[] {
    const { world, user } = this.#scene;
    const { kind, metadata } = user.manifests[key] ?? {};
    const past = this.#past.filter(
      (each) => each.kind === kind && each.name === metadata.name && world.isNews(each.until),
    );
    return [...past.map(({ spec }) => spec), user.live(key)?.spec];
  }

  /** A deleted workload has no replicas. */
  sizes(name: string): number[] {
    return [...new Set(this.specs(name).map((spec) => spec?.replicas ?? 0))];
  }

  bounds(name: string): Bounds[] {
    const { strategy } = this.#scene.user.manifests[name].spec;
    return this.sizes(name).map((size) => {
      // A StatefulSet replaces one pod at a time.
      const { surge, unavailable } = strategy
        ? rollingLimits(strategy.rollingUpdate, size)
        : { surge: 0, unavailable: 1 };
      return { size, surge, least: size - unavailable };
    });
  }
}

export function ordinalOf({ metadata }): number {
  return Number(metadata.name.split("-").at(-1));
}
