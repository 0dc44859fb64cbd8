import { attempt, Problem } from "../api/problem.ts";
import type { Split } from "../api/split.ts";
import type { Write } from "../api/writes.ts";
import type { Network } from "../engine/progress.ts";
import { requireExpressible } from "./abilities.ts";
import { provideCompanions } from "./companions.ts";
import type { RouteContext, Router, Steering } from "./router.ts";
import { canaryHasEndpoint, checkServices, pinStable, provideCanary, type Selection } from "./services.ts";

export interface NetworkScene {
  routers: Router[];
  /** Absent when the release has no Service of its own. */
  services?: { context: RouteContext; selection: Selection };
}

/** Each part is `pending` for as long as it has writes. */
export type NetworkSteering = Record<keyof Network, Steering>;

const DONE: Steering = { writes: [] };

/** Why these splits cannot be made, if so. */
export function networkObstacle({ routers, services }: NetworkScene, splits: Split[]): string | undefined {
  const outcome = attempt(() => {
    if (services) checkServices(services.context);
    requireAble(routers, splits);
    for (const router of routers) router.check(splits);
    provideCompanions(routers, true);
  });
  return outcome instanceof Problem ? outcome.message : undefined;
}

/** Without a canary Service there are no endpoints to wait for. */
export function canaryServes(scene: NetworkScene): boolean {
  const services = separateServices(scene);
  return !services || attempt(() => canaryHasEndpoint(services.context)) === true;
}

export function steerNetwork(scene: NetworkScene, goal: Network): NetworkSteering {
  const services = separateServices(scene);
  const routes = steerRoutes(scene.routers, goal.routes.value);
  const companions = steerCompanions(scene.routers, goal.canaryService !== undefined);
  if (!services) return { pin: DONE, canaryService: companions, routes };
  const { context, selection } = services;
  return {
    pin: asSteering(attempt(() => pinStable(context, selection, goal.pin.value === true))),
    canaryService: together([
      asSteering(attempt(() => provideCanary(context, selection, goal.canaryService))),
      companions,
    ]),
    routes,
  };
}

/** A split is made on all routes or on none. Undoing goes as far as it can. */
export function steerRoutes(routers: Router[], split: Split | undefined): Steering {
  const refusal = split && attempt(() => requireAble(routers, [split]));
  if (refusal) return asSteering(refusal);
  const outcomes = routers.map((router) => attempt(() => router.steer(split)));
  const problem = outcomes.find((outcome) => outcome instanceof Problem);
  if (problem && split) return asSteering(problem);
  return together(outcomes.map(asSteering));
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

function separateServices({ services }: NetworkScene): NetworkScene["services"] {
  return services?.context.canaryService === services?.context.stableService ? undefined : services;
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
