import type { z } from "zod";
import { ROLLING_STYLE } from "../../../core/kruise-keys.ts";
import { overLimit } from "../../../core/limits.ts";
import { fitsInAlpha } from "./conversion.ts";
import { type Rollout, rolloutSpec } from "./rollout.ts";
import { strategyOf, styleOf } from "./style.ts";
import { sameMeaning } from "./v1alpha1/merge.ts";
import { sizeErrors } from "./validation/sizes.ts";
import { strategyErrors } from "./validation/strategy.ts";
import {
  annotationPath,
  type FieldError,
  strategyPath,
  type ReviewedRollout,
  type ValidationOptions,
  workloadPath,
} from "./validation/reviewed.ts";
import { likelyMistakes } from "./validation/warnings.ts";
import { sameWorkload, workloadErrors } from "./validation/workload.ts";

export type { FieldError, ValidationOptions };

export interface RolloutRequest {
  /** In v1beta1 form, like the other Rollouts here, whatever the version of the request. */
  rollout: Rollout;
  /** Absent on create. */
  old?: Rollout;
  version: "v1alpha1" | "v1beta1";
  /** The Rollouts in the namespace. The one under review may be among them. */
  others: Rollout[];
  /** What the routers say of a Rollout that is otherwise sound. */
  traffic?: (rollout: Rollout) => ValidationResult;
}

export interface ValidationResult {
  errors: FieldError[];
  warnings: string[];
}

const DISABLING_FINISHES =
  "spec.disabled: disabling finishes the running release once its guards allow, so every pod gets the new version without further steps; to hold it instead, set spec.strategy.paused";

export function validateRollout(request: RolloutRequest, options: ValidationOptions): ValidationResult {
  const { rollout, version } = request;
  const reviewed: ReviewedRollout = { ...options, rollout, alpha: version === "v1alpha1" };
  const old = request.old && isReadable(request.old) ? request.old : undefined;
  // Only a Rollout of the same workload matters. No other is parsed, so a large or broken one cannot get in the way.
  const { name } = rollout.spec?.workloadRef ?? {};
  const others = request.others.filter(
    (other) => other.spec?.workloadRef?.name === name && isReadable(other),
  );
  const judge = (each: Rollout): ValidationResult => {
    const errors = faultsOf({ ...reviewed, rollout: each }, others);
    return errors.length === 0 && request.traffic ? request.traffic(each) : { errors, warnings: [] };
  };
  const { errors: faults, warnings: remarks } = judge(rollout);
  if (!isReadable(rollout)) return { errors: faults, warnings: [] };

  // A fault that is already stored must not stop anyone from pausing, disabling or mending the Rollout.
  const stored = new Set(old && judge(old).errors.map(describe));
  const errors = [...sizeErrors(reviewed, old), ...faults.filter((fault) => !stored.has(describe(fault)))];
  const warnings = [
    ...faults.map(describe).filter((fault) => stored.has(fault)),
    ...likelyMistakes(reviewed),
    ...remarks,
  ];
  const phase = old?.status?.phase;
  if (old && (phase === "Progressing" || phase === "Terminating"))
    errors.push(...frozenErrors(reviewed, old));
  if (phase === "Progressing" && rollout.spec.disabled && !old?.spec.disabled)
    warnings.push(DISABLING_FINISHES);
  return { errors, warnings };
}

/**
 * Whether the spec has the shape that the rules expect. A list that is too long is an error, but the rules can still
 * read it.
 */
function isReadable(rollout: Rollout): boolean {
  return schemaIssues(rollout).every(({ code }) => code === "too_big");
}

/** The API server has checked the schema of the request's version only, and that of v1alpha1 is looser. */
function schemaIssues(rollout: Rollout): z.core.$ZodIssue[] {
  return rolloutSpec.safeParse(rollout.spec, { reportInput: true }).error?.issues ?? [];
}

function faultsOf(reviewed: ReviewedRollout, others: Rollout[]): FieldError[] {
  const { rollout } = reviewed;
  const faults = schemaIssues(rollout).map((issue) => schemaError(issue, reviewed));
  if (!isReadable(rollout)) return faults;
  if (!fitsInAlpha(rollout)) {
    const message = "is too large to be served as v1alpha1; shorten the matches or the annotations";
    faults.push({ field: "spec.strategy", message });
  }
  return [...faults, ...workloadErrors(reviewed, others), ...strategyErrors(reviewed)];
}

function schemaError(issue: z.core.$ZodIssue, reviewed: ReviewedRollout): FieldError {
  const { path, message, input } = issue;
  const parts = path.map((part) => (typeof part === "number" ? `[${part}]` : `.${String(part)}`));
  const field = `spec${parts.join("")}`;
  if (issue.code === "too_big" && Array.isArray(input))
    return { field, message: overLimit({ name: "items", most: Number(issue.maximum) }, input.length) };
  if (field !== "spec.workloadRef") return { field, message };
  return {
    field: workloadPath(reviewed),
    message: "is required; give the workload's apiVersion, kind and name",
  };
}

function* frozenErrors(reviewed: ReviewedRollout, old: Rollout): Generator<FieldError> {
  const { rollout, alpha } = reviewed;
  const [before, after] = [strategyOf(old), strategyOf(rollout)];
  const frozen = (field: string, what: string): FieldError => ({
    field,
    message: `${what} cannot change while the Rollout is ${old.status?.phase}; let the release end, or roll it back, first`,
  });
  if (!sameWorkload(old, rollout)) yield frozen(workloadPath(reviewed), "the workload");
  else if (styleOf(old) !== styleOf(rollout)) {
    yield frozen(alpha ? annotationPath(ROLLING_STYLE) : "spec.strategy", `the style, ${styleOf(old)},`);
  }
  if (!sameMeaning(before.trafficRoutings, after.trafficRoutings)) {
    yield frozen(`${strategyPath(reviewed)}.trafficRoutings`, "the routing");
  }
  if (!alpha && before.steps?.length !== after.steps?.length && !isStarting(old)) {
    yield frozen(`${strategyPath(reviewed)}.steps`, "the number of steps");
  }
}

/**
 * True until step 1 has paused. A tool that applies the workload just before its Rollout may still change the steps
 * then.
 */
function isStarting({ status }: Rollout): boolean {
  if (status?.phase !== "Progressing") return false;
  // Until the first step begins, the status may still show where the last release ended.
  if (status.conditions?.some(({ reason }) => reason === "Initializing")) return true;
  const { currentStepIndex = 1, currentStepState = "" } = status.canaryStatus ?? status.blueGreenStatus ?? {};
  return currentStepIndex <= 1 && !["StepPaused", "StepReady", "Completed"].includes(currentStepState);
}

function describe({ field, message }: FieldError): string {
  return `${field}: ${message}`;
}
