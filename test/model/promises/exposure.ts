// No version gets more pods or traffic than the user has allowed.

import { watchInstances } from "./exposure/instances.ts";
import { WatchedPods } from "./exposure/pods.ts";
import { watchCopyTraffic, watchVersionTraffic } from "./exposure/traffic.ts";
import type { Watched } from "./watch.ts";

/** Returns the check to make at rest. */
export function watchExposure(watched: Watched): () => void {
  const { workloads, permission } = watched;
  if (permission.instances) return watchInstances(watched);
  const pods = workloads.map((workload) => new WatchedPods(workload, watched));
  const traffic = permission.splitsByVersion ? pods.map((each) => watchVersionTraffic(each, watched)) : [];
  if (permission.copyTraffic) watchCopyTraffic(watched);
  return () => {
    for (const each of pods) each.settle();
    for (const check of traffic) check();
    for (const each of pods) each.checkAtRest();
  };
}
