import type { Pod } from "../../../core/kinds.ts";
import { CONTROL_INFO } from "../../../core/kruise-keys.ts";
import { type KubeObject, nameOf } from "../../../core/objects.ts";
import { Problem } from "../../../core/problem.ts";
import type { Amount } from "../../../engine/amounts.ts";
import type { Convergence, Driver } from "../../driver.ts";
import { isLive, podProblem } from "../../pods/readiness.ts";
import { historyOf, revisionsOf } from "../../owned-pods/history.ts";
import {
  podsByRevision,
  workloadPodsOf,
  isServing,
  latestRevision,
  reported,
  runs,
} from "../../owned-pods/pods.ts";
import { type PartitionProfile, readField, unpause, writeField } from "../../profiles/profile.ts";
import {
  abortByTemplate,
  type HoldingGoal,
  keptPods,
  lackingOnNodes,
  newestFirst,
  observeFleet,
  releasable,
  type Round,
} from "../../owned-pods/driver.ts";
import { hasAdvanced, type Scene, wayBack } from "../../owned-pods/state.ts";
import { isUpdate } from "../wrappers/unchanged.ts";
import { inOldPods, oldPodsAt, percentageFor } from "./counts.ts";
import { canChoose, mixedPods, sparingStable } from "./strays.ts";
import { boundFor, type PlaceOf, placesOf } from "./ordinals.ts";
import { reinstate } from "./reinstate.ts";
import { replace, reprieve } from "./replacing.ts";
import { readOriginals, restoreSettings, saveOriginals, settingsOf } from "./settings.ts";
import { bySpareness, disguisedPods, surplusOf } from "./surplus.ts";

/** A partition field says how many old pods stay, and the workload's own controller moves the others. */
export function partitionDriver(profile: PartitionProfile): Driver {
  return {
    revisions(workload, snapshot, stable) {
      const fleet = workloadPodsOf(profile, workload, snapshot);
      return revisionsOf(fleet, historyOf(fleet, snapshot), stable);
    },
    isAt: (workload, revision) => latestRevision(profile, workload) === revision,
    observe(workload, context) {
      const fleet = workloadPodsOf(profile, workload, context.snapshot);
      const placeOf = placesOf(fleet, profile.partition);
      const { path, hold, ignoredWith } = profile.partition;
      if (!context.abandoned && readField(workload, ignoredWith) !== undefined)
        throw new Problem(
          `${nameOf(workload)} sets ${ignoredWith}, and so ignores its partition: remove that field`,
        );
      const value = readField<Amount>(workload, path);
      const partition = inOldPods(profile.partition, value, fleet.replicas);
      const cast = podsByRevision(fleet, context.target);
      const observed = observeFleet(fleet, cast, context, {
        untouched: value === hold,
        round: (scene, goal) => round({ ...scene, profile, partition, placeOf }, goal),
        saved: readOriginals(workload) !== undefined,
        restore: (draft) => restoreSettings(profile, draft, context.unreleased),
        park: (draft) => writeField(draft, path, hold),
      });
      // No stable pod can be added while the canary has traffic, so none is waited for.
      const stuck = cast.template === "stable" && !placeOf && !canChoose(fleet);
      const state = { ...observed.state, stableLeaves: oldPodsAt(partition, fleet.replicas) === 0 };
      if (stuck && mixedPods(fleet, cast).length > 0)
        state.stableNeeded = Math.min(state.stableNeeded, state.stable.pods);
      return { ...observed, state };
    },
  };
}

/** In place of a number of old pods: the full hold. */
const ALL = "all";

interface PartitionScene extends Scene {
  profile: PartitionProfile;
  /** What the workload has now, in old pods or as an ordinal. */
  partition: Amount;
  placeOf?: PlaceOf;
}

