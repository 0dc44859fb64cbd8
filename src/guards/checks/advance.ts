import { safeHash } from "../../api/names.ts";
import { attempt, Problem } from "../../api/problem.ts";
import { type Check, checkErrors, timingOf } from "../../api/sluice/check.ts";
import { roughly } from "../../api/sluice/duration.ts";
import { compareArms } from "./comparison.ts";
import { TooCostly } from "./condition.ts";
import type { CheckContext } from "./context.ts";
import { prometheusProvider } from "./prometheus/provider.ts";
import type { Provider } from "./provider.ts";
import type { CheckState, Finding } from "./state.ts";
import { probeEndpoint, probeQuery } from "./threshold.ts";

/** After an outage, the past is read in windows of at most this length. */
const LONGEST_WINDOW = 5 * 60_000;
const LONGEST_MESSAGE = 400;
const REST_AFTER_COSTLY = 60_000;

export interface Advance {
  state: CheckState;
  /** Undefined if only a reply, or nothing at all, can change the state. */
  wakeAt?: number;
}

/** Takes the next look if it is due. Only `Failed` is final. `dryRun` and `onInconclusive` are the caller's. */
export function advanceCheck(check: Check, stored: CheckState | undefined, context: CheckContext): Advance {
  const { now } = context;
  const provider = check.prometheus && prometheusProvider(check.prometheus, context);
  const delay = provider?.delay ?? 0;
  const fresh = begin(check, context, delay);
  let state = stored?.subject === fresh.subject ? stored : fresh;
  if (state.verdict === "Failed") return { state };

  const excuse = reasonToSkip(check, context);
  if (excuse) return { state: { ...fresh, subject: "", verdict: "Skipped", message: excuse } };

  if (now >= state.next.at) {
    const finding = attempt(() => look(check, state, context, provider));
    if (!finding) return { state };
    state = record(check, state, finding, { now, delay });
  }
  return state.verdict === "Failed" ? { state } : applyTimeout(check, state, now);
}

function begin(check: Check, { now, step, since, split }: CheckContext, delay: number): CheckState {
  const { interval, warmup } = timingOf(check);
  // Edits to the other fields keep the evidence.
  const { compare, query, http, condition } = check;
  const subject = JSON.stringify([
    step,
    since,
    split?.weight,
    compare,
    query,
    http?.url,
    http?.body,
    condition,
  ]);
  const from = Math.max(since + warmup, now - delay - interval);
  return {
    verdict: "Running",
    message: "waiting for the first look",
    subject: safeHash(subject).slice(0, 10),
    next: { from, to: from + interval, at: from + interval + delay },
    undecidedSince: Math.max(from, now),
  };
}

function reasonToSkip(check: Check, { canary, stable }: CheckContext): string | undefined {
  if (!check.compare || !(canary.idle || stable.idle)) return undefined;
  return `nothing to compare: the step gives ${canary.idle ? "the canary" : "stable"} no traffic`;
}

function look(
  check: Check,
  state: CheckState,
  context: CheckContext,
  provider?: Provider,
): Finding | undefined {
  // Admission refuses these, but may not have been there.
  const [error] = checkErrors(check);
  if (error) throw new Problem(error);
  if (check.http) return probeEndpoint(check, check.http, state, context);
  if (!provider) throw new Problem("the check names no provider");
  return check.compare
    ? compareArms(check.compare, provider, state, context)
    : probeQuery(check, provider, state, context);
}

interface Time {
  now: number;
  /** How far the provider's data is behind. */
  delay: number;
}

function record(check: Check, state: CheckState, finding: Finding | Problem, time: Time): CheckState {
  const { now, delay } = time;
  const { interval } = timingOf(check);
  const { blind: _blind, secondsLeft: _secondsLeft, ...kept } = state;
  const undecidedSince = state.verdict === "Passed" ? now : state.undecidedSince;
  const blind = finding instanceof Problem;
  const { reread = false, ...news }: Finding = blind
    ? { verdict: "Running", message: finding.message, reread: true }
    : finding;
  const pause = finding instanceof TooCostly ? Math.max(interval, REST_AFTER_COSTLY) : interval;
  const next = check.compare
    ? nextWindow(reread ? state.next.from : state.next.to, { interval, delay, now, reread })
    : { from: now - delay, to: now - delay + pause, at: now + pause };
  const message = news.message.slice(0, LONGEST_MESSAGE);
  return { ...kept, ...news, ...(blind && { blind }), message, next, undecidedSince };
}

interface Pace extends Time {
  interval: number;
  reread: boolean;
}

/** Windows follow each other without gap or overlap. One that could not be read is read again, longer. */
function nextWindow(start: number, { interval, delay, now, reread }: Pace): CheckState["next"] {
  const longest = Math.max(interval, LONGEST_WINDOW);
  if (reread) {
    const to = Math.max(start, now - delay) + interval;
    // The oldest part is given up, so that a window which can never be read does not hold the step for ever.
    return { from: Math.max(start, to - longest), to, at: to + delay };
  }
  const to = Math.min(Math.max(start + interval, now - delay), start + longest);
  return { from: start, to, at: to + delay };
}

function applyTimeout(check: Check, state: CheckState, now: number): Advance {
  const { timeout } = timingOf(check);
  const deadline = state.undecidedSince + timeout;
  const wakeAt = Math.max(now, state.next.at);
  // To advance without evidence is the user's choice for a quiet service, and not for a broken provider.
  const isExempt = state.blind && check.onInconclusive === "Advance";
  if (state.verdict !== "Running" || isExempt) return { state, wakeAt };
  if (now < deadline) return { state, wakeAt: Math.min(wakeAt, deadline) };
  const message = `no verdict within ${roughly(timeout)}: ${state.message}`;
  return { state: { ...state, verdict: "Inconclusive", message }, wakeAt };
}
