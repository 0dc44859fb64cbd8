// Drives one check on a made-up clock, against canned replies.
import { advanceCheck } from "../../../src/guards/checks/advance.ts";
import type { CheckContext } from "../../../src/guards/checks/context.ts";
import type { CheckState } from "../../../src/guards/checks/state.ts";
import type { Ask, Reply, Request } from "../../../src/guards/calls/request.ts";
import type { Check } from "../../../src/guards/schema/check.ts";

/** When the step comes into place, in seconds. */
export const START = 600;

export const PROMETHEUS = { address: "http://prometheus.test:9090" };

export const CONTEXT: Omit<CheckContext, "now" | "ask"> = {
  step: 1,
  steps: 4,
  checks: 1,
  since: START * 1000,
  namespace: "shop",
  secretNamespace: "vault",
  canary: { pods: ["new-1"], revision: "new", service: "web-canary" },
  stable: { pods: ["old-1", "old-2"], revision: "old", service: "web" },
};

export class CheckRun {
  readonly requests: Request[] = [];
  state!: CheckState;
  now = CONTEXT.since;
  wakeAt: number | undefined;

  constructor(
    public check: Check,
    public ask: Ask,
    public context: Partial<CheckContext> = {},
  ) {
    this.pass();
  }

  /** The state goes through JSON, as it does in the cluster. */
  pass(now = this.now) {
    this.now = now;
    const ask: Ask = (request) => {
      this.requests.push(request);
      return this.ask(request);
    };
    const next = advanceCheck(this.check, this.state, { ...CONTEXT, ...this.context, now, ask });
    this.wakeAt = next.wakeAt;
    return (this.state = JSON.parse(JSON.stringify(next.state)) as CheckState);
  }

  /** Passes at each of the next wake-ups. */
  wake(times = 1) {
    for (let left = times; left > 0 && this.wakeAt !== undefined; left--) this.pass(this.wakeAt);
    return this.state;
  }

  get queries() {
    return this.requests.map(({ body }) => new URLSearchParams(body).get("query"));
  }
}

export const json = (value: unknown): Reply => ({ ok: true, status: 200, body: JSON.stringify(value) });

export const result = (resultType: string, result: unknown) =>
  json({ status: "success", data: { resultType, result } });

/** A series' labels, and its value at a time in seconds. Undefined where it has no sample. */
export type Counter = [labels: Record<string, string>, valueAt: (seconds: number) => number | undefined];

/** Answers range selectors, with a sample every `scrape` seconds. */
export function scraped(select: (selector: string) => Counter[], scrape = 15): Ask {
  return ({ body }) => {
    const form = new URLSearchParams(body);
    const [, selector = "", range] = /^(.*)\[(\d+)s\]$/.exec(form.get("query") ?? "") ?? [];
    const to = Number(form.get("time"));
    const times = Array.from({ length: Math.floor(to / scrape) + 1 }, (_, index) => index * scrape);
    const series = select(selector).map(([metric, valueAt]) => ({
      metric,
      values: times
        .filter((at) => at > to - Number(range) && valueAt(at) !== undefined)
        .map((at) => [at, String(valueAt(at))]),
    }));
    return result("matrix", series);
  };
}
