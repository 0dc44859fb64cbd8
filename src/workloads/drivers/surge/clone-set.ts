// Kruise surges only as far as it has pods left to replace, so on `maxSurge` alone it never gets from 50% to
// 100%. It also adds a pod for each one in `podsToDelete`, and deletes none of those while nothing is available.
// So that list sets the number of extra pods, and the partition sets their revision.

import type { Pod } from "../../../core/kinds.ts";
import { type KubeObject, mark, nameOf } from "../../../core/objects.ts";
import { type Amount, resolveAmount } from "../../../engine/amounts.ts";
import type { Keep, TargetGoal } from "../../../engine/goals.ts";
import { withCause } from "../../../engine/move.ts";
import { isStopped } from "../../holding/claim.ts";
import {
  type Convergence,
  type Driver,
  type DriverContext,
  type Observed,
  sideBySide,
} from "../../driver.ts";
import { oldPodsAt, percentageFor } from "../partition/counts.ts";
import { partitionDriver } from "../partition/driver.ts";
import { reinstate } from "../partition/reinstate.ts";
import { readOriginals, restoreSettings, saveOriginals, settingsOf } from "../partition/settings.ts";
import { bySpareness, surplusOf } from "../partition/surplus.ts";
import { isLive, isReady, mayServe, podProblem } from "../../pods/readiness.ts";
import { CLONE_SET } from "../../profiles/built-in.ts";
import { podsByRevision, type WorkloadPods, workloadPodsOf, runs } from "../../owned-pods/pods.ts";
import { readField, unpause, writeField } from "../../profiles/profile.ts";
import { abortByTemplate, type HoldingGoal, observeFleet, type Round } from "../../owned-pods/driver.ts";
import { hasAdvanced, type Scene, stateOf } from "../../owned-pods/state.ts";
import { unseenOldPods, whileCurrent, withCurrent } from "./clone-set-status.ts";
import { CLONE_SET_SETTINGS, endSurge, startSurge, SURGED_FOR, surgeFor, userSettings } from "./settings.ts";

const PODS_TO_DELETE = "spec.scaleStrategy.podsToDelete";
const { partition } = CLONE_SET;

export const cloneSetSurge: Driver = { ...partitionDriver(CLONE_SET), observe };

function observe(workload: KubeObject, context: DriverContext): Observed {
  const fleet = withCurrent(workloadPodsOf(CLONE_SET, workload, context.snapshot));
  const observed = observeFleet(fleet, podsByRevision(fleet, context.target), context, {
    untouched: isClosed(fleet),
    round: (scene, goal) => savingPartition(round(scene, goal)),
    restore,
    park: standStill,
    saved: readOriginals(workload) !== undefined,
  });
  const converge = (goal: TargetGoal): Convergence => {
    if (goal.action === "release" && readField(workload, "spec.updateStrategy.type") === "InPlaceOnly") {
      return { writes: [], pending: `${nameOf(workload)} cannot add pods while its strategy is InPlaceOnly` };
    }
    const convergence = observed.converge(goal);
    if (goal.action === "revert" || goal.action === "release")
      return { ...convergence, writes: whileCurrent(workload, convergence.writes) };
    const finishing = goal.action === "resume" && goal.complete && !convergence.pending;
    return finishing ? { writes: [], pending: rollingOut(fleet) } : convergence;
  };
  return {
    ...observed,
    state: sideBySideState(observed.state, fleet, context),
    converge,
  };
}

function sideBySideState(
  state: Observed["state"],
  fleet: WorkloadPods,
  context: DriverContext,
): Observed["state"] {
  const { stable, updated, strays } = state;
  const others = updated.pods + strays.pods;
  const restores = fleet.current === context.target.stableRevision;
  // Scaling may have left the stable revision short. It is made up as far as the surge beside one other allows.
  const madeUp = restores && (updated.pods === 0 || strays.pods === 0) ? 2 * fleet.replicas - others : 0;
  // Going back to the stable revision takes a pod out of the routes, and this one is all that serves.
  const isLone = fleet.replicas === 1 && updated.ready === 1;
  return {
    ...state,
    ...sideBySide(fleet.replicas, { ...stable, pods: Math.max(stable.pods, madeUp) }),
    stable,
    // Where Kruise can make no stable pod again once the last has gone, the new ones have taken their place.
    replacesPods: stable.pods === 0 && !restores && (state.surplus !== "returns" || isLone),
  };
}

/** A release that only undoes what a restore has left finds a workload for which admission has saved nothing. */
function savingPartition(next: Round): Round {
  return {
    ...next,
    steer(draft) {
      if (!readOriginals(draft) && !isStopped(draft)) saveOriginals(draft, settingsOf(CLONE_SET, draft));
      next.steer(draft);
    },
  };
}

