// Kruise surges only as far as it has pods left to replace, so on `maxSurge` alone it never gets from 50% to
// 100%. It also adds a pod for each one in `podsToDelete`, and deletes none of those while nothing is available.
// So that list sets the number of extra pods, and the partition sets their revision.

import { type KubeObject, nameOf } from "../../../../core/objects.ts";
import type { Amount } from "../../../../engine/amounts.ts";
import type { TargetGoal } from "../../../../engine/goals.ts";
import { withCause } from "../../../../engine/move.ts";
import {
  type Convergence,
  type Driver,
  type DriverContext,
  type Observed,
  sideBySide,
} from "../../../driver.ts";
import { converging, isStopped } from "../../../holding/claim.ts";
import { type Adjustment, observeOwnedPods } from "../../../owned-pods/driver.ts";
import {
  groupOfPods,
  podsByRevision,
  runs,
  type WorkloadPods,
  workloadPodsOf,
} from "../../../owned-pods/pods.ts";
import { isLive, mayServe, podProblem } from "../../../pods/readiness.ts";
import { CLONE_SET } from "../../../profiles/built-in.ts";
import { readField } from "../../../profiles/profile.ts";
import { oldPodsAt } from "../../partition/counts.ts";
import { partitionDriver } from "../../partition/driver.ts";
import { whileReinstated } from "../../partition/reinstate.ts";
import { readOriginals, saveOriginals, settingsOf } from "../../partition/settings.ts";
import { adjust } from "./adjust.ts";
import { isClosed, partition, restore, standStill } from "./fields.ts";
import { revealPods } from "./last-pod.ts";
import { whileCurrent, withCurrent } from "./status.ts";

export const cloneSetSurge: Driver = { ...partitionDriver(CLONE_SET), observe };

function observe(workload: KubeObject, context: DriverContext): Observed {
  const owned = withCurrent(workloadPodsOf(CLONE_SET, workload, context.snapshot));
  const groups = podsByRevision(owned, context.target);
  const observed = observeOwnedPods(owned, groups, context, {
    untouched: isClosed(owned),
    adjust: (view, goal) => savingPartition(whileReinstated(view, adjust(view, goal))),
    restore,
    park: standStill,
    saved: readOriginals(workload) !== undefined,
  });
  const converge = (goal: TargetGoal): Convergence => {
    if (goal.action === "release" && readField(workload, "spec.updateStrategy.type") === "InPlaceOnly") {
      return { writes: [], pending: `${nameOf(workload)} cannot add pods while its strategy is InPlaceOnly` };
    }
    const staysHidden = "keep" in goal && !groups.stable.some(isLive);
    const revealing = staysHidden ? [] : revealPods(owned);
    if (revealing.length > 0) return converging(revealing, "giving the new pod its revision label back");
    const convergence = observed.converge(goal);
    if (goal.action === "revert" || goal.action === "release")
      return { ...convergence, writes: whileCurrent(workload, convergence.writes) };
    const finishing = goal.action === "resume" && goal.complete && !convergence.pending;
    return finishing ? { writes: [], pending: rollingOut(owned) } : convergence;
  };
  return {
    ...observed,
    state: sideBySideState(observed, owned, context),
    converge,
  };
}

function sideBySideState(
  { state, updatedPods }: Observed,
  owned: WorkloadPods,
  context: DriverContext,
): Observed["state"] {
  const { stable, updated, strays } = state;
  const others = updated.pods + strays.pods;
  const restores = owned.current === context.target.stableRevision;
  // After scaling, stable pods may be missing. They come, up to twice the replicas in all, unless three revisions run.
  const makesStable = restores || state.template === "stable";
  const madeUp = makesStable && (updated.pods === 0 || strays.pods === 0) ? 2 * owned.replicas - others : 0;
  // Status does not count a hidden pod. That must not take the only pod that serves out of the routes.
  const servesAlone = stable.ready === 0 && updated.pods === 1;
  return {
    ...state,
    ...sideBySide(owned.replicas, { ...stable, pods: Math.max(stable.pods, madeUp) }),
    stable,
    updated: servesAlone ? { ...updated, ready: groupOfPods(owned, updatedPods).ready } : updated,
    // Where Kruise can make no stable pod again once the last has gone, the new ones have taken their place.
    replacesPods: stable.pods === 0 && !restores && state.surplus !== "returns",
  };
}

/** A release that only undoes what a restore has left finds a workload for which admission has saved nothing. */
function savingPartition(next: Adjustment): Adjustment {
  return {
    ...next,
    steer(draft) {
      if (!readOriginals(draft) && !isStopped(draft)) saveOriginals(draft, settingsOf(CLONE_SET, draft));
      next.steer(draft);
    },
  };
}

function rollingOut(owned: WorkloadPods): string | undefined {
  const { workload, replicas, latest } = owned;
  const old = owned.pods.filter((pod) => mayServe(pod) && !runs(owned, pod, latest));
  const left = old.length - oldPodsAt(readField<Amount>(workload, partition.path) ?? 0, replicas);
  if (left <= 0) return undefined;
  return withCause(
    `waiting for ${nameOf(workload)} to roll out, ${left} old pods left`,
    podProblem(owned.pods),
  );
}
