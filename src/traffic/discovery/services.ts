// The Services that select a workload's pods, and whether each can be pinned.

import { DETACH } from "../../core/keys.ts";
import { type Service, SERVICE } from "../../core/kinds.ts";
import { derivedName } from "../../core/names.ts";
import { controllerOf } from "../../core/objects.ts";
import { listWhere } from "../../core/snapshot.ts";
import { isDetached } from "../../workloads/holding/claim.ts";
import { canaryServiceName } from "../routing.ts";
import { isHeadless, isMade, serviceNamed } from "../services/others.ts";
import { isForNewPorts, leadsToAny, NO_SELECTION } from "../services/reach.ts";
import { cutOff } from "../services/selectors.ts";
import type { Search } from "./search.ts";

/** By name, but the one that has the workload's name comes first. */
export function servicesOf({ workload, scope: { snapshot, namespace } }: Search): Service[] {
  // Kubernetes ignores the selector of an ExternalName Service.
  const isWorkloads = (service: Service): boolean =>
    service.spec.type !== "ExternalName" && !isMade(service) && leadsToAny(service, [workload]);
  const rankOf = ({ metadata: { name } }: Service): string => (name === workload.name ? "" : name);
  return listWhere(snapshot, { ...SERVICE, namespace }, isWorkloads).sort((a, b) =>
    rankOf(a) < rankOf(b) ? -1 : 1,
  );
}

/** No route to such a Service is looked for. */
export function isLeftAlone(service: Service, { workload }: Search): boolean {
  return isDetached(service) || isForNewPorts(service, workload);
}

/** The usual name may be taken by a Service of the user's, such as one that is left from Argo Rollouts. */
export function canaryNameFor(service: string, { scope }: Search): string {
  const usual = canaryServiceName(service);
  const namesake = serviceNamed({ context: scope }, usual);
  return namesake && !isMade(namesake) ? derivedName(service, "sluice-canary") : usual;
}

/** Why a Service that routes lead to cannot be narrowed to the stable pods, and the ways out. */
export function pinFault(service: Service, { workload, scope }: Search): string | undefined {
  const { name } = service.metadata;
  const controller = controllerOf(service);
  const cause = isHeadless(service)
    ? `Service ${name} is headless, so a pin would take their DNS names from the new pods: lead its routes to a Service that has a cluster IP`
    : controller
      ? `${controller.kind} ${controller.name} controls Service ${name}, and would undo a pin: lead its routes to a Service of your own`
      : cutOff(service, { context: scope, selection: { ...NO_SELECTION, workloads: [workload] } });
  return (
    cause && `${cause}. Or annotate the Service with ${DETACH}, and its requests follow the count of pods`
  );
}
