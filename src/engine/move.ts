import type { Change } from "./progress.ts";
import { graceEnd, type RuleContext } from "./situation.ts";

/** The part of the order of moves that a release is at. Front ends name their states after it. */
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

export function withCause(reason: string, cause: string | undefined): string {
  return cause ? `${reason}: ${cause}` : reason;
}

/** Names the target only where there are several. */
export function about({ targets }: RuleContext, id: string, reason: string): string {
  return targets.length > 1 ? `${id}: ${reason}` : reason;
}
