// `preset: auto`. A check's first look finds the presets that have series for the workload, and the release keeps them:
// one whose series vanish later holds the step, as if the user had named it.

import { roughly } from "../../../core/duration.ts";
import {
  candidateOf,
  candidatesWith,
  discoveryQuery,
  type PresetChoice,
} from "../../providers/prometheus/discovery.ts";
import type { Metrics } from "../../providers/provider.ts";
import { type Check, type Compare, isAuto } from "../../schema/check.ts";
import type { CheckContext } from "../context.ts";
import { previewPast } from "../preview.ts";
import type { CheckState, Finding } from "../state.ts";
import { fill } from "../template.ts";
import { judgeSignals } from "./compare.ts";
import { readSignal, usesVariable } from "./read.ts";
import type { Signal } from "./signal.ts";

const LOOKBACK = 5 * 60_000;
/** A source that sees less than this share of the busiest one's requests would only delay the verdict. */
const LEAST_SHARE = 0.1;

const isOfErrors = ({ preset }: PresetChoice): boolean => preset.endsWith("/errors");

/** A step takes over what an earlier one has found. Without that, it looks for series at once. */
export function withPresets(
  check: Check,
  fresh: CheckState,
  stored: CheckState | undefined,
  now: number,
): CheckState {
  if (!isAuto(check)) return fresh;
  const presets = foundPresets(stored);
  return presets ? { ...fresh, presets } : { ...fresh, next: { ...fresh.next, at: now } };
}

export function foundPresets(state: CheckState | undefined): CheckState["presets"] {
  return state?.presets?.length ? state.presets : undefined;
}

export function lookByPresets(
  check: Check,
  metrics: Metrics,
  state: CheckState,
  context: CheckContext,
): Finding | undefined {
  const { next } = state;
  const known = foundPresets(state);
  const presets = known ?? findPresets(check, metrics, next.at - metrics.store.delay, context);
  if (!presets) return undefined;
  const [first] = presets;
  if (!first) {
    const message = noneText(metrics, context);
    return { verdict: "Running", message, presets, reread: true, blind: true };
  }
  if (context.preview) {
    const finding = previewPast(compareBy(first, check), metrics, { next, past: context.preview }, context);
    return finding && { ...finding, presets };
  }
  if (!known) {
    const message = `waiting for the first look; ${usesText(presets)}`;
    return { verdict: "Running", message, presets, reread: true };
  }

  // A step that splits no traffic has no Service for each side. The pods' own series then judge it alone.
  const readable = presets.filter((choice) => isReadable(choice, metrics, context));
  const used = readable.some(isOfErrors) ? readable : presets;
  const signals = used.map((choice) => {
    const signal = readSignal(compareBy(choice, check), metrics, state, context);
    return signal && { ...signal, name: choice.preset };
  });
  if (signals.includes(undefined)) return undefined;
  const finding = judgeSignals(check, signals as Signal[], state, context);
  return { ...finding, message: `${finding.message}; ${usesText(used)}` };
}

/** What the check would say if it named this preset. */
export function compareBy({ preset, labels }: PresetChoice, { compare }: Check): Compare {
  return { ...compare, preset, labels };
}

/** Those of errors come first. Without one of them there are none: a canary that fails at once has a fine latency. */
function findPresets(
  check: Check,
  metrics: Metrics,
  to: number,
  context: CheckContext,
): PresetChoice[] | undefined {
  const { provider, store } = metrics;
  const candidates = candidatesWith(check.compare?.labels).filter((each) =>
    isReadable(each, metrics, context),
  );
  const end = context.past?.to ?? to;
  const window = { from: end - LOOKBACK, to: end };
  const template = discoveryQuery(candidates, LOOKBACK / 1000);
  const readings = store.evaluate(
    fill(template, { context, side: "stable", window }, provider.escape),
    window,
  );
  if (!readings) return undefined;

  const found = readings.flatMap((reading) => {
    const candidate = candidateOf(reading, candidates);
    return candidate && reading.value >= 0 ? [{ ...candidate, requests: reading.value }] : [];
  });
  const errors = busiestOf(found.filter(isOfErrors));
  const isIdle = check.onNoSeries === "Waive" && errors.every(({ requests }) => requests === 0);
  if (isIdle || errors.length === 0) return [];
  const all = [...errors, ...busiestOf(found.filter((each) => !isOfErrors(each)))];
  return all.map(({ preset, labels }) => ({ preset, labels }));
}

/** Each preset once, under the label names that find the most. */
function busiestOf<Found extends PresetChoice & { requests: number }>(found: Found[]): Found[] {
  const sorted = found.toSorted((a, b) => a.requests - b.requests);
  const most = sorted.at(-1)?.requests ?? 0;
  const busy = sorted.filter(({ requests }) => requests >= LEAST_SHARE * most);
  const byName = new Map(busy.map((each) => [each.preset, each]));
  return [...byName.values()].toSorted((a, b) => a.preset.localeCompare(b.preset));
}

function isReadable(
  { preset }: PresetChoice,
  { provider }: Metrics,
  { canary, stable, preview }: CheckContext,
): boolean {
  const hasServices = stable.service !== undefined && (preview ?? canary.service) !== undefined;
  return hasServices || !usesVariable({ preset }, provider, "service");
}

function usesText(presets: PresetChoice[]): string {
  const names = presets.map(({ preset }) => preset).join(", ");
  return `uses ${names}${presets.every(isOfErrors) ? ", and judges no latency" : ""}`;
}

function noneText(metrics: Metrics, context: CheckContext): string {
  const all = candidatesWith(undefined);
  const candidates = all.filter((each) => isReadable(each, metrics, context));
  const names = new Set(candidates.filter(isOfErrors).map(({ metric }) => metric));
  const gateways =
    candidates.length < all.length ? "; a gateway's metrics need a step that splits traffic" : "";
  return `no preset has series of the stable revision in the last ${roughly(LOOKBACK)}: looked for ${[...names].join(", ")}${gateways}`;
}
