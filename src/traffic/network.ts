import { attempt, Problem } from "../core/problem.ts";
import type { Split } from "../core/split.ts";
import type { Write } from "../core/writes.ts";
import type { NetworkGoal } from "../engine/goals.ts";
import type { Network } from "../engine/progress.ts";
import { requireExpressible } from "./abilities.ts";
import { canariesHaveEndpoints, provideCanaries } from "./services/canary.ts";
import { provideCompanions } from "./companions.ts";
import { findService, otherServices } from "./services/others.ts";
import { type ServiceNames, type ServicesView, stillRoutedIn } from "./services/reach.ts";
import { serviceRemarks } from "./services/remarks.ts";
import type { Router, Steering } from "./router.ts";
import {
  brokenPort,
  checkServices,
  cutOff,
  isPinned,
  pinServices,
  requireStables,
} from "./services/selectors.ts";

export interface NetworkView {
  routers: Router[];
  /** Absent when the release has no Service of its own. */
  services?: ServicesView;
}

/**
 * What is left to do for the pin, the canary Service and the routes. Each is `pending` for as long as it has writes.
 */
type NetworkSteering = Record<keyof Network, Steering>;

const DONE: Steering = { writes: [] };

/** Why these splits cannot be made, if so. */
export function networkObstacle(
  { routers, services }: { routers: Router[]; services?: ServiceNames },
  splits: Split[],
): string | undefined {
  const outcome = attempt(() => {
    if (services) checkServices(services);
    requireAble(routers, splits);
    for (const router of routers) router.check(splits);
    provideCompanions(routers, true);
  });
  return outcome instanceof Problem ? outcome.message : undefined;
}

/** Why a stable Service must not be pinned, if so. */
export function pinObstacle(view: NetworkView): string | undefined {
  const services = separateServices(view);
  if (services?.context.stableService === undefined) return undefined;
  const outcome = attempt(() => requireStables(services).flatMap((each) => cutOff(each, services) ?? [])[0]);
  return outcome instanceof Problem ? outcome.message : outcome;
}

/** See `Observation.breakage`. */
export function networkBreakage(view: NetworkView): string | undefined {
  return askServices(view, brokenPort);
}

export function hasOtherServices(view: NetworkView): boolean {
  return askServices(view, (services) => otherServices(services).steered.length > 0) ?? false;
}

export function isUnpinned(view: NetworkView): boolean {
  return askServices(view, isPinned) === false;
}

/** See `Observation.missingService`. */
export function missingService(view: NetworkView): string | undefined {
  return askServices(view, (services) => {
    const gone = stillRoutedIn(services).find(({ service }) => !findService(services, service));
    return gone && `Service ${gone.service} is gone`;
  });
}

/** Notes for status about requests that do not follow the step's split. */
export function networkRemarks(view: NetworkView, goal: NetworkGoal): string[] {
  return (goal.pin.value && askServices(view, (services) => serviceRemarks(services, goal))) || [];
}

/** Without a canary Service there are no endpoints to wait for. */
export function canaryServes(view: NetworkView): boolean {
  const services = separateServices(view);
  return !services || attempt(() => canariesHaveEndpoints(services)) === true;
}

export function steerNetwork(view: NetworkView, goal: NetworkGoal): NetworkSteering {
  const services = separateServices(view);
  const routes = steerRoutes(view.routers, goal.routes.value);
  const companions = steerCompanions(view.routers, goal.canaryService !== undefined);
  if (!services) return { pin: DONE, canaryService: companions, routes };
  const pin = asSteering(attempt(() => pinServices(services, goal)));
  const bySelectors = services.context.stableService === undefined;
  return {
    pin,
    canaryService: together([asSteering(attempt(() => provideCanaries(services, goal))), companions]),
    routes: bySelectors ? { writes: [], pending: pin.pending } : routes,
  };
}

/** A split is made on all routes or on none. A split is undone on every route where that is possible. */
export function steerRoutes(routers: Router[], split: Split | undefined): Steering {
  const refusal = split && attempt(() => requireAble(routers, [split]));
  if (refusal) return asSteering(refusal);
  const outcomes = routers.map((router) => attempt(() => router.steer(split)));
  const problem = outcomes.find((outcome) => outcome instanceof Problem);
  if (problem && split) return asSteering(problem);
  const { writes, pending } = together(outcomes.map(asSteering));
  return { writes: firstToEach(writes), pending };
}

/** A route that leads to two of the Services has two routers. The second one's patch would find it changed. */
function firstToEach(writes: Write[]): Write[] {
  const idOf = ({ ref }: Write): string => `${ref.kind} ${ref.namespace}/${ref.name}`;
  return writes.filter((write) => writes.find((other) => idOf(other) === idOf(write)) === write);
}

export function steerCompanions(routers: Router[], wanted: boolean): Steering {
  return asSteering(attempt(() => ({ writes: provideCompanions(routers, wanted) })));
}

export function together(steerings: Steering[]): Steering {
  return {
    writes: steerings.flatMap(({ writes }) => writes),
    pending: steerings.find(({ pending }) => pending)?.pending,
  };
}

function requireAble(routers: Router[], splits: Split[]): undefined {
  const abilities = routers.map((router) => router.abilities());
  for (const split of splits) requireExpressible(abilities, split);
}

function separateServices({ services }: NetworkView): NetworkView["services"] {
  const { stableService: stable, canaryService: canary } = services?.context ?? {};
  return stable !== undefined && stable === canary ? undefined : services;
}

/** Undefined if the Services cannot be read. The release then stops at the pin, which reports why. */
function askServices<T>(view: NetworkView, ask: (services: ServicesView) => T): T | undefined {
  const services = separateServices(view);
  const answer = services && attempt(() => ask(services));
  return answer instanceof Problem ? undefined : answer;
}

function asSteering(outcome: Steering | Problem): Steering {
  if (outcome instanceof Problem) return { writes: [], pending: outcome.message };
  const [write] = outcome.writes;
  return { writes: outcome.writes, pending: write ? activityOf(write) : outcome.pending };
}

function activityOf({ verb, ref }: Write): string {
  const doing = { create: "creating", patch: "updating", delete: "deleting", evict: "evicting" }[verb];
  return `${doing} ${ref.kind} ${ref.name}`;
}
