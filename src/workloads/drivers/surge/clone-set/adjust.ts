// What a blue-green CloneSet's fields should be next, for each goal and each state of its pods.

import type { Pod } from "../../../../core/kinds.ts";
import { nameOf } from "../../../../core/objects.ts";
import type { Amount } from "../../../../engine/amounts.ts";
import type { Keep } from "../../../../engine/goals.ts";
import type { HoldingGoal, ReleaseGoal } from "../../../driver.ts";
import { abortByTemplate, type Adjustment } from "../../../owned-pods/driver.ts";
import type { WorkloadPods } from "../../../owned-pods/pods.ts";
import { stateOf } from "../../../owned-pods/state.ts";
import { hasAdvanced, type WorkloadView } from "../../../owned-pods/view.ts";
import { byName } from "../../../pods/order.ts";
import { isLive, isReady, podProblem } from "../../../pods/readiness.ts";
import { percentageFor } from "../../partition/counts.ts";
import { reinstate } from "../../partition/reinstate.ts";
import { bySpareness, surplusOf } from "../../partition/surplus.ts";
import { surgeFor, surgePods } from "../settings.ts";
import {
  closePartition,
  isClosed,
  isListed,
  letPodsBeAvailable,
  partition,
  standStill,
  steer,
  surgeOf,
} from "./fields.ts";
import { hiddenPods, hideLastPod } from "./last-pod.ts";
import { unseenOldPods } from "./status.ts";

export function adjust(view: WorkloadView, goal: HoldingGoal): Adjustment {
  if (mustReinstate(view, goal)) {
    const { writes, pending } = reinstate(view, bySpareness(view), goal.keep);
    const hiding = goal.keep.updated ? hideLastPod(view.owned) : [];
    return { steer: closePartition, writes: [...writes, ...hiding], pending };
  }
  // Where Kruise would bring strays back, they have to stand in for stable pods.
  const strays = view.restores || view.template === "stable" ? view.strays.filter(isLive) : [];
  if (goal.action === "revert") return goingBack(view, strays, goal.keep);
  if (strays.length > 0) return removing(view, strays, goal.keep.strays);
  if (view.replicas === 0) return removing(view, [], goal.keep.updated);
  // Scaling up from 0 has added these.
  const surplus = view.restores && !goal.keep.updated ? surplusOf(view, goal.most) : [];
  if (surplus.length > 0) return removing(view, surplus, false);
  if (crowdsOutStable(view)) return makingRoom(view);
  return losesEveryOldPod(view) ? { steer() {}, pending: awaitingPods(view.owned) } : surging(view, goal);
}

function goingBack(view: WorkloadView, strays: Pod[], keep: Keep): Adjustment {
  const updated = view.updated.filter(isLive);
  const anyOut = [...updated, ...view.strays].some(isLive);
  // Without the surge, Kruise would take stable pods for the spare ones once they have the template.
  if (!anyOut && stateOf(view, isClosed(view.owned)).updated.unconfirmed)
    return { steer: closePartition, pending: awaitingPods(view.owned) };
  if (view.template === "released" && !view.restores)
    return abortByTemplate(view, anyOut ? closePartition : standStill);
  if (strays.length + updated.length === 0) return { steer: standStill };
  const routed = keep.strays || keep.updated;
  // Kruise would answer the loss of the last stable pod with a new one for each that is listed.
  if (routed && view.template === "released" && view.stable.filter(isReady).length === view.replicas)
    return { steer: closePartition, pending: "keeping the new pods until the routes have left them" };
  return removing(view, [...strays, ...updated], routed);
}

/** Scaling down may leave more than a full set of new pods, which use up the surge that stable ones need. */
function crowdsOutStable({ replicas, restores, stable, updated }: WorkloadView): boolean {
  return restores && updated.filter(isLive).length > replicas && stable.filter(isLive).length <= replicas;
}

function makingRoom(view: WorkloadView): Adjustment {
  const { owned, replicas } = view;
  const listed = scalingDown(view.updated.filter(isLive), replicas);
  return {
    steer: (draft) => steer(draft, { surge: replicas, listed, oldPods: partition.hold }),
    pending: `scaling the new pods of ${nameOf(owned.workload)} down`,
  };
}

function mustReinstate(view: WorkloadView, goal: HoldingGoal): boolean {
  const owesStable = goal.action === "release" ? goal.most !== undefined : view.stable.some(isLive);
  return owesStable && hasAdvanced(view);
}

