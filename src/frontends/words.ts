// What status says about a release, in every API.

import type { Release } from "../api/sluice/release.ts";
import type { Wait } from "../engine/move.ts";
import type { Outcome } from "../engine/progress.ts";
import type { Actions } from "./actions.ts";

const LEAVING: Record<Outcome, string> = {
  Promoted: "Finishing",
  Skipped: "Skipping the steps",
  RolledBack: "Rolling back",
  Aborted: "Aborted",
  Abandoned: "Letting go",
  Superseded: "Starting over",
};

const ENDED: Record<Outcome, string> = {
  Promoted: "passed every step",
  Skipped: "skipped its steps, since no pod needed the new revision",
  RolledBack: "was rolled back",
  Aborted:
    "was aborted, and its workload is left on its stable pods: apply a good template, and then unpause the workload or remove its partition",
  Abandoned: "was let go before its last step",
  Superseded: "gave way to a newer revision",
};

/** The API server's refusal of a write says more than the wait that it causes. */
export function waitingMessage({ spec, status }: Release, wait: Wait, refusal: string | undefined): string {
  const { step, outcome, rejection } = status.progress;
  const where = outcome ? LEAVING[outcome] : `Step ${step} of ${spec.plan.steps.length}`;
  return `${where}${rejection ? ` (${rejection})` : ""}: ${wait.reason}${refusal ? `; ${refusal}` : ""}`;
}

export function endedMessage({ spec, status }: Release): string {
  return `Release ${spec.id} ${ENDED[status.progress.outcome ?? "Abandoned"]}`;
}

/** A refused record stops every other write, status included. So a refusal that status lacks has to go first. */
export function unreportedRefusal(
  { record = [] }: Actions,
  refusal: string | undefined,
  shown: string | undefined,
): string | undefined {
  return refusal && record.length > 0 && !shown?.endsWith(refusal)
    ? `The release cannot go on: ${refusal}`
    : undefined;
}
