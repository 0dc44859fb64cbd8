// From raw samples of counters to exact counts. `rate()` and `increase()` extrapolate, and miss the first
// events of a series that is new.

import { excess, LIMITS } from "../../../core/limits.ts";
import { Problem } from "../../../core/problem.ts";
import { FAILED, type Slice } from "../provider.ts";
import type { Series } from "./reply.ts";

export type Counters = { events: Series[]; total: Series[] } | { histogram: Series[] };

/** By scrape target, the time of its second scrape. A series that first appears then or later is new. */
type SecondScrapes = Map<string, number>;

const targetOf = ({ labels }: Series): string => `${labels.job ?? ""}/${labels.instance ?? ""}`;

export function secondScrapesOf(all: Series[]): SecondScrapes {
  const secondScrapes: SecondScrapes = new Map();
  for (const series of all) {
    const target = targetOf(series);
    secondScrapes.set(
      target,
      Math.min(secondScrapes.get(target) ?? Infinity, series.samples[1]?.at ?? Infinity),
    );
  }
  return secondScrapes;
}

/** One slice for each scrape of each target, in order of time. */
export function slicesOf(counters: Counters, secondScrapes: SecondScrapes): Slice[] {
  const slices = new Map<string, Slice>();
  const add = (series: Series, event?: string): void => {
    const source = targetOf(series);
    for (const { at, value } of increasesOf(series, secondScrapes)) {
      const key = `${at} ${source}`;
      const slice = slices.get(key) ?? { source, at, total: 0, events: {} };
      slices.set(key, slice);
      if (event === undefined) slice.total += value;
      else slice.events[event] = (slice.events[event] ?? 0) + value;
    }
  };

  if ("histogram" in counters) {
    const refusal = excess(
      LIMITS.bucketEdges,
      new Set(counters.histogram.map(({ labels }) => labels.le)).size,
    );
    if (refusal) throw new Problem(refusal);
    for (const series of wholeScrapesOf(counters.histogram)) add(series, edgeOf(series));
    // A bucket counts the requests that were fast enough.
    for (const { total, events } of slices.values()) {
      for (const [edge, fast] of Object.entries(events)) events[edge] = total - fast;
    }
  } else {
    for (const series of counters.total) add(series);
    for (const series of counters.events) add(series, FAILED);
  }
  return [...slices.values()].sort((a, b) => a.at - b.at);
}

/** Remote write delivers a histogram's buckets one by one, and a bucket that is late would read as slowness. */
function wholeScrapesOf(buckets: Series[]): Series[] {
  const histograms = new Map<string, Series[]>();
  for (const bucket of buckets) {
    const name = JSON.stringify({ ...bucket.labels, le: undefined });
    const histogram = histograms.get(name) ?? [];
    histograms.set(name, histogram);
    histogram.push(bucket);
  }
  return [...histograms.values()].flatMap((histogram) => {
    const present = new Map<number, number>();
    for (const { at } of histogram.flatMap(({ samples }) => samples))
      present.set(at, (present.get(at) ?? 0) + 1);
    return histogram.map(({ labels, samples }) => ({
      labels,
      samples: samples.filter(({ at }) => present.get(at) === histogram.length),
    }));
  });
}

function increasesOf(series: Series, secondScrapes: SecondScrapes): Series["samples"] {
  const { samples } = series;
  const increases: Series["samples"] = [];
  // A counter often appears with its first event. But one in a target's first scrape may have been counting for days.
  const startsAtZero = (samples[0]?.at ?? 0) >= (secondScrapes.get(targetOf(series)) ?? Infinity);
  let before = startsAtZero ? 0 : undefined;
  for (const { at, value } of samples) {
    if (!(value >= 0 && value <= Number.MAX_SAFE_INTEGER)) {
      throw new Problem(`${series.labels.__name__ ?? "a series"} has the value ${value}, which is no count`);
    }
    // A counter falls only when it starts again from zero.
    if (before !== undefined) increases.push({ at, value: value < before ? value : value - before });
    before = value;
  }
  return increases;
}

/** Undefined for the last bucket, which holds all requests. */
function edgeOf({ labels: { le, __name__: name = "a series" } }: Series): string | undefined {
  if (le === "+Inf") return undefined;
  if (!le || Number.isNaN(Number(le)))
    throw new Problem(`${name} has no label le: select the _bucket series`);
  return String(Number(le));
}
