import type { RequestMatch } from "../../../../core/split.ts";
import type { RolloutStep } from "../rollout.ts";
import { strategyOf, styleOf } from "../style.ts";
import { weightOnlyIn } from "../v1alpha1/rollout-mapping.ts";
import {
  type FieldError,
  percentOf,
  quoted,
  strategyPath,
  type ReviewedRollout,
  within,
} from "./reviewed.ts";

interface ReviewedStep extends RolloutStep {
  path: string;
  /** The request gave a `weight` and no `replicas`. */
  weightOnly: boolean;
}

export function stepsOf(reviewed: ReviewedRollout): ReviewedStep[] {
  const { rollout, alpha } = reviewed;
  const isWeightOnly = weightOnlyIn(rollout.metadata.annotations);
  return (strategyOf(rollout).steps ?? []).map((step, index) => ({
    ...step,
    path: `${strategyPath(reviewed)}.steps[${index}]`,
    weightOnly: alpha && isWeightOnly(step, index),
  }));
}

export function steersTraffic({ traffic, matches = [] }: RolloutStep): boolean {
  return traffic !== undefined || matches.length > 0;
}

export function* stepErrors(reviewed: ReviewedRollout): Generator<FieldError> {
  const steps = stepsOf(reviewed);
  if (steps.length === 0)
    yield { field: `${strategyPath(reviewed)}.steps`, message: "add at least one step" };
  for (const [index, step] of steps.entries()) {
    if (!step.weightOnly) yield* replicasErrors(step, reviewed);
    yield* trafficErrors(step, reviewed);
    yield* partitionLimitErrors(step, reviewed);
    const previous = steps[index - 1];
    if (previous) yield* orderErrors(previous, step, reviewed);
    for (const [at, match] of (step.matches ?? []).entries()) {
      yield* matchErrors(match, `${step.path}.matches[${at}]`);
    }
    const duration = step.pause?.duration ?? 0;
    if (duration < 0) {
      const message = `${duration} is negative; give 0 or more seconds, or leave it out to wait for approval`;
      yield { field: `${step.path}.pause.duration`, message };
    }
  }
}

function* replicasErrors(
  { path, replicas }: ReviewedStep,
  { alpha }: ReviewedRollout,
): Generator<FieldError> {
  if (typeof replicas === "number" ? within(replicas, 1) : within(percentOf(replicas), 1, 100)) return;
  const fix = 'give a count above 0, without quotes, or a percentage from "1%" to "100%"';
  const missing = alpha ? "is required in a step without a weight" : "is required";
  const fault = replicas === undefined ? missing : `${quoted(replicas)} is not a number of pods`;
  yield { field: `${path}.replicas`, message: `${fault}; ${fix}` };
}

function* trafficErrors(
  { path, traffic, weightOnly }: ReviewedStep,
  { rollout, alpha }: ReviewedRollout,
): Generator<FieldError> {
  const min = styleOf(rollout) === "blueGreen" || (alpha && !weightOnly) ? 0 : 1;
  if (traffic === undefined || within(percentOf(traffic), min, 100)) return;
  yield alpha
    ? { field: `${path}.weight`, message: `${traffic} is not a share of traffic; give ${min} to 100` }
    : {
        field: `${path}.traffic`,
        message: `${quoted(traffic)} is not a share of traffic; give "${min}%" to "100%", or leave it out`,
      };
}

/** A rollback first sends every request to the old pods, so enough of them must be left. */
function* partitionLimitErrors(step: ReviewedStep, reviewed: ReviewedRollout): Generator<FieldError> {
  const limit = reviewed.partitionPercentLimit;
  if (styleOf(reviewed.rollout) !== "partition" || !steersTraffic(step)) return;
  if (!within(percentOf(step.replicas), limit + 1, 100) || isFromKubeVela(reviewed)) return;
  const fix = reviewed.alpha ? "give the step replicas alone" : "remove the step's traffic and matches";
  yield {
    field: podShareField(step),
    message: `a step that steers traffic may replace at most ${limit}% of the pods in partition style, not ${step.replicas}; lower it, ${fix}, or raise --partition-percent-limit`,
  };
}

/** KubeVela's built-in traits are older than the limit, and end every release with a weight of 100. */
function isFromKubeVela({ rollout: { metadata } }: ReviewedRollout): boolean {
  return Object.keys({ ...metadata.labels, ...metadata.annotations }).some((key) =>
    key.includes(".oam.dev/"),
  );
}

function* orderErrors(
  previous: ReviewedStep,
  step: ReviewedStep,
  { rollout, alpha }: ReviewedRollout,
): Generator<FieldError> {
  if (falls(previous.replicas, step.replicas)) {
    const message = `${step.replicas} is below the ${previous.replicas} of the step before; steps count all new pods so far, so give at least that`;
    yield { field: podShareField(step), message };
    if (step.weightOnly) return;
  }
  const { canary } = rollout.spec.strategy;
  if (alpha && canary?.trafficRoutings?.length && falls(previous.traffic, step.traffic)) {
    const message = `${step.traffic} is below the ${previous.traffic} of the step before; give at least that, or use v1beta1, where traffic may fall`;
    yield { field: `${step.path}.weight`, message };
  }
}

/** A count and a percentage cannot be compared without the workload's size. */
function falls(from: RolloutStep["replicas"], to: RolloutStep["replicas"]): boolean {
  if (typeof from === "number" && typeof to === "number") return to < from;
  return within(percentOf(to), 0, (percentOf(from) ?? 0) - 1);
}

function podShareField({ path, weightOnly }: ReviewedStep): string {
  return `${path}.${weightOnly ? "weight" : "replicas"}`;
}

function* matchErrors({ headers = [] }: RequestMatch, field: string): Generator<FieldError> {
  const firsts = new Map(headers.map(({ name }, index) => [name, index] as const).reverse());
  for (const [index, { name }] of headers.entries()) {
    if (firsts.get(name) === index) continue;
    const message = `${name} is already in this match; put each alternative value in a match of its own`;
    yield { field: `${field}.headers[${index}].name`, message };
  }
}
