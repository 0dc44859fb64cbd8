// Finds workloads, of the built-in kinds and of those that the cluster was taught. Pure.

import { DEPLOYMENT, WORKLOAD_PROFILE } from "../api/kinds.ts";
import type { Kind, KubeObject, ObjectRef } from "../api/objects.ts";
import { Problem } from "../api/problem.ts";
import type { WorkloadProfile } from "../api/sluice/workload-profile.ts";
import type { Snapshot } from "../api/snapshot.ts";
import { findWorkload } from "../workloads/drivers.ts";
import { learnedProfile } from "../workloads/learned.ts";
import type { Profile } from "../workloads/profile.ts";
import { builtInProfile, PROFILES, profileFor } from "../workloads/profiles.ts";
import { readable } from "./readable.ts";
import { namesKind, type Subject } from "./subject.ts";

/** Where the kind keeps its template, selector and counts, by its WorkloadProfile if it is not built in. */
export function layoutOf(kind: Kind, snapshot: Snapshot): Profile {
  return builtInProfile(kind) ?? readable(() => learnedProfile(kind, snapshot)) ?? profileFor(kind);
}

/** The built-in ones, and those that have a WorkloadProfile. */
export function workloadKinds(snapshot: Snapshot): Kind[] {
  const taught = readable(() => snapshot.list<WorkloadProfile>(WORKLOAD_PROFILE)) ?? [];
  return [DEPLOYMENT, ...PROFILES, ...taught.map(({ spec }) => spec)];
}

export function requireWorkload(snapshot: Snapshot, ref: ObjectRef): KubeObject {
  const workload = findWorkload(snapshot, ref);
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
