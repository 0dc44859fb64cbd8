// Finds checks that would hold every release, because no step lets them judge.

import { isWorkloadOwner } from "../../apis/holders.ts";
import { ownGuardOf } from "../../apis/sluice/policy/guards.ts";
import { policyOf } from "../../apis/sluice/policy/lookup.ts";
import { isPolicy, type Policy } from "../../apis/sluice/policy/schema.ts";
import { type KubeObject, nameOf, type ObjectRef, refOf } from "../../core/objects.ts";
import { counted } from "../../core/plural.ts";
import { attempt, Problem, readable } from "../../core/problem.ts";
import { covers } from "../../guards/coverage/matching.ts";
import { appliedChecks, checkTargets } from "../../guards/evidence/applied-checks.ts";
import { foreseenImpasse } from "../../guards/evidence/cleared-steps.ts";
import { plannedSize } from "../../guards/evidence/exposure.ts";
import { labelsSeen, unjudgedBy } from "../../guards/evidence/workload-labels.ts";
import type { Guard } from "../../guards/schema/guard.ts";
import type { Objects } from "../../rehearsal/cluster/memory-cluster.ts";
import { firstRelease } from "../../rehearsal/preview.ts";
import { sizePath } from "../../rehearsal/setup.ts";
import type { Tools } from "../../release/environment.ts";
import { layoutOf } from "../../workloads/profiles/known.ts";
import { readField } from "../../workloads/profiles/profile.ts";
import { ownersIn } from "./cluster.ts";
import type { Hazard } from "./hazards.ts";

/** The objects must be valid, since their release is begun in memory. */
export function* unjudged(given: Guard | Policy, objects: Objects, tools: Tools): Generator<Hazard> {
  const guard = isPolicy(given) ? ownGuardOf(given) : given;
  const path = isPolicy(given) ? ["spec", "guard", "checks"] : ["spec", "checks"];
  const applies = (owner: KubeObject): boolean =>
    isPolicy(given)
      ? isWorkloadOwner(owner) && readable(() => policyOf(owner, objects)) === given
      : covers(guard, refOf(owner), objects);
  const { checks = [] } = guard.spec;
  if (checks.length === 0) return;
  for (const owner of ownersIn(objects).filter(applies)) {
    const release = attempt(() => firstRelease(objects, owner, tools));
    if (release instanceof Problem) continue;
    const { plan, targets } = release.spec;
    const { namespace } = owner.metadata;
    const refTo = ({ apiVersion, kind, name }: ObjectRef): ObjectRef => ({
      apiVersion,
      kind,
      namespace,
      name,
    });
    const sizes = targets.map((each) =>
      plannedSize(each, each.transfer?.size ?? replicasOf(refTo(each), objects)),
    );
    const guards = [{ id: "", namespace: "", spec: guard.spec }];
    const workloads = targets.map((each) => objects.get(refTo(each)));
    const labels = labelsSeen(
      guards,
      targets,
      workloads.map((each) => each && (each.metadata.labels ?? {})),
    );
    const passedOver = unjudgedBy(guards, targets, labels);
    if (passedOver) {
      const message = `${passedOver}, so this guard judges no release of ${nameOf(owner)} in full`;
      yield { severity: "warning", rule: "never-judges", path, message };
    }
    for (const applied of appliedChecks(guards, checkTargets(targets, sizes, labels), plan)) {
      const impasse = foreseenImpasse(applied, plan);
      if (!impasse) continue;
      const size = counted(applied.workloads[0]?.replicas ?? 0, "replica");
      const message = `with ${size}, each release of ${nameOf(owner)} will stop, and say: ${impasse}`;
      yield {
        severity: "warning",
        rule: "never-judges",
        path: [...path, checks.indexOf(applied.check)],
        message,
      };
    }
  }
}

/**
 * An autoscaled workload counts at its minimum. A DaemonSet counts as 100, since the files do not say how many nodes
 * there are.
 */
function replicasOf(ref: ObjectRef, objects: Objects): number {
  const workload = objects.get(ref);
  const layout = workload && layoutOf(workload, objects);
  if (!workload || !layout || sizePath(layout) !== layout.replicas) return 100;
  const autoscaler = objects.all().find((object) => {
    const scaled = readField<ObjectRef>(object, "spec.scaleTargetRef");
    return (
      object.metadata.namespace === ref.namespace &&
      scaled?.name === ref.name &&
      (scaled.kind ?? ref.kind) === ref.kind
    );
  });
  const least =
    autoscaler &&
    (readField<number>(autoscaler, "spec.minReplicas") ??
      readField<number>(autoscaler, "spec.minReplicaCount"));
  return Math.max(1, least ?? readField<number>(workload, layout.replicas) ?? 1);
}
