import type { Pod } from "../../../core/kinds.ts";
import { CONTROL_INFO } from "../../../core/kruise-keys.ts";
import { type KubeObject, nameOf } from "../../../core/objects.ts";
import { Problem } from "../../../core/problem.ts";
import type { Amount } from "../../../engine/amounts.ts";
import type { Driver, HoldingGoal } from "../../driver.ts";
import { keptPods } from "../../owned-pods/choosing.ts";
import { abortByTemplate, type Adjustment, observeOwnedPods } from "../../owned-pods/driver.ts";
import {
  historyOf,
  isBackFromFalseCurrent,
  revisionsOf,
  stableRevisionNow,
  templateIn,
} from "../../owned-pods/history.ts";
import { isServing, latestRevision, podsByRevision, runs, workloadPodsOf } from "../../owned-pods/pods.ts";
import { awaitsAvailablePod, hasAdvanced, wayBack, type WorkloadView } from "../../owned-pods/view.ts";
import { newestFirst } from "../../pods/order.ts";
import { isLive, podProblem } from "../../pods/readiness.ts";
import { type PartitionProfile, readField, unpause, writeField } from "../../profiles/profile.ts";
import { inOldPods, oldPodsAt } from "./counts.ts";
import { placesOf } from "./ordinals.ts";
import { reinstate, whileReinstated } from "./reinstate.ts";
import { replace, reprieve } from "./replacing.ts";
import { readOriginals, restoreSettings, saveOriginals, settingsOf } from "./settings.ts";
import { amongSeveral } from "./strays.ts";
import { bySpareness, curb } from "./surplus.ts";
import { ALL, isShut, type PartitionView, releasing, reverting } from "./value.ts";

/** A partition field says how many old pods stay, and the workload's own controller moves the others. */
export function partitionDriver(profile: PartitionProfile): Driver {
  return {
    revisions(workload, snapshot, stable) {
      const owned = workloadPodsOf(profile, workload, snapshot);
      const history = historyOf(owned, snapshot);
      const found = revisionsOf(owned, history, stable);
      if (!found || stable !== undefined || !isBackFromFalseCurrent(owned, history)) return found;
      return {
        ...found,
        stable: found.latest,
        stableTemplate: templateIn(history, found.latest),
        settled: true,
      };
    },
    isAt: (workload, revision) => latestRevision(profile, workload) === revision,
    observe(workload, recorded) {
      const owned = workloadPodsOf(profile, workload, recorded.snapshot);
      const stableRevision = stableRevisionNow(owned, recorded.target);
      const context = { ...recorded, target: { ...recorded.target, stableRevision } };
      const placeOf = placesOf(owned, profile.partition);
      const { path, hold, ignoredWith } = profile.partition;
      if (!context.abandoned && readField(workload, ignoredWith) !== undefined)
        throw new Problem(
          `${nameOf(workload)} sets ${ignoredWith}, and so ignores its partition: remove that field`,
        );
      const value = readField<Amount>(workload, path);
      const partition = inOldPods(profile.partition, value, owned.replicas);
      const groups = podsByRevision(owned, context.target);
      const observed = observeOwnedPods(owned, groups, context, {
        untouched: value === hold,
        adjust: (view, goal) => whileReinstated(view, adjust({ ...view, profile, partition, placeOf }, goal)),
        saved: readOriginals(workload) !== undefined,
        restore: (draft) => restoreSettings(profile, draft, context.unreleased),
        park: (draft) => writeField(draft, path, hold),
      });
      const state = { ...observed.state, stableLeaves: oldPodsAt(partition, owned.replicas) === 0 };
      return { ...observed, state };
    },
  };
}

function adjust(view: PartitionView, goal: HoldingGoal): Adjustment {
  const shut = steerTo(view, ALL);
  const aborting = goal.action === "revert" && view.template === "released";
  if (owesStable(view, goal) && hasAdvanced(view))
    return { steer: shut, ...reinstate(view, bySpareness(view, view.placeOf), goal.keep) };
  if (aborting && wayBack(view) !== "pods") return abortByTemplate(view, shut);

  const excess = goal.action === "release" && curb(view, goal);
  if (excess) return { steer: shut, ...excess };

  const pending = awaitsAvailablePod(view);
  return pending ? { steer: shut, pending } : movePods(view, goal);
}

