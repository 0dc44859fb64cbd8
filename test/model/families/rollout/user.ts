// The user of a Rollout and its one workload.

import { ROLLOUT } from "../../../../src/core/kinds.ts";
import { isDeleting } from "../../../../src/core/objects.ts";
import type { Sluice } from "../../controller/sluice.ts";
import type { World } from "../../world.ts";
import { WorkloadUser } from "../one-workload/user.ts";
import { manifestsOf, stepsOf } from "./manifests.ts";
import type { Scenario, Step } from "./scenario.ts";

/** Whether a Rollout is in force. */
export function isSteered(world: World): boolean {
  const rollout = world.get(ROLLOUT);
  return rollout !== undefined && !isDeleting(rollout) && !rollout.spec.disabled;
}

/** The sub-status of either style. */
export function shownSteps(rollout) {
  return rollout?.status?.canaryStatus ?? rollout?.status?.blueGreenStatus;
}

export class User extends WorkloadUser<Scenario> {
  constructor(world: World, scenario: Scenario, sluice: Sluice) {
    super(world, scenario, sluice, manifestsOf(scenario));
    world.listen(({ object }) => {
      if (object.kind === ROLLOUT.kind && object.status?.phase === "Healthy") this.noteStable();
    });
  }

  plan(steps: Step[]): void {
    this.edit("rollout", ({ spec: { strategy } }) => {
      (strategy.canary ?? strategy.blueGreen).steps = stepsOf(steps, this.scenario);
    });
  }

  pause(paused = true): void {
    this.edit("rollout", ({ spec }) => Object.assign(spec.strategy, { paused }));
  }

  resume(): void {
    this.pause(false);
  }

  disable(disabled = true): void {
    this.edit("rollout", ({ spec }) => Object.assign(spec, { disabled }));
  }

  enable(): void {
    this.disable(false);
  }

  approve(): void {
    this.#command((shown) => {
      if (shown.currentStepState === "StepPaused") shown.currentStepState = "StepReady";
    });
  }

  jump(nextStepIndex: number): void {
    this.#command((shown) => Object.assign(shown, { nextStepIndex }));
  }

  deleteRollout(): void {
    this.remove("rollout");
  }

  forceDeleteRollout(): void {
    this.remove("rollout", "force");
  }

  #command(change: (shown) => void): void {
    const rollout = this.live("rollout");
    if (rollout?.status?.phase === "Progressing")
      this.update(rollout, (draft) => change(shownSteps(draft)), undefined, "status");
  }
}
