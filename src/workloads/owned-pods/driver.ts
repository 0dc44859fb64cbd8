// What the partition and eviction drivers have in common: all but the means of moving a pod.

import type { Pod } from "../../core/kinds.ts";
import { NO_NEED_UPDATE } from "../../core/kruise-keys.ts";
import { isDeleting, type KubeObject, mark, nameOf } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import { assuming, type Assumption, disown, edit, type Write } from "../../core/writes.ts";
import type { Keep, TargetGoal } from "../../engine/goals.ts";
import { claim, dropClaimant, handBack, isClaimed, unclaim } from "../holding/claim.ts";
import type { Convergence, DriverContext, Observed } from "../driver.ts";
import { isLive } from "../pods/readiness.ts";
import { markRestored } from "../holding/note.ts";
import {
  awaitsAdoption,
  type PodsByRevision,
  type WorkloadPods,
  hidesOldPods,
  isServing,
  reported,
} from "./pods.ts";
import { writeField } from "../profiles/profile.ts";
import { awaitsNewPod, type Scene, stableTemplateOf, stateOf, wayBack } from "./state.ts";

export type HoldingGoal = Extract<TargetGoal, { action: "release" | "revert" }>;

/** One round towards a goal. */
export interface Round extends Partial<Convergence> {
  /** Makes the workload hold, and roll as far as the goal allows. `writes` wait until this is done. */
  steer: (draft: KubeObject) => void;
  /** What makes it safe to steer so. */
  assumes?: Assumption;
}

export interface Means {
  /** Whether the workload has yet to let a pod go in this release. */
  untouched: boolean;
  round(scene: Scene, goal: HoldingGoal): Round;
  /** Whether there are settings to restore, which a release that kept its hold has left without a claim. */
  saved?: boolean;
  restore(draft: KubeObject): void;
  /** Keeps the workload from rolling, and its user's settings saved. */
  park(draft: KubeObject): void;
}

export function observeFleet(
  fleet: WorkloadPods,
  cast: PodsByRevision,
  context: DriverContext,
  means: Means,
): Observed {
  if (awaitsAdoption(fleet) && !context.abandoned)
    throw new Problem(`${nameOf(fleet.workload)} was made again, and has yet to adopt its pods`);
  const { rollback, stableRevision } = context.target;
  const isSpared = (pod: Pod): boolean =>
    rollback === true && isLive(pod) && (means.untouched || sparedBy(pod) !== undefined);
  const spared = cast.updated.filter(isSpared);
  const scene: Scene = {
    ...cast,
    fleet,
    context,
    spared,
    updated: cast.updated.filter((pod) => !isSpared(pod)),
    replicas: Math.max(0, fleet.replicas - spared.length),
    restores: fleet.current === stableRevision,
  };
  const state = stateOf(scene, means.untouched);
  // The cache may hide strays, or the end of the stable pods. A pin that has to come off does not wait for it.
  const mayWait = (state.stable.pods > 0 || hidesOldPods(fleet)) && !context.abandoned;
  return {
    state,
    label: { ...cast.label, assumes: mayWait ? fleet.allSeen : undefined },
    updatedPods: scene.updated.filter(isLive),
    sparedPods: spared,
    borrowed: fleet.profile.podOwner !== undefined,
    converge: (goal) => whileUnknown(fleet, goal, context) ?? converge(scene, goal, means),
    park: () => parkOnStable(scene, means),
  };
}

/** An abort where no pod can return by itself. `hold` keeps the workload from rolling either way. */
export function abortByTemplate(scene: Scene, hold: Round["steer"]): Round {
  // At 0 replicas every pod counts as updated, so the rejected revision becomes the current one.
  const { current, latest, replicas } = scene.fleet;
  const advanced = wayBack(scene) === "template" && (current === latest || replicas === 0);
  const strays = wayBack(scene) === "template" ? scene.strays : [];
  if (!advanced && !awaitsNewPod(scene) && ![...scene.updated, ...strays].some(isLive))
    return { steer: hold };
  if (!wayBack(scene)) {
    return {
      steer: hold,
      pending: "the released pods cannot be taken back; apply the template that is wanted",
    };
  }
  return {
    steer(draft) {
      hold(draft);
      restoreTemplate(scene, draft);
    },
  };
}

/** No hold would keep the rejected revision from a workload that is scaled to 0 and back, or loses a DaemonSet's pod. */
function parkOnStable(scene: Scene, means: Means): Convergence {
  const { workload } = scene.fleet;
  if (!isClaimed(workload)) return handBack(workload, []);
  if (scene.template === "unknown") return { writes: [], pending: catchingUp(workload) };
  const park = (draft: KubeObject): void => {
    const restores = wayBack(scene) && stableTemplateOf(scene);
    if (restores) restoreTemplate(scene, draft);
    if (restores || scene.template === "stable") {
      means.restore(draft);
      unclaim(draft);
    } else {
      means.park(draft);
      dropClaimant(draft);
    }
  };
  return handBack(workload, edit(workload, park));
}

