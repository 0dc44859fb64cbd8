// The family of Kruise Rollouts: one Rollout, its workload, its Service, its routes and its guard.

import { ROLLOUT } from "../../../../src/core/kinds.ts";
import type { Sluice } from "../../controller/sluice.ts";
import type { Act, Family } from "../../family.ts";
import type { World } from "../../world.ts";
import { watchCallers } from "../one-workload/callers.ts";
import { SUMMARIES, WorkloadPlay } from "../one-workload/play.ts";
import { steersBySelectors } from "./manifests.ts";
import { RolloutPermission } from "./permission.ts";
import { PLAIN, type Scenario, scenarios } from "./scenario.ts";
import { watchStatus } from "./status.ts";
import { watchSteps } from "./steps.ts";
import { shownSteps, User } from "./user.ts";

export const rollouts: Family<Scenario> = {
  name: "rollout",
  weight: 4,
  scenarios,
  plain: PLAIN,
  stage: (world, scenario, sluice) => new RolloutPlay(world, scenario, sluice),
  traits: ({ style, traffic, guard }) => ({ style, router: traffic, guard: guard?.[0] ?? "none" }),
  summaries: SUMMARIES,
};

class RolloutPlay extends WorkloadPlay<Scenario, User, RolloutPermission> {
  constructor(world: World, scenario: Scenario, sluice: Sluice) {
    sluice.settings.keepPausedOnDeletion = !scenario.finishesOnDeletion;
    super(world, scenario, sluice, {
      user: () => new User(world, scenario, sluice),
      permission: (parties, workload) => new RolloutPermission(parties, workload, scenario),
    });
  }

  override begin(): Act {
    const { watched, scenario, checksAtRest } = this;
    const bySelectors = steersBySelectors(scenario);
    if (scenario.inner && (scenario.traffic !== "none" || bySelectors))
      checksAtRest.push(watchCallers(watched.workloads[0], bySelectors));
    const first = super.begin();
    checksAtRest.push(watchSteps(watched), watchStatus(watched, this.guarded.evidence));
    return first;
  }

  override remedy(): Act | undefined {
    return this.world.get(ROLLOUT)?.spec.strategy.paused ? ["resume"] : super.remedy();
  }

  protected get message(): string | undefined {
    return this.world.get(ROLLOUT)?.status?.message;
  }

  protected awaitsApproval(): boolean {
    return shownSteps(this.world.get(ROLLOUT))?.currentStepState === "StepPaused";
  }

  protected giveUp(): Act {
    return ["disable"];
  }
}
