export interface Sample {
  name: string;
  /** As written, without the braces. */
  labels: string;
  value: number;
}

export function parseMetrics(text: string): Sample[] {
  return [...text.matchAll(/^(\w+)(?:\{(.*)\})? (\S+)$/gm)].map(([, name = "", labels = "", value]) => ({
    name,
    labels,
    value: Number(value),
  }));
}

/** The sum over a metric's series, or over those whose labels match. */
export function total(samples: Sample[], name: string, labels = /(?:)/): number {
  return samples
    .filter((sample) => sample.name === name && labels.test(sample.labels))
    .reduce((sum, { value }) => sum + value, 0);
}

/** What the counters have gained. */
export function gained(before: Sample[], after: Sample[]): Sample[] {
  const earlier = new Map(before.map(({ name, labels, value }) => [name + labels, value]));
  return after.map((sample) => ({
    ...sample,
    value: sample.value - (earlier.get(sample.name + sample.labels) ?? 0),
  }));
}

/** The lowest bound of a histogram's buckets that holds this share of its observations. NaN without any. */
export function quantileBound(samples: Sample[], histogram: string, share: number): number {
  const counts = new Map<number, number>();
  for (const { labels, value } of samples.filter(({ name }) => name === `${histogram}_bucket`)) {
    const bound = Number(/le="([^"]+)"/.exec(labels)?.[1]?.replace("+Inf", "Infinity"));
    counts.set(bound, (counts.get(bound) ?? 0) + value);
  }
  const all = counts.get(Number.POSITIVE_INFINITY);
  if (!all) return Number.NaN;
  return Math.min(...[...counts].filter(([, count]) => count >= share * all).map(([bound]) => bound));
}
