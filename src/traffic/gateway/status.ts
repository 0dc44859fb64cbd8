import { type KubeObject, nameOf } from "../../api/objects.ts";
import type { ParentRef, RouteSpec } from "./route.ts";

/** Its `controllerName`. */
export const TRAEFIK = "traefik.io/gateway-controller";

interface Condition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
  observedGeneration?: number;
}

interface RouteStatus {
  parents?: { parentRef: ParentRef; controllerName?: string; conditions?: Condition[] }[];
}

/** How the route stood with its gateways before our first write. What was wrong then is not waited for. */
export interface Baseline {
  generation: number;
  failing: string[];
}

export function baselineOf(route: KubeObject): Baseline {
  const failing = verdicts(route).filter(({ status }) => status === "False");
  return { generation: route.metadata.generation ?? 0, failing: failing.map(({ id }) => id) };
}

/** Why a gateway is not yet routing as written, if one says so. */
export function pendingReason(route: KubeObject, baseline: Baseline): string | undefined {
  for (const { id, gateway, type, status, reason, message, observedGeneration } of verdicts(route)) {
    // A gateway that was already behind may be gone for good, and has left its entry.
    if (observedGeneration !== undefined && observedGeneration < baseline.generation) continue;
    if (observedGeneration !== undefined && observedGeneration < (route.metadata.generation ?? 0)) {
      return `Gateway ${gateway} has yet to take up the change to ${nameOf(route)}`;
    }
    if (status === "False" && !baseline.failing.includes(id)) {
      return `Gateway ${gateway} reports ${type}=False for ${nameOf(route)}: ${message || reason}`;
    }
  }
  return undefined;
}

export function controllersOf(route: KubeObject): (string | undefined)[] {
  return ((route.status as RouteStatus | undefined)?.parents ?? []).map(
    ({ controllerName }) => controllerName,
  );
}

function verdicts(route: KubeObject): (Condition & { id: string; gateway: string })[] {
  const { spec, status, metadata } = route as KubeObject<RouteSpec, RouteStatus>;
  const idOf = ({ namespace = metadata.namespace, name, sectionName = "" }: ParentRef): string =>
    `${namespace}/${name}/${sectionName}`;
  const attached = (spec?.parentRefs ?? []).map(idOf);
  return (status?.parents ?? [])
    .filter(({ parentRef }) => attached.includes(idOf(parentRef)))
    .flatMap(({ parentRef, conditions = [] }) =>
      conditions
        .filter(({ type }) => type === "Accepted" || type === "ResolvedRefs")
        .map((condition) => ({
          ...condition,
          id: `${idOf(parentRef)}/${condition.type}`,
          gateway: parentRef.name,
        })),
    );
}
