import { asksTheSame, type Plan } from "../engine/plan.ts";
import type { Directions } from "../release/lifecycle/adapter.ts";
import type { Release } from "../release/schema.ts";
import { viewOf } from "../release/view.ts";

/**
 * A release is at batch 2, and `batchPartition` is lowered to 0. The pods of batch 2 stay, but an edit of that batch is
 * not allowed. So the release keeps the steps that it has, and goes no further.
 */
export function withinPartition(
  plan: Plan,
  release: Release,
  batchPartition = Number.POSITIVE_INFINITY,
): Directions {
  const { step, outcome } = viewOf(release);
  const { steps } = release.spec.plan;
  const batch = Math.min(step, plan.steps.length) - 1;
  if (outcome || batch <= batchPartition || asksTheSame(plan.steps[batch], steps[step - 1])) return { plan };
  const reason = `batch ${batch} was edited, and is beyond batchPartition: raise that, or undo the edit`;
  return { plan: { ...plan, steps }, blocker: () => ({ reason }) };
}
