// Most looks change only counts, and most new pods only start the deadline again. While nothing else changes, the
// controller keeps that in memory for a minute before it writes it. A restart loses no evidence: the stored record
// still names the first window that it has not counted, and fewer ready pods than there are.

import { sameJson } from "../../core/values.ts";
import type { Progress } from "../../engine/progress.ts";
import type { GuardContext } from "../context.ts";
import { withoutCount } from "../rules/deadline.ts";
import type { CheckRecord, Guarding } from "../state.ts";

const LONGEST_UNWRITTEN = 60_000;

/** The parts of the guards' record that may wait. */
type Counts = Pick<Guarding, "checks" | "clock">;

export interface Unwritten {
  /** The stored counts that these follow from. */
  base: Counts;
  latest: Counts;
  /** When they came to differ. */
  since: number;
}

/** The controller's memory of one owner's looks. */
export interface LookMemory {
  kept?: Unwritten;
  /** For the passes after this one. */
  keep(unwritten: Unwritten): void;
}

/** The counts after the latest look, written or not. */
export function latestCounts(context: GuardContext): Counts {
  return unwrittenOf(context)?.latest ?? countsOf(context.release.status.guarding);
}

/** What to store of `guarding`, and when the rest is due. */
export function deferLooks(
  guarding: Guarding,
  progress: Progress,
  context: GuardContext,
): { guarding: Guarding; dueAt?: number } {
  const { release, situation, looks } = context;
  const { guarding: stored } = release.status;
  const [base, latest] = [countsOf(stored), countsOf(guarding)];
  if (!looks || !stored || progress.endedAt || sameJson(latest, base)) return { guarding };
  const since = unwrittenOf(context)?.since ?? situation.now;
  const dueAt = since + LONGEST_UNWRITTEN;
  const mayWait =
    situation.now < dueAt &&
    sameJson(progress, release.status.progress) &&
    sameJson(standingOf(guarding), standingOf(stored));
  if (!mayWait) return { guarding };
  looks.keep({ base, latest, since });
  return { guarding: { ...guarding, ...base }, dueAt };
}

/** The record whose words status should quote. They are the stored ones, or the owner would be written at each look. */
export function quoted(record: CheckRecord, stored: CheckRecord[] = []): CheckRecord {
  const gist = gistOf(record);
  return stored.find((each) => each.subject === record.subject && sameJson(gistOf(each), gist)) ?? record;
}

function unwrittenOf({ release, looks }: GuardContext): Unwritten | undefined {
  const kept = looks?.kept;
  return kept && sameJson(kept.base, countsOf(release.status.guarding)) ? kept : undefined;
}

function countsOf(guarding: Guarding | undefined): Counts {
  return { checks: guarding?.checks ?? [], clock: guarding?.clock };
}

/** What a person has to see at once, or a restart must not forget. */
function standingOf({ checks, clock, ...rest }: Guarding): object {
  return { ...rest, checks: checks.map(gistOf), clock: clock && withoutCount(clock) };
}

function gistOf(record: CheckRecord): object {
  const { guard, name, target, attempt, subject, dryRun, owes, verdict, basis, blind, presets } = record;
  return {
    about: { guard, name, target, attempt, subject, dryRun, owes, presets },
    finding: { verdict, basis, blind, isMet: Math.sign(record.streak ?? 0) },
    hasLooked: record.freshUntil !== undefined,
    hasCounted: Boolean(record.canary?.total),
  };
}
