// The webhook for new workloads is skipped while we are down, since most workloads have nothing to do with us. But
// one that is deleted and created again in mid-release would then give its template to every pod.
// This policy finds such a workload in the Releases of its namespace, and refuses it unless the webhook has marked it
// as reviewed.

import type * as registration from "kubernetes-types/admissionregistration/v1.d.ts";
import { DETACH, REVIEWED, UNAPPROVED } from "../../../core/keys.ts";
import { DEPLOYMENT, RELEASE } from "../../../core/kinds.ts";
import { type KubeObject, mark, type ObjectRef, sameKind } from "../../../core/objects.ts";
import { ownName, type Shard } from "../../../core/shard.ts";
import type { Release } from "../../../release/schema.ts";
import { isDetached, labelWorkloadType } from "../../../workloads/holding/claim.ts";
import { BY_POLICY, LENT, unapprovedOf } from "../../../workloads/holding/note.ts";
import { PROFILES } from "../../../workloads/profiles/built-in.ts";
import { all, annotation, any, has, label, not, NOT_OUR_WRITE } from "../cel.ts";
import { inShard, REGISTRATION } from "../shards.ts";
import { updatesOf } from "../webhook.ts";
import { DEPLOYMENT_UPDATES, NOT_DETACHED } from "./webhooks.ts";

const IS_TARGET = all(
  "each.name == object.metadata.name",
  "each.kind == request.kind.kind",
  "each.apiVersion.startsWith(request.kind.group + '/')",
  not(any("has(each.cluster)", "has(each.transfer)", "has(each.scaleFrom)")),
);

const IS_UNAPPROVED = any("!has(params.status.progress.outcome)", "has(params.status.progress.rejection)");

const REFUSAL = JSON.stringify(
  " has a revision of this workload that was not approved, and Sluice did not answer to keep it out. " +
    `Start Sluice, or set the annotation ${DETACH} to give this template every pod`,
);

export function remadePolicyRefs(shard: Shard): [ObjectRef, ObjectRef] {
  const named = { apiVersion: REGISTRATION, name: ownName("sluice-remade", shard) };
  return [
    { ...named, kind: "ValidatingAdmissionPolicy" },
    { ...named, kind: "ValidatingAdmissionPolicyBinding" },
  ];
}

/** The policy and its binding. `namespace` is the controller's own. */
export function remadePolicy(shard: Shard, namespace: string): KubeObject[] {
  const [policy, binding] = remadePolicyRefs(shard);
  const rules = [DEPLOYMENT_UPDATES, ...PROFILES.map(updatesOf)];
  const isController = `request.namespace == '${namespace}' && object${label("control-plane")}.orValue('') == 'controller-manager'`;
  const spec: registration.ValidatingAdmissionPolicySpec = {
    // If the Releases cannot be read, creating unrelated workloads must still work.
    failurePolicy: "Ignore",
    paramKind: RELEASE,
    matchConstraints: inShard(shard, {
      resourceRules: rules.map((rule) => ({ ...rule, operations: ["CREATE"] })),
    }),
    matchConditions: [
      NOT_OUR_WRITE,
      NOT_DETACHED,
      { name: "not-the-controller", expression: not(isController) },
      { name: "not-reviewed", expression: not(any(...[UNAPPROVED, REVIEWED].map(annotation).map(has))) },
    ],
    validations: [
      {
        expression: not(all(IS_UNAPPROVED, `params.spec.targets.exists(each, ${IS_TARGET})`)),
        messageExpression: `'Release ' + params.metadata.name + ${REFUSAL}`,
        reason: "Forbidden",
      },
    ],
  };
  // A `paramRef` with no namespace makes the policy run once for each Release in the request's namespace.
  const paramRef = { selector: {}, parameterNotFoundAction: "Allow" };
  const bound = { policyName: policy.name, paramRef, validationActions: ["Deny"] };
  return [
    { apiVersion: REGISTRATION, kind: policy.kind, metadata: { name: policy.name }, spec },
    { apiVersion: REGISTRATION, kind: binding.kind, metadata: { name: binding.name }, spec: bound },
  ];
}

/**
 * Marks a workload as reviewed if any Release names it. The policy may see an older state of that Release than we do.
 */
export function withReceipt(workload: KubeObject, releases: Release[]): KubeObject {
  const naming = releases.filter(({ spec }) =>
    spec.targets.some((each) => each.name === workload.metadata.name && sameKind(each, workload)),
  );
  const isJudged = [DEPLOYMENT, ...PROFILES].some((kind) => sameKind(kind, workload));
  if (naming.length === 0 || !isJudged || unapprovedOf(workload) || isDetached(workload)) return workload;
  const object = structuredClone(workload);
  mark(object, "annotations", { [REVIEWED]: "true" });
  // The sweeper removes the annotation again, and it watches only labelled workloads.
  labelWorkloadType(object, naming.some(({ spec }) => spec.policy) ? BY_POLICY : LENT);
  return object;
}
