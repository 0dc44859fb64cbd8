// Finding the Services of a workload, and the routes that lead to them.

import type { Service } from "../../core/kinds.ts";
import { excess, LIMITS } from "../../core/limits.ts";
import { attempt, Problem } from "../../core/problem.ts";
import { requireExpressible } from "../abilities.ts";
import { routersOf } from "../routers.ts";
import {
  asLeft,
  isSteered,
  type RoutedService,
  routedServices,
  type Routing,
  routingOver,
} from "../routing.ts";
import { serviceNamed } from "../services/others.ts";
import { routesTo } from "./routes.ts";
import type { Fault, Search } from "./search.ts";
import { canaryNameFor, isLeftAlone, pinFault, servicesOf } from "./services.ts";
import { routeTitle } from "./wording.ts";

export interface Discovery {
  /** Every Service that selects the workload's pods. */
  services: string[];
  /** What a release can steer. Absent if no route leads to any of the Services. */
  routing?: Routing;
  faults: Fault[];
  /** The faults in one message. It holds the release. */
  problem?: string;
}

/** One Service's part in the result. */
interface Way {
  routed?: RoutedService;
  faults: Fault[];
}

/**
 * `known` is what a running release steers. None of that is dropped, since it has yet to be handed back: what is no
 * longer found is marked as `left`. What is new comes after it, and a route is then marked as `joining`.
 */
export function discover(search: Search, known?: Routing): Discovery {
  const services = servicesOf(search);
  const names = services.map(({ metadata }) => metadata.name);
  // No route matters to a release that splits nothing, such as that of a StatefulSet's only pod.
  if (search.splits.length === 0 && !known) return { services: names, faults: [] };
  const before = routedServices(known);
  const steerable = services.filter((service) => !isLeftAlone(service, search));
  const scope = { ...search.scope, siblings: steerable.map(({ metadata }) => metadata.name) };
  const ways = steerable.map((service) => wayThrough(service, { ...search, scope }, known));
  const found = ways.flatMap(({ routed }) => routed ?? []);
  const routed = [
    ...before.map((old) => found.find(({ service }) => service === old.service) ?? leaving(old, search)),
    ...found.filter(({ service }) => before.every((old) => old.service !== service)),
  ];

  const tooMany = excess(LIMITS.routes, routed.flatMap(({ routes }) => routes).length);
  const faults = tooMany
    ? [{ message: `Too many routes lead to the workload: ${tooMany}` }]
    : [...ways.flatMap((way) => way.faults), ...(known ? [] : unmetMatches(routed, search))];
  const [first, ...more] = faults.map(({ message }) => message);
  return {
    services: names,
    routing: tooMany ? known : routingOver(routed),
    faults,
    problem: more.length > 0 ? `${first} (and ${more.length} more such)` : first,
  };
}

function wayThrough(service: Service, search: Search, running: Routing | undefined): Way {
  const { name } = service.metadata;
  const known = routedServices(running).find((each) => each.service === name);
  const names = { service: name, canaryService: known?.canaryService ?? canaryNameFor(name, search) };
  const { routes, faults, isReached } = routesTo(
    { ...names, routes: known?.routes ?? [] },
    search,
    running !== undefined,
  );
  if (known && !known.left) return { routed: { ...names, routes }, faults };
  if (!isReached) return { faults };
  const fault = pinFault(service, search);
  // Even if none of its routes can be steered, it is pinned, so that they get no new pod.
  return fault ? { faults: [{ about: service, message: fault }] } : { routed: { ...names, routes }, faults };
}

/**
 * No dropped request: a Service that was deleted stays the release's while a split route names it. Handing that back
 * would send the canary's requests nowhere too. The engine waits for the Service, and says so.
 */
function leaving(routed: RoutedService, search: Search): RoutedService {
  if (!routed.left && !serviceNamed({ context: search.scope }, routed.service)) {
    const routes = routesTo(routed, search, true).routes.slice(0, routed.routes.length);
    if (routes.some(isSteered)) return { ...routed, routes };
  }
  return { ...routed, routes: routed.routes.map(asLeft), left: true };
}

/** A route may leave a match to the others, as a GRPCRoute does one on a query. Then one of them has to take it. */
function unmetMatches(routed: RoutedService[], { scope, splits }: Search): Fault[] {
  const outcome = attempt(() => {
    const abilities = routed.flatMap((each) => routersOf(each, scope)).map((router) => router.abilities());
    for (const split of splits) requireExpressible(abilities, split);
  });
  if (!(outcome instanceof Problem)) return [];
  const titles = routed.flatMap(({ routes }) => routes.map(routeTitle)).join(", ");
  return [{ message: `No route of the workload (${titles}) can take a step's matches: ${outcome.message}` }];
}
