// One look of a check that compares a value of each pod, such as its memory or its jobs a second. `gap.ts` has the statistics.

import { roughly } from "../../../core/duration.ts";
import { counted } from "../../../core/plural.ts";
import { Problem } from "../../../core/problem.ts";
import type { Metrics, Reading } from "../../providers/provider.ts";
import { type Check, timingOf } from "../../schema/check.ts";
import { baselineOf, ratiosOf } from "../comparison/signal.ts";
import { passed } from "../comparison/wording.ts";
import { bySide, type CheckContext, type Side, type Sides, type Window } from "../context.ts";
import type { CheckState, Finding } from "../state.ts";
import { fill, shown } from "../template.ts";
import {
  average,
  FIRST_VERDICT,
  gapOf,
  marginOf,
  meanOf,
  type Readings,
  shareOfRisk,
  withReading,
} from "./gap.ts";

/** The chance of failing a good release, over all its steps and checks, and that of passing a bad step. */
const RISK = 0.05;
/** Of each side. More would add little, and the record must not grow with the workload. */
const MOST_PODS = 8;
/** Readings of one pod that are closer than this count as one. */
const REPEAT = 2 * 60_000;

type Pods = Record<string, Readings>;
type Sample = NonNullable<CheckState["sample"]>;

export function comparePods(
  check: Check,
  { provider, store }: Metrics,
  state: CheckState,
  context: CheckContext,
): Finding | undefined {
  const { perPod: template = "" } = check.compare ?? {};
  const before = state.sample ?? { looks: 0, canary: {}, stable: {} };
  const windows = { canary: state.next, stable: stableWindow(check, state, context) };
  const replies = bySide((side) => {
    const window = windows[side];
    return window ? store.evaluate(fill(template, { context, side, window }, provider.escape), window) : [];
  });
  if (!replies.canary || !replies.stable) return undefined;

  const query = shown(template, { context, side: "canary", window: state.next }, provider.escape);
  const values = bySide((side) => valuesOf(replies[side] ?? [], context[side].pods));
  const pods = bySide((side) => withValues(before[side], values[side], context[side].pods));
  const lack = lackOf(values, pods, context);
  // A pod that has stopped reporting holds the step. The others can still fail it.
  const isCounted = values.canary.size > 0 && Object.keys(pods.stable).length > 0;
  const sample = isCounted ? { ...before, ...pods, looks: before.looks + 1 } : before;
  const observed = (state.observed ?? 0) + (isCounted ? state.next.to - state.next.from : 0);
  const finding = isCounted ? judge(check, sample, observed, context) : undefined;
  if (finding && (!lack || finding.verdict === "Failed")) return { query, observed, sample, ...finding };
  return { query, observed, sample, verdict: "Running", message: `no data: ${lack}`, blind: true };
}

/** How many of stable's pods have a value at the window's end. Undefined while a request is under way. */
export function reportsForStable(
  template: string,
  { provider, store }: Metrics,
  window: Window,
  context: CheckContext,
): number | undefined {
  const readings = store.evaluate(
    fill(template, { context, side: "stable", window }, provider.escape),
    window,
  );
  return readings && valuesOf(readings, context.stable.pods).size;
}

/** The past is read backwards, one interval for each look, until it is used up. */
function stableWindow(
  check: Check,
  { next, sample }: CheckState,
  { past }: CheckContext,
): Window | undefined {
  if (!past) return next;
  const { interval } = timingOf(check);
  const to = past.to - (sample?.looks ?? 0) * interval;
  return to > past.from ? { from: to - interval, to } : undefined;
}

/** Stores name the label differently, so a series is a pod's if any of its labels has that pod's name. */
function valuesOf(readings: Reading[], pods: string[]): Map<string, number> {
  const names = new Set(pods);
  const values = new Map<string, number>();
  for (const { labels, value } of readings) {
    const pod = Object.values(labels).find((label) => names.has(label));
    if (pod === undefined || Number.isNaN(value)) continue;
    if (values.has(pod)) throw new Problem(`the query gives pod ${pod} several values: sum them by pod`);
    if (!(value >= 0 && value < 1e100))
      throw new Problem(`pod ${pod} has the value ${value}, of which there is no ratio: use a threshold`);
    values.set(pod, value);
  }
  return values;
}

