// Copies that no release looks after. A restore drops owner references, and may bring a copy after its release ended.

import { REVISION } from "../../../core/keys.ts";
import { CANARY_DEPLOYMENT } from "../../../core/kruise-keys.ts";
import { isDeleting, type KubeObject, refOf } from "../../../core/objects.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { isOwnerless } from "../../pods/ownerless.ts";
import { listCopies } from "./copies.ts";

export function hasOwnerlessCopy(workload: KubeObject, snapshot: Snapshot): boolean {
  return listCopies(refOf(workload), snapshot).some(isOwnerless);
}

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
