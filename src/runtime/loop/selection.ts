// A policy that comes to select a workload, or stops, changes nothing on it. So no watch of workloads tells of that.

import type { WorkItem } from "../../apis/kind.ts";
import { workUnderPolicy } from "../../apis/sluice/policy/kinds.ts";
import { CLUSTER_ROLLOUT_POLICY, NAMESPACE, RELEASE } from "../../core/kinds.ts";
import { type Kind, type KubeObject, refOf } from "../../core/objects.ts";
import { sameJson } from "../../core/values.ts";
import { type Selecting, selectsAny } from "../../release/enforcement.ts";
import type { Release } from "../../release/schema.ts";
import { isHeld } from "../../workloads/holding/claim.ts";
import type { ObjectCache } from "../kube/cache/cache.ts";

/** Starts the passes that a change of selectors, or of a namespace's labels, may concern. Returns how to stop. */
export function followSelection(
  cache: Pick<ObjectCache, "watch" | "snapshot">,
  workloadKinds: Kind[],
  start: (item: WorkItem) => void,
): (() => void)[] {
  const lookAgain = (only?: string): void => {
    const concerns = ({ metadata }: KubeObject): boolean => only === undefined || metadata.namespace === only;
    // An update that was held for a Rollout may now be the policy's. A new watch first reports all that it has.
    for (const kind of workloadKinds) {
      const stop = cache.watch(kind, (workload) => {
        if (concerns(workload) && isHeld(workload)) start(workUnderPolicy(refOf(workload)));
      });
      stop();
    }
    // The Releases of a workload that has left its policy are due to go.
    const stop = cache.watch(RELEASE, (release) => {
      const { metadata, spec } = release as Release;
      if (concerns(release) && spec.policy?.enforced)
        start(workUnderPolicy({ ...spec.owner, namespace: metadata.namespace }));
    });
    stop();
  };
  return [
    cache.watch(CLUSTER_ROLLOUT_POLICY, (policy, old, gone) => {
      const [before, after] = gone ? [policy, undefined] : [old, policy];
      if (!sameJson(selectorsOf(before), selectorsOf(after))) lookAgain();
    }),
    cache.watch(NAMESPACE, ({ metadata }, old) => {
      if (!old || sameJson(metadata.labels, old.metadata.labels)) return;
      if (cache.snapshot.list<Selecting>(CLUSTER_ROLLOUT_POLICY).some(selectsAny)) lookAgain(metadata.name);
    }),
  ];
}

function selectorsOf(policy: KubeObject | undefined): object {
  const { namespaceSelector = null, selector = null } = (policy as Selecting | undefined)?.spec ?? {};
  return { namespaceSelector, selector };
}
