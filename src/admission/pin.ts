import type { Service } from "../api/kinds.ts";
import { markPin, pinnedKey } from "../traffic/pin.ts";
import type { Verdict } from "./review.ts";

/** Keeps a Service on the stable pods when a replace or a forced apply would let it select the canary too. */
export function keepPin(old: Service, updated: Service): Verdict {
  const key = pinnedKey(old);
  if (key === undefined) return {};
  const object = structuredClone(updated);
  markPin(object, key);
  const revision = old.spec.selector?.[key];
  // A Service whose selector was removed selects no pod. With our key alone it would select some again.
  const selects = Object.keys(object.spec.selector ?? {}).length > 0;
  if (revision !== undefined && selects) object.spec.selector = { ...object.spec.selector, [key]: revision };
  return { object };
}
