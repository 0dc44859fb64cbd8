// The clock of the progress deadline.

import { z } from "zod";
import { instant } from "../../core/crd.ts";
import type { Wait, WaitStage } from "../../engine/move.ts";
import type { TargetState } from "../../engine/observation.ts";

/** Once a step has stayed in place this long, its earlier time without progress is forgotten. */
const STEADY_MS = 60_000;

/** The clock stands still while the release waits for a pause, a guard or a person. */
const AT_REST: WaitStage[] = ["pause", "guard", "aborted"];

export const clockSchema = z.object({
  best: z.int().describe("The most that the step has had of ready new pods, less the stray ones."),
  stages: z.array(z.string() as z.ZodType<WaitStage>).describe("What the step has got to wait for so far."),
  spent: z.number().describe("Milliseconds without progress, before `since`."),
  since: instant.describe("When the clock was last started or stopped."),
  running: z.boolean(),
});

type Clock = z.infer<typeof clockSchema>;

interface Reading {
  /** Undefined while the clock must stand still. */
  wait?: Wait;
  targets: TargetState[];
  now: number;
}

/**
 * The deadline starts again whenever the step makes progress: more ready pods than it has ever had, or a stage that is
 * new to it. A pod that is ready, unready and ready again is no progress. Time alone changes nothing that is stored.
 */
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

/** What stays the same when one more pod gets ready. */
export function withoutCount({ stages, spent, since, running }: Clock): Partial<Clock> {
  return running && spent === 0 ? { stages, running } : { stages, spent, since, running };
}

/** When a deadline of this length passes, if nothing changes. */
export function dueAt(clock: Clock | undefined, deadline: number): number | undefined {
  return clock?.running ? clock.since + deadline - clock.spent : undefined;
}

function stalledFor({ spent, since }: Clock, now: number): number {
  return spent + now - since;
}
