// Admission refuses a plan that is too large, but may not have been there, and does not know the workloads.

import { bytesOf, excess, LIMITS } from "../core/limits.ts";
import { excessesOf, type Outline } from "../core/plan-size.ts";
import { Problem } from "../core/problem.ts";
import { sameJson } from "../core/values.ts";
import type { Instructions } from "./instructions.ts";
import type { Release, ReleaseSpec } from "./schema.ts";

/** What a release comes to record about one workload at one step. */
const BYTES_PER_STEP_TARGET = 400;

/** Throws a `Problem` if a release must not begin. What it takes over from an `interrupted` one has to end. */
export function requireRoom(release: Release, interrupted: Release | undefined): void {
  if (release.status.progress.outcome) return;
  const outline = outlineOf(release.spec);
  const stepTargets = outline.steps.flatMap(({ workloads }) => workloads).length;
  const refusal =
    excessesOf(outline, interrupted && outlineOf(interrupted.spec))[0] ??
    (interrupted
      ? undefined
      : excess(LIMITS.release, bytesOf(release) + stepTargets * BYTES_PER_STEP_TARGET));
  if (refusal) throw new Problem(`The release cannot begin: ${refusal}`);
}

/** An edit that takes the plan over a limit holds the release at the steps that it has. Every way out stays open. */
export function withinLimits(instructions: Instructions, { spec }: Release): Instructions {
  if (sameJson(instructions.plan.steps, spec.plan.steps)) return instructions;
  const [refusal] = excessesOf(outlineOf({ plan: instructions.plan }), outlineOf({ plan: spec.plan }));
  if (!refusal) return instructions;
  const hold = { reason: `the edited plan is not taken up: ${refusal}` };
  return { ...instructions, plan: { ...instructions.plan, steps: spec.plan.steps }, blocker: () => hold };
}

function outlineOf({ plan, routing }: Pick<ReleaseSpec, "plan" | "routing">): Outline {
  return {
    steps: plan.steps.map(({ pods, split }) => ({ ...split, workloads: Object.keys(pods) })),
    routes: routing?.routes.length,
  };
}
