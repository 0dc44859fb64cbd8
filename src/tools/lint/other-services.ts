// The Services beside the routed one, as a release would find them.

import { type PodTemplate, type Service, SERVICE } from "../../core/kinds.ts";
import { controllerOf, type KubeObject, nameOf, refOf } from "../../core/objects.ts";
import type { Plan } from "../../engine/plan.ts";
import { otherServices } from "../../traffic/services/others.ts";
import { NO_SELECTION } from "../../traffic/services/reach.ts";
import { openText } from "../../traffic/services/remarks.ts";
import { routedServices, type Routing } from "../../traffic/routing.ts";
import { layoutOf } from "../../workloads/profiles/known.ts";
import { readField } from "../../workloads/profiles/profile.ts";
import type { Hazard } from "./hazards.ts";
import { selects } from "./network.ts";
import type { LintedCluster } from "./cluster.ts";

export function* otherServiceHazards(
  workload: KubeObject,
  plan: Plan,
  routing: Routing | undefined,
  cluster: LintedCluster,
): Generator<Hazard> {
  if (!plan.traffic?.services || !plan.steps.some(({ split }) => split)) return;
  const { objects: snapshot } = cluster;
  const { namespace = "", name } = workload.metadata;
  const latest = readField<PodTemplate>(workload, layoutOf(workload, snapshot).template);
  const workloads = [{ kind: workload.kind, name, stable: latest, latest, updatedPods: [] }];
  const { steered, open } = otherServices({
    context: {
      snapshot,
      namespace,
      owners: [],
      stableService: routing?.service,
      canaryService: routing?.canaryService,
    },
    routed: routedServices(routing),
    selection: { ...NO_SELECTION, workloads },
  });
  // The routers find other workloads by their pods. Files have no pods, so the workloads' templates are checked here.
  const shared = steered.flatMap((service) =>
    otherWorkloadsBehind(service, workload, cluster)
      .slice(0, 1)
      .map((other) => ({ service, cause: `it selects the pods of ${nameOf(other)} too` })),
  );
  for (const { service, cause } of [...open, ...shared]) {
    const about = { ...SERVICE, namespace, name: service.metadata.name };
    const message = openText(about.name, cause);
    yield { severity: "warning", rule: "unpinned-service", about, path: ["spec", "selector"], message };
  }
}

/** The other workloads whose pods a Service selects. */
export function otherWorkloadsBehind(
  service: Service,
  workload: KubeObject,
  { objects, manifestOf }: LintedCluster,
): KubeObject[] {
  // An export from a cluster has the ReplicaSets of a Deployment too.
  const standsAlone = (other: KubeObject): boolean =>
    !other.kind.endsWith("Job") && !controllerOf(manifestOf(refOf(other))?.object ?? other);
  return objects
    .all()
    .filter((other) => other !== workload && other.metadata.namespace === service.metadata.namespace)
    .filter((other) => selects(service, other, layoutOf(other, objects)) && standsAlone(other));
}
