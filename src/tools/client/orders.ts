// What a person asks of a release, as the commands to write to it. Pure.

import { openRelease, type Owner, requireReadable } from "../../apis/owners.ts";
import { titleOf } from "../../apis/subject.ts";
import { summarize } from "../../apis/summary.ts";
import { Problem } from "../../core/problem.ts";
import type { Outcome } from "../../engine/progress.ts";
import { isHeldByFailure } from "../../release/phase.ts";
import type { Commands, Release } from "../../release/schema.ts";
import { isOfRelease, stateOf } from "../../release/seen.ts";
import { viewOf } from "../../release/view.ts";

/** What the caller saw. If the release is elsewhere by now, nothing is done. */
export interface Seen {
  step?: number;
  revision?: string;
  /** See `stateOf`. */
  state?: string;
}

export type Order = Seen & { reason?: string } & (
    | { action: "approve" | "abort" | "retry" }
    | { action: "promote"; full?: boolean; skipChecks?: boolean }
    | { action: "jump"; to: number }
  );

export const OVER: Record<Outcome, string> = {
  Promoted: "is past its last step",
  Skipped: "has no steps to take",
  RolledBack: "is being rolled back",
  Aborted: "is aborted: retry it, or undo the change",
  Abandoned: "is letting go of its workload",
  Superseded: "gave way to a newer revision",
};

/** The running release. Throws if there is none, or it is not as the caller saw it. One that `stops` may have moved on. */
export function requireSeen(owner: Owner, { step, revision, state }: Seen, stops = false): Release {
  requireReadable(owner);
  const title = titleOf(owner.ref);
  const release = openRelease(owner);
  if (!release) throw new Problem(`${title} has no release running. ${summarize(owner).message}`);
  const { spec } = release;
  const names = [spec.id, ...spec.targets.flatMap((target) => [target.revision, target.formerName])];
  if (revision !== undefined && !names.includes(revision))
    throw new Problem(`${title} is releasing revision ${spec.targets[0].revision}, not ${revision}`);
  if (step !== undefined && step !== viewOf(release).step)
    throw new Problem(`${title} is at step ${viewOf(release).step}, not ${step}`);
  if (state !== undefined && !(stops ? isOfRelease(state, release) : state === stateOf(release))) {
    const what = isOfRelease(state, release) ? "has changed" : `has begun release ${spec.sequence}`;
    throw new Problem(`${title} ${what} since you looked, so nothing was done. ${summarize(owner).message}`);
  }
  return release;
}

/** Throws a `Problem` if there is nothing for the order to act on. */
export function commandsFor(release: Release, order: Order): Commands {
  const { reason } = order;
  const { step, outcome } = viewOf(release);
  const refusal =
    outcome && !(outcome === "Aborted" && order.action === "retry")
      ? OVER[outcome]
      : objection(release, order);
  if (refusal) throw new Problem(`${titleOf(release.spec.owner)} ${refusal}`);

  switch (order.action) {
    case "approve":
      return { approve: { step, reason } };
    case "jump":
      return { jump: { step, to: order.to, reason } };
    case "promote":
      return {
        ...(order.skipChecks && { override: { step: order.full ? undefined : step, reason } }),
        ...(order.full ? { promote: { reason } } : { approve: { step, reason } }),
      };
    default:
      return { [order.action]: { reason } };
  }
}

function objection(release: Release, order: Order): string | undefined {
  const { spec } = release;
  const { step, inPlaceSince, isAtBreakpoint, isApproved, outcome } = viewOf(release);
  const { length } = spec.plan.steps;
  const already = isApproved ? `has step ${step} approved already` : undefined;
  switch (order.action) {
    case "approve":
      // Or a repeated command would approve a step that nobody has seen.
      return (
        already ??
        (inPlaceSince === undefined && !isAtBreakpoint
          ? `is still putting step ${step} in place: wait for it, or skip the rest of it with promote`
          : undefined)
      );
    case "promote":
      return order.full || order.skipChecks ? undefined : already;
    case "jump":
      if (order.to < 1 || order.to > length) return `has steps 1 to ${length}, and no step ${order.to}`;
      return order.to === step ? `is at step ${step} already` : undefined;
    case "retry":
      return outcome || isHeldByFailure(release) ? undefined : "is not aborted, and no failure holds it";
    case "abort":
      return undefined;
  }
}
