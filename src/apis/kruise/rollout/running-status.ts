import type { Unstamped } from "../../../core/conditions.ts";
import { timestampOf } from "../../../core/time.ts";
import type { WaitStage } from "../../../engine/move.ts";
import { NO_PODS } from "../../../engine/observation.ts";
import { isTakenBack } from "../../../engine/progress.ts";
import { NO_STABLE_POD } from "../../../engine/situation.ts";
import type { Environment } from "../../../release/environment.ts";
import { waitingMessage } from "../../../release/messages.ts";
import type { RunningPass } from "../../../release/pass.ts";
import { needOf } from "../../../release/phase.ts";
import type { Release } from "../../../release/schema.ts";
import { viewOf } from "../../../release/view.ts";
import { planHash } from "../schema/plan-hash.ts";
import type { Rollout } from "../schema/rollout.ts";
import type { Wording } from "./status.ts";
import { readSteps, type StepsStatus, successorOf } from "./steps-status.ts";

/** The Kruise API's names for the moves on the way out. */
const FINALISING_STEPS: Partial<Record<WaitStage, string>> = {
  takeBack: "FinalisingStepRouteTrafficToStable",
  cutOver: "FinalisingStepRouteTrafficToNew",
  pin: "RestoreStableService",
  resume: "ResumeWorkload",
  restoreRoutes: "FinalisingStepRouteTrafficToStable",
  dropCanaryService: "RemoveCanaryService",
  clear: "ReleaseWorkloadControl",
};

/** Every ending shows its step as `Completed`. If the Release is lost, only this reason tells it from a promotion. */
export const LETTING_GO = "LettingGo";

export function runningReport(rollout: Rollout, pass: RunningPass, { now, refusal }: Environment): Wording {
  const message = waitingMessage(pass.release, pass.wait, refusal);
  return {
    phase: rollout.spec.disabled ? "Disabling" : "Progressing",
    message,
    conditions: [progressing(pass), ...rejected(pass.release), ...degraded(pass.release), ...needs(pass)],
    steps: stepsOf(rollout, pass, now),
  };
}

/** Its reason is a column of `kubectl get`. */
function needs({ release, wait, targets }: RunningPass): Unstamped[] {
  const isRefused = wait.stage === "frozen" && targets.some(({ state }) => state.template === "newer");
  const reason = isRefused && !release.spec.plan.paused ? "Undo" : needOf(release);
  return reason
    ? [{ type: "NeedsPerson", status: "True", reason, message: "It does not go on by itself" }]
    : [];
}

/** A GitOps tool must not show a rejected revision as healthy, or as merely slow. */
function rejected(release: Release): Unstamped[] {
  const { outcome, rejection: message = "the retry waits until the release has let go" } = viewOf(release);
  if (outcome !== "Aborted") return [];
  return [
    { type: "Succeeded", status: "False", reason: "Aborted", message },
    { type: "Stalled", status: "True", reason: "Aborted", message },
  ];
}

function degraded(release: Release): Unstamped[] {
  return viewOf(release).isDegraded
    ? [{ type: "Degraded", status: "True", reason: "NoStablePod", message: NO_STABLE_POD }]
    : [];
}

function progressing({ release, wait }: RunningPass): Unstamped {
  const { outcome, step, granted } = viewOf(release);
  const claim = (reason: string, message: string): Unstamped => ({
    type: "Progressing",
    status: "True",
    reason,
    message,
  });
  if (wait.stage === "aborted") return { ...claim("Aborted", "The revision is rejected"), status: "False" };
  if (isTakenBack(outcome)) return claim("Cancelling", "The release is being rolled back");
  if (outcome === "Promoted") return claim("Finalising", "The workload and its routes are being handed back");
  if (outcome) return claim(LETTING_GO, "The release ends without a promotion");
  if (release.spec.plan.paused) return claim("Paused", "spec.strategy.paused holds the release");
  const preparing =
    step === 1 && Object.keys(granted).length === 0 && ["takeBack", "check"].includes(wait.stage);
  return preparing
    ? claim("Initializing", "The release is being prepared")
    : claim("InRolling", "The steps are running");
}

function stepsOf(rollout: Rollout, pass: RunningPass, now: number): StepsStatus {
  const { spec } = pass.release;
  const { step, outcome, released = {} } = viewOf(pass.release);
  const [{ id, revision, stableRevision }] = spec.targets;
  const [view] = pass.targets;
  const rolloutHash = planHash(rollout);
  const shown = readSteps(rollout);
  const before = shown?.revision === revision ? shown : undefined;
  const sameStep = before?.currentStepIndex === step && before.rolloutHash === rolloutHash;
  const position = positionOf(pass, sameStep ? before : undefined, now);
  // Pods are counted while the steps run. After that they pass to the workload.
  const { pods, ready } = released[id] ?? view?.state.updated ?? NO_PODS;
  const upgrading = position.currentStepState.endsWith("StepUpgrade");
  return {
    ...position,
    finalisingStep: (outcome && FINALISING_STEPS[pass.wait.stage]) ?? "",
    revision,
    stableRevision,
    podTemplateHash: view?.label?.updated ?? before?.podTemplateHash ?? "",
    pods,
    readyPods: ready,
    rolloutHash,
    observedRolloutID: spec.id,
    observedWorkloadGeneration: view?.workload?.metadata.generation,
    message: `Batch ${step} of release ${spec.id} is ${upgrading ? "upgrading" : "ready"}`,
  };
}

/** `shown` is what status says of this same step. A jump out of range stays there until the step changes. */
function positionOf(
  pass: RunningPass,
  shown: StepsStatus | undefined,
  now: number,
): Pick<StepsStatus, "currentStepIndex" | "currentStepState" | "nextStepIndex" | "lastUpdateTime"> {
  const { steps } = pass.release.spec.plan;
  const { step, outcome, inPlaceSince } = viewOf(pass.release);
  const state = stepState(pass);
  const outOfRange = shown && !steps[shown.nextStepIndex - 1] && !outcome;
  const since = shown?.currentStepState === state ? shown.lastUpdateTime : undefined;
  return {
    currentStepIndex: step,
    currentStepState: state,
    nextStepIndex: outOfRange ? shown.nextStepIndex : successorOf(step, steps.length),
    lastUpdateTime:
      state === "StepPaused" && inPlaceSince ? timestampOf(inPlaceSince) : (since ?? timestampOf(now)),
  };
}

/** A step that was in place stays paused while it is repaired, as after scaling. */
function stepState({ release, wait }: RunningPass): string {
  const view = viewOf(release);
  if (view.outcome) return view.outcome === "Aborted" ? "Aborted" : "Completed";
  if (view.isPromoting) return view.inPlaceSince === undefined ? "StepUpgrade" : "StepMetricsAnalysis";
  if (wait.stage === "guard" && view.hasBegun) return "StepMetricsAnalysis";
  if (view.isApproved && wait.stage === "frozen") return "StepReady";
  if (view.inPlaceSince !== undefined) return "StepPaused";
  if (wait.stage === "route") return "StepTrafficRouting";
  return view.grantedStep === view.step ? "StepUpgrade" : "BeforeStepUpgrade";
}
