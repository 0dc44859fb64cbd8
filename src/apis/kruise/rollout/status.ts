import type { Actions } from "../../../core/actions.ts";
import { type Unstamped, stamp } from "../../../core/conditions.ts";
import { isDeleting } from "../../../core/objects.ts";
import { sameJson } from "../../../core/values.ts";
import { editStatus } from "../../../core/writes.ts";
import type { Rollout, RolloutStatus } from "../schema/rollout.ts";
import { readSteps, type StepsStatus, writeSteps } from "./steps-status.ts";

/** What a Rollout's status should say. */
export interface Report {
  phase: string;
  message: string;
  conditions: Unstamped[];
  steps?: StepsStatus;
}

const TERMINATING: Unstamped = {
  type: "Terminating",
  status: "True",
  reason: "InTerminating",
  message: "The release is being finished",
};

const PASSING_STATES = ["BeforeStepUpgrade", "StepUpgrade", "StepTrafficRouting", "Completed"];

/** The present status, with another message. */
export function restate(rollout: Rollout, message: string): Report {
  const { phase = "Initial", conditions = [] } = rollout.status ?? {};
  return {
    phase,
    message,
    conditions: conditions.filter(({ type }) => type !== TERMINATING.type),
    steps: readSteps(rollout),
  };
}

export function publish(rollout: Rollout, report: Report, now: number): Actions {
  const deleting = isDeleting(rollout);
  const status: RolloutStatus = {
    observedGeneration: rollout.metadata.generation,
    phase: deleting ? "Terminating" : report.phase,
    message: report.message,
    conditions: stamp(
      [...report.conditions, ...(deleting ? [TERMINATING] : [])],
      rollout.status?.conditions,
      now,
    ),
    ...writeSteps(rollout, report.steps),
  };
  const writes = editStatus(rollout, status);
  if (writes.length === 0) return { lazy: writes };
  const [before, after] = [essence(rollout), essence({ ...rollout, status })];
  if (sameJson(before, after)) return { lazy: writes };
  const running = status.phase === "Progressing";
  const state = report.steps?.currentStepState;
  const turned =
    before.phase !== after.phase &&
    [before.phase, after.phase].some((phase) => phase === "Progressing" || phase === "Disabling");
  const aborted = state === "Aborted" && before.state !== state;
  const paused = running && state === "StepPaused" && (before.state !== state || before.step !== after.step);
  const notice = {
    about: rollout,
    type: aborted ? "Warning" : "Normal",
    reason: aborted ? "Aborted" : "Progressing",
    message: report.message,
  } as const;
  return { writes, notices: turned || paused || aborted ? [notice] : [] };
}

/** What clients act on. The rest of a running release's status can wait a moment. */
function essence(rollout: Rollout): Record<string, unknown> {
  const { phase, observedGeneration, conditions = [], message } = rollout.status ?? {};
  const steps = readSteps(rollout);
  const state = steps?.currentStepState;
  const reasons = conditions.map(({ reason }) => reason);
  const identity = [steps?.revision, steps?.observedRolloutID, steps?.rolloutHash];
  if (phase === "Progressing" && steps && isPassing(steps, reasons))
    return { phase, observedGeneration, identity };
  return {
    phase,
    observedGeneration,
    reasons,
    step: steps?.currentStepIndex,
    state,
    identity: [steps?.nextStepIndex, ...identity],
    counts: state === "StepPaused" && [steps?.pods, steps?.readyPods, steps?.observedWorkloadGeneration],
    idle: phase !== "Progressing" && [message, steps?.observedWorkloadGeneration, steps?.stableRevision],
  };
}

/** The release is on its way by itself, and the status holds no command that could be read twice. */
function isPassing(steps: StepsStatus, reasons: (string | undefined)[]): boolean {
  const { currentStepIndex = 0, nextStepIndex, currentStepState } = steps;
  return (
    PASSING_STATES.includes(currentStepState) &&
    reasons.every((reason) => reason === "InRolling" || reason === "Finalising") &&
    (nextStepIndex === currentStepIndex + 1 || nextStepIndex === -1)
  );
}
