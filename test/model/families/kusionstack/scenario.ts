import fc from "fast-check";
import { ANSWER } from "../../guarding/guard.ts";
import type { Amount } from "../../styles.ts";
import {
  AMOUNT,
  BASICS,
  COMMON_ACTIONS,
  eventsOf,
  oneOf,
  PLAIN_SETTING,
  type Setting,
  SETTING,
  SIZE,
  upheavalsOf,
  VERSION,
} from "../scenario.ts";

export const NAMES = ["a", "b", "c"];

export interface Batch {
  replicas: Amount;
  breakpoint?: boolean;
  /** The one workload that it is narrowed to. */
  only?: string;
  window?: Amount;
}

export interface Scenario extends Setting {
  /** Of the workloads a, b and c. */
  sizes: number[];
  /** The last is a RolloutRun that the user makes, beside a Manual Rollout that only holds. */
  start: "Auto" | "Manual" | "byHand";
  canary?: { replicas: Amount; weight?: number; header?: boolean };
  traffic: "ingress" | "route";
  batches: Batch[];
  /** Webhooks at every point, which now and then fail or ask for time. */
  webhooks?: boolean;
  tolerance?: Amount;
}

export const PLAIN: Scenario = {
  ...PLAIN_SETTING,
  sizes: [3],
  start: "Auto",
  traffic: "ingress",
  batches: [{ replicas: "100%" }],
};

const batch = fc.record({
  replicas: AMOUNT,
  breakpoint: oneOf(undefined, true, true),
  only: oneOf(undefined, undefined, undefined, undefined, "a"),
  window: oneOf(undefined, undefined, undefined, 1, "50%"),
});

/** Most plans end with every pod, and some stop short. */
const batches = fc
  .tuple(
    fc.array(batch, { maxLength: 3 }),
    oneOf("100%", "100%", "100%", "100%", "50%"),
    oneOf(undefined, true),
  )
  .map(([first, replicas, breakpoint]) => [...first, { replicas, breakpoint }]);

const name = oneOf("a", "b");
const holder = oneOf("rollout", "run");

export const scenarios = fc.record({
  events: eventsOf([
    [10, "command", "continue", holder],
    [4, "command", oneOf("pause", "unpause", "retry", "skip", "force-skip-current-batch", "cancel"), holder],
    [3, "deploy", VERSION],
    [3, "deploy", VERSION, name],
    [2, "rollBack"],
    [1, "rollBack", name],
    [3, "trigger"],
    [4, "scale", SIZE, name],
    [2, "plan", batches],
    [1, "disable", oneOf(true, false)],
    [1, oneOf("replace", "editNetwork")],
    [2, "remove", oneOf("run", "rollout", "a", "strategy", "topology")],
    [1, "remove", holder, "force"],
    [4, "answer", ANSWER, name],
    [1, "hotfix", name],
    ...upheavalsOf(name, "rollout"),
    ...COMMON_ACTIONS,
  ]),
  batches,
  canary: fc.option(
    fc.record({
      replicas: oneOf<Amount[]>(1, 2, "50%"),
      weight: oneOf(undefined, 20, 50, 100),
      header: oneOf(undefined, undefined, true),
    }),
    { nil: undefined, freq: 3 },
  ),
  sizes: oneOf([3], [2, 3], [2, 1], [4, 2], [1, 2, 2]),
  start: oneOf("Auto", "Auto", "Manual", "byHand"),
  traffic: oneOf("ingress", "route"),
  webhooks: oneOf(undefined, undefined, true),
  tolerance: oneOf(undefined, undefined, undefined, 1, "50%"),
  ...SETTING,
  ...BASICS,
}) as fc.Arbitrary<Scenario>;
