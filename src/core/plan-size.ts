// What the limits need to know of a plan. Admission and the controller measure every API's plans in this form.

import { bytesOf, type Limit, LIMITS, overLimit } from "./limits.ts";

export interface Outline {
  steps: { workloads?: string[]; matches?: unknown[]; requestHeaderModifier?: unknown }[];
  routes?: number;
  /** How often webhooks are called in each step. */
  webhooks?: number;
}

/**
 * A message for each limit that a plan is over. A plan that was already over a limit `before` may stay so, but not
 * grow.
 */
export function excessesOf(outline: Outline, before?: Outline): string[] {
  const over = [...measure(outline)].filter(([{ most }, value]) => value > most);
  const earlier = over.length > 0 && before ? measure(before) : undefined;
  return over
    .filter(([limit, value]) => value > (earlier?.get(limit) ?? 0))
    .map(([limit, value]) => overLimit(limit, value));
}

function measure({ steps, routes = 0, webhooks = 0 }: Outline): Map<Limit, number> {
  const targets = steps.flatMap(({ workloads = [] }) => workloads);
  const splits = steps.flatMap(({ matches = [], requestHeaderModifier = [] }) => [
    matches,
    requestHeaderModifier,
  ]);
  return new Map([
    [LIMITS.steps, steps.length],
    [LIMITS.targets, new Set(targets).size],
    [LIMITS.stepTargets, targets.length],
    [LIMITS.routes, routes],
    [LIMITS.matches, steps.reduce((most, { matches = [] }) => Math.max(most, matches.length), 0)],
    [LIMITS.splits, bytesOf(splits.flat())],
    [LIMITS.webhookCalls, webhooks * steps.length],
  ]);
}
