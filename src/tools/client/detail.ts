// One owner in full, as plain JSON: steps, pods by revision, evidence and history. Pure.

import { isWorkloadOwner } from "../../apis/holders.ts";
import { latestRelease, type Owner } from "../../apis/owners.ts";
import { type ReleaseSummary, summarize, summarizeRelease, type Summary } from "../../apis/summary.ts";
import { readable } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { timestampOf } from "../../core/time.ts";
import { pick } from "../../core/values.ts";
import type { Step } from "../../engine/plan.ts";
import { type CheckRecord, type StepEvidence, SUMMARY_FIELDS } from "../../guards/state.ts";
import { isOpen, isReadable } from "../../release/records.ts";
import type { LogEntry, Release } from "../../release/schema.ts";
import { groundsText } from "../../release/shortcuts.ts";
import { viewOf } from "../../release/view.ts";
import { imagesOf } from "../../workloads/template.ts";
import { idleLabels, type PolicyDetail, policyDetailOf } from "./policy-detail.ts";
import { type RevisionDetail, revisionsOf } from "./revisions.ts";

export interface Detail extends Summary {
  /** For a workload under a policy. */
  terms?: PolicyDetail;
  /** What a reader might otherwise get wrong, such as that a label applies. */
  warnings: string[];
  steps: StepDetail[];
  revisions: RevisionDetail[];
  guards: string[];
  checks: CheckDetail[];
  /** What each step has ended on. */
  evidence: StepEvidence[];
  hooks: Pick<CheckRecord, "guard" | "name" | "step" | "verdict" | "message">[];
  log: LogEntry[];
}

export interface StepDetail extends Step {
  state: "done" | "skipped" | "current" | "stopped" | "pending";
  /** For an earlier step that did not pass: who skipped it, and why. */
  shortcut?: string;
  /** When the current step's timed pause is over. */
  pauseEndsAt?: string;
}

const CHECK_FIELDS = [...SUMMARY_FIELDS, "secondsLeft"] as const;

export type CheckDetail = Pick<CheckRecord, (typeof CHECK_FIELDS)[number]>;

export interface HistoryEntry extends ReleaseSummary {
  /** Those of the revision under release. Empty in a Release that an older version made. */
  images: string[];
  /** It was aborted, and then its template was taken back. */
  undone?: true;
  /** Those of the revision that it started from. */
  stableImages: string[];
  evidence: StepEvidence[];
  log: LogEntry[];
}

export function describe(snapshot: Snapshot, owner: Owner): Detail {
  const summary = summarize(owner);
  const release = summary.release && latestRelease(owner);
  const { guards = [], checks = [], hooks = [], history = [] } = release?.status.guarding ?? {};
  const running = release && isOpen(release) ? release : undefined;
  const givers = (running?.spec.targets[0].transfer?.givers ?? []).map(({ apiVersion, kind, name }) => ({
    apiVersion,
    kind,
    name,
    namespace: owner.ref.namespace,
  }));
  const workloads = [...summary.workloads, ...givers];
  return {
    ...summary,
    workloads,
    terms: isWorkloadOwner(owner.ref) ? policyDetailOf(snapshot, owner, summary.policy) : undefined,
    warnings: isWorkloadOwner(owner.ref) ? [] : idleLabels(snapshot, owner),
    steps: release ? stepsOf(release) : [],
    revisions: workloads.flatMap((ref) => readable(() => revisionsOf(snapshot, ref, running)) ?? []),
    guards: guards.map(({ id, unjudged }) => (unjudged ? `${id} (${unjudged})` : id)),
    checks: checks.map((check) => pick(check, CHECK_FIELDS)),
    evidence: history,
    // An owner's own hooks are in its status.
    hooks: hooks.flatMap(({ guard, name, step, verdict, message }) =>
      guard && verdict !== "Ignored" ? { guard, name, step, verdict, message } : [],
    ),
    log: release?.status.log ?? [],
  };
}

/** Oldest first. */
export function historyOf({ releases }: Owner): HistoryEntry[] {
  return releases.filter(isReadable).map((release) => {
    const { targets } = release.spec;
    const summary = summarizeRelease(release);
    const undone = summary.phase === "RolledBack" && summary.rejection !== undefined;
    return {
      ...summary,
      ...(undone && { phase: "Aborted", undone }),
      images: [...new Set(targets.flatMap(({ images = [] }) => images))],
      stableImages: imagesOf(targets.map(({ stableTemplate }) => stableTemplate)),
      evidence: release.status.guarding?.history ?? [],
      log: release.status.log ?? [],
    };
  });
}

function stepsOf(release: Release): StepDetail[] {
  const { step: current, outcome, inPlaceSince, isPromoting, left } = viewOf(release);
  return release.spec.plan.steps.map((step, index) => {
    const passage = left?.find(({ from, to }) => from <= index + 1 && index + 1 <= to);
    if (passage && passage.how !== "passed")
      return { ...step, state: "skipped", shortcut: groundsText(passage) };
    if (index + 1 !== current) return { ...step, state: index + 1 < current ? "done" : "pending" };
    if (isPromoting) return { ...step, state: "done" };
    if (outcome) return { ...step, state: outcome === "Promoted" ? "done" : "stopped" };
    const timed = inPlaceSince !== undefined && (step.pauseSeconds ?? step.minSeconds);
    return {
      ...step,
      state: "current",
      pauseEndsAt: timed ? timestampOf(inPlaceSince + timed * 1000) : undefined,
    };
  });
}
