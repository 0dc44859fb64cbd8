import type { Unstamped } from "../../../core/conditions.ts";
import { ROLLOUT_ID } from "../../../core/kruise-keys.ts";
import { type KubeObject, nameOf } from "../../../core/objects.ts";
import { byWhom } from "../../../core/signature.ts";
import { timestampOf } from "../../../core/time.ts";
import { detacherOf } from "../../../release/acts.ts";
import type { Environment } from "../../../release/environment.ts";
import { endedMessage } from "../../../release/messages.ts";
import type { Release } from "../../../release/schema.ts";
import { detachmentOf, shortcutsOf } from "../../../release/shortcuts.ts";
import { viewOf } from "../../../release/view.ts";
import type { Driver } from "../../../workloads/driver.ts";
import { isDetached } from "../../../workloads/holding/claim.ts";
import { isCaughtUp } from "../../../workloads/owned-pods/pods.ts";
import { profileFor } from "../../../workloads/profiles/built-in.ts";
import { takenBack } from "../../sweep.ts";
import { planHash } from "../schema/plan-hash.ts";
import type { Rollout } from "../schema/rollout.ts";
import { strategyOf } from "../schema/style.ts";
import type { Wording } from "./status.ts";
import { readSteps, type StepsStatus, successorOf } from "./steps-status.ts";

interface Idle {
  rollout: Rollout;
  workload: KubeObject;
  driver: Driver;
  /** The latest release of this workload. */
  last?: Release;
}

export function idleReport(idle: Idle, environment: Environment): Wording {
  const { rollout, workload, driver } = idle;
  const isLost = lostRecord(idle);
  const last = isLost ? undefined : idle.last;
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
    ...endingOf({ ...idle, last }, isLost),
    steps: { ...steps, ...follows, rolloutHash: planHash(rollout) },
  };
}

const LOST = "The last release has left no record of its end";

/** Whether status has shown a release that is later than the last one on record, which then must not speak for it. */
function lostRecord({ rollout, last }: Idle): boolean {
  const since = timestampOf((last && viewOf(last).endedAt) ?? 0);
  return (rollout.status?.conditions ?? []).some(
    ({ type, reason, lastUpdateTime = "" }) =>
      lastUpdateTime > since && (type === "Progressing" ? reason !== "Completed" : reason === "Unrecorded"),
  );
}

function endingOf(idle: Idle, isLost: boolean): Pick<Wording, "message" | "conditions"> {
  const { rollout, workload, driver, last } = idle;
  const name = nameOf(workload);
  const detached =
    isDetached(workload) && `${name} gets no steps, since it was detached${byWhom(detacherOf(workload))}`;
  const ending = (message: string, verdict?: Pick<Unstamped, "status" | "reason">, detail = message) => ({
    message,
    conditions: [
      { type: "Progressing", status: "False", reason: "Completed", message },
      ...(verdict ? [{ type: "Succeeded", ...verdict, message: detail }] : []),
    ] satisfies Unstamped[],
  });
  if (isLost)
    return ending(detached || [LOST, takenBack(workload)].filter(Boolean).join(". "), {
      status: "False",
      reason: "Unrecorded",
    });
  if (!last) {
    const message = detached || `Waiting for a new revision of ${name}`;
    return { message, conditions: detached ? [] : inheritedConditions(rollout) };
  }
  // Admission has put the template that needed no steps in the place of the user's.
  const keptOut = viewOf(last).outcome === "Skipped" && !detached && takenBack(workload);
  if (keptOut) return ending(keptOut, { status: "False", reason: "TemplateRestored" });
  const verdict = verdictOn(last);
  const since = detached && verdict.reason !== "Detached" ? `. ${detached}` : "";
  if (verdict.status === "False") return ending(endedMessage(last) + since, verdict, viewOf(last).rejection);
  const [target] = last.spec.targets;
  const unreleased = detached || `${name} has an update that got no steps`;
  // Some kinds name their revision only once their controller has caught up.
  const isSame =
    driver.isAt(workload, target.revision) ||
    (!isCaughtUp(profileFor(target), workload) && rollout.status?.message !== unreleased);
  return isSame ? ending(endedMessage(last), verdict) : ending(unreleased);
}

/** The Kruise API gives no reason for a plain success, or for a rollback. */
function verdictOn(release: Release): Pick<Unstamped, "status" | "reason"> {
  const { outcome, rejection } = viewOf(release);
  if (outcome === "Promoted" && shortcutsOf(release).length === 0) return { status: "True", reason: "" };
  if (outcome === "Promoted" || outcome === "Skipped") return { status: "True", reason: "StepsSkipped" };
  if (outcome === "Abandoned" && detachmentOf(release)) return { status: "False", reason: "Detached" };
  if (rejection !== undefined) return { status: "False", reason: "Aborted" };
  return { status: "False", reason: outcome === "RolledBack" ? "" : "LetGo" };
}

/** A release that waited for nothing has never shown in status, and only its end time tells. */
function showsEnd(rollout: Rollout, release: Release): boolean {
  const shown = readSteps(rollout);
  const { outcome, endedAt = 0 } = viewOf(release);
  // After a rollback, the workload's controller may not have named the template when status was written.
  if (outcome === "RolledBack" && shown?.revision === release.spec.targets[0].revision) return false;
  return (
    rollout.status?.message?.startsWith(endedMessage(release)) === true &&
    shown?.lastUpdateTime === timestampOf(endedAt)
  );
}

/** How the last release ended, if that was under Kruise Rollouts. */
function inheritedConditions({ status }: Rollout): Unstamped[] {
  return (status?.conditions ?? []).filter(({ type, reason }) =>
    type === "Progressing" ? reason === "Completed" : type === "Succeeded",
  );
}

function endedSteps(
  { rollout, workload, driver }: Idle,
  release: Release,
  { snapshot }: Environment,
): StepsStatus {
  const { step, outcome, endedAt = 0, released } = viewOf(release);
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
