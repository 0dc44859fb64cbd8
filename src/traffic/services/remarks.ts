// Notes for status about Services whose requests do not follow the step's split.

import type { NetworkGoal } from "../../engine/goals.ts";
import { copyName, isNameTaken } from "./canary.ts";
import { otherServices } from "./others.ts";
import type { ServicesView } from "./reach.ts";
import { cutOff, sideOfOthers, steeredServices } from "./selectors.ts";

/** The notes are cut short, since a StatefulSet may have a Service for each pod. */
const MOST_REMARKS = 3;

export function serviceRemarks(view: ServicesView, goal: NetworkGoal): string[] {
  const { steered, open } = otherServices(view);
  const side = sideOfOthers(view, goal);
  const pinned = steeredServices(view).filter((service) => side !== "all" || !steered.includes(service));
  const remarks = [
    ...pinned.flatMap((service) => cutOff(service, view) ?? []),
    ...open.map(({ service, cause }) => openText(service.metadata.name, cause)),
    ...(side === "stable" ? steered.filter((service) => isNameTaken(service, view)) : []).map(
      (service) =>
        `monitors of Service ${service.metadata.name} miss the new pods, since the name ${copyName(service)} is taken`,
    ),
    ...(view.context.stableService === undefined ? withoutRoute(goal) : []),
  ];
  const more = remarks.length - MOST_REMARKS;
  return more > 0 ? [...remarks.slice(0, MOST_REMARKS), `and ${more} more such`] : remarks;
}

export function openText(service: string, cause: string): string {
  return `callers of Service ${service} reach new pods whatever the step says, since ${cause}`;
}

/** A selector includes a revision or leaves it out, so without a route only 0% and 100% can be exact. */
function withoutRoute({ routes }: NetworkGoal): string[] {
  const { weight = 0, matches } = routes.value ?? {};
  return !matches && weight % 100 === 0
    ? []
    : ["with no route to split them, requests go to the stable pods"];
}
