// Where an owner's releases stand, as plain JSON. Pure, and it reads no pod, so it suits long lists.

import type { ObjectRef } from "../core/objects.ts";
import type { Split } from "../core/split.ts";
import { timestampOf } from "../core/time.ts";
import type { Outcome } from "../engine/progress.ts";
import { isOpen, isReadable } from "../release/records.ts";
import type { Release } from "../release/schema.ts";
import { stateOf } from "../release/seen.ts";
import { detachmentOf, shortcutsOf } from "../release/shortcuts.ts";
import { readField } from "../workloads/profiles/profile.ts";
import { type Need, needOf } from "./needs.ts";
import { latestRelease, openRelease, type Owner, unreadableMessage, workloadRefs } from "./owners.ts";
import { apiOf } from "./registry.ts";
import { endedMessage } from "./words.ts";

export type Phase =
  | "Idle"
  | "Progressing"
  | "AwaitingApproval"
  | "Paused"
  /** By a guard's failure, a check without a verdict, or a webhook on hold. */
  | "Held"
  /** Requests fail, since no stable pod is ready behind a pinned Service. */
  | "Degraded"
  | "Finishing"
  | "RollingBack"
  | "Detached"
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
  /** A command that carries it acts on nothing but what this shows. */
  state: string;
  step: number;
  steps: number;
  /** What the steps call its workloads. */
  targets: string[];
  /** What the routes send to the new pods now. */
  split?: Split;
  rejection?: string;
  /** The steps behind it that it did not pass, by whose doing and why. */
  shortcuts: string[];
  startedAt?: string;
  endedAt?: string;
}

const ACTIONS: Partial<Record<Phase, Action[]>> = {
  AwaitingApproval: ["approve", "abort"],
  Paused: ["resume", "abort"],
  Held: ["retry", "override", "abort"],
  Aborted: ["undo", "retry"],
};

const WAITING: Record<Need, Phase> = {
  Approval: "AwaitingApproval",
  Resume: "Paused",
  RetryOrOverride: "Held",
  RetryOrUndo: "Aborted",
};

const LEAVING: Partial<Record<Outcome, Phase>> = {
  // It has been retried.
  Aborted: "Progressing",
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
    actions: open ? actionsIn(open) : paused ? ["resume"] : [],
    release: release && isReadable(release) ? summarizeRelease(release) : undefined,
  };
}

function actionsIn(release: Release): Action[] {
  return (ACTIONS[standingOf(release)] ?? []).filter((action) => action !== "undo" || !onlyResizes(release));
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
    state: stateOf(release),
    step,
    steps: spec.plan.steps.length,
    targets: spec.targets.map(({ id }) => id),
    split: endedAt === undefined ? routes.value : undefined,
    rejection,
    shortcuts: shortcutsOf(release),
    startedAt: metadata.creationTimestamp,
    endedAt: endedAt === undefined ? undefined : timestampOf(endedAt),
  };
}

/** Requests that fail matter more than what the release waits for. An abort shows as a failure already. */
function phaseOf(release: Release): Phase {
  const standing = standingOf(release);
  const isDegraded = standing !== "Unknown" && isOpen(release) && release.status.progress.degraded;
  return isDegraded && standing !== "Aborted" ? "Degraded" : standing;
}

function standingOf(release: Release): Phase {
  if (!isReadable(release)) return "Unknown";
  const { outcome } = release.status.progress;
  if (outcome === "Abandoned" && detachmentOf(release) && !isOpen(release)) return "Detached";
  if (!isOpen(release)) return outcome ?? "Abandoned";
  const need = needOf(release);
  if (need) return WAITING[need];
  return outcome ? (LEAVING[outcome] ?? "Finishing") : "Progressing";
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
