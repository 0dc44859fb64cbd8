import { REVISION } from "../../api/keys.ts";
import { DEPLOYMENT, type Deployment } from "../../api/kinds.ts";
import { CANARY_DEPLOYMENT, CANARY_DEPLOYMENT_FINALIZER } from "../../api/kruise/keys.ts";
import { derivedName, labelValue } from "../../api/names.ts";
import { isDeleting, setFinalizer } from "../../api/objects.ts";
import { edit, remove, type Write } from "../../api/writes.ts";
import { claim } from "../claim.ts";
import type { DriverContext } from "../driver.ts";
import { patchedSelector, patchedTemplate } from "../patch.ts";

/** The canary Deployments of the target, of whatever revision. */
export function copiesOf({ snapshot, namespace, target }: DriverContext): Deployment[] {
  const selector = { matchLabels: { [CANARY_DEPLOYMENT]: labelValue(target.name) } };
  return snapshot.list<Deployment>({ ...DEPLOYMENT, namespace, selector });
}

export function newCopy(deployment: Deployment, replicas: number, context: DriverContext): Deployment {
  const { namespace, target, owners, claimant } = context;
  const { paused: _paused, ...spec } = deployment.spec;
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
      selector: patchedSelector(spec.selector, target.templatePatch?.labels ?? {}),
      template: patchedTemplate(spec.template, target.templatePatch),
    },
  };
  claim(copy, claimant);
  return copy;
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
