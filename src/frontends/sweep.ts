// Workloads that are marked as held, though no release runs and no Rollout will start one.

import { DEPLOYMENT, ROLLOUT } from "../api/kinds.ts";
import { IN_PROGRESSING, ORIGINAL_DEPLOYMENT_STRATEGY } from "../api/kruise/keys.ts";
import type { Rollout } from "../api/kruise/rollout.ts";
import { FLEET_ROLLOUT } from "../api/kusionstack/keys.ts";
import { binderOf } from "../api/kusionstack/match.ts";
import type { FleetRollout } from "../api/kusionstack/rollout.ts";
import { isDeleting, type KubeObject, type ObjectRef, ownerReference, sameKind } from "../api/objects.ts";
import { attempt, Problem } from "../api/problem.ts";
import type { Mechanism, Target } from "../api/sluice/release.ts";
import type { Snapshot } from "../api/snapshot.ts";
import { assuming, disown, edit, type Write } from "../api/writes.ts";
import type { Environment } from "../release/environment.ts";
import { isUnderRelease } from "../release/records.ts";
import { targetOf } from "../release/start.ts";
import { isClaimed, isHeld } from "../workloads/claim.ts";
import { findWorkload, mechanismFor, observeUnrecorded } from "../workloads/drivers.ts";
import { holderOf, isInForce, namesWorkload } from "../workloads/hold.ts";
import { learnedProfile } from "../workloads/learned.ts";
import type { Actions } from "./actions.ts";
import { boundBy, unbind } from "./kusionstack/binding.ts";

/**
 * A workload that a Rollout names is left to that Rollout's passes. Kruise Rollouts may have left a pin and
 * routes, which only a Release that takes over can undo in order.
 */
export function sweepWorkload(ref: ObjectRef, { snapshot }: Environment): Actions {
  const rollouts = snapshot.list<Rollout>({ ...ROLLOUT, namespace: ref.namespace });
  if (rollouts.some((rollout) => namesWorkload(rollout, ref))) return { done: true };
  const workload = findWorkload(snapshot, ref);
  return workload ? sweep(workload, snapshot) : { done: true };
}

/** Whether news of a workload calls for a sweep. A crash in the middle of one leaves nothing but fields that we own. */
export function needsSweep(workload: KubeObject, previous: KubeObject | undefined): boolean {
  if (!previous && disown(workload).length > 0) return true;
  return isMarked(workload) && workload.metadata.generation !== previous?.metadata.generation;
}

/** For a Rollout that has no release to run or to take over. */
export function sweepFor(rollout: Rollout, snapshot: Snapshot): Actions {
  const { namespace } = rollout.metadata;
  // A kind that cannot be read must not keep its Rollout from being deleted.
  const actions = attempt(() => {
    const workload = findWorkload(snapshot, { ...rollout.spec.workloadRef, namespace });
    if (!workload || (isHeld(workload) && isInForce(rollout))) return {};
    // A sweep reads every Rollout of the namespace, which an idle one must not be woken by.
    return isMarked(workload) || isDeleting(rollout) ? sweep(workload, snapshot) : {};
  });
  return actions instanceof Problem ? {} : actions;
}

function sweep(workload: KubeObject, snapshot: Snapshot): Actions {
  const { namespace } = workload.metadata;
  const query = { ...ROLLOUT, namespace };
  const rollouts = snapshot.list<Rollout>(query);
  const fleets = snapshot.list<FleetRollout>({ ...FLEET_ROLLOUT, namespace });
  const holder = holderOf(workload, rollouts) ?? binderOf({ workload }, fleets);
  if (!isMarked(workload)) {
    const writes = holder || isClaimed(workload) ? [] : disown(workload);
    return { writes, done: writes.length === 0 };
  }
  if (holder && isHeld(workload)) return { done: true };
  if (isUnderRelease(workload, snapshot)) return {};
  // KusionStack's Rollout leaves a waiting update held when it goes, even by force.
  const binder = isHeld(workload) && boundBy(workload);
  const orphaned = binder && !fleets.some((each) => each.metadata.name === binder && !isDeleting(each));
  const writes = orphaned ? edit(workload, unbind) : handBack(workload, snapshot);
  // Admission may have seen a Rollout that our cache has not.
  return writes.length > 0 ? { writes: assuming({ query, objects: rollouts }, writes) } : {};
}

/** Unlike a held workload, it may be detached. */
function isMarked({ metadata: { annotations = {} } }: KubeObject): boolean {
  return IN_PROGRESSING in annotations;
}

/** The next writes that let a workload run by itself, with no Release to say how it was held. */
export function handBack(workload: KubeObject, snapshot: Snapshot): Write[] {
  const surging = ORIGINAL_DEPLOYMENT_STRATEGY in (workload.metadata.annotations ?? {});
  const mechanism = mechanismFor(workload, surging ? "blueGreen" : "partition");
  const target =
    mechanism &&
    (targetOf({ workload, mechanism }, snapshot)?.target ?? unnamed(workload, mechanism, snapshot));
  if (!target) return [];
  const observed = observeUnrecorded(workload, target, snapshot, { abandoned: true });
  return observed.converge({ action: "clear" }).writes;
}

/**
 * Handing back needs no revisions, and must not wait for a controller to name them: once the Rollout has gone, a
 * custom kind is not swept after a restart.
 */
function unnamed(workload: KubeObject, mechanism: Mechanism, snapshot: Snapshot): Target | undefined {
  if (sameKind(workload, DEPLOYMENT)) return undefined;
  const [identity, profile] = [ownerReference(workload), learnedProfile(workload, snapshot)];
  return { ...identity, id: identity.name, mechanism, profile, revision: "", stableRevision: "" };
}
