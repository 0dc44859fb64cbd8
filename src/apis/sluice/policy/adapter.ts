// A workload that has a policy is the owner of its own releases.

import type { Actions } from "../../../core/actions.ts";
import type { Kind, KubeObject } from "../../../core/objects.ts";
import type { Write } from "../../../core/writes.ts";
import type { Environment } from "../../../release/environment.ts";
import type { Adapter, Context } from "../../../release/lifecycle/adapter.ts";
import { reconcileOwner } from "../../../release/lifecycle/reconcile.ts";
import { isOpen, releasesOf } from "../../../release/records.ts";
import { hasPolicy } from "../../../workloads/holding/claim.ts";
import { dueRelease, successorFor } from "./begin.ts";
import { direct } from "./directions.ts";
import { showProblem, STATUS } from "./status.ts";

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
  return reconcileOwner(adapterFor(kind), { namespace, name }, environment);
}

function adapterFor(kind: Kind): Adapter<KubeObject> {
  return {
    kind,
    serves: hasPolicy,
    filing: {
      list: (key, { snapshot }) => releasesOf(snapshot, { ...kind, ...key }),
      // A workload that is made again in mid-release takes the place of the old one among the targets.
      ownerOf: ({ spec }) => spec.targets[0].uid,
    },
    recordsOutlast: RECORDS_OUTLAST_MS,
    prepare: (owner, context) => dropProblem(owner, kind, context),
    next: dueRelease,
    successor: successorFor,
    direct,
    status: STATUS,
  };
}

/** The problem is over once a release runs, or the workload has left its policy. */
function dropProblem(owner: KubeObject | undefined, kind: Kind, context: Context): Write[] {
  const { snapshot, key, releases, refusal } = context;
  const workload = owner ?? snapshot.get({ ...kind, ...key });
  if (!workload || refusal || (owner && !releases.some(isOpen))) return [];
  return showProblem(workload, undefined).shown ?? [];
}
