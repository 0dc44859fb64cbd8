// A CloneSet of one replica that loses its stable pod has only a new one left. Kruise then takes the update for
// complete, and makes no stable pod again. `reinstate` would relabel the new pod, and so take it out of the canary
// Service. But Kruise and the Service go by different labels, so the pod can be hidden from Kruise alone.

import type { Pod } from "../../../../core/kinds.ts";
import { mark } from "../../../../core/objects.ts";
import { edit, type Write } from "../../../../core/writes.ts";
import { countsAsUpdated, runs, TAKEN_BACK, type WorkloadPods } from "../../../owned-pods/pods.ts";
import { isLive } from "../../../pods/readiness.ts";
import { CLONE_SET } from "../../../profiles/built-in.ts";
import { readField } from "../../../profiles/profile.ts";
import { CONTROLLER_REVISION_HASH } from "../../../template.ts";

/** No writes unless there is one replica, and only a new pod. */
export function hideLastPod(owned: WorkloadPods): Write[] {
  const live = owned.pods.filter(isLive);
  if (owned.replicas > 1 || live.length > 1) return [];
  return live.filter((pod) => countsAsUpdated(owned, pod)).flatMap((pod) => relabel(pod, TAKEN_BACK));
}

export function hiddenPods(owned: WorkloadPods): Pod[] {
  return owned.pods.filter(
    (pod) => isLive(pod) && runs(owned, pod, owned.latest) && !countsAsUpdated(owned, pod),
  );
}

export function revealPods(owned: WorkloadPods): Write[] {
  const revision = readField<string>(owned.workload, CLONE_SET.revisions?.latest);
  return hiddenPods(owned).flatMap((pod) => relabel(pod, revision));
}

function relabel(pod: Pod, revision: string | undefined): Write[] {
  return edit(pod, (draft) => mark(draft, "labels", { [CONTROLLER_REVISION_HASH]: revision }));
}
