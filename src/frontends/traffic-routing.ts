import { TRAFFIC_ROUTING } from "../api/kinds.ts";
import { TRAFFIC_ROUTING_FINALIZER } from "../api/kruise/keys.ts";
import type { TrafficRouting } from "../api/kruise/traffic-routing.ts";
import { unreviewedExcesses } from "../api/kruise/validation/sizes.ts";
import { controllerReference, isDeleting, setFinalizer } from "../api/objects.ts";
import type { Split } from "../api/split.ts";
import { edit, editStatus } from "../api/writes.ts";
import type { Environment } from "../release/environment.ts";
import { type NetworkScene, networkObstacle, steerRoutes } from "../traffic/network.ts";
import { routerFor } from "../traffic/routers.ts";
import { hasMembers } from "../traffic/shared.ts";
import type { Actions, Key } from "./actions.ts";
import { routingOf } from "./routing.ts";

/** A TrafficRouting has no steps: its split is in force for as long as any release is a member. */
export function reconcileTrafficRouting(key: Key, environment: Environment): Actions {
  const object = environment.snapshot.get<TrafficRouting>({ ...TRAFFIC_ROUTING, ...key });
  if (!object) return { done: true };
  const deleting = isDeleting(object);
  const finalizer = edit(object, (draft) => setFinalizer(draft, TRAFFIC_ROUTING_FINALIZER, !deleting));
  if (!deleting && finalizer.length > 0) return { record: finalizer };

  const network = networkOf(object, environment);
  const split: Split = object.spec.strategy;
  // A split that is in force stays so, whatever its size.
  const inForce =
    object.status?.phase === "Progressing" && object.status.observedGeneration === object.metadata.generation;
  const [excess] = inForce ? [] : unreviewedExcesses(object);
  const wanted = hasMembers(object) && !deleting && !excess;
  const obstacle =
    excess ??
    (network.routers.length > 0
      ? networkObstacle(network, [split])
      : "spec.objectRef names no route: add one");
  const { writes, pending } = steerRoutes(network.routers, wanted ? split : undefined);
  if (deleting && !pending) return { writes: finalizer };

  const cause = pending && [pending, environment.refusal].filter(Boolean).join("; ");
  const [phase, message] = stateOf(object, { wanted, obstacle, cause });
  const status = { observedGeneration: object.metadata.generation, phase, message };
  // Members leave by the phase, so it must say that routes are changed before they are.
  return { record: editStatus(object, status), writes };
}

function stateOf(
  object: TrafficRouting,
  { wanted, obstacle, cause }: { wanted: boolean; obstacle?: string; cause?: string },
): [phase: string, message: string] {
  if (isDeleting(object)) return ["Terminating", `Restoring the routes: ${cause}`];
  if (wanted) return ["Progressing", obstacle ?? cause ?? "The routes follow spec.strategy"];
  if (cause) return ["Finalizing", `Restoring the routes: ${cause}`];
  return obstacle ? ["Initial", obstacle] : ["Healthy", "Waiting for a Rollout to start"];
}

function networkOf(object: TrafficRouting, { snapshot, settings, runScript }: Environment): NetworkScene {
  const [ref] = object.spec.objectRef;
  if (!ref) return { routers: [] };
  const context = {
    snapshot,
    namespace: object.metadata.namespace ?? "",
    stableService: ref.service,
    canaryService: ref.service,
    owners: [controllerReference(object)],
    scripts: { namespace: settings.namespace, run: runScript },
  };
  return {
    routers: routingOf(ref, false).routes.map((route) => routerFor(route, context)),
    services: { context, selection: { canaryLabels: {}, appendLabels: false } },
  };
}
