// A BatchRelease, a run or a Handover is itself the order to release. A restore brings it back without its status, and
// perhaps before its guards, so it must not count as a new order.

import { type KubeObject, mark } from "../core/objects.ts";

export const SERVED = "sluice.dev/served";

const STATES = ["ordered", "restored", "settled", "begun", "ended"] as const;

/** `restored` is an order that a backup caught before its release began. It is `settled` once it has found nothing to do. */
export type Served = (typeof STATES)[number];

export function servedOf({ metadata }: KubeObject): Served | undefined {
  const value = metadata.annotations?.[SERVED];
  return value === undefined ? undefined : (STATES.find((state) => state === value) ?? "ended");
}

export function markServed(draft: KubeObject, served: Served): void {
  mark(draft, "annotations", { [SERVED]: served });
}

/** For admission. An order that is created with our mark has been in a cluster before. */
export function admitOrder(created: KubeObject): KubeObject {
  const object = structuredClone(created);
  const served = servedOf(created);
  if (served === undefined) markServed(object, "ordered");
  if (served === "ordered" || served === "settled") markServed(object, "restored");
  return object;
}

/** For an order that has no Release: whether its release has to begin as aborted. */
export function beginsAborted(order: KubeObject): boolean {
  return servedOf(order) === "begun" || servedOf(order) === "restored";
}

/** What status says of an order that has ended, and has no record of how. */
export function endedBefore({ kind }: KubeObject): string {
  return `This ${kind} was restored or copied from one that had ended, and releases nothing: make a new one without the annotation ${SERVED}`;
}
