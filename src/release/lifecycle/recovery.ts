// A Release may be lost, as in a restore. That brings one kind after another, so what the release had made may come
// at any time. Every API asks here whether another release has to undo it. Such a one begins as aborted.

import { MADE_FOR } from "../../core/keys.ts";
import { SERVICE } from "../../core/kinds.ts";
import { CONTROL_INFO } from "../../core/kruise-keys.ts";
import type { KubeObject } from "../../core/objects.ts";
import { attempt, Problem, readable } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { Write } from "../../core/writes.ts";
import { hasBegun } from "../../engine/progress.ts";
import { routedServices } from "../../traffic/routing.ts";
import { isDetached, isHeld } from "../../workloads/holding/claim.ts";
import { isInFlight, LOST, unapprovedOf } from "../../workloads/holding/note.ts";
import { hasOwnerlessCopy } from "../../workloads/drivers/copy/leftovers.ts";
import { findNamesake } from "../../workloads/lookup.ts";
import { evictUnadopted, isOwnerless } from "../../workloads/pods/ownerless.ts";
import type { Environment } from "../environment.ts";
import { memberRouter, type Routed } from "../network.ts";
import { isUnderRelease } from "../records.ts";
import type { Release } from "../schema.ts";
import type { Context } from "./adapter.ts";
import { draftRelease, type NextRelease } from "./begin.ts";
import { touchesNetwork } from "./network-found.ts";

/** Each kind may need a release. More would be a loop. */
const MOST_RECOVERIES = 4;

/** What an owner with no open release looks after. */
export interface RecoveryScope extends Routed {
  /** The names of the owners that a release of these workloads may have had. */
  owners: string[];
  workloads: KubeObject[];
  /** Whether its releases make copies of the workloads. */
  copies: boolean;
  /** The release that the owner would begin. It reads pods and routes, which an idle owner does not watch. */
  next(): NextRelease;
}

/** Whether the workload's note says that a release is running, and none is. */
export function hasLostRelease(workload: KubeObject, snapshot: Snapshot): boolean {
  return isInFlight(workload) && !isDetached(workload) && !isUnderRelease(workload, snapshot);
}

/**
 * The release that has to settle an owner's one workload, even if that owner is disabled or being deleted, and so
 * does not `hold` it. Undefined if none has to, or none can begin.
 */
export function recoveryOf(
  scope: RecoveryScope & { workloads: [KubeObject]; holds: boolean },
  context: Context,
): NextRelease | undefined {
  const { snapshot, releases } = context;
  const [workload] = scope.workloads;
  if (isDetached(workload)) return undefined;
  // It is held, and nothing says by whom. If its pods have its template already, the sweeper hands it back.
  const isUnclaimed = !scope.holds && isHeld(workload) && !unapprovedOf(workload);
  const isDue =
    isUnclaimed ||
    hasLostRelease(workload, snapshot) ||
    (!scope.holds && lostWhileLettingGo(workload, releases)) ||
    hasLeftovers(scope, context);
  const draft = isDue ? draftOf(scope, context) : undefined;
  return !draft || (isUnclaimed && draft.status.progress.outcome === "Skipped") ? undefined : scope.next();
}

/** The note says `left` from the moment that a release begins to let go. Its claim goes only once the pods are back. */
function lostWhileLettingGo(workload: KubeObject, earlier: Release[]): boolean {
  const noted = unapprovedOf(workload);
  if (!noted?.left || workload.metadata.annotations?.[CONTROL_INFO] === undefined) return false;
  const last = earlier.at(-1);
  return last?.spec.targets[0].revision !== noted.revision || last.status.progress.outcome === "Superseded";
}

/** Whether a canary, a pin or a split is there with no release. */
export function hasLeftovers(scope: RecoveryScope, context: Context): boolean {
  const { snapshot, releases } = context;
  const { workloads } = scope;
  if (!releases.every(mayBeRecovery)) return false;
  const wasRestored = releases.length > 0 || workloads.some((workload) => unapprovedOf(workload)?.restored);
  const steers = (): boolean => {
    const release = draftOf(scope, context);
    return release !== undefined && touchesNetwork(release);
  };
  const found = hasOwnerlessParts(scope, context) || (wasRestored && steers());
  return found && !workloads.some((workload) => isUnderRelease(workload, snapshot));
}

function draftOf(scope: RecoveryScope, environment: Environment): Release | undefined {
  const draft = attempt(() => draftRelease(scope.next(), environment));
  return draft instanceof Problem ? undefined : draft;
}

/** A release that cleans up enters no step. Any other would have removed what there was. */
function mayBeRecovery({ spec, status: { progress } }: Release): boolean {
  return spec.sequence <= MOST_RECOVERIES && progress.step === 1 && !hasBegun(progress);
}

/** A backup may be taken after the workloads were handed back, and before their canary was removed. */
function hasOwnerlessParts(scope: RecoveryScope, context: Context): boolean {
  const { snapshot, key } = context;
  const { owners, workloads, copies, routing, sharedRouting } = scope;
  if (copies && workloads.some((workload) => hasOwnerlessCopy(workload, snapshot))) return true;
  const isMember = (owner: string, name: string): boolean =>
    memberRouter({ ...key, name }, owner, context).steer(undefined).writes.length > 0;
  if (sharedRouting && owners.some((owner) => isMember(owner, sharedRouting))) return true;
  return routedServices(routing)
    .flatMap(
      ({ canaryService }) =>
        snapshot.get({ ...SERVICE, namespace: key.namespace, name: canaryService }) ?? [],
    )
    .some(
      (service) => isOwnerless(service) && owners.includes(service.metadata.annotations?.[MADE_FOR] ?? ""),
    );
}

/** The stable revision of a workload that was handed back with the stable template in the place of its own. */
function restoredTo(workload: KubeObject): string | undefined {
  const noted = unapprovedOf(workload);
  return noted?.restored && noted.left ? noted.stableRevision : undefined;
}

/** Whether the workload came from a backup that may still bring pods of its unapproved template. */
export function awaitsLatePods(workload: KubeObject): boolean {
  const isHandedBack = restoredTo(workload) !== undefined && !isHeld(workload);
  return isHandedBack && unapprovedOf(workload)?.fromBackup === true;
}

/** Pods that came last need no release: no route leads to them alone, and the stable ones serve. */
export function evictLatePods(workload: KubeObject, snapshot: Snapshot): Write[] {
  const stable = restoredTo(workload);
  return stable === undefined ? [] : evictUnadopted(workload, stable, snapshot);
}

/** The release that met a restore, while none has taken a step since. The rest of the backup may still come. */
export function lastRecovery(releases: Release[]): Release | undefined {
  const recovery = releases.findLast(({ status }) => status.progress.rejection === LOST);
  return releases.every(mayBeRecovery) ? recovery : undefined;
}

/** Like `evictLatePods`, after a backup of a rollback. That leaves no note, so only the Release tells of the restore. */
export function evictAfterRecovery({ releases, snapshot, key }: Context): Write[] {
  const recovery = lastRecovery(releases);
  if (!recovery) return [];
  const [target] = recovery.spec.targets;
  if (target.cluster !== undefined || target.transfer) return [];
  // A kind that cannot be read must not keep its owner from being deleted.
  const workload = readable(() => findNamesake(target, key.namespace, snapshot));
  const isDue = workload && restoredTo(workload) === undefined;
  return (isDue && readable(() => evictUnadopted(workload, target.stableRevision, snapshot))) || [];
}
