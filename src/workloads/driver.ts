import type { Pod, PodTemplate } from "../core/kinds.ts";
import type { KubeObject, OwnerReference } from "../core/objects.ts";
import type { Snapshot } from "../core/snapshot.ts";
import type { Assumption, Write } from "../core/writes.ts";
import type { Amount } from "../engine/amounts.ts";
import type { TargetGoal } from "../engine/goals.ts";
import type { PodGroup, TargetState } from "../engine/observation.ts";
import type { Target } from "./target.ts";

export interface Revisions {
  /** The revision that is serving. */
  stable: string;
  /** The revision that the workload's template stands for. */
  latest: string;
  /** Given by a mechanism under which the cluster may lose it. */
  stableTemplate?: PodTemplate;
  /** The template is the stable one already, so there is nothing to release. */
  settled?: boolean;
  /** The latest revision has ready pods, so it has been out before. */
  returning?: boolean;
  /** Its controller has lost track of the stable revision, as at 0 replicas. No step has released its other pods. */
  refills?: boolean;
  /** All its pods are stable ones, so Kubernetes has added any other that the release finds. */
  onlyStable?: boolean;
  /** What a fresh list has to confirm before a release begins from these. */
  assumes?: Assumption;
}

export interface DriverContext {
  snapshot: Snapshot;
  namespace: string;
  target: Target;
  /** The id that released pods are labelled with. */
  releaseId: string;
  /** The object named in the workload's `control-info`. */
  claimant: OwnerReference;
  /** The release was told to let go, so hand-back must not wait for the workload's controller. */
  abandoned?: boolean;
  /** The update is let through with no release, so a hold of its user's own stays. */
  unreleased?: boolean;
  /** The release lets go by going back to the stable pods, so it must be sure that no new pod is left. */
  goesBack?: boolean;
  /** The workload's pause belongs to the release, even if its user set it. */
  ownsPause?: boolean;
  /** No client reads the release's progress from the workload's annotations. */
  hidesBatches?: boolean;
  /** How many of a step's new pods may stay unready. */
  tolerance?: Amount;
  /** The selector of a canary Service that is left from an earlier release. It tells which strays have requests. */
  routedStrays?: Record<string, string>;
  /** Owners of the objects that a driver creates. */
  owners: OwnerReference[];
}

/** The label that tells revisions apart on pods, and so in Service selectors. */
export interface RevisionLabel {
  key: string;
  stable: string;
  /** Unknown until the workload's controller has named the revision. */
  updated?: string;
  /** What a fresh list has to confirm before the stable Service is pinned or unpinned. */
  assumes?: Assumption;
}

export interface Convergence {
  /** Safe in any order, and safe if only some are made. At most one for each object. */
  writes: Write[];
  /** Set, with or without writes, until the goal is met. Pods becoming ready is the engine's business. */
  pending?: string;
  /** Writes that only tell clients how far the release is. Given only when `writes` leave their objects alone. */
  reports?: Write[];
}

/** One workload in one snapshot. */
export interface Observed {
  state: Omit<TargetState, "id" | "held">;
  label: RevisionLabel;
  /** The live pods of the revision under release. */
  updatedPods: Pod[];
  /** In a rollback in batches, the pods that had that revision all along. `state` leaves them out. */
  sparedPods?: Pod[];
  /** Given where the workload's own selector does not find them. */
  stablePods?: Pod[];
  /** The pods are another workload's, whose own release may be labelling them. */
  borrowed?: boolean;
  /** The driver claims nothing, so any marks on the workload are another's. */
  unmarked?: boolean;
  converge(goal: TargetGoal): Convergence;
  /**
   * After an abort, leaves the workload on its stable pods for good, with nobody watching. All is handed back but
   * what keeps it from rolling. Without this, only the claim goes.
   */
  park?(): Convergence;
  /** For a workload that is left as it is: removes the marks that are no longer true. */
  dropOldMarks?(draft: KubeObject): void;
}

/** One mechanism for moving pods between revisions. Like the engine, it is pure. */
export interface Driver<Workload extends KubeObject = KubeObject> {
  /** Undefined until the workload's controller has caught up. `stable` stays stable while it has pods. */
  revisions(workload: Workload, snapshot: Snapshot, stable?: string): Revisions | undefined;
  /** Whether the template stands for `revision`. Reads nothing else, so that idle workloads cost no watch. */
  isAt(workload: Workload, revision: string): boolean;
  observe(workload: Workload, context: DriverContext): Observed;
  /** Removes what was made for a workload that no longer exists. */
  sweep?(context: DriverContext): Write[];
  /** The pods of that workload's copies. The engine has to see them go before it unpins, and `retire` removes them. */
  copies?(context: DriverContext): { pods: PodGroup; retire: () => Write[] };
}

/** The same driver, with a change to what it observes. */
export function wrapDriver<Workload extends KubeObject>(
  own: Driver<Workload>,
  change: (observed: Observed, workload: Workload, context: DriverContext) => Observed,
): Driver<Workload> {
  return {
    ...own,
    observe: (workload, context) => change(own.observe(workload, context), workload, context),
  };
}

/** No stable pod is taken away, so only those that are starting have to be ready, as after scaling up. */
export function sideBySide(
  replicas: number,
  stable: PodGroup,
): Pick<TargetState, "stable" | "replacesPods" | "sparesOne" | "stableNeeded"> {
  const coming = stable.problem ? 0 : stable.pods;
  return {
    stable,
    replacesPods: false,
    sparesOne: false,
    stableNeeded: Math.min(Math.max(1, coming), replicas),
  };
}

export type ReleaseGoal = Extract<TargetGoal, { action: "release" }>;

/** A goal under which the workload stays held. */
export type HoldingGoal = Extract<TargetGoal, { action: "release" | "revert" }>;
