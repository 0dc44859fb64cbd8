import { REVISION } from "../../../core/keys.ts";
import { type Deployment, DEPLOYMENT } from "../../../core/kinds.ts";
import { CANARY_DEPLOYMENT, CANARY_DEPLOYMENT_FINALIZER } from "../../../core/kruise-keys.ts";
import { derivedName, labelValue } from "../../../core/names.ts";
import { isDeleting, type KubeObject, mark, setFinalizer } from "../../../core/objects.ts";
import type { LabelSelector, Snapshot } from "../../../core/snapshot.ts";
import { edit, remove, type Write } from "../../../core/writes.ts";
import { claim } from "../../holding/claim.ts";
import type { DriverContext } from "../../driver.ts";
import { patchedSelector, patchedTemplate } from "./patch.ts";
import type { Target } from "../../target.ts";
import { POD_TEMPLATE_HASH } from "../../template.ts";
import { isUpdate } from "../wrappers/unchanged.ts";
import { groupOfSets, podSetsOf, replicasOf } from "../../deployment/replica-sets.ts";
import { originalStrategy, readBatchStrategy } from "../../deployment/strategy.ts";

/** The canary Deployments of the target, of whatever revision. */
export function copiesOf({ snapshot, namespace, target }: DriverContext): Deployment[] {
  return copiesNamed(target.name, namespace, snapshot);
}

export function copiesNamed(name: string, namespace: string | undefined, snapshot: Snapshot): Deployment[] {
  const selector = { matchLabels: { [CANARY_DEPLOYMENT]: labelValue(name) } };
  return snapshot.list<Deployment>({ ...DEPLOYMENT, namespace, selector });
}

/** A restore drops owner references. */
export function isOwnerlessCopy({ metadata: { labels, annotations, ownerReferences } }: KubeObject): boolean {
  return (
    labels?.[CANARY_DEPLOYMENT] !== undefined &&
    annotations?.[REVISION] !== undefined &&
    !ownerReferences?.length
  );
}

export function isDeletedCopy(workload: KubeObject): boolean {
  const { labels, annotations } = workload.metadata;
  return (
    labels?.[CANARY_DEPLOYMENT] !== undefined && annotations?.[REVISION] !== undefined && isDeleting(workload)
  );
}

/** No dropped request: the Service may have no ready pod but the copy's. */
export function isLastToServe(copy: Deployment, original: Deployment, snapshot: Snapshot): boolean {
  const serves = (deployment: Deployment): boolean => groupOfSets(podSetsOf(deployment, snapshot)).ready > 0;
  return replicasOf(original) > 0 && !isDeleting(original) && serves(copy) && !serves(original);
}

export function newCopy(deployment: Deployment, replicas: number, context: DriverContext): Deployment {
  const { namespace, target, owners, claimant } = context;
  const { paused: _paused, ...spec } = deployment.spec;
  const saved = readBatchStrategy(deployment);
  const copy: Deployment = {
    ...DEPLOYMENT,
    metadata: {
      namespace,
      name: derivedName(target.name, target.revision),
      labels: { [CANARY_DEPLOYMENT]: labelValue(target.name) },
      annotations: { [REVISION]: target.revision },
      ownerReferences: owners,
      finalizers: [CANARY_DEPLOYMENT_FINALIZER],
    },
    spec: {
      ...spec,
      replicas,
      strategy: saved ? originalStrategy(saved) : spec.strategy,
      selector: withoutStable(patchedSelector(spec.selector, target.templatePatch?.labels ?? {}), target),
      template: patchedTemplate(spec.template, target.templatePatch),
    },
  };
  if (!isUpdate(target) && target.stableRevision !== "") setApart(copy, target);
  claim(copy, claimant);
  return copy;
}

/** Should the stable ReplicaSet lose its owner, a copy that selected it would adopt it and scale it to 0. */
function withoutStable(selector: LabelSelector, target: Target): LabelSelector {
  if (!isUpdate(target) || !target.stableTemplate) return selector;
  const others = { key: POD_TEMPLATE_HASH, operator: "NotIn", values: [target.stableRevision] };
  return { ...selector, matchExpressions: [...(selector.matchExpressions ?? []), others] };
}

/** The same for a copy of the stable template, whose own ReplicaSet would have the same hash. */
function setApart({ spec }: Deployment, { revision }: Target): void {
  spec.selector.matchLabels = { ...spec.selector.matchLabels, [REVISION]: revision };
  mark(spec.template, "labels", { [REVISION]: revision });
}

export function scaleCopy(copy: Deployment, replicas: number): Write[] {
  return edit(copy, (draft) => {
    draft.spec.replicas = replicas;
  });
}

/** The next of the two writes that delete a copy. */
export function deleteCopy(copy: Deployment): Write[] {
  return isDeleting(copy)
    ? edit(copy, (draft) => setFinalizer(draft, CANARY_DEPLOYMENT_FINALIZER, false))
    : [remove(copy)];
}
