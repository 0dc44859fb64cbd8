import type { Actions } from "../../core/actions.ts";
import type { Unstamped } from "../../core/conditions.ts";
import { isDeleting } from "../../core/objects.ts";
import { publish } from "../../release/lifecycle/reports.ts";
import { summaryOf } from "./workloads.ts";
import { awaitedOf, claimOf, stamped } from "./common-status.ts";
import type { RolloutState } from "./rollout-state.ts";
import type { RunStatus } from "./schema/run.ts";
import { isFinished } from "./stages.ts";
import type { Start } from "./trigger.ts";

export function report(
  { rollout, workloads, runs, environment }: RolloutState,
  started: Start,
  unavailable?: string,
): Actions {
  const latest = runs.at(-1);
  const active = latest && !isFinished(latest) ? latest.metadata.name : undefined;
  const conditions: (Unstamped | undefined)[] = [
    claimOf("Available", !unavailable, unavailable ? "DependencyFailure" : "Available", unavailable),
    active
      ? claimOf(
          "Progressing",
          true,
          latest?.status ? "Running" : "Triggered",
          `RolloutRun ${active} is active`,
        )
      : claimOf("Progressing", false, "Idle", started.idle),
    triggerClaim(rollout, started, active),
    ...(active ? waitsOf(latest?.status) : []),
    isDeleting(rollout)
      ? claimOf("Terminating", true, "Terminating", "Cancelling the active run")
      : undefined,
  ];
  const status = {
    phase: isDeleting(rollout)
      ? "Terminating"
      : rollout.spec.disabled
        ? "Disabled"
        : active
          ? "Progressing"
          : "Initialized",
    rolloutID: latest?.metadata.name ?? rollout.status?.rolloutID,
    workloadStatuses: workloads.map(summaryOf),
  };
  const claims = conditions.filter((claim) => claim !== undefined);
  return publish(
    { awaited: awaitedOf },
    rollout,
    stamped(rollout, { status, conditions: claims, now: environment.now }),
  );
}

/** It tells of the last attempt to start a run, however long ago. */
function triggerClaim(
  rollout: RolloutState["rollout"],
  { failure }: Start,
  active: string | undefined,
): Unstamped | undefined {
  if (failure) return claimOf("Trigger", false, "FailedCreate", failure);
  if (active) return claimOf("Trigger", true, "SucceedCreate", `Created RolloutRun ${active}`);
  const before = rollout.status?.conditions?.find(({ type }) => type === "Trigger");
  return before && claimOf("Trigger", before.status === "True", before.reason, before.message);
}

/** A GitOps tool judges health by the Rollout, and never sees its run. */
function waitsOf({ error, phase, conditions }: RunStatus = {}): Unstamped[] {
  return [
    ...(error ? [claimOf("Stalled", true, error.reason || "Error", error.message)] : []),
    ...(phase === "Paused" ? [claimOf("Paused", true, "Paused", conditions?.[0]?.message)] : []),
  ];
}