/** The partition is open only while new pods are missing. Any other pod that Kruise adds is a stable one. */
function surging(view: WorkloadView, { amount, pods }: ReleaseGoal): Adjustment {
  const { owned, replicas } = view;
  const old = [...view.strays, ...view.stable].filter(isLive);
  const updated = view.updated.filter(isLive);
  const growing = updated.length < pods;
  // An open partition would let Kruise replace a stable pod while it keeps a stray that the cache lacks.
  if (growing && unseenOldPods(owned) > 0) return { steer() {}, pending: awaitingPods(owned) };
  // Kruise deletes a listed pod as soon as it is not ready, so new ones are listed only for want of others,
  // and only while the pod that this adds is a stable one.
  const addsStable = !growing && old.length > 0 && owned.current !== owned.latest;
  const ready = [...byName(old), ...(addsStable ? byName(updated) : [])].filter(isReady);
  // Kruise takes a hidden pod for an old one, and so adds a stable one for it.
  const candidates = old.length > 0 ? ready : hiddenPods(owned);
  const extra = Math.min(replicas, Math.max(pods, updated.length));
  // For want of pods to list, Kruise would make room with the stable ones that are starting.
  if (growing && candidates.length < Math.min(extra, old.length) && !podProblem(old))
    return { steer() {}, pending: `waiting for the stable pods of ${nameOf(owned.workload)} to be ready` };
  if (growing && pods >= replicas && podProblem(old) && !old.some(isReady))
    return besideFailing(view, amount);
  const shrinking = old.length > replicas;
  // One that the cache shows as old may have been updated in place, and would go if it were listed.
  if (shrinking && unseenOldPods(owned) < 0) return { steer() {}, pending: awaitingPods(owned) };
  // With the surge unused, Kruise would replace each listed pod. With no new pod to hold back, it needs no list.
  const needsNoList = shrinking && pods + updated.length === 0;
  const listed = shrinking && !needsNoList ? scalingDown(old, replicas) : candidates.slice(0, extra);
  const surge = surgeBeside(view, { amount, pods, released: updated.length });
  return {
    steer(draft) {
      steer(draft, {
        surge,
        listed,
        oldPods: growing ? percentageFor(replicas - pods, replicas) : partition.hold,
      });
      if (needsNoList) letPodsBeAvailable(draft, owned);
    },
    pending: shrinking ? `scaling the stable pods of ${nameOf(owned.workload)} down` : undefined,
  };
}

/**
 * Whether Kruise is about to delete all old pods, which are listed and not ready, and to leave a full set of new ones.
 * It then takes their revision for the current one, and would give it to a pod that it adds for another list.
 */
function losesEveryOldPod({ owned, replicas, updated, stable, strays }: WorkloadView): boolean {
  const old = [...strays, ...stable].filter(isLive);
  const isFull = updated.filter(isLive).length >= replicas;
  return isFull && old.length > 0 && old.every((pod) => !isReady(pod) && isListed(owned, pod));
}

/**
 * Kruise replaces stable pods that fail, and with the last would take the new revision for its current one. So the
 * partition keeps that pod, and the last new one is added for a listed one.
 */
function besideFailing(view: WorkloadView, amount: Amount): Adjustment {
  const { owned, replicas } = view;
  const updated = view.updated.filter(isLive);
  const listed = updated.length < replicas - 1 ? [] : byName(updated).filter(isReady).slice(0, 1);
  const surge = surgeBeside(view, { amount, pods: replicas, released: updated.length });
  return {
    steer: (draft) => steer(draft, { surge, listed, oldPods: percentageFor(1, replicas) }),
    pending:
      replicas === 1
        ? `${nameOf(owned.workload)} can add no pod beside its only stable one while that fails; promote, or wait for it`
        : undefined,
  };
}

function awaitingPods({ workload }: WorkloadPods): string {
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
function removing(view: WorkloadView, pods: Pod[], routed: boolean): Adjustment {
  const { owned, restores, stable, replicas } = view;
  const surge = surgeBeside(view, { amount: surgeOf(owned) ?? 0, pods: 0, released: pods.length });
  // Kruise takes every listed pod for available, so a ready one would go on the strength of an unready one.
  const unreadyGoFirst = stable.filter(isReady).length < replicas && !pods.every(isReady);
  return {
    steer(draft) {
      steer(draft, { surge, listed: pods, oldPods: restores ? partition.hold : 0 });
      if (!routed && !unreadyGoFirst) letPodsBeAvailable(draft, owned);
    },
    pending: pods.length > 0 ? `removing pods of other revisions, ${pods.length} to go` : undefined,
  };
}

/** New pods that scaling has added stay, and must not take the room of stable ones. */
function surgeBeside(
  { owned, replicas, restores, template }: WorkloadView,
  step: { amount: Amount; pods: number; released: number },
): Amount {
  const surge = surgeFor({ ...step, replicas, current: surgeOf(owned) });
  const needed = restores || template === "stable" ? Math.min(step.released, replicas) : 0;
  return surgePods(surge, replicas) < needed ? needed : surge;
}
