// What the engine sees of the cluster: counts of pods, and a few facts about the network. It knows no Kubernetes kind.

export interface PodGroup {
  /** Pods that exist or are asked for. A terminating pod counts for as long as it may still serve. */
  pods: number;
  ready: number;
  /** Why one of them is not ready, such as `CrashLoopBackOff`. */
  problem?: string;
  /** For each pod that is not ready, since when. It is 0 for one that crash-loops. */
  unreadySince?: number[];
  /** Why a count of 0 cannot be trusted yet, such as a cache that may be behind. */
  unconfirmed?: string;
}

export const NO_PODS: PodGroup = Object.freeze({ pods: 0, ready: 0 });

export function mayHavePods({ pods, unconfirmed }: PodGroup = NO_PODS): boolean {
  return pods > 0 || unconfirmed !== undefined;
}

/** One workload, as its driver reports it. */
export interface TargetState extends Pods, Replacement, Scaling {
  id: string;
  /**
   * Which revision the workload's template is now. It is `"unknown"` until the workload's controller has seen the
   * last write, and `"gone"` once the workload is deleted.
   */
  template: "released" | "stable" | "newer" | "unknown" | "gone";
  /** Why the workload cannot be read, as when its cluster is unreachable. Its counts then mean nothing. */
  unseen?: string;
  /** Whether the workload is held for this release. */
  held: boolean;
}

/** The workload's pods, by revision. No pod is in two of the first four groups. */
interface Pods {
  stable: PodGroup;
  updated: PodGroup;
  /** Pods of any other revision, which the driver can replace with stable ones. */
  strays: PodGroup;
  /**
   * Strays that only a rollback can replace with stable pods: a DaemonSet gives every pod that it makes the template.
   * With `goFirst`, the driver can at least give their places to new pods before it takes any stable one.
   */
  stuckStrays?: PodGroup & { goFirst: boolean };
  /** In a plan with a step `inCopy`: the pods of this revision's canary copy, and of all copies. */
  copies?: { current: PodGroup; all: PodGroup };
}

/** How new pods take over from stable ones. */
interface Replacement {
  /** Each new pod takes the place of a stable one. Otherwise they run side by side. */
  replacesPods: boolean;
  /** A percentage under 100 always leaves a stable pod. See `podsFor`. */
  sparesOne: boolean;
  /** How many ready stable pods it takes to carry all the traffic again. */
  stableNeeded: number;
  /** The workload's controller has already been allowed to replace the last stable pod. */
  stableLeaves?: boolean;
  /** The driver can remove all strays, for new pods if need be, while stable pods fail. */
  straysGoFirst?: boolean;
  /** The new pods are a full set, so they could be the stable pods of the next release as they are. */
  standsAlone?: boolean;
}

/** The workload's size, and what Kubernetes does when that changes. */
interface Scaling {
  replicas: number;
  /** It had no pods when the release began, so there is nothing to release in steps. */
  beganEmpty?: boolean;
  /** Its newer template came after the release had let go, and so will roll out once the release has ended. */
  wayOut?: boolean;
  /**
   * Kubernetes may give the new template to pods that scaling adds. This says what becomes of those beyond the step.
   * It is absent where the release sets the size itself.
   */
  surplus?: /** The driver replaces them with stable pods. */
    | "returns"
    /** Nothing can take them back. */
    | "stays"
    /** Only the stable template can take them back, so the release is aborted. */
    | "aborts"
    /** As in a DaemonSet, where every added node brings one. The release is aborted once no stable pod is left. */
    | "abortsLate";
  /** Right now, every added pod would get an unapproved revision, as in a StatefulSet that has been at 0 replicas. */
  overrun?: true;
  /** With `surplus`, the most replicas that the release has seen. See `podsFor`. */
  largest?: number;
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
  /** Whether the routes need more than the canary Service, such as a subset in a DestinationRule. */
  hasCompanions?: boolean;
  /** Whether Services that no route splits are pinned with the stable one. */
  hasOtherServices?: boolean;
  /** Whether the Services are there, and none has a pin. */
  isUnpinned?: boolean;
  /** Why no request can reach the stable pods, if their Service is gone. */
  missingService?: string;
  /** Why the stable pods cannot serve beside the new ones at all. It aborts the release. */
  breakage?: string;
  /** Why the plan cannot be carried out as things stand, such as a route that does not exist. */
  obstacle?: string;
}
