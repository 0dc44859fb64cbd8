import type { Signed } from "../core/signature.ts";
import type { Split } from "../core/split.ts";
import type { Amount } from "./amounts.ts";

export interface Step {
  /** How many pods each target has released by the end of the step. A target left out keeps what it has. */
  pods: Record<string, Amount>;
  /** Without one, traffic follows the pod counts. */
  split?: Split;
  /** Seconds to wait once the step is in place. Without them, the step waits for approval. */
  pauseSeconds?: number;
  /** The step waits for approval before it begins, too. */
  breakpoint?: boolean;
  /** The step's pods run in copies of the workloads, which go before the next step. */
  aside?: boolean;
  /** By target: the most pods released beyond those that are ready. A percentage is of the replicas. */
  windows?: Record<string, Amount>;
  /** The targets whose pods it does not wait for. */
  excused?: string[];
  /** By target, in place of the plan's tolerance. */
  tolerances?: Record<string, Amount>;
}

/** What a release is meant to do. Every API is translated into this. */
export interface Plan {
  steps: Step[];
  /** No step begins or ends. What was already granted is kept in place. */
  paused: boolean;
  /** Unready new pods that a step puts up with. A percentage is of the new pods. */
  tolerance?: Amount;
  /** Absent when the release steers no traffic. */
  traffic?: {
    /** How long a proxy may take to follow a change. */
    graceSeconds: number;
    /** False when the routes tell the versions apart themselves, with no canary Service and no pin. */
    services: boolean;
    /** There are no routes, and the Services' selectors make the split. */
    bySelectors?: true;
  };
  /** Send all traffic to the new pods before the old ones go. */
  cutOver?: boolean;
  /** Wait for the person to go back, rather than start over, when a newer revision arrives. */
  refusesNewerRevision?: boolean;
  /** An edit of the steps never moves the release to another one, which may not be allowed yet. */
  keepsStep?: boolean;
  /** Treat a rollback as a release of the stable revision, with the same steps. */
  rollsBackInSteps?: boolean;
  /** When abandoned, leave the workloads where they are, rather than let them finish. */
  keepsHold?: boolean;
  /** The targets that stay where the steps leave them, rather than finish. */
  stopsShort?: string[];
}

/** A person's decision. Steps are numbered from 1. */
export type Command = Signed &
  /** Ends `step`, and nothing else: an approval that comes late is void. */
  (
    | { type: "approve"; step: number }
    | { type: "jump"; step: number }
    /** Skips the steps that are left. */
    | { type: "promote" }
    /** Lets `step` past its guards or, without one, all that are left. */
    | { type: "override"; step?: number }
    | { type: "abort"; cause: string }
    /** Starts an aborted release again, or clears the failure that holds a step. */
    | { type: "retry" }
  );
