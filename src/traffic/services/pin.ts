// What a release does to the selector of a user's Service, and the labels and annotations from which that can be
// undone.

import { z } from "zod";
import { canonical, readJson } from "../../core/json.ts";
import { PINNED, PINNED_FOR, SET_ASIDE } from "../../core/keys.ts";
import { type Service, SERVICE } from "../../core/kinds.ts";
import { type KubeObject, mark, type ObjectRef } from "../../core/objects.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { Routing } from "../routing.ts";

export type Labels = Record<string, string>;

export interface Pin {
  /** The label of the only revision that the Service selects. */
  revision?: { key: string; value?: string };
  /** Keys that are taken out of the user's selector for the release, because the stable pods do not match them. */
  removedKeys: string[];
  /** Labels that are added in their place, so that the Service still selects only the workload's pods. */
  addedLabels: Labels;
  /** See `pinHolder`. Absent for the stable Service, since the Release names that one. */
  holder?: string;
}

export const NO_PIN: Pin = { removedKeys: [], addedLabels: {} };

/**
 * The label's value if the selector key has a prefix. A label value cannot have a `/`, so the key is in an
 * annotation.
 */
const IN_ANNOTATION = "see-annotation";
/**
 * The label's value if keys were removed and no revision is pinned. The label must be there, since admission selects
 * by it.
 */
const NO_KEY = "no-key";

const labels = z.record(z.string(), z.string());
const setAside = z.object({ removed: labels, added: labels });

/**
 * Identifies the release on the Services that it pins. It names the Service or the workload, since a pin can outlast
 * its Release.
 */
export function pinHolder(spec: { routing?: Routing; targets: [ObjectRef, ...ObjectRef[]] }): string {
  const [{ kind, name }] = spec.targets;
  return spec.routing ? `Service/${spec.routing.service}` : `${kind}/${name}`;
}

/** The `pinHolder` that a marked Service belongs to. */
export function holderOfPin(service: Service): string {
  return namedHolder(service) ?? `Service/${service.metadata.name}`;
}

/** See `Pin.holder`. The canary Service of a pinned one has it too. */
export function namedHolder({ metadata }: Service): string | undefined {
  return metadata.annotations?.[PINNED_FOR];
}

export function markedServices(snapshot: Snapshot, namespace: string | undefined): Service[] {
  const selector = { matchExpressions: [{ key: PINNED, operator: "Exists" }] };
  return snapshot.list<Service>({ ...SERVICE, namespace, selector });
}

export function isMarked({ metadata }: KubeObject): boolean {
  return metadata.labels?.[PINNED] !== undefined;
}

export function pinOf(service: Service): Pin {
  const { labels: marks, annotations } = service.metadata;
  const named = marks?.[PINNED] === IN_ANNOTATION ? annotations?.[PINNED] : marks?.[PINNED];
  const key = named === NO_KEY ? undefined : named;
  const { removed, added } = setAsideOf(service);
  return {
    revision: key === undefined ? undefined : { key, value: service.spec.selector?.[key] },
    removedKeys: Object.keys(removed),
    addedLabels: added,
    holder: namedHolder(service),
  };
}

/** The selector as the user wrote it, without our changes. */
export function writtenSelector(service: Service): Labels {
  const { removed, added } = setAsideOf(service);
  const key = pinOf(service).revision?.key;
  const own = Object.entries(service.spec.selector ?? {}).filter(
    ([each, value]) => each !== key && added[each] !== value,
  );
  return { ...removed, ...Object.fromEntries(own) };
}

/** The selector that finds the workload's pods of every revision. */
export function widenedSelector(written: Labels, { removedKeys, addedLabels }: Pin): Labels {
  const kept = Object.entries(written).filter(([key]) => !removedKeys.includes(key));
  return kept.length < Object.keys(written).length
    ? { ...addedLabels, ...Object.fromEntries(kept) }
    : written;
}

/** Sets a draft's selector to `written` with this pin applied, and marks it. `NO_PIN` removes every mark. */
export function applyPin(draft: Service, written: Labels, pin: Pin): void {
  const { revision, removedKeys, holder } = pin;
  const widened = widenedSelector(written, pin);
  const only = (from: Labels, keep: (key: string) => boolean): Labels =>
    Object.fromEntries(Object.entries(from).filter(([key]) => keep(key)));
  const removed = only(written, (key) => removedKeys.includes(key));
  const setsAside = Object.keys(removed).length > 0;
  // A Service without a selector selects no pod. With our key alone it would select some.
  if (Object.keys(widened).length > 0)
    draft.spec.selector = { ...widened, ...(revision?.value && { [revision.key]: revision.value }) };
  else if (Object.keys(draft.spec.selector ?? {}).length > 0) delete draft.spec.selector;

  const key = revision?.key ?? (setsAside ? NO_KEY : undefined);
  const prefixed = key?.includes("/");
  const added = only(widened, (each) => !(each in written));
  mark(draft, "labels", { [PINNED]: prefixed ? IN_ANNOTATION : key });
  mark(draft, "annotations", {
    [PINNED]: prefixed ? key : undefined,
    [PINNED_FOR]: key && holder,
    [SET_ASIDE]: setsAside ? canonical({ removed, added }) : undefined,
  });
}

function setAsideOf({ metadata }: Service): z.infer<typeof setAside> {
  return readJson(metadata.annotations?.[SET_ASIDE], setAside) ?? { removed: {}, added: {} };
}
