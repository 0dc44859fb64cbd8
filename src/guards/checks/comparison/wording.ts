// A trial's evidence in plain words.

import { FAILED } from "../../providers/provider.ts";
import type { Finding } from "../state.ts";
import type { Counts } from "./judge.ts";
import { rateOf, type Trial } from "./trial.ts";
import { boundOf } from "./verdict.ts";

export const percent = (share: number): string => `${Number((100 * share).toPrecision(3))}%`;

/** Such as "12 of 300 (4%) requests failed, against 27 of 2700 (1%) on stable". */
export function countsText(trial: Trial, span: "pooled" | "step", baseline: string): string {
  const { canary, stable } = trial[span];
  const share = (counts: Counts): string =>
    `${Math.round(counts.events)} of ${Math.round(counts.total)} (${percent(rateOf(counts))})`;
  const what = trial.event === FAILED ? "failed" : `took over ${trial.event}`;
  const scope = canary.total > trial.step.canary.total ? " since the first step" : "";
  return `${share(canary)} requests ${what}${scope}, against ${share(stable)} on ${baseline}`;
}

/** Such as "at most 3.1 times as many errors as stable". Undefined until a gross fault is ruled out. */
export function boundText(trial: Trial, baseline: string): string | undefined {
  const { ratio, rate } = boundOf(trial);
  const [events, verb] =
    trial.event === FAILED
      ? ["errors", "fail"]
      : [`requests over ${trial.event}`, `take over ${trial.event}`];
  const stableRate = rateOf(trial.pooled.stable);
  if (
    ratio !== undefined &&
    (rate === undefined || ratio * stableRate <= rate || ratio <= trial.limits.reject)
  )
    return `at most ${ratio} times as many ${events} as ${baseline}`;
  return rate === undefined ? undefined : `at most ${percent(rate)} of requests ${verb}`;
}

/** The ways in which any comparison passes. `found` is its bound and its counts, in words. */
export function passed(how: "good" | "promising" | "settled", found: string): Finding {
  if (how === "good") return { verdict: "Passed", message: `the canary is good enough, ${found}` };
  return how === "promising"
    ? { verdict: "Passed", basis: "narrow", message: `good enough for a wider step, ${found}` }
    : { verdict: "Passed", basis: "deadline", message: `settled as decideWithin orders, ${found}` };
}
