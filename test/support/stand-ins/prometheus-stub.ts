// A Prometheus that scrapes each pod every 15 seconds, for checks that select by `${pods}`.
import type { Reply, Request } from "../../../src/guards/calls/request.ts";
import type { Check } from "../../../src/guards/schema/check.ts";
import { result } from "../memory/check-runs.ts";

const SCRAPE = 15;

export const ERRORS: Check = {
  name: "errors",
  prometheus: { address: "http://prometheus.test" },
  compare: { events: 'errors{pod=~"${pods}"}', total: 'requests{pod=~"${pods}"}' },
};

export class PrometheusStub {
  down = false;
  /** A pod's requests a second, and the share of them that fail. Each scrape reads it once. */
  traffic: (pod: string) => [perSecond: number, failing: number] = () => [200, 0.02];
  readonly #samples = new Map<string, { at: number; requests: number; errors: number }[]>();

  readonly answer = ({ body }: Request): Reply => {
    if (this.down) return { ok: false, status: 503, error: "it answered 503" };
    const form = new URLSearchParams(body);
    const [, metric, pods, range] = /^(\w+)\{pod=~"(.*)"\}\[(\d+)s\]$/.exec(form.get("query"));
    const to = Number(form.get("time"));
    const series = pods.split("|").map((pod) => ({
      metric: { __name__: metric, instance: pod },
      values: this.#scrape(pod, to)
        .filter(({ at }) => at > to - Number(range) && at <= to)
        .map((sample) => [sample.at, String(Math.round(sample[metric]))]),
    }));
    return result("matrix", series);
  };

  #scrape(pod: string, to: number) {
    const samples = this.#samples.get(pod) ?? [{ at: to - 20 * SCRAPE, requests: 0, errors: 0 }];
    this.#samples.set(pod, samples);
    for (let last = samples.at(-1); last.at + SCRAPE <= to; last = samples.at(-1)) {
      const [perSecond, failing] = this.traffic(pod);
      const more = perSecond * SCRAPE;
      samples.push({
        at: last.at + SCRAPE,
        requests: last.requests + more,
        errors: last.errors + more * failing,
      });
    }
    return samples;
  }
}
