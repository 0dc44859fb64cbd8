// What the plays of one workload have in common: the checks, and how a run has to end.

import { FIELD_MANAGER } from "../../../../src/core/writes.ts";
import { livePods } from "../../../../src/rehearsal/cluster/pods.ts";
import { builtInProfile } from "../../../../src/workloads/profiles/built-in.ts";
import { readField, writeField } from "../../../../src/workloads/profiles/profile.ts";
import { Proxy } from "../../cluster/proxy.ts";
import { ROUTE_SUMMARIES, runScript, SCRIPTS } from "../../cluster/routers.ts";
import { FLOCK_PROFILE, runStandIn, STAND_IN_SUMMARIES } from "../../cluster/stand-ins.ts";
import type { Sluice } from "../../controller/sluice.ts";
import type { Act, Play } from "../../family.ts";
import { Guarded } from "../../guarding/guarded.ts";
import { checkRolledOut } from "../../promises/safe-without-us.ts";
import { Violation } from "../../promises/violation.ts";
import { type Watched, watchPromises } from "../../promises/watch.ts";
import { type Parties, Workload } from "../../promises/workload.ts";
import { openRelease, stableVersion } from "../../releases.ts";
import { isHeld, isStopped, styleOf } from "../../styles.ts";
import { BROKEN, versionOf, type World } from "../../world.ts";
import { Upheavals } from "../upheavals.ts";
import type { StepPermission } from "./permission.ts";
import type { Shape } from "./scenario.ts";
import type { WorkloadUser } from "./user.ts";

export const SUMMARIES = { ...STAND_IN_SUMMARIES, ...ROUTE_SUMMARIES };

/** What an API brings. Each is made once the cluster is ready for it. */
interface Cast<U extends WorkloadUser, P> {
  user(): U;
  permission(parties: Parties<U>, workload: Workload): P;
  /** The guard is among the user's manifests, in whatever form. */
  bringsGuard?: boolean;
}

