// Where an owner's releases stand, as plain JSON. Pure, and it reads no pod, so it suits long lists.

import { POLICY } from "../core/keys.ts";
import type { ObjectRef } from "../core/objects.ts";
import { byWhom } from "../core/signature.ts";
import type { Split } from "../core/split.ts";
import { timestampOf } from "../core/time.ts";
import { detacherOf } from "../release/acts.ts";
import { endedMessage } from "../release/messages.ts";
import { type Need, needOf, phaseOf } from "../release/phase.ts";
import { isOpen, isReadable } from "../release/records.ts";
import type { Phase as ReleasePhase, Release } from "../release/schema.ts";
import { stateOf } from "../release/seen.ts";
import { shortcutsOf } from "../release/shortcuts.ts";
import { viewOf } from "../release/view.ts";
import { isDetached } from "../workloads/holding/claim.ts";
import { readField } from "../workloads/profiles/profile.ts";
import { holdsUpdates, isWorkloadOwner } from "./holders.ts";
import { latestRelease, openRelease, type Owner, unreadableMessage, workloadRefs } from "./owners.ts";
import { traitsOf } from "./registry.ts";
import { problemOn } from "./sluice/policy/status.ts";
import { awaitsRelease } from "./workload-owners.ts";

/**
 * An owner is `Idle` with no release, and `Unknown` with one that a newer version of Sluice stored. A workload under a
 * policy is `Pending` while its update is held, and the release has yet to begin.
 */
export type Phase = ReleasePhase | "Idle" | "Pending" | "Unknown";

export type Suggestion = "approve" | "resume" | "retry" | "override" | "abort" | "undo";

export interface Summary extends ObjectRef {
  namespace: string;
  workloads: ObjectRef[];
  phase: Phase;
  /** What the release waits for, or how the last one ended. */
  message: string;
  /** What a person can do to move it on, the likeliest first. Empty when it needs nobody. */
  actions: Suggestion[];
  /** For a workload that owns its releases: the name of its policy. */
  policy?: string;
  /** Under a policy, what somebody has to put right, such as a missing guard. No update gets further until then. */
  problem?: string;
  /** The running release, or else the last. */
  release?: ReleaseSummary;
}

export interface ReleaseSummary {
  name: string;
  sequence: number;
  revision: string;
  stableRevision: string;
  phase: Phase;
  /** A command that carries this is void if the release has changed since. See `stateOf`. */
  state: string;
  step: number;
  steps: number;
  /** The ids by which the steps name its workloads. */
  targets: string[];
  /** What the routes send to the new pods now. */
  split?: Split;
  rejection?: string;
  /** The steps that were skipped, overridden or waived, each with who did it and why. */
  shortcuts: string[];
  startedAt?: string;
  endedAt?: string;
}

const SUGGESTIONS: Record<Need, Suggestion[]> = {
  Approval: ["approve", "abort"],
  Resume: ["resume", "abort"],
  RetryOrOverride: ["retry", "override", "abort"],
  RetryOrUndo: ["undo", "retry"],
  Mending: ["abort"],
};

export function summarize(owner: Owner): Summary {
  const open = openRelease(owner);
  const release = latestRelease(owner);
  const paused = isPaused(owner);
  const phase = !open && paused ? "Paused" : shownPhase(release);
  const summary: Summary = {
    ...owner.ref,
    workloads: workloadRefs(owner),
    phase,
    message: messageOf(owner, release),
    actions: open ? actionsIn(open) : paused ? ["resume"] : [],
    release: release && isReadable(release) ? summarizeRelease(release) : undefined,
  };
  return isWorkloadOwner(owner.ref) ? { ...summary, ...underPolicy(owner) } : summary;
}

/** A workload has no status of ours. So while no release runs, its marks have to tell. */
function underPolicy(owner: Owner): Partial<Summary> {
  const { object: workload, releases } = owner;
  const open = openRelease(owner);
  if (open) return { policy: open.spec.policy?.name, problem: open.spec.policy?.problem };
  const policy =
    owner.selectedBy ?? workload?.metadata.labels?.[POLICY] ?? releases.at(-1)?.spec.policy?.name;
  if (workload && isDetached(workload))
    return {
      policy,
      phase: "Detached",
      message: `Detached${byWhom(detacherOf(workload))}; its updates get no steps`,
    };
  const problem = workload && problemOn(workload);
  if (workload && awaitsRelease(workload))
    return problem === undefined
      ? { policy, phase: "Pending", message: "An update is held, and its release has yet to begin" }
      : { policy, problem, phase: "Held", actions: ["undo"], message: `An update is held: ${problem}` };
  if (problem !== undefined) return { policy, problem, message: `The next update will be held: ${problem}` };
  return releases.length > 0 ? { policy } : { policy, message: `No update yet under policy ${policy}` };
}

function actionsIn(release: Release): Suggestion[] {
  const need = isReadable(release) && needOf(release);
  return (need ? SUGGESTIONS[need] : []).filter((action) => action !== "undo" || !onlyResizes(release));
}

/** Undefined if nothing can pause it. */
export function isPaused(owner: Owner): boolean | undefined {
  const { ref, object, run } = owner;
  if (isWorkloadOwner(ref)) return openRelease(owner)?.spec.plan.paused;
  if (run) return openRelease(owner)?.spec.plan.paused ?? false;
  const path = traitsOf(ref)?.steering?.paused;
  return object && path ? readField(object, path) === true : undefined;
}

/** A Handover between instances and a ScaleRun change numbers of replicas, and no template. */
export function onlyResizes({ spec: { targets } }: Release): boolean {
  return targets.some(({ transfer, scaleFrom }) => (transfer ?? scaleFrom) !== undefined);
}

export function summarizeRelease(release: Release): ReleaseSummary {
  const { metadata, spec } = release;
  const { step, split, rejection, endedAt } = viewOf(release);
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
    split: endedAt === undefined ? split : undefined,
    rejection,
    shortcuts: shortcutsOf(release),
    startedAt: metadata.creationTimestamp,
    endedAt: endedAt === undefined ? undefined : timestampOf(endedAt),
  };
}

function shownPhase(release: Release | undefined): Phase {
  if (!release) return "Idle";
  return isReadable(release) ? phaseOf(release) : "Unknown";
}

function messageOf({ ref, object, run }: Owner, release: Release | undefined): string {
  if (release && !isReadable(release)) return unreadableMessage(release);
  const unread = release && isOpen(release) ? Object.keys(release.spec.commands ?? {}) : [];
  if (unread.length > 0) return `Waiting for the controller to read the command ${unread.join(" and ")}`;
  const recorded = release && isOpen(release) ? release.status.message : undefined;
  const reported = (object && traitsOf(ref)?.message({ object, run })) ?? recorded;
  if (reported) return reported;
  if (!release) return "The controller has yet to see it";
  if (!isOpen(release)) return endedMessage(release, { oneOff: !holdsUpdates(ref) });
  const { step, rejection } = viewOf(release);
  const cause = rejection ?? release.status.guarding?.failure?.cause;
  return `Step ${step} of ${release.spec.plan.steps.length}${cause ? `: ${cause}` : ""}`;
}
