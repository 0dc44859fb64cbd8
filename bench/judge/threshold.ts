// A fixed threshold as Argo Rollouts and Flagger apply one: at each interval the canary's error rate is
// held against a constant, and a number of misses aborts the release. It gets exact counts.

import { type Ending, HISTORY, SCRAPE_MS, type Step, STEP_LENGTH } from "./traffic.ts";

export interface Setting {
  threshold: number;
  intervalMinutes: number;
  /** Looks at each step. */
  looks: number;
  /** Misses, over the whole release, that abort it. */
  misses: number;
}

const SCRAPES_A_MINUTE = 60_000 / SCRAPE_MS;

/** Thresholds from 0.5% to 20%, and every pace that fits the judge's own time for a step. */
export const SETTINGS: Setting[] = Array.from({ length: 76 }, (_, index) => 0.005 * 1.05 ** index).flatMap(
  (threshold) =>
    [0.5, 1, 2, 5].flatMap((intervalMinutes) =>
      [1, 2, 3, 6, 15, 30]
        .filter((looks) => looks * intervalMinutes * SCRAPES_A_MINUTE <= STEP_LENGTH)
        .flatMap((looks) =>
          [1, 2, 3, 5, 10, 20]
            .filter((misses) => misses <= 3 * looks)
            .map((misses) => ({ threshold, intervalMinutes, looks, misses })),
        ),
    ),
);

/** For each step, the canary's requests and errors up to each scrape. */
export type Totals = { total: number[]; events: number[] }[];

export function totalsOf(steps: Step[]): Totals {
  return steps.map(({ canary }) => {
    const running = (name: "total" | "events"): number[] => {
      const sums = [0];
      for (let index = 0; index < STEP_LENGTH; index++) {
        sums.push(canary.reduce((sum, pod) => sum + (pod[HISTORY + index]?.[name] ?? 0), sums[index] ?? 0));
      }
      return sums;
    };
    return { total: running("total"), events: running("events") };
  });
}

export function thresholdRelease(steps: Totals, setting: Setting): Ending {
  const width = setting.intervalMinutes * SCRAPES_A_MINUTE;
  const between = (sums: number[], look: number): number =>
    (sums[(look + 1) * width] ?? 0) - (sums[look * width] ?? 0);
  let requests = 0;
  let misses = 0;
  for (const { total, events } of steps) {
    for (let look = 0; look < setting.looks; look++) {
      requests += between(total, look);
      if (between(events, look) > setting.threshold * between(total, look)) misses++;
      if (misses === setting.misses) return { outcome: "aborted", requests };
    }
  }
  return { outcome: "promoted", requests };
}
