// The selectors of the user's Services during a release.

import type { Service } from "../../core/kinds.ts";
import { controllerOf } from "../../core/objects.ts";
import { notFound, Problem } from "../../core/problem.ts";
import { assuming, disown, edit, type Write } from "../../core/writes.ts";
import type { NetworkGoal } from "../../engine/goals.ts";
import { shareOfAll } from "../../engine/situation.ts";
import { findService, isPinnedFor, otherServices, routedStables } from "./others.ts";
import { isOurs } from "../ownership.ts";
import {
  applyPin,
  isMarked,
  type Labels,
  NO_PIN,
  type Pin,
  pinOf,
  widenedSelector,
  writtenSelector,
} from "./pin.ts";
import {
  cutOffBy,
  movedPort,
  selectedOnlyWhenUpdated,
  selectedBy,
  type Selection,
  selects,
  type ServiceNames,
  type ServicesView,
  stillRoutedIn,
} from "./reach.ts";
import type { Steering } from "../router.ts";
import type { RoutedService } from "../routing.ts";

/** The revisions that a Service selects. */
type SelectedPods = "stable" | "updated" | "all";

/** Throws a `Problem` unless the stable and the canary Services can be used. */
export function checkServices(view: ServiceNames): void {
  for (const routed of stillRoutedIn(view)) checkService(routed, view);
}

function checkService({ service: name, canaryService }: RoutedService, view: ServiceNames): void {
  const { spec } = requireService(view, name);
  if (canaryService === name) return;
  if (Object.keys(spec.selector ?? {}).length === 0)
    throw new Problem(`Service ${name} has no selector, so its pods cannot be told apart by version`);
  if (findService(view, canaryService) && !ourCanary(view, canaryService))
    throw new Problem(
      `Service ${canaryService} exists and was not made for this release: rename or delete it`,
    );
}

/** A message if pinning this Service would cut off the pods of another workload. */
export function cutOff(service: Service, view: ServicesView): string | undefined {
  const selector = widenedSelector(writtenSelector(service), pinOf(service));
  const stranger = cutOffBy(selector, view, findService(view, view.context.stableService));
  return stranger && cutOffText(service.metadata.name, stranger);
}

function cutOffText(service: string, stranger: string): string {
  return `Service ${service} also selects the pods of ${stranger}, which get no requests while it is pinned: narrow its selector`;
}

/** A message if a Service now leads to a port that the stable pods lack. No change of selector can mend that. */
export function brokenPort(view: ServicesView): string | undefined {
  for (const service of steeredServices(view)) {
    const workloads = selectedBy(writtenSelector(service), view.selection.workloads);
    const [port] = workloads.flatMap((workload) => movedPort(service, workload) ?? []);
    if (port !== undefined)
      return `Service ${service.metadata.name} leads to port ${port}, which the stable pods lack: set its targetPort to a name that both revisions give their port`;
  }
  return undefined;
}

export function steeredServices(view: ServicesView): Service[] {
  return [...routedStables(view), ...otherServices(view).steered];
}

export function isPinned(view: ServicesView): boolean {
  const ours = [
    ...steeredServices(view),
    ...otherServices(view).unrelated.filter((each) => isPinnedFor(each, view)),
  ];
  return ours.some((service) => pinOf(service).revision);
}

/** Gives each Service that leads to the pods its selector, and hands back those that no longer do. */
export function pinServices(view: ServicesView, goal: NetworkGoal): Steering {
  const pinned = goal.pin.value === true;
  const stables = pinned ? requireStables(view) : routedStables(view);
  const { steered, open, unrelated } = otherServices(view);
  const writes = [
    ...stables.flatMap((service) => select(service, pinned ? "stable" : "all", view, goal)),
    ...steered.flatMap((service) => select(service, sideOfOthers(view, goal), view, goal)),
    ...[...open.map(({ service }) => service), ...unrelated].flatMap((service) => handBack(service, view)),
  ];
  return { writes };
}

/**
 * Which pods the other Services select. In a release with no route, they switch to the new pods at a weight of 100.
 * A lower one cannot be kept: with both revisions selected, each stable pod that fails would raise the new ones' part.
 */
export function sideOfOthers({ context }: ServicesView, { pin, routes, byCount }: NetworkGoal): SelectedPods {
  const weight = context.stableService === undefined ? shareOfAll(routes.value) : 0;
  if (weight === 100) return "updated";
  return pin.value && !byCount ? "stable" : "all";
}

/**
 * An update may change the selector together with the pods' labels, such as `version: v1` to `v2`, and so leave the
 * stable pods out. Such keys are removed from the selector until the release ends.
 * They stay out after a rollback has changed them back, or the new pods would be left out while they are in use.
 */
