// A workload that owns its pods, in a release, and the counts that the engine gets of it.

import type { Condition } from "kubernetes-types/meta/v1.d.ts";
import type { Pod, PodTemplate } from "../../core/kinds.ts";
import { NO_PODS } from "../../engine/observation.ts";
import type { DriverContext, Observed } from "../driver.ts";
import { inWords, isLive } from "../pods/readiness.ts";
import { historyOf, templateIn } from "./history.ts";
import {
  type PodsByRevision,
  type WorkloadPods,
  groupOfPods,
  hidesOldPods,
  lacksPods,
  reported,
  runs,
} from "./pods.ts";
import { readField } from "../profiles/profile.ts";

/** A fleet in a release. */
export interface Scene extends PodsByRevision {
  fleet: WorkloadPods;
  context: DriverContext;
  /** Pods that a rollback in batches found at its revision. They are not among `updated`. */
  spared: Pod[];
  /** The pods that the steps count. */
  replicas: number;
  /** Whether a pod that goes, and is not released, comes back as a stable one. */
  restores: boolean;
}

/**
 * How stable pods can return while the template is still the one under release: by themselves, as pods go, or
 * only with the stable template. A rollback in batches has no way back, since it would ship what it took back.
 */
export function wayBack(scene: Scene): "pods" | "template" | undefined {
  const { template, restores, context, label } = scene;
  if (template !== "released" || context.target.rollback || label.stable === label.updated) return undefined;
  return restores ? "pods" : stableTemplateOf(scene) && "template";
}

/** Whether the workload's controller makes its pods of another revision than the stable one, and can be set back. */
export function hasAdvanced(scene: Scene): boolean {
  const { current, replicas } = scene.fleet;
  return replicas > 0 && current !== undefined && wayBack(scene) === "template";
}

/** The cache may have lacked the stable revision when the release began. */
export function stableTemplateOf({ fleet, context: { target, snapshot } }: Scene): PodTemplate | undefined {
  return target.stableTemplate ?? templateIn(historyOf(fleet, snapshot), target.stableRevision);
}

/** For `untouched`, see `Means`. */
export function stateOf(scene: Scene, untouched: boolean): Observed["state"] {
  const { fleet, template, replicas, restores, spared } = scene;
  const stable = hasOnlyNewPods(scene) ? { ...NO_PODS } : groupOfPods(fleet, scene.stable);
  const updated = groupOfPods(fleet, scene.updated);
  const strays = groupOfPods(fleet, scene.strays);
  const readyInStatus = readField<number>(fleet.workload, fleet.profile.status.updatedReady);
  if (template === "released" && readyInStatus !== undefined) {
    updated.ready = Math.max(0, Math.min(updated.ready, readyInStatus - groupOfPods(fleet, spared).ready));
  }
  stable.ready = Math.min(stable.ready, Math.max(1, mostStableReady(scene, updated.ready + strays.ready)));
  updated.problem ??= failureOf(fleet);
  // A stable pod that is being replaced is still asked for, and so is one in place of a stray that fails.
  const due = Math.max(replicas - updated.pods - strays.pods, Number(strays.problem !== undefined));
  if (restores) stable.pods = Math.max(stable.pods, due);
  // Strays that cannot be made stable again are not waited for. They are the first to be released.
  const lost = template === "released" && !restores && !hasAdvanced(scene) ? strays.pods : 0;
  // Nor does letting go wait for released pods that cannot be taken back.
  const stranded = scene.context.abandoned && template === "released" && !wayBack(scene);
  const noneSeen = updated.pods + strays.pods === 0;
  const lingering =
    (wayBack(scene) === "template" && lost) || Number(noneSeen && mayHaveNewPods(scene, untouched));
  return {
    template,
    replicas,
    stable,
    updated: stranded ? NO_PODS : updated,
    strays: lost > 0 ? NO_PODS : strays,
    ...(lost > 0 && { lost: { ...strays, goFirst: fleet.profile.returnsAsLatest === true } }),
    ...(lingering > 0 && { lingering }),
    surplus: fateOfSurplus(scene),
    ...(isOverrun(scene) && { overrun: true }),
    replacesPods: true,
    sparesOne: false,
    // The last stable pod has room only once the last canary pod has gone.
    stableNeeded: Math.max(0, replicas - Math.max(1, lost)),
  };
}