function round(scene: PartitionScene, goal: HoldingGoal): Round {
  const { profile, placeOf } = scene;
  const steerTo =
    (oldPods: Amount): Round["steer"] =>
    (draft) => {
      const { partition } = profile;
      takeOver(scene, draft);
      const value = oldPods === ALL ? partition.hold : inOldPods(partition, oldPods, scene.fleet.replicas);
      writeField(draft, partition.path, value);
    };
  const aborting = goal.action === "revert" && scene.template === "released";
  if (owesStable(scene, goal) && hasAdvanced(scene))
    return { steer: steerTo(ALL), ...reinstate(scene, bySpareness(scene, placeOf), goal.keep) };
  if (aborting && wayBack(scene) !== "pods") return abortByTemplate(scene, steerTo(ALL));

  const excess = goal.action === "release" && curb(scene, goal);
  if (excess) return { steer: steerTo(ALL), ...excess };

  const kept = keptPods(
    scene,
    goal.keep,
    placeOf ? (a, b) => placeOf(a) - placeOf(b) : (a, b) => newestFirst(b, a),
  );
  const { oldPods, pods, pending } = (placeOf
    ? aboveStable(scene, goal, placeOf)
    : amongSeveral(scene, goal, kept)) ?? {
    oldPods: goal.action === "release" ? releasing(scene, goal) : aborting ? ALL : reverting(scene, kept),
    pods: toReplace(scene, goal),
  };
  const leaving = pods.filter((pod) => !kept.includes(pod));
  const reprieves = reprieve(scene.fleet, leaving);
  const keeping = reprieves.length > 0 ? "keeping pods that were to be replaced" : undefined;
  // Among old pods that the cache hides, the controller might take the last stable one: see `mixed.ts`.
  const opens = !placeOf && goal.keep.stable && oldPods !== ALL && isShut(scene);
  return {
    steer: steerTo(oldPods),
    assumes: opens ? scene.fleet.allSeen : undefined,
    writes: [...reprieves, ...replace(scene.fleet, leaving)],
    pending:
      leaving.length > 0
        ? `replacing pods of other revisions, ${leaving.length} to go`
        : (keeping ?? pending),
  };
}

/** An abort that finds no stable pod is quicker with the stable template. */
function owesStable({ replicas, stable, strays }: Scene, goal: HoldingGoal): boolean {
  if (goal.action === "revert") return stable.some(isLive);
  if (goal.dropStrays && strays.some(isLive)) return true;
  return (goal.most ?? replicas) < replicas || (goal.pods < replicas && stable.some(isLive));
}

/** What is done behind the full hold about new pods that no step has released. */
function curb(
  scene: PartitionScene,
  goal: Extract<HoldingGoal, { action: "release" }>,
): Convergence | undefined {
  const { fleet, placeOf, restores } = scene;
  const doubt = !goal.resized && overshoot(scene, goal.pods);
  if (doubt) return { writes: [], pending: doubt };
  // A controller that goes by a count scales down first. Behind the full hold it would take every new pod.
  const isOver = fleet.pods.filter(isLive).length > fleet.replicas;
  const hasStable = scene.stable.filter(isLive).length > fleet.replicas - (goal.most ?? 0);
  const shrinking = !placeOf && isOver && hasStable && !isShut(scene);
  const pods =
    restores && !shrinking ? [...disguisedPods(scene), ...surplusOf(scene, goal.most, placeOf)] : [];
  if (pods.length === 0) return undefined;
  const writes = [...reprieve(fleet, pods), ...replace(fleet, pods)];
  return { writes, pending: `replacing ${pods.length} with stable ones` };
}

/** Whether the partition lets no pod go. */
function isShut({ partition, fleet: { replicas } }: PartitionScene): boolean {
  return oldPodsAt(partition, replicas) >= Math.max(1, replicas);
}

/** The partition to set, and the pods that we replace ourselves. */
interface Division {
  oldPods: Amount;
  pods: Pod[];
  pending?: string;
}

/** Undefined unless the controller could take the last pod that a Service depends on: see `mixed.ts`. */
function amongSeveral(scene: PartitionScene, goal: HoldingGoal, kept: Pod[]): Division | undefined {
  const { fleet, stable, restores } = scene;
  if (goal.action === "revert") {
    const mixed = scene.template === "stable" ? mixedPods(fleet, scene) : [];
    if (!kept.some((pod) => mixed.includes(pod))) return undefined;
    return { oldPods: mixed.length, pods: canChoose(fleet) ? mixed : [] };
  }
  const strays = scene.strays.filter(isLive);
  if (!goal.keep.stable || strays.length === 0 || (restores && goal.dropStrays)) return undefined;
  const pods = releasable(scene, goal);
  if (fleet.profile.returnsAsLatest) {
    const oldPods = strays.length + stable.filter(isLive).length;
    const lacking = lackingOnNodes(scene, pods);
    // A ready pod may go only while the others are ready.
    const unreadyFirst = strays.toSorted((a, b) => Number(isServing(fleet, a)) - Number(isServing(fleet, b)));
    return { oldPods, pods: unreadyFirst.filter((pod) => !kept.includes(pod)).slice(0, lacking) };
  }
  const most = sparingStable(scene);
  if (pods <= most) return undefined;
  return {
    oldPods: releasing(scene, { ...goal, amount: most, pods: most }),
    pods: [],
    pending: stopsShort(scene),
  };
}