function round(scene: Scene, goal: HoldingGoal): Round {
  if (mustReinstate(scene, goal))
    return { steer: closePartition, ...reinstate(scene, bySpareness(scene), goal.keep) };
  // Where Kruise would bring strays back, they have to stand in for stable pods.
  const strays = scene.restores || scene.template === "stable" ? scene.strays.filter(isLive) : [];
  if (goal.action === "revert") return goingBack(scene, strays, goal.keep);
  if (strays.length > 0) return removing(scene, strays, goal.keep.strays);
  if (scene.replicas === 0) return removing(scene, [], goal.keep.updated);
  // Scaling up from 0 has added these.
  const surplus = scene.restores && !goal.keep.updated ? surplusOf(scene, goal.most) : [];
  if (surplus.length > 0) return removing(scene, surplus, false);
  return crowdsOutStable(scene) ? makingRoom(scene) : surging(scene, goal);
}

function goingBack(scene: Scene, strays: Pod[], keep: Keep): Round {
  const updated = scene.updated.filter(isLive);
  const anyOut = [...updated, ...scene.strays].some(isLive);
  // Without the surge, Kruise would take stable pods for the spare ones once they have the template.
  if (!anyOut && stateOf(scene, isClosed(scene.fleet)).lingering)
    return { steer: closePartition, pending: hearing(scene.fleet) };
  if (scene.template === "released" && !scene.restores)
    return abortByTemplate(scene, anyOut ? closePartition : standStill);
  if (strays.length + updated.length === 0) return { steer: standStill };
  const routed = keep.strays || keep.updated;
  // Kruise would answer the loss of the last stable pod with a new one for each that is listed.
  if (routed && scene.template === "released" && scene.stable.filter(isReady).length === scene.replicas)
    return { steer: closePartition, pending: "keeping the new pods until the routes have left them" };
  return removing(scene, [...strays, ...updated], routed);
}

/** Scaling down may leave more than a full set of new pods, which use up the surge that stable ones need. */
function crowdsOutStable({ replicas, restores, stable, updated }: Scene): boolean {
  return restores && updated.filter(isLive).length > replicas && stable.filter(isLive).length <= replicas;
}

function makingRoom(scene: Scene): Round {
  const { fleet, replicas } = scene;
  const listed = scalingDown(scene.updated.filter(isLive), replicas);
  return {
    steer: (draft) => steer(draft, { surge: replicas, listed, oldPods: partition.hold }),
    pending: `scaling the new pods of ${nameOf(fleet.workload)} down`,
  };
}

/** That takes a new pod's label, so it is not done to the only pod while the routes lead to it. */
function mustReinstate(scene: Scene, goal: HoldingGoal): boolean {
  const { fleet, replicas, stable } = scene;
  const owesStable = goal.action === "release" ? goal.most !== undefined : stable.some(isLive);
  const servesAlone = goal.keep.updated && replicas === 1 && fleet.pods.filter(isLive).length === 1;
  return owesStable && hasAdvanced(scene) && !servesAlone;
}

/** The partition is open only while new pods are missing. Any other pod that Kruise adds is a stable one. */
function surging(scene: Scene, { amount, pods }: Extract<HoldingGoal, { action: "release" }>): Round {
  const { fleet, replicas } = scene;
  const old = [...scene.strays, ...scene.stable].filter(isLive);
  const updated = scene.updated.filter(isLive);
  const growing = updated.length < pods;
  // An open partition would let Kruise replace a stable pod while it keeps a stray that the cache lacks.
  if (growing && unseenOldPods(fleet) > 0) return { steer() {}, pending: hearing(fleet) };
  // Kruise deletes a listed pod as soon as it is not ready, so new ones are listed only for want of others,
  // and only while the pod that this adds is a stable one.
  const addsStable = !growing && old.length > 0 && fleet.current !== fleet.latest;
  const candidates = [...byName(old), ...(addsStable ? byName(updated) : [])].filter(isReady);
  const extra = Math.min(replicas, Math.max(pods, updated.length));
  // For want of pods to list, Kruise would make room with the stable ones that are starting.
  if (growing && candidates.length < Math.min(extra, old.length) && !podProblem(old))
    return { steer() {}, pending: `waiting for the stable pods of ${nameOf(fleet.workload)} to be ready` };
  if (growing && pods >= replicas && podProblem(old) && !old.some(isReady))
    return besideFailing(scene, amount);
  const shrinking = old.length > replicas;
  // One that the cache shows as old may have been updated in place, and would go if it were listed.
  if (shrinking && unseenOldPods(fleet) < 0) return { steer() {}, pending: hearing(fleet) };
  // With the surge unused, Kruise would replace each listed pod. With no new pod to hold back, it needs no list.
  const unaided = shrinking && pods + updated.length === 0;
  const listed = shrinking && !unaided ? scalingDown(old, replicas) : candidates.slice(0, extra);
  const surge = surgeBeside(scene, { amount, pods, released: updated.length });
  return {
    steer(draft) {
      steer(draft, {
        surge,
        listed,
        oldPods: growing ? percentageFor(replicas - pods, replicas) : partition.hold,
      });
      if (unaided) letPodsBeAvailable(draft, fleet);
    },
    pending: shrinking ? `scaling the stable pods of ${nameOf(fleet.workload)} down` : undefined,
  };
}

/**
 * Kruise replaces stable pods that fail, and with the last would take the new revision for its current one. So the
 * partition keeps that pod, and the last new one is added for a listed one.
 */
