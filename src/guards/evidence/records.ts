// Runs the checks of the step whose pods are in place, and keeps their records.

import { bytesOf, excess, LIMITS } from "../../core/limits.ts";
import { hasBegun, inPlaceSince, type Progress } from "../../engine/progress.ts";
import { advanceCheck, skippedCheck, suspendCheck } from "../checks/advance.ts";
import type { GuardContext, Round } from "../context.ts";
import { isClusterGuard } from "../coverage/privacy.ts";
import type { Check } from "../schema/check.ts";
import { type CheckRecord, type Failure, failureOf, type Guarding, type Stay } from "../state.ts";
import { appliesAt, canJudge, type Duty } from "./applied-checks.ts";
import { titleOf } from "./cleared-steps.ts";
import { type Course, exposureAt } from "./exposure.ts";
import { sidesOf } from "./sides.ts";

/** Checks run from when a step is in place, through every pause, until the next step begins. */
export function stayOf({ visit, behind }: Guarding, progress: Progress): Stay | undefined {
  if (!hasBegun(progress)) return behind;
  const [step, reachedAt] = [progress.step, inPlaceSince(progress)];
  return reachedAt === undefined || step !== visit.step
    ? undefined
    : { step, visit: visit.number, reachedAt };
}

export function runChecks(guarding: Guarding, duties: Duty[], scene: GuardContext): Round<CheckRecord> {
  const { release, situation, ask } = scene;
  const { now, plan, progress } = situation;
  const round: Round<CheckRecord> = { records: guarding.checks, failures: [], wakeAt: [], writes: [] };
  const stay = stayOf(guarding, progress);
  if (!stay || scene.workloads.length === 0) return round;

  const { step, visit } = stay;
  const course = { plan, progress, from: step };
  const judging = duties.filter((duty) => canJudge(duty, step, course));
  const shared = {
    now,
    step,
    steps: plan.steps.length,
    checks: Math.max(1, judging.filter(({ check }) => !check.dryRun).length),
    since: Math.max(stay.reachedAt, guarding.since),
    split: plan.traffic && plan.steps[step - 1]?.split,
    namespace: release.metadata.namespace ?? "",
    ask,
  };
  const judge = (duty: Duty, stored: CheckRecord | undefined): CheckRecord | undefined => {
    const { guard, check, subjects, target } = duty;
    const entry = { guard: guard.id, name: check.name, target, step, visit, dryRun: check.dryRun };
    if (judging.includes(duty)) {
      const operator = isClusterGuard(guard);
      const sides = sidesOf(scene, subjects[0]?.index ?? 0);
      const context = { ...shared, ...sides, secretNamespace: guard.namespace, operator };
      const { state, wakeAt } = advanceCheck(check, stored, context);
      round.wakeAt.push(wakeAt);
      return { ...state, ...entry, earlier: undefined };
    }
    const message = whyUnseen(duty, course);
    if (stored?.visit === visit && stored.verdict !== "Skipped")
      return { ...suspendCheck(stored, message), ...entry };
    // A workload whose turn has not come needs no record.
    if (
      !stored &&
      target !== undefined &&
      subjects.every((each) => exposureAt(step, each, course) === "none")
    )
      return undefined;
    return { ...skippedCheck(message), ...entry, earlier: lastFinding(stored) };
  };

  const records: CheckRecord[] = [];
  let bytes = 0;
  for (const duty of duties) {
    if (bytes > LIMITS.evidence.most) break;
    const stored = recordFor(guarding, duty);
    const isDue = appliesAt(duty.check, step);
    const record = isDue ? judge(duty, stored) : stored;
    if (!record) continue;
    records.push(record);
    bytes += bytesOf(record);
    const failure = isDue && failureIn(record, duty);
    if (failure) round.failures.push(failure);
  }
  return { ...round, records };
}

export function recordFor({ checks }: Guarding, { guard, check, target }: Duty): CheckRecord | undefined {
  return checks.find(
    (record) => record.guard === guard.id && record.name === check.name && record.target === target,
  );
}

/** Why some checks get no record, and so do not run. */
export function crowding({ checks }: Guarding): string | undefined {
  const refusal = excess(
    LIMITS.evidence,
    checks.reduce((sum, record) => sum + bytesOf(record), 0),
  );
  return refusal && `${refusal}; use fewer checks, or fewer workloads in a step`;
}

