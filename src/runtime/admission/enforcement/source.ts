import { CLUSTER_ROLLOUT_POLICY, NAMESPACE } from "../../../core/kinds.ts";
import type { KubeObject } from "../../../core/objects.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { candidatesFor, isSelected, type Selecting, selectsNamespace } from "../../../release/enforcement.ts";
import { TIMEOUT_SECONDS } from "../webhook.ts";
import type { Reader } from "../workloads/scale-up.ts";

/** Tells whether a ClusterRolloutPolicy selects a workload. */
export interface SelectionSource {
  /** From the cache, which may lag. False while that is not synced. */
  cached(workload: KubeObject): boolean;
  current(workload: KubeObject): Promise<boolean>;
}

export function selectionSource(client: Reader, cache: () => Snapshot | undefined): SelectionSource {
  return {
    cached(workload) {
      try {
        const snapshot = cache();
        return snapshot !== undefined && isSelected(workload, snapshot);
      } catch {
        // Its watch is failing, which the cache has logged.
        return false;
      }
    },
    async current(workload) {
      const options = { urgent: true, signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1000) };
      const { items } = await client.list<Selecting>(CLUSTER_ROLLOUT_POLICY, options);
      const candidates = candidatesFor(workload, items);
      if (candidates.length === 0) return false;
      const namespace = await client.get({ ...NAMESPACE, name: workload.metadata.namespace ?? "" }, options);
      return candidates.some((policy) => selectsNamespace(policy, () => namespace));
    },
  };
}
