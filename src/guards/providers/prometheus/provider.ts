import { millisecondsIn } from "../../../core/duration.ts";
import { LIMITS } from "../../../core/limits.ts";
import { Problem } from "../../../core/problem.ts";
import { credentialsOf, type Reply, privilegesOf } from "../../calls/request.ts";
import { secretNames } from "../../calls/access.ts";
import type { PrometheusSource } from "../../schema/check.ts";
import type { Arms, CheckContext } from "../../checks/context.ts";
import type { CountQuery, Provider } from "../provider.ts";
import { QUOTED } from "./promql.ts";
import { type Series, seriesOf, withoutMarkers } from "./reply.ts";
import { acquaintanceOf, type Counters, slicesOf } from "./slices.ts";
import { withoutUnknowns } from "./traefik.ts";

/** As far back as Prometheus itself looks for the latest sample of a series. */
const LOOKBACK = 5 * 60_000;
const BOUNDS = { rate: 50, replyLimit: LIMITS.metricsReply, timeoutMs: 30_000 };

export function prometheusProvider(source: PrometheusSource, context: CheckContext): Provider {
  const { headers, ...credentials } = credentialsOf(source, context.secretNamespace);
  // What a login can read is not for everyone who can read the Release.
  const quotes = !context.operator && secretNames({ ...source, ca: undefined }).length === 0;
  const ask = (query: string, at: number): Reply | undefined =>
    context.ask({
      ...BOUNDS,
      ...privilegesOf(context.operator),
      purpose: "query",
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
      const selectors = [queries.canary, queries.stable]
        .flatMap((query) => Object.values(query))
        .flatMap(alternativesOf);
      const replies = new Map(selectors.map((selector) => [selector, ask(selector.trim() + range, to)]));
      if ([...replies.values()].includes(undefined)) return undefined;

      const read = (selector: string): Series[] =>
        alternativesOf(selector)
          .flatMap((each) => seriesOf(replies.get(each) as Reply, quotes))
          .map(withoutMarkers);
      const countersOf = (query: CountQuery): Counters =>
        "histogram" in query
          ? { histogram: read(query.histogram) }
          : { events: read(query.events), total: read(query.total) };
      const { canary, stable, doubt } = withoutUnknowns({
        canary: countersOf(queries.canary),
        stable: countersOf(queries.stable),
      });
      const all = { canary: Object.values(canary).flat(), stable: Object.values(stable).flat() };
      checkApart(all, quotes);
      const known = acquaintanceOf([...all.canary, ...all.stable]);
      return { canary: slicesOf(canary, known), stable: slicesOf(stable, known), doubt };
    },

    evaluate(query, at) {
      const reply = ask(query, at);
      return reply && seriesOf(reply, quotes).flatMap(({ samples }) => samples.map(({ value }) => value));
    },
  };
}

/** The selectors of `A or B`, which share no series. Only a plain selector takes a range. */
function alternativesOf(query: string): string[] {
  const outsideStrings = query.replace(QUOTED, (text) => "_".repeat(text.length));
  const cuts = [...outsideStrings.matchAll(/\} or /g)].map(({ index }) => index + 1);
  return [...cuts, query.length].map((end, at) => query.slice(cuts[at - 1] ?? 0, end).replace(/^ or /, ""));
}

/** Arms that share series look alike, so anything would pass. */
function checkApart({ canary, stable }: Arms<Series[]>, quotes: boolean): void {
  const nameOf = ({ labels }: Series): string => JSON.stringify(labels, Object.keys(labels).sort());
  const names = new Set(canary.map(nameOf));
  const shared = stable.find((series) => names.has(nameOf(series)));
  if (shared)
    throw new Problem(`both arms read the same series${quotes ? `: ${JSON.stringify(shared.labels)}` : ""}`);
}
