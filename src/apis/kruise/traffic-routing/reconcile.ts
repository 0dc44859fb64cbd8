import type { Actions, Key } from "../../../core/actions.ts";
import { canonical, readJson } from "../../../core/json.ts";
import { TRAFFIC_ROUTING } from "../../../core/kinds.ts";
import { TRAFFIC_ROUTING_FINALIZER } from "../../../core/kruise-keys.ts";
import { controllerReference, isDeleting, mark, setFinalizer } from "../../../core/objects.ts";
import { type RouteRef, splitOf } from "../../../core/split.ts";
import { sameJson } from "../../../core/values.ts";
import { edit, editStatus } from "../../../core/writes.ts";
import type { Environment } from "../../../release/environment.ts";
import { networkObstacle, type NetworkView, steerCompanions, steerRoutes } from "../../../traffic/network.ts";
import type { Steering } from "../../../traffic/router.ts";
import { routerFor } from "../../../traffic/routers.ts";
import { NO_SELECTION } from "../../../traffic/services/reach.ts";
import { routingOf } from "../routing.ts";
import { trafficRoutingRef, type TrafficRoutingRef } from "../schema/routing.ts";
import type { TrafficRouting } from "../schema/traffic-routing.ts";
import { unreviewedExcesses } from "../schema/validation/sizes.ts";
import { hasMembers } from "./member.ts";
import { type OrderedSteering, steerInOrder } from "./order.ts";

/** Annotation on a TrafficRouting: the entry of `objectRef` whose routes may have been changed. */
const ROUTED = "sluice.dev/routed";

/** A TrafficRouting has no steps: its split is in force for as long as any release is a member. */
export function reconcileTrafficRouting(key: Key, environment: Environment): Actions {
  const object = environment.snapshot.get<TrafficRouting>({ ...TRAFFIC_ROUTING, ...key });
  if (!object) return { done: true };
  const deleting = isDeleting(object);
  const [ref] = object.spec.objectRef;
  const { strategy } = object.spec;
  const split = splitOf(strategy) ?? { requestHeaderModifier: strategy.requestHeaderModifier };
  // A split that is in force stays so, whatever its size.
  const inForce =
    object.status?.phase === "Progressing" && object.status.observedGeneration === object.metadata.generation;
  const [excess] = inForce ? [] : unreviewedExcesses(object);
  const dropped = restoreDropped(object, environment);
  const marks = edit(object, (draft) => {
    setFinalizer(draft, TRAFFIC_ROUTING_FINALIZER, !deleting);
    if (!deleting && !dropped.pending && !excess)
      mark(draft, "annotations", { [ROUTED]: ref && canonical(ref) });
  });
  if (!deleting && marks.length > 0) return { record: marks };

  const network = ref ? networkOf(object, ref, routesOf(ref), environment) : { routers: [] };
  const wanted = hasMembers(object) && !deleting && !excess;
  const obstacle =
    excess ??
    (network.routers.length > 0
      ? networkObstacle(network, [split])
      : "spec.objectRef names no route: add one");
  const steering: OrderedSteering = dropped.pending
    ? dropped
    : steerInOrder(object, network.routers, wanted ? split : undefined, environment.now);
  const { writes, pending, note, preparing, wakeAt } = steering;
  if (deleting && !pending) return { writes: marks };
  if (note?.length) return { record: note };

  const cause = pending && [pending, environment.refusal].filter(Boolean).join("; ");
  const [phase, message] = stateOf(object, { wanted, preparing, obstacle, cause });
  const status = { observedGeneration: object.metadata.generation, phase, message };
  // Members leave by the phase, so it must say that routes are changed before they are.
  return { record: editStatus(object, status), writes, wakeAt };
}

function stateOf(
  object: TrafficRouting,
  {
    wanted,
    preparing,
    obstacle,
    cause,
  }: { wanted: boolean; preparing?: boolean; obstacle?: string; cause?: string },
): [phase: string, message: string] {
  if (isDeleting(object)) return ["Terminating", `Restoring the routes: ${cause}`];
  // Members go on once it is Progressing.
  if (preparing) return [object.status?.phase ?? "Healthy", obstacle ?? `Preparing the routes: ${cause}`];
  if (wanted) return ["Progressing", obstacle ?? cause ?? "The routes follow spec.strategy"];
  if (cause) return ["Finalizing", `Restoring the routes: ${cause}`];
  return obstacle ? ["Initial", obstacle] : ["Healthy", "Waiting for a Rollout to start"];
}

/** Undoes the routes that an edit has taken out of `objectRef`. With another Service, that is all of them. */
function restoreDropped(object: TrafficRouting, environment: Environment): Steering {
  const before = readJson(object.metadata.annotations?.[ROUTED], trafficRoutingRef);
  if (!before) return { writes: [] };
  const [ref] = object.spec.objectRef;
  const kept = ref?.service === before.service ? routesOf(ref) : [];
  const dropped = routesOf(before).filter((route) => !kept.some((each) => sameJson(each, route)));
  const { routers } = networkOf(object, before, dropped, environment);
  const routes = steerRoutes(routers, undefined);
  return routes.pending ? routes : steerCompanions(routers, false);
}

function routesOf(ref: TrafficRoutingRef): RouteRef[] {
  return routingOf(ref, false).routes;
}

function networkOf(
  object: TrafficRouting,
  { service }: TrafficRoutingRef,
  routes: RouteRef[],
  { snapshot, settings, runScript }: Environment,
): NetworkView {
  const context = {
    snapshot,
    namespace: object.metadata.namespace ?? "",
    stableService: service,
    canaryService: service,
    owners: [controllerReference(object)],
    routes,
    scripts: { namespace: settings.namespace, run: runScript },
  };
  return {
    routers: routes.map((route) => routerFor(route, context)),
    services: { context, selection: NO_SELECTION },
  };
}
