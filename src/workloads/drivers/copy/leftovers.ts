// Copies that no release looks after. A restore drops owner references, and may bring a copy after its release ended.

import { REVISION } from "../../../core/keys.ts";
import { CANARY_DEPLOYMENT } from "../../../core/kruise-keys.ts";
import { isDeleting, type KubeObject } from "../../../core/objects.ts";

export function isOwnerlessCopy(workload: KubeObject): boolean {
  return isOurCanaryDeployment(workload) && !workload.metadata.ownerReferences?.length;
}

export function isDeletedCopy(workload: KubeObject): boolean {
  return isOurCanaryDeployment(workload) && isDeleting(workload);
}

/** One that Kruise Rollouts made does not name its revision. */
function isOurCanaryDeployment({ metadata: { labels, annotations } }: KubeObject): boolean {
  return labels?.[CANARY_DEPLOYMENT] !== undefined && annotations?.[REVISION] !== undefined;
}
