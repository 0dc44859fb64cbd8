// What the user of a Kruise Rollout has allowed. `watchSteps` judges how a release gets to a step.

import { RELEASE, ROLLOUT } from "../../../../src/core/kinds.ts";
import { isDeleting } from "../../../../src/core/objects.ts";
import type { Change } from "../../../../src/rehearsal/cluster/memory-cluster.ts";
import type { Parties, Workload } from "../../promises/workload.ts";
import { type Share, StepPermission } from "../one-workload/permission.ts";
import type { Scenario } from "./scenario.ts";
import { isSteered, shownSteps } from "./user.ts";

function sharesIn({ spec: { strategy } }): Share[] {
  return (strategy.canary ?? strategy.blueGreen).steps.map(({ replicas, traffic, matches }) => ({
    pods: replicas,
    weight: traffic || matches ? Number.parseInt(traffic ?? "0", 10) : undefined,
  }));
}

export class RolloutPermission extends StepPermission {
  readonly #scenario: Scenario;
  /** Every list of steps that the user has written. */
  readonly #plans: Share[][];

  constructor(parties: Parties, workload: Workload, scenario: Scenario) {
    super(parties, workload);
    this.#scenario = scenario;
    this.#plans = [sharesIn(parties.user.manifests.rollout)];
    parties.world.listen(({ object, gone, manager }) => {
      if (object.kind === ROLLOUT.kind && manager === "user" && !gone) this.#plans.push(sharesIn(object));
    });
  }

  holdsUpdates(): boolean {
    return isSteered(this.parties.world);
  }

  pauseShownBy({ old, object, manager }: Change) {
    const shown = object.kind === ROLLOUT.kind && manager !== "user" ? shownSteps(object) : undefined;
    if (shown?.currentStepState !== "StepPaused" || shownSteps(old)?.currentStepState === "StepPaused")
      return undefined;
    const { traffic } = this.allowedBy(sharesIn(object)[shown.currentStepIndex - 1], this.workload.size, 0);
    return { version: this.versions.get(shown.canaryRevision ?? shown.updatedRevision), traffic };
  }

  /** The release may be an edit behind, but only a step that the user wrote allows anything. */
  protected sharesOf({ spec, status: { progress } }): Share[] {
    const { pods, split } = spec.plan.steps[progress.step - 1];
    const candidates = this.#plans.flatMap((steps) => steps[progress.step - 1] ?? []);
    const written = candidates.findLast(
      (each) => each.pods === pods.web && each.weight === (split && (split.weight ?? 0)),
    );
    return [written ?? candidates.at(-1)];
  }

  /** Disabling is an order to finish. With the feature gate off, so is deleting. A guard has its say on both. */
  protected orderIn({ object, gone }: Change) {
    const { finishesOnDeletion, guard } = this.#scenario;
    const deleted = [ROLLOUT.kind, RELEASE.kind].includes(object.kind) && (gone || isDeleting(object));
    const finishes = deleted ? finishesOnDeletion : object.kind === ROLLOUT.kind && object.spec.disabled;
    if (finishes && !guard) return "finish";
    return deleted ? "letGo" : undefined;
  }
}