/** The pods in the sample stay in it for as long as they exist. */
function withValues(before: Pods, values: Map<string, number>, pods: string[]): Pods {
  const kept = pods.filter((pod) => Object.hasOwn(before, pod));
  const chosen = [...new Set([...kept, ...values.keys()])].slice(0, MOST_PODS);
  const entries = chosen.map((pod): [string, Readings] => {
    const known = (kept.includes(pod) && before[pod]) || { count: 0, sum: 0, squares: 0 };
    const value = values.get(pod);
    return [pod, value === undefined ? known : withReading(known, value)];
  });
  return Object.fromEntries(entries);
}

function lackOf(
  values: Sides<Map<string, number>>,
  pods: Sides<Pods>,
  context: CheckContext,
): string | undefined {
  const silent = context.canary.pods.find((pod) => !values.canary.has(pod));
  if (silent !== undefined) return `the query gives no series with the name of pod ${silent} and a value`;
  if (values.canary.size === 0) return "the canary has no pods";
  const hasStable = context.past ? Object.keys(pods.stable).length > 0 : values.stable.size > 0;
  return hasStable ? undefined : `the query gives no value for a pod of ${baselineOf(context)}`;
}

function judge(check: Check, sample: Sample, observed: number, context: CheckContext): Finding {
  const { decideWithin = Number.POSITIVE_INFINITY } = timingOf(check);
  const { tolerate, reject, gross } = ratiosOf(check.compare, context);
  const pods = bySide((side) => Object.values(sample[side]));
  const means = bySide((side) => average(pods[side].map(meanOf)));
  const told = (side: Side): string => `${digits(means[side], 3)} on ${counted(pods[side].length, "pod")}`;
  const counts = `a mean of ${told("canary")}, against ${told("stable")} of ${baselineOf(context)}`;
  if (means.canary + means.stable === 0)
    return { verdict: "Running", message: "no data: the value is 0 on every pod" };
  if (sample.looks < FIRST_VERDICT) return { verdict: "Running", message: counts };

  const isLowerWorse = check.compare?.worse === "Lower";
  const gap = gapOf(pods, 2 * gross, observed / REPEAT);
  const harm = isLowerWorse ? -gap.size : gap.size;
  const risk = RISK * shareOfRisk(sample.looks);
  if (harm - marginOf(gap, risk / Math.max(1, context.steps * context.checks)) > Math.log(tolerate))
    return { verdict: "Failed", message: `the canary is worse: ${counts}` };

  // A look with a small share of the risk proves little. So the best bound stays, until the pods themselves are past it.
  const kept = sample.bound !== undefined && Math.exp(harm) < sample.bound ? sample.bound : Infinity;
  const worst = Math.min(kept, Math.exp(harm + marginOf(gap, risk)));
  if (worst >= gross)
    return open({ ...sample, bound: undefined }, counts, observed >= decideWithin && decideWithin);
  const bound = isLowerWorse
    ? `at least ${Math.floor(100 / worst)}% as much as ${baselineOf(context)}`
    : `at most ${Math.ceil(10 * worst) / 10} times as much as ${baselineOf(context)}`;
  const found = `${bound}: ${counts}`;
  const known = { bound, sample: { ...sample, bound: worst } };
  if (worst < reject) return { ...known, ...passed("good", found) };
  const leansToGood = harm <= Math.log(reject) / 2;
  if (leansToGood && observed >= decideWithin) return { ...known, ...passed("settled", found) };
  if (context.narrow && harm < Math.log(reject)) return { ...known, ...passed("promising", found) };
  return { ...open(known.sample, found, observed >= decideWithin && decideWithin), bound };
}

function open(sample: Sample, found: string, overdue: number | false): Finding {
  return overdue === false
    ? { sample, bound: undefined, verdict: "Running", message: found }
    : {
        sample,
        bound: undefined,
        verdict: "Inconclusive",
        message: `no pass within ${roughly(overdue)}: ${found}`,
      };
}

const digits = (value: number, count: number): number => Number(value.toPrecision(count));
