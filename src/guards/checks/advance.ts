// One check over time: when it looks, which window it reads, and when its verdict is too old or too late.

import { roughly } from "../../core/duration.ts";
import { safeHash } from "../../core/names.ts";
import { attempt, Problem } from "../../core/problem.ts";
import type { Ask } from "../calls/request.ts";
import { metricsOf } from "../providers/list.ts";
import type { Metrics } from "../providers/provider.ts";
import { checkErrors } from "../schema/check-errors.ts";
import { type Check, isAuto, timingOf } from "../schema/check.ts";
import { foundPresets, lookByPresets, withPresets } from "./comparison/auto.ts";
import { judgeSignals } from "./comparison/compare.ts";
import { readSignal } from "./comparison/read.ts";
import { atNextStep } from "./comparison/trial.ts";
import { TooCostly } from "./condition.ts";
import type { CheckContext } from "./context.ts";
import { previewPast } from "./preview.ts";
import { probePods } from "./probe/look.ts";
import type { CheckState, Finding } from "./state.ts";
import { askEndpoint, askQuery } from "./threshold.ts";
import { comparePods } from "./workers/compare.ts";

/** After an outage, the past is read in windows of at most this length. */
const LONGEST_WINDOW = 5 * 60_000;
const LONGEST_MESSAGE = 400;
const REST_AFTER_COSTLY = 60_000;
/** A look is on time within this, or a sixth of its interval, besides the time that its call took. */
const LEEWAY = 2000;
const LONGEST_CALL = 60_000;

interface Advance {
  state: CheckState;
  /** Undefined if only a reply, or nothing at all, can change the state. */
  wakeAt?: number;
}

/** Takes the next look if it is due. Only `Failed` is final. `dryRun` and `onInconclusive` are the caller's. */
export function advanceCheck(check: Check, stored: CheckState | undefined, context: CheckContext): Advance {
  const { now } = context;
  let took = 0;
  const ask: Ask = (request) => {
    const reply = context.ask(request);
    took = Math.max(took, Math.min(Math.ceil(reply?.tookMs ?? 0), LONGEST_CALL));
    return reply;
  };
  const metrics = metricsOf(check, { ...context, ask });
  const delay = metrics?.store.delay ?? 0;
  const fresh = begin(check, context, delay);
  let state =
    stored?.subject === fresh.subject ? stored : withPresets(check, withPool(fresh, stored), stored, now);
  if (state.verdict === "Failed") return { state };
  if (state.basis === "narrow" && !context.narrow) {
    const message = `no wider step follows any more, so this one needs the full verdict; so far ${state.bound}`;
    state = { ...state, verdict: "Running", message, basis: undefined, undecidedSince: now };
  }

  if (now >= state.next.at) {
    const finding = attempt(() => look(check, state, { ...context, ask }, metrics));
    if (!finding) return { state };
    state = record(check, state, finding, { now, delay, took });
  }
  return state.verdict === "Failed" ? { state } : applyTimeout(check, state, now);
}

/** For a step with nothing to measure, such as one without new pods. What earlier steps have pooled stays. */
export function skippedCheck(message: string, stored?: CheckState): CheckState {
  const idle = { subject: "", next: { from: 0, to: 0, at: 0 }, undecidedSince: 0 };
  const presets = foundPresets(stored);
  return { verdict: "Skipped", message, ...idle, ...poolOf(stored), ...(presets && { presets }) };
}

/** For a step that has lost what the check measures, as by scaling down. The evidence stays, and the timeout stands still. */
export function suspendCheck(state: CheckState, message: string): CheckState {
  if (state.verdict === "Failed") return state;
  return {
    ...state,
    verdict: "Running",
    message,
    basis: undefined,
    secondsLeft: undefined,
    freshUntil: undefined,
  };
}

function begin(check: Check, context: CheckContext, delay: number): CheckState {
  const { now, step, since, split, canary, stable, past } = context;
  const { interval, warmup } = timingOf(check);
  // Edits to the other fields keep the evidence.
  const { compare, probe, query, http, condition } = check;
  // A probe's evidence is about the request, however often it is sent.
  const probed = probe && { ...probe, perSecond: undefined };
  const subject = JSON.stringify([
    step,
    since,
    split?.weight,
    compare ?? probed,
    query,
    http?.url,
    http?.body,
    condition,
    ...(past ? [past] : []),
  ]);
  // Requests that a match picks are no random sample, so they are not pooled with others. Nor is the past.
  const sample = probed ? [probed] : [compare, split?.matches];
  const pool = past ? subject : JSON.stringify([canary.revision, stable.revision, ...sample]);
  const from = Math.max(since + warmup, probe ? now : now - delay - interval);
  return {
    verdict: "Running",
    message: "waiting for the first look",
    subject: safeHash(subject).slice(0, 10),
    pool: safeHash(pool).slice(0, 10),
    next: probe ? roundAt(from, interval) : { from, to: from + interval, at: from + interval + delay },
    undecidedSince: Math.max(from, now),
  };
}

