// A sequential test of the canary's event rate against stable's, which stays valid however often it is
// read. It adapts Lindon and Malek, "Anytime-Valid Inference for Multinomial Count Data" (NeurIPS 2022).

import { z } from "zod";
import type { Sides } from "../context.ts";

export const countsSchema = z.object({ total: z.number(), events: z.number() });

export const limitsSchema = z.object({
  tolerate: z.number().describe("The ratio of the canary's rate to stable's that is still good."),
  reject: z.number().describe("The ratio that must not pass."),
  negligible: z.number().describe("A rate that is good whatever stable's is."),
});

/** Logarithms of likelihood ratios, summed over windows. `worse` has one for each of `FACTORS`. */
export const sumsSchema = z.object({
  worse: z.array(z.number()).describe("Some times worse than tolerated, against just tolerated."),
  equal: z.number().describe("As good as stable, against rejected."),
  clean: z.number().describe("A quarter of the negligible rate, against all of it."),
});

export type Counts = z.infer<typeof countsSchema>;
export type Limits = z.infer<typeof limitsSchema>;
type Sums = z.infer<typeof sumsSchema>;

/** How many events count as one: in the comparison with stable, and in that with the negligible rate. */
export interface Dispersion {
  compared: number;
  clean: number;
}

const FACTORS = [1.1, 1.25, 1.5, 2, 3, 5, 10];

export const NO_SUMS: Sums = { worse: FACTORS.map(() => 0), equal: 0, clean: 0 };

/** Adds a window in which both sides had requests. */
export function addWindow(sums: Sums, window: Sides<Counts>, limits: Limits, dispersion: Dispersion): Sums {
  const { canary, stable } = window;
  const { tolerate, reject, negligible } = limits;
  // Of all events, the canary expects the share r·n_c / (r·n_c + n_b), whatever the base rate is.
  const likelihood = (ratio: number): number =>
    canary.events * Math.log(ratio) -
    (canary.events + stable.events) * Math.log(ratio * canary.total + stable.total);
  const clean =
    canary.events * Math.log(1 / 4) +
    (canary.total - canary.events) * Math.log((1 - negligible / 4) / (1 - negligible));
  return {
    worse: FACTORS.map(
      (factor, index) =>
        (sums.worse[index] ?? 0) +
        (likelihood(factor * tolerate) - likelihood(tolerate)) / dispersion.compared,
    ),
    equal: sums.equal + (likelihood(1) - likelihood(reject)) / dispersion.compared,
    clean: sums.clean + clean / dispersion.clean,
  };
}

/** For a tolerable canary, the chance that this ever reaches ln(1/α) is at most α. */
export function logEvidenceAgainst(tests: Sums[]): number {
  return logMeanExp(tests.flatMap(({ worse }) => worse));
}

/** For a canary that must not pass, the chance that this ever reaches ln(1/β) is at most β. */
export function logEvidenceFor(tests: Sums[]): number {
  return Math.min(...tests.map(({ equal, clean }) => logMeanExp([equal, clean])));
}

function logMeanExp(logs: number[]): number {
  const largest = Math.max(...logs);
  return largest + Math.log(logs.reduce((sum, log) => sum + Math.exp(log - largest), 0) / logs.length);
}
