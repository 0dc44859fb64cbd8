// The VirtualServices that lead to a Service.

import type { FoundRoute, RouteContext } from "../router.ts";
import { usersContent } from "../rules/editor.ts";
import { listVisible } from "../rules/tree.ts";
import { selectsWorkload } from "./destination-rules.ts";
import { ISTIO_VERSION, namesService, type VirtualService } from "./spec.ts";
import { leadsToWorkload, rulesOf, virtualServiceEditor } from "./virtual-service.ts";

/**
 * Istio has no grants, so one in any namespace may name the Service. A delegate is found by its own rules. One that
 * only delegates has nothing to change.
 */
export function findVirtualServices(given: RouteContext): FoundRoute[] {
  const context = { ...given, apiVersion: ISTIO_VERSION };
  const { namespace, stableService } = context;
  const destinationsIn = ({ spec = {}, metadata }: VirtualService): { subset?: string }[] =>
    rulesOf(spec)
      .flatMap(({ route = [] }) => route.flatMap(({ destination }) => destination ?? []))
      .filter(({ host }) => namesService(host, stableService, context, metadata.namespace));
  const naming = listVisible<VirtualService>(
    { apiVersion: ISTIO_VERSION, kind: "VirtualService" },
    context,
    (object) => destinationsIn(object).length > 0,
  );

  return naming.flatMap((object): FoundRoute[] => {
    if (object.metadata.namespace === namespace) {
      const { spec } = usersContent(object, virtualServiceEditor(context).join, context);
      return rulesOf(spec).some((rule) => leadsToWorkload(rule, context)) ? [{ object }] : [];
    }
    const fault = `Istio has no grant that would let a release change it: move its rules for the Service to a delegate in namespace ${namespace}`;
    return destinationsIn(object).some(({ subset }) => selectsWorkload(subset, context))
      ? [{ object, fault }]
      : [];
  });
}
