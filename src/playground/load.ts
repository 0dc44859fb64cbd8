import { Agent, get } from "node:http";
import { LOOPBACK } from "./ports.ts";

const REQUEST_TIMEOUT_MS = 30_000;
const TICK_MS = 20;
const MAX_IN_FLIGHT = 64;

export interface LoadTarget {
  /** The gateway's port on loopback. */
  port: number;
  host: string;
  path?: string;
  headers?: Record<string, string>;
}

export interface LoadAnswer {
  /** When the request was sent, as `Date.now()` gives it. */
  at: number;
  /** 0 if there was no answer. */
  status: number;
  /** The image tag and the name of the pod that answered, if one did. */
  version?: string;
  pod?: string;
  /** The body, or why there was no answer. */
  text: string;
}

export interface Tally {
  total: number;
  failed: number;
  /** Successful answers by version. */
  versions: Record<string, number>;
  /** The answers that were not 200. */
  failures: LoadAnswer[];
}

export interface LoadOptions {
  perSecond: number;
  /** The load stops by itself after this long. */
  maxSeconds: number;
}

/** One request through the gateway. Never rejects, and never tries again. */
export function send(
  { port, host, path = "/", headers }: LoadTarget,
  agent: Agent | false = false,
): Promise<LoadAnswer> {
  const at = Date.now();
  return new Promise((resolve) => {
    const fail = (error: Error): void => resolve({ at, status: 0, text: error.message });
    const options = {
      host: LOOPBACK,
      port,
      path,
      headers: { host, ...headers },
      timeout: REQUEST_TIMEOUT_MS,
    };
    const request = get({ ...options, agent }, (response) => {
      const { "x-version": version, "x-pod": pod } = response.headers as Record<string, string | undefined>;
      let text = "";
      response
        .setEncoding("utf8")
        .on("data", (chunk: string) => (text += chunk))
        .on("end", () => resolve({ at, status: response.statusCode ?? 0, version, pod, text }))
        .on("error", fail);
    });
    request.on("timeout", () => request.destroy(new Error("No answer in time"))).on("error", fail);
  });
}

export function tally(answers: readonly LoadAnswer[]): Tally {
  const versions: Record<string, number> = {};
  const failures: LoadAnswer[] = [];
  for (const answer of answers) {
    if (answer.status !== 200 || answer.version === undefined) failures.push(answer);
    else versions[answer.version] = (versions[answer.version] ?? 0) + 1;
  }
  return { total: answers.length, failed: failures.length, versions, failures };
}

/** The percentage of the requests that this version answered. */
export function shareOf({ versions, total }: Tally, version: string): number {
  return total === 0 ? 0 : (100 * (versions[version] ?? 0)) / total;
}

/** Requests at a steady rate, from construction until `stop` or the time limit. */
export class Load {
  /** In order of arrival. The bodies of successful answers are not kept. */
  readonly answers: LoadAnswer[] = [];
  private readonly agent = new Agent({ keepAlive: true });
  private readonly inFlight = new Set<Promise<void>>();
  private timer: NodeJS.Timeout | undefined;
  private endsAt = 0;

  constructor(
    private readonly target: LoadTarget,
    private readonly options: LoadOptions,
  ) {
    this.prolong();
  }

  get running(): boolean {
    return this.timer !== undefined;
  }

  /** Counts the time limit from now, and starts again if the load has stopped. */
  prolong(): void {
    const start = performance.now();
    this.endsAt = start + 1000 * this.options.maxSeconds;
    let sent = 0;
    this.timer ??= setInterval(() => {
      const now = performance.now();
      if (now >= this.endsAt) return this.halt();
      const due = ((now - start) / 1000) * this.options.perSecond;
      // What is due while the gateway is stalled is skipped, not queued, and is not counted.
      for (; sent < due; sent++) if (this.inFlight.size < MAX_IN_FLIGHT) this.sendOne();
    }, TICK_MS);
  }

  /** Counts the answered requests that were sent in this window, by default all. */
  tally({ from = 0, to = Number.POSITIVE_INFINITY }: { from?: number; to?: number } = {}): Tally {
    return tally(this.answers.filter(({ at }) => at >= from && at < to));
  }

  /** Waits for the requests in flight, and counts all. */
  async stop(): Promise<Tally> {
    this.halt();
    await Promise.all(this.inFlight);
    this.agent.destroy();
    return this.tally();
  }

  private halt(): void {
    clearInterval(this.timer);
    this.timer = undefined;
  }

  private sendOne(): void {
    const request = send(this.target, this.agent).then((answer) => {
      this.answers.push(answer.status === 200 ? { ...answer, text: "" } : answer);
      this.inFlight.delete(request);
    });
    this.inFlight.add(request);
  }
}
