// A partition that counts pods. Drivers think in old pods, and a count of new ones is turned round here.

import { type Amount, resolveAmount } from "../../../engine/amounts.ts";
import type { Partition } from "../../profiles/schema.ts";

/** The old pods that a partition keeps. Under 100%, a percentage lets at least one of several go. */
export function oldPodsAt(partition: Amount, replicas: number): number {
  const lets = typeof partition === "string" && partition !== "100%" && replicas > 1 ? 1 : 0;
  return Math.min(resolveAmount(partition, replicas, Math.ceil), replicas - lets);
}

/**
 * The percentage that keeps exactly `oldPods`, so that the ratio follows scaling by itself: 1 of 3 is `"33%"`.
 * Where there is none, as for 187 of 250, the count itself.
 */
export function percentageFor(oldPods: number, replicas: number): Amount {
  const percentage = `${oldPods >= replicas ? 100 : Math.floor((100 * oldPods) / replicas)}%`;
  return oldPodsAt(percentage, replicas) === oldPods ? percentage : oldPods;
}

/** Turns the field's value into a number of old pods, or back. An unset field keeps none. */
export function inOldPods({ counts }: Partition, value: Amount | undefined, replicas: number): Amount {
  if (value === undefined) return 0;
  return counts === "newPods" ? Math.max(0, replicas - resolveAmount(value, replicas, Math.ceil)) : value;
}
