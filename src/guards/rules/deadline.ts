// The clock of the progress deadline.

import type { WaitStage, Wait } from "../../engine/move.ts";
import type { TargetState } from "../../engine/observation.ts";

/** A step that has stayed in place this long starts with a clean slate. Pods that flap do not get that far. */
const STEADY_MS = 60_000;

/** The release itself, a guard or a person is what it waits for. */
const AT_REST: WaitStage[] = ["pause", "guard", "aborted"];

export interface Clock {
  /** The most that the step has had of ready new pods, less the pods of other revisions that must go. */
  best: number;
  /** The stages that the step has got to. */
  stages: WaitStage[];
  /** Milliseconds without progress, before `since`. */
  spent: number;
  /** When the clock was last started or stopped. */
  since: number;
  running: boolean;
}

export interface Reading {
  /** Undefined while the clock must stand still. */
  wait?: Wait;
  targets: TargetState[];
  now: number;
}

/** Only a new best sets the clock back, so pods that come and go run it down too. It changes only on events. */
export function tick(clock: Clock | undefined, { wait, targets, now }: Reading): Clock | undefined {
  const running = wait !== undefined && wait.until === undefined && !AT_REST.includes(wait.stage);
  if (!running)
    return clock?.running ? { ...clock, spent: stalledFor(clock, now), since: now, running } : clock;

  const score = targets.reduce((sum, { updated, strays }) => sum + updated.ready - strays.pods, 0);
  const fresh = { best: score, stages: [wait.stage], spent: 0, since: now, running };
  if (!clock || (!clock.running && now - clock.since >= STEADY_MS)) return fresh;
  if ((targets.length > 0 && score > clock.best) || !clock.stages.includes(wait.stage)) {
    return {
      ...fresh,
      best: Math.max(score, clock.best),
      stages: [...new Set([...clock.stages, wait.stage])],
    };
  }
  return clock.running ? clock : { ...clock, since: now, running };
}

/** When a deadline of this length passes, if nothing changes. */
export function dueAt(clock: Clock | undefined, deadline: number): number | undefined {
  return clock?.running ? clock.since + deadline - clock.spent : undefined;
}

function stalledFor({ spent, since }: Clock, now: number): number {
  return spent + now - since;
}
