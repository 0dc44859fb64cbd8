import type { Notice } from "../../../core/actions.ts";
import { stamp, type Unstamped } from "../../../core/conditions.ts";
import { isDeleting } from "../../../core/objects.ts";
import type { Report } from "../../../release/lifecycle/adapter.ts";
import type { Rollout, RolloutStatus } from "../schema/rollout.ts";
import { readSteps, type StepsStatus, writeSteps } from "./steps-status.ts";

/** What a Rollout's status should say. */
export interface Wording {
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
export function restate(rollout: Rollout, message: string): Wording {
  const { phase = "Initial", conditions = [] } = rollout.status ?? {};
  return {
    phase,
    message,
    conditions: conditions.filter(({ type }) => type !== TERMINATING.type),
    steps: readSteps(rollout),
  };
}

export function reportOf(rollout: Rollout, wording: Wording, now: number): Report<Rollout> {
  const { message, conditions, steps } = wording;
  const deleting = isDeleting(rollout);
  const status: RolloutStatus = {
    phase: deleting ? "Terminating" : wording.phase,
    message,
    conditions: stamp([...conditions, ...(deleting ? [TERMINATING] : [])], rollout.status?.conditions, now),
    ...writeSteps(rollout, steps),
  };
  const phases = [rollout.status?.phase, status.phase];
  const turned =
    phases[0] !== phases[1] && phases.some((phase) => phase === "Progressing" || phase === "Disabling");
  const [before, state] = [readSteps(rollout), steps?.currentStepState];
  const isNew = before?.currentStepState !== state;
  const aborted = state === "Aborted" && isNew;
  const paused =
    status.phase === "Progressing" &&
    state === "StepPaused" &&
    (isNew || before?.currentStepIndex !== steps?.currentStepIndex);
  const notice: Notice = aborted
    ? { about: rollout, type: "Warning", reason: "Aborted", message }
    : { about: rollout, type: "Normal", reason: "Progressing", message };
  return { status, notices: turned || paused || aborted ? [notice] : [] };
}

/** Of a release that is on its way by itself, clients wait for nothing but its revision. */
export function awaitedOf(rollout: Rollout): unknown {
  const { phase, conditions = [], message } = rollout.status ?? {};
  const steps = readSteps(rollout);
  const state = steps?.currentStepState;
  const reasons = conditions.map(({ reason }) => reason);
  const identity = [steps?.revision, steps?.observedRolloutID, steps?.rolloutHash];
  if (phase === "Progressing" && steps && isPassing(steps, reasons)) return { identity };
  return {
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
