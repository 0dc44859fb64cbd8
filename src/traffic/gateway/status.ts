import { type KubeObject, nameOf } from "../../core/objects.ts";
import type { ParentRef, RouteSpec } from "./route.ts";

/** Its `controllerName`. */
export const TRAEFIK = "traefik.io/gateway-controller";

interface ParentCondition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
  observedGeneration?: number;
}

interface RouteStatus {
  parents?: { parentRef: ParentRef; controllerName?: string; conditions?: ParentCondition[] }[];
}

/** The conditions that were already false before our first write. A release does not wait for those to turn true. */
interface Baseline {
  failing: string[];
}

export function baselineOf(route: KubeObject): Baseline {
  const failing = parentConditions(route).filter(({ status }) => status === "False");
  return { failing: failing.map(({ id }) => id) };
}

/**
 * Set while a gateway reports an older generation of the route. There is no time limit, since a gateway whose
 * controller is down keeps its old routing. A gateway that has never reported on the route is not waited for.
 */
export function lagReason(route: KubeObject): string | undefined {
  const all = parentConditions(route);
  const isBehind = ({ observedGeneration }: ParentCondition): boolean =>
    observedGeneration !== undefined && observedGeneration < (route.metadata.generation ?? 0);
  // A gateway controller that was replaced leaves its stale entry beside its successor's, so one current entry is
  // enough.
  const late = all.find(({ id }) => all.filter((other) => other.id === id).every(isBehind));
  return (
    late &&
    `Gateway ${late.gateway} has yet to take up the change to ${nameOf(route)}; if it is gone for good, ` +
      "take it out of parentRefs"
  );
}

/** Why a gateway does not route as written, if one says so. Its message may quote any rule, so a foreign route's is kept back. */
export function refusalReason(route: KubeObject, baseline: Baseline, isForeign = false): string | undefined {
  const { generation } = route.metadata;
  const refusal = parentConditions(route).find(
    ({ id, status, observedGeneration = generation }) =>
      status === "False" && observedGeneration === generation && !baseline.failing.includes(id),
  );
  if (!refusal) return undefined;
  const { gateway, type, message, reason } = refusal;
  return `Gateway ${gateway} reports ${type}=False for ${nameOf(route)}: ${(!isForeign && message) || reason}`;
}

export function controllersOf(route: KubeObject): (string | undefined)[] {
  return ((route.status as RouteStatus | undefined)?.parents ?? []).map(
    ({ controllerName }) => controllerName,
  );
}

function parentConditions(route: KubeObject): (ParentCondition & { id: string; gateway: string })[] {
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
