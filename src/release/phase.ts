// Where a release stands, in one word. `kubectl get releases`, the command line and the dashboard all show this one.

import type { Outcome } from "../engine/progress.ts";
import { waitsOf } from "../engine/situation.ts";
import { needsPerson } from "../guards/evidence/records.ts";
import type { HookRecord } from "../guards/hooks/record.ts";
import { failedOwnerHook } from "../guards/hooks/run.ts";
import type { Phase, Release } from "./schema.ts";
import { detachmentOf } from "./shortcuts.ts";
import { viewOf } from "./view.ts";

/** What a running release needs of a person. */
export type Need = "Approval" | "Resume" | "RetryOrOverride" | "RetryOrUndo" | "Mending";

const WAITING: Record<Need, Phase> = {
  Approval: "AwaitingApproval",
  Resume: "Paused",
  RetryOrOverride: "Held",
  RetryOrUndo: "Aborted",
  Mending: "Held",
};

const LEAVING: Partial<Record<Outcome, Phase>> = {
  // It has been retried.
  Aborted: "Progressing",
  RolledBack: "RollingBack",
  Superseded: "Progressing",
};

export function phaseOf(release: Release): Phase {
  const { outcome, endedAt, degraded, promoting } = release.status.progress;
  if (outcome && endedAt !== undefined)
    return outcome === "Abandoned" && detachmentOf(release) ? "Detached" : outcome;
  const need = needOf(release);
  // Requests that fail matter more than what the release waits for. An abort shows as a failure already.
  if (degraded && need !== "RetryOrUndo") return "Degraded";
  if (need) return WAITING[need];
  if (outcome) return LEAVING[outcome] ?? "Finishing";
  return promoting ? "Watching" : "Progressing";
}

export function withPhase(release: Release): Release {
  return { ...release, status: { ...release.status, phase: phaseOf(release) } };
}

export function needOf(release: Release): Need | undefined {
  const { plan, policy } = release.spec;
  const { progress } = release.status;
  const { outcome, rejection, inPlaceSince, isAtBreakpoint, isApproved, isPromoting } = viewOf(release);
  // Without its rejection it has been retried, and its successor is about to begin.
  if (outcome) return outcome === "Aborted" && rejection !== undefined ? "RetryOrUndo" : undefined;
  if (isHeldByFailure(release)) return "RetryOrOverride";
  if (plan.paused) return "Resume";
  if (isPromoting) return undefined;
  if (policy?.problem !== undefined) return "Mending";
  const waits = inPlaceSince !== undefined && waitsOf({ plan, progress }).pauseSeconds === undefined;
  return (waits || isAtBreakpoint) && !isApproved ? "Approval" : undefined;
}

export function isHeldByFailure(release: Release): boolean {
  const { guarding } = release.status;
  return (
    guarding !== undefined &&
    (guarding.failure ?? needsPerson(guarding) ?? failedHookOf(release)) !== undefined
  );
}

/** The owner's hook that holds the step until a retry, a skip or an override. */
export function failedHookOf(release: Release): HookRecord | undefined {
  const { guarding, progress } = release.status;
  return guarding && failedOwnerHook(guarding, progress);
}
