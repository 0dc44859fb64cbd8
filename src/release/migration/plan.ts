import type { Amount } from "../../engine/amounts.ts";
import type { Plan, Readiness, Step } from "../../engine/plan.ts";
import type { Release } from "../schema.ts";

interface StepV1 extends Omit<Step, "inCopy" | "readiness"> {
  aside?: boolean;
  windows?: Record<string, Amount>;
  excused?: string[];
  tolerances?: Record<string, Amount>;
}

interface PlanV1 extends Pick<Plan, "paused" | "traffic"> {
  steps: StepV1[];
  tolerance?: Amount;
  cutOver?: boolean;
  refusesNewerRevision?: boolean;
  rollsBackInSteps?: boolean;
  keepsHold?: boolean;
  stopsShort?: string[];
}

/** The plan's flags become its `endings`, and a step's lists become one `readiness` for each target. */
export function migratePlan(draft: Release, stored: Release): void {
  const plan: PlanV1 = stored.spec.plan;
  const ids = stored.spec.targets.map(({ id }) => id);
  draft.spec.plan = {
    steps: plan.steps.map((step) => migrateStep(step, ids, plan.tolerance)),
    paused: plan.paused,
    traffic: plan.traffic,
    endings: {
      promotion: { split: plan.cutOver ? { weight: 100 } : undefined, held: plan.stopsShort },
      rollback: plan.rollsBackInSteps ? "inSteps" : "atOnce",
      newerRevision: plan.refusesNewerRevision ? "waits" : "supersedes",
      letGo: plan.keepsHold ? "holds" : "resumes",
    },
  };
}

function migrateStep(step: StepV1, ids: string[], planTolerance: Amount | undefined): Step {
  const { aside, windows = {}, excused = [], tolerances = {}, ...unchanged } = step;
  const entries = ids.flatMap((id): [string, Readiness][] => {
    if (excused.includes(id)) return [[id, { ignored: true }]];
    const [window, tolerance] = [windows[id], tolerances[id] ?? planTolerance];
    return (window ?? tolerance) === undefined ? [] : [[id, { window, tolerance }]];
  });
  return {
    ...unchanged,
    inCopy: aside,
    readiness: entries.length > 0 ? Object.fromEntries(entries) : undefined,
  };
}
