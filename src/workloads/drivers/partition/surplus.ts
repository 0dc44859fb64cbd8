// New pods that no step has released. A workload's controller gives the template to the pods that scaling adds.

import type { Pod } from "../../../core/kinds.ts";
import { isLive } from "../../pods/readiness.ts";
import { isServing, labelOf, TAKEN_BACK } from "../../owned-pods/pods.ts";
import { newestFirst } from "../../owned-pods/driver.ts";
import type { Scene } from "../../owned-pods/state.ts";
import type { PlaceOf } from "./ordinals.ts";

/** The new pods that scaling leaves, those that can best go first. Low ordinals are the last that it takes. */
export function bySpareness({ fleet, updated }: Scene, placeOf?: PlaceOf): Pod[] {
  const serves = (pod: Pod): number => Number(isServing(fleet, pod));
  return updated
    .filter((pod) => isLive(pod) && (!placeOf || placeOf(pod) < fleet.replicas))
    .toSorted((a, b) => serves(a) - serves(b) || (placeOf ? placeOf(a) - placeOf(b) : newestFirst(a, b)));
}

/** All but `most` of the new pods. */
export function surplusOf(scene: Scene, most: number | undefined, placeOf?: PlaceOf): Pod[] {
  const pods = most === undefined ? [] : bySpareness(scene, placeOf);
  return pods.slice(0, Math.max(0, pods.length - (most ?? 0)));
}

/** See `reinstate.ts`. */
export function disguisedPods({ fleet, strays }: Scene): Pod[] {
  return strays.filter((pod) => isLive(pod) && labelOf(fleet, pod) === TAKEN_BACK);
}
