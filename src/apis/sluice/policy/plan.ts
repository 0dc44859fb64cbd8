// A policy's steps in the engine's terms, for one workload.

import { millisecondsIn } from "../../../core/duration.ts";
import { splitOf } from "../../../core/split.ts";
import { type Amount, podsFor } from "../../../engine/amounts.ts";
import { type Plan, type Step, USUAL_ENDINGS } from "../../../engine/plan.ts";
import type { PolicySpec, PolicyStep, PolicyStyle } from "./schema.ts";

const DEFAULT_GRACE_PERIOD = "3s";

/** What decides how a workload takes the steps. */
export interface Shape {
  /** What the plan calls the workload. */
  id: string;
  style: PolicyStyle;
  /** Undefined if its kind does not say, as for a DaemonSet. */
  replicas?: number;
  /** Routes lead to it, and the release steers them. */
  hasRoute: boolean;
  /** Two versions must never run together. */
  recreates?: boolean;
}

type Goal = Pick<Step, "split"> & { amount: Amount };

/** Whether a release has to look for routes at all. */
export function steersTraffic({ style, steps }: PolicySpec): boolean {
  return style === "BlueGreen" || steps.some(({ traffic, matches }) => (traffic ?? matches) !== undefined);
}

export function planOf({ steps, gracePeriod = DEFAULT_GRACE_PERIOD }: PolicySpec, shape: Shape): Plan {
  const isBlueGreen = shape.style === "BlueGreen";
  const traffic = { graceSeconds: secondsIn(gracePeriod), services: true };
  return {
    steps: shape.recreates ? [allAtOnce(steps, shape)] : inTurn(steps, shape),
    paused: false,
    traffic: shape.hasRoute ? traffic : isBlueGreen ? { ...traffic, bySelectors: true } : undefined,
    endings: isBlueGreen
      ? { ...USUAL_ENDINGS, promotion: { split: { weight: 100 } }, newerRevision: "waits" }
      : USUAL_ENDINGS,
  };
}

/** A step that only waits keeps the pods and traffic of the one before. */
function inTurn(steps: PolicyStep[], shape: Shape): Step[] {
  let goal: Goal = { amount: 0 };
  return steps.map((step) => {
    const asked = goalOf(step, shape) ?? goal;
    // Pods already released stay, and guards judge only a step that has pods.
    goal = { ...asked, amount: asked.amount || goal.amount };
    const seconds = secondsIn(step.pause);
    const wait = step.approval ? { minSeconds: seconds || undefined } : { pauseSeconds: seconds };
    return { pods: { [shape.id]: goal.amount }, split: goal.split, ...wait };
  });
}

/** There is nothing between no pod and all of them. So the approval comes first, and the pauses follow as one. */
function allAtOnce(steps: PolicyStep[], { id }: Shape): Step {
  return {
    pods: { [id]: "100%" },
    breakpoint: steps.some(({ approval }) => approval) || undefined,
    pauseSeconds: steps.reduce((sum, { pause }) => sum + secondsIn(pause), 0),
  };
}

function goalOf({ traffic, pods, matches }: PolicyStep, shape: Shape): Goal | undefined {
  const weight = traffic === undefined ? undefined : Number.parseInt(traffic, 10);
  const split = splitOf({ weight, matches });
  if (!split) return pods === undefined ? undefined : { amount: pods };
  if (shape.style === "BlueGreen") return { amount: pods ?? "100%", split };
  // A batch of a single pod leaves no stable one to keep from the testers' pod. A share stays, since it may be scaled up.
  const splits = shape.hasRoute && (shape.style === "Canary" || shape.replicas !== 1 || Boolean(weight));
  if (splits) return { amount: pods ?? (weight ? `${weight}%` : 1), split };
  // Every new pod now gets its share of all requests, so a step for testers alone starts none.
  return { amount: fewer(weight ?? 0, pods, shape.replicas) };
}

/** A count is compared with the share at the present size. It stays a count, so scaling up cannot pass either limit. */
function fewer(percent: number, pods: Amount = "100%", replicas = 100): Amount {
  if (percent === 0) return 0;
  if (typeof pods === "string") return `${Math.min(percent, Number.parseInt(pods, 10))}%`;
  return Math.min(pods, podsFor(`${percent}%`, { replicas: Math.max(1, replicas), sparesOne: true }));
}

function secondsIn(duration = "0s"): number {
  return millisecondsIn(duration) / 1000;
}
