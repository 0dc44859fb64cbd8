import { groupOf, sameKind } from "../../../../core/objects.ts";
import type { Rollout } from "../rollout.ts";
import { styleOf } from "../style.ts";
import { type FieldError, type ReviewedRollout, workloadPath } from "./reviewed.ts";

const BLUE_GREEN_KINDS = ["Deployment.apps", "CloneSet.apps.kruise.io"];
const BUILT_IN_KINDS = [
  ...BLUE_GREEN_KINDS,
  "StatefulSet.apps",
  "DaemonSet.apps",
  "StatefulSet.apps.kruise.io",
  "DaemonSet.apps.kruise.io",
  "CollaSet.apps.kusionstack.io",
  "PodDecoration.apps.kusionstack.io",
];

/** Kruise Rollouts accepts a Rollout of this kind of workload, and then does nothing with it. */
export const INERT_KIND = "ReplicaSet.apps";

export function workloadKind({ spec: { workloadRef } }: Rollout): string {
  return [workloadRef.kind, groupOf(workloadRef)].filter(Boolean).join(".");
}

export function sameWorkload({ spec: a }: Rollout, { spec: b }: Rollout): boolean {
  return sameKind(a.workloadRef, b.workloadRef) && a.workloadRef.name === b.workloadRef.name;
}

export function* workloadErrors(reviewed: ReviewedRollout, others: Rollout[]): Generator<FieldError> {
  const { rollout, filterWorkloadType } = reviewed;
  const field = workloadPath(reviewed);
  const { apiVersion, kind: bareKind, name } = rollout.spec.workloadRef;
  if (!apiVersion || !bareKind || !name) {
    yield { field, message: "is incomplete; give the workload's apiVersion, kind and name" };
    return;
  }
  const kind = workloadKind(rollout);
  if (styleOf(rollout) === "blueGreen" && !BLUE_GREEN_KINDS.includes(kind)) {
    const message = `blue-green needs a Deployment or a CloneSet, not ${kind}; use spec.strategy.canary`;
    yield { field, message };
  } else if (filterWorkloadType && kind !== INERT_KIND && !BUILT_IN_KINDS.includes(kind)) {
    const message = `${kind} is not one of ${BUILT_IN_KINDS.join(", ")}; correct apiVersion and kind, add a WorkloadProfile for it, or run the controller with --filter-workload-type=false for a custom kind`;
    yield { field, message };
  }
  for (const other of others) {
    if (other.metadata.name === rollout.metadata.name || !sameWorkload(other, rollout)) continue;
    const message = `${bareKind} ${name} already has the Rollout ${other.metadata.name}; edit that one, or delete it first`;
    yield { field, message };
  }
}
