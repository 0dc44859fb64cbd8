import { readSignature } from "../../../core/signature.ts";
import type { Command } from "../../../engine/commands.ts";
import type { Release } from "../../../release/schema.ts";
import { viewOf } from "../../../release/view.ts";
import { planHash } from "../schema/plan-hash.ts";
import type { Rollout } from "../schema/rollout.ts";
import { readSteps, successorOf } from "./steps-status.ts";

/**
 * What a client has asked for by writing status. Each command is tied to the revision and step that the status
 * shows, so one that is read twice, or comes late, moves nothing that its writer did not see.
 */
export function commandsOf(rollout: Rollout, release: Release, stepCount: number): Command[] {
  const shown = readSteps(rollout);
  const { phase } = rollout.status ?? {};
  const [{ revision, formerName = revision }] = release.spec.targets;
  if (!shown || phase !== "Progressing" || ![revision, formerName].includes(shown.revision)) return [];
  const { currentStepIndex: step = 0, nextStepIndex: next, currentStepState: state } = shown;
  if (state === "Completed" || step !== viewOf(release).step) return [];
  // Metadata cannot be written with status, so admission signs in the message.
  const { by, reason } = readSignature(shown.message) ?? {};

  const isEdited = shown.rolloutHash !== planHash(rollout);
  // After an edit that adds steps, or takes some away, the successor that status shows is not a request.
  const natural = isEdited ? step + 1 : successorOf(step, stepCount);
  if (next !== natural && next >= 1 && next <= stepCount) return [{ type: "jump", step: next, by, reason }];
  // We show `StepReady` ourselves while a paused release is approved. That must not approve the steps of a later edit.
  return state === "StepReady" && !isEdited ? [{ type: "approve", step, by, reason }] : [];
}
