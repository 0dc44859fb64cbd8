// How far the user has let each update go, judged by the user's own writes alone.

import { isDeepStrictEqual } from "node:util";
import { POD } from "../../../../src/core/kinds.ts";
import { MANUAL_COMMAND, ROLLOUT_RUN, TRIGGER } from "../../../../src/core/kusionstack-keys.ts";
import { isDeleting } from "../../../../src/core/objects.ts";
import { countOf } from "../../../../src/rehearsal/cluster/deployments.ts";
import type { Change } from "../../../../src/rehearsal/cluster/memory-cluster.ts";
import { ALL, type Allowed } from "../../promises/exposure/ledger.ts";
import type { Parties } from "../../promises/workload.ts";
import { isAborted, openReleases } from "../../releases.ts";
import { isHeld } from "../../styles.ts";
import { versionOf } from "../../world.ts";
import type { Batch, Scenario } from "./scenario.ts";
import { activeRun, type User } from "./user.ts";

const PASSING = ["continue", "skip", "force-skip-current-batch"];

const commandOn = (object): string | undefined => object?.metadata.annotations?.[MANUAL_COMMAND];

export class RunPermission {
  readonly #parties: Parties<User>;
  readonly #scenario: Scenario;
  /** By workload and version: how many pauses the user may have ended for it. */
  readonly #passed = new Map<string, number>();
  /** Whether the user has asked for a run since all was idle, or aborted. */
  #started = false;
  #aborted = false;
  /** Whether the Rollout has had the time to bind every workload. */
  #bound = true;
  /** The workloads whose template was changed while nothing had to hold it. */
  readonly #unheld = new Set<string>();

  constructor(parties: Parties<User>, scenario: Scenario) {
    this.#parties = parties;
    this.#scenario = scenario;
    parties.world.listen((change) => change.manager === "user" && this.#follow(change));
  }

  allowedOf(name: string, size: number, version: string): Allowed {
    const { user } = this.#parties;
    const { canary } = this.#scenario;
    if (this.#unheld.has(this.#keyOf(name))) return { pods: ALL };
    if (!this.#started) return { pods: 0 };
    // A command may be seen before the update that preceded it, and so go to the version before.
    const passed = Math.max(
      ...[this.#keyOf(name), `${name} ${version}`].map((key) => this.#passed.get(key) ?? 0),
    );
    const open = user.plans.flatMap((batches) =>
      batches.filter(
        ({ only = name }, index) => only === name && this.#pausesBefore(batches, index) <= passed,
      ),
    );
    return {
      pods: Math.max(0, ...open.map(({ replicas }) => countOf(replicas, size))),
      copies: canary && countOf(canary.replicas, size),
    };
  }

  /** A command that came at the wrong moment is spent, and must not count later. */
  atRest(): void {
    const { world, user } = this.#parties;
    const run = activeRun(world);
    this.#aborted = openReleases(world).some(isAborted);
    this.#bound = Object.keys(user.manifests).every((key) => user.live(key));
    this.#unheld.clear();
    this.#started = run ? !this.#aborted : this.#isDue;
    if (!run) {
      this.#passed.clear();
      user.plans = user.plans.slice(-1);
    } else if (run.status.phase === "Paused") {
      const { currentBatchIndex: index, currentBatchState: state } = run.status.batchStatus;
      const passed = state
        ? this.#pausesBefore(run.spec.batch.batches, index) - Number(state === "Pending")
        : 0;
      for (const key of this.#passed.keys()) this.#passed.set(key, passed);
    }
  }

  #pausesBefore(batches: Batch[], index: number): number {
    return (
      Number(Boolean(this.#scenario.canary)) +
      batches.slice(0, index + 1).filter(({ breakpoint }) => breakpoint).length
    );
  }

  #keyOf(name: string): string {
    return `${name} ${versionOf(this.#parties.user.manifests[name])}`;
  }

  get #isDue(): boolean {
    const { user } = this.#parties;
    const { spec } = user.live("rollout") ?? {};
    const waiting = user.workloads.flatMap((name) => user.live(name) ?? []).every(isHeld);
    const auto = spec?.triggerPolicy === "Auto" && !spec.disabled && waiting;
    return auto || this.#isTriggered;
  }

  get #isTriggered(): boolean {
    return this.#parties.user.live("rollout")?.metadata.annotations?.[TRIGGER] !== undefined;
  }

  #follow({ old, object }: Change): void {
    const word = commandOn(object) === commandOn(old) ? undefined : commandOn(object);
    if (object.kind === ROLLOUT_RUN.kind) this.#followRun(old, object);
    else if (isDeleting(object) && object.kind !== POD.kind) this.#bound = false;
    else if (old?.spec?.template && versionOf(old) !== versionOf(object)) this.#followUpdate(object);

    if (word === "retry" || object.spec?.commands?.retry) this.#restart();
    if (word === "cancel") this.#aborted = false;
    if (PASSING.includes(word)) this.#pass();
    this.#started ||= this.#isTriggered || (!this.#aborted && this.#isDue);
  }

  #followRun(old, run): void {
    this.#aborted = false;
    if (!old) this.#started = true;
    // An edit may put a breakpoint before a batch that has just begun.
    else if (!isDeepStrictEqual(old.spec, run.spec)) this.#pass();
  }

  #followUpdate(workload): void {
    if (!this.#bound && !isHeld(workload)) this.#unheld.add(this.#keyOf(workload.metadata.name));
    this.#restart();
  }

  #restart(): void {
    this.#aborted = false;
    this.#started ||= activeRun(this.#parties.world) !== undefined;
  }

  #pass(): void {
    const current = this.#parties.user.workloads.map((name) => this.#keyOf(name));
    for (const key of new Set([...this.#passed.keys(), ...current]))
      this.#passed.set(key, (this.#passed.get(key) ?? 0) + 1);
  }
}
