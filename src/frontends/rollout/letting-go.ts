// A release with no Rollout to steer it ships whatever the template is, unless another Rollout waits for it.

import { ROLLOUT } from "../../api/kinds.ts";
import type { Rollout } from "../../api/kruise/rollout.ts";
import type { Release } from "../../api/sluice/release.ts";
import type { Snapshot } from "../../api/snapshot.ts";
import { type Assumption, assuming, confirm, type Write } from "../../api/writes.ts";
import type { Environment } from "../../release/environment.ts";
import type { Mandate } from "../../release/mandate.ts";
import type { RunningPass } from "../../release/pass.ts";
import { isHeld } from "../../workloads/claim.ts";
import { driverFor, findWorkload } from "../../workloads/drivers.ts";
import { holderOf } from "../../workloads/hold.ts";

export interface Heir {
  exists: boolean;
  /** Admission may have held an update for a Rollout that the cache shows as disabled, or not at all. */
  assumes?: Assumption;
}

/** `namesake` is the Rollout that has the owner's name now. Undefined unless the workload is still held. */
export function heirOf(
  release: Release,
  namesake: Rollout | undefined,
  snapshot: Snapshot,
): Heir | undefined {
  const { namespace } = release.metadata;
  const [target] = release.spec.targets;
  const { apiVersion, kind, name } = target;
  const workload = findWorkload(snapshot, { apiVersion, kind, namespace, name });
  if (!workload || !isHeld(workload)) return undefined;
  if (namesake && holderOf(workload, [namesake])) return { exists: true };
  // Reading every Rollout means being woken by each, which only a later update is worth.
  if (driverFor(target, target.mechanism).isAt(workload, target.revision)) return { exists: false };
  const query = { ...ROLLOUT, namespace };
  const rollouts = snapshot.list<Rollout>(query);
  return holderOf(workload, rollouts)
    ? { exists: true }
    : { exists: false, assumes: { query, objects: rollouts } };
}

/** It lets go under the plan that it has. Should an heir go too, the sweeper finds the workload still marked. */
export function lettingGo(
  { spec: { plan, id } }: Release,
  heir: Heir | undefined,
  { settings }: Environment,
): Omit<Mandate, "claimant" | "isHeld"> {
  return {
    plan: heir?.exists ? { ...plan, keepsHold: true } : plan,
    id,
    commands: [],
    abandoned: true,
    keepsMark: heir?.exists === true || !settings.keepPausedOnDeletion,
  };
}

/** The writes of the record, made to stop the pass if there is an heir after all. */
export function unlessInherited(
  heir: Heir | undefined,
  { release, moves }: RunningPass,
  recorded: Write[],
): Write[] {
  if (!heir?.assumes || moves.length === 0) return recorded;
  return assuming(heir.assumes, recorded.length > 0 ? recorded : [confirm(release)]);
}
