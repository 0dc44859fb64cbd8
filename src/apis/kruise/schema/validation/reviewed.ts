import type { IntOrString } from "../../../../core/crd.ts";
import type { Rollout } from "../rollout.ts";

export interface FieldError {
  field: string;
  message: string;
}

export interface ValidationOptions {
  /** Refuse workloads of kinds that are not built in. */
  filterWorkloadType: boolean;
  /** The largest percentage of pods that a step which steers traffic may replace, in partition style. */
  partitionPercentLimit: number;
}

/** A Rollout under review. Errors name its fields as the version of the request does. */
export interface ReviewedRollout extends ValidationOptions {
  rollout: Rollout;
  alpha: boolean;
}

export function workloadPath({ alpha }: ReviewedRollout): string {
  return alpha ? "spec.objectRef.workloadRef" : "spec.workloadRef";
}

export function strategyPath({ rollout }: Pick<ReviewedRollout, "rollout">): string {
  return `spec.strategy.${rollout.spec.strategy.blueGreen ? "blueGreen" : "canary"}`;
}

export function annotationPath(key: string): string {
  return `metadata.annotations[${key}]`;
}

/** The number in a percentage such as `"20%"`. */
export function percentOf(value: IntOrString | undefined): number | undefined {
  return typeof value === "string" && /^\d+%$/.test(value) ? Number.parseInt(value, 10) : undefined;
}

export function within(value: number | undefined, min: number, max = 2 ** 31 - 1): boolean {
  return value !== undefined && value >= min && value <= max;
}

export function quoted(value: unknown): string {
  return JSON.stringify(value);
}
