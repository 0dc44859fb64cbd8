// Checks that a command can act on the release, and that this is the one its caller saw. Pure.

import { openRelease, type Owner, requireReadable } from "../../apis/owners.ts";
import { titleOf } from "../../apis/subject.ts";
import { summarize } from "../../apis/summary.ts";
import { durationText } from "../../core/duration.ts";
import { Problem } from "../../core/problem.ts";
import type { Commands } from "../../release/commands.ts";
import { isHeldByFailure } from "../../release/phase.ts";
import type { Release } from "../../release/schema.ts";
import { isOfRelease, stateOf } from "../../release/seen.ts";
import { viewOf } from "../../release/view.ts";
import { OVER, type Position, type Seen, USER_COMMANDS, type UserCommand } from "./commands.ts";

/**
 * The running release. Throws if there is none, or if it is not as the caller saw it. For a command that `stops` it,
 * any state of the same release will do.
 */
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

/** For a command that needs no running release, unless the caller names what they saw of one. */
export function requireStated(owner: Owner, seen: Seen, stops = false): void {
  if ((seen.step ?? seen.revision ?? seen.state) !== undefined) requireSeen(owner, seen, stops);
}

/** What to write to the Release. Throws a `Problem` if there is nothing for the command to act on. */
export function commandsFor(release: Release, command: UserCommand): Commands {
  const { recorded } = USER_COMMANDS[command.action];
  const at = positionOf(release);
  const outcome = at.outcome === "Aborted" && recorded?.followsAbort ? undefined : at.outcome;
  const refusal = outcome ? OVER[outcome] : recorded?.objection?.(at, command);
  if (refusal) throw new Problem(`${titleOf(release.spec.owner)} ${refusal}`);
  const written = Object.entries(recorded?.write(at, command) ?? {});
  return Object.fromEntries(written.map(([name, fields]) => [name, { ...fields, reason: command.reason }]));
}

/** Without `now`, it does not say how much of a pause is left. */
export function positionOf(release: Release, now?: number): Position {
  const { plan, targets, policy } = release.spec;
  const view = viewOf(release);
  const left = view.approvedFrom !== undefined && now !== undefined ? view.approvedFrom - now : 0;
  return {
    ...view,
    problem: policy?.problem,
    pauseLeft: left > 0 ? durationText(left) : undefined,
    steps: plan.steps.length,
    revision: targets[0].revision,
    isPaused: plan.paused,
    isHeldByFailure: isHeldByFailure(release),
    failure: release.status.guarding?.failure?.cause,
  };
}
