// The guards that a policy brings: its own, and those that it requires.

import { CLUSTER_ROLLOUT_GUARD, CLUSTER_ROLLOUT_POLICY, ROLLOUT_GUARD } from "../../../core/kinds.ts";
import { nameOf, type ObjectRef } from "../../../core/objects.ts";
import { Problem } from "../../../core/problem.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { covers } from "../../../guards/coverage/matching.ts";
import type { Guard } from "../../../guards/schema/guard.ts";
import type { PolicyRecord } from "../../../release/schema.ts";
import type { Policy } from "./schema.ts";

/** Every policy has one, with the deadline and the pods' health at least. It has the rights of a guard of its scope. */
export function ownGuardOf({ apiVersion, kind, metadata: { namespace, name }, spec }: Policy): Guard {
  const scope = namespace ? { selector: {} } : { namespaceSelector: {} };
  return { apiVersion, kind, metadata: { namespace, name }, spec: { ...spec.guard, ...scope } };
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