function besideFailing(scene: Scene, amount: Amount): Round {
  const { fleet, replicas } = scene;
  const updated = scene.updated.filter(isLive);
  const listed = updated.length < replicas - 1 ? [] : byName(updated).filter(isReady).slice(0, 1);
  const surge = surgeBeside(scene, { amount, pods: replicas, released: updated.length });
  return {
    steer: (draft) => steer(draft, { surge, listed, oldPods: percentageFor(1, replicas) }),
    pending:
      replicas === 1
        ? `${nameOf(fleet.workload)} can add no pod beside its only stable one while that fails; promote, or wait for it`
        : undefined,
  };
}

function hearing({ workload }: WorkloadPods): string {
  return `waiting to hear of all pods of ${nameOf(workload)}`;
}

/**
 * Kruise deletes as many ready pods as the list is longer than `replicas`, besides those that are not ready.
 * So those go first, and on a list that is no longer than that.
 */
function scalingDown(pods: Pod[], replicas: number): Pod[] {
  const unready = byName(pods.filter((pod) => !isReady(pod))).slice(0, pods.length - replicas);
  if (unready.length === 0) return pods;
  return [...unready, ...byName(pods).filter(isReady)].slice(0, Math.max(1, replicas));
}

/** With the user's `minReadySeconds` back, Kruise deletes the listed pods as fast as stable ones can take over. */
function removing(scene: Scene, pods: Pod[], routed: boolean): Round {
  const { fleet, restores } = scene;
  const surge = surgeBeside(scene, { amount: surgeOf(fleet) ?? 0, pods: 0, released: pods.length });
  return {
    steer(draft) {
      steer(draft, { surge, listed: pods, oldPods: restores ? partition.hold : 0 });
      if (!routed) letPodsBeAvailable(draft, fleet);
    },
    pending: pods.length > 0 ? `removing pods of other revisions, ${pods.length} to go` : undefined,
  };
}

/** New pods that scaling has added stay, and must not take the room of stable ones. */
function surgeBeside(
  { fleet, replicas, restores }: Scene,
  step: { amount: Amount; pods: number; released: number },
): Amount {
  const surge = surgeFor({ ...step, replicas, current: surgeOf(fleet) });
  const needed = restores ? Math.min(step.released, replicas) : 0;
  return resolveAmount(surge, replicas, Math.ceil) < needed ? needed : surge;
}

function letPodsBeAvailable(draft: KubeObject, { workload }: WorkloadPods): void {
  writeField(draft, "spec.minReadySeconds", userSettings(workload, CLONE_SET_SETTINGS).minReadySeconds);
}

function steer(draft: KubeObject, wanted: { surge: Amount; listed: Pod[]; oldPods: Amount }): void {
  startSurge(draft, CLONE_SET_SETTINGS, wanted.surge);
  unpause(CLONE_SET, draft);
  writeField(draft, partition.path, wanted.oldPods);
  listPods(draft, wanted.listed);
}

/** An aborted release may be held for days. With only stable pods left, it needs nothing but the partition. */
function standStill(draft: KubeObject): void {
  listPods(draft, []);
  endSurge(draft, CLONE_SET_SETTINGS);
  closePartition(draft);
}

function isClosed({ workload }: WorkloadPods): boolean {
  return readField(workload, partition.path) === partition.hold;
}

function closePartition(draft: KubeObject): void {
  writeField(draft, partition.path, partition.hold);
}

function restore(draft: KubeObject): void {
  standStill(draft);
  restoreSettings(CLONE_SET, draft);
}

/** Replaces our part of `podsToDelete`, and keeps the user's. */
export function listPods(draft: KubeObject, pods: Pod[]): void {
  const before = new Set(draft.metadata.annotations?.[SURGED_FOR]?.split(","));
  const theirs = new Set(readField<string[]>(draft, PODS_TO_DELETE)?.filter((name) => !before.has(name)));
  const ours = pods
    .map(({ metadata }) => metadata.name)
    .filter((name) => !theirs.has(name))
    .toSorted();
  const names = [...theirs, ...ours];
  writeField(draft, PODS_TO_DELETE, names.length > 0 ? names : undefined);
  mark(draft, "annotations", { [SURGED_FOR]: ours.join(",") || undefined });
}

function rollingOut(fleet: WorkloadPods): string | undefined {
  const { workload, replicas, latest } = fleet;
  const old = fleet.pods.filter((pod) => mayServe(pod) && !runs(fleet, pod, latest));
  const left = old.length - oldPodsAt(readField<Amount>(workload, partition.path) ?? 0, replicas);
  if (left <= 0) return undefined;
  return withCause(
    `waiting for ${nameOf(workload)} to roll out, ${left} old pods left`,
    podProblem(fleet.pods),
  );
}

function surgeOf({ workload }: WorkloadPods): Amount | undefined {
  return readField<Amount>(workload, CLONE_SET_SETTINGS.maxSurge);
}

function byName(pods: Pod[]): Pod[] {
  return pods.toSorted((a, b) => a.metadata.name.localeCompare(b.metadata.name));
}
