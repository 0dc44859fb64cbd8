// The parts of a scenario that do not depend on the API.

import fc from "fast-check";
import type { Basics } from "../family.ts";
import { GUARD_ACTIONS, type GuardPlan, GUARDS } from "../guarding/guard.ts";
import { LIMITS } from "./rollout/scenario.ts";
import { GAP_MS, UPHEAVALS } from "./upheavals.ts";
import { BROKEN } from "../world.ts";
import type { Build } from "./workloads.ts";

export type Amount = number | string;

export interface Setting extends Basics, Build {
  /** What is deployed over v1 before the events. */
  first: string;
  guard?: GuardPlan;
}

export const oneOf = fc.constantFrom;
export const VERSION = oneOf("v3", "v2", "v1", BROKEN);
export const SIZE = oneOf(6, 2, 1, 0, 3, 4);
export const AMOUNT = oneOf<Amount[]>(1, 2, 3, "20%", "50%", "80%", "100%");

export const PLAIN_SETTING: Setting = {
  kind: "Deployment",
  limits: [1, 0],
  first: "v2",
  events: [],
  faults: [],
  startMs: 400,
  drainMs: 200,
  seed: 0,
};

export const SETTING = {
  kind: oneOf("Deployment", "StatefulSet"),
  limits: oneOf(...LIMITS),
  guard: GUARDS,
  first: oneOf("v2", "v2", "v2", "v2", "v2", BROKEN),
};

/** Weighted, as `eventsOf` takes them. */
export const COMMON_ACTIONS: [number, ...unknown[]][] = [
  [3, "abort"],
  [1, "retry"],
  [2, "apply"],
  [2, "failPod", fc.integer({ min: 1, max: 8 })],
  [1, "deletePod", fc.integer({ min: 1, max: 8 })],
  [1, "outage", oneOf(5, 30)],
  ...GUARD_ACTIONS,
  ...UPHEAVALS,
];

/** The events that need to know a family's workloads, and the keys of its other manifests. */
export function upheavalsOf(workload: fc.Arbitrary<string>, ...others: string[]): [number, ...unknown[]][] {
  return [
    [2, "dip", oneOf(0, 0, 1), workload, oneOf(0, 20)],
    [1, "recreate", workload, GAP_MS],
    [1, "recreate", workload, GAP_MS, "orphan"],
    [1, "recreate", oneOf("service", ...others), GAP_MS],
  ];
}
