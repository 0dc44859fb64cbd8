// From trials to a verdict, its words, and the time that it will still take.

import { roughly } from "../../../core/duration.ts";
import type { CheckState, Finding } from "../state.ts";
import { evidenceOfHarm } from "./judge.ts";
import { project, testOf, type Trial } from "./trial.ts";
import { judge, type Judgement, strengthOf, type Terms } from "./verdict.ts";
import { boundText, countsText, passed } from "./wording.ts";

const FORECAST_HORIZON = 24 * 3_600_000;

interface Circumstances extends Omit<Terms, "due"> {
  /** The verdict of the look before. */
  before: Pick<CheckState, "verdict" | "basis">;
  /** In milliseconds, as in `CheckState`. */
  observed: number;
  waited: number;
  decideWithin?: number;
  /** What the message calls the other side of a trial. */
  baselineOf(trial: Trial): string;
}

/** `decisive` is the trial that the message is about. */
export function conclude(trials: Trial[], given: Circumstances): { finding: Finding; decisive: Trial } {
  const { before, observed, waited, decideWithin = Number.POSITIVE_INFINITY } = given;
  const terms = { ...given, due: waited >= decideWithin };
  const judgement = withEarlierPass(judge(trials, terms), before, terms);
  const decisive = decisiveOf(trials, judgement);
  const baseline = given.baselineOf(decisive);
  if (judgement.is === "worse") {
    const message = `the canary is worse: ${countsText(decisive, judgement.span, baseline)}`;
    return { decisive, finding: { verdict: "Failed", message, bound: undefined } };
  }

  const counts = countsText(decisive, "pooled", baseline);
  const bound = boundText(decisive, baseline);
  const found = bound ? `${bound}: ${counts}` : counts;
  const findingOf = (): Finding => {
    if (judgement.is !== "open") return passed(judgement.is, found);
    if (terms.due)
      return { verdict: "Inconclusive", message: `no pass within ${roughly(decideWithin)}, ${found}` };
    const left = Math.min(forecast(trials, terms, observed), decideWithin - waited);
    return Number.isFinite(left)
      ? { verdict: "Running", message: counts, secondsLeft: Math.ceil(left / 1000) }
      : { verdict: "Running", message: `${counts}; at this pace no verdict within a day` };
  };
  return { decisive, finding: { ...findingOf(), bound } };
}

/** Within a step, a pass stays until the check fails. */
function withEarlierPass(now: Judgement, before: Circumstances["before"], { narrow }: Terms): Judgement {
  if (before.verdict !== "Passed" || now.is === "worse" || now.is === "good") return now;
  if (before.basis === undefined) return { is: "good" };
  if (before.basis === "deadline") return { is: "settled" };
  return now.is === "open" && narrow ? { is: "promising" } : now;
}

/** The trial that speaks most against the canary if it has failed, and otherwise the one that says least for it. */
function decisiveOf(trials: Trial[], judgement: Judgement): Trial {
  const weightOf = (trial: Trial): number =>
    judgement.is === "worse" ? evidenceOfHarm([testOf(trial, judgement.span)]) : -strengthOf(trial);
  return trials.reduce((best, trial) => (weightOf(trial) > weightOf(best) ? trial : best));
}

/** How many more milliseconds a verdict takes, if requests and events keep coming as they have. */
function forecast(trials: Trial[], terms: Terms, observed: number): number {
  for (let more = observed / 8; more > 0 && more < FORECAST_HORIZON; more *= 1.25) {
    const projected = trials.map((trial) => project(trial, more / observed));
    if (judge(projected, terms).is !== "open") return more;
  }
  return Number.POSITIVE_INFINITY;
}
