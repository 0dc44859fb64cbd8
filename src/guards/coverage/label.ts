// The label that tells admission policies which workloads a guard covers, since they cannot ask the controller.

import { CLUSTER_ROLLOUT_GUARD, ROLLOUT_GUARD } from "../../core/kinds.ts";
import { isDeleting, type KubeObject, mark, refOf } from "../../core/objects.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { Guard } from "../schema/guard.ts";
import { covers } from "./matching.ts";

/** Label on a workload: a guard covers the Rollout that holds its updates, so detaching it is an override. */
export const GUARDED = "sluice.dev/guarded";

export function isGuarded({ metadata }: KubeObject): boolean {
  return metadata.labels?.[GUARDED] !== undefined;
}

type Holder = KubeObject & { spec: { disabled?: boolean } };

/** For the workloads of a Rollout, of either API. */
export function labelGuarded(draft: KubeObject, rollout: Holder, snapshot: Snapshot): void {
  const isGuarded = !isDeleting(rollout) && !rollout.spec.disabled && hasGuard(rollout, snapshot);
  mark(draft, "labels", { [GUARDED]: isGuarded ? "true" : undefined });
}

function hasGuard(rollout: KubeObject, snapshot: Snapshot): boolean {
  const { namespace } = rollout.metadata;
  return [
    ...snapshot.list<Guard>(CLUSTER_ROLLOUT_GUARD),
    ...snapshot.list<Guard>({ ...ROLLOUT_GUARD, namespace }),
  ].some((guard) => covers(guard, refOf(rollout), snapshot));
}
