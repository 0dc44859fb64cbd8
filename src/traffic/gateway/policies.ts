// A BackendTLSPolicy names its Service. Without a copy, a gateway would speak plain text to the canary.

import type { WithSpec } from "../../core/kinds.ts";
import { derivedName } from "../../core/names.ts";
import { type Kind, oldestFirst } from "../../core/objects.ts";
import { attempt } from "../../core/problem.ts";
import { isCompanion } from "../companions.ts";
import type { CompanionCopy, Companions, RouteContext } from "../router.ts";

interface PolicyTarget {
  group: string;
  kind: string;
  name: string;
  /** A port's name. */
  sectionName?: string;
}

type Policy = WithSpec<{ targetRefs?: PolicyTarget[] }>;

const BACKEND_TLS_POLICY: Kind = { apiVersion: "gateway.networking.k8s.io/v1", kind: "BackendTLSPolicy" };
/** Before Gateway API 1.4. */
const ALPHA_POLICY: Kind = { ...BACKEND_TLS_POLICY, apiVersion: "gateway.networking.k8s.io/v1alpha3" };

export function tlsPolicyCopies(context: RouteContext): Companions {
  const list = (kind: Kind): Policy[] => context.snapshot.list({ ...kind, namespace: context.namespace });
  const hasAny = (kind: Kind): boolean => attempt(() => list(kind).length > 0) === true;
  const served = (): Kind => [BACKEND_TLS_POLICY, ALPHA_POLICY].find(hasAny) ?? BACKEND_TLS_POLICY;
  return {
    context,
    get kind() {
      return served();
    },
    copies: () => (context.canaryService === context.stableService ? [] : copiesOf(list(served()), context)),
  };
}

/**
 * If several policies have the same target, the oldest wins. A user's own policy for the canary would beat our copy,
 * so none is made.
 */
function copiesOf(all: Policy[], { stableService, canaryService }: RouteContext): CompanionCopy[] {
  const policies = all.filter((policy) => !isCompanion(policy)).sort(oldestFirst);
  const targetsOf = ({ spec }: Policy, service: string): PolicyTarget[] =>
    (spec.targetRefs ?? []).filter(
      ({ group, kind, name }) => !group && kind === "Service" && name === service,
    );
  const winner = (service: string, section: string | undefined): Policy | undefined =>
    policies.find((policy) => targetsOf(policy, service).some(({ sectionName }) => sectionName === section));

  return policies.flatMap((source) => {
    const targetRefs = targetsOf(source, stableService)
      .filter(
        ({ sectionName }) =>
          winner(stableService, sectionName) === source && !winner(canaryService, sectionName),
      )
      .map((target) => ({ ...target, name: canaryService }));
    // The name includes the Service, since releases of several Services may copy the same policy.
    const name = derivedName(`${source.metadata.name}-${stableService}`, "canary");
    return targetRefs.length > 0 ? { source, name, spec: { ...source.spec, targetRefs } } : [];
  });
}
