// Runs the checks of the step whose pods are in place, and keeps their records.

import { bytesOf, excess, LIMITS } from "../../core/limits.ts";
import { hasBegun, inPlaceSince, type Progress } from "../../engine/progress.ts";
import { skippedCheck, suspendCheck } from "../checks/advance.ts";
import type { GuardContext } from "../context.ts";
import type { Check } from "../schema/check.ts";
import { type CheckRecord, type Failure, failureOf, type Guarding, type StepInPlace } from "../state.ts";
import { type AppliedCheck, appliesAt } from "./applied-checks.ts";
import { titleOf } from "./cleared-steps.ts";
import { exposureAt, type PlanPosition } from "./exposure.ts";
import { withoutQueries } from "./history.ts";
import { entryOf, lastFinding, lookOf, type Occasion } from "./looks.ts";
import { usesPast } from "./past.ts";
import { awaitsPast, type Duty, dutyAt, watchesReplacing } from "./watch.ts";
import { selectsAny } from "./workload-labels.ts";

/** Checks run from when a step is in place, through every pause, until the next step begins. */
export function checkedStep(
  { attempt, previousStep }: Guarding,
  progress: Progress,
): StepInPlace | undefined {
  if (!hasBegun(progress)) return previousStep;
  const [step, reachedAt] = [progress.step, inPlaceSince(progress)];
  return reachedAt === undefined || step !== attempt.step
    ? undefined
    : { step, attempt: attempt.number, reachedAt };
}

/** A step that is taking the last pods or traffic from the stable revision. Checks watch it from its beginning. */
function replacingStep({ attempt, pasts = {} }: Guarding, progress: Progress): StepInPlace | undefined {
  const starts = Object.values(pasts).map(({ to }) => to);
  const isReplacing = hasBegun(progress) && progress.step === attempt.step && starts.length > 0;
  return isReplacing
    ? { step: attempt.step, attempt: attempt.number, reachedAt: Math.max(...starts) }
    : undefined;
}

const QUERIES_UP_TO = LIMITS.evidence.most / 4;

interface CheckResults {
  records: CheckRecord[];
  failures: Failure[];
  wakeAt: (number | undefined)[];
}

export function runChecks(guarding: Guarding, checks: AppliedCheck[], context: GuardContext): CheckResults {
  const { plan, progress } = context.situation;
  const results: CheckResults = { records: guarding.checks, failures: [], wakeAt: [] };
  const inPlace = checkedStep(guarding, progress);
  const checked = inPlace ?? replacingStep(guarding, progress);
  const at = checked ?? { step: progress.step, attempt: guarding.attempt.number, reachedAt: 0 };
  const position = { plan, progress, from: at.step };
  const dutyOf = (applied: AppliedCheck): Duty | undefined => {
    if (awaitsPast(applied, guarding, plan, progress)) return "past";
    if (inPlace) return dutyAt(applied, guarding.clearedSteps, position);
    return checked && watchesReplacing(applied, guarding.clearedSteps, position) ? "nothing" : undefined;
  };
  const looking = checks.filter(dutyOf);
  if (context.workloads.length === 0 || (!inPlace && looking.length === 0)) return results;

  const deciding = Math.max(1, looking.filter(({ check }) => !check.dryRun).length);
  const occasion = { ...at, isInPlace: inPlace !== undefined, position, guarding, context, checks: deciding };
  const records: CheckRecord[] = [];
  let bytes = bytesOf(guarding.labels);
  for (const applied of checks) {
    if (bytes > LIMITS.evidence.most) break;
    const stored = recordFor(guarding, applied);
    const duty = dutyOf(applied);
    const isSkipped = !duty && inPlace && appliesAt(applied.check, at.step);
    const { record, wakeAt } = duty
      ? lookOf(applied, duty, stored, occasion)
      : { record: isSkipped ? skippedRecord(applied, stored, occasion) : stored };
    if (!record) continue;
    // In a release of many workloads, the later ones give up their queries to leave room for all.
    const kept = bytes > QUERIES_UP_TO ? withoutQueries(record) : record;
    records.push(kept);
    results.wakeAt.push(wakeAt);
    bytes += bytesOf(kept);
    const failure = record !== stored && failureIn(record, applied);
    if (failure) results.failures.push(failure);
  }
  return { ...results, records };
}

/** For a check that the step shows nothing. One that still owes it a verdict keeps its evidence. */
function skippedRecord(
  applied: AppliedCheck,
  stored: CheckRecord | undefined,
  occasion: Occasion,
): CheckRecord | undefined {
  const { step, attempt, position } = occasion;
  const [message, entry] = [whySkipped(applied, position), entryOf(applied, occasion)];
  const needsNoVerdict = stored?.owes ?? position.progress.promoting ?? usesPast(applied, position);
  if (stored?.attempt === attempt && stored.verdict !== "Skipped" && !needsNoVerdict)
    return { ...suspendCheck(stored, message), ...entry };
  // A workload whose turn has not come needs no record.
  const isAhead = applied.workloads.every((each) => exposureAt(step, each, position) === "noPods");
  if (!stored && applied.target !== undefined && isAhead) return undefined;
  return { ...skippedCheck(message, stored), ...entry, earlier: lastFinding(stored) };
}

