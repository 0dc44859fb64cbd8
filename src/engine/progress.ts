import type { Signed } from "../core/signature.ts";
import type { Split } from "../core/split.ts";
import type { Amount } from "./amounts.ts";
import type { EndedSteps } from "./ended-steps.ts";
import type { Size } from "./sizes.ts";

export type Outcome =
  /** The steps are over, and the revision stays. `Progress.left` says how each ended. */
  | "Promoted"
  /** There were no pods to release. */
  | "Skipped"
  /** The user put the stable template back. */
  | "RolledBack"
  /** The revision is rejected. Its pods and traffic go, and the workloads stay held. */
  | "Aborted"
  /** The release was told to let go, or lost its workload. */
  | "Abandoned"
  /** A newer revision came. Its release takes over whatever this one held. */
  | "Superseded";

/** Whether the stable revision is to have all pods and traffic again. */
export function isTakenBack(outcome: Outcome | undefined): boolean {
  return outcome === "RolledBack" || outcome === "Aborted";
}

/** A network change, recorded before it is written, so that a crash can neither lose it nor cut its wait. */
export interface Intent<T> {
  value?: T;
  /** When the change was first seen in place. The grace period runs from here. */
  since?: number;
}

export interface Network {
  /** Whether the stable Service selects only the stable revision. */
  pin: Intent<true>;
  /** An inherited canary Service still selects the pods of the release before. */
  canaryService?: "own" | "inherited";
  /** No value: the routes are as the user wrote them. */
  routes: Intent<Split>;
}

/** All that a release remembers. Times are milliseconds since the epoch. */
export interface Progress extends Network {
  /** The pin leaves out the Services that no route splits. See `sharesByCount`. */
  byCount?: true;
  /** Requests fail, and people have been told. See `isDegraded`. */
  degraded?: true;
  step: number;
  /** What each target has been allowed so far. It trails the step while the network is prepared. */
  granted: Record<string, Amount>;
  sizes?: Record<string, Size>;
  /** The revision that this release interrupted was rejected, or got pods by scaling, so none of those stays. */
  purges?: true;
  /** When the routes' companions, which come with the canary Service, were first seen in place. */
  companionsSince?: number;
  /** The last step whose breakpoint was passed. */
  admitted?: number;
  /** The step has been let in, and its moves may be made. */
  entered?: true;
  /** When the step was first in place, which starts its pause. */
  reachedAt?: number;
  /** The step is approved, and ends as soon as neither the plan nor a guard holds it. */
  approved?: true;
  /** Where an approved step leads, if not to the next. Past the last step is the end. */
  next?: number;
  /** Who approved the step, or chose where it leads. */
  approvedBy?: Signed;
  /** A person has overridden the guards: until this step is left, or for all steps up to a jump back. */
  overridden?: number | "all";
  overriddenBy?: Signed;
  /** The first step that began on an override. Its pods stay, even if it is done again and passes. */
  forced?: Signed & { step: number };
  /** How the steps behind it were left, in order. A release that was taken over lacks the first ones. */
  left?: EndedSteps[];
  /** How often a person has asked for a fresh start of what the guards have found. */
  retries?: number;
  /** Why the revision is rejected. It stays so after a rollback, and only a retry takes it away. */
  rejection?: string;
  /** Set once the steps are over, while handing back may still be under way. */
  outcome?: Outcome;
  /** The new pods that each target had then. */
  released?: Record<string, { pods: number; ready: number }>;
  /** It was promoted while a newer revision waited. See `succession.ts`. */
  handsOn?: true;
  /** What the workloads have been told since: to run by themselves again, and then to drop what is ours. */
  handBack?: "resume" | "clear";
  endedAt?: number;
}

export function isOverridden({ overridden, step }: Progress): boolean {
  return overridden === "all" || overridden === step;
}

/** The start of a release. It takes over the network from a `previous` one that did not hand back. */
export function firstProgress(
  previous?: Network & Pick<Progress, "byCount" | "sizes" | "purges" | "outcome">,
): Progress {
  const wasResized = Object.values(previous?.sizes ?? {}).some(
    ({ smallest, largest }) => smallest !== largest,
  );
  const purges = previous?.outcome ? previous.outcome === "Aborted" : wasResized || previous?.purges;
  return {
    step: 1,
    granted: {},
    ...(purges && { purges }),
    pin: previous?.pin ?? { since: 0 },
    ...(previous?.byCount && { byCount: true }),
    routes: previous?.routes ?? { since: 0 },
    canaryService: previous?.canaryService && "inherited",
  };
}
