// The fields of a workload that a release by partition takes over, and the user's own values of them.

import { z } from "zod";
import { readJson } from "../../api/json.ts";
import { type KubeObject, mark } from "../../api/objects.ts";
import type { Amount } from "../../engine/amounts.ts";
import { type PartitionProfile, parentOf, readField, unpause, writeField } from "../profile.ts";

/** Annotation on a held workload: what its update strategy is to be again at hand-back. */
export const ORIGINAL_PARTITION = "sluice.dev/original-partition";

const originals = z.object({
  partition: z.union([z.int(), z.string()]).optional(),
  /** The type of the strategy, if it does not roll. */
  type: z.string().optional(),
});

export type Originals = z.infer<typeof originals>;

/** The values that the workload has now. A full hold is never the user's, since it would end no release. */
export function settingsOf(profile: PartitionProfile, workload: KubeObject): Originals {
  const partition = readField<Amount>(workload, profile.partition.path);
  const type = readField<string>(workload, profile.strategy?.path);
  return {
    partition: partition === profile.partition.hold ? undefined : partition,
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

/** Gives the user's partition and strategy back, and lets the workload run. */
export function restoreSettings(profile: PartitionProfile, draft: KubeObject): void {
  const { partition, type } = readOriginals(draft) ?? {};
  mark(draft, "annotations", { [ORIGINAL_PARTITION]: undefined });
  unpause(profile, draft);
  writeField(draft, profile.partition.path, partition);
  if (!type || !profile.strategy) return;
  writeField(draft, profile.strategy.path, type);
  writeField(draft, parentOf(profile.partition.path), undefined);
}
