// The family of Kruise Rollouts: one Rollout, its workload, its Service, its routes and its guard.

import { ROLLOUT } from "../../../../src/core/kinds.ts";
import { FIELD_MANAGER } from "../../../../src/core/writes.ts";
import { livePods } from "../../../../src/rehearsal/cluster/pods.ts";
import { builtInProfile } from "../../../../src/workloads/profiles/built-in.ts";
import { readField, writeField } from "../../../../src/workloads/profiles/profile.ts";
import type { Family, Play } from "../../family.ts";
import { Guarded } from "../../guarding/guarded.ts";
import { RolloutPermission } from "./permission.ts";
import { watchCallers } from "./callers.ts";
import { checkRolledOut } from "../../promises/safe-without-us.ts";
import { watchStatus } from "./status.ts";
import { watchSteps } from "./steps.ts";
import { Violation } from "../../promises/violation.ts";
import { type Watched, watchPromises } from "../../promises/watch.ts";
import { Workload } from "../../promises/workload.ts";
import { Proxy } from "../../cluster/proxy.ts";
import { openRelease, stableVersion } from "../../releases.ts";
import { ROUTE_SUMMARIES, runScript, SCRIPTS } from "../../cluster/routers.ts";
import { type Action, PLAIN, type Scenario, scenarios } from "./scenario.ts";
import type { Sluice } from "../../controller/sluice.ts";
import { FLOCK_PROFILE, runStandIn, STAND_IN_SUMMARIES } from "../../cluster/stand-ins.ts";
import { isHeld, isStopped, styleOf } from "../../styles.ts";
import { Upheavals } from "../upheavals.ts";
import { isSteered, shownSteps, User } from "./user.ts";
import { BROKEN, versionOf, type World } from "../../world.ts";

export const rollouts: Family<Scenario> = {
  name: "rollout",
  weight: 4,
  scenarios,
  plain: PLAIN,
  stage: (world, scenario, sluice) => new RolloutPlay(world, scenario, sluice),
  traits: ({ style, traffic, guard }) => ({ style, router: traffic, guard: guard?.[0] ?? "none" }),
  summaries: { ...STAND_IN_SUMMARIES, ...ROUTE_SUMMARIES },
};

class RolloutPlay implements Play {
  readonly user: User;
  readonly actors: object[];
  readonly #world: World;
  readonly #scenario: Scenario;
  readonly #watched: Watched;
  readonly #permission: RolloutPermission;
  readonly #guarded: Guarded;
  #checksAtRest: (() => void)[] = [];
  #lostPartition = false;
  #hopelessRetries = 0;

