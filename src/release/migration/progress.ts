import { type EndedSteps, type Grounds, withEnded } from "../../engine/ended-steps.ts";
import type { LogEntry, Release } from "../schema.ts";

export function migrateProgress(draft: Release, stored: Release): void {
  const { progress } = draft.status;
  const left = [...earlyShortcuts(stored), ...(progress.left ?? [])];
  progress.left = left.length > 0 ? left : undefined;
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
