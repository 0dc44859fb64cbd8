import { median } from "../report.ts";
import { judgeRelease } from "./sluice.ts";
import { type Setting, SETTINGS, thresholdRelease, totalsOf } from "./threshold.ts";
import { type Conditions, type Ending, releaseOf, type Step } from "./traffic.ts";

const EVERYTHING = { bursts: true, drift: true, resets: true };

export const SCENARIOS = {
  Steady: { perSecond: 1000 },
  Bursts: { perSecond: 1000, bursts: true },
  Drift: { perSecond: 1000, drift: true },
  Resets: { perSecond: 1000, resets: true },
  "All three": { perSecond: 1000, ...EVERYTHING },
  "All three, 200/s": { perSecond: 200, ...EVERYTHING },
  "All three, 50/s": { perSecond: 50, ...EVERYTHING },
} satisfies Record<string, Conditions>;

/** Shares of the releases, and the median of the canary's requests until they ended. */
export type Summary = Record<Ending["outcome"], number> & { requests: number };

/** Of good releases, and of those with doubled errors. */
export interface Sides<T> {
  good: T;
  bad: T;
}

const mapSides = <A, B>({ good, bad }: Sides<A>, change: (side: A) => B): Sides<B> => ({
  good: change(good),
  bad: change(bad),
});

export function releasesOf(conditions: Conditions, runs: number, seed: number): Sides<Step[][]> {
  return mapSides({ good: 1, bad: 2 }, (factor) =>
    Array.from({ length: runs }, (_, run) => releaseOf(conditions, factor, seed * 1e6 + 2 * run + factor)),
  );
}

export function scoreJudge(releases: Sides<Step[][]>): Sides<Summary> {
  return mapSides(releases, (side) => summaryOf(side.map(judgeRelease)));
}

export function meetsTargets({ good, bad }: Sides<Summary>): boolean {
  return good.aborted <= 0.05 && bad.aborted >= 0.95;
}

/**
 * The setting is chosen in hindsight, on the very releases that it is scored on: the quickest that meets
 * both targets or, if none does, the one with the fewest wrong verdicts.
 */
export function scoreThreshold(releases: Sides<Step[][]>): Sides<Summary> & { setting: Setting } {
  const totals = mapSides(releases, (side) => side.map(totalsOf));
  const scores = SETTINGS.map((setting) => ({
    setting,
    ...mapSides(totals, (side) => summaryOf(side.map((steps) => thresholdRelease(steps, setting)))),
  }));
  const fit = scores.filter(meetsTargets);
  const cost = ({ good, bad }: Sides<Summary>): number =>
    fit.length > 0 ? good.requests + bad.requests : good.aborted + bad.promoted;
  return (fit.length > 0 ? fit : scores).reduce((best, score) => (cost(score) < cost(best) ? score : best));
}

function summaryOf(endings: Ending[]): Summary {
  const share = (wanted: Ending["outcome"]): number =>
    endings.filter(({ outcome }) => outcome === wanted).length / endings.length;
  return {
    aborted: share("aborted"),
    promoted: share("promoted"),
    undecided: share("undecided"),
    requests: median(endings.map(({ requests }) => requests)),
  };
}
