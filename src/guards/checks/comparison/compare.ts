// A check that compares the canary with stable. `judge.ts` has the statistics.

import { Problem } from "../../../core/problem.ts";
import {
  type CountQuery,
  FAILED,
  type Metrics,
  type Provider,
  type Slice,
} from "../../providers/provider.ts";
import { type Compare, DEFAULT_RATIOS } from "../../schema/check.ts";
import { bySide, type CheckContext, type Side, type Sides } from "../context.ts";
import type { CheckState, Finding, SideEvidence } from "../state.ts";
import { fill, shown } from "../template.ts";
import { checkLayout, latencyTrials } from "./histogram.ts";
import { type Counts, logEvidenceAgainst, logEvidenceFor } from "./judge.ts";
import { silenceOf } from "./silence.ts";
import { countsOf, learn, openTrial, project, rateOf, type Trial, weigh } from "./trial.ts";

/** The chance of failing a good release, over all its steps and checks. */
const FALSE_ALARM = 0.05;
/** The chance that one step passes a canary which must not pass. */
const FALSE_PASS = 0.05;
const FORECAST_HORIZON = 24 * 3_600_000;

type Judgement = "Running" | "Passed" | "Failed";

/** Reads the next window of both sides and adds it to the evidence. */
export function compareSides(
  compare: Compare,
  { provider, store }: Metrics,
  state: CheckState,
  context: CheckContext & { interval: number },
): Finding | undefined {
  const { next: window } = state;
  const templates = bySide((side) => templateOf(compare, side, provider));
  const queries = bySide((side) =>
    mapQuery(templates[side], (template) => fill(template, { context, side, window }, provider.escape)),
  );
  const slices = store.count(queries, window);
  if (!slices) return undefined;

  const news = bySide((side) => slices[side].filter(({ at }) => at > window.from));
  // With scrapes every 60 s and looks every 30 s, a window may have no sample. It is then read again, longer.
  const reread = news.canary.length === 0 || news.stable.length === 0;
  const trials = reread ? state.trials : absorb(compare, state, { queries, stable: slices.stable, news });

  const worst = worstOf(trials ?? []);
  const evidence = bySide((side): SideEvidence => {
    const template = templates[side];
    const counts = worst?.[side] ?? { total: 0, events: 0 };
    const selector = "events" in template ? template.events : template.histogram;
    const query = shown(selector, { context, side, window }, provider.escape);
    return { query, ...counts, rate: Number(rateOf(counts).toPrecision(3)) };
  });
  const silence = silenceOf(slices, { to: window.to, interval: context.interval }, context);
  const silent = silence && {
    verdict: "Running" as const,
    message: `no data: ${silence.message}`,
    ...(silence.suspect && { blind: true as const }),
  };
  if (!trials || !worst?.canary.total) {
    const message =
      trials || reread
        ? "no data: the revisions have had no requests in the same window"
        : "too few requests yet to choose the histogram's edges";
    return { ...evidence, trials, reread, verdict: "Running", message, ...silent };
  }
  const observed = (state.observed ?? 0) + (reread ? 0 : window.to - window.from);
  const risk = FALSE_ALARM / Math.max(1, context.steps * context.checks);
  const finding = conclude(trials, worst, { risk, observed, state });
  const doubted =
    slices.doubt === undefined
      ? undefined
      : ({ verdict: "Running", message: slices.doubt, blind: true } as const);
  // While a side counts nothing, or failures may be missing, the check can fail and cannot pass.
  return {
    ...evidence,
    trials,
    reread,
    observed,
    ...(finding.verdict === "Failed" ? finding : (doubted ?? silent ?? finding)),
  };
}

function templateOf(compare: Compare, side: Side, { presets }: Provider): CountQuery {
  const { labels, histogram, events = "", total = "" } = compare;
  const preset = presets[compare.preset ?? ""];
  if (preset) return preset(side, labels);
  return histogram ? { histogram } : { events, total };
}

interface Reading {
  queries: Sides<CountQuery>;
  /** Stable's slices, those before the window included. */
  stable: Slice[];
  news: Sides<Slice[]>;
}

function absorb(
  compare: Compare,
  state: CheckState,
  { queries, stable, news }: Reading,
): Trial[] | undefined {
  const isNew = ({ at }: Slice): boolean => at > state.next.from;
  const trials =
    state.trials ??
    openTrials(compare, queries.stable, stable)?.map((trial) =>
      learn(trial, stable, (slice) => !isNew(slice)),
    );
  if (trials && "histogram" in queries.stable) checkLayout(trials, news);
  // The test stays valid only if a window is weighed by the burst size that was learned before it.
  return trials?.map((trial) => {
    const counts = bySide((side) => countsOf(news[side], trial.event));
    return learn(weigh(trial, counts), stable, isNew);
  });
}

function openTrials(compare: Compare, query: CountQuery, stable: Slice[]): Trial[] | undefined {
  const isLatency = "histogram" in query;
  const { tolerate, reject, negligible = isLatency ? 0.01 : 0.001 } = { ...DEFAULT_RATIOS, ...compare };
  const limits = { tolerate, reject, negligible };
  return isLatency ? latencyTrials(stable, limits, compare.edges) : [openTrial(FAILED, limits)];
}

function judge(trials: Trial[], risk: number): Judgement {
  const sums = trials.map((trial) => trial.sums);
  const against = logEvidenceAgainst(sums);
  if (Number.isNaN(against)) throw new Problem("the counts are too large to judge");
  if (against >= -Math.log(risk)) return "Failed";
  return logEvidenceFor(sums) >= -Math.log(FALSE_PASS) ? "Passed" : "Running";
}

interface SoFar {
  risk: number;
  observed: number;
  state: CheckState;
}

function conclude(trials: Trial[], worst: Trial, { risk, observed, state }: SoFar): Finding {
  const judgement = judge(trials, risk);
  const rates = describe(worst);
  if (judgement === "Failed") return { verdict: "Failed", message: `the canary is worse: ${rates}` };
  // The risk of a false pass is that of ever reaching the mark. So a pass stays if the evidence sinks below it again.
  if (judgement === "Passed" || state.verdict === "Passed") {
    return { verdict: "Passed", message: `the canary is good enough: ${rates}` };
  }
  for (let more = observed / 8; more < FORECAST_HORIZON; more *= 1.25) {
    const projected = trials.map((trial) => project(trial, more / observed));
    if (judge(projected, risk) === "Running") continue;
    return { verdict: "Running", message: rates, secondsLeft: Math.ceil(more / 1000) };
  }
  return { verdict: "Running", message: `${rates}; at this pace no verdict within a day` };
}

/** The trial that speaks most against the canary. */
function worstOf(trials: Trial[]): Trial | undefined {
  return trials.toSorted((a, b) => logEvidenceAgainst([b.sums]) - logEvidenceAgainst([a.sums]))[0];
}

function describe({ event, canary, stable }: Trial): string {
  const share = (counts: Counts): string =>
    `${Math.round(counts.events)} of ${Math.round(counts.total)} (${Number((100 * rateOf(counts)).toPrecision(3))}%)`;
  const what = event === FAILED ? "failed" : `took over ${event}`;
  return `${share(canary)} requests ${what}, against ${share(stable)} on stable`;
}

function mapQuery(query: CountQuery, change: (selector: string) => string): CountQuery {
  if ("histogram" in query) return { histogram: change(query.histogram) };
  return { events: change(query.events), total: change(query.total) };
}
