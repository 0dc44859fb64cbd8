// What a release does to the selector of a user's Service, and the marks from which that can be undone.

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
  /** Keys of the user's selector that would leave the stable pods out. */
  removedKeys: string[];
  /** In their place, labels that keep the Service to the workload's pods. */
  addedLabels: Labels;
  /** See `pinHolder`. A route's own Service has none, since the Release names it. */
  holder?: string;
}

export const NO_PIN: Pin = { removedKeys: [], addedLabels: {} };

/** The label's value for a key with a prefix, since no label value may have a `/`. */
const IN_ANNOTATION = "see-annotation";
/** The label's value while keys are set aside and none is added. Admission goes by the label. */
const NO_KEY = "no-key";

const labels = z.record(z.string(), z.string());
const setAside = z.object({ removed: labels, added: labels });

/** What the Services of a release are pinned for. It outlasts the Release, as the pin may. */
export function pinHolder(spec: { routing?: Routing; targets: [ObjectRef, ...ObjectRef[]] }): string {
  const [{ kind, name }] = spec.targets;
  return spec.routing ? `Service/${spec.routing.service}` : `${kind}/${name}`;
}

/** The same, as a marked Service has it. */
export function holderOfPin(service: Service): string {
  return pinOf(service).holder ?? `Service/${service.metadata.name}`;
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
    holder: annotations?.[PINNED_FOR],
  };
}

/** The selector as its user means it. */
export function writtenSelector(service: Service): Labels {
  const { removed, added } = setAsideOf(service);
  const key = pinOf(service).revision?.key;
  const own = Object.entries(service.spec.selector ?? {}).filter(
    ([each, value]) => each !== key && added[each] !== value,
  );
  return { ...removed, ...Object.fromEntries(own) };
}

/** The selector for pods of any revision. */
export function widenedSelector(written: Labels, { removedKeys, addedLabels }: Pin): Labels {
  const kept = Object.entries(written).filter(([key]) => !removedKeys.includes(key));
  return kept.length < Object.keys(written).length
    ? { ...addedLabels, ...Object.fromEntries(kept) }
    : written;
}

/** Gives a draft the selector `written`, as this pin changes it. `NO_PIN` leaves no mark. */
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
