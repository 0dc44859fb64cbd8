import type {
  HTTPIngressPath,
  IngressServiceBackend,
  IngressSpec,
} from "kubernetes-types/networking/v1.d.ts";
import type { Ingress } from "../../core/kinds.ts";
import { type KubeObject, nameOf } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import type { RouteContext } from "../router.ts";

/** A path of an Ingress, with the host of its rule. */
export type HostPath = HTTPIngressPath & { host?: string };

export function pathsOf({ spec }: Ingress): HostPath[] {
  return (spec.rules ?? []).flatMap(({ host, http }) =>
    (http?.paths ?? []).map((path) => ({ ...path, host })),
  );
}

export function backendsOf({ defaultBackend, rules = [] }: IngressSpec): IngressServiceBackend[] {
  const backends = rules.flatMap(({ http }) => http?.paths ?? []).map(({ backend }) => backend);
  return [defaultBackend, ...backends].flatMap((backend) => backend?.service ?? []);
}

export function placeOf({ host = "", path = "" }: HostPath): string {
  return host + path || "/";
}

export function noBackend(ingress: KubeObject, { stableService }: RouteContext): Problem {
  return new Problem(
    `${nameOf(ingress)} has no path that leads to Service ${stableService}: name the Service that it leads to`,
  );
}
