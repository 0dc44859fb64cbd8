// The APIs of other projects that we serve. The operator can switch each off.

import { KUSIONSTACK } from "../core/kusionstack-keys.ts";
import { groupOf, type Kind } from "../core/objects.ts";
import type { Snapshot } from "../core/snapshot.ts";

export const API_GROUPS = { kruise: "rollouts.kruise.io", kusionstack: KUSIONSTACK };

/** The groups that are switched off. */
export type GroupsOff = readonly string[];

/** With both installed, `kubectl get rollout` means KusionStack's kind, which Kruise's users must not meet unasked. */
export const OFF_BY_DEFAULT: GroupsOff = [KUSIONSTACK];

export function isOn(kind: Kind, off: GroupsOff): boolean {
  return !off.includes(groupOf(kind));
}

/** A group that is off has no objects, so that reading it starts no watch. */
export function withoutGroups(snapshot: Snapshot, off: GroupsOff): Snapshot {
  if (off.length === 0) return snapshot;
  return {
    members: snapshot.members,
    get: (ref) => (isOn(ref, off) ? snapshot.get(ref) : undefined),
    list: (query) => (isOn(query, off) ? snapshot.list(query) : []),
  };
}
