import type { Service } from "../../../core/kinds.ts";
import { applyPin, isMarked, pinOf, writtenSelector } from "../../../traffic/services/pin.ts";
import type { AdmissionResult } from "../review.ts";

/** Keeps a Service on its pods when a replace or an apply would let it select the canary too, or nothing else. */
export function keepPin(old: Service, updated: Service): AdmissionResult {
  if (!isMarked(old)) return {};
  const pin = pinOf(old);
  const { selector = {} } = updated.spec;
  // A patch leaves our key and our marks. Any other write states the whole selector.
  const isPatch = pin.revision ? pin.revision.key in selector : isMarked(updated);
  const written = isPatch ? writtenSelector({ ...updated, metadata: old.metadata }) : selector;
  const object = structuredClone(updated);
  applyPin(object, written, pin);
  return { object };
}
