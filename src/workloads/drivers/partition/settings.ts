// The fields of a workload that a release by partition takes over, and the user's own values of them.

import { z } from "zod";
import { readJson } from "../../../core/json.ts";
import { type KubeObject, mark } from "../../../core/objects.ts";
import type { Amount } from "../../../engine/amounts.ts";
import { parentOf, type PartitionProfile, readField, unpause, writeField } from "../../profiles/profile.ts";

/** Annotation on a held workload: what its update strategy is to be again at hand-back. */
export const ORIGINAL_PARTITION = "sluice.dev/original-partition";

const originals = z.object({
  partition: z.union([z.int(), z.string()]).optional(),
  /** The type of the strategy, if it does not roll. */
  type: z.string().optional(),
});

type Originals = z.infer<typeof originals>;

/** The values that the workload has now. */
export function settingsOf(profile: PartitionProfile, workload: KubeObject): Originals {
  const partition = readField<Amount>(workload, profile.partition.path);
  const type = readField<string>(workload, profile.strategy?.path);
  return {
    partition,
    type: type && type !== profile.strategy?.rolling ? type : undefined,
  };
}

/** Undefined when the annotation is absent or unreadable. */
export function readOriginals({ metadata }: KubeObject): Originals | undefined {
  return readJson(metadata.annotations?.[ORIGINAL_PARTITION], originals);
}

export function saveOriginals(draft: KubeObject, { partition, type }: Originals): void {
  mark(draft, "annotations", { [ORIGINAL_PARTITION]: JSON.stringify({ partition, type }) });
}

/**
 * Gives the user's partition and strategy back, and lets the workload run. If their own partition was the full hold,
 * it would undo the release. So that one comes back only after an update that was let through `unreleased`.
 */
export function restoreSettings(profile: PartitionProfile, draft: KubeObject, unreleased = false): void {
  const { partition, type } = readOriginals(draft) ?? {};
  mark(draft, "annotations", { [ORIGINAL_PARTITION]: undefined });
  unpause(profile, draft);
  const isSpent = partition === profile.partition.hold && !unreleased;
  writeField(draft, profile.partition.path, isSpent ? undefined : partition);
  if (!type || !profile.strategy) return;
  writeField(draft, profile.strategy.path, type);
  writeField(draft, parentOf(profile.partition.path), undefined);
}