export abstract class WorkloadPlay<S extends Shape, U extends WorkloadUser<S>, P extends StepPermission>
  implements Play
{
  readonly user: U;
  readonly actors: object[];
  protected readonly world: World;
  protected readonly scenario: S;
  protected readonly watched: Watched;
  protected readonly permission: P;
  protected readonly guarded: Guarded;
  protected readonly checksAtRest: (() => void)[] = [];
  #lostPartition = false;
  #hopelessRetries = 0;
  #fixesTried = 0;

  constructor(world: World, scenario: S, sluice: Sluice, cast: Cast<U, P>) {
    runStandIn(world, scenario);
    sluice.runScript = runScript;
    for (const object of [SCRIPTS, FLOCK_PROFILE]) world.cluster.add(object);
    const user = cast.user();
    [this.world, this.scenario, this.user] = [world, scenario, user];
    const upheavals = new Upheavals({ world, sluice, user });
    const parties = { world, sluice, user, upheavals, proxy: new Proxy(world) };
    const workload = new Workload(parties, {
      key: "workload",
      name: "web",
      style: styleOf(scenario),
      limits: () => user.wanted.limits,
      minReadySeconds: scenario.minReadySeconds,
    });
    world.listen(({ object, manager }) => workload.is(object) && this.#followPartition(manager));
    this.permission = cast.permission(parties, workload);
    this.watched = { ...parties, workloads: [workload], permission: this.permission };
    this.guarded = new Guarded({ ...parties, sizeOf: () => workload.size }, scenario.guard, cast.bringsGuard);
    this.actors = [this.guarded, upheavals];
  }

  /** What status says that the release waits for. */
  protected abstract get message(): string | undefined;
  /** Whether a person has to approve the step that the open Release is at. */
  protected abstract awaitsApproval(release): boolean;
  /** The API's way out of a release that no retry gets through. */
  protected abstract giveUp(): Act;

  begin(): Act {
    this.checksAtRest.push(watchPromises(this.watched), () => this.guarded.atRest());
    return ["deploy", this.scenario.first];
  }

  isQuiet(): boolean {
    return this.guarded.isQuiet();
  }

  atRest(): void {
    for (const check of this.checksAtRest) check();
  }

  checkEnd(): void {
    if (this.#inRelease || isHeld(this.#workload))
      throw new Violation("Every release ends", `it is stuck at "${this.message}"`);
    this.checkWithoutUs();
  }

  /** An idle workload still scales. */
  withoutUs(): Act {
    return ["scale", this.user.wanted.size === 2 ? 1 : 2];
  }

  checkWithoutUs(): void {
    checkRolledOut(this.watched, () => this.user.wanted.size);
  }

  remedy(): Act | undefined {
    const release = openRelease(this.world);
    if (this.message?.includes("roll back to the stable")) return ["deploy", stableVersion(release)];
    if (this.#workload && versionOf(this.#workload) === BROKEN) return this.#replaceBroken();
    if (this.#lacksRoom) return ["scale", 3];
    const mending = this.guarded.remedy();
    if (mending) return mending;
    if (this.#inRelease) return this.#moveOn(release) ?? this.guarded.lastResort();
    if (isHeld(this.#workload)) return this.#deployAnother();
    return this.permission.isParked ? ["unpause"] : this.#unblock();
  }

  /** Parking puts the full hold in the place of the user's partition, so a later release has none to hand back. */
  #followPartition(manager: string): void {
    const [{ workload }, live] = [this.user.manifests, this.#workload];
    const path = builtInProfile(workload)?.partition?.path;
    const restated = manager === "user" && !isStopped(live) && !isHeld(live);
    this.#lostPartition = (this.#lostPartition || this.permission.isParked) && !restated;
    const unset = path && live && readField(live, path) === undefined;
    if (this.#lostPartition && manager === FIELD_MANAGER && unset) writeField(workload, path, undefined);
  }

  get #workload() {
    return this.user.live("workload");
  }

  get #inRelease(): boolean {
    return (
      openRelease(this.world) !== undefined || (isHeld(this.#workload) && this.permission.holdsUpdates())
    );
  }

  /** A release waits for a workload that has shrunk too far. */
  get #lacksRoom(): boolean {
    const { size } = this.user.wanted;
    const asks = this.message?.includes("scale up");
    return this.#inRelease && this.#workload !== undefined && (size === 0 || (size === 1 && asks));
  }

  #moveOn(release): Act | undefined {
    const { progress, guarding } = release?.status ?? {};
    const running = progress && !progress.outcome;
    // Whatever is tried from a stable revision that never gets ready misses its deadline.
    if (running && guarding?.failure && stableVersion(release) === BROKEN) return ["override", "all"];
    if (progress?.outcome === "Aborted" || (running && guarding?.failure)) return this.#startAgain(release);
    if (this.awaitsApproval(release)) return ["approve"];
    // Stable pods that fail may use up the limits, as they would without a release.
    return running && stableVersion(release) === BROKEN && !progress.approval?.next ? ["promote"] : undefined;
  }

  /** An abort may put a broken stable template back, and the rejected fix is then turned away each time. */
  #replaceBroken(): Act {
    if (++this.#fixesTried <= 2) return ["deploy", "v4"];
    return this.permission.holdsUpdates() ? this.giveUp() : this.#deployAnother();
  }

  /** No retry helps where the stable revision never gets ready. */
  #startAgain(release): Act {
    if (stableVersion(release) !== BROKEN) return ["retry"];
    // A rejected revision keeps the last pods that serve, and with nobody to release it only another revision ends that.
    if (!this.permission.holdsUpdates()) return this.#deployAnother();
    // A guard stops every try at a step that has no stable pod to pin.
    return ++this.#hopelessRetries > 2 ? this.giveUp() : ["retry"];
  }

  /** The way on for a template that was left held. It is one that no event deploys. */
  #deployAnother(): Act {
    return ["deploy", versionOf(this.#workload) === "v6" ? "v7" : "v6"];
  }

  /** Left to itself, a StatefulSet waits for ever on a failing pod. */
  #unblock(): Act | undefined {
    const index = livePods(this.world)
      .toReversed()
      .findIndex((pod) => versionOf(pod) === BROKEN);
    return styleOf(this.scenario).pods === "ordinals" && index >= 0 ? ["deletePod", index + 1] : undefined;
  }
}
