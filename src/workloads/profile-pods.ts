// What a workload that owns its pods directly is running, read through its profile.

import { POD, type Pod } from "../api/kinds.ts";
import { controllerOf, isControlledBy, type KubeObject, nameOf } from "../api/objects.ts";
import { Problem } from "../api/problem.ts";
import type { Target } from "../api/sluice/release.ts";
import type { LabelSelector, Snapshot } from "../api/snapshot.ts";
import type { PodGroup, TargetState } from "../engine/observation.ts";
import type { RevisionLabel, Revisions } from "./driver.ts";
import { isLive, isReady, mayServe, podProblem } from "./pods.ts";
import { type FieldPath, type Profile, readField } from "./profile.ts";
import { POD_TEMPLATE_HASH } from "./template.ts";

export { nameOf };

/** Kruise turns this condition off before it changes a pod in place. The pod's readiness follows later. */
const IN_PLACE_READY = "InPlaceUpdateReady";

export interface Fleet {
  profile: Profile;
  workload: KubeObject;
  replicas: number;
  pods: Pod[];
  /** The revision of the template. Undefined until the workload's controller has caught up with the spec. */
  latest?: string;
  /** See `Profile.revisions`. */
  current?: string;
}

/** A fleet's pods by the part that they play in a release. Terminating ones are included. */
export interface Cast {
  template: TargetState["template"];
  label: RevisionLabel;
  stable: Pod[];
  updated: Pod[];
  strays: Pod[];
}

export function fleetOf(profile: Profile, workload: KubeObject, snapshot: Snapshot): Fleet {
  const pods = snapshot.list<Pod>({ ...POD, ...scopeOf(profile, workload) });
  return {
    profile: { ...profile, revisionLabel: profile.revisionLabel.replace("{name}", workload.metadata.name) },
    workload,
    replicas: replicasIn(profile, workload),
    pods: pods.filter((pod) =>
      profile.podOwner ? controllerOf(pod)?.kind === profile.podOwner : isControlledBy(pod, workload),
    ),
    latest: latestRevision(profile, workload),
    current: revisionAt(profile, workload, profile.revisions?.current),
  };
}

/** A spec defaults to one pod, and a status leaves out a count of none. */
export function replicasIn({ replicas }: Profile, workload: KubeObject): number {
  return readField<number>(workload, replicas) ?? (replicas.startsWith("spec.") ? 1 : 0);
}

export function scopeOf(
  profile: Profile,
  workload: KubeObject,
): { namespace?: string; selector: LabelSelector } {
  const selector = readField<LabelSelector>(workload, profile.selector);
  if (!selector) throw new Problem(`${nameOf(workload)} has no ${profile.selector} to find its pods by`);
  return { namespace: workload.metadata.namespace, selector };
}

export function isCaughtUp(profile: Profile, workload: KubeObject): boolean {
  const observed = readField<number>(workload, profile.status.observedGeneration) ?? 0;
  return observed >= (workload.metadata.generation ?? 1);
}

/** A status that is older than the spec may name the revision before, so it names none. */
export function latestRevision(profile: Profile, workload: KubeObject): string | undefined {
  return isCaughtUp(profile, workload) ? revisionAt(profile, workload, profile.revisions?.latest) : undefined;
}

function revisionAt(profile: Profile, workload: KubeObject, path: FieldPath | undefined): string | undefined {
  const name = readField<string>(workload, path) || undefined;
  return profile.revisions?.short ? name?.slice(name.lastIndexOf("-") + 1) : name;
}

export function labelOf({ profile }: Fleet, { metadata: { labels = {} } }: Pod): string {
  return labels[profile.revisionLabel] ?? labels[POD_TEMPLATE_HASH] ?? "";
}

/** Some controllers label a pod with only the end of its revision's name. */
export function runs(fleet: Fleet, pod: Pod, revision: string | undefined): boolean {
  const label = labelOf(fleet, pod);
  return revision !== undefined && (revision === label || revision.endsWith(`-${label}`));
}

/** Stable is the first of these that has pods: `stable`, the current revision, the old one that serves most. */
export function fleetRevisions(fleet: Fleet, stable?: string): Revisions | undefined {
  const { profile, workload, latest, current } = fleet;
  if (latest === undefined && profile.revisions && isCaughtUp(profile, workload)) {
    throw new Problem(`${nameOf(workload)} does not name its revision in ${profile.revisions.latest}`);
  }
  if (latest === undefined) return undefined;
  const live = fleet.pods.filter(isLive);
  const old = live.filter((pod) => !runs(fleet, pod, latest));
  const readyPods = (revision: string): number =>
    old.filter((pod) => runs(fleet, pod, revision) && isReady(pod)).length;
  const others = [...new Set(old.map((pod) => labelOf(fleet, pod)))].toSorted(
    (a, b) => readyPods(b) - readyPods(a) || a.localeCompare(b),
  );
  // A pod that is missing for a moment comes back as the current revision.
  const returning = live.length < fleet.replicas ? current : undefined;
  const serving =
    [stable === latest ? undefined : stable, current, ...others].find(
      (revision) => revision && (revision === returning || live.some((pod) => runs(fleet, pod, revision))),
    ) ?? latest;
  return { stable: serving, latest, settled: serving === latest };
}

export function castOf(fleet: Fleet, target: Pick<Target, "revision" | "stableRevision" | "rollback">): Cast {
  const { revision, stableRevision } = target;
  const updated = fleet.pods.filter((pod) => runs(fleet, pod, revision));
  const others = fleet.pods.filter((pod) => !runs(fleet, pod, revision));
  const stable = others.filter((pod) => runs(fleet, pod, stableRevision));
  const valueOf = ([pod]: Pod[], name: string): string => (pod ? labelOf(fleet, pod) : name);
  return {
    template: templateRole(fleet, target),
    label: {
      key: fleet.profile.revisionLabel,
      stable: valueOf(stable, stableRevision),
      updated: valueOf(updated, revision),
    },
    stable,
    updated,
    strays: others.filter((pod) => !runs(fleet, pod, stableRevision)),
  };
}

function templateRole({ latest }: Fleet, target: Parameters<typeof castOf>[1]): Cast["template"] {
  if (latest === undefined) return "unknown";
  if (latest === target.revision) return "released";
  // The revision that a rollback takes back never passed its steps, so returning to it is a new release.
  return latest === target.stableRevision && !target.rollback ? "stable" : "newer";
}

export function isServing({ profile }: Fleet, pod: Pod): boolean {
  const changing = pod.status?.conditions?.some(
    ({ type, status }) => type === IN_PLACE_READY && status === "False",
  );
  const available = !profile.availableLabel || profile.availableLabel in (pod.metadata.labels ?? {});
  return isReady(pod) && available && !(profile.inPlace && changing);
}

export function groupOfPods(fleet: Fleet, pods: Pod[]): PodGroup {
  return {
    pods: pods.filter(mayServe).length,
    ready: pods.filter((pod) => isServing(fleet, pod)).length,
    problem: podProblem(pods),
  };
}
