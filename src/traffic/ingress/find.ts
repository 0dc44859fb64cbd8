// The Ingresses that lead to a Service.

import type { IngressSpec } from "kubernetes-types/networking/v1.d.ts";
import { MADE_FOR } from "../../core/keys.ts";
import { type Ingress, INGRESS } from "../../core/kinds.ts";
import { attempt, readable } from "../../core/problem.ts";
import { listWhere } from "../../core/snapshot.ts";
import { contentOf } from "../in-place.ts";
import type { FoundRoute, RouteContext } from "../router.ts";
import { forwardOf } from "./aws/annotations.ts";
import { withoutActions } from "./aws/editor.ts";
import { feedsStable } from "./aws/forward.ts";
import { isMadeFor } from "./aws/names.ts";
import { classNames, classTypeOf, UnknownController } from "./class-type.ts";
import { isCanary } from "./obstacles.ts";
import { backendsOf } from "./paths.ts";

/** A canary Ingress, whether ours or the user's, is a part of another Ingress and no route of its own. */
export function findIngresses(context: RouteContext): FoundRoute[] {
  const { snapshot, namespace } = context;
  const isRoute = (ingress: Ingress): boolean =>
    leadsToService(ingress, context) && !isCanary(ingress) && !ingress.metadata.annotations?.[MADE_FOR];
  return listWhere(snapshot, { ...INGRESS, namespace }, isRoute).map((object) => ({
    object,
    fault: unknownClass(object, context),
  }));
}

/** Whether a path, the default backend or an AWS action of the Ingress leads to the stable Service. */
export function leadsToService(ingress: Ingress, context: RouteContext): boolean {
  const content = contentOf<IngressSpec>(ingress);
  const isSplit = backendsOf(content.spec).some(({ name }) => isMadeFor(name, context.stableService));
  const { spec, annotations } = isSplit ? withoutActions(content, context) : content;
  return backendsOf(spec).some((backend) => {
    const forward = readable(() => forwardOf(backend, annotations));
    return forward !== undefined && feedsStable(forward, context);
  });
}

/** The router's own message would point to `classType`, which only a Rollout has. */
function unknownClass(ingress: Ingress, { snapshot }: RouteContext): string | undefined {
  if (!(attempt(() => classTypeOf(ingress, snapshot)) instanceof UnknownController)) return undefined;
  const [name] = classNames(ingress);
  return name
    ? `no IngressClass ${name} says which controller serves it: create that IngressClass`
    : "it names no class, so its controller is not known: set its spec.ingressClassName";
}
