import { DEPLOYMENT, WORKLOAD_PROFILE } from "../../core/kinds.ts";
import { type Kind, sameKind } from "../../core/objects.ts";
import { readable } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { builtInProfile, COLLA_SET, profileFor, PROFILES } from "./built-in.ts";
import { COLLA_SET_CRD, learnedProfile } from "./learned.ts";
import type { Profile } from "./profile.ts";
import type { WorkloadProfile } from "./schema.ts";

/** Where the kind keeps its template, selector and counts, by its WorkloadProfile if it is not built in. */
export function layoutOf(kind: Kind, snapshot: Snapshot): Profile {
  return builtInProfile(kind) ?? readable(() => learnedProfile(kind, snapshot)) ?? profileFor(kind);
}

/** The built-in ones, and those that have a WorkloadProfile. */
export function workloadKinds(snapshot: Snapshot): Kind[] {
  const taught = readable(() => snapshot.list<WorkloadProfile>(WORKLOAD_PROFILE)) ?? [];
  return [DEPLOYMENT, ...PROFILES, ...taught.map(({ spec }) => spec)];
}

/** For the controller's standing searches. A CollaSet's pass needs the CRD anyway, and its watch saves asking for the kind. */
export function searchedKinds(snapshot: Snapshot): Kind[] {
  const hasCollaSets = readable(() => snapshot.get(COLLA_SET_CRD)) !== undefined;
  return workloadKinds(snapshot).filter((kind) => hasCollaSets || !sameKind(kind, COLLA_SET));
}
