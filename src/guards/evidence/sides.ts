// The pods, revisions and Services that a check's variables stand for.

import { inCluster } from "../../core/clusters.ts";
import { type Pod, POD } from "../../core/kinds.ts";
import type { LabelSelector } from "../../core/snapshot.ts";
import { isLive } from "../../workloads/pods/readiness.ts";
import { changesRevision } from "../../workloads/target.ts";
import type { SideNames, Sides } from "../checks/context.ts";
import type { GuardContext } from "../context.ts";

/** Of the release's target at `index` alone. */
export function sidesOf(context: GuardContext, index: number): Sides<SideNames> {
  const { release, situation, workloads } = context;
  const { routing, targets } = release.spec;
  const target = targets[index] ?? targets[0];
  const { revision, stableRevision } = target;
  const stable = stablePods(context, index);
  const { label, updatedPods = [] } = workloads[index] ?? {};
  const { pin, canaryService } = situation.progress;
  return {
    canary: {
      // A release that only takes pods away is judged on those that stay.
      pods: namesOf(updatedPods.length > 0 || changesRevision(target) ? updatedPods : stable),
      revision: label?.updated ?? revision,
      service:
        canaryService === "own" && situation.plan.traffic?.services ? routing?.canaryService : undefined,
    },
    stable: {
      pods: namesOf(stable),
      revision: label?.stable ?? stableRevision,
      service: pin.value && routing?.service,
    },
  };
}

function stablePods({ release, workloads, snapshot }: GuardContext, index: number): Pod[] {
  const { cluster, workload, label, stablePods: given } = workloads[index] ?? {};
  if (given) return given;
  if (!workload || !label) return [];
  const { selector } = workload.spec as { selector?: LabelSelector };
  const pods = inCluster(snapshot, cluster).list<Pod>({
    ...POD,
    namespace: release.metadata.namespace,
    selector,
  });
  return pods.filter((pod) => isLive(pod) && pod.metadata.labels?.[label.key] === label.stable);
}

function namesOf(pods: Pod[]): string[] {
  return pods.map(({ metadata }) => metadata.name).toSorted();
}
