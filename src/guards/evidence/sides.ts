// The pods, revisions and Services that a check's variables stand for.

import { inCluster } from "../../core/clusters.ts";
import { type Pod, POD } from "../../core/kinds.ts";
import type { LabelSelector } from "../../core/snapshot.ts";
import type { Progress } from "../../engine/progress.ts";
import { shareOfAll } from "../../engine/situation.ts";
import { judgedService } from "../../traffic/routing.ts";
import { isLive, readySince } from "../../workloads/pods/readiness.ts";
import { changesRevision } from "../../workloads/target.ts";
import type { CheckContext, SideNames } from "../checks/context.ts";
import type { GuardContext } from "../context.ts";
import type { Past } from "./past.ts";

interface Narrowing {
  /** Stable is named as it was then. */
  past?: Past;
  /** New pods that were not ready by this time are left out. */
  readyBy?: number;
}

/** Of the release's target at `index` alone. */
export function sidesOf(
  context: GuardContext,
  index: number,
  { past, readyBy }: Narrowing = {},
): Pick<CheckContext, "canary" | "stable" | "past"> {
  const { release, situation, workloads } = context;
  const { targets } = release.spec;
  const routing = judgedService(release.spec.routing);
  const target = targets[index] ?? targets[0];
  const { cluster, label, updatedPods = [] } = workloads[index] ?? {};
  const { pin, canaryService } = situation.progress;
  const stablePods = stablePodsOf(context, index);
  // A release that only takes pods away is judged on those that stay.
  const newPods = updatedPods.length > 0 || changesRevision(target) ? updatedPods : stablePods;
  const isWarm = (pod: Pod): boolean => readyBy === undefined || (readySince(pod) ?? Infinity) <= readyBy;
  const hasService = canaryService === "own" && situation.plan.traffic?.services;
  const canary: SideNames = {
    pods: namesOf(newPods.filter(isWarm)),
    cluster,
    revision: label?.updated ?? target.revision,
    service: hasService ? routing?.canaryService : undefined,
  };
  const revision = label?.stable ?? target.stableRevision;
  if (!past)
    return {
      canary,
      stable: { pods: namesOf(stablePods), revision, service: pin.value && routing?.service },
    };

  return {
    canary: isUnsplit(situation.progress)
      ? { ...canary, service: routing?.service, isUnsplit: true }
      : canary,
    stable: { pods: past.pods, revision, service: past.service },
    past: { from: past.from, to: past.to },
  };
}

/** With no pin, the user's own Service leads to the new pods too. It is the one to read, unless the routes give it less. */
function isUnsplit({ pin, routes }: Progress): boolean {
  return !pin.value && shareOfAll(routes.value) <= 50;
}

export function stablePodsOf({ release, workloads, snapshot }: GuardContext, index: number): Pod[] {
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
