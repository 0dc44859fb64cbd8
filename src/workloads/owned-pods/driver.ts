// What the partition and eviction drivers have in common: all but how a pod is moved.

import type { Pod } from "../../core/kinds.ts";
import { NO_NEED_UPDATE } from "../../core/kruise-keys.ts";
import { type KubeObject, mark, nameOf } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import { assuming, type Assumption, disown, edit, type Write } from "../../core/writes.ts";
import type { TargetGoal } from "../../engine/goals.ts";
import type { Convergence, DriverContext, HoldingGoal, Observed } from "../driver.ts";
import { claim, dropClaimant, handBack, isClaimed, unclaim } from "../holding/claim.ts";
import { markRestored } from "../holding/note.ts";
import { isLive } from "../pods/readiness.ts";
import { readField, writeField } from "../profiles/profile.ts";
import { sameTemplate } from "../template.ts";
import { awaitsAdoption, hidesOldPods, type PodsByRevision, reported, type WorkloadPods } from "./pods.ts";
import { stateOf } from "./state.ts";
import { awaitsAvailablePod, awaitsNewPod, stableTemplateOf, wayBack, type WorkloadView } from "./view.ts";

/** The next writes towards a goal. */
export interface Adjustment extends Partial<Convergence> {
  /** Makes the workload hold, and roll as far as the goal allows. `writes` wait until this is done. */
  steer: (draft: KubeObject) => void;
  /** What makes it safe to steer so. */
  assumes?: Assumption;
}

/** How one driver moves pods. */
interface PodMover {
  /** Whether the workload has yet to let a pod go in this release. */
  untouched: boolean;
  adjust(view: WorkloadView, goal: HoldingGoal): Adjustment;
  /** Whether there are settings to restore, which a release that kept its hold has left without a claim. */
  saved?: boolean;
  restore(draft: KubeObject): void;
  /** Keeps the workload from rolling, and its user's settings saved. */
  park(draft: KubeObject): void;
}

export function observeOwnedPods(
  owned: WorkloadPods,
  groups: PodsByRevision,
  context: DriverContext,
  mover: PodMover,
): Observed {
  if (awaitsAdoption(owned) && !context.abandoned)
    throw new Problem(`${nameOf(owned.workload)} is being made again, and has yet to adopt its pods`);
  const { rollback, stableRevision } = context.target;
  const isSpared = (pod: Pod): boolean =>
    rollback === true && isLive(pod) && (mover.untouched || sparedBy(pod) !== undefined);
  const spared = groups.updated.filter(isSpared);
  const view: WorkloadView = {
    ...groups,
    owned,
    context,
    spared,
    updated: groups.updated.filter((pod) => !isSpared(pod)),
    replicas: Math.max(0, owned.replicas - spared.length),
    restores: owned.current === stableRevision,
  };
  const state = stateOf(view, mover.untouched);
  // The cache may lack strays, or show stable pods that have gone. So a change of the pin waits for a fresh list,
  // unless it has to come off anyway.
  const mayWait = (state.stable.pods > 0 || hidesOldPods(owned)) && !context.abandoned;
  return {
    state,
    label: { ...groups.label, assumes: mayWait ? owned.allSeen : undefined },
    updatedPods: view.updated.filter(isLive),
    sparedPods: spared,
    borrowed: owned.profile.podOwner !== undefined,
    converge: (goal) => whileUnknown(owned, goal, context) ?? converge(view, goal, mover),
    park: () => parkOnStable(view, mover),
  };
}

/** Aborts by putting the stable template back, if any pod needs that. `hold` keeps the workload from rolling. */
export function abortByTemplate(view: WorkloadView, hold: Adjustment["steer"]): Adjustment {
  // At 0 replicas every pod counts as updated, so the rejected revision becomes the current one.
  const { current, latest, replicas } = view.owned;
  const advanced = wayBack(view) === "template" && (current === latest || replicas === 0);
  const strays = wayBack(view) === "template" ? view.strays : [];
  if (!advanced && !awaitsNewPod(view) && ![...view.updated, ...strays].some(isLive)) return { steer: hold };
  if (!wayBack(view)) {
    return {
      steer: hold,
      pending: "the released pods cannot be taken back; apply the template that is wanted",
    };
  }
  return {
    steer(draft) {
      hold(draft);
      restoreTemplate(view, draft);
    },
  };
}

