import { CLUSTER_ROLLOUT_POLICY, ROLLOUT_POLICY } from "../../../core/kinds.ts";
import type { ObjectRef } from "../../../core/objects.ts";
import { type ApiKind, type Reconciler, workItem, type WorkItem } from "../../kind.ts";
import { reconcileUnderPolicy, type WorkloadKey } from "./adapter.ts";
import { clusterPolicyCrd, policyCrd } from "./schema.ts";

/** A guard's checks and hooks call out, and its schedule waits. */
const unrehearsed = ["spec.guard", "spec.requiredGuards"];

/** They have no passes of their own: those of their workloads read them. */
export const POLICY_KINDS: ApiKind[] = [
  { ...ROLLOUT_POLICY, plural: "rolloutpolicies", crd: policyCrd, watch: "namespace", unrehearsed },
  {
    ...CLUSTER_ROLLOUT_POLICY,
    plural: "clusterrolloutpolicies",
    crd: clusterPolicyCrd,
    watch: "cluster",
    unrehearsed,
  },
];

export const UNDER_POLICY: Reconciler<WorkloadKey> = {
  name: "policy",
  reconcile: reconcileUnderPolicy,
  ignoresOtherClasses: true,
};

/** The pass of one workload. The fields of its key have to be in the same order, whoever asks. */
export function workUnderPolicy({ apiVersion, kind, namespace = "", name }: ObjectRef): WorkItem {
  return workItem(UNDER_POLICY, { apiVersion, kind, namespace, name });
}