export function recordFor(
  { checks }: Guarding,
  { guard, check, target }: AppliedCheck,
): CheckRecord | undefined {
  return checks.find(
    (record) => record.guard === guard.id && record.name === check.name && record.target === target,
  );
}

/** Why some checks get no record, and so do not run. */
export function evidenceExcess({ checks, labels }: Guarding): string | undefined {
  const refusal = excess(
    LIMITS.evidence,
    checks.reduce((sum, record) => sum + bytesOf(record), bytesOf(labels)),
  );
  return refusal && `${refusal}; use fewer checks, or fewer workloads in a step`;
}

/** Drops the records of checks that are gone, and closes those that were left without a verdict. */
export function tidyChecks(guarding: Guarding, isInForce: boolean): CheckRecord[] {
  const attempt = isInForce ? (guarding.previousStep?.attempt ?? guarding.attempt.number) : undefined;
  return guarding.checks.flatMap((record) => {
    const guard = guarding.guards.find(({ id }) => id === record.guard);
    const check = guard?.spec.checks?.find(({ name }) => name === record.name);
    if (!check) return [];
    const goesOn = record.attempt === attempt && isAbout(record, check) && !guard?.waiver;
    if (record.verdict !== "Running" || goesOn) return record;
    const hasWatched = record.owes === "nothing" || record.owes === "look";
    const message = hasWatched
      ? "it had passed before, and its watch has ended"
      : `step ${record.step} does not wait for its verdict`;
    return {
      ...record,
      ...skippedCheck(message),
      secondsLeft: undefined,
      earlier: (record.owes && record.earlier) ?? record.message,
    };
  });
}

/** A look for the past may be made during the step before the check's first. */
function isAbout({ step, owes }: CheckRecord, check: Check): boolean {
  return owes === "past" || appliesAt(check, step);
}

/** Whether the verdict lets a step end, if it is fresh. */
export function clears(
  { verdict, blind, streak = 0, owes }: CheckRecord,
  { onInconclusive }: Check,
): boolean {
  if (owes) return verdict !== "Failed" && (owes === "nothing" || !blind);
  // `Advance` is meant for a service with little traffic. It passes no failing provider, and no missed condition.
  const advances = onInconclusive === "Advance" && !blind && streak >= 0;
  return verdict === "Passed" || (verdict === "Inconclusive" && advances);
}

/** The checks of the step in force that have yet to clear it, by their records. */
function openChecks({ guards, checks, attempt, previousStep }: Guarding): CheckRecord[] {
  return checks.filter((record) => {
    const guard = guards.find(({ id, problem, waiver }) => id === record.guard && !problem && !waiver);
    const check = guard?.spec.checks?.find(({ name }) => name === record.name);
    const counts = check && !check.dryRun && isAbout(record, check) && record.verdict !== "Skipped";
    return counts && record.attempt === (previousStep?.attempt ?? attempt.number) && !clears(record, check);
  });
}

/** Whether every check has cleared the step, which is in place. */
export function isJudged(guarding: Guarding): boolean {
  const { guards, checks, attempt, impasse } = guarding;
  const isDue = guards.some(
    ({ spec, waiver, unmeasured = [] }) =>
      !waiver &&
      spec.checks?.some(
        (check) =>
          !check.dryRun &&
          !unmeasured.some((each) => each.check === check.name) &&
          appliesAt(check, attempt.step) &&
          selectsAny(check, guarding),
      ),
  );
  const hasBegun = checks.some((record) => record.attempt === attempt.number);
  return !impasse && (hasBegun || !isDue) && openChecks(guarding).length === 0;
}

/** The checks whose verdict holds the step until a person decides. */
export function holdingChecks(guarding: Guarding): CheckRecord[] {
  return openChecks(guarding).filter(({ verdict }) => verdict !== "Running");
}

/** Why the checks will not let the release go on by itself, short of a failure. */
export function needsPerson(guarding: Guarding): string | undefined {
  const record = holdingChecks(guarding).find(({ verdict }) => verdict === "Inconclusive");
  return (
    guarding.impasse ?? (record && `${titleOf({ check: record, target: record.target })} is inconclusive`)
  );
}

function whySkipped(applied: AppliedCheck, position: PlanPosition): string {
  if (usesPast(applied, position)) return "nothing to compare: stable's past is too long ago";
  const [workload] = applied.workloads;
  const exposure = workload && exposureAt(position.from, workload, position);
  if (exposure === "noPods") return "nothing to judge: there is no new pod";
  if (!workload?.changes) return "nothing to compare: the revision is the stable one";
  return `nothing to compare: the step gives ${exposure === "noTraffic" ? "the canary" : "stable"} no traffic`;
}

function failureIn(record: CheckRecord, applied: AppliedCheck): Failure | undefined {
  const { verdict, message } = record;
  const { guard, check } = applied;
  if (check.dryRun) return undefined;
  if (verdict === "Failed") return failureOf(guard, `${titleOf(applied)} failed: ${message}`);
  if (verdict !== "Inconclusive" || check.onInconclusive !== "Abort" || clears(record, check))
    return undefined;
  return { ...failureOf(guard, `${titleOf(applied)} is inconclusive: ${message}`), aborts: true };
}
