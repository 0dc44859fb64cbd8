import { LIMITS } from "../../../api/limits.ts";
import { Problem } from "../../../api/problem.ts";
import type { PrometheusSource } from "../../../api/sluice/check.ts";
import { millisecondsIn } from "../../../api/sluice/duration.ts";
import { credentialsOf, type Reply } from "../../request.ts";
import type { Arms, CheckContext } from "../context.ts";
import type { CountQuery, Provider } from "../provider.ts";
import { type Series, seriesOf } from "./reply.ts";
import { acquaintanceOf, type Counters, slicesOf } from "./slices.ts";

/** As far back as Prometheus itself looks for the latest sample of a series. */
const LOOKBACK = 5 * 60_000;
const BOUNDS = { rate: 50, replyLimit: LIMITS.metricsReply, timeoutMs: 30_000 };

export function prometheusProvider(source: PrometheusSource, context: CheckContext): Provider {
  const { headers, ...credentials } = credentialsOf(source, context.secretNamespace);
  const ask = (query: string, at: number): Reply | undefined =>
    context.ask({
      ...BOUNDS,
      ...credentials,
      method: "POST",
      url: source.address.replace(/(?<!\/)\/*(\?|$)/, "/api/v1/query$1"),
      headers: { "content-type": "application/x-www-form-urlencoded", ...headers },
      body: new URLSearchParams({ query, time: String(at / 1000) }).toString(),
    });

  return {
    delay: millisecondsIn(source.delay ?? "10s"),

    count(queries, { from, to }) {
      const range = `[${Math.ceil((to - from + LOOKBACK) / 1000)}s]`;
      const selectors = [queries.canary, queries.stable].flatMap((query) => Object.values(query));
      const replies = new Map(selectors.map((selector) => [selector, ask(selector.trim() + range, to)]));
      if ([...replies.values()].includes(undefined)) return undefined;

      const read = (selector: string): Series[] => seriesOf(replies.get(selector) as Reply);
      const countersOf = (query: CountQuery): Counters =>
        "histogram" in query
          ? { histogram: read(query.histogram) }
          : { events: read(query.events), total: read(query.total) };
      const canary = countersOf(queries.canary);
      const stable = countersOf(queries.stable);
      const all = { canary: Object.values(canary).flat(), stable: Object.values(stable).flat() };
      checkApart(all);
      const known = acquaintanceOf([...all.canary, ...all.stable]);
      return { canary: slicesOf(canary, known), stable: slicesOf(stable, known) };
    },

    evaluate(query, at) {
      const reply = ask(query, at);
      return reply && seriesOf(reply).flatMap(({ samples }) => samples.map(({ value }) => value));
    },
  };
}

/** Arms that share series look alike, so anything would pass. */
function checkApart({ canary, stable }: Arms<Series[]>): void {
  const nameOf = ({ labels }: Series): string => JSON.stringify(labels, Object.keys(labels).sort());
  const names = new Set(canary.map(nameOf));
  const shared = stable.find((series) => names.has(nameOf(series)));
  if (shared) throw new Problem(`both arms read the same series: ${JSON.stringify(shared.labels)}`);
}