function movePods(view: PartitionView, goal: HoldingGoal): Adjustment {
  const { placeOf } = view;
  const back = (kept: Pod[]): Amount => (view.template === "released" ? ALL : reverting(view, kept));
  const kept = keptPods(
    view,
    goal.keep,
    placeOf ? (a, b) => placeOf(a) - placeOf(b) : (a, b) => newestFirst(b, a),
  );
  const { oldPods, pods } = (placeOf ? undefined : amongSeveral(view, goal, kept)) ?? {
    oldPods: goal.action === "release" ? releasing(view, goal) : back(kept),
    pods: toReplace(view, goal),
  };
  const leaving = pods.filter((pod) => !kept.includes(pod));
  const reprieves = reprieve(view.owned, leaving);
  const keeping = reprieves.length > 0 ? "keeping pods that were to be replaced" : undefined;
  // If the cache lacks a stray, opening the partition might cost the last stable pod: see `strays.ts`.
  const opens = !placeOf && goal.keep.stable && oldPods !== ALL && isShut(view);
  return {
    steer: steerTo(view, oldPods),
    assumes: opens ? view.owned.allSeen : undefined,
    writes: [...reprieves, ...replace(view.owned, leaving)],
    pending:
      leaving.length > 0
        ? `replacing pods of other revisions, ${leaving.length} to go`
        : (keeping ?? awaitsLastOldPod(view)),
  };
}

/** A surge leaves old pods beside a full set of new ones for a moment. The step ends only once they have gone. */
function awaitsLastOldPod({ owned, partition, stable, updated }: PartitionView): string | undefined {
  const isFull = updated.filter((pod) => isServing(owned, pod)).length >= owned.replicas;
  const isLeaving = isFull && oldPodsAt(partition, owned.replicas) === 0 && stable.some(isLive);
  return isLeaving ? `waiting for the last old pods of ${nameOf(owned.workload)} to go` : undefined;
}

/** Whether the workload has to be able to make stable pods. With none left, an abort restores the template instead. */
function owesStable({ replicas, stable, strays }: WorkloadView, goal: HoldingGoal): boolean {
  if (goal.action === "revert") return stable.some(isLive);
  if (goal.dropStrays && strays.some(isLive)) return true;
  return (goal.most ?? replicas) < replicas || (goal.pods < replicas && stable.some(isLive));
}

function steerTo(view: PartitionView, oldPods: Amount): Adjustment["steer"] {
  const { partition } = view.profile;
  const value = oldPods === ALL ? partition.hold : inOldPods(partition, oldPods, view.owned.replicas);
  return (draft) => {
    takeOver(view, draft);
    writeField(draft, partition.path, value);
  };
}

function takeOver(view: PartitionView, draft: KubeObject): void {
  const { profile } = view;
  const { workload } = view.owned;
  const { partition, type } = settingsOf(profile, workload);
  // Where admission has saved nothing, the partition may be that of Kruise Rollouts, or a hold made by hand.
  const claimed = workload.metadata.annotations?.[CONTROL_INFO] !== undefined;
  if (!readOriginals(workload))
    saveOriginals(draft, { partition: claimed || isShut(view) ? undefined : partition, type });
  if (type && profile.strategy) writeField(draft, profile.strategy.path, profile.strategy.rolling);
  unpause(profile, draft);
}

/**
 * The pods that no partition moves. Raising one reverts nothing, so they have to go to come back as stable.
 * And a controller that goes by ordinals waits for ever on a failing pod, even one that it would replace.
 */
function toReplace(view: PartitionView, goal: HoldingGoal): Pod[] {
  const { owned, placeOf, restores } = view;
  const unwanted = [...view.strays, ...(goal.action === "revert" ? view.updated : [])].filter(isLive);
  const held = goal.action === "release" ? goal.dropStrays : view.template === "released";
  if (held && restores) return unwanted;
  if (!placeOf) return [];
  const bound = oldPodsAt(view.partition, owned.replicas);
  const comesBackAs = (pod: Pod): string | undefined => (placeOf(pod) < bound ? owned.current : owned.latest);
  const due = view.stable.filter((pod) => isLive(pod) && placeOf(pod) >= bound);
  return [...unwanted, ...due].filter((pod) => podProblem([pod]) && !runs(owned, pod, comesBackAs(pod)));
}
