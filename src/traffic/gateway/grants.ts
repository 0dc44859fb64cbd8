// A route may lead to a Service of another namespace only if a ReferenceGrant there allows it.

import { GRPC_ROUTE, HTTP_ROUTE } from "../../core/kinds.ts";
import { derivedName } from "../../core/names.ts";
import type { Kind, KubeObject } from "../../core/objects.ts";
import { listWhere } from "../../core/snapshot.ts";
import { isCompanion } from "../companions.ts";
import type { CompanionCopy, Companions, RouteContext } from "../router.ts";
import { GATEWAY_GROUP } from "./route.ts";

/** The routes of one kind in one namespace. */
interface Source {
  group: string;
  kind: string;
  namespace: string;
}

type Grant = KubeObject<{ from?: Source[]; to?: { group?: string; kind: string; name?: string }[] }>;

/** Every release of Gateway API since 0.6 serves this version. */
export const REFERENCE_GRANT: Kind = { apiVersion: `${GATEWAY_GROUP}/v1beta1`, kind: "ReferenceGrant" };

/** The other namespaces whose routes of this kind may lead to the stable Service. */
export function grantedNamespaces(kind: string, context: RouteContext): string[] {
  const sources = usersGrants(context).flatMap((grant) => sourcesOf(grant, context.stableService));
  const namespaces = sources.filter((source) => source.kind === kind).map(({ namespace }) => namespace);
  return [...new Set(namespaces)].filter((namespace) => namespace && namespace !== context.namespace);
}

/** A grant that names the stable Service gets a copy that names the canary Service. It lets in nobody else. */
export function grantCopies(context: RouteContext): Companions {
  const { stableService, canaryService } = context;
  const copyOf = (source: Grant): CompanionCopy[] => {
    const from = sourcesOf(source, stableService).filter(({ kind }) =>
      [HTTP_ROUTE.kind, GRPC_ROUTE.kind].includes(kind),
    );
    if (from.length === 0 || sourcesOf(source, canaryService).length > 0) return [];
    const to = [{ group: "", kind: "Service", name: canaryService }];
    // The name includes the Service, since releases of several Services may copy the same grant.
    return [
      { source, name: derivedName(`${source.metadata.name}-${stableService}`, "canary"), spec: { from, to } },
    ];
  };
  return { kind: REFERENCE_GRANT, context, copies: () => usersGrants(context).flatMap(copyOf) };
}

function usersGrants({ snapshot, namespace }: RouteContext): Grant[] {
  return listWhere<Grant>(snapshot, { ...REFERENCE_GRANT, namespace }, (grant) => !isCompanion(grant));
}

/** A grant that names no Service covers them all. */
function sourcesOf({ spec: { from = [], to = [] } = {} }: Grant, service: string): Source[] {
  const covers = to.some(
    ({ group, kind, name }) => !group && kind === "Service" && (name || service) === service,
  );
  return covers ? from.filter(({ group }) => group === GATEWAY_GROUP) : [];
}
