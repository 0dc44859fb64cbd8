import { ROLLOUT_ID } from "../../api/kruise/keys.ts";
import { planHash } from "../../api/kruise/plan-hash.ts";
import type { Rollout } from "../../api/kruise/rollout.ts";
import { strategyOf } from "../../api/kruise/style.ts";
import { type KubeObject, nameOf } from "../../api/objects.ts";
import type { Release } from "../../api/sluice/release.ts";
import { timestampOf } from "../../api/time.ts";
import { isTakenBack } from "../../engine/progress.ts";
import type { Environment } from "../../release/environment.ts";
import type { Driver } from "../../workloads/driver.ts";
import type { Claim } from "../conditions.ts";
import { endedMessage } from "../words.ts";
import type { Report } from "./status.ts";
import { readSteps, type StepsStatus, successorOf } from "./steps-status.ts";

export interface Idle {
  rollout: Rollout;
  workload: KubeObject;
  driver: Driver;
  /** The latest release of this workload. */
  last?: Release;
}

export function idleReport(idle: Idle, environment: Environment): Report {
  const { rollout, workload, driver, last } = idle;
  const shown = readSteps(rollout);
  const current = last ? showsEnd(rollout, last) : shown?.stableRevision;
  const kept = shown?.finalisingStep === "END" && current ? shown : undefined;
  const steps = kept ?? (last ? endedSteps(idle, last, environment) : madeUpSteps(idle, environment));
  // Without a release of ours, status may have the name that Kruise Rollouts gave the revision.
  const follows = (!last || driver.isAt(workload, steps.revision)) && {
    observedRolloutID: workload.metadata.labels?.[ROLLOUT_ID] ?? steps.revision,
    observedWorkloadGeneration: workload.metadata.generation,
  };
  return {
    phase: "Healthy",
    message: last ? endedMessage(last) : `Waiting for a new revision of ${nameOf(workload)}`,
    conditions: last ? endedConditions(last) : inheritedConditions(rollout),
    steps: { ...steps, ...follows, rolloutHash: planHash(rollout) },
  };
}

/** A release that waited for nothing has never shown in status, and only its end time tells. */
function showsEnd(rollout: Rollout, release: Release): boolean {
  const shown = readSteps(rollout);
  const { outcome, endedAt = 0 } = release.status.progress;
  // After a rollback, the workload's controller may not have named the template when status was written.
  if (outcome === "RolledBack" && shown?.revision === release.spec.targets[0].revision) return false;
  return rollout.status?.message === endedMessage(release) && shown?.lastUpdateTime === timestampOf(endedAt);
}

/** How the last release ended, if that was under Kruise Rollouts. */
function inheritedConditions({ status }: Rollout): Claim[] {
  return (status?.conditions ?? []).filter(({ type, reason }) =>
    type === "Progressing" ? reason === "Completed" : type === "Succeeded",
  );
}

function endedConditions(release: Release): Claim[] {
  const message = endedMessage(release);
  const { outcome, rejection } = release.status.progress;
  const succeeded = isTakenBack(outcome) ? "False" : "True";
  return [
    { type: "Progressing", status: "False", reason: "Completed", message },
    {
      type: "Succeeded",
      status: succeeded,
      reason: rejection ? "Aborted" : "",
      message: rejection ?? message,
    },
  ];
}

function endedSteps(
  { rollout, workload, driver }: Idle,
  release: Release,
  { snapshot }: Environment,
): StepsStatus {
  const { step, outcome, endedAt = 0, released } = release.status.progress;
  const [{ id, revision, stableRevision }] = release.spec.targets;
  const shown = readSteps(rollout);
  const before = shown?.revision === revision ? shown : undefined;
  const rolledBack = outcome === "RolledBack";
  return {
    currentStepIndex: step,
    currentStepState: "Completed",
    nextStepIndex: successorOf(step, release.spec.plan.steps.length),
    finalisingStep: "END",
    revision: (rolledBack && driver.revisions(workload, snapshot)?.latest) || revision,
    stableRevision,
    podTemplateHash: before?.podTemplateHash || revision,
    pods: released?.[id]?.pods ?? 0,
    readyPods: released?.[id]?.ready ?? 0,
    observedRolloutID: release.spec.id,
    lastUpdateTime: timestampOf(endedAt),
  };
}

/** Clients expect a sub-status, so a Rollout that has released nothing looks as if it had just finished. */
function madeUpSteps({ rollout, workload, driver }: Idle, { snapshot }: Environment): StepsStatus {
  const revisions = driver.revisions(workload, snapshot);
  return {
    currentStepIndex: strategyOf(rollout).steps?.length ?? 0,
    currentStepState: "Completed",
    nextStepIndex: -1,
    finalisingStep: "END",
    revision: revisions?.latest ?? "",
    stableRevision: revisions?.stable,
    podTemplateHash: revisions?.stable ?? "",
    pods: 0,
    readyPods: 0,
  };
}
