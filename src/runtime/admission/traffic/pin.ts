import type { Service } from "../../../core/kinds.ts";
import { applyPin, isMarked, pinOf, writtenSelector } from "../../../traffic/services/pin.ts";
import type { AdmissionResult } from "../review.ts";

/**
 * Puts the pin back when a replace or an apply drops it. Otherwise the Service would select the new pods too, or only
 * those.
 */
export function keepPin(old: Service, updated: Service): AdmissionResult {
  if (!isMarked(old)) return {};
  const pin = pinOf(old);
  const { selector = {} } = updated.spec;
  // A patch keeps our selector key and our label. Without them, the write has stated the user's whole selector.
  const isPatch = pin.revision ? pin.revision.key in selector : isMarked(updated);
  const written = isPatch ? writtenSelector({ ...updated, metadata: old.metadata }) : selector;
  const object = structuredClone(updated);
  applyPin(object, written, pin);
  return { object };
}
