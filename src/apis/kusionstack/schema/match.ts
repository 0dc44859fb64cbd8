// Which workloads a Rollout, a step or a topology means.

import { CANARY_RESOURCE, CLUSTER_LABEL } from "../../../core/kusionstack-keys.ts";
import { isDeleting, type KubeObject, oldestFirst, sameKind } from "../../../core/objects.ts";
import { matchesSelector } from "../../../core/snapshot.ts";
import type { Match, WorkloadName } from "./parts.ts";
import type { KusionStackRollout } from "./rollout.ts";

/** A workload, and the member cluster that it is in, if not the hub. */
export interface Placed {
  workload: KubeObject;
  member?: string;
}

/** A workload in the hub can name its cluster with a label. */
export function workloadNameOf({ workload: { metadata }, member }: Placed): WorkloadName {
  return { cluster: member ?? metadata.labels?.[CLUSTER_LABEL], name: metadata.name };
}

/** Without a match, every workload matches. An empty cluster, on either side, matches any. */
export function matches(placed: Placed, match: Match | undefined): boolean {
  const { workload } = placed;
  const { labels } = workload.metadata;
  if (isDeleting(workload) || labels?.[CANARY_RESOURCE] !== undefined) return false;
  if (!match) return true;
  if (match.selector) return matchesSelector(labels, match.selector);
  const own = workloadNameOf(placed);
  return (match.names ?? []).some(
    ({ cluster, name }) => name === own.name && (!cluster || !own.cluster || cluster === own.cluster),
  );
}

/**
 * The Rollout that holds the workload's new revisions, even while it is disabled. If several match, the oldest does.
 */
export function binderOf(placed: Placed, rollouts: KusionStackRollout[]): KusionStackRollout | undefined {
  return rollouts.toSorted(oldestFirst).find((rollout) => {
    const { apiVersion = "", kind = "", match } = rollout.spec?.workloadRef ?? {};
    return !isDeleting(rollout) && sameKind({ apiVersion, kind }, placed.workload) && matches(placed, match);
  });
}
