import { INGRESS } from "../../../core/kinds.ts";
import { type KubeObject, nameOf } from "../../../core/objects.ts";
import type { Write } from "../../../core/writes.ts";
import { contentOf, type Editor, inPlaceRouter } from "../../in-place.ts";
import {
  type NamedRoute,
  requireCanaryService,
  type RouteContext,
  type Router,
  type Steering,
} from "../../router.ts";
import { AWS_ABILITIES } from "./abilities.ts";
import { canaryPorts, withActions, withoutActions } from "./editor.ts";
import { awaitedTargets, lingeringTargets } from "./targets.ts";

/**
 * AWS's controller writes a rule before it fills the rule's target group, and an empty group answers 503. So the
 * canary has a weight of 0 until its pods are registered.
 */
export function awsRouter(route: NamedRoute, context: RouteContext): Router {
  const { snapshot, namespace } = context;
  const find = (): KubeObject | undefined => snapshot.get({ ...INGRESS, namespace, name: route.name });
  const router = inPlaceRouter(route, editorFor(context), context);
  return {
    abilities: () => AWS_ABILITIES,

    canaryTargets(): "cold" | "registered" | undefined {
      const ingress = find();
      if (!ingress) return undefined;
      const ports = canaryPorts(contentOf(ingress), context);
      return ports.length > 0 && !awaitedTargets(ingress, ports, context) ? "registered" : "cold";
    },

    check: (splits) => router.check([{ weight: 0 }, ...splits]),

    steer(split): Steering {
      const ingress = find();
      if (!ingress) return router.steer(split);
      if (!split) {
        const { writes } = router.steer(undefined);
        return writes.length > 0 ? { writes } : { writes, pending: lingeringTargets(ingress, context) };
      }
      const cold = awaitedTargets(
        ingress,
        canaryPorts(withActions(ingress, split, context), context),
        context,
      );
      return cold ? { ...router.steer({ weight: 0 }), pending: cold } : router.steer(split);
    },
  };
}

/** Takes our actions out of an Ingress that AWS's controller does not serve, as after a change of class. */
export function dropActions(route: NamedRoute, context: RouteContext): Write[] {
  return inPlaceRouter(route, editorFor(context), context).steer(undefined).writes;
}

function editorFor(context: RouteContext): Editor {
  return {
    restore: (ingress) => withoutActions(contentOf(ingress), context),
    split(ingress, split) {
      requireCanaryService(nameOf(ingress), context);
      return withActions(ingress, split, context);
    },
  };
}
