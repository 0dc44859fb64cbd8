// Release windows and freezes.

import { Cron } from "croner";
import { millisecondsIn } from "../../core/duration.ts";
import { LIMITS, overLimit } from "../../core/limits.ts";
import { millisecondsOf, timestampOf } from "../../core/time.ts";
import type { Blocker } from "../../engine/step-guard.ts";
import type { Period, Schedule } from "../schema/guard.ts";

const CRON = { mode: "5-part" } as const;
/** A cron such as `0 0 30 2 *` never fires, and the library searches up to the year 3000. Its last 40 years tell enough. */
const LAST_YEARS = "2959-01-01T00:00:00Z";
const MOST_REMEMBERED = 1000;

/** A cache of each cron's next start. Finding one is slow, and every pass asks again. */
const starts = new Map<string, { after: number; start: number }>();

/** Why the schedule lets no release advance now. */
export function whyClosed(
  { timeZone = "UTC", windows = [], freezes = [] }: Schedule,
  now: number,
): Blocker | undefined {
  for (const freeze of freezes) {
    const span = spanOf(freeze, timeZone, now);
    if (!span || span.start > now) continue;
    const why = freeze.reason ? ` (${freeze.reason})` : "";
    return { reason: `releases are frozen until ${timestampOf(span.end)}${why}`, until: span.end };
  }
  if (windows.length === 0) return undefined;
  const opens = Math.min(...windows.flatMap((window) => spanOf(window, timeZone, now)?.start ?? []));
  if (opens <= now) return undefined;
  if (!Number.isFinite(opens)) return { reason: "no release window is left" };
  return { reason: `waiting for the release window that opens at ${timestampOf(opens)}`, until: opens };
}

/** The first occurrence of a period that is not over. */
function spanOf(period: Period, timezone: string, now: number): { start: number; end: number } | undefined {
  const { cron, duration = "0s", from = "", to = "" } = period;
  if (cron === undefined) {
    return millisecondsOf(to) > now ? { start: millisecondsOf(from), end: millisecondsOf(to) } : undefined;
  }
  const length = millisecondsIn(duration);
  const start = nextStart({ cron, timezone, length }, now - length);
  return Number.isFinite(start) ? { start, end: start + length } : undefined;
}

/** Infinity for a cron that never fires. */
function nextStart(period: { cron: string; timezone: string; length: number }, after: number): number {
  const key = JSON.stringify(period);
  const known = starts.get(key);
  if (known && known.after <= after && after < known.start) return known.start;
  const { cron, timezone } = period;
  const firesEver = known ? Number.isFinite(known.start) : new Cron(cron, CRON).nextRun(LAST_YEARS) !== null;
  const next = firesEver ? new Cron(cron, { ...CRON, timezone }).nextRun(timestampOf(after)) : undefined;
  const start = next?.getTime() ?? Number.POSITIVE_INFINITY;
  if (starts.size >= MOST_REMEMBERED) starts.clear();
  starts.set(key, { after, start });
  return start;
}

export function cronFault(cron: string): string | undefined {
  if (cron.length > LIMITS.cron.most) return overLimit(LIMITS.cron, cron.length);
  // The library would read this as one date.
  if (cron.includes(":")) return "a time of day has no colon here";
  const verdict = Cron.validate(cron, CRON);
  return verdict.valid ? undefined : verdict.message.replace(/^CronPattern: /, "");
}

export function isTimeZone(timezone: string): boolean {
  return timezone !== "" && Cron.validate("* * * * *", { timezone }).valid;
}