/** It does not ask what the template is, which is unknown for a moment after each write of ours. */
function fateOfSurplus(scene: Scene): Observed["state"]["surplus"] {
  const { fleet, restores, context } = scene;
  if (context.target.rollback || scene.label.stable === scene.label.updated) return undefined;
  if (restores) return "returns";
  if (!stableTemplateOf(scene)) return "stays";
  const { revisions, partition, returnsAsLatest } = fleet.profile;
  const aborts = partition && !returnsAsLatest ? "aborts" : "abortsLate";
  if (revisions?.current) return "returns";
  return hidesOldPods(fleet) ? "stays" : aborts;
}

/** See `TargetState.overrun`. Nothing keeps a DaemonSet's template from its added pods, so it never counts. */
function isOverrun(scene: Scene): boolean {
  const { fleet, template, restores, context } = scene;
  const { current, latest, replicas, profile } = fleet;
  if (template === "released") return hasAdvanced(scene) && current === latest;
  if (template === "unknown" || profile.returnsAsLatest) return false;
  if (replicas === 0) return true;
  if (template === "newer" && scene.strays.some((pod) => isLive(pod) && runs(fleet, pod, latest)))
    return true;
  const tookEveryPod = current === context.target.revision && !scene.stable.some(isLive);
  return current !== undefined && !restores && !tookEveryPod;
}

/** A controller that goes by a partition removes stable pods itself, which status may show before the cache does. */
function mostStableReady({ fleet, context, spared }: Scene, othersReady: number): number {
  const { workload, profile } = fleet;
  const [pods, latest] = [reported(fleet, "pods"), reported(fleet, "updated")];
  if (!profile.partition || pods === 0 || spared.length > 0) return Number.POSITIVE_INFINITY;
  const live = statusNames(fleet, context.target.stableRevision) ? latest : pods - latest;
  const waits = readField(workload, profile.availability?.minReadySeconds);
  const ready = waits ? undefined : readField<number>(workload, profile.availability?.pods);
  return Math.min(live, (ready ?? Number.POSITIVE_INFINITY) - othersReady);
}

/** The pods' cache may be behind. Only a status that has seen the full hold can say that no new pod is out. */
function mayHaveNewPods(scene: Scene, untouched: boolean): boolean {
  const { fleet, template, label, context } = scene;
  const hurries = context.abandoned && !context.goesBack;
  if (hurries || context.target.rollback || label.stable === label.updated) return false;
  if (template === "stable") return hidesOldPods(fleet);
  if (template !== "released") return template === "unknown";
  const rolling = fleet.profile.partition !== undefined && !untouched;
  return rolling || reported(fleet, "updated") > 0 || awaitsNewPod(scene);
}

/** Whether a pod is missing that will come back as the revision under release, unless the template is restored. */
export function awaitsNewPod(scene: Scene): boolean {
  const { fleet } = scene;
  return fleet.profile.returnsAsLatest === true && lacksPods(fleet) && wayBack(scene) === "template";
}

/** The status may tell before the pods' cache does, and a Service must not be pinned to pods that have gone. */
function hasOnlyNewPods({ fleet, template, stable, context: { target } }: Scene): boolean {
  const { profile, replicas } = fleet;
  const released = template === "released" || (template === "unknown" && statusNames(fleet, target.revision));
  const pods = reported(fleet, "pods");
  const noneReturns = pods === replicas || profile.returnsAsLatest === true;
  return released && stable.some(isLive) && pods > 0 && noneReturns && reported(fleet, "updated") === pods;
}

/** Each write of ours makes the status lag for a moment, and its counts are of the revision that it names. */
function statusNames({ workload, profile }: WorkloadPods, revision: string): boolean {
  return readField<string>(workload, profile.revisions?.latest)?.endsWith(revision) === true;
}

/** Why the workload's controller cannot make a pod, such as a quota. */
function failureOf({ workload, profile }: WorkloadPods): string | undefined {
  const failure = readField<Condition[]>(workload, "status.conditions")?.find(
    ({ type, status }) => status === "True" && profile.status.failures?.includes(type),
  );
  return failure && inWords(failure);
}
