// What a policy's schema cannot say. Each error starts with the path of its field.

import { at, type Errors, unless } from "../../../core/field-errors.ts";
import { excessesOf } from "../../../core/plan-size.ts";
import type { Amount } from "../../../engine/amounts.ts";
import { guardErrors, selectorErrors } from "../../../guards/schema/validation.ts";
import { ownGuardOf } from "./guards.ts";
import type { Policy, PolicySpec, PolicyStep } from "./schema.ts";

/** Whether the operator has given one is asked when a release begins. */
const ANY_PROMETHEUS = "http://prometheus";

const PERCENTAGE = /^(100|[1-9]?[0-9])%$/;

export function policyErrors(policy: Policy): Errors {
  const { steps } = policy.spec;
  const excesses = excessesOf({ steps });
  if (excesses.length > 0) return at("spec.steps", excesses);
  return [
    ...steps.flatMap((step, index) =>
      stepErrors(step, steps.slice(0, index)).map((error) => `spec.steps[${index}]${error}`),
    ),
    ...blueGreenErrors(policy.spec),
    ...(["namespaceSelector", "selector"] as const).flatMap((field) =>
      selectorErrors(policy.spec[field]).map((error) => `spec.${field}.${error}`),
    ),
    ...guardErrors(ownGuardOf(policy, ANY_PROMETHEUS).spec).map((error) =>
      error.replace(/^spec/, "spec.guard"),
    ),
  ];
}

function stepErrors(step: PolicyStep, earlier: PolicyStep[]): Errors {
  const { traffic, pods, matches, pause, approval } = step;
  const before = earlier.findLast((each) => each.pods !== undefined)?.pods;
  return [
    ...unless(
      [traffic, pods, matches, pause].some((field) => field !== undefined) || approval,
      ": it asks for nothing; give it traffic, pods, matches, a pause or an approval",
    ),
    ...unless(
      traffic === undefined || PERCENTAGE.test(traffic),
      `.traffic: ${JSON.stringify(traffic)} is not a share of the requests; give a whole percentage, from 0% to 100%`,
    ),
    ...unless(
      pods === undefined || isSomePods(pods),
      `.pods: ${JSON.stringify(pods)} is not a number of pods; give a count above 0, without quotes, or 1% to 100%`,
    ),
    ...unless(
      !falls(before, pods),
      `.pods: ${pods} is below the ${before} of an earlier step; steps count all new pods so far, so give at least that`,
    ),
  ];
}

function isSomePods(pods: Amount): boolean {
  return typeof pods === "number" ? pods > 0 : PERCENTAGE.test(pods) && pods !== "0%";
}

/** A count and a percentage cannot be compared without the workload's size. */
function falls(from: Amount | undefined, to: Amount | undefined): boolean {
  return typeof from === typeof to && Number.parseInt(`${to}`, 10) < Number.parseInt(`${from}`, 10);
}

function blueGreenErrors({ style, steps }: PolicySpec): Errors {
  const index = steps.findLastIndex(
    ({ pods, traffic, matches }) => (pods ?? traffic ?? matches) !== undefined,
  );
  return unless(
    style !== "BlueGreen" || (steps[index]?.pods ?? "100%") === "100%",
    `spec.steps[${index}].pods: the promotion of BlueGreen sends every request to the new pods, so end on 100%`,
  );
}
