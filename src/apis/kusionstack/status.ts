// A run's status, as a view of its release.

import type { Unstamped } from "../../core/conditions.ts";
import { attempt, Problem, Waiting } from "../../core/problem.ts";
import { timestampOf } from "../../core/time.ts";
import type { Wait } from "../../engine/move.ts";
import type { Outcome } from "../../engine/progress.ts";
import type { Report } from "../../release/lifecycle/adapter.ts";
import type { Environment } from "../../release/environment.ts";
import { endedMessage, waitingMessage } from "../../release/messages.ts";
import type { Pass, RunningPass } from "../../release/pass.ts";
import { failedHookOf } from "../../release/phase.ts";
import { isOpen } from "../../release/records.ts";
import type { Release } from "../../release/schema.ts";
import { viewOf } from "../../release/view.ts";
import { findTarget, summaryOf, titleOf } from "./workloads.ts";
import { claimOf, stamped } from "./common-status.ts";
import type { WorkloadName, WorkloadSummary } from "./schema/parts.ts";
import type { Answer, RunStatus } from "./schema/run.ts";
import {
  isCancelled,
  isScaling,
  type Ledger,
  ledgerOf,
  namesIn,
  type Run,
  type Stage,
  stagesOf,
  targetFor,
} from "./stages.ts";
import { hookTypeOf, webhookStates } from "./webhooks.ts";

interface Running {
  run: Run;
  ledger: Ledger;
  result: RunningPass;
}

interface View {
  run: Run;
  release?: Release;
  ledger?: Ledger;
  result?: RunningPass;
  phase: string;
  error?: Answer;
  condition: Unstamped;
}

/** The stage's workloads as the release counts their pods. In the canary stage, those are the copies'. */
export function summariesOf(
  stage: { targets: WorkloadName[]; batch?: number },
  { release, targets }: Pass,
): WorkloadSummary[] {
  return stage.targets.flatMap((name) => {
    const target = targetFor(release.spec.targets, name);
    const { workload, state, cluster } = targets.find((view) => view.state.id === target?.id) ?? {};
    if (!target || !workload || !state) return [];
    const copy = stage.batch === undefined ? state.copies?.current : undefined;
    const { pods, ready } = copy ?? state.updated;
    return {
      ...summaryOf({ workload, member: cluster }),
      ...(copy && { replicas: pods, availableReplicas: ready }),
      stableRevision: target.stableRevision,
      updatedRevision: target.revision,
      updatedReplicas: pods,
      updatedReadyReplicas: ready,
      updatedAvailableReplicas: ready,
    };
  });
}

export function runningStatus(running: Running, environment: Environment): Report<Run> {
  const { run, ledger, result } = running;
  const { release, wait } = result;
  const { outcome, isApproved, step } = viewOf(release);
  const message = waitingMessage(release, withWayOn(running), environment.refusal);
  const error = errorOf(running, message);
  // `continue` ends a breakpoint or a canary that is in place, and no other wait.
  const isApprovable = ["Pending", "ResourceRecycling"].includes(
    stateOf({ ...running, release }, step) ?? "",
  );
  const awaitsApproval = wait.stage === "pause" && !isApproved && isApprovable;
  const leaving = isSuccess(outcome) ? "PostRollout" : "Canceling";
  const stays = !outcome || (outcome === "Aborted" && !isCancelled(run, ledger));
  const phase = stays ? (!outcome && (ledger.paused ?? awaitsApproval) ? "Paused" : "Progressing") : leaving;
  const condition = progressing(error, message);
  return show({ ...running, release, phase, error, condition }, environment);
}

/** A canary that is the last to serve stays. */
function withWayOn({ run, ledger, result: { release, wait } }: Running): Wait {
  const { split, outcome } = viewOf(release);
  const wayOn = isCancelled(run, ledger)
    ? "the canary serves until then, and if a workload gets another template, the next run takes it over"
    : !outcome && "the last canary serves until then, or until you override and promote this run";
  const keeps = wait.stage === "takeBack" && split && wayOn;
  return keeps ? { ...wait, reason: `${wait.reason}; ${wayOn}` } : wait;
}

/** The run can neither begin nor go on, until something changes. */
export function stalledStatus(run: Run, problem: Problem, environment: Environment): Report<Run> {
  const { message } = problem;
  const error = problem instanceof Waiting ? undefined : { code: "Error", reason: "ExecutorFailed", message };
  const condition = progressing(error, message);
  if (!run.status?.phase) return show({ run, phase: "Initial", error, condition }, environment);
  return stamped(run, { status: { ...run.status, error }, conditions: [condition], now: environment.now });
}

export function finalStatus(run: Run, release: Release, environment: Environment): Report<Run> {
  const succeeded = isSuccess(viewOf(release).outcome);
  const left = isOpen(release) ? "; its canary serves until the next run or the stable pods take over" : "";
  const message = endedMessage(release) + left;
  const condition = claimOf("Progressing", false, succeeded ? "Completed" : "Canceled", message);
  const ledger = ledgerOf(release);
  return show({ run, release, ledger, phase: succeeded ? "Succeeded" : "Canceled", condition }, environment);
}

/** For a run that ends with no release to tell how. */
export function canceledStatus(run: Run, message: string, environment: Environment): Report<Run> {
  const condition = claimOf("Progressing", false, "Canceled", message);
  return show({ run, phase: "Canceled", condition }, environment);
}

