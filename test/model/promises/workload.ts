// One of the user's workloads, as the checks see it.

import { RELEASE, REPLICA_SET } from "../../../src/core/kinds.ts";
import { isControlledBy } from "../../../src/core/objects.ts";
import { FIELD_MANAGER } from "../../../src/core/writes.ts";
import { isServing, KUBERNETES, livePods, readySince } from "../../../src/rehearsal/cluster/pods.ts";
import type { Actor } from "../families/actor.ts";
import { isOwn, ownPods, partOf, runnerOf, stopsServing } from "../pods.ts";
import type { Proxy } from "../cluster/proxy.ts";
import { isRunning, openReleases, releasedOf, stableOf } from "../releases.ts";
import type { Sluice } from "../controller/sluice.ts";
import { NODE_POOL } from "../cluster/stand-ins.ts";
import { boundsOf, isHeld, type Style, type UpdateLimits } from "../styles.ts";
import type { Upheavals } from "../families/upheavals.ts";
import { versionOf, type World } from "../world.ts";
import { isUnheard } from "./allowances/not-heard-yet.ts";
import { goesWithScaleDown, isReplacedWhileYoung } from "./allowances/own-controller.ts";
import { Ledger } from "./exposure/ledger.ts";
import { News, Recent } from "./recent.ts";

/** Those who act on the cluster in a run, or read it. */
export interface Parties<U extends Actor<unknown> = Actor<unknown>> {
  world: World;
  sluice: Sluice;
  user: U;
  proxy: Proxy;
  upheavals: Upheavals;
}

export interface Description {
  /** Its key among the user's manifests. */
  key: string;
  name: string;
  style: Style;
  /** What the user last asked for. */
  limits(this: void): UpdateLimits;
  minReadySeconds?: number;
}

export class Workload {
  readonly world: World;
  readonly name: string;
  /** Under a policy, each release of it may have another. The kind stays. */
  style: Style;
  readonly minReadyMs: number;
  readonly ledger = new Ledger();
  /** Its newest Release, open or not, as it was last written. */
  lastRelease;
  /** Its size when all was last at rest. */
  restedSize: number;
  /** The largest size that it has rested at in the running release. Sluice is sure to know only those. */
  peak = 0;
  /** Whether it has changed its size, or lost some, since all was last at rest. */
  hasResized = false;
  hasShrunk = false;
  /** Whether admission held the last template that the user wrote. */
  wasUpdateHeld = false;
  readonly #parties: Parties;
  readonly #key: string;
  readonly #size: Recent<number>;
  /** A DaemonSet's size can be known only once its status has it. */
  readonly #shownSize?: Recent<number | undefined>;
  /** As JSON. */
  readonly #limits: Recent<string>;
  readonly #template: Recent<string | undefined>;
  readonly #losses: News<any>;
  /** The uids of the pods that have failed at some time. */
  readonly #failed = new Set<string>();
  /** The names of the canary copies that Sluice has deleted. */
  readonly #deletedCopies: string[] = [];