  constructor(world: World, scenario: Scenario, sluice: Sluice) {
    runStandIn(world, scenario);
    sluice.runScript = runScript;
    sluice.settings.keepPausedOnDeletion = !scenario.finishesOnDeletion;
    for (const object of [SCRIPTS, FLOCK_PROFILE]) world.cluster.add(object);
    this.user = new User(world, scenario, sluice);
    [this.#world, this.#scenario] = [world, scenario];
    const { user } = this;
    const upheavals = new Upheavals({ world, sluice, user });
    const parties = { world, sluice, user, upheavals, proxy: new Proxy(world) };
    const { minReadySeconds } = scenario;
    const limits = () => user.wanted.limits;
    const workload = new Workload(parties, {
      key: "workload",
      name: "web",
      style: styleOf(scenario),
      limits,
      minReadySeconds,
    });
    world.listen(({ object, manager }) => workload.is(object) && this.#followPartition(manager));
    this.#permission = new RolloutPermission(parties, workload, scenario);
    this.#watched = { ...parties, workloads: [workload], permission: this.#permission };
    this.#guarded = new Guarded({ ...parties, sizeOf: () => workload.size }, scenario.guard);
    this.actors = [this.#guarded, upheavals];
  }

  begin(): Action {
    const [watched, guarded] = [this.#watched, this.#guarded];
    this.#checksAtRest = [
      watchCallers(watched.workloads[0], this.#scenario),
      watchPromises(watched),
      watchSteps(watched),
      () => guarded.atRest(),
      watchStatus(watched, guarded.evidence),
    ];
    return ["deploy", this.#scenario.first];
  }

  isQuiet(): boolean {
    return this.#guarded.isQuiet();
  }

  atRest(): void {
    for (const check of this.#checksAtRest) check();
  }

  checkEnd(): void {
    const message = this.#world.get(ROLLOUT)?.status.message;
    if (this.#inRelease || isHeld(this.#workload))
      throw new Violation("Every release ends", `it is stuck at "${message}"`);
    this.checkWithoutUs();
  }

  /** An idle workload still scales. */
  withoutUs(): Action {
    return ["scale", this.user.wanted.size === 2 ? 1 : 2];
  }

  checkWithoutUs(): void {
    checkRolledOut(this.#watched, () => this.user.wanted.size);
  }

  /** Parking puts the full hold in the place of the user's partition, so a later release has none to hand back. */
  #followPartition(manager: string): void {
    const [{ workload }, live] = [this.user.manifests, this.#workload];
    const path = builtInProfile(workload)?.partition?.path;
    const restated = manager === "user" && !isStopped(live) && !isHeld(live);
    this.#lostPartition = (this.#lostPartition || this.#permission.isParked) && !restated;
    const unset = path && live && readField(live, path) === undefined;
    if (this.#lostPartition && manager === FIELD_MANAGER && unset) writeField(workload, path, undefined);
  }

  get #workload() {
    return this.#world.get(this.user.manifests.workload);
  }

  get #inRelease(): boolean {
    return openRelease(this.#world) !== undefined || (isHeld(this.#workload) && isSteered(this.#world));
  }

  remedy(): Action | undefined {
    const world = this.#world;
    const rollout = world.get(ROLLOUT);
    if (rollout?.spec.strategy.paused) return ["resume"];
    if (rollout?.status.message.includes("roll back to the stable")) {
      return ["deploy", stableVersion(openRelease(world))];
    }
    if (this.#workload && versionOf(this.#workload) === BROKEN) return ["deploy", "v4"];
    if (this.#lacksRoom) return ["scale", 3];
    const mending = this.#guarded.remedy();
    if (mending) return mending as Action;
    if (this.#inRelease) return this.#moveOn(openRelease(world)) ?? (this.#guarded.lastResort() as Action);
    if (isHeld(this.#workload)) return this.#deployAnother();
    return this.#permission.isParked ? ["unpause"] : this.#unblock();
  }

  /** A release waits for a workload that has shrunk too far. */
  get #lacksRoom(): boolean {
    const { size } = this.user.wanted;
    const asks = this.#world.get(ROLLOUT)?.status?.message?.includes("scale up");
    return this.#inRelease && this.#workload !== undefined && (size === 0 || (size === 1 && asks));
  }

  #moveOn(release): Action | undefined {
    const { progress, guarding } = release?.status ?? {};
    const rollout = this.#world.get(ROLLOUT);
    const running = progress && !progress.outcome;
    // Whatever is tried from a stable revision that never gets ready misses its deadline.
    if (running && guarding?.failure && stableVersion(release) === BROKEN) return ["override", "all"];
    if (progress?.outcome === "Aborted" || (running && guarding?.failure)) return this.#startAgain(release);
    if (shownSteps(rollout)?.currentStepState === "StepPaused") return ["approve"];
    // Stable pods that fail may use up the limits, as they would without a release.
    return running && stableVersion(release) === BROKEN && !progress.approval?.next ? ["promote"] : undefined;
  }

  /** No retry helps where the stable revision never gets ready. */
  #startAgain(release): Action {
    if (stableVersion(release) !== BROKEN) return ["retry"];
    // A rejected revision keeps the last pods that serve, and with no Rollout only another revision ends that.
    if (!isSteered(this.#world)) return this.#deployAnother();
    // A guard stops every try at a step that has no stable pod to pin.
    return ++this.#hopelessRetries > 2 ? ["disable"] : ["retry"];
  }

  /** The way on for a template that was left held. It is one that no event deploys. */
  #deployAnother(): Action {
    return ["deploy", versionOf(this.#workload) === "v6" ? "v7" : "v6"];
  }

  /** Left to itself, a StatefulSet waits for ever on a failing pod. */
  #unblock(): Action | undefined {
    const index = livePods(this.#world)
      .toReversed()
      .findIndex((pod) => versionOf(pod) === BROKEN);
    return styleOf(this.#scenario).pods === "ordinals" && index >= 0 ? ["deletePod", index + 1] : undefined;
  }
}
