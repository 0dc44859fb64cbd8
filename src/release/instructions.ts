import type { KubeObject, OwnerReference } from "../core/objects.ts";
import type { Command } from "../engine/commands.ts";
import type { Plan } from "../engine/plan.ts";
import type { Waiver } from "../engine/progress.ts";
import type { StepBlocker } from "../engine/step-guard.ts";
import type { StepAfterEdit } from "../engine/steps.ts";
import type { DeclaredHook } from "../guards/hooks/declared.ts";
import type { Guard } from "../guards/schema/guard.ts";

/** What an owner asks of its release, as of now. */
export interface Instructions {
  plan: Plan;
  stepAfterEdit?: StepAfterEdit;
  /** The id that released pods are labelled with. */
  id: string;
  commands: Command[];
  /** Let go of the workloads, whatever the step. */
  abandoned: boolean;
  /** Why the release has to let go with no order to finish. It goes back to the stable pods first. */
  goesBack?: string;
  /** See `Situation.isOwnerless`. */
  isOwnerless?: boolean;
  /** A workload that keeps its hold also stays marked as waiting, for a Rollout that is to release it next. */
  keepsMark?: boolean;
  /** The API has its user pause the workload, so a pause is no order to wait. */
  ownsPause?: boolean;
  /** The object that the workloads are claimed for. */
  claimant: OwnerReference;
  /** The owner's own hooks. They run like those of a guard. */
  hooks?: DeclaredHook[];
  /** Guards that apply whatever they select, such as that of a policy. */
  guards?: Guard[];
  /** The kinds of release that need no pause and no approval. */
  waives?: Waiver["of"][];
  /** Any other reason of the owner's to hold a step. It is asked before the guards. */
  blocker?: StepBlocker;
  /** Unlike a `blocker`, it also stops a step that has begun. See `Observation.obstacle`. */
  obstacle?: string;
  isHeld(workload: KubeObject): boolean;
  /** The API has no batch labels on pods, and no progress annotations on the workload. */
  hidesBatches?: boolean;
  /** The pods' batch labels are being refused, so no step waits for them. */
  skipsLabels?: boolean;
}
