// The other Services that select a release's pods. Requests through them, as from inside the cluster, bypass the
// routes.

import { DETACH, MADE_FOR } from "../../core/keys.ts";
import { type Service, SERVICE } from "../../core/kinds.ts";
import { controllerOf } from "../../core/objects.ts";
import { listWhere } from "../../core/snapshot.ts";
import { oncePerObject } from "../../core/values.ts";
import { disown } from "../../core/writes.ts";
import { LANES } from "../../workloads/drivers/copy/stage.ts";
import { isDetached } from "../../workloads/holding/claim.ts";
import { holderOfPin, isMarked, namedHolder, pinOf, widenedSelector, writtenSelector } from "./pin.ts";
import {
  cutOffBy,
  leadsToAny,
  routedIn,
  selectedOnlyWhenUpdated,
  selectedBy,
  selectorsOf,
  selects,
  type ServedWorkload,
  type ServiceNames,
  type ServicesView,
  sharesPort,
  stillRoutedIn,
} from "./reach.ts";

interface OtherServices {
  /** The Services that are pinned together with the stable Service. */
  steered: Service[];
  /** The Services that reach the new pods, and cannot be pinned. */
  open: { service: Service; cause: string }[];
  /** The user's other Services that we may have pinned earlier, and then have to hand back. */
  unrelated: Service[];
  /** The canary Services of those that this release has pinned. */
  made: Service[];
}

export function findService({ context }: ServiceNames, name: string | undefined): Service | undefined {
  const { snapshot, namespace } = context;
  return name === undefined ? undefined : snapshot.get<Service>({ ...SERVICE, namespace, name });
}

/** Those that exist, of the Services that routes lead to. */
export function routedStables(view: ServiceNames): Service[] {
  return stillRoutedIn(view).flatMap(({ service }) => findService(view, service) ?? []);
}

export function isPinnedFor(service: Service, { selection }: ServicesView): boolean {
  return (isMarked(service) ? holderOfPin(service) : namedHolder(service)) === selection.holder;
}

/** The API cannot list Services by what they select, so all those of the namespace are watched while a release steers one. */
export const otherServices = oncePerObject((view: ServicesView): OtherServices => {
  const { snapshot, namespace } = view.context;
  const named = routedIn(view).flatMap(({ service, canaryService, left }) =>
    left ? [canaryService] : [service, canaryService],
  );
  const all = listWhere<Service>(snapshot, { ...SERVICE, namespace }, (service) => concerns(service, view))
    .filter(({ metadata }) => !named.includes(metadata.name))
    .toSorted((a, b) => a.metadata.name.localeCompare(b.metadata.name));
  const found: OtherServices = {
    steered: [],
    open: [],
    unrelated: [],
    made: all.filter((each) => isMade(each) && isPinnedFor(each, view)),
  };
  const users = all.filter((service) => !isMade(service));
  for (const service of users) {
    if (!isWayIn(service, view)) {
      found.unrelated.push(service);
      continue;
    }
    const cause = hindrance(service, users, view);
    if (cause === undefined) found.steered.push(service);
    else if (reachesNewPods(service, view) && !isPinnedFor(service, view))
      found.open.push({ service, cause });
    else found.unrelated.push(service);
  }
  return found;
});

/** Any other Service is nothing to this release, so a change to it runs no pass. */
function concerns(service: Service, view: ServicesView): boolean {
  const { workloads } = view.selection;
  if (isPinnedFor(service, view)) return true;
  if (isMade(service)) return false;
  const isHalfHandedBack = !isMarked(service) && !controllerOf(service) && disown(service).length > 0;
  const selectsUpdated = ({ updatedPods }: ServedWorkload): boolean =>
    updatedPods.some((pod) => selects(selectorsOf(service).written, pod));
  return isHalfHandedBack || leadsToAny(service, workloads) || workloads.some(selectsUpdated);
}

/** Like `findService`, but it needs no watch of its own. */
export function serviceNamed(
  { context: { snapshot, namespace } }: ServiceNames,
  name: string,
): Service | undefined {
  return listWhere<Service>(snapshot, { ...SERVICE, namespace }, ({ metadata }) => metadata.name === name)[0];
}

export function isMade({ metadata }: Service): boolean {
  return metadata.annotations?.[MADE_FOR] !== undefined;
}

/**
 * Whether the Service leads to the release's pods, on a port of a routed Service. One for metrics only, for
 * example, does not.
 */
function isWayIn(service: Service, view: ServicesView): boolean {
  const { workloads } = view.selection;
  const isOurs = isPinnedFor(service, view);
  const selector = isOurs
    ? widenedSelector(writtenSelector(service), pinOf(service))
    : writtenSelector(service);
  const isBlind = workloads.some(({ latest }) => !latest);
  const finds =
    selectedBy(selector, workloads).length > 0 ||
    workloads.some(({ updatedPods }) => updatedPods.some((pod) => selects(selector, pod)));
  if (!finds) return isOurs && isBlind;
  const stables = routedStables(view);
  if (stables.length === 0) return isOurs || stillRoutedIn(view).length === 0;
  return stables.some((stable) => sharesPort(service, stable, workloads));
}

function hindrance(service: Service, users: Service[], view: ServicesView): string | undefined {
  if (isDetached(service)) return `it has the annotation ${DETACH}`;
  // A Service that we have pinned stays pinned whatever has changed. Unpinning it would send its callers to the new
  // pods.
  if (isPinnedFor(service, view)) return undefined;
  if (isHeadless(service)) return "it is headless";
  if (isMarked(service)) return "another release has pinned it";
  const controller = controllerOf(service);
  if (controller) return `${controller.kind} ${controller.name} controls it`;

  const { workloads, label } = view.selection;
  const selector = writtenSelector(service);
  const selected = selectedBy(selector, workloads);
  const [stable] = routedStables(view);
  if (selected.length === 0) return "it selects by a label that the pod template lacks";
  if (selectedOnlyWhenUpdated(selector, workloads).length > 0 && !isUpgraded(stable ? [stable] : users, view))
    return "it selects the new revision alone";
  if (label === LANES && stable && selected.length !== selectedBy(writtenSelector(stable), workloads).length)
    return `it selects other workloads than Service ${stable.metadata.name}`;
  const stranger = cutOffBy(selector, view, stable);
  return stranger && `it selects the pods of ${stranger} too`;
}

/**
 * Whether none of the Services selects the stable pods any more, as after an upgrade that changed their selectors.
 * If one still does, a Service that selects only the new revision is meant that way, and is left alone.
 */
function isUpgraded(services: Service[], { selection: { workloads } }: ServicesView): boolean {
  return services.every(
    (service) =>
      isHeadless(service) || workloads.every(({ stable }) => !selects(writtenSelector(service), stable)),
  );
}

/** False for a Service that selects by the canary's own labels, since it is meant for the canary. */
function reachesNewPods(service: Service, { selection: { workloads, canaryLabels } }: ServicesView): boolean {
  const selector = writtenSelector(service);
  if (Object.keys(selector).some((key) => key in canaryLabels)) return false;
  return workloads.some(({ latest, updatedPods }) =>
    [latest, ...updatedPods].some((pod) => selects(selector, pod)),
  );
}

/** Pods find each other by a headless Service's DNS records, so a pin would take their names from the new pods. */
export function isHeadless({ spec }: Service): boolean {
  return spec.clusterIP === "None";
}