/** Drops the records of checks that are gone, and closes those that were left without a verdict. */
export function tidyChecks(guarding: Guarding, isRuled: boolean): CheckRecord[] {
  const visit = isRuled ? (guarding.behind?.visit ?? guarding.visit.number) : undefined;
  return guarding.checks.flatMap((record) => {
    const guard = guarding.guards.find(({ id }) => id === record.guard);
    const check = guard?.spec.checks?.find(({ name }) => name === record.name);
    if (!check) return [];
    const goesOn = record.visit === visit && appliesAt(check, record.step) && !guard?.waiver;
    if (record.verdict !== "Running" || goesOn) return record;
    const message = `step ${record.step} does not wait for its verdict`;
    return { ...record, ...skippedCheck(message), secondsLeft: undefined, earlier: record.message };
  });
}

/** Whether the verdict lets a step end, if it is fresh. */
export function clears({ verdict, blind, streak = 0 }: CheckRecord, { onInconclusive }: Check): boolean {
  // To advance without a verdict is the user's choice for a quiet service, and not for a broken one.
  const advances = onInconclusive === "Advance" && !blind && streak >= 0;
  return verdict === "Passed" || (verdict === "Inconclusive" && advances);
}

/** The checks of the step in force that have yet to clear it, by their records. */
function openChecks({ guards, checks, visit, behind }: Guarding): CheckRecord[] {
  return checks.filter((record) => {
    const guard = guards.find(({ id, problem, waiver }) => id === record.guard && !problem && !waiver);
    const check = guard?.spec.checks?.find(({ name }) => name === record.name);
    const counts = check && !check.dryRun && appliesAt(check, record.step) && record.verdict !== "Skipped";
    return counts && record.visit === (behind?.visit ?? visit.number) && !clears(record, check);
  });
}

/** Whether each check has had its say about the step, which is in place. */
export function isJudged(guarding: Guarding): boolean {
  const { guards, checks, visit, impasse } = guarding;
  const isDue = guards.some(
    ({ spec, waiver }) =>
      !waiver && spec.checks?.some((check) => !check.dryRun && appliesAt(check, visit.step)),
  );
  const hasBegun = checks.some((record) => record.visit === visit.number);
  return !impasse && (hasBegun || !isDue) && openChecks(guarding).length === 0;
}

/** The checks whose verdict holds the step until a person decides. */
export function holdingChecks(guarding: Guarding): CheckRecord[] {
  return openChecks(guarding).filter(({ verdict }) => verdict !== "Running");
}

/** Why the checks will not let the release go on by itself, short of a failure. */
export function needsPerson(guarding: Guarding): string | undefined {
  const record = inconclusiveCheck(guarding);
  return (
    guarding.impasse ?? (record && `${titleOf({ check: record, target: record.target })} is inconclusive`)
  );
}

/** One that has run out of time. */
export function inconclusiveCheck(guarding: Guarding): CheckRecord | undefined {
  return holdingChecks(guarding).find(({ verdict }) => verdict === "Inconclusive");
}

function whyUnseen({ subjects: [subject] }: Duty, course: Course): string {
  const exposure = subject && exposureAt(course.from, subject, course);
  if (exposure === "none") return "nothing to judge: there is no new pod";
  if (!subject?.changes) return "nothing to compare: the revision is the stable one";
  return `nothing to compare: the step gives ${exposure === "dark" ? "the canary" : "stable"} no traffic`;
}

function failureIn({ verdict, message }: CheckRecord, duty: Duty): Failure | undefined {
  const { guard, check } = duty;
  if (check.dryRun) return undefined;
  if (verdict === "Failed") return failureOf(guard, `${titleOf(duty)} failed: ${message}`);
  if (verdict !== "Inconclusive" || check.onInconclusive !== "Abort") return undefined;
  return { ...failureOf(guard, `${titleOf(duty)} is inconclusive: ${message}`), aborts: true };
}

function lastFinding(record: CheckRecord | undefined): string | undefined {
  if (!record || record.verdict === "Skipped") return record?.earlier;
  return `${record.verdict} at step ${record.step}: ${record.message}`;
}
