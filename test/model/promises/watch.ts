// What the checks share: the scene that they watch, and how they fail.

import { POD } from "../../../src/core/kinds.ts";
import { isDeleting } from "../../../src/core/objects.ts";
import type { Change } from "../../../src/rehearsal/cluster/memory-cluster.ts";
import { isServing, KUBERNETES, livePods, readySince } from "../../../src/rehearsal/cluster/pods.ts";
import type { Proxy } from "../proxy.ts";
import type { Scenario } from "../scenario.ts";
import type { Sluice } from "../sluice.ts";
import { boundsOf, styleOf } from "../styles.ts";
import type { Upheavals } from "../upheavals.ts";
import type { User } from "../user.ts";
import { versionOf, type World } from "../world.ts";

export type Promised =
  | "Exposure"
  | "No dropped request"
  | "Capacity"
  | "Hand-back"
  | "Crash-only"
  | "Safe without us"
  | "Evidence"
  | "Truth"
  | "Every release ends";

export class Violation extends Error {
  constructor(
    readonly promise: Promised,
    detail: string,
  ) {
    super(`${promise}: ${detail}`);
  }
}

export interface Scene {
  world: World;
  scenario: Scenario;
  user: User;
  sluice: Sluice;
  proxy: Proxy;
  upheavals: Upheavals;
}

/** A value that the user sets, together with those that somebody may still be acting on. */
export class Recent<T> {
  readonly #world: World;
  readonly #past: { value: T; until: number }[] = [];
  current: T;

  constructor(world: World, read: () => T, by = "user") {
    this.#world = world;
    this.current = read();
    world.listen(({ manager }) => {
      if (manager !== by || read() === this.current) return;
      this.#past.push({ value: this.current, until: world.now });
      this.current = read();
    });
  }

  get values(): T[] {
    return [
      ...this.#past.filter(({ until }) => this.#world.isNews(until)).map(({ value }) => value),
      this.current,
    ];
  }
}

/** The number of pods that the user asks for. A deleted workload has none, unless its pods are to outlive it. */
export function sizeOf({ world, user, upheavals }: Scene): number {
  return world.get(user.manifests.workload) || upheavals.orphaning.size > 0 ? user.wanted.size : 0;
}

/** A DaemonSet's size can be known only once its status has it. */
export function recentReplicas(scene: Scene): Pick<Recent<number>, "current" | "values"> {
  const { world, scenario } = scene;
  const { kind, pods } = styleOf(scenario);
  const wanted = new Recent(world, () => sizeOf(scene));
  if (pods !== "nodes") return wanted;
  const shown = new Recent<number>(world, () => world.get(kind)?.status?.desiredNumberScheduled, KUBERNETES);
  return {
    get current() {
      return wanted.current;
    },
    get values() {
      const { values } = wanted;
      const others = world.get(kind)
        ? shown.values.filter((size) => size !== undefined && !values.includes(size))
        : [];
      return [...others, ...values];
    },
  };
}

/** Returns the fewest ready pods, and the surge, of each size and limit that somebody may be acting on. */
export function recentBounds(scene: Scene): () => { size: number; surge: number; least: number }[] {
  const replicas = recentReplicas(scene);
  const limits = new Recent(scene.world, () => scene.user.wanted.limits);
  return () =>
    replicas.values.flatMap((size) =>
      limits.values.map((each) => {
        const { surge, unavailable } = boundsOf(styleOf(scene.scenario), each, size);
        return { size, surge, least: size - unavailable };
      }),
    );
}

/** Returns the pods that have just failed, or gone by the user's doing, which nobody can know of yet. */
export function recentLosses(scene: Scene): () => any[] {
  const { world, scenario } = scene;
  const replicas = recentReplicas(scene);
  // A controller that goes by a count takes the new pods first, when its partition covers all that are to stay.
  const shrinks = () =>
    styleOf(scenario).pods === "count" && replicas.values.some((size) => size > replicas.current);
  // A DaemonSet's controller replaces at once every old pod that is not available yet.
  const isYoung = (pod) =>
    styleOf(scenario).pods === "nodes" &&
    world.now < readySince(pod) + 1000 * (scenario.minReadySeconds ?? 0);
  const losses = [];
  world.listen((change) => {
    if (!stopsServing(change)) return;
    const { manager, old: pod } = change;
    const givenUp = isScaledAway(scene, pod) || (manager === "kubernetes" && (shrinks() || isYoung(pod)));
    if (manager === "user" || manager === "kubelet" || givenUp) losses.push({ pod, at: world.now });
  });
  return () => losses.filter(({ at }) => world.isNews(at)).map(({ pod }) => pod);
}

/** Returns the versions with a pod that runs and is not ready, or may still be believed so. */
export function failingVersions({ world }: Scene): () => string[] {
  const failed = new Set<string>();
  world.listen(({ object, manager }: any) => {
    if (object.kind === POD.kind && manager === "kubelet" && !isServing(object))
      failed.add(object.metadata.uid);
  });
  return () =>
    livePods(world)
      .filter((pod) => failed.has(pod.metadata.uid) && (!isServing(pod) || world.isNews(readySince(pod))))
      .map(versionOf);
}

/** Scaling down takes the highest ordinals, or the pods of the nodes that went, whatever their revision. */
export function isScaledAway({ scenario, user }: Scene, { metadata, spec }): boolean {
  const place = { ordinals: metadata.name, nodes: spec.nodeName }[styleOf(scenario).pods];
  return Number(place?.split("-")[1]) >= user.wanted.size;
}

export function stopsServing({ old, object }: Change): boolean {
  return object.kind === POD.kind && old !== undefined && isServing(old) && !isServing(object);
}

/** A pod that is updated in place counts as new. */
export function isNewPod({ old, object }: Change): boolean {
  return object.kind === POD.kind && !isDeleting(object) && (!old || versionOf(old) !== versionOf(object));
}
