import type { Snapshot } from "../../../core/snapshot.ts";
import type { Outcome } from "../../../engine/progress.ts";
import { endedMessage, waitingMessage } from "../../../release/messages.ts";
import type { RunningPass } from "../../../release/pass.ts";
import type { Release } from "../../../release/schema.ts";
import { viewOf } from "../../../release/view.ts";
import { findWorkload } from "../../../workloads/lookup.ts";
import { takenBack } from "../../sweep.ts";
import type { Last } from "./last.ts";
import { totalOf } from "./plan.ts";
import type { Handover, HandoverStatus } from "./schema.ts";

const ENDED: Record<Outcome, HandoverStatus["phase"]> = {
  Promoted: "Succeeded",
  Skipped: "Succeeded",
  RolledBack: "Aborted",
  Aborted: "Aborted",
  Abandoned: "Abandoned",
  Superseded: "Abandoned",
};

export function runningStatus({ release, wait, targets }: RunningPass, refusal?: string): HandoverStatus {
  const { outcome } = viewOf(release);
  const { pods, ready } = targets[0]?.state.updated ?? {};
  const resting = wait.stage === "pause" || wait.stage === "frozen";
  const leaving = wait.stage === "aborted" ? "Aborted" : "Finalizing";
  return {
    ...whereIs(release),
    phase: outcome ? leaving : resting ? "Paused" : "Progressing",
    message: waitingMessage(release, wait, refusal),
    upgradedReplicas: pods,
    upgradedReadyReplicas: ready,
  };
}

export function endedStatus(release: Release): HandoverStatus {
  const [target] = release.spec.targets;
  const { outcome = "Abandoned", released } = viewOf(release);
  const all = totalOf(target);
  const counts = outcome === "Promoted" ? { pods: all, ready: all } : released?.[target.id];
  const { pods, ready } = (ENDED[outcome] !== "Aborted" && counts) || {};
  return {
    ...whereIs(release),
    phase: ENDED[outcome],
    message: endedMessage(release, { oneOff: true }),
    upgradedReplicas: pods,
    upgradedReadyReplicas: ready,
  };
}

/** For an update in place that has nothing to release. */
export function settledStatus(
  { metadata: { namespace }, spec }: Handover,
  snapshot: Snapshot,
): HandoverStatus {
  const workload = findWorkload(snapshot, { ...spec.targetRef, namespace });
  const rejected = workload && takenBack(workload);
  if (rejected) return { phase: "Aborted", message: rejected };
  return { phase: "Succeeded", message: `Every pod of ${spec.targetRef.name} has its template` };
}

/** For a release between instances whose record is gone, as after a restore. */
export function recalledStatus({ target: { name, transfer }, outcome }: Last): HandoverStatus | undefined {
  if (!transfer || !outcome) return undefined;
  return {
    phase: ENDED[outcome],
    message: `The release of ${name} ended as ${outcome}, and its record is gone`,
    source: transfer.givers[0]?.name,
    target: name,
    targetSize: transfer.size,
  };
}

function whereIs(release: Release): Partial<HandoverStatus> {
  const [{ name, transfer, replicas }] = release.spec.targets;
  return {
    source: transfer ? transfer.givers[0]?.name : name,
    target: name,
    targetSize: transfer?.size ?? replicas,
    currentBatch: viewOf(release).step - 1,
  };
}
