// The guards that a policy brings: its own, and those that it requires.

import { CLUSTER_ROLLOUT_GUARD, CLUSTER_ROLLOUT_POLICY, ROLLOUT_GUARD } from "../../../core/kinds.ts";
import { nameOf, type ObjectRef } from "../../../core/objects.ts";
import { Problem } from "../../../core/problem.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { covers } from "../../../guards/coverage/matching.ts";
import { providersOf } from "../../../guards/providers/list.ts";
import type { Check } from "../../../guards/schema/check.ts";
import type { Guard } from "../../../guards/schema/guard.ts";
import type { PolicyRecord } from "../../../release/schema.ts";
import type { Policy } from "./schema.ts";

/**
 * Every policy has one, with the deadline and the pods' health at least. It has the rights of a guard of its scope.
 * `address` is the operator's Prometheus. It is filled in as if the author had written it, and so lends them no right.
 */
export function ownGuardOf(
  { apiVersion, kind, metadata: { namespace, name }, spec }: Policy,
  address?: string,
): Guard {
  const scope = namespace ? { selector: {} } : { namespaceSelector: {} };
  const checks = spec.guard?.checks?.map((check) =>
    address !== undefined && lacksProvider(check) ? { ...check, prometheus: { address } } : check,
  );
  return {
    apiVersion,
    kind,
    metadata: { namespace, name },
    spec: { ...spec.guard, ...(checks && { checks }), ...scope },
  };
}

export function lacksProvider(check: Check): boolean {
  return (check.compare ?? check.query) !== undefined && providersOf(check).length === 0;
}

/**
 * Throws a `Problem` if one is missing. A cluster policy means only ClusterRolloutGuards, or a team could stand in for
 * one with an empty guard of the same name.
 */
export function requiredGuardsOf(policy: PolicyRecord, workload: ObjectRef, snapshot: Snapshot): Guard[] {
  const { namespace } = workload;
  const isOperators = policy.kind === CLUSTER_ROLLOUT_POLICY.kind;
  return (policy.requiredGuards ?? []).map((name) => {
    const own = isOperators ? undefined : snapshot.get<Guard>({ ...ROLLOUT_GUARD, namespace, name });
    if (own) return own;
    // A tenant must not borrow the hooks and logins of a guard that was not meant for them.
    const shared = snapshot.get<Guard>({ ...CLUSTER_ROLLOUT_GUARD, name });
    if (shared && covers(shared, workload, snapshot)) return shared;
    const lack = shared
      ? `${nameOf(shared)} does not cover ${workload.kind} ${workload.name}`
      : isOperators
        ? `there is no ClusterRolloutGuard ${name}`
        : `there is no RolloutGuard ${name} in namespace ${namespace}, and no ClusterRolloutGuard ${name}`;
    throw new Problem(`${policy.kind} ${policy.name} requires guard ${name}, and ${lack}`);
  });
}
