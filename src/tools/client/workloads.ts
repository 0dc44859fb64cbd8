// Finds workloads, of the built-in kinds and of those with a WorkloadProfile. Pure.

import { namesKind, type Subject } from "../../apis/subject.ts";
import type { KubeObject, ObjectRef } from "../../core/objects.ts";
import { Problem, readable } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { findWorkload } from "../../workloads/lookup.ts";
import { workloadKinds } from "../../workloads/profiles/known.ts";

export function requireWorkload(snapshot: Snapshot, ref: ObjectRef): KubeObject {
  // Finding the version of a custom kind takes the right to list WorkloadProfiles.
  const workload = readable(() => findWorkload(snapshot, ref)) ?? snapshot.get(ref);
  if (workload) return workload;
  throw new Problem(`${ref.kind} ${ref.name} does not exist in namespace ${ref.namespace}`);
}

/** Without a kind, it is a Deployment. */
export function workloadNamed(
  snapshot: Snapshot,
  { namespace, name, kind = "deployment" }: Subject,
): KubeObject {
  const known = workloadKinds(snapshot);
  const refs = known
    .filter((each) => namesKind(kind, each))
    .map(({ apiVersion, kind }) => ({ apiVersion, kind, namespace, name }));
  const ref = refs.find((each) => snapshot.get(each)) ?? refs[0];
  if (ref) return requireWorkload(snapshot, ref);
  const kinds = new Set(known.map((each) => each.kind.toLowerCase()));
  throw new Problem(`${kind} is not a kind of workload: give one of ${[...kinds].join(", ")}`);
}
