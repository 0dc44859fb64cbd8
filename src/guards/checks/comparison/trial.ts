// A trial is one statistical test, from a step's start: of failed requests, or of those above one bucket edge.

import { z } from "zod";
import type { Slice } from "../../providers/provider.ts";
import type { Sides } from "../context.ts";
import { addPair, dispersionOf, NO_SCATTER } from "./dispersion.ts";
import {
  addWindow,
  type Counts,
  countsSchema,
  type Limits,
  limitsSchema,
  NO_SUMS,
  sumsSchema,
} from "./judge.ts";

export const trialSchema = z.object({
  event: z.string().describe("What it counts: failed requests, or those above this bucket edge."),
  canary: countsSchema,
  stable: countsSchema,
  limits: limitsSchema,
  sums: sumsSchema.describe("Logarithms of likelihood ratios."),
  scatter: z.object({ sum: z.number(), weight: z.number() }).describe("How bursty stable's events are."),
});

export type Trial = z.infer<typeof trialSchema>;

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
