// The parts of a scenario that do not depend on the API.

import fc from "fast-check";
import { FAULTS } from "../controller/faults.ts";
import type { Basics } from "../family.ts";
import { GUARD_ACTIONS, type GuardPlan, GUARDS } from "../guarding/guard.ts";
import type { Amount, Limits } from "../styles.ts";
import { BROKEN } from "../world.ts";
import { GAP_MS, UPHEAVALS } from "./upheavals.ts";
import type { Build } from "./workloads.ts";

export interface Setting extends Basics, Build {
  /** What is deployed over v1 before the events. */
  first: string;
  guard?: GuardPlan;
}

export const oneOf = fc.constantFrom;

export const LIMITS: Limits[] = [
  [1, 0],
  [0, 1],
  ["25%", "25%"],
  [2, 1],
  ["100%", 0],
];

/** An action, with how often it is chosen. */
export type Choice = [weight: number, ...parts: (string | fc.Arbitrary<unknown>)[]];

const after = oneOf<Basics["events"][0][0][]>("rest", "rest", "rest", 0, 15, 60, 300, 1000, 2100, 3000, 5000);

export function eventsOf(choices: Choice[]) {
  const event = fc.oneof(
    ...choices.map(([weight, ...parts]) => ({
      weight,
      arbitrary: fc.tuple(
        after,
        ...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part)),
      ),
    })),
  );
  return fc.array(event, { maxLength: 16, size: "max" });
}

export const BASICS = {
  faults: fc.subarray([...FAULTS]),
  startMs: oneOf(400, 10, 3000),
  drainMs: oneOf(200, 4000),
  seed: fc.noShrink(fc.nat(999)),
};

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

export const COMMON_ACTIONS: Choice[] = [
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
export function upheavalsOf(workload: fc.Arbitrary<string>, ...others: string[]): Choice[] {
  return [
    [2, "dip", oneOf(0, 0, 1), workload, oneOf(0, 20)],
    [1, "recreate", workload, GAP_MS],
    [1, "recreate", workload, GAP_MS, "orphan"],
    [1, "recreate", oneOf("service", ...others), GAP_MS],
  ];
}
