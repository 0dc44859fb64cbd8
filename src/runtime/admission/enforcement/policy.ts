// The admission policies that keep a team under a ClusterRolloutPolicy that selects its workloads. The API server runs
// them once for each ClusterRolloutPolicy, so they hold from the moment that one is stored, and while we are down.

import type * as registration from "kubernetes-types/admissionregistration/v1.d.ts";
import { CLUSTER_ROLLOUT_POLICY } from "../../../core/kinds.ts";
import { type KubeObject, type ObjectRef, refOf } from "../../../core/objects.ts";
import { ownName, type Shard } from "../../../core/shard.ts";
import { SELECTABLE_KINDS } from "../../../release/enforcement.ts";
import { all, any, changed, field, mayOverrideIn, not } from "../cel.ts";
import { notBy } from "../releases.ts";
import { inNamespaces, REGISTRATION } from "../shards.ts";
import { updatesOf } from "../webhook.ts";
import { matches, SELECTS_ANY } from "./selectors.ts";
import {
  NEEDS_ANSWER,
  type Restriction,
  WORKLOAD_RESTRICTIONS,
  WORKLOAD_VARIABLES,
  workloadConditions,
} from "./workloads.ts";

type Spec = registration.ValidatingAdmissionPolicySpec;

/** `user` is the one that the controller runs as, and `namespace` its own. */
export function enforcementPolicies(shard: Shard, namespace: string, user: string): KubeObject[] {
  const selects = { name: "selects", expression: SELECTS_ANY };
  const workloads: Spec = {
    // It covers every class, or a class with no controller would be a way out.
    matchConstraints: inNamespaces(shard, {
      resourceRules: SELECTABLE_KINDS.map((kind) => ({
        ...updatesOf(kind),
        operations: ["CREATE", "UPDATE"],
      })),
    }),
    matchConditions: [selects, notBy(user), ...workloadConditions(namespace)],
    variables: WORKLOAD_VARIABLES,
    validations: [
      NEEDS_ANSWER,
      ...WORKLOAD_RESTRICTIONS.map((each) => validation(each, "workload", "request.namespace")),
    ],
  };
  const leaves = all(matches("namespaceSelector", "oldObject"), not(matches("namespaceSelector", "object")));
  const namespaces: Spec = {
    matchConstraints: {
      resourceRules: ["namespaces", "namespaces/status", "namespaces/finalize"].map((resource) =>
        updatesOf({ apiVersion: "v1", kind: "Namespace", resource }),
      ),
    },
    matchConditions: [selects, { name: "relabels", expression: changed(field("metadata", "labels")) }],
    validations: [
      validation(
        { when: leaves, what: "changing its labels so that it is not selected" },
        "namespace",
        "object.metadata.name",
      ),
    ],
  };
  return [
    ...forEachPolicy(ownName("sluice-selected-workloads", shard), workloads),
    ...forEachPolicy(ownName("sluice-selected-namespaces", shard), namespaces),
  ];
}

export function enforcementPolicyRefs(shard: Shard): ObjectRef[] {
  return enforcementPolicies(shard, "", "").map(refOf);
}

function validation(
  { when, what, advice }: Restriction,
  subject: string,
  namespace: string,
): registration.Validation {
  const rest = ` covers this ${subject}, so ${what} needs the verb override on releases.sluice.dev`;
  return {
    expression: any(not(when), mayOverrideIn(namespace)),
    messageExpression: `'ClusterRolloutPolicy ' + params.metadata.name + ${JSON.stringify(advice ? `${rest}. ${advice}` : rest)}`,
    reason: "Forbidden",
  };
}

function forEachPolicy(name: string, spec: Spec): KubeObject[] {
  const paramRef = { selector: {}, parameterNotFoundAction: "Allow" };
  return [
    {
      apiVersion: REGISTRATION,
      kind: "ValidatingAdmissionPolicy",
      metadata: { name },
      // If the policies cannot be read, as when their CRD is gone, unrelated workloads must still work.
      spec: { ...spec, failurePolicy: "Ignore", paramKind: CLUSTER_ROLLOUT_POLICY },
    },
    {
      apiVersion: REGISTRATION,
      kind: "ValidatingAdmissionPolicyBinding",
      metadata: { name },
      spec: { policyName: name, paramRef, validationActions: ["Deny"] },
    },
  ];
}
