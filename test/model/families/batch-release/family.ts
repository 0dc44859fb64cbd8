// A BatchRelease that the user makes, with no Rollout.

import fc from "fast-check";
import { ORIGINAL_DEPLOYMENT_STRATEGY } from "../../../../src/core/kruise-keys.ts";
import { isDeleting } from "../../../../src/core/objects.ts";
import { countOf } from "../../../../src/rehearsal/cluster/deployments.ts";
import { isStopped } from "../../../../src/workloads/holding/claim.ts";
import type { Sluice } from "../../controller/sluice.ts";
import type { Act, Family } from "../../family.ts";
import { ALL, type Allowed } from "../../promises/exposure/ledger.ts";
import { recentSpecs, withBegunBatches } from "../../promises/recent.ts";
import { isAborted, openReleases } from "../../releases.ts";
import type { World } from "../../world.ts";
import { ApiPlay } from "../play.ts";
import {
  AMOUNT,
  BASICS,
  COMMON_ACTIONS,
  eventsOf,
  oneOf,
  PLAIN_SETTING,
  SETTING,
  SIZE,
  upheavalsOf,
  VERSION,
} from "../scenario.ts";
import { type Scenario, styleOf, User } from "./user.ts";

const batches = fc.array(AMOUNT, { minLength: 1, maxLength: 4 });

export const batchRelease: Family<Scenario> = {
  name: "batchrelease",
  scenarios: fc.record({
    events: eventsOf([
      [8, "allow", oneOf(1, 2, 3, 0)],
      [2, "allow"],
      [4, "release", VERSION],
      [2, "release"],
      [3, "rollBack"],
      [4, "scale", SIZE],
      [2, "plan", batches],
      [2, "remove", oneOf("batchRelease", "batchRelease", "web")],
      [1, "remove", "batchRelease", "force"],
      ...upheavalsOf(oneOf("web"), "batchRelease"),
      ...COMMON_ACTIONS,
    ]),
    batches,
    style: oneOf("Partition", "Canary", "BlueGreen"),
    size: oneOf(4, 2, 1, 3, 5),
    finalizingPolicy: oneOf("WaitResume", "Immediate"),
    tolerance: oneOf(undefined, undefined, undefined, 1, "50%"),
    ...SETTING,
    ...BASICS,
  }) as fc.Arbitrary<Scenario>,
  plain: { ...PLAIN_SETTING, style: "Partition", size: 4, batches: [1], finalizingPolicy: "WaitResume" },
  stage: (world, scenario, sluice) => new BatchPlay(world, scenario, sluice),
  summaries: { BatchRelease: ({ status }) => `${status?.phase}: ${status?.message}` },
};

const STYLE_NAMES = { Partition: "batches", Canary: "canary", BlueGreen: "blueGreen" } as const;

class BatchPlay extends ApiPlay<User> {
  readonly #scenario: Scenario;
  readonly #specs: () => any[];
  readonly #withBegun: ReturnType<typeof withBegunBatches>;

  constructor(world: World, scenario: Scenario, sluice: Sluice) {
    super(world, sluice, new User(world, scenario, sluice), {
      ...scenario,
      mode: STYLE_NAMES[styleOf(scenario)],
    });
    this.#specs = recentSpecs(world, this.user, "batchRelease");
    this.#withBegun = withBegunBatches(world);
    this.#scenario = scenario;
  }

  begin(): Act {
    this.watchUpdates((_name, size) => this.#allowed(size), { overdue: () => this.#overdue() });
    return ["release", this.#scenario.first];
  }

  protected wayOn(): Act | undefined {
    const { user, world } = this;
    const { spec, status } = user.live("batchRelease") ?? {};
    if (!user.live("web")) return ["apply"];
    if (status?.message.includes("roll back to the stable")) return ["rollBack"];
    if (this.broken) return ["deploy", "v4"];
    const failed =
      this.guarded.plan && openReleases(world).some(({ status: each }) => each.guarding?.failure);
    if (failed || openReleases(world).some(isAborted)) return ["retry"];
    if (openReleases(world).length > 0) {
      if (spec.releasePlan.batchPartition !== undefined) return ["allow"];
      // It waits for the workload to roll out, which the user has paused again.
      const finishing = openReleases(world).some((each) => each.status.progress.handBack);
      return finishing && this.stopped.length > 0 ? ["unpause"] : undefined;
    }
    if (this.message?.endsWith("to get a new template")) return ["allow"];
    if (this.#isLeftHeld && this.#isUntouched) return ["unpause"];
    if (this.#isLeftHeld) return spec ? ["remove", "batchRelease"] : ["release"];
    return this.unblock();
  }

  /** With no pod to release, a BatchRelease ends before it has touched the workload, and the pause is the user's. */
  get #isUntouched(): boolean {
    return (
      !isStopped(this.user.live("web")) && /skipped its steps|was let go|was rolled back/.test(this.message)
    );
  }

  protected get message(): string {
    return this.user.live("batchRelease")?.status?.message;
  }

  get #isLeftHeld(): boolean {
    return (
      this.stopped.length > 0 ||
      ORIGINAL_DEPLOYMENT_STRATEGY in (this.user.live("web").metadata.annotations ?? {})
    );
  }

  #allowed(size: number): Allowed {
    if (this.user.rested && this.user.live("batchRelease")?.status.phase === "Completed") return { pods: 0 };
    const plans = this.#specs().map(({ releasePlan }) => releasePlan);
    const open = this.#withBegun(plans).flatMap(({ batches: all, batchPartition = all.length }) =>
      all.slice(0, batchPartition + 1),
    );
    const pods = Math.max(0, ...open.map(({ canaryReplicas }) => countOf(canaryReplicas, size)));
    const [own, copies] = styleOf(this.#scenario) === "Canary" ? [0, pods] : [pods, 0];
    return { pods: plans.some(({ batchPartition }) => batchPartition === undefined) ? ALL : own, copies };
  }

  #overdue(): string | undefined {
    const live = this.user.live("batchRelease");
    if (
      !live ||
      isDeleting(live) ||
      live.status?.phase !== "Progressing" ||
      !live.status.message.includes("approval")
    )
      return undefined;
    const { batches: planned, batchPartition } = live.spec.releasePlan;
    const { currentBatch } = live.status.canaryStatus;
    if (currentBatch >= Math.min(batchPartition, planned.length - 1)) return undefined;
    return `batch ${batchPartition} is allowed, and the release waits at ${currentBatch}`;
  }
}
