// The marks that bind a workload to a Rollout, and so make admission hold its updates.

import { WORKLOAD_TYPE } from "../../api/kruise/keys.ts";
import { BOUND_BY, BOUND_KIND } from "../../api/kusionstack/keys.ts";
import { type KubeObject, mark } from "../../api/objects.ts";
import { unclaim } from "../../workloads/claim.ts";
import { workloadTypeOf } from "../../workloads/drivers.ts";

export function bind(draft: KubeObject, rolloutName: string): void {
  mark(draft, "labels", {
    [WORKLOAD_TYPE]: draft.metadata.labels?.[WORKLOAD_TYPE] ?? workloadTypeOf(draft),
    [BOUND_KIND]: draft.kind.toLowerCase(),
  });
  mark(draft, "annotations", { [BOUND_BY]: rolloutName });
}

/** An update that waits stays behind its pause or partition. */
export function unbind(draft: KubeObject): void {
  unclaim(draft);
  mark(draft, "labels", { [BOUND_KIND]: undefined, [WORKLOAD_TYPE]: undefined });
  mark(draft, "annotations", { [BOUND_BY]: undefined });
}

export function boundBy({ metadata }: KubeObject): string | undefined {
  return metadata.annotations?.[BOUND_BY];
}
