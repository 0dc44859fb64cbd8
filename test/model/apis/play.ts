// What the plays of all these APIs have in common: when the checks are made, and how a run has to end.

import { PAUSED_BY_USER, UNAPPROVED } from "../../../src/core/keys.ts";
import { POD, RELEASE } from "../../../src/core/kinds.ts";
import {
  ADVANCED_DEPLOYMENT,
  DEPLOYMENT_EXTRA_STATUS,
  DEPLOYMENT_STRATEGY,
  IN_PROGRESSING,
  ORIGINAL_DEPLOYMENT_STRATEGY,
} from "../../../src/core/kruise-keys.ts";
import { GUARDED } from "../../../src/guards/coverage/label.ts";
import { isServing, livePods } from "../../../src/rehearsal/cluster/pods.ts";
import { ORIGINAL_PARTITION } from "../../../src/workloads/drivers/partition/settings.ts";
import type { Act, Play } from "../family.ts";
import { Guarded } from "../guarding/guarded.ts";
import { type Promised, Violation } from "../promises/watch.ts";
import { Proxy } from "../proxy.ts";
import type { Sluice } from "../sluice.ts";
import { isStopped } from "../styles.ts";
import { Upheavals } from "../upheavals.ts";
import { isHeld } from "../user.ts";
import { BROKEN, versionOf, type World } from "../world.ts";
import type { Person } from "./person.ts";
import { watchCapacity } from "./promises/capacity.ts";
import { ALL, type AllowanceOf, Exposure } from "./promises/exposure.ts";
import { checkHandBack } from "./promises/hand-back.ts";
import { Recent } from "./promises/recent.ts";
import { watchRequests } from "./promises/requests.ts";
import type { Setting } from "./scenario.ts";
import type { Scene } from "./scene.ts";
import { isAborted, openReleases, ownPods, partOf, stableOf } from "./workloads.ts";

/** What keeps a workload from rolling. */
const HOLD = [
  "paused",
  "updateStrategy",
  ORIGINAL_PARTITION,
  UNAPPROVED,
  IN_PROGRESSING,
  GUARDED,
  PAUSED_BY_USER,
];

/** What the next release needs, to go on where one has stopped. */
const HALFWAY = [
  "strategy",
  "minReadySeconds",
  "progressDeadlineSeconds",
  ADVANCED_DEPLOYMENT,
  DEPLOYMENT_STRATEGY,
  DEPLOYMENT_EXTRA_STATUS,
  ORIGINAL_DEPLOYMENT_STRATEGY,
];

const inOrder = (names: string[]): string => names.toSorted((a, b) => a.localeCompare(b)).join();

export abstract class ApiPlay<U extends Person<unknown>> implements Play, Scene<U> {
  readonly world: World;
  readonly sluice: Sluice;
  readonly user: U;
  readonly proxy: Proxy;
  readonly upheavals: Upheavals;
  readonly actors: object[];
  protected readonly guarded: Guarded;
  protected readonly recent: Recent;
  protected readonly checksAtRest: (() => void)[] = [];
  /** The workloads whose last release was let go, or stopped short, and so has left them as they were. */
  protected readonly halfway = new Set<string>();
  /** The workloads that have had a broken stable revision, or started with one, and so may have no pod that serves. */
  readonly #fromBroken = new Set<string>();

  constructor(world: World, sluice: Sluice, user: U, { guard }: Setting) {
    this.world = world;
    this.sluice = sluice;
    this.user = user;
    this.proxy = new Proxy(world);
    this.recent = new Recent(this);
    this.upheavals = new Upheavals(this);
    const sizeOf = (name: string): number => (user.live(name) ? this.wantedPods(user.live(name)) : 0);
    this.guarded = new Guarded({ world, sluice, user, workloadOf: partOf, sizeOf }, guard);
    this.actors = [this.guarded, this.upheavals];
    world.listen(({ old, object, manager }) => {
      const startsAfresh = manager === "user" && object.spec?.template && !old?.spec.replicas;
      if (startsAfresh && versionOf(object) === BROKEN) this.#fromBroken.add(object.metadata.name);
    });
    world.listen(({ old, object: { kind, spec, status } }) => {
      if (kind !== RELEASE.kind || old?.status.progress.endedAt) return;
      for (const target of spec.targets) if (stableOf(target) === BROKEN) this.#fromBroken.add(target.name);
      if (!status.progress.endedAt) return;
      const { outcome } = status.progress;
      for (const { name } of spec.targets) {
        const short = outcome === "Promoted" && spec.plan.endings.promotion.held?.includes(name);
        const stays =
          short ||
          outcome === "Superseded" ||
          (outcome === "Abandoned" && spec.plan.endings.letGo === "holds");
        this.halfway[stays ? "add" : "delete"](name);
      }
    });
  }

  abstract begin(): Act;
  /** What the API's own ways are to take a release to its end. */
  protected abstract wayOn(): Act | undefined;
  /** What the owner's status says that it waits for. */
  protected abstract get message(): string;

  isQuiet(): boolean {
    return this.guarded.isQuiet();
  }

  atRest(): void {
    const { world, user } = this;
    if (user.owed && !user.owed.shows())
      throw new Violation("Crash-only", `the command ${user.owed.command} was lost`);
    for (const check of this.checksAtRest) check();
    this.guarded.atRest();
    if (openReleases(world).length === 0) checkHandBack(this, (live) => this.mayDiffer(live));
    [user.rested, user.owed] = [true, undefined];
  }

