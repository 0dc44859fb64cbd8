// What the plays of all these APIs have in common: when the checks are made, and how a run has to end.

import { livePods } from "../../../src/rehearsal/cluster/pods.ts";
import type { Act, Play } from "../family.ts";
import { Guarded } from "../guarding/guarded.ts";
import { partOf } from "../pods.ts";
import { leftHalfway } from "../promises/allowances/asked-for.ts";
import { startedFromBroken } from "../promises/allowances/stable-revision.ts";
import { EVERYTHING } from "../promises/exposure/ledger.ts";
import { HALFWAY, HOLD } from "../promises/hand-back.ts";
import { grantByTemplate, type Permission } from "../promises/permission.ts";
import { checkRolledOut } from "../promises/safe-without-us.ts";
import { Violation } from "../promises/violation.ts";
import { watchPromises } from "../promises/watch.ts";
import { type Parties, Workload } from "../promises/workload.ts";
import { Proxy } from "../cluster/proxy.ts";
import { isAborted, openReleases, stableOf } from "../releases.ts";
import type { Sluice } from "../controller/sluice.ts";
import { isHeld, isStopped, STYLES, type UpdateLimits } from "../styles.ts";
import { Upheavals } from "./upheavals.ts";
import { BROKEN, versionOf, type World } from "../world.ts";
import type { Person } from "./person.ts";
import type { Setting } from "./scenario.ts";

interface Shape {
  /** Those of all the workloads that the user may make. */
  names?: string[];
  /** How a Deployment is released. */
  mode?: "batches" | "canary" | "blueGreen";
}

export abstract class ApiPlay<U extends Person<unknown>> implements Play, Parties<U> {
  readonly world: World;
  readonly sluice: Sluice;
  readonly user: U;
  readonly proxy: Proxy;
  readonly upheavals: Upheavals;
  readonly actors: object[];
  protected readonly guarded: Guarded;
  readonly workloads: Workload[];
  protected readonly checksAtRest: (() => void)[] = [];
  readonly #halfway: Set<string>;
  readonly #fromBroken: Set<string>;

  constructor(world: World, sluice: Sluice, user: U, setting: Setting & Shape) {
    const { names = user.workloads, mode = "batches" } = setting;
    this.world = world;
    this.sluice = sluice;
    this.user = user;
    this.proxy = new Proxy(world);
    this.upheavals = new Upheavals(this);
    const style = STYLES[setting.kind === "Deployment" ? mode : "statefulSet"];
    const limitsOf = (name: string): UpdateLimits => {
      const { maxSurge, maxUnavailable } = user.manifests[name]?.spec.strategy?.rollingUpdate ?? {};
      return [maxSurge, maxUnavailable];
    };
    this.workloads = names.map(
      (name) => new Workload(this, { key: name, name, style, limits: () => limitsOf(name) }),
    );
    const sizeOf = (name: string): number => (user.live(name) ? this.wantedPods(user.live(name)) : 0);
    this.guarded = new Guarded({ world, sluice, user, sizeOf }, setting.guard);
    this.actors = [this.guarded, this.upheavals];
    this.#halfway = leftHalfway(world);
    this.#fromBroken = startedFromBroken(world);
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
    for (const check of this.checksAtRest) check();
    this.guarded.atRest();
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
    this.checkWithoutUs();
  }

  withoutUs(): Act {
    const name = this.user.workloads.findLast((each) => this.user.live(each));
    return ["scale", this.user.live(name)?.spec.replicas === 2 ? 1 : 2, name];
  }

  checkWithoutUs(): void {
    checkRolledOut(this, (live) => this.wantedPods(live));
  }

  /** See `Permission.mayDiffer`. */
  protected mayDiffer(live): string[] {
    if ((this.#halfway.has(live.metadata.name) || isHeld(live)) && live.spec.template)
      return [...HOLD, ...HALFWAY];
    return live.spec.template && isStopped(live) ? HOLD : [];
  }

  protected watch(permission: Permission): void {
    const { world, sluice, user, proxy, upheavals, workloads } = this;
    this.checksAtRest.push(watchPromises({ world, sluice, user, proxy, upheavals, workloads, permission }));
  }

  /** Starts the checks for an API that updates workloads in place. `allowedOf` is what the user has allowed a template. */
  protected watchUpdates(
    allowedOf: Parameters<typeof grantByTemplate>[0],
    more: Partial<Permission> = {},
  ): void {
    this.watch({
      grant: grantByTemplate((...asked) => (this.user.promoted ? EVERYTHING : allowedOf(...asked))),
      holdsUpdates: () => false,
      leavesHeld: true,
      mayLeaveNoPod: ({ name }) => this.#fromBroken.has(name),
      mayDiffer: (live) => this.mayDiffer(live),
      ...more,
    });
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
}
