// Which workloads a ClusterRolloutPolicy selects. Such a policy is enforced: it comes before the workload's label, and
// before any owner that names the workload. `runtime/admission/enforcement` says the same in CEL.

import { COPY_OF } from "../core/keys.ts";
import { CLUSTER_ROLLOUT_POLICY, DEPLOYMENT, NAMESPACE, type WithSpec } from "../core/kinds.ts";
import { CANARY_DEPLOYMENT } from "../core/kruise-keys.ts";
import { type KubeObject, nameOf, sameKind } from "../core/objects.ts";
import { Problem } from "../core/problem.ts";
import { type LabelSelector, matchesSelector, type Snapshot } from "../core/snapshot.ts";
import { hasPolicy } from "../workloads/holding/claim.ts";
import { PROFILES } from "../workloads/profiles/built-in.ts";

export type Selecting = WithSpec<{ namespaceSelector?: LabelSelector; selector?: LabelSelector }>;

/** The cluster has to be able to mend its network and its DNS while Sluice is down. */
export const NEVER_SELECTED = "kube-system";

/** A canary copy has one of these. */
export const COPY_LABELS = [CANARY_DEPLOYMENT, COPY_OF];

/** Sluice's own Deployment has all of these. */
export const CONTROLLER_LABELS = {
  "app.kubernetes.io/name": "sluice",
  "control-plane": "controller-manager",
};

export const SELECTABLE_KINDS = [{ ...DEPLOYMENT, resource: "deployments" }, ...PROFILES];

/** Whether the workload has a policy, by its label or by selection. `policyOf` says which. */
export function isUnderPolicy(workload: KubeObject, snapshot: Snapshot): boolean {
  return hasPolicy(workload) || isSelected(workload, snapshot);
}

export function isSelected(workload: KubeObject, snapshot: Snapshot): boolean {
  return selectingPolicies(workload, snapshot).length > 0;
}

export function selectingPolicies<P extends Selecting>(workload: KubeObject, snapshot: Snapshot): P[] {
  const candidates = candidatesFor(workload, snapshot.list<P>(CLUSTER_ROLLOUT_POLICY));
  const { namespace: name = "" } = workload.metadata;
  return candidates.filter((policy) => selectsNamespace(policy, () => snapshot.get({ ...NAMESPACE, name })));
}

/** Those that select the workload if they select its namespace. */
export function candidatesFor<P extends Selecting>(workload: KubeObject, policies: P[]): P[] {
  const { labels } = workload.metadata;
  const found = policies.filter(
    (each) => selectsAny(each) && matchesSelector(labels, each.spec.selector ?? {}),
  );
  return found.length > 0 && isSelectable(workload) ? found : [];
}

/** One with neither selector is only named by labels. */
export function selectsAny({ spec }: Selecting): boolean {
  return (spec.namespaceSelector ?? spec.selector) !== undefined;
}

/** The namespace is read only if the policy asks about it. */
export function selectsNamespace({ spec }: Selecting, namespace: () => KubeObject | undefined): boolean {
  const { namespaceSelector = {} } = spec;
  if (Object.keys(namespaceSelector).length === 0) return true;
  return matchesSelector(namespace()?.metadata.labels, namespaceSelector);
}

function isSelectable(workload: KubeObject): boolean {
  const { namespace, labels = {} } = workload.metadata;
  const isOurs =
    COPY_LABELS.some((key) => key in labels) || matchesSelector(labels, { matchLabels: CONTROLLER_LABELS });
  return !isOurs && namespace !== NEVER_SELECTED && SELECTABLE_KINDS.some((kind) => sameKind(kind, workload));
}

/** Why an owner such as a Rollout may not release the workload, if a policy selects it. */
export function outranking(workload: KubeObject, snapshot: Snapshot): Problem | undefined {
  const [policy] = selectingPolicies(workload, snapshot);
  return (
    policy && new Problem(`${nameOf(policy)} selects ${nameOf(workload)}, and nothing else may release it`)
  );
}
