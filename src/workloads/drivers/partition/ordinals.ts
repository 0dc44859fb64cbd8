// A partition that keeps the pods with the lowest ordinals.

import type { Pod } from "../../../core/kinds.ts";
import type { WorkloadPods } from "../../owned-pods/pods.ts";
import { readField } from "../../profiles/profile.ts";
import type { Partition } from "../../profiles/schema.ts";

/** A pod's place among the workload's ordinals, from 0. A partition keeps the places below it. */
export type PlaceOf = (pod: Pod) => number;

/** Undefined when the partition counts pods, as it must when they are not named by ordinal. */
export function placesOf({ workload, pods }: WorkloadPods, partition: Partition): PlaceOf | undefined {
  const prefix = `${workload.metadata.name}-`;
  const ordinalOf = ({ metadata: { name } }: Pod): number =>
    name.startsWith(prefix) && /^\d+$/.test(name.slice(prefix.length))
      ? Number(name.slice(prefix.length))
      : -1;
  const ordered = partition.counts === "ordinals" && readField(workload, partition.unordered) === undefined;
  if (!ordered || pods.some((pod) => ordinalOf(pod) < 0)) return undefined;

  const first = readField<number>(workload, partition.firstOrdinal) ?? 0;
  const reserved = readField<(number | string)[]>(workload, partition.reservedOrdinals) ?? [];
  const places = placesAmong(pods.map(ordinalOf), first, reserved);
  // A pod without a place is about to be removed.
  return (pod) => places.get(ordinalOf(pod)) ?? Number.POSITIVE_INFINITY;
}

/** Counts from `first`, past the ordinals and ranges such as `"3-5"` that are reserved. */
export function placesAmong(
  ordinals: number[],
  first: number,
  reserved: (number | string)[],
): Map<number, number> {
  const ranges = reserved
    .map((range) => String(range).split("-").map(Number))
    .flatMap(([from = 0, to = from]) => (from <= to ? [{ from, to }] : []))
    .sort((a, b) => b.from - a.from);
  const places = new Map<number, number>();
  // Below `free`, `skipped` ordinals have no place. Ordinals and ranges may be huge, so neither is walked.
  let [free, skipped] = [first, first];
  for (const ordinal of ordinals.toSorted((a, b) => a - b)) {
    for (let range = ranges.at(-1); range && range.from <= ordinal; range = ranges.at(-1)) {
      skipped += Math.max(0, range.to + 1 - Math.max(free, range.from));
      free = Math.max(free, range.to + 1);
      ranges.pop();
    }
    if (ordinal >= free) places.set(ordinal, ordinal - skipped);
  }
  return places;
}

interface Places {
  count: number;
  /** The places whose pods are released, and those that a rollback spares. */
  updated: number[];
  spared: number[];
}

/**
 * The lowest partition that gives no more than `pods` released pods, or than there are already. That is
 * `count - pods`, unless scaling or an earlier release has left released pods further down.
 */
export function boundFor(pods: number, { count, updated, spared }: Places): number {
  const done = [...new Set([...updated, ...spared])].filter((place) => place < count).sort((a, b) => b - a);
  let lacking = Math.max(0, pods - updated.filter((place) => place < count).length);
  let bound = count;
  for (const place of done) {
    const between = bound - 1 - place;
    if (between > lacking) break;
    lacking -= between;
    bound = place;
  }
  return Math.max(0, bound - lacking);
}
