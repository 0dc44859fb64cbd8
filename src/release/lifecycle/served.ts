// Creating a one-off owner, such as a BatchRelease, asks for its release. A restore creates it again, without its
// status and perhaps before its guards. That must not count as asking again, so the owner carries a mark.

import { type KubeObject, mark } from "../../core/objects.ts";

export const SERVED = "sluice.dev/served";

const STATES = ["ordered", "restored", "settled", "begun", "ended"] as const;

/**
 * - `ordered`: a user has created it.
 * - `restored`: a backup caught it before its release began.
 * - `settled`: it was restored, and has found nothing to release.
 * - `begun`, `ended`: its release has.
 */
export type Served = (typeof STATES)[number];

export function servedOf({ metadata }: KubeObject): Served | undefined {
  const value = metadata.annotations?.[SERVED];
  return value === undefined ? undefined : (STATES.find((state) => state === value) ?? "ended");
}

export function markServed(draft: KubeObject, served: Served): void {
  mark(draft, "annotations", { [SERVED]: served });
}

/** For admission. An owner that is created with our mark has been in a cluster before. */
export function admitOneOff(created: KubeObject): KubeObject {
  const object = structuredClone(created);
  const served = servedOf(created);
  if (served === undefined) markServed(object, "ordered");
  if (served === "ordered" || served === "settled") markServed(object, "restored");
  return object;
}

/** For an owner that has no Release. */
export function beginsAborted(owner: KubeObject): boolean {
  return servedOf(owner) === "begun" || servedOf(owner) === "restored";
}

/** What status says of an owner that has ended, and has no record of how. */
export function endedBefore({ kind }: KubeObject): string {
  return `This ${kind} was restored or copied from one that had ended, and releases nothing: make a new one without the annotation ${SERVED}`;
}
