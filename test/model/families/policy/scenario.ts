// The scenarios of a workload that has a policy's label.

import fc from "fast-check";
import { type Traffic, TRAFFIC } from "../../cluster/routers.ts";
import { GUARD_ACTIONS, GUARDS } from "../../guarding/guard.ts";
import { type Amount, STYLES, type UpdateLimits } from "../../styles.ts";
import { BROKEN } from "../../world.ts";
import type { Shape } from "../one-workload/scenario.ts";
import { BASICS, type Choice, eventsOf, LIMITS, oneOf, PLAIN_SETTING } from "../scenario.ts";
import { GAP_MS, UPHEAVALS } from "../upheavals.ts";

export interface Step {
  /** In percent. */
  traffic?: number;
  pods?: Amount;
  /** Requests with a certain header go to the new pods. */
  header?: true;
  /** Seconds. */
  pause?: number;
  approval?: true;
}

export interface Scenario extends Shape {
  /** The policy names no style, so `style` stands only for the workload's kind. */
  unnamed?: true;
  /** With no traffic, the workload has no Service either. */
  worker?: true;
  /** The policy `standard` is a ClusterRolloutPolicy. */
  clusterWide?: true;
  /** It is one, and selects the workload, which starts with no label. A custom kind cannot be selected. */
  selects?: true;
  /** A route of this kind leads to the second Service. It is made with that, early or late. */
  innerRoute?: Traffic;
  steps: Step[];
  /** The guard is a part of each policy, or each requires it. Otherwise it selects the workload by itself. */
  guardIs?: "carried" | "required";
}

export const PLAIN: Scenario = {
  style: "batches",
  traffic: "none",
  replicas: 4,
  limits: PLAIN_SETTING.limits,
  steps: [{ traffic: 25, approval: true }],
  first: "v2",
  events: [],
  faults: [],
  historyLimit: 10,
  startMs: 400,
  drainMs: 200,
  seed: 0,
};

/** The routes that Sluice finds by itself. */
const DISCOVERED: Traffic[] = TRAFFIC.filter((each) => !["none", "script", "several"].includes(each));

const upTo = (max: number) => fc.integer({ min: 1, max });
const seldom = oneOf(undefined, undefined, undefined, true);

const step = fc
  .record({
    traffic: oneOf(25, undefined, undefined, 25, 5, 50, 80, 100, 0),
    pods: oneOf<Amount[]>(
      undefined,
      undefined,
      undefined,
      undefined,
      undefined,
      1,
      2,
      5,
      "10%",
      "50%",
      "100%",
    ),
    header: oneOf(undefined, undefined, undefined, undefined, undefined, true),
    pause: oneOf(undefined, undefined, undefined, 3, 15),
    approval: oneOf(true, true, undefined),
  })
  .filter((each) => Object.values(each).some((value) => value !== undefined));

/** Validation refuses a step with fewer pods than an earlier one, where the two can be compared. */
const steps = fc.array(step, { minLength: 1, maxLength: 3 }).map((list) => {
  const size = (pods: Amount) => (typeof pods === "number" ? 20 * pods : Number.parseInt(pods, 10));
  const counts = list.flatMap(({ pods }) => pods ?? []).toSorted((a, b) => size(a) - size(b));
  return list.map((each) => (each.pods === undefined ? each : { ...each, pods: counts.shift() }));
});

const VERSION = oneOf("v3", "v2", "v1", "v4", "v5", BROKEN);
/** No policy is called `missing`, and `null` takes the label off. */
const LABEL = oneOf(null, null, null, "standard", "standard", "standard", "careful", "default", "missing");

const actions: Choice[] = [
  [16, "approve"],
  [8, "rollBack"],
  [8, "approveAll"],
  [6, "abort"],
  [4, "retry"],
  [1, "promote"],
  [24, "deploy", VERSION],
  [12, "scale", oneOf(6, 2, 1, 1, 0, 0, 3, 4, 8, 10)],
  [10, "label", LABEL],
  [3, "label", LABEL, VERSION],
  [4, "plan", steps],
  [4, "restyle", oneOf(null, "Partition", "Canary", "BlueGreen")],
  [4, "remove", oneOf("policy", "policy", "guard")],
  [2, "deselect"],
  [8, "restart"],
  [3, "weaken", oneOf(5, 30)],
  [1, "loseKey"],
  [2, "pause"],
  [2, "resume"],
  [2, "dropRoute", oneOf("route", "innerRoute")],
  [2, "addRoutes"],
  [3, "addRollout"],
  [2, "deleteRollout"],
  [3, "limits", oneOf<UpdateLimits[]>(...LIMITS, "Recreate", "Recreate")],
  [5, "apply"],
  [2, "replace"],
  [2, "editNetwork"],
  [4, "failPod", upTo(8)],
  [2, "deletePod", upTo(8)],
  [4, "outage", oneOf(5, 30)],
  [2, "deleteWorkload"],
  [3, "recreate", oneOf("workload", "service", "policy", "guard"), GAP_MS],
  [2, "recreate", "workload", GAP_MS, "orphan"],
  [1, "remake", LABEL, GAP_MS],
  [2, "remake", LABEL, GAP_MS, "orphan"],
  [1, "deployThroughWebhook", oneOf(null, "v5"), oneOf("v3", "v2", "v1")],
  ...GUARD_ACTIONS,
  ...UPHEAVALS,
];

export const scenarios = fc.record({
  events: eventsOf(actions),
  ...BASICS,
  steps,
  guard: GUARDS,
  guardIs: oneOf(undefined, "carried", "required"),
  clusterWide: oneOf(undefined, true),
  selects: seldom,
  traffic: oneOf("none", "none", "none", "ingress", "route", ...DISCOVERED),
  innerRoute: oneOf(undefined, undefined, undefined, "route", "grpc", "istio", "traefik"),
  worker: seldom,
  style: oneOf("batches", "batches", "canary", "blueGreen", ...Object.keys(STYLES)),
  unnamed: oneOf(undefined, true),
  inPlace: oneOf(undefined, true),
  replicas: oneOf(4, 2, 2, 1, 1, 3, 5, 7),
  limits: oneOf<UpdateLimits[]>(...LIMITS, "Recreate"),
  first: oneOf("v2", "v2", "v2", "v2", "v2", BROKEN),
  minReadySeconds: oneOf(undefined, undefined, undefined, 1),
  historyLimit: oneOf(10, 10, 0),
  inner: oneOf(undefined, undefined, undefined, undefined, true, true, "late"),
}) as fc.Arbitrary<Scenario>;
