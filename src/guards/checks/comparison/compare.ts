import { Problem } from "../../../core/problem.ts";
import { type Compare, DEFAULT_RATIOS } from "../../schema/check.ts";
import { silenceOf } from "./silence.ts";
import type { Arms, CheckContext } from "../context.ts";
import { checkLayout, latencyTrials } from "./histogram.ts";
import { type Counts, logEvidenceAgainst, logEvidenceFor } from "./judge.ts";
import { presetQuery } from "../../providers/prometheus/presets.ts";
import { inPromql } from "../../providers/prometheus/promql.ts";
import { type CountQuery, FAILED, type Provider, type Slice } from "../../providers/provider.ts";
import type { SideEvidence, CheckState, Finding } from "../state.ts";
import { fill, shown } from "../template.ts";
import { countsOf, learn, openTrial, project, rateOf, type Trial, weigh } from "./trial.ts";

/** The chance of failing a good release, over all its steps and checks. */
const FALSE_ALARM = 0.05;
/** The chance that one step passes a canary which must not pass. */
const FALSE_PASS = 0.05;
const FORECAST_HORIZON = 24 * 3_600_000;

type Judgement = "Running" | "Passed" | "Failed";

/** Reads the next window of both arms and adds it to the evidence. */
export function compareArms(
  compare: Compare,
  provider: Provider,
  state: CheckState,
  context: CheckContext & { interval: number },
): Finding | undefined {
  const { next: window } = state;
  const templates = forArms((arm) => templateOf(compare, arm, context));
  const queries = forArms((arm) =>
    mapQuery(templates[arm], (template) => fill(template, { context, arm, window }, inPromql)),
  );
  const slices = provider.count(queries, window);
  if (!slices) return undefined;

  const news = forArms((arm) => slices[arm].filter(({ at }) => at > window.from));
  // An arm that reports less often than we look has not reported yet.
  const reread = news.canary.length === 0 || news.stable.length === 0;
  const trials = reread ? state.trials : absorb(compare, state, { queries, stable: slices.stable, news });

  const telling = mostTelling(trials ?? []);
  const evidence = forArms((arm): SideEvidence => {
    const template = templates[arm];
    const counts = telling?.[arm] ?? { total: 0, events: 0 };
    const query = shown(
      "events" in template ? template.events : template.histogram,
      {
        context,
        arm,
        window,
      },
      inPromql,
    );
    return { query, ...counts, rate: Number(rateOf(counts).toPrecision(3)) };
  });
  const silence = silenceOf(slices, { to: window.to, interval: context.interval }, context);
  const unheard = silence && {
    verdict: "Running" as const,
    message: `no data: ${silence.message}`,
    ...(silence.suspect && { blind: true as const }),
  };
  if (!trials || !telling?.canary.total) {
    const message =
      trials || reread
        ? "no data: the revisions have had no requests in the same window"
        : "too few requests yet to choose the histogram's edges";
    return { ...evidence, trials, reread, verdict: "Running", message, ...unheard };
  }
  const observed = (state.observed ?? 0) + (reread ? 0 : window.to - window.from);
  const risk = FALSE_ALARM / Math.max(1, context.steps * context.checks);
  const finding = conclude(trials, telling, { risk, observed, state });
  const doubted =
    slices.doubt === undefined
      ? undefined
      : ({ verdict: "Running", message: slices.doubt, blind: true } as const);
  // A pass lapses while an arm counts nothing, or its failures may be missing. What speaks against the canary stands.
  return {
    ...evidence,
    trials,
    reread,
    observed,
    ...(finding.verdict === "Failed" ? finding : (doubted ?? unheard ?? finding)),
  };
}

function templateOf(compare: Compare, arm: keyof Arms<unknown>, context: CheckContext): CountQuery {
  const { preset, labels, histogram, events = "", total = "" } = compare;
  if (preset) return presetQuery(preset, { arm, labels, context });
  return histogram ? { histogram } : { events, total };
}

interface Reading {
  queries: Arms<CountQuery>;
  /** Stable's slices, those before the window included. */
  stable: Slice[];
  news: Arms<Slice[]>;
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
  // A window is weighed by what was known before it.
  return trials?.map((trial) => {
    const counts = forArms((arm) => countsOf(news[arm], trial.event));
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

interface Standing {
  risk: number;
  observed: number;
  state: CheckState;
}

function conclude(trials: Trial[], telling: Trial, { risk, observed, state }: Standing): Finding {
  const judgement = judge(trials, risk);
  const rates = describe(telling);
  if (judgement === "Failed") return { verdict: "Failed", message: `the canary is worse: ${rates}` };
  // The bound on a false pass holds for ever reaching the mark, so falling below it again takes nothing back.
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
function mostTelling(trials: Trial[]): Trial | undefined {
  return trials.toSorted((a, b) => logEvidenceAgainst([b.sums]) - logEvidenceAgainst([a.sums]))[0];
}

function describe({ event, canary, stable }: Trial): string {
  const share = (counts: Counts): string =>
    `${Math.round(counts.events)} of ${Math.round(counts.total)} (${Number((100 * rateOf(counts)).toPrecision(3))}%)`;
  const what = event === FAILED ? "failed" : `took over ${event}`;
  return `${share(canary)} requests ${what}, against ${share(stable)} on stable`;
}

function forArms<T>(make: (arm: keyof Arms<T>) => T): Arms<T> {
  return { canary: make("canary"), stable: make("stable") };
}

function mapQuery(query: CountQuery, change: (selector: string) => string): CountQuery {
  if ("histogram" in query) return { histogram: change(query.histogram) };
  return { events: change(query.events), total: change(query.total) };
}