  /** A stable revision that is broken can take no traffic back, and a StatefulSet makes no pod beyond one that fails. */
  remedy(): Act | undefined {
    const isBlocked = (target): boolean => stableOf(target) === BROKEN;
    const blocked = openReleases(this.world).find(
      ({ spec, status }) =>
        !status.progress.outcome && !spec.targets[0].transfer && spec.targets.some(isBlocked),
    );
    const { user, world, guarded } = this;
    const running = openReleases(world).filter(({ status }) => !status.progress.outcome);
    // A release in flight waits at 0 replicas.
    const empty = openReleases(world)
      .flatMap(({ spec }) => spec.targets)
      .find(({ name, transfer }) => !transfer && user.live(name)?.spec.replicas === 0);
    if (empty) return ["scale", 2, empty.name];
    const small = user.workloads.find((name) => user.live(name)?.spec.replicas === 1);
    if (small && this.message?.includes("leaves no room")) return ["scale", 3, small];
    const isHopeless = (release): boolean =>
      isAborted(release) && !release.spec.targets[0].transfer && release.spec.targets.some(isBlocked);
    if (guarded.plan && !this.broken && openReleases(world).some(isHopeless)) return ["retryAndPromote"];
    const failed = running.some(({ status }) => status.guarding?.failure);
    return (
      guarded.remedy() ??
      (blocked && guarded.plan && !this.broken && !blocked.spec.plan.paused
        ? ["promote", blocked.metadata.name]
        : undefined) ??
      this.wayOn() ??
      (blocked && ["promote", blocked.metadata.name]) ??
      (failed ? ["retry"] : guarded.lastResort())
    );
  }

  checkEnd(): void {
    if (openReleases(this.world).length > 0)
      throw new Violation("Every release ends", `it is stuck at "${this.message}"`);
    this.#checkPods("Every release ends");
  }

  withoutUs(): Act {
    const name = this.user.workloads.findLast((each) => this.user.live(each));
    return ["scale", this.user.live(name)?.spec.replicas === 2 ? 1 : 2, name];
  }

  checkWithoutUs(): void {
    this.#checkPods("Safe without us");
  }

  /** See `checkHandBack`. */
  protected mayDiffer(live): string[] {
    if ((this.halfway.has(live.metadata.name) || isHeld(live)) && live.spec.template)
      return [...HOLD, ...HALFWAY];
    return live.spec.template && isStopped(live) ? HOLD : [];
  }

  /** Starts the checks of workloads whose own pods are replaced. */
  protected watchUpdates(allowanceOf: AllowanceOf, { blueGreen = false } = {}): void {
    const { user, recent } = this;
    const exposure = new Exposure(
      this,
      recent,
      (...asked) => (user.promoted ? { pods: ALL } : allowanceOf(...asked)),
      blueGreen,
    );
    this.checksAtRest.push(() => exposure.atRest(), watchCapacity(this, recent, blueGreen ? 2 : 1));
    const mayBeEmpty = (name: string) =>
      this.#fromBroken.has(name) || recent.bounds(name).some(({ least }) => least <= 0);
    // A workload keeps its own limits, and does not make up for the pods of another that fail.
    const fails = (name: string) =>
      ownPods(this.world, name).some((pod) => pod.status.phase === "Running" && !isServing(pod));
    watchRequests(this, recent, (cause) =>
      user.workloads.every(
        (name) => mayBeEmpty(name) || (cause.kind === POD.kind && name !== partOf(cause) && fails(name)),
      ),
    );
  }

  /** The workloads that do not roll by themselves. */
  protected get stopped(): string[] {
    return this.user.workloads.filter((name) => this.user.live(name) && isStopped(this.user.live(name)));
  }

  protected get broken(): string | undefined {
    return this.user.workloads.find(
      (name) => this.user.live(name) && versionOf(this.user.live(name)) === BROKEN,
    );
  }

  /** Left to itself, a StatefulSet waits for ever on a failing pod. */
  protected unblock(except: string[] = []): Act | undefined {
    const waits = (name: string) => this.user.live(name)?.kind === "StatefulSet" && !except.includes(name);
    const index = livePods(this.world)
      .toReversed()
      .findIndex((pod) => versionOf(pod) === BROKEN && waits(partOf(pod)));
    return index >= 0 ? ["deletePod", index + 1] : undefined;
  }

  /** The pods that a workload has to end with. */
  protected wantedPods(workload): number {
    return workload.spec.replicas;
  }

  #checkPods(promise: Promised): void {
    const { world, user } = this;
    const pods = livePods(world).map(
      (pod) => `${partOf(pod)} ${isServing(pod) ? versionOf(pod) : "unready"}`,
    );
    const wanted = user.workloads
      .flatMap((name) => user.live(name) ?? [])
      .flatMap((workload) =>
        Array(this.wantedPods(workload)).fill(`${workload.metadata.name} ${versionOf(workload)}`),
      );
    if (inOrder(pods) !== inOrder(wanted))
      throw new Violation(
        promise,
        `the pods are [${pods.join()}], not [${wanted.join()}], at "${this.message}"`,
      );
  }
}
