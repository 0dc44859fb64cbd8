// An Ingress is steered in the way that its controller understands.

import { type Ingress, INGRESS } from "../../core/kinds.ts";
import { ORIGINAL_SPEC } from "../../core/kruise-keys.ts";
import { attempt, notFound, Problem } from "../../core/problem.ts";
import type { Abilities } from "../abilities.ts";
import { scriptEditor, scriptKey } from "../custom/scripted.ts";
import { inPlaceRouter } from "../in-place.ts";
import type { NamedRoute, RouterProvider, RouteContext, Router, Steering } from "../router.ts";
import { findScript, scriptLocation } from "../custom/scripts.ts";
import { reachesCanary } from "../splits.ts";
import { byClass, byScript } from "./annotate.ts";
import { AWS_ABILITIES } from "./aws/abilities.ts";
import { awsRouter, dropActions } from "./aws/router.ts";
import { classTypeOf, ForeignController, requireServed } from "./class-type.ts";
import { CLASSES } from "./classes.ts";
import { copyRouter, dropCopy, ourCopy } from "./copy.ts";
import { findIngresses } from "./find.ts";
import { NGINX } from "./matches.ts";

const AWS = "aws-alb";
const BUILT_IN = [...CLASSES.keys(), AWS];

export const INGRESSES: RouterProvider = {
  kinds: [INGRESS],
  abilities: [...[...CLASSES.values()].map(({ abilities }) => abilities), AWS_ABILITIES],
  resources: {
    copied: ["ingresses.networking.k8s.io"],
    observed: ["ingressclasses.networking.k8s.io", "targetgroupbindings.elbv2.k8s.aws"],
  },
  router: ingressRouter,
  find: findIngresses,
};

function ingressRouter(route: NamedRoute, context: RouteContext): Router {
  const { snapshot, namespace } = context;
  const { name, classType } = route;
  const find = (): Ingress | undefined => snapshot.get<Ingress>({ ...INGRESS, namespace, name });
  const aws = awsRouter(route, context);
  // In `customNetworkRefs`, a script for the kind edits the Ingress itself.
  const edited = inPlaceRouter(route, scriptEditor(context), context);
  const wasEdited = (): boolean =>
    route.type === "object" && find()?.metadata.annotations?.[ORIGINAL_SPEC] !== undefined;

  function stableIngress(): Ingress {
    const ingress = find();
    if (ingress) return ingress;
    throw notFound(`Ingress ${name}`, namespace);
  }

  /**
   * A `classType` that has a user's script overrides the IngressClass. `nginx` does not, since people copy it from
   * examples.
   */
  function currentType(): string {
    // An existing canary Ingress shows which class type the release began with.
    const inUse = ourCopy(name, context)?.metadata.annotations?.[`${NGINX}canary`] && "nginx";
    if (!classType) return classTypeOf(stableIngress(), snapshot, { inUse });
    const isOwn =
      !BUILT_IN.includes(classType) || (classType !== "nginx" && findScript(keyOf(classType), context));
    return isOwn || !find() ? classType : classTypeOf(stableIngress(), snapshot, { stated: classType });
  }

  function currentRouter(): Router {
    if (wasEdited() || (route.type === "object" && findScript(scriptKey(route), context))) return edited;
    const type = currentType();
    const script = findScript(keyOf(type), context);
    const builtIn = CLASSES.get(type);
    const original = { name, read: stableIngress };
    if (script) return copyRouter(original, byScript(script, context), context);
    if (builtIn) return copyRouter(original, byClass(builtIn, context), context);
    if (type === AWS) return aws;
    throw new Problem(
      `Ingress class type "${type}" is unknown: use one of ${BUILT_IN.join(", ")}, or put a script under ` +
        scriptLocation(keyOf(type), context),
    );
  }

  /** The class or a script may have changed since the split was made, so this undoes whatever it finds. */
  function handBack(router: Router | Problem): Steering {
    const writes = dropCopy(name, context);
    if (writes.length > 0) return { writes };
    if (wasEdited()) return edited.steer(undefined);
    return router === aws ? aws.steer(undefined) : { writes: dropActions(route, context) };
  }

  return {
    abilities(): Abilities | undefined {
      const router = attempt(currentRouter);
      return router instanceof Problem ? undefined : router.abilities();
    },

    canaryTargets: () => (attempt(currentRouter) === aws ? aws.canaryTargets?.() : undefined),

    check(splits): void {
      requireServed(stableIngress(), snapshot);
      currentRouter().check(splits);
    },

    steer(split): Steering {
      const router = attempt(currentRouter);
      if (!split || (router instanceof Problem && !reachesCanary(split))) return handBack(router);
      // A controller that reads no canary annotations would treat a canary Ingress as a second, full route, so any is
      // removed.
      const hasNoCopy = router === aws || router === edited || router instanceof ForeignController;
      if (router instanceof Problem && !hasNoCopy) throw router;
      const stale = hasNoCopy ? dropCopy(name, context) : dropActions(route, context);
      if (stale.length > 0) return { writes: stale };
      if (router instanceof Problem) throw router;
      return router.steer(split);
    },
  };
}

function keyOf(classType: string): string {
  return `lua.traffic.routing.ingress.${classType}`;
}
