// Kruise's API moves a release to another step when an edit lowers the one that it is at.

import { podsFor } from "../../../engine/amounts.ts";
import { asksTheSame, type Plan, type Step } from "../../../engine/plan.ts";
import { grantedPods, type Situation } from "../../../engine/situation.ts";

/**
 * With 5 new pods at step 2, an edit from 1, 5, 8, 10 to 1, 2, 5, 10 leads to step 3: the first that covers them.
 * Lowering a step is no approval. So a step with more pods is chosen only if the edit rewrote it, and it is not the last.
 */
export function stepAfterEdit(situation: Situation, before: Plan): number | undefined {
  const { plan, progress, targets } = situation;
  const extraPods = (step: Step | undefined): number[] =>
    targets.map((target) => {
      const amount = step?.pods[target.id] ?? progress.granted[target.id] ?? 0;
      return podsFor(amount, target) - grantedPods(situation, target);
    });
  const covers = (step: Step | undefined): boolean => extraPods(step).every((extra) => extra >= 0);

  const index = plan.steps.findIndex(covers);
  if (index < 0 || covers(plan.steps[progress.step - 1] ?? plan.steps.at(-1))) return undefined;
  const addsNoPod = extraPods(plan.steps[index]).every((extra) => extra === 0);
  const isRewritten = !asksTheSame(plan.steps[index], before.steps[index]) && index < plan.steps.length - 1;
  return addsNoPod || isRewritten ? index + 1 : undefined;
}
