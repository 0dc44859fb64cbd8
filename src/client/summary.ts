// Where an owner's releases stand, as plain JSON. Pure, and it reads no pod, so it suits long lists.

import type { ObjectRef } from "../api/objects.ts";
import type { Release } from "../api/sluice/release.ts";
import type { Split } from "../api/split.ts";
import { timestampOf } from "../api/time.ts";
import type { Outcome } from "../engine/progress.ts";
import { atBreakpoint } from "../engine/situation.ts";
import type { Ledger } from "../frontends/kusionstack/stages.ts";
import { endedMessage } from "../frontends/words.ts";
import { isOverridden } from "../guards/gate.ts";
import { inconclusiveCheck } from "../guards/verdicts.ts";
import { isOpen, isReadable } from "../release/records.ts";
import { readField } from "../workloads/profile.ts";
import { apiOf } from "./apis.ts";
import { latestRelease, type Owner, openRelease, unreadableMessage, workloadRefs } from "./owners.ts";

export type Phase =
  | "Idle"
  | "Progressing"
  | "AwaitingApproval"
  | "Paused"
  /** By a guard's failure, a check without a verdict, or a webhook on hold. */
  | "Held"
  | "Finishing"
  | "RollingBack"
  /** Stored by a newer version of Sluice. */
  | "Unknown"
  | Outcome;

export type Action = "approve" | "resume" | "retry" | "override" | "abort" | "undo";

export interface Summary extends ObjectRef {
  namespace: string;
  workloads: ObjectRef[];
  phase: Phase;
  /** What the release waits for, or how the last one ended. */
  message: string;
  /** What a person can do to move it on, the likeliest first. Empty when it needs nobody. */
  actions: Action[];
  /** The running release, or else the last. */
  release?: ReleaseSummary;
}

export interface ReleaseSummary {
  name: string;
  sequence: number;
  revision: string;
  stableRevision: string;
  phase: Phase;
  step: number;
  steps: number;
  /** What the steps call its workloads. */
  targets: string[];
  /** What the routes send to the new pods now. */
  split?: Split;
  rejection?: string;
  startedAt?: string;
  endedAt?: string;
}

const ACTIONS: Partial<Record<Phase, Action[]>> = {
  AwaitingApproval: ["approve", "abort"],
  Paused: ["resume", "abort"],
  Held: ["retry", "override", "abort"],
  Aborted: ["undo", "retry"],
};

const LEAVING: Partial<Record<Outcome, Phase>> = {
  Aborted: "Aborted",
  RolledBack: "RollingBack",
  Superseded: "Progressing",
};

export function summarize(owner: Owner): Summary {
  const open = openRelease(owner);
  const release = latestRelease(owner);
  const paused = isPaused(owner);
  const phase = !open && paused ? "Paused" : release ? phaseOf(release) : "Idle";
  return {
    ...owner.ref,
    workloads: workloadRefs(owner),
    phase,
    message: messageOf(owner, release),
    actions: open ? actionsIn(phase, open) : paused ? ["resume"] : [],
    release: release && isReadable(release) ? summarizeRelease(release) : undefined,
  };
}

function actionsIn(phase: Phase, release: Release): Action[] {
  return (ACTIONS[phase] ?? []).filter((action) => action !== "undo" || !onlyResizes(release));
}

/** Undefined if nothing can pause it. */
export function isPaused(owner: Owner): boolean | undefined {
  const { ref, object, run } = owner;
  if (run) return openRelease(owner)?.spec.plan.paused ?? false;
  const path = apiOf(ref)?.paused;
  return object && path ? readField(object, path) === true : undefined;
}

/** A Handover between instances and a ScaleRun change numbers of replicas, and no template. */
export function onlyResizes({ spec: { targets } }: Release): boolean {
  return targets.some(({ transfer, scaleFrom }) => (transfer ?? scaleFrom) !== undefined);
}

export function summarizeRelease(release: Release): ReleaseSummary {
  const { metadata, spec, status } = release;
  const { step, routes, rejection, endedAt } = status.progress;
  const [{ revision, stableRevision }] = spec.targets;
  return {
    name: metadata.name,
    sequence: spec.sequence,
    revision,
    stableRevision,
    phase: phaseOf(release),
    step,
    steps: spec.plan.steps.length,
    targets: spec.targets.map(({ id }) => id),
    split: endedAt === undefined ? routes.value : undefined,
    rejection,
    startedAt: metadata.creationTimestamp,
    endedAt: endedAt === undefined ? undefined : timestampOf(endedAt),
  };
}

function phaseOf(release: Release): Phase {
  const { spec, status } = release;
  if (!isReadable(release)) return "Unknown";
  const { outcome, step, reachedAt, approved, rejection } = status.progress;
  if (!isOpen(release)) return outcome ?? "Abandoned";
  // It has been retried, and its successor is about to begin.
  if (outcome === "Aborted" && rejection === undefined) return "Progressing";
  if (outcome) return LEAVING[outcome] ?? "Finishing";
  if (isHeldByFailure(release)) return "Held";
  if (spec.plan.paused) return "Paused";
  if (isAtBreakpoint(release) && !approved) return "AwaitingApproval";
  const manual = spec.plan.steps[step - 1]?.pauseSeconds === undefined;
  return manual && reachedAt !== undefined && !approved ? "AwaitingApproval" : "Progressing";
}

/** Its step takes an approval to begin, and has not begun. */
export function isAtBreakpoint({ spec, status }: Release): boolean {
  return atBreakpoint({ plan: spec.plan, progress: status.progress });
}

export function isHeldByFailure({ status: { guarding, ledger, progress } }: Release): boolean {
  const { hooks = [] } = (ledger as Ledger | undefined)?.records[progress.step] ?? {};
  if (hooks.some(({ state }) => state === "OnHold") && !isOverridden(progress)) return true;
  return guarding !== undefined && (guarding.failure ?? inconclusiveCheck(guarding)) !== undefined;
}

function messageOf({ ref, object, run }: Owner, release: Release | undefined): string {
  if (release && !isReadable(release)) return unreadableMessage(release);
  const unread = release && isOpen(release) ? Object.keys(release.spec.commands ?? {}) : [];
  if (unread.length > 0) return `Waiting for the controller to read the command ${unread.join(" and ")}`;
  const reported = object && apiOf(ref)?.message({ object, run });
  if (reported) return reported;
  if (!release) return "The controller has yet to see it";
  if (!isOpen(release)) return endedMessage(release);
  const { progress, guarding } = release.status;
  const cause = progress.rejection ?? guarding?.failure?.cause;
  return `Step ${progress.step} of ${release.spec.plan.steps.length}${cause ? `: ${cause}` : ""}`;
}
