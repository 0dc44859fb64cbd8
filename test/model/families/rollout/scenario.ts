// What a run is made of. A scenario is plain data, so a failing one can be printed and pasted into a test.

import fc from "fast-check";
import { TRAFFIC } from "../../cluster/routers.ts";
import { GUARD_ACTIONS, type GuardAction, GUARDS } from "../../guarding/guard.ts";
import { type Amount, type Limits, STYLES } from "../../styles.ts";
import { BROKEN } from "../../world.ts";
import type { Shape } from "../one-workload/scenario.ts";
import { BASICS, type Choice, eventsOf, LIMITS, oneOf } from "../scenario.ts";
import { GAP_MS, type Upheaval, UPHEAVALS } from "../upheavals.ts";

export interface Step {
  replicas: Amount;
  weight?: number;
  /** Requests with a certain header go to the new pods. */
  header?: boolean;
  /** Seconds. Without them the step waits for approval. */
  pause?: number;
}

export type Action =
  | ["deploy", version: string]
  | ["scale" | "jump" | "failPod" | "deletePod", number]
  | ["outage", seconds: number]
  | ["deployThroughWebhook", written: string | null, version: string]
  | GuardAction
  | Upheaval
  | ["plan", Step[]]
  | ["limits", Limits]
  | ["approve" | "rollBack" | "pause" | "resume" | "disable" | "enable" | "apply" | "replace" | "editNetwork"]
  | ["abort" | "promote" | "retry" | "unpause" | "deleteRollout" | "forceDeleteRollout" | "deleteWorkload"];

/** Milliseconds after the event before, or once all is at rest. */
export type Event = [after: number | "rest", ...Action];

export interface Scenario extends Shape {
  /** The feature gate `KeepWorkloadPausedOnRolloutDeletion` is off. */
  finishesOnDeletion?: true;
  steps: Step[];
  events: Event[];
  tolerance?: Amount;
}

/** The simplest value of each part, which is where shrinking ends. */
export const PLAIN: Scenario = {
  style: "batches",
  traffic: "none",
  replicas: 4,
  limits: [1, 0],
  steps: [{ replicas: 1 }],
  first: "v2",
  events: [],
  faults: [],
  historyLimit: 10,
  startMs: 400,
  drainMs: 200,
  seed: 0,
};

const upTo = (max: number) => fc.integer({ min: 1, max });

const step = fc.record({
  replicas: oneOf<Amount[]>(1, 2, 3, 5, "20%", "50%", "80%", "100%"),
  weight: oneOf(undefined, 20, 5, 50, 80, 100, 0),
  header: oneOf(undefined, undefined, undefined, undefined, true),
  pause: oneOf(undefined, undefined, undefined, undefined, 0, 3, 15),
});

/** Validation refuses a step with fewer pods than the one before, where the two can be compared. */
const steps = fc.array(step, { minLength: 1, maxLength: 3 }).map((list) => {
  const size = ({ replicas }: Step) =>
    typeof replicas === "number" ? 20 * replicas : Number.parseInt(replicas, 10);
  return list.toSorted((a, b) => size(a) - size(b));
});

const actions: Choice[] = [
  [16, "approve"],
  [8, "rollBack"],
  [6, "abort"],
  [3, "retry"],
  [1, "promote"],
  [24, "deploy", oneOf("v3", "v2", "v1", "v4", "v5", BROKEN)],
  [12, "scale", oneOf(6, 2, 1, 1, 0, 0, 3, 4, 8, 10)],
  [4, "jump", upTo(3)],
  [4, "plan", steps],
  [2, "limits", oneOf(...LIMITS)],
  [2, "pause"],
  [4, "resume"],
  [2, "apply"],
  [2, "replace"],
  [2, "editNetwork"],
  [4, "failPod", upTo(8)],
  [2, "deletePod", upTo(8)],
  [2, "outage", oneOf(5, 30)],
  [1, "disable"],
  [3, "enable"],
  [3, oneOf("deleteRollout", "forceDeleteRollout", "deleteWorkload")],
  [2, "recreate", oneOf("workload", "service", "rollout"), GAP_MS],
  [2, "recreate", "workload", GAP_MS, "orphan"],
  [2, "deployThroughWebhook", oneOf(null, "v5"), oneOf("v3", "v2", "v1")],
  ...GUARD_ACTIONS,
  ...UPHEAVALS,
];

export const scenarios = fc.record({
  events: eventsOf(actions),
  ...BASICS,
  steps,
  guard: GUARDS,
  finishesOnDeletion: oneOf(undefined, undefined, undefined, true),
  traffic: oneOf("none", "none", ...TRAFFIC),
  style: oneOf("batches", ...Object.keys(STYLES)),
  inPlace: oneOf(undefined, true),
  replicas: oneOf(4, 2, 2, 1, 3, 3, 5, 7),
  limits: oneOf<Scenario["limits"][]>(...LIMITS, "Recreate"),
  first: oneOf("v2", "v2", "v2", "v2", "v2", BROKEN),
  tolerance: oneOf(undefined, undefined, undefined, 1, "50%"),
  minReadySeconds: oneOf(undefined, undefined, undefined, 1),
  historyLimit: oneOf(10, 10, 0),
  inner: oneOf(undefined, undefined, undefined, undefined, true, true, "late"),
}) as fc.Arbitrary<Scenario>;
