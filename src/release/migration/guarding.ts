import { definitionOf } from "../../guards/hooks/of-guards.ts";
import type { HookRecord } from "../../guards/hooks/record.ts";
import type { CheckRecord, ClearedSteps, Guarding, Hotfix, StepInPlace } from "../../guards/state.ts";
import type { Release } from "../schema.ts";

/** Format 1 called an attempt at a step a visit. */
type Visited<T> = Omit<T, "attempt"> & { visit: number };

interface Stored extends Omit<Guarding, "attempt" | "previousStep" | "clearedSteps" | "checks" | "hooks"> {
  visit: Guarding["attempt"];
  behind?: Visited<StepInPlace>;
  standing?: ClearedSteps;
  /** The first target's. */
  hotfix?: Hotfix;
  checks: Visited<CheckRecord>[];
  hooks: Visited<HookRecord>[];
}

export function migrateGuarding(draft: Release, { spec: { targets } }: Release): void {
  const stored = draft.status.guarding as unknown as Stored | undefined;
  if (!stored) return;
  const { visit, behind, standing, hotfix, checks, hooks, ...rest } = stored;
  draft.status.guarding = {
    ...rest,
    attempt: visit,
    previousStep: behind && withAttempt(behind),
    clearedSteps: standing ?? lastPasses(checks, targets.length),
    hotfixes: hotfix ? { [targets[0].id]: hotfix, ...rest.hotfixes } : rest.hotfixes,
    checks: checks.map(withAttempt),
    hooks: hooks.map((run) => ({ definition: definitionIn(stored, run), ...withAttempt(run) })),
  };
}

function withAttempt<T extends { visit: number }>({
  visit,
  ...rest
}: T): Omit<T, "visit"> & { attempt: number } {
  return { ...rest, attempt: visit };
}

/** The first builds kept only each check's last verdict, which was about all workloads together. */
function lastPasses(checks: Stored["checks"], workloads: number): ClearedSteps {
  const entries = checks.map(({ guard, name, verdict, step, earlier = "" }) => {
    const passedAt = verdict === "Passed" ? step : Number(/^Passed at step (\d+)/.exec(earlier)?.[1] ?? 0);
    return [`${guard}/${name}`, Array.from({ length: workloads }, () => passedAt)] as const;
  });
  return Object.fromEntries(entries);
}

/** They did not note which version of a hook ran. Without the one in the Release's copy, its Job would run again. */
function definitionIn({ guards }: Stored, run: Visited<HookRecord>): string | undefined {
  const hook = guards.find(({ id }) => id === run.guard)?.spec.hooks?.find(({ name }) => name === run.name);
  return hook && definitionOf(hook);
}
