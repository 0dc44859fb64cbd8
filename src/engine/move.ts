import { mayHavePods, NO_PODS, type TargetState } from "./observation.ts";
import type { Change } from "./progress.ts";
import { graceEnd, type RuleContext } from "./situation.ts";

/** Which rule a release is waiting at. Adapters derive the states of their APIs from it. */
export type WaitStage =
  | "takeBack"
  | "check"
  | "cutOver"
  | "pin"
  | "resume"
  | "restoreRoutes"
  | "dropCanaryService"
  | "pods"
  | "route"
  | "clear"
  | "pause"
  | "guard"
  | "aborted"
  | "frozen";

export interface Wait {
  stage: WaitStage;
  /** What the release is waiting for, as the end of a sentence. */
  reason: string;
  /** Set when time alone will end the wait. */
  until?: number;
  /** The reason already says how many stable pods are ready. */
  countsStablePods?: true;
}

/** Either a change to what the release intends, or the thing it has to wait for first. */
export type Move = { change: Change } | { wait: Wait };

export function waitFor(stage: WaitStage, reason: string, until?: number): Move {
  return { wait: { stage, reason, until } };
}

/** Waits until the last change to `part` is written, and proxies have had their grace period to follow. */
export function settle(context: RuleContext, part: "pin" | "routes", stage: WaitStage): Move | undefined {
  const outstanding = context.outstanding[part];
  if (outstanding) return waitFor(stage, outstanding);
  const until = graceEnd(context, part);
  if (context.now >= until) return undefined;
  const changed = part === "pin" ? "the stable Service" : "the routes";
  return waitFor(stage, `waiting out the grace period after a change to ${changed}`, until);
}

/**
 * No dropped request: a stable Service that is being made again gets no requests back until it is there. A release that
 * lets go does not wait, since the Service may have been deleted with its owner.
 */
export function awaitService(context: RuleContext, stage: WaitStage): Move | undefined {
  const { missingService, progress, abandoned } = context;
  if (!missingService || !progress.routes.value?.weight || abandoned) return undefined;
  return waitFor(stage, `${missingService}, so it cannot take the traffic back: create it again`);
}

export function withCause(reason: string, cause: string | undefined): string {
  return cause ? `${reason}: ${cause}` : reason;
}

/** Names the target only where there are several. */
export function about({ targets }: RuleContext, id: string, reason: string, cause?: string): string {
  return withCause(targets.length > 1 ? `${id}: ${reason}` : reason, cause);
}

/** Waits until the drivers have met the goals of `targets`. */
export function awaitTargets(
  context: RuleContext,
  stage: WaitStage,
  targets = context.targets,
): Move | undefined {
  for (const { id } of targets) {
    const reason = context.outstanding.targets[id];
    if (reason) return waitFor(stage, about(context, id, reason));
  }
  return undefined;
}

/**
 * Whether no stable pod is ready while others may be serving. That includes a new pod that does not show as ready yet,
 * and one that may have taken a stable pod's place unseen.
 */
export function servesWithoutStable(target: TargetState): boolean {
  const { stable, updated, stuckStrays = NO_PODS, replacesPods, replicas } = target;
  const mayBeReplaced = replacesPods && replicas > 0 && mayHavePods(updated);
  return stable.ready === 0 && (mayBeReplaced || updated.pods + stuckStrays.ready > 0);
}

export function awaitStable(context: RuleContext, stage: WaitStage): Move | undefined {
  const target = context.targets.find(servesWithoutStable);
  return (
    target &&
    waitFor(stage, about(context, target.id, "waiting for a ready stable pod", target.stable.problem))
  );
}
