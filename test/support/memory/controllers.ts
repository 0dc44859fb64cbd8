// Kubernetes' own controllers, for a cluster in memory that has Deployments and StatefulSets.

import {
  runEndpointSlices,
  runGarbageCollector,
  runReplicaSets,
} from "../../../src/rehearsal/cluster/controllers.ts";
import { runDeployments } from "../../../src/rehearsal/cluster/deployments.ts";
import { runStatefulSets } from "../../../src/rehearsal/cluster/stateful-sets.ts";

export function runControllers(world) {
  for (const run of [runDeployments, runReplicaSets, runStatefulSets, runEndpointSlices, runGarbageCollector])
    run(world);
}
