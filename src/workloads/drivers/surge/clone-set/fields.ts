// The fields of a CloneSet that a blue-green release sets.

import type { Pod } from "../../../../core/kinds.ts";
import { type KubeObject, mark } from "../../../../core/objects.ts";
import type { Amount } from "../../../../engine/amounts.ts";
import type { WorkloadPods } from "../../../owned-pods/pods.ts";
import { CLONE_SET } from "../../../profiles/built-in.ts";
import { readField, unpause, writeField } from "../../../profiles/profile.ts";
import { restoreSettings } from "../../partition/settings.ts";
import { CLONE_SET_SETTINGS, endSurge, startSurge, SURGED_FOR, userSettings } from "../settings.ts";

export const { partition } = CLONE_SET;
const PODS_TO_DELETE = "spec.scaleStrategy.podsToDelete";

export function letPodsBeAvailable(draft: KubeObject, { workload }: WorkloadPods): void {
  writeField(draft, "spec.minReadySeconds", userSettings(workload, CLONE_SET_SETTINGS).minReadySeconds);
}

export function steer(draft: KubeObject, wanted: { surge: Amount; listed: Pod[]; oldPods: Amount }): void {
  startSurge(draft, CLONE_SET_SETTINGS, wanted.surge);
  unpause(CLONE_SET, draft);
  writeField(draft, partition.path, wanted.oldPods);
  listPods(draft, wanted.listed);
}

/** An aborted release may be held for days. With only stable pods left, it needs nothing but the partition. */
export function standStill(draft: KubeObject): void {
  listPods(draft, []);
  endSurge(draft, CLONE_SET_SETTINGS);
  closePartition(draft);
}

export function isClosed({ workload }: WorkloadPods): boolean {
  return readField(workload, partition.path) === partition.hold;
}

export function closePartition(draft: KubeObject): void {
  writeField(draft, partition.path, partition.hold);
}

export function restore(draft: KubeObject): void {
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

export function isListed({ workload }: WorkloadPods, pod: Pod): boolean {
  return readField<string[]>(workload, PODS_TO_DELETE)?.includes(pod.metadata.name) === true;
}

export function surgeOf({ workload }: WorkloadPods): Amount | undefined {
  return readField<Amount>(workload, CLONE_SET_SETTINGS.maxSurge);
}
