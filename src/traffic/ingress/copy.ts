import type { IngressBackend, IngressSpec } from "kubernetes-types/networking/v1.d.ts";
import type { Ingress } from "../../api/kinds.ts";
import { Problem } from "../../api/problem.ts";
import type { RouteContext } from "../router.ts";

/** The parts of an Ingress that lead to the stable Service, led to the canary Service. */
export function canarySpec(stable: Ingress, { stableService, canaryService }: RouteContext): IngressSpec {
  const redirect = (backend: IngressBackend | undefined): IngressBackend[] =>
    backend?.service?.name === stableService
      ? [{ service: { ...backend.service, name: canaryService } }]
      : [];
  const { defaultBackend: stableDefault, rules: stableRules = [], ...rest } = stable.spec;
  const [defaultBackend] = redirect(stableDefault);
  const rules = stableRules.flatMap((rule) => {
    const paths = (rule.http?.paths ?? []).flatMap((path) =>
      redirect(path.backend).map((backend) => ({ ...path, backend })),
    );
    if (paths.length > 0) return [{ ...rule, http: { paths } }];
    // A host without paths is served by the default backend.
    return defaultBackend && !rule.http ? [rule] : [];
  });
  if (!defaultBackend && rules.length === 0) {
    throw new Problem(
      `Ingress ${stable.metadata.name} has no backend that is Service ${stableService}: name the Service ` +
        "that the Ingress leads to",
    );
  }
  return { ...rest, ...(defaultBackend && { defaultBackend }), ...(rules.length > 0 && { rules }) };
}