function restoreTemplate(scene: Scene, draft: KubeObject): void {
  writeField(draft, scene.fleet.profile.template, stableTemplateOf(scene));
  markRestored(draft);
}

/**
 * Until the workload's controller has named the template, it may be a revision that no step has allowed, so
 * nothing is written. Only a release that was told to let go, or has done so, does not wait.
 */
function whileUnknown(
  fleet: WorkloadPods,
  goal: TargetGoal,
  context: DriverContext,
): Convergence | undefined {
  const leaving = goal.action === "resume" || goal.action === "clear";
  if (fleet.latest !== undefined || (leaving && (context.abandoned || !isClaimed(fleet.workload)))) {
    return undefined;
  }
  return { writes: [], pending: catchingUp(fleet.workload) };
}

function catchingUp(workload: KubeObject): string {
  return `waiting for the controller of ${nameOf(workload)} to catch up`;
}

function converge(scene: Scene, goal: TargetGoal, means: Means): Convergence {
  const { fleet, context, template } = scene;
  const { workload } = fleet;
  if (goal.action === "resume" || goal.action === "clear") {
    const restore = (draft: KubeObject): void => {
      unclaim(draft);
      means.restore(draft);
    };
    return handBack(workload, isClaimed(workload) || means.saved ? edit(workload, restore) : []);
  }
  if (template === "newer" || (template === "stable" && goal.action === "release")) {
    return { writes: [], pending: `the template of ${nameOf(workload)} has changed` };
  }
  const labels = labelSpared(scene, means);
  if (labels.length > 0) return { writes: labels, pending: "labelling the pods that need no update" };

  const round = means.round(scene, goal);
  const marks = edit(workload, (draft) => {
    claim(draft, context.claimant);
    round.steer(draft);
  });
  if (marks.length > 0) {
    const writes = round.assumes ? assuming(round.assumes, marks) : marks;
    return { writes, pending: `updating ${nameOf(workload)}` };
  }
  const pending = round.pending ?? (goal.action === "release" ? unreported(scene, goal.pods) : undefined);
  return { writes: [...disown(workload, "spec"), ...(round.writes ?? [])], pending };
}

/** Clients read the workload's status as soon as a step is done, so it has to agree with the pods. */
function unreported({ fleet, spared }: Scene, pods: number): string | undefined {
  const updated = reported(fleet, "updated") - spared.length;
  return pods > 0 && updated < pods
    ? `${nameOf(fleet.workload)} has updated ${Math.max(0, updated)} pods`
    : undefined;
}

function sparedBy({ metadata }: Pod): string | undefined {
  return metadata.labels?.[NO_NEED_UPDATE];
}

/**
 * No pod goes until these labels are right, so that a crash cannot mix spared pods with reverted ones.
 * A pod that is updated in place may still have the label of an earlier rollback.
 */
function labelSpared({ fleet, context, spared }: Scene, { untouched }: Means): Write[] {
  if (!context.target.rollback) return [];
  return (untouched ? fleet.pods.filter(isLive) : spared).flatMap((pod) => {
    const id = spared.includes(pod) ? context.releaseId : undefined;
    return sparedBy(pod) === id ? [] : edit(pod, (draft) => mark(draft, "labels", { [NO_NEED_UPDATE]: id }));
  });
}

/** The pod that stays of each group that a Service depends on: a ready one, and the first of those in `order`. */
export function keptPods(scene: Scene, keep: Keep, order: (a: Pod, b: Pod) => number): Pod[] {
  const unready = (pod: Pod): number => Number(!isServing(scene.fleet, pod));
  // One that was to be replaced may have gone, whatever the cache says.
  const doomed = ({ metadata: { labels = {} } }: Pod): number =>
    Number((scene.fleet.profile.replaceLabel ?? "") in labels);
  return (["stable", "updated", "strays"] as const).flatMap((group) =>
    scene[group]
      .filter((pod) => keep[group] && isLive(pod))
      .toSorted((a, b) => unready(a) - unready(b) || doomed(a) - doomed(b) || order(a, b))
      .slice(0, 1),
  );
}

/** How many new pods a goal comes to, while the stable Service may depend on the last old one. */
export function releasable({ replicas }: Scene, goal: Extract<HoldingGoal, { action: "release" }>): number {
  return Math.max(0, Math.min(goal.pods, goal.keep.stable ? replicas - 1 : replicas));
}

/**
 * How many old pods have yet to go for there to be `wanted` new ones, where every node without a pod gets a new
 * one by itself. A pod may outlast its node, in the cache too, so those that have gone are counted as well.
 */
export function lackingOnNodes({ stable, strays, updated, replicas }: Scene, wanted: number): number {
  const old = [...stable, ...strays];
  const byStaying = old.filter(isLive).length - (replicas - wanted);
  const byGone = wanted - updated.filter(isLive).length - old.filter(isDeleting).length;
  return Math.max(0, Math.min(byStaying, byGone));
}

export function newestFirst({ metadata: a }: Pod, { metadata: b }: Pod): number {
  return (b.creationTimestamp ?? "").localeCompare(a.creationTimestamp ?? "") || b.name.localeCompare(a.name);
}