/** A step takes over the evidence of those before it, and reads no window that they have counted. */
function withPool(fresh: CheckState, stored: CheckState | undefined): CheckState {
  if (!stored?.trials || stored.pool !== fresh.pool) return fresh;
  const { from, to, at } = fresh.next;
  const overlap = Math.max(0, stored.next.from - from);
  return { ...fresh, ...poolOf(stored), next: { from: from + overlap, to: to + overlap, at: at + overlap } };
}

/** A release only gets past a failure by a person's word, so the evidence for that failure ends with it. */
function poolOf(stored: CheckState | undefined): Pick<CheckState, "pool" | "trials" | "waited"> {
  if (!stored?.trials || stored.verdict === "Failed") return {};
  return { pool: stored.pool, trials: stored.trials.map(atNextStep), waited: stored.waited };
}

function look(
  check: Check,
  state: CheckState,
  context: CheckContext,
  metrics?: Metrics,
): Finding | undefined {
  // Admission refuses an invalid check, but may have been down when this one was written.
  const [error] = checkErrors(check);
  if (error) throw new Problem(error);
  if (check.http) return askEndpoint(check, check.http, state, context);
  if (check.probe) return probePods(check, check.probe, state, context);
  if (!metrics) throw new Problem("the check names no provider");
  if (!check.compare) return askQuery(check, metrics, state, context);
  if (isAuto(check)) return lookByPresets(check, metrics, state, context);
  if (context.preview)
    return previewPast(check.compare, metrics, { next: state.next, past: context.preview }, context);
  if (check.compare.perPod) return comparePods(check, metrics, state, context);
  const signal = readSignal(check.compare, metrics, state, context);
  return signal && judgeSignals(check, [signal], state, context);
}

interface Time {
  now: number;
  /** How far the provider's data is behind. */
  delay: number;
}

function record(
  check: Check,
  state: CheckState,
  finding: Finding | Problem,
  time: Time & { took: number },
): CheckState {
  const { now, delay, took } = time;
  const { interval } = timingOf(check);
  const { blind: _blind, basis: _basis, secondsLeft: _secondsLeft, ...kept } = state;
  // A look reads the window that was due. After an outage that is long ago, and says nothing about now.
  const lateness = now - state.next.at - took;
  const isLate = lateness > Math.max(LEEWAY, interval / 6);
  // Time in which the controller did not look does not count towards the timeout.
  const shifted =
    isLate && state.undecidedSince < now
      ? Math.min(now, state.undecidedSince + lateness)
      : state.undecidedSince;
  const undecidedSince = state.verdict === "Passed" ? now : shifted;
  const { reread = false, ...news }: Finding =
    finding instanceof Problem
      ? { verdict: "Running", message: finding.message, reread: true, blind: true }
      : finding;
  const rest = isLate && news.verdict === "Passed" ? 0 : interval;
  const pause = finding instanceof TooCostly ? Math.max(interval, REST_AFTER_COSTLY) : rest;
  const next = check.probe
    ? roundAt(Math.max(now, state.next.to), interval)
    : check.compare
      ? nextWindow(reread ? state.next.from : state.next.to, { interval, delay, now, reread })
      : { from: now - delay + pause - Math.max(pause, interval), to: now - delay + pause, at: now + pause };
  const message = news.message.slice(0, LONGEST_MESSAGE);
  // A verdict stays fresh while the next call is under way. Otherwise two slow checks might never be fresh at once.
  const freshUntil = isLate ? undefined : Math.max(now + 1, next.at) + took;
  return { ...kept, ...news, message, next, undecidedSince, freshUntil };
}

/** A probe makes the requests of its window, so its look begins with the window. */
function roundAt(at: number, interval: number): CheckState["next"] {
  return { from: at, to: at + interval, at };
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
  const isCatchingUp = state.freshUntil === undefined && state.next.at <= now;
  if (state.verdict !== "Running" || isCatchingUp) return { state, wakeAt };
  if (now < deadline) return { state, wakeAt: Math.min(wakeAt, deadline) };
  const message = `no verdict within ${roughly(timeout)}: ${state.message}`;
  return { state: { ...state, verdict: "Inconclusive", message }, wakeAt };
}
