// A policy's label that is misspelt, or stands where it does nothing.

import { closestMatch } from "leven";
import { holderIn } from "../../apis/holders.ts";
import { POLICY } from "../../core/keys.ts";
import { controllerOf, groupOf, type KubeObject, nameOf, refOf } from "../../core/objects.ts";
import { isSelected } from "../../release/enforcement.ts";
import { hasPolicy } from "../../workloads/holding/claim.ts";
import { templateOf } from "../../workloads/lookup.ts";
import { layoutOf } from "../../workloads/profiles/known.ts";
import { readField } from "../../workloads/profiles/profile.ts";
import { isWorkload, type LintedCluster } from "./cluster.ts";
import type { Hazard } from "./hazards.ts";

export const LABEL_PATH = ["metadata", "labels", POLICY];

/** Their kinds with a pod template, such as Job and ReplicaSet, roll nothing out. */
const GROUPS_OF_KUBERNETES = ["", "apps", "batch"];

export function labelHazards(object: KubeObject, cluster: LintedCluster): Iterable<Hazard> {
  if (isWorkload(object, cluster.objects)) return onWorkload(object, cluster);
  return hasPolicy(object) ? onOtherKind(object, cluster) : [];
}

function* onWorkload(workload: KubeObject, { objects }: LintedCluster): Generator<Hazard> {
  const holder = holderIn(objects, workload);
  if (!holder) return yield* attemptsAtLabel(workload, objects);
  if (holder === workload || !hasPolicy(workload) || isSelected(workload, objects)) return;
  const message = `does nothing, since ${nameOf(holder)} releases this workload; remove one of the two`;
  yield { severity: "warning", rule: "two-owners", path: LABEL_PATH, message };
}

/** The workload was meant to have a policy, and its updates would go out with no steps. */
function* attemptsAtLabel(workload: KubeObject, objects: LintedCluster["objects"]): Generator<Hazard> {
  const layout = layoutOf(workload, objects);
  const places: [path: string[], marks: Record<string, string> | undefined, name: string][] = [
    [["metadata", "annotations"], workload.metadata.annotations, "an annotation"],
    ...(["labels", "annotations"] as const).map((field): (typeof places)[number] => [
      [...layout.template.split("."), "metadata", field],
      templateOf(workload, layout)?.metadata?.[field],
      "on the pod template",
    ]),
  ];
  const error = (path: string[], message: string): Hazard => ({
    severity: "error",
    rule: "label",
    path,
    message,
  });
  for (const [path, marks, name] of places) {
    const message = `is ${name}, so updates would get no steps; put it in the ${workload.kind}'s own metadata.labels`;
    if (marks?.[POLICY] !== undefined) yield error([...path, POLICY], message);
  }
  const keys = Object.keys(workload.metadata.labels ?? {});
  for (const key of keys.filter((each) => closestMatch(each.toLowerCase(), [POLICY], { maxDistance: 3 })))
    yield error(
      ["metadata", "labels", key],
      `is not a policy's label, so updates would get no steps; did you mean ${POLICY}?`,
    );
}

function* onOtherKind(object: KubeObject, { objects, manifestOf }: LintedCluster): Generator<Hazard> {
  // An export from a cluster has what controllers made, with the labels that they copied.
  if (controllerOf(manifestOf(refOf(object))?.object ?? object)) return;
  const isCustom = !GROUPS_OF_KUBERNETES.includes(groupOf(object));
  if (isCustom && readField(object, "spec.template.spec.containers")) {
    const message = `these files have no WorkloadProfile for a ${object.kind}, and without one its updates get no steps; add the profile's file, or write one`;
    return yield { severity: "warning", rule: "no-profile", path: LABEL_PATH, message };
  }
  // A chart's common labels go on every object, which does no harm.
  if (objects.all().some((each) => hasPolicy(each) && isWorkload(each, objects))) return;
  const message = `does nothing on a ${object.kind}, and no workload in these files has it; put it on a Deployment or another kind that has a profile`;
  yield { severity: "warning", rule: "label", path: LABEL_PATH, message };
}
