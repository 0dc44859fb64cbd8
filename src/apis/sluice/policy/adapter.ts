// A workload that has a policy is the owner of its own releases.

import type { Actions } from "../../../core/actions.ts";
import { DEPLOYMENT } from "../../../core/kinds.ts";
import { type Kind, type KubeObject, refOf, sameKind } from "../../../core/objects.ts";
import { readable } from "../../../core/problem.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { disown, type Write } from "../../../core/writes.ts";
import { isUnderPolicy } from "../../../release/enforcement.ts";
import type { Environment } from "../../../release/environment.ts";
import type { Adapter, Context } from "../../../release/lifecycle/adapter.ts";
import { reconcileOwner } from "../../../release/lifecycle/reconcile.ts";
import { isOpen, releasesOf } from "../../../release/records.ts";
import { hasPolicy, isClaimed } from "../../../workloads/holding/claim.ts";
import { isLentByPolicy } from "../../../workloads/holding/note.ts";
import { dueRelease, recoveryAfterLeaving, successorFor } from "./begin.ts";
import { direct } from "./directions.ts";
import { withWayBack } from "./going-back.ts";
import { problemOn, showProblem, STATUS } from "./status.ts";

export interface WorkloadKey extends Kind {
  namespace: string;
  name: string;
}

/** Admission reads a rejection from them, should the workload be made again. */
const RECORDS_OUTLAST_MS = 24 * 60 * 60_000;

export function reconcileUnderPolicy(
  { namespace, name, ...kind }: WorkloadKey,
  environment: Environment,
): Actions {
  const { snapshot } = environment;
  const actions = reconcileOwner(adapterFor(kind, snapshot), { namespace, name }, environment);
  const workload = readable(() => snapshot.get({ ...kind, namespace, name }));
  if (!workload || hasPolicy(workload)) return actions;
  // A policy that comes to select it changes nothing on the workload, so only this pass can notice.
  if (isLentByPolicy(workload)) return { ...actions, done: undefined };
  return isAtRest(workload, actions, snapshot) ? { done: true } : actions;
}

/** An idle Deployment that has no label of ours would need a watch of its own. `workForWorkload` starts its pass again. */
function isAtRest(workload: KubeObject, { record, writes, wakeAt }: Actions, snapshot: Snapshot): boolean {
  const isBusy = record?.length || writes?.length || wakeAt !== undefined;
  if (isBusy || !sameKind(workload, DEPLOYMENT) || isClaimed(workload) || problemOn(workload)) return false;
  return readable(() => releasesOf(snapshot, refOf(workload)).some(isOpen)) === false;
}

function adapterFor(kind: Kind, snapshot: Snapshot): Adapter<KubeObject> {
  return {
    kind,
    serves: (workload) => isUnderPolicy(workload, snapshot),
    filing: {
      list: (key) => releasesOf(snapshot, { ...kind, ...key }),
      // A workload that is made again in mid-release takes the place of the old one among the targets.
      ownerOf: ({ spec }) => spec.targets[0].uid,
    },
    recordsOutlast: RECORDS_OUTLAST_MS,
    prepare: (owner, context) => dropProblem(owner, kind, context),
    next: dueRelease,
    recovery: (context) => recoveryAfterLeaving(context.snapshot.get({ ...kind, ...context.key }), context),
    successor: successorFor,
    direct: (owner, release, context) => withWayBack(direct(owner, release, context), release, context),
    status: STATUS,
  };
}

/** The problem is over once a release runs, or the workload has left its policy. */
function dropProblem(owner: KubeObject | undefined, kind: Kind, context: Context): Write[] {
  const { snapshot, key, releases, refusal } = context;
  const workload = owner ?? snapshot.get({ ...kind, ...key });
  if (!workload || refusal || (owner && !releases.some(isOpen))) return [];
  // Once the problem is off, nothing brings a workload that has left back to us. So our fields are given up first.
  const disowning = !owner && problemOn(workload) && !isClaimed(workload) ? disown(workload) : [];
  return disowning.length > 0 ? disowning : (showProblem(workload, undefined).shown ?? []);
}