export function isSuccess(outcome: Outcome | undefined): boolean {
  return outcome === "Promoted" || outcome === "Skipped";
}

function progressing(error: Answer | undefined, message: string): Unstamped {
  return claimOf("Progressing", !error, error ? "Error" : "Running", message);
}

function errorOf({ result }: Running, message: string): Answer | undefined {
  const view = viewOf(result.release);
  const { guarding } = result.release.status;
  const error = (reason: string): Answer => ({ code: "Error", reason, message });
  if (view.outcome) return view.outcome === "Aborted" ? error("Aborted") : undefined;
  if (guarding?.failure) return error("GuardFailed");
  if (result.wait.stage === "check") return error("ExecutorFailed");
  const held = failedHookOf(result.release);
  return held && { code: held.code, reason: held.reason, message: held.message || undefined };
}

function isRecyclingCanary({ release, wait }: RunningPass): boolean {
  const { step, hasBegun } = viewOf(release);
  return release.spec.plan.steps[step - 2]?.inCopy === true && !hasBegun && wait.stage === "takeBack";
}

function stateOf(
  { run, release, ledger, result }: Omit<View, "phase" | "condition">,
  step: number,
): string | undefined {
  const stages = stagesOf(run);
  const stage = stages[step - 1];
  if (!release || !stage || step > viewOf(release).step) return undefined;
  const view = viewOf(release);
  const { skipped, finishedAt } = ledger?.records[step] ?? {};
  if (result && isRecyclingCanary(result)) return step === 1 ? "ResourceRecycling" : undefined;
  if (skipped && finishedAt !== undefined) return "Skipped";
  if (finishedAt !== undefined) return result && step === stages.length ? "ResourceRecycling" : "Succeeded";
  if (view.isAtBreakpoint) return "Pending";
  if (!view.hasBegun) return hookTypeOf(stage, "Pre");
  if (view.inPlaceSince === undefined) return "Running";
  const after = hookTypeOf(stage, "Post");
  const isDone = webhookStates(run, stage, step, release).every(
    ({ hookType, status }) => hookType !== after || status?.state === "Completed",
  );
  return stage.batch === undefined && (isDone || view.isOverridden) ? "ResourceRecycling" : after;
}

function show(view: View, environment: Environment): Report<Run> {
  const { run, release, ledger, result, phase, error, condition } = view;
  const stages = stagesOf(run);
  const current = release ? viewOf(release).step : 1;
  const records = stages.map((stage, index) => {
    const { startedAt, finishedAt, targets } = ledger?.records[index + 1] ?? {};
    const webhooks = webhookStates(run, stage, index + 1, release).flatMap(({ status }) => status ?? []);
    const summaries = targets ?? (result && index + 1 === current ? summariesOf(stage, result) : undefined);
    return {
      index: stage.batch,
      state: stateOf(view, index + 1),
      startTime: startedAt && timestampOf(startedAt),
      finishTime: finishedAt && timestampOf(finishedAt),
      targets: isScaling(run) ? summaries?.map((summary) => scaleSummary(summary, index, view)) : summaries,
      webhooks: webhooks.length > 0 ? webhooks : undefined,
    };
  });
  const batches = records.filter(({ index }) => index !== undefined);
  const currentBatchIndex = stages[current - 1]?.batch ?? 0;
  const batchStatus = {
    currentBatchIndex,
    currentBatchState: batches[currentBatchIndex]?.state,
    records: batches,
  };
  const own = isScaling(run)
    ? { batches: batchStatus }
    : {
        batchStatus,
        canaryStatus:
          run.spec.canary && (records.find(({ index }) => index === undefined) ?? { state: "Succeeded" }),
        targetStatuses: targetStatuses(view, environment),
      };
  return stamped(run, { status: { phase, error, ...own }, conditions: [condition], now: environment.now });
}

/** A workload that cannot be read keeps its last summary. */
function targetStatuses({ run, result }: View, { snapshot }: Environment): RunStatus["targetStatuses"] {
  return namesIn(stagesOf(run)).flatMap((name) => {
    const [counted] = result ? summariesOf({ targets: [name], batch: 0 }, result) : [];
    const read = counted ?? attempt(() => summaryOf(findTarget(run, name, snapshot)));
    if (!(read instanceof Problem)) return read;
    return run.status?.targetStatuses?.find((last) => isNamed(last, name)) ?? [];
  });
}

function isNamed(summary: WorkloadSummary, wanted: WorkloadName): boolean {
  return titleOf(summary) === titleOf(wanted);
}

function scaleSummary(summary: WorkloadSummary, index: number, { run, release }: View): object {
  const { cluster, name = "", replicas = 0, updatedReplicas = 0, updatedReadyReplicas = 0 } = summary;
  const sizeBy = (stages: Stage[]): number | string | undefined =>
    stages.flatMap(({ targets }) => targets).findLast((target) => isNamed(summary, target))?.replicas ??
    targetFor(release?.spec.targets ?? [], { cluster, name })?.scaleFrom;
  const stages = stagesOf(run);
  return {
    cluster,
    name,
    scaleFrom: sizeBy(stages.slice(0, index)),
    scaleTo: sizeBy(stages.slice(0, index + 1)),
    replicas,
    currentReplicas: updatedReplicas,
    availableReplicas: updatedReadyReplicas,
  };
}
