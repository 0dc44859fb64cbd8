import type { Signed } from "../core/signature.ts";
import type { Split } from "../core/split.ts";
import { sameJson } from "../core/values.ts";
import type { Amount } from "./amounts.ts";

/** What a release is meant to do. Every API is translated into this. */
export interface Plan {
  steps: Step[];
  /** No step begins or ends. The pods that were already granted stay. */
  paused: boolean;
  /** Absent when the release steers no traffic. */
  traffic?: {
    /** How long a proxy may take to follow a change. */
    graceSeconds: number;
    /** False when the routes tell the versions apart themselves, with no canary Service and no pin. */
    services: boolean;
    /** There are no routes, and the Services' selectors make the split. */
    bySelectors?: true;
  };
  endings: Endings;
}

export interface Step {
  /** How many new pods each target has by the end of the step. A target that is left out keeps what it has. */
  pods: Record<string, Amount>;
  /** The new pods run in canary copies of the workloads, which go before the next step. */
  inCopy?: boolean;
  /** By target. Without an entry, all its new pods may start at once, and the step waits until all are ready. */
  readiness?: Record<string, Readiness>;
  /** Without one, traffic follows the pod counts. */
  split?: Split;
  /** The step waits for approval before it begins. */
  breakpoint?: boolean;
  /** Seconds to wait once the step is in place. Without them, the step waits for approval. */
  pauseSeconds?: number;
}

/** How a step treats the new pods of one target that are not ready. */
export interface Readiness {
  /** How many may be starting at a time. A percentage is of the replicas. */
  window?: Amount;
  /** How many may still be unready when the step counts as in place. A percentage is of the new pods. */
  tolerance?: Amount;
  /** The step does not wait for this target at all. */
  ignored?: true;
}

/** What happens at each way out of the steps. An abort is the same in every plan. */
export interface Endings {
  promotion: {
    /** The split to set before the stable pods go. Blue-green sends all traffic to the new pods first. */
    split?: Split;
    /** The targets that stay where the steps left them. The others roll out in full. */
    held?: string[];
  };
  /** The user puts the stable template back. `inSteps` makes that a release of its own, with the same steps. */
  rollback: "atOnce" | "inSteps";
  /** The user applies a third template. It `waits` for a rollback only once this release has new pods. */
  newerRevision: "supersedes" | "waits";
  /** The owner goes away. Either the workloads roll out by themselves, or they stay held as they are. */
  letGo: "resumes" | "holds";
}

export const USUAL_ENDINGS: Endings = {
  promotion: {},
  rollback: "atOnce",
  newerRevision: "supersedes",
  letGo: "resumes",
};

export function withEndings(plan: Plan, endings: Partial<Endings>): Plan {
  return { ...plan, endings: { ...plan.endings, ...endings } };
}

/** The `readiness` of a step that has one target. */
export function tolerating(id: string, tolerance: Amount | undefined): Step["readiness"] {
  return tolerance === undefined ? undefined : { [id]: { tolerance } };
}

/** Whether two steps give out the same pods and traffic. Their waits may differ. */
export function asksTheSame(a: Step | undefined, b: Step | undefined): boolean {
  return sameJson(a?.pods, b?.pods) && sameJson(a?.split, b?.split);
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