  constructor(parties: Parties, { key, name, style, limits, minReadySeconds = 0 }: Description) {
    const { world } = parties;
    [this.#parties, this.#key] = [parties, key];
    [this.world, this.name, this.style, this.minReadyMs] = [world, name, style, 1000 * minReadySeconds];
    this.#size = new Recent(world, () => this.#readSize());
    if (style.pods === "nodes")
      this.#shownSize = new Recent(world, () => this.live?.status?.desiredNumberScheduled, KUBERNETES);
    this.#limits = new Recent(world, () => JSON.stringify(limits()));
    this.#template = new Recent(world, () => this.live && versionOf(this.live));
    this.#losses = new News(world);
    this.restedSize = this.size;
    world.listen((change) => this.#follow(change));
  }

  get live() {
    return this.#parties.user.live(this.#key);
  }

  /** The version in the user's manifest. */
  get template(): string {
    return versionOf(this.#parties.user.manifests[this.#key]);
  }

  /** Its template's version, after those that Sluice may still be acting on. So with `sizes` and `bounds`. */
  get templates(): string[] {
    return this.#template.values.filter(Boolean);
  }

  get size(): number {
    return this.#size.current;
  }

  /** Its size before the write that is being checked. */
  get previousSize(): number {
    return this.#size.previous;
  }

  get sizes(): number[] {
    const shown = this.live && this.#shownSize?.values.filter((size) => size !== undefined);
    return [...new Set([...(shown ?? []), ...this.#size.values])];
  }

  /** `least` is the fewest ready pods. */
  get bounds(): { size: number; surge: number; least: number }[] {
    return this.sizes.flatMap((size) =>
      this.#limits.values.map((limits) => {
        const { surge, unavailable } = boundsOf(this.style, JSON.parse(limits), size);
        return { size, surge, least: size - unavailable };
      }),
    );
  }

  /** Its own pods, those of its canary copy, and those that have no controller. */
  get pods(): any[] {
    return livePods(this.world).filter((pod) => partOf(pod) === this.name);
  }

  get ownPods(): any[] {
    return ownPods(this.world, this.name);
  }

  get replicaSets(): any[] {
    const { live, world } = this;
    return world.cluster.list<any>(REPLICA_SET).filter((set) => live && isControlledBy(set, live));
  }

  /** The pods that have just failed, or gone by the user's doing, which Sluice cannot know of yet. */
  get losses(): any[] {
    return this.#losses.items;
  }

  /** The pods that run and are not ready, or that Sluice may still believe to be so. */
  get failingPods(): any[] {
    const isBelievedUnready = (pod): boolean => !isServing(pod) || isUnheard(this.world, readySince(pod));
    return this.pods.filter((pod) => this.#failed.has(pod.metadata.uid) && isBelievedUnready(pod));
  }

  /** Its open Release. */
  get release() {
    return openReleases(this.world).findLast((release) => this.targetIn(release));
  }

  /** The version under release. */
  get released(): string | undefined {
    const target = this.targetIn(this.release);
    return target && releasedOf(target);
  }

  /** The version that its open Release goes back to. */
  get stable(): string | undefined {
    const target = this.targetIn(this.release);
    return target && stableOf(target);
  }

  /** The version that its controller gives to a pod behind the partition. */
  get currentRevision(): string | undefined {
    return this.live?.status?.currentRevision?.split("-").at(-1);
  }

  targetIn(release) {
    return release?.spec.targets.find(({ name }) => name === this.name);
  }

  is({ kind, metadata }): boolean {
    return kind === this.style.kind.kind && metadata.name === this.name;
  }

  /** Scaling down takes the highest ordinals, or the pods of the nodes that went, whatever their revision. */
  isScaledAway(pod): boolean {
    const place = { ordinals: pod.metadata.name, nodes: pod.spec.nodeName }[this.style.pods];
    return place !== undefined && Number(place.split("-").at(-1)) >= this.size && !this.isOfCopy(pod);
  }

  /** Whether a canary copy runs a pod, or did until Sluice deleted the copy. */
  isOfCopy(pod): boolean {
    const runner = runnerOf(this.world, pod);
    if (runner) return runner.metadata.name !== this.name;
    return this.#deletedCopies.some((copy) => pod.metadata.name.startsWith(`${copy}-`));
  }

  atRest(): void {
    const { release, size } = this;
    this.restedSize = size;
    this.peak = release && isRunning(release) ? Math.max(this.peak, size) : 0;
    this.hasResized = this.hasShrunk = false;
  }

  /** A deleted workload has no pods, unless they are to outlive it. */
  #readSize(): number {
    const { user, upheavals } = this.#parties;
    const workload =
      this.live ?? (upheavals.orphaning.has(this.name) ? user.manifests[this.#key] : undefined);
    if (!workload) return 0;
    return this.style.size ? workload.spec[this.style.size] : this.world.get(NODE_POOL).spec.size;
  }

  #follow(change): void {
    const { old, object, gone, manager } = change;
    if (manager === "kubelet" && !isServing(object)) this.#failed.add(object.metadata.uid);
    if (object.kind === RELEASE.kind) {
      const isNewest = !old || object.metadata.uid === this.lastRelease?.metadata.uid;
      if (isNewest && this.targetIn(object)) this.lastRelease = object;
      if (!old && this.targetIn(object)) this.peak = 0;
    } else if (stopsServing(change)) {
      if (partOf(old) === this.name && this.#isLoss(old, manager)) this.#losses.add(old);
    } else if (manager === "user") {
      this.#followUser(change);
    } else if (manager === FIELD_MANAGER && gone && object.spec?.template) {
      this.#deletedCopies.push(object.metadata.name);
    }
  }

  #followUser({ old, object }: Change): void {
    this.hasResized ||= this.size !== this.previousSize;
    this.hasShrunk ||= this.size < this.previousSize;
    if (this.is(object) && (!old || versionOf(old) !== versionOf(object)))
      this.wasUpdateHeld = isHeld(object);
  }

  #isLoss(pod, manager: string): boolean {
    if (manager === "user" || manager === "kubelet" || !this.live) return true;
    if (!runnerOf(this.world, pod)) return !this.isOfCopy(pod);
    if (!isOwn(this.world, pod)) return false;
    return (
      this.sizes.includes(0) ||
      goesWithScaleDown(this, pod, manager) ||
      isReplacedWhileYoung(this, pod, manager)
    );
  }
}
