// KusionStack's Rollout and RolloutRun, over several workloads.

import { HELD_FROM } from "../../../../src/core/keys.ts";
import { SERVICE } from "../../../../src/core/kinds.ts";
import { IN_PROGRESSING } from "../../../../src/core/kruise-keys.ts";
import { BOUND_BY, BOUND_KIND, KUSIONSTACK_ROLLOUT } from "../../../../src/core/kusionstack-keys.ts";
import { isDeleting } from "../../../../src/core/objects.ts";
import { GUARDED } from "../../../../src/guards/coverage/label.ts";
import type { Act, Family } from "../../family.ts";
import { ALL } from "../../promises/exposure/ledger.ts";
import { openReleases, stableOf } from "../../releases.ts";
import type { Sluice } from "../../controller/sluice.ts";
import { isHeld } from "../../styles.ts";
import { BROKEN, versionOf, type World } from "../../world.ts";
import { ApiPlay } from "../play.ts";
import { RunPermission } from "./permission.ts";
import { PLAIN, type Scenario, scenarios } from "./scenario.ts";
import { activeRun, User } from "./user.ts";

export const kusionStack: Family<Scenario> = {
  name: "kusionstack",
  scenarios,
  plain: PLAIN,
  stage: (world, scenario, sluice) => new KusionStackPlay(world, scenario, sluice),
  summaries: {
    [`${KUSIONSTACK_ROLLOUT.apiVersion}/Rollout`]: ({ status }) =>
      `${status?.phase}: ${status?.conditions
        .map(({ message }) => message)
        .filter(Boolean)
        .join("; ")}`,
    RolloutRun: ({ status }) =>
      `${status?.phase} ${status?.batchStatus.currentBatchState}: ${status?.conditions[0].message}`,
  },
};

class KusionStackPlay extends ApiPlay<User> {
  readonly #scenario: Scenario;
  /** Since the last rest. A Service that is made again selects what its manifest says, until Sluice pins it. */
  #hasNewService = false;

  constructor(world: World, scenario: Scenario, sluice: Sluice) {
    super(world, sluice, new User(world, scenario, sluice), scenario);
    this.#scenario = scenario;
    sluice.ask = () => {
      const code = world.chance(75) ? "OK" : world.chance(50) ? "Processing" : "Error";
      return { ok: true, status: 200, body: JSON.stringify({ status: { code } }) };
    };
  }

  begin(): Act {
    const { world, user } = this;
    const permission = new RunPermission(this, this.#scenario);
    world.listen(({ old, object, manager }) => {
      this.#hasNewService ||= !old && manager === "user" && object.kind === SERVICE.kind;
    });
    // With no Rollout, another template is a plain update.
    const plain = new Set<string>();
    world.listen(({ old, object, manager }) => {
      if (manager !== "user" || !old?.spec?.template || versionOf(old) === versionOf(object)) return;
      const rollout = user.live("rollout");
      plain[rollout && !isDeleting(rollout) ? "delete" : "add"](
        `${object.metadata.name} ${versionOf(object)}`,
      );
    });
    this.watchUpdates(
      (name, size, version) =>
        plain.has(`${name} ${version}`) ? { pods: ALL } : permission.allowedOf(name, size, version),
      {
        holdsUpdates: () => user.live("rollout") !== undefined && !isDeleting(user.live("rollout")),
        copyTraffic: () => this.#copyTraffic(),
        atRest: () => {
          permission.atRest();
          this.#hasNewService = false;
        },
      },
    );
    return ["release", this.#scenario.first];
  }

  protected wayOn(): Act | undefined {
    const { world, user, broken } = this;
    const run = activeRun(world);
    if (Object.keys(user.manifests).some((key) => !user.live(key))) return ["apply"];
    if (user.live("rollout").spec.disabled) return ["disable", false];
    if (broken) return ["deploy", "v4", broken];
    if (this.#keepsLastCanary) return ["deploy", "v5"];
    if (run?.status.error?.message?.includes("finish or delete one of the two")) return ["remove", "run"];
    if (run?.status.error) return ["command", "retry", "run"];
    if (run) return run.status.phase === "Paused" ? ["command", "continue", "run"] : this.#unblockPromoted();
    const { stopped } = this;
    const unblock = this.unblock(stopped);
    if (unblock || stopped.length === 0) return unblock;
    return user.plans.at(-1).at(-1).replicas === "100%" ? ["trigger"] : ["plan", PLAIN.batches];
  }

  protected get message(): string {
    const { status } = activeRun(this.world) ?? this.user.live("rollout") ?? {};
    return status?.conditions.map(({ message }) => message).join("; ");
  }

  protected override mayDiffer(live): string[] {
    const bound = this.user.live("rollout") ? [BOUND_KIND, BOUND_BY, GUARDED] : [];
    return [...bound, ...(isHeld(live) ? [IN_PROGRESSING, HELD_FROM] : []), ...super.mayDiffer(live)];
  }

  #unblockPromoted(): Act | undefined {
    return this.message.includes("only the canary serves") ? this.unblock() : undefined;
  }

  /** A cancelled run keeps a canary that is the last to serve, until the user tries a repair. */
  get #keepsLastCanary(): boolean {
    const { world } = this;
    const { phase = "Canceling" } = activeRun(world)?.status ?? {};
    const isBlocked = ({ spec, status }) =>
      status.progress.routes.value && spec.targets.map(stableOf).includes(BROKEN);
    // A run in the phase Initial waits for one that was removed by force.
    return ["Canceling", "Initial"].includes(phase) && openReleases(world).some(isBlocked);
  }

  #copyTraffic(): number | undefined {
    const { weight, header } = this.#scenario.canary ?? {};
    if ((!weight && !header) || this.user.promoted || this.#hasNewService) return undefined;
    return header ? 0 : weight;
  }
}