/**
 * Puts the stable template back where it can. A hold alone would give the rejected revision to the pods of a
 * workload that is scaled to 0 and back, and to a DaemonSet's replaced ones.
 */
function parkOnStable(view: WorkloadView, mover: PodMover): Convergence {
  const { workload } = view.owned;
  if (!isClaimed(workload)) return handBack(workload, []);
  if (view.template === "unknown") return { writes: [], pending: catchingUp(workload) };
  const park = (draft: KubeObject): void => {
    const restores = wayBack(view) && stableTemplateOf(view);
    if (restores) restoreTemplate(view, draft);
    if (restores || view.template === "stable") {
      mover.restore(draft);
      unclaim(draft);
    } else {
      mover.park(draft);
      dropClaimant(draft);
    }
  };
  return handBack(workload, edit(workload, park));
}

function restoreTemplate(view: WorkloadView, draft: KubeObject): void {
  writeField(draft, view.owned.profile.template, stableTemplateOf(view));
  markRestored(draft);
}

/**
 * Until the workload's controller has named the template, it may be a revision that no step has allowed, so
 * nothing is written. A release does not wait if it has let go, or may do so whatever the template is.
 */
function whileUnknown(
  owned: WorkloadPods,
  goal: TargetGoal,
  context: DriverContext,
): Convergence | undefined {
  const leaving = goal.action === "resume" || goal.action === "clear";
  const { workload, profile, latest } = owned;
  const isStable = sameTemplate(readField(workload, profile.template), context.target.stableTemplate);
  const mayLetGo = context.abandoned && (!context.goesBack || isStable);
  if (latest !== undefined || (leaving && (mayLetGo || !isClaimed(workload)))) return undefined;
  return { writes: [], pending: catchingUp(workload) };
}

function catchingUp(workload: KubeObject): string {
  return `waiting for the controller of ${nameOf(workload)} to catch up`;
}

function converge(view: WorkloadView, goal: TargetGoal, mover: PodMover): Convergence {
  const { owned, context, template } = view;
  const { workload } = owned;
  if (goal.action === "resume" || goal.action === "clear") {
    const pending = isClaimed(workload) && !context.unreleased && awaitsAvailablePod(view);
    if (pending) return { writes: [], pending };
    const restore = (draft: KubeObject): void => {
      unclaim(draft);
      mover.restore(draft);
    };
    return handBack(workload, isClaimed(workload) || mover.saved ? edit(workload, restore) : []);
  }
  if (template === "newer" || (template === "stable" && goal.action === "release")) {
    return { writes: [], pending: `the template of ${nameOf(workload)} has changed` };
  }
  const labels = labelSpared(view, mover);
  if (labels.length > 0) return { writes: labels, pending: "labelling the pods that need no update" };

  const adjustment = mover.adjust(view, goal);
  const marks = edit(workload, (draft) => {
    claim(draft, context.claimant);
    adjustment.steer(draft);
  });
  if (marks.length > 0) {
    const writes = adjustment.assumes ? assuming(adjustment.assumes, marks) : marks;
    return { writes, pending: `updating ${nameOf(workload)}` };
  }
  const pending = adjustment.pending ?? (goal.action === "release" ? unreported(view, goal.pods) : undefined);
  return { writes: [...disown(workload, "spec"), ...(adjustment.writes ?? [])], pending };
}

/** Clients read the workload's status as soon as a step is done, so it has to agree with the pods. */
function unreported({ owned, spared }: WorkloadView, pods: number): string | undefined {
  const updated = reported(owned, "updated") - spared.length;
  return pods > 0 && updated < pods
    ? `${nameOf(owned.workload)} has updated ${Math.max(0, updated)} pods`
    : undefined;
}

function sparedBy({ metadata }: Pod): string | undefined {
  return metadata.labels?.[NO_NEED_UPDATE];
}

/**
 * No pod goes until these labels are right, so that a crash cannot mix spared pods with reverted ones.
 * A pod that is updated in place may still have the label of an earlier rollback.
 */
function labelSpared({ owned, context, spared }: WorkloadView, { untouched }: PodMover): Write[] {
  if (!context.target.rollback) return [];
  return (untouched ? owned.pods.filter(isLive) : spared).flatMap((pod) => {
    const id = spared.includes(pod) ? context.releaseId : undefined;
    return sparedBy(pod) === id ? [] : edit(pod, (draft) => mark(draft, "labels", { [NO_NEED_UPDATE]: id }));
  });
}
