// Finding a workload of any kind, and its template.

import { inCluster } from "../core/clusters.ts";
import { type PodTemplate, WORKLOAD_PROFILE } from "../core/kinds.ts";
import { type Kind, type KubeObject, type ObjectRef, sameKind } from "../core/objects.ts";
import type { Snapshot } from "../core/snapshot.ts";
import { builtInProfile, profileFor } from "./profiles/built-in.ts";
import { type Profile, readField } from "./profiles/profile.ts";
import type { WorkloadProfile } from "./profiles/schema.ts";

export function templateOf(
  workload: KubeObject,
  profile: Profile = profileFor(workload),
): PodTemplate | undefined {
  return readField(workload, profile.template);
}

/** Looks a workload up by group and kind, whatever version it is named in. */
export function findWorkload(snapshot: Snapshot, ref: ObjectRef): KubeObject | undefined {
  const { apiVersion } = builtInProfile(ref) ?? taughtVersion(ref, snapshot) ?? ref;
  return snapshot.get({ ...ref, apiVersion });
}

/** The workload that has a target's name now, in the target's cluster. It may have been made again. */
export function findNamesake(
  { apiVersion, kind, name, cluster }: ObjectRef,
  namespace: string | undefined,
  snapshot: Snapshot,
): KubeObject | undefined {
  return findWorkload(inCluster(snapshot, cluster), { apiVersion, kind, namespace, name });
}

function taughtVersion(kind: Kind, snapshot: Snapshot): Kind | undefined {
  return snapshot.list<WorkloadProfile>(WORKLOAD_PROFILE).find(({ spec }) => sameKind(spec, kind))?.spec;
}
