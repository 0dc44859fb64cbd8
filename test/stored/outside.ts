// The servers that guards, hooks and webhooks call. They answer in memory.

import type { Reply, Request } from "../../src/guards/calls/request.ts";

export const PROMETHEUS = "https://prometheus.example.com";
export const HEALTH = "https://tests.example.com/health";
export const HOOKS = "https://hooks.example.com";

const SCRAPE_SECONDS = 15;
const REQUESTS_PER_SCRAPE = 10_000;
const ERRORS_PER_SCRAPE = 100;

const json = (body: object): Reply => ({ ok: true, status: 200, body: JSON.stringify(body) });

export class Outside {
  healthy = true;
  /** The hooks that answer with an error. */
  broken: string[] = [];
  /** The path of each hook call, by its content. A call that is only repeated is there once. */
  readonly hookCalls = new Map<string, string>();

  readonly ask = ({ url, body = "" }: Request): Reply => {
    if (typeof url !== "string") throw new Error("no fixture keeps a URL in a Secret");
    if (url.startsWith(PROMETHEUS))
      return json({ status: "success", data: query(new URLSearchParams(body)) });
    if (url === HEALTH) return json({ ok: this.healthy });
    const path = url.slice(HOOKS.length);
    if (this.broken.includes(path)) return { ok: false, status: 500, error: "it answered 500" };
    this.hookCalls.set(url + body, path);
    return json({ status: { code: "OK" } });
  };
}

/** Every pod that a query names serves at the same pace, and fails 1% of its requests. */
function query(form: URLSearchParams): object {
  const [text, time] = [form.get("query") ?? "", Number(form.get("time"))];
  const range = /\[(\d+)s\]$/.exec(text)?.[1];
  if (!range) return { resultType: "vector", result: [{ metric: {}, value: [time, "1"] }] };

  const last = Math.floor(time / SCRAPE_SECONDS);
  const count = Math.floor(Number(range) / SCRAPE_SECONDS);
  const step = text.startsWith("errors") ? ERRORS_PER_SCRAPE : REQUESTS_PER_SCRAPE;
  const values = Array.from({ length: count }, (_, index) => last - count + 1 + index).map((scrape) => [
    scrape * SCRAPE_SECONDS,
    String(scrape * step),
  ]);
  const pods = /pod=~"(.*?)"/.exec(text)?.[1]?.match(/[\w-]+/g) ?? [];
  const name = /^\w+/.exec(text)?.[0];
  const result = pods.map((pod) => ({ metric: { __name__: name, instance: pod, pod }, values }));
  return { resultType: "matrix", result };
}