export function widening(service: Service, { workloads, canaryLabels }: Selection): Pin {
  const written = writtenSelector(service);
  const before = pinOf(service);
  const outrun = selectedOnlyWhenUpdated(written, workloads);
  const keys = Object.keys(written).filter(
    (key) =>
      before.removedKeys.includes(key) ||
      outrun.some(({ stable }) => stable?.metadata?.labels?.[key] !== written[key]),
  );
  const selected = selectedBy(written, workloads);
  const common = Object.entries(selected[0]?.podLabels ?? {}).filter(
    ([key, value]) => !(key in canaryLabels) && selected.every(({ podLabels }) => podLabels?.[key] === value),
  );
  const pin = {
    removedKeys: keys,
    addedLabels: before.removedKeys.length > 0 ? before.addedLabels : Object.fromEntries(common),
  };
  return Object.keys(widenedSelector(written, pin)).length > 0 ? pin : NO_PIN;
}

export function requireStables(view: ServiceNames): Service[] {
  return stillRoutedIn(view).map(({ service }) => requireService(view, service));
}

export function requireService(view: ServiceNames, name: string): Service {
  const service = findService(view, name);
  if (service) return service;
  throw notFound(`Service ${name}`, view.context.namespace);
}

export function ourCanary(view: ServiceNames, name: string): Service | undefined {
  const service = findService(view, name);
  return service && isOurs(service, view.context) ? service : undefined;
}

function select(service: Service, side: SelectedPods, view: ServicesView, goal: NetworkGoal): Write[] {
  const { context, selection } = view;
  const { label } = selection;
  const { name } = service.metadata;
  if (side !== "all" && !label) return [];
  const isStable = name === context.stableService;
  const written = writtenSelector(service);
  // Kruise Rollouts pins a Service without marking it, so its key would pass for the user's.
  if (isStable && label && written[label.key] === label.stable) delete written[label.key];

  const pin: Pin = {
    ...(goal.endsOn ? NO_PIN : widening(service, selection)),
    revision: revisionFor(side, service, selection, goal),
    holder: isStable ? undefined : selection.holder,
  };
  const selector = goal.endsOn ? lastingSelector(service, written, selection, goal.endsOn) : written;
  const writes = edit(service, (draft) => applyPin(draft, selector, pin));
  if (writes.length > 0) return label?.assumes ? assuming(label.assumes, writes) : writes;
  // A selector is owned as a whole, so our ownership would conflict with the user's next apply.
  return disown(service, isMarked(service) ? "spec" : "all");
}

function revisionFor(
  side: SelectedPods,
  service: Service,
  selection: Selection,
  goal: NetworkGoal,
): Pin["revision"] {
  const { label, workloads } = selection;
  if (!label || side === "all") return undefined;
  const stable = { key: label.key, value: label.stable };
  if (side === "stable") return stable;
  // The Service is switched to the new pods only if it finds some, or requests would be dropped.
  const selector = widenedSelector(writtenSelector(service), widening(service, selection));
  const finds = workloads.some(({ updatedPods }) => updatedPods.some((pod) => selects(selector, pod)));
  if (finds && label.updated && goal.canaryService === "own") return { key: label.key, value: label.updated };
  return pinOf(service).revision ?? (goal.pin.value && stable);
}

/**
 * The selector that a Service keeps after the release. If the release ends on the stable pods, the removed keys come
 * back with those pods' values, or the Service would select no pod.
 * A key that the pods no longer have is dropped. The user may have patched it out meanwhile, which we cannot see,
 * since we had removed it.
 */
function lastingSelector(
  service: Service,
  written: Labels,
  { workloads }: Selection,
  endsOn: "stable" | "latest",
): Labels {
  const pin = pinOf(service);
  const [workload] = selectedBy(widenedSelector(written, pin), workloads);
  const labels = workload?.latest && workload[endsOn]?.metadata?.labels;
  if (!labels) return written;
  const lasting = Object.entries(written).flatMap(([key, value]) => {
    if (!pin.removedKeys.includes(key)) return [[key, value]];
    return key in labels ? [[key, endsOn === "stable" ? labels[key] : value]] : [];
  });
  return lasting.length > 0 ? Object.fromEntries(lasting) : widenedSelector(written, pin);
}

/** Takes off our pin, and then our `managedFields` entry, which is the last trace of it. */
function handBack(service: Service, view: ServicesView): Write[] {
  if (isPinnedFor(service, view))
    return edit(service, (draft) => applyPin(draft, writtenSelector(service), NO_PIN));
  return isMarked(service) || controllerOf(service) ? [] : disown(service);
}
