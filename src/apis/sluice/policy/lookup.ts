// Which policy a workload has.

import { POLICY } from "../../../core/keys.ts";
import { CLUSTER_ROLLOUT_POLICY, ROLLOUT_POLICY } from "../../../core/kinds.ts";
import { type KubeObject, nameOf } from "../../../core/objects.ts";
import { Problem } from "../../../core/problem.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { oncePerObject } from "../../../core/values.ts";
import type { Check } from "../../../guards/schema/check.ts";
import type { Guard } from "../../../guards/schema/guard.ts";
import { selectingPolicies } from "../../../release/enforcement.ts";
import type { Settings } from "../../../release/environment.ts";
import { lacksProvider, ownGuardOf } from "./guards.ts";
import type { Policy } from "./schema.ts";
import { policyErrors } from "./validation.ts";

/** It ships with Sluice. A policy of this name takes its place. */
export const DEFAULT_POLICY: Policy = {
  ...CLUSTER_ROLLOUT_POLICY,
  metadata: { name: "default" },
  spec: {
    steps: [
      { traffic: "10%", pause: "2m" },
      { traffic: "25%", pause: "3m" },
      { traffic: "50%", pause: "5m" },
    ],
  },
};

/** The default policy's, once there is a Prometheus. A worker has no requests, and a quiet service few. */
const AUTOMATIC_CHECK: Check = {
  name: "requests",
  compare: { preset: "auto" },
  decideWithin: "5m",
  onNoSeries: "Waive",
};

/** The policy's own guard as a release gets it. Throws a `Problem` if a check has no store to ask. */
export function guardInForce(policy: Policy, { prometheusAddress: address }: Settings): Guard {
  if (policy === DEFAULT_POLICY && address !== undefined)
    return ownGuardOf({ ...policy, spec: { ...policy.spec, guard: { checks: [AUTOMATIC_CHECK] } } }, address);
  const guard = ownGuardOf(policy, address);
  const check = guard.spec.checks?.find(lacksProvider);
  if (check)
    throw new Problem(
      `Check ${check.name} of ${nameOf(policy)} names no metric provider: give it one, or start Sluice with --prometheus-address`,
    );
  return guard;
}

const errorsIn = oncePerObject(policyErrors);

/**
 * The policy that selects the workload, or else the one that its label names. Throws a `Problem` if there is none, if
 * it is invalid, or if several select the workload.
 */
export function policyOf(workload: KubeObject, snapshot: Snapshot): Policy {
  const selecting = selectingPolicies<Policy>(workload, snapshot);
  if (selecting.length > 1) {
    const names = selecting.map(({ metadata }) => metadata.name).toSorted();
    throw new Problem(
      `The ClusterRolloutPolicies ${names.join(" and ")} each select ${nameOf(workload)}: narrow their selectors, so that only one does`,
    );
  }
  if (selecting[0]) return valid(selecting[0]);
  const { namespace = "", labels } = workload.metadata;
  const name = labels?.[POLICY];
  if (!name)
    throw new Problem(`The label ${POLICY} of ${nameOf(workload)} is empty: give it a policy's name`);
  return requirePolicy(name, namespace, snapshot);
}

/** A RolloutPolicy comes before a ClusterRolloutPolicy of the same name. */
export function requirePolicy(name: string, namespace: string, snapshot: Snapshot): Policy {
  const policy =
    snapshot.get<Policy>({ ...ROLLOUT_POLICY, namespace, name }) ??
    snapshot.get<Policy>({ ...CLUSTER_ROLLOUT_POLICY, name }) ??
    (name === DEFAULT_POLICY.metadata.name ? DEFAULT_POLICY : undefined);
  if (!policy)
    throw new Problem(
      `There is no RolloutPolicy ${name} in namespace ${namespace}, and no ClusterRolloutPolicy ${name}: create one, or correct the label ${POLICY}`,
    );
  return valid(policy);
}

function valid(policy: Policy): Policy {
  const [error] = errorsIn(policy);
  if (error) throw new Problem(`${nameOf(policy)} is invalid: ${error}`);
  return policy;
}
