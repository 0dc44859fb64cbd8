// What a run's webhooks and commands make of the engine's questions about a stage.

import { hasBegun, isInPlace, isOverridden } from "../../engine/progress.ts";
import type { StepBlocker } from "../../engine/step-guard.ts";
import type { Environment } from "../../release/environment.ts";
import type { RunningPass } from "../../release/pass.ts";
import { type Ledger, type Run, stagesOf, withRecord } from "./stages.ts";
import { awaitedWebhook, callWebhooks, type Point } from "./webhooks.ts";

function pointOf(run: Run, ledger: Ledger, step: number, when: Point["when"]): Point | undefined {
  const stage = stagesOf(run)[step - 1];
  return stage && { run, stage, when, records: ledger.records[step]?.hooks ?? [] };
}

/** No approval cuts a stage short. Only a skip does, or a person who may override the guards. */
export function gateOf(run: Run, ledger: Ledger, labelling: boolean): StepBlocker {
  return (progress, at) => {
    if (at === "enter" && labelling) return { reason: "labelling the stable pods" };
    if (ledger.records[progress.step]?.skipped || isOverridden(progress)) return undefined;
    if (at === "leave" && !isInPlace(progress)) return { reason: "the stage is not in place" };
    const point = pointOf(run, ledger, progress.step, at === "enter" ? "Pre" : "Post");
    const { webhook, record: answer } = (point && awaitedWebhook(point)) ?? {};
    return (
      webhook && {
        reason: [`waiting for webhook ${webhook.name}`, answer?.message].filter(Boolean).join(": "),
      }
    );
  };
}

export function callDue(
  run: Run,
  ledger: Ledger,
  { release, wait }: RunningPass,
  environment: Environment,
): { ledger: Ledger; wakeAt?: number } {
  const { progress } = release.status;
  const { step } = progress;
  const entered = hasBegun(progress);
  const resting = wait.stage === "guard" || (wait.stage === "pause" && entered);
  const point =
    resting && !ledger.records[step]?.skipped && pointOf(run, ledger, step, entered ? "Post" : "Pre");
  if (!point) return { ledger };
  const { records, wakeAt } = callWebhooks(point, `${release.metadata.uid} ${step}`, environment);
  return { ledger: withRecord(ledger, step, { hooks: records }), wakeAt };
}
