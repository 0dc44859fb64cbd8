// A Handover from one instance to another, and on to the next.

import fc from "fast-check";
import type { Sluice } from "../../controller/sluice.ts";
import type { Act, Family } from "../../family.ts";
import { Violation } from "../../promises/violation.ts";
import { isAborted, openReleases } from "../../releases.ts";
import { replicasOf } from "../../styles.ts";
import { BROKEN, type World } from "../../world.ts";
import { ApiPlay } from "../play.ts";
import {
  BASICS,
  COMMON_ACTIONS,
  eventsOf,
  oneOf,
  PLAIN_SETTING,
  SETTING,
  upheavalsOf,
  VERSION,
} from "../scenario.ts";
import { InstancesPermission } from "./permission.ts";
import { flakyHooks, openSpec, PLAN_ACTIONS, PLANNED, summaries } from "./plan.ts";
import { instanceName, type Scenario, User } from "./user.ts";

export const handover: Family<Scenario> = {
  name: "handover",
  scenarios: fc.record({
    events: eventsOf([
      ...PLAN_ACTIONS,
      [5, "deploy", VERSION],
      [3, "rollBack"],
      [2, "ask", fc.record({ targetSize: oneOf(7, 5, 2) })],
      [1, "scale", oneOf(6, 1)],
      [1, "remove", "handover"],
      [1, "removeInstance", oneOf("target", "source")],
      ...upheavalsOf(oneOf("web-v2", "web-v1"), "handover"),
      ...COMMON_ACTIONS,
    ]),
    ...PLANNED,
    order: oneOf("IncreaseFirst", "DecreaseFirst"),
    size: oneOf(5, 4, 2, 1),
    ...SETTING,
    ...BASICS,
  }) as fc.Arbitrary<Scenario>,
  plain: { ...PLAIN_SETTING, size: 5, batches: [], order: "IncreaseFirst" },
  stage: (world, scenario, sluice) => new InstancesPlay(world, scenario, sluice),
  summaries,
};

const FINAL = "v4";
const INSTANCES = ["v1", "v2", "v3", FINAL, BROKEN].map(instanceName);

class InstancesPlay extends ApiPlay<User> {
  readonly #scenario: Scenario;

  constructor(world: World, scenario: Scenario, sluice: Sluice) {
    super(world, sluice, new User(world, scenario, sluice), { ...scenario, names: INSTANCES });
    this.#scenario = scenario;
    sluice.ask = flakyHooks(world);
  }

  begin(): Act {
    this.watch(new InstancesPermission(this, this.#scenario));
    return ["deploy", this.#scenario.first];
  }

  /** A release that cannot end, for a broken target or a missing instance, gives way to one of a last version. */
  protected wayOn(): Act | undefined {
    const { user, world } = this;
    const live = user.live("handover");
    if (!live) return ["apply"];
    const open = openSpec(live);
    if (open) return ["ask", open];
    const { name } = live.spec.targetRef;
    const hopeless =
      name === instanceName(BROKEN) || !user.live(name) || / to be created| is below /.test(this.message);
    if (/ is below |give spec.sourceName/.test(this.message)) return ["ask", { targetSize: 7 }];
    if (hopeless && name !== instanceName(FINAL)) return ["deploy", FINAL];
    if (openReleases(world).some(isAborted)) return ["retry"];
    return replicasOf(user.live(instanceName(BROKEN))) > 0 && openReleases(world).length === 0
      ? ["remove", instanceName(BROKEN)]
      : undefined;
  }

  override checkEnd(): void {
    super.checkEnd();
    if (this.user.hasLostRecord)
      throw new Violation("Every release ends", "an instance is left in mid-release");
    const { spec, status } = this.user.live("handover");
    if (!["Succeeded", "Abandoned"].includes(status.phase))
      throw new Violation("Every release ends", `it is stuck at "${this.message}"`);
    if (
      status.phase === "Succeeded" &&
      this.#touched === false &&
      replicasOf(this.user.live(spec.targetRef.name)) !== status.targetSize
    )
      throw new Violation(
        "Capacity",
        `the target ends with ${replicasOf(this.user.live(spec.targetRef.name))} of ${status.targetSize} pods`,
      );
  }

  override withoutUs(): Act {
    const name = this.user.workloads.findLast((each) => replicasOf(this.user.live(each)) > 0);
    return name ? ["scale", 3, name] : ["editNetwork"];
  }

  /** Whether the user has scaled or deleted an instance. */
  get #touched(): boolean {
    return this.#scenario.events.some(([, action]) =>
      ["scale", "dip", "recreate", "removeInstance"].includes(action),
    );
  }

  protected get message(): string {
    return this.user.live("handover")?.status?.message;
  }

  protected override wantedPods(workload): number {
    return replicasOf(workload);
  }
}
