// The requests and errors of one release, which both contestants get to see.

import type { Counts } from "../../src/guards/checks/comparison/judge.ts";
import { Random } from "./random.ts";

export const SCRAPE_MS = 15_000;
/** Scrapes before a step, and in it: 5 and 30 minutes. */
export const HISTORY = 20;
export const STEP_LENGTH = 120;

const WEIGHTS = [0.1, 0.25, 0.5];
const PODS = { canary: 1, stable: 3 };
const LARGEST_BURST = 19;

export interface Conditions {
  perSecond: number;
  /** Errors come in bursts of 1 to 19, each on one pod. */
  bursts?: boolean;
  /** The base rate starts between 0.5% and 4% and wanders, and about once an hour is fivefold for 2 minutes. */
  drift?: boolean;
  /** Each pod restarts about every 10 minutes. */
  resets?: boolean;
}

export interface Scrape extends Counts {
  /** The pod's counters started again from zero since the scrape before. */
  reset: boolean;
}

/** For each arm and pod, what it served between each two scrapes. */
export type Step = Record<"canary" | "stable", Scrape[][]>;

/** `factor` is the canary's error rate over stable's. */
export function releaseOf(conditions: Conditions, factor: number, seed: number): Step[] {
  const random = new Random(seed);
  const start = conditions.drift ? 0.005 * 8 ** random.uniform() : 0.01;
  let wander = 0;
  let incident = 0;
  const nextRate = (): number => {
    if (!conditions.drift) return start;
    wander = 0.995 * wander + 0.04 * random.normal();
    incident = random.uniform() < 1 / 240 ? 8 : Math.max(0, incident - 1);
    return start * Math.exp(wander) * (incident > 0 ? 5 : 1);
  };

  const scrape = (share: number, rate: number): Scrape => {
    const reset = Boolean(conditions.resets) && random.uniform() < 1 / 40;
    // What a pod served between its last scrape and its restart is never seen.
    const seen = reset ? random.uniform() : 1;
    const total = random.poisson((seen * share * conditions.perSecond * SCRAPE_MS) / 1000);
    const largest = conditions.bursts ? LARGEST_BURST : 1;
    let events = 0;
    for (let left = random.poisson((total * rate * 2) / (largest + 1)); left > 0; left--) {
      events += 1 + Math.floor(random.uniform() * largest);
    }
    return { total, events: Math.min(events, total), reset };
  };

  return WEIGHTS.map((weight) => {
    const rates = Array.from({ length: HISTORY + STEP_LENGTH }, nextRate);
    const pods = (count: number, share: (index: number) => number, times: number): Scrape[][] =>
      Array.from({ length: count }, () =>
        rates.map((rate, index) => scrape(share(index) / count, rate * times)),
      );
    const canaryShare = (index: number): number => (index < HISTORY ? 0 : weight);
    return {
      canary: pods(PODS.canary, canaryShare, factor),
      stable: pods(PODS.stable, (index) => 1 - canaryShare(index), 1),
    };
  });
}

/** How a contestant ended a release, and how many requests the canary had served by then. */
export interface Ending {
  outcome: "aborted" | "promoted" | "undecided";
  requests: number;
}
