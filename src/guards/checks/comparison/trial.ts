// A trial is one statistical test, from a step's start: of failed requests, or of those above one bucket edge.

import type { Sides } from "../context.ts";
import { addPair, dispersionOf, NO_SCATTER, type Scatter } from "./dispersion.ts";
import { addWindow, type Counts, type Limits, NO_SUMS, type Sums } from "./judge.ts";
import type { Slice } from "../../providers/provider.ts";

export interface Trial extends Sides<Counts> {
  /** Which of a slice's events it counts. */
  event: string;
  limits: Limits;
  sums: Sums;
  scatter: Scatter;
}

const NOTHING: Counts = { total: 0, events: 0 };

export function openTrial(event: string, limits: Limits): Trial {
  return { event, limits, sums: NO_SUMS, scatter: NO_SCATTER, canary: NOTHING, stable: NOTHING };
}

export function countsOf(slices: Slice[], event: string): Counts {
  const total = slices.reduce((sum, slice) => sum + slice.total, 0);
  const events = slices.reduce((sum, slice) => sum + (slice.events[event] ?? 0), 0);
  // Two counters are not read at the same instant.
  return { total, events: Math.max(0, Math.min(events, total)) };
}

/** Learns the size of bursts from those of stable's slices that `isNew` picks. They are in order of time. */
export function learn(trial: Trial, stable: Slice[], isNew: (slice: Slice) => boolean): Trial {
  const latest = new Map<string, Counts>();
  let { scatter } = trial;
  for (const slice of stable) {
    const counts = countsOf([slice], trial.event);
    const before = latest.get(slice.source);
    if (before && isNew(slice)) scatter = addPair(scatter, before, counts);
    latest.set(slice.source, counts);
  }
  return { ...trial, scatter };
}

export function weigh(trial: Trial, window: Sides<Counts>): Trial {
  const { canary, stable } = window;
  if (canary.total === 0 || stable.total === 0) return trial;
  return {
    ...trial,
    sums: addWindow(trial.sums, window, trial.limits, dispersionOf(trial.scatter)),
    canary: plus(trial.canary, canary),
    stable: plus(trial.stable, stable),
  };
}

/** The trial after `times` as many requests again, at the same rates. */
export function project(trial: Trial, times: number): Trial {
  const scaled = ({ total, events }: Counts): Counts => ({ total: total * times, events: events * times });
  return weigh(trial, { canary: scaled(trial.canary), stable: scaled(trial.stable) });
}

export const rateOf = ({ total, events }: Counts): number => (total > 0 ? events / total : 0);

const plus = (a: Counts, b: Counts): Counts => ({ total: a.total + b.total, events: a.events + b.events });
