// The kinds that every API shares: the Release, the guards and the WorkloadProfile.

import { type Key, keyOf } from "../../core/actions.ts";
import { CLUSTER_ROLLOUT_GUARD, RELEASE, ROLLOUT_GUARD, WORKLOAD_PROFILE } from "../../core/kinds.ts";
import { type ObjectRef, refOf, sameKind } from "../../core/objects.ts";
import { clusterGuardCrd, guardCrd } from "../../guards/schema/guard.ts";
import { deliverNotifications } from "../../release/notifications/deliver.ts";
import { type Release, releaseCrd } from "../../release/schema.ts";
import { needsScrub, scrubRelease } from "../../release/migration/scrub.ts";
import { workloadProfileCrd } from "../../workloads/profiles/schema.ts";
import { type ApiKind, type OwnerKind, type Reconciler, workItem, type WorkItem } from "../kind.ts";
import { reconcileGuard } from "./guard-status.ts";
import { workUnderPolicy } from "./policy/kinds.ts";

export const NOTIFIER: Reconciler<Key> = { name: "notification", reconcile: deliverNotifications };
export const SCRUBBER: Reconciler<Key> = { name: "scrub", reconcile: scrubRelease };

export function commonKinds(owners: OwnerKind[]): ApiKind[] {
  const guards: Reconciler<ObjectRef> = {
    name: "guard",
    reconcile: (ref, environment) => reconcileGuard(ref, owners, environment),
  };
  const guard: Partial<ApiKind> = {
    reconciler: guards,
    wakes: ({ object }) => [workItem(guards, refOf(object))],
  };
  return [
    {
      ...RELEASE,
      plural: "releases",
      crd: releaseCrd,
      madeByController: true,
      watch: "class",
      wakes: ({ object }) => workForRelease(object as Release, owners),
    },
    { ...guard, ...ROLLOUT_GUARD, plural: "rolloutguards", crd: guardCrd, watch: "namespace" },
    {
      ...guard,
      ...CLUSTER_ROLLOUT_GUARD,
      plural: "clusterrolloutguards",
      crd: clusterGuardCrd,
      watch: "cluster",
    },
    // Its reconciler asks the API server about our rights, so `runtime/loop/profiles.ts` runs it.
    { ...WORKLOAD_PROFILE, plural: "workloadprofiles", crd: workloadProfileCrd, watch: "cluster" },
  ];
}

/** The pass that drives a Release, though its owner may be gone. Undefined for an owner of an unknown kind. */
export function driverOf(release: Release, owners: OwnerKind[]): WorkItem | undefined {
  const { owner, policy } = release.spec;
  if (policy) return workUnderPolicy({ ...owner, namespace: release.metadata.namespace });
  const kind = owners.find((each) => sameKind(each, owner));
  if (kind?.owner.driverOf) return kind.owner.driverOf(release);
  return kind?.reconciler && { reconciler: kind.reconciler, key: { ...keyOf(release), name: owner.name } };
}

function workForRelease(release: Release, owners: OwnerKind[]): WorkItem[] {
  const driver = driverOf(release, owners);
  return [
    ...(driver ? [driver] : []),
    ...(release.status.guarding?.outbox ? [workItem(NOTIFIER, keyOf(release))] : []),
    ...(needsScrub(release) ? [workItem(SCRUBBER, keyOf(release))] : []),
  ];
}