/** Undefined unless a step would take the last stable pod, as an unfinished rollback leaves those at the top. */
function aboveStable(scene: PartitionScene, goal: HoldingGoal, placeOf: PlaceOf): Division | undefined {
  if (goal.action !== "release" || !goal.keep.stable || scene.restores) return undefined;
  const lowest = Math.min(...scene.stable.filter(isLive).map(placeOf));
  const bound = releasing(scene, goal);
  if (!Number.isFinite(lowest) || typeof bound !== "number" || bound > lowest) return undefined;
  return { oldPods: lowest + 1, pods: [], pending: stopsShort(scene) };
}

function stopsShort({ fleet }: PartitionScene): string {
  return `${nameOf(fleet.workload)} might replace its last stable pod in place of one of an unfinished revision; roll back to the stable one first, or go on to a step that releases every pod`;
}

/** A profile that the cluster supplied may be wrong about what the partition counts. Scaling explains a surplus. */
function overshoot(
  { fleet, context, updated, partition }: PartitionScene,
  granted: number,
): string | undefined {
  const allowed = Math.max(granted, fleet.replicas - oldPodsAt(partition, fleet.replicas));
  const pods = updated.filter(isLive).length;
  const { profile: learned, replicas } = context.target;
  if (!learned || !isUpdate(context.target) || replicas !== fleet.replicas || pods <= allowed)
    return undefined;
  return `${nameOf(fleet.workload)} has ${pods} new pods where its partition allows ${allowed}: check what the partition counts, and then approve or abort`;
}

function takeOver(scene: PartitionScene, draft: KubeObject): void {
  const { profile } = scene;
  const { workload } = scene.fleet;
  const { partition, type } = settingsOf(profile, workload);
  // Where admission has saved nothing, the partition may be that of Kruise Rollouts, or a hold made by hand.
  const claimed = workload.metadata.annotations?.[CONTROL_INFO] !== undefined;
  if (!readOriginals(workload))
    saveOriginals(draft, { partition: claimed || isShut(scene) ? undefined : partition, type });
  if (type && profile.strategy) writeField(draft, profile.strategy.path, profile.strategy.rolling);
  unpause(profile, draft);
}

function releasing(scene: PartitionScene, goal: Extract<HoldingGoal, { action: "release" }>): Amount {
  const { fleet, profile, replicas, placeOf } = scene;
  const pods = releasable(scene, goal);
  const updated = scene.updated.filter(isLive);
  if (pods === 0 && updated.length === 0) return ALL;
  if (placeOf) {
    const places = {
      count: fleet.replicas,
      updated: updated.map(placeOf),
      spared: scene.spared.map(placeOf),
    };
    return boundFor(pods, places);
  }
  // Pods already released stay, but a surplus is no reason to lower the partition.
  const released = Math.max(updated.length, reported(fleet, "updated") - scene.spared.length);
  // With a surge, every pod may be released while the stable Service still depends on an old one.
  const pinned = Number(goal.keep.stable && scene.stable.some(isLive));
  const staying = Math.max(oldPodsAt(scene.partition, fleet.replicas), replicas - released, pinned);
  const oldPods = Math.min(replicas - pods, staying);
  const inPercent = profile.partition.percentages && typeof goal.amount === "string";
  return inPercent ? percentageFor(oldPods, fleet.replicas) : oldPods;
}

/** The template is the stable one again, so the partition now shields the pods that a Service depends on. */
function reverting({ stable, placeOf }: PartitionScene, kept: Pod[]): number {
  const shielded = kept.filter((pod) => !stable.includes(pod));
  if (!placeOf) return shielded.length;
  return Math.max(0, ...shielded.map((pod) => placeOf(pod) + 1).filter(Number.isFinite));
}

/**
 * The pods that no partition moves. Raising one reverts nothing, so they have to go to come back as stable.
 * And a controller that goes by ordinals waits for ever on a failing pod, even one that it would replace.
 */
function toReplace(scene: PartitionScene, goal: HoldingGoal): Pod[] {
  const { fleet, placeOf, restores } = scene;
  const unwanted = [...scene.strays, ...(goal.action === "revert" ? scene.updated : [])].filter(isLive);
  const held = goal.action === "release" ? goal.dropStrays : scene.template === "released";
  if (held && restores) return unwanted;
  if (!placeOf) return [];
  const bound = oldPodsAt(scene.partition, fleet.replicas);
  const comesBackAs = (pod: Pod): string | undefined => (placeOf(pod) < bound ? fleet.current : fleet.latest);
  const due = scene.stable.filter((pod) => isLive(pod) && placeOf(pod) >= bound);
  return [...unwanted, ...due].filter((pod) => podProblem([pod]) && !runs(fleet, pod, comesBackAs(pod)));
}
