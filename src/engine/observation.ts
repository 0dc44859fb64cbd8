export interface PodGroup {
  /** Pods that exist or are asked for. A terminating pod counts for as long as it may still serve. */
  pods: number;
  ready: number;
  /** Why one of them is not ready, in its own words. */
  problem?: string;
}

export const NO_PODS: PodGroup = Object.freeze({ pods: 0, ready: 0 });

/** One workload, with everything particular to its kind left out. */
export interface TargetState {
  id: string;
  /**
   * What the workload's template is now: the revision under release, the stable one, or another.
   * `"unknown"` until the workload's controller has said, and `"gone"` when there is no such workload any more.
   */
  template: "released" | "stable" | "newer" | "unknown" | "gone";
  /** Why the workload cannot be observed, if so. Its counts then mean nothing. */
  unseen?: string;
  /** Whether the workload is waiting for us. */
  held: boolean;
  replicas: number;
  /** It had no pods when the release began, so there is nothing to release in steps. */
  beganEmpty?: boolean;
  stable: PodGroup;
  updated: PodGroup;
  /** Pods of any other revision, left by an earlier release or an interrupted update. */
  strays: PodGroup;
  /** Strays that cannot be made stable again. In no group. With `goFirst`, new pods take their place before any other. */
  lost?: PodGroup & { goFirst: boolean };
  /** The workload's controller is free to replace every stable pod. */
  stableLeaves?: boolean;
  /** Pods that only going back waits for: those that nothing else can remove, or that a cache may hide. In no group. */
  lingering?: number;
  /** In a plan with a step that runs aside: the pods of the copy of this revision, and of every copy. */
  copies?: { current: PodGroup; all: PodGroup };
  /**
   * What becomes of new pods that Kubernetes adds beyond the step: the driver takes them back, they stay, or the
   * release is aborted: at once, or before they are all, where every added node brings one. Absent where the steps do not go by the user's replicas.
   */
  surplus?: "returns" | "stays" | "aborts" | "abortsLate";
  /** Its controller gives an unapproved revision to the pods that it adds, as after 0 replicas. */
  overrun?: true;
  /** With `surplus`, the most replicas that the release has seen. See `podsFor`. */
  largest?: number;
  /** The new pods are a full set, which could be the stable one of another release as it is. */
  standsAlone?: boolean;
  /** New pods take the place of old ones, rather than run beside them. */
  replacesPods: boolean;
  /** See `podsFor`. */
  sparesOne: boolean;
  /** Ready stable pods that it takes to carry all the traffic again. */
  stableNeeded: number;
}

/** What has yet to happen before the cluster matches the goals, in words. Absent means done. */
export interface Outstanding {
  pin?: string;
  canaryService?: string;
  routes?: string;
  targets: Record<string, string | undefined>;
}

export interface Observation {
  targets: TargetState[];
  /** Whether the canary Service has a ready endpoint. */
  canaryServes: boolean;
  /** Whether the routes need more than the canary Service, such as a subset or a copy of its policies. */
  hasCompanions?: boolean;
  /** Whether Services that no route splits are pinned with the stable one. */
  hasOtherServices?: boolean;
  /** Why the stable pods cannot serve beside the new ones at all. It aborts the release. */
  breakage?: string;
  /** Why the plan cannot be carried out as things stand, such as a route that does not exist. */
  obstacle?: string;
}
