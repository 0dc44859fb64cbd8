import type { Signed } from "../../core/signature.ts";
import { type EndedSteps, type Grounds, withEnded } from "../../engine/ended-steps.ts";
import { MOVING, type Progress, WAITING } from "../../engine/progress.ts";
import type { LogEntry, Release } from "../schema.ts";

interface ProgressV1 {
  entered?: true;
  reachedAt?: number;
  approved?: true;
  approvedBy?: Signed;
  next?: number;
  overridden?: number | "all";
  overriddenBy?: Signed;
  purges?: true;
}

export function migrateProgress(draft: Release, stored: Release): void {
  const progress: Progress & ProgressV1 = draft.status.progress;
  const { entered, reachedAt, approved, approvedBy, next, overridden, overriddenBy, purges, ...unchanged } =
    progress;
  const left = [...earlyShortcuts(stored), ...(progress.left ?? [])];
  const notInPlace = entered ? MOVING : WAITING;
  draft.status.progress = {
    ...unchanged,
    // A step that was taken over from Kruise Rollouts was in place without having been entered.
    stepState: reachedAt === undefined ? notInPlace : { type: "InPlace", since: reachedAt },
    approval: approved && { ...approvedBy, next },
    override:
      overridden === undefined
        ? undefined
        : { ...overriddenBy, step: overridden === "all" ? undefined : overridden },
    replacesStrays: purges,
    left: left.length > 0 ? left : undefined,
  };
}

/** Format 1 did not always record how a step ended. The log and the guards still tell of those that did not pass. */
function earlyShortcuts({ spec, status: { progress, log = [], guarding } }: Release): EndedSteps[] {
  const firstOpen = progress.outcome === "Promoted" ? spec.plan.steps.length + 1 : progress.step;
  const acts = log.filter((entry) => !entry.void);
  const waiver = guarding?.guards.find((guard) => guard.waiver)?.waiver;
  let ended: EndedSteps[] = [];
  for (let step = 1; step < (progress.left?.[0]?.from ?? firstOpen); step++) {
    const grounds = commandedAt(step, acts) ?? (waiver ? { how: "waived", reason: waiver } : undefined);
    if (grounds) ended = withEnded(ended, { ...grounds, from: step, to: step });
  }
  return ended;
}

/** The log does not say where a jump led, so the steps count as skipped up to the next one that it names. */
function commandedAt(step: number, acts: LogEntry[]): Grounds | undefined {
  const override = acts.findLast((act) => act.command === "override" && act.step === step);
  if (override) return { how: "overridden", by: override.by, reason: override.reason };
  const skip = acts.findLast((act) => ["promote", "jump"].includes(act.command) && act.step <= step);
  const wasVisited =
    skip && acts.slice(acts.indexOf(skip)).some((act) => act.step > skip.step && act.step <= step);
  return skip && !wasVisited ? { how: "skipped", by: skip.by, reason: skip.reason } : undefined;
}
