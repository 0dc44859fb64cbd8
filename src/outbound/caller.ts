import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { STATUS_CODES } from "node:http";
import { isIP } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { excess, LIMITS } from "../api/limits.ts";
import { Problem } from "../api/problem.ts";
import { roughly } from "../api/sluice/duration.ts";
import type { Reply, Request } from "../guards/request.ts";
import { messageOf } from "../kube/errors.ts";
import { type Destinations, refusalOf } from "./destinations.ts";
import { type Answer, exchange } from "./exchange.ts";
import { Pacer, retryAfterOf } from "./pacer.ts";
import { type Message, type ReadSecret, Secrets } from "./secrets.ts";

const DEFAULTS = { timeoutMs: 10_000, replyLimit: LIMITS.reply, rate: 10 };
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

export interface CallerOptions extends Destinations {
  readSecret: ReadSecret;
  /** Default: the system's resolver. */
  resolve?: (name: string) => Promise<LookupAddress[]>;
}

/** Never rejects: whatever goes wrong is in the reply. */
export type Call = (request: Request, signal?: AbortSignal) => Promise<Reply>;

interface Attempt {
  options: CallerOptions;
  pacer: Pacer;
  limits: typeof DEFAULTS;
  signal: AbortSignal;
}

/** The one way out for checks, hooks and notifications. */
export function createCaller(options: CallerOptions): Call {
  const pacer = new Pacer();
  return async (request, stop) => {
    const { replyLimit = DEFAULTS.replyLimit, rate = DEFAULTS.rate } = request;
    const timeoutMs = Math.min(request.timeoutMs ?? DEFAULTS.timeoutMs, LIMITS.callSeconds.most * 1000);
    const secrets = new Secrets(options.readSecret);
    const deadline = new AbortController();
    const { signal } = deadline;
    const abort = (): void => deadline.abort();
    const timer = setTimeout(abort, timeoutMs);
    stop?.addEventListener("abort", abort);
    let host = "the server";

    const run = async (): Promise<Reply> => {
      stop?.throwIfAborted();
      const refusal = excess(LIMITS.request, Buffer.byteLength(request.body ?? ""));
      if (refusal) throw new Problem(refusal);
      const message = await secrets.fillIn(request);
      host = message.url.host;
      return send(message, { options, pacer, limits: { timeoutMs, replyLimit, rate }, signal });
    };
    // Neither a Secret's read nor a lookup can be stopped, so the deadline does not wait for them.
    const late = async (): Promise<never> => {
      await once(signal, "abort");
      throw signal.reason;
    };
    const reply = await Promise.race([run(), late()]).catch((error: unknown): Reply => {
      if (stop?.aborted) return { ok: false, error: "the call was cancelled" };
      if (signal.aborted) return { ok: false, error: `${host} gave no reply within ${roughly(timeoutMs)}` };
      return { ok: false, error: error instanceof Problem ? error.message : `${host}: ${messageOf(error)}` };
    });
    clearTimeout(timer);
    stop?.removeEventListener("abort", abort);
    if (reply.ok) return reply;
    return { ...reply, error: secrets.redact(reply.error), body: reply.body && secrets.redact(reply.body) };
  };
}

async function send(first: Message, attempt: Attempt): Promise<Reply> {
  const { options, pacer, limits, signal } = attempt;
  let message = first;
  for (let redirects = 0; ; redirects++) {
    const { host } = message.url;
    const addresses = await permittedAddresses(message.url, options);
    const patience = limits.timeoutMs / 2;
    const wait = pacer.reserve(host, { rate: limits.rate, patience }, performance.now());
    if (wait > patience) {
      return { ok: false, error: `${host} takes no more calls for ${roughly(wait)}`, retryAfterMs: wait };
    }
    if (wait > 0) await sleep(wait, undefined, { signal });

    const answer = await exchange(message, { addresses, replyLimit: limits.replyLimit, signal });
    const { status, body, headers } = answer;
    if (status >= 200 && status < 300) return { ok: true, status, body };
    if (REDIRECTS.has(status) && headers.location) {
      if (redirects === LIMITS.redirects.most)
        throw new Problem(`${host} redirects more than ${redirects} times`);
      message = redirected(message, answer);
      continue;
    }
    const asked = status === 429 || status === 503 ? headers["retry-after"] : undefined;
    const retryAfterMs = retryAfterOf(asked, Date.now());
    if (retryAfterMs) pacer.rest(host, retryAfterMs, performance.now());
    const error = `${host} answered ${status} ${STATUS_CODES[status] ?? ""}`.trim();
    return { ok: false, error, status, body, retryAfterMs };
  }
}

async function permittedAddresses(
  url: URL,
  options: CallerOptions,
): Promise<[LookupAddress, ...LookupAddress[]]> {
  const { resolve = (name) => lookup(name, { all: true }) } = options;
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const check = (addresses?: LookupAddress[]): void => {
    const refusal = refusalOf(
      options,
      host,
      addresses?.map(({ address }) => address),
    );
    if (refusal) throw new Problem(refusal);
  };
  check();
  const [first, ...others] = isIP(host) ? [{ address: host, family: isIP(host) }] : await resolve(host);
  if (!first) throw new Problem(`${host} has no address`);
  check([first, ...others]);
  return [first, ...others];
}

/**
 * Only a redirect that repeats the request at the same origin is followed. Any other would hand the
 * credentials to a third party, or let a login page's 200 stand for the answer.
 */
function redirected(message: Message, { status, headers: { location = "" } }: Answer): Message {
  const { host, origin } = message.url;
  const url = URL.canParse(location, message.url.href) ? new URL(location, message.url) : undefined;
  if (url?.origin !== origin || url.username || url.password) {
    throw new Problem(`${host} redirects to another server: name that one's address instead`);
  }
  if (message.method !== "GET" && status < 307) {
    throw new Problem(`${host} answered ${status}, a redirect that would drop the request's body`);
  }
  return { ...message, url };
}
