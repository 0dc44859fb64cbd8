// The pause of a release under a policy. A policy is shared and has no `paused` field, so the pause is a command, and
// lasts no longer than its Release.

import type { Context, Directions } from "./lifecycle/adapter.ts";
import type { Pass } from "./pass.ts";
import type { Release } from "./schema.ts";
import { isOfRelease, stateOf } from "./seen.ts";
import { hasEarlierTemplate } from "./waiver.ts";

/** The written command that takes effect, if any. Of the two together, the pause does. */
export function heededPause(release: Release): "pause" | "resume" | undefined {
  const { policy, plan, commands: { pause, resume } = {} } = release.spec;
  if (!policy || release.status.progress.outcome) return undefined;
  if (pause && (pause.state === undefined || isOfRelease(pause.state, release)))
    return plan.paused ? undefined : "pause";
  const resumes = resume && plan.paused && (resume.state ?? stateOf(release)) === stateOf(release);
  return resumes ? "resume" : undefined;
}

/** The owner's directions, with the pause that the commands have left in force. */
export function withPause(directions: Directions, release: Release, context: Context): Directions {
  const { plan, commands } = release.spec;
  if (!plan.paused && !commands?.pause) return directions;
  const paused = !directions.abandoned && staysPaused(release, context);
  // A pass that cannot see its workload keeps the stored plan, and must not lose the command.
  const amend = (pass: Pass): Pass => {
    const { spec } = pass.release;
    const next = { ...pass, release: { ...pass.release, spec: { ...spec, plan: { ...spec.plan, paused } } } };
    return directions.amend?.(next) ?? next;
  };
  return { ...directions, plan: { ...(directions.plan ?? plan), paused }, amend };
}

/** A newer template waits for the resume. One that was stable does not, since going back waits for nobody. */
function staysPaused(release: Release, context: Context): boolean {
  const { spec, status } = release;
  const heeded = heededPause(release);
  if (!(heeded ? heeded === "pause" : spec.plan.paused) || status.progress.outcome) return false;
  return !hasEarlierTemplate(release, context);
}
