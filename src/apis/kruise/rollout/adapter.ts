// A Rollout has admission hold the updates of its workload, and releases each in steps.

import { type Actions, type Key, merge } from "../../../core/actions.ts";
import { ROLLOUT } from "../../../core/kinds.ts";
import { PLAN_HASH, ROLLOUT_FINALIZER } from "../../../core/kruise-keys.ts";
import { isDeleting } from "../../../core/objects.ts";
import { readable } from "../../../core/problem.ts";
import { oncePerObject } from "../../../core/values.ts";
import { create, disown, type Write } from "../../../core/writes.ts";
import { isSelected, outranking } from "../../../release/enforcement.ts";
import type { Environment } from "../../../release/environment.ts";
import type { Adapter, Context, Report } from "../../../release/lifecycle/adapter.ts";
import { reconcileOwner } from "../../../release/lifecycle/reconcile.ts";
import { evictLatePods } from "../../../release/lifecycle/recovery.ts";
import type { RunningPass } from "../../../release/pass.ts";
import { isOpen } from "../../../release/records.ts";
import { driverFor, mechanismFor } from "../../../workloads/drivers.ts";
import { isHeld } from "../../../workloads/holding/claim.ts";
import { learnedProfile } from "../../../workloads/profiles/learned.ts";
import { leftHeld, sweepFor } from "../../sweep.ts";
import { planHash } from "../schema/plan-hash.ts";
import type { Rollout } from "../schema/rollout.ts";
import { styleOf } from "../schema/style.ts";
import { sharedRouter } from "../traffic-routing/member.ts";
import { deleteView, findView, provideView, updateView } from "./batch-view.ts";
import { dueRelease, labelling, successorFor } from "./begin.ts";
import { direct } from "./directions.ts";
import { keepHistory } from "./history.ts";
import { isInForce, steers, workloadOf } from "./holder.ts";
import { idleReport } from "./idle-status.ts";
import { runningReport } from "./running-status.ts";
import { awaitedOf, reportOf, restate, type Wording } from "./status.ts";
import { takenOver } from "./takeover.ts";

const ADAPTER: Adapter<Rollout> = {
  kind: ROLLOUT,
  finalizer: ROLLOUT_FINALIZER,
  annotations: oncePerObject((rollout: Rollout) =>
    isDeleting(rollout) ? {} : { [PLAN_HASH]: planHash(rollout) },
  ),
  prepare,
  next: dueRelease,
  successor: successorFor,
  direct,
  status: {
    running,
    idle,
    stalled: (rollout, { message }, { now }) => reportOf(rollout, restate(rollout, message), now),
    awaited: awaitedOf,
  },
};

export function reconcileRollout(key: Key, environment: Environment): Actions {
  return reconcileOwner(ADAPTER, key, { ...environment, sharedRouter });
}

function prepare(rollout: Rollout | undefined, context: Context): Write[] {
  const { releases, snapshot } = context;
  const open = releases.find(isOpen);
  if (open)
    return provideView(open, rollout !== undefined && steers(rollout, open) && isInForce(rollout), snapshot);
  if (!rollout) return deleteView(findView(context.key, snapshot));
  if (isOutranked(rollout, context)) return [];
  const inherited = takenOver(rollout, context, releases);
  return inherited ? [create(inherited)] : keepHistory(rollout, context);
}

function isOutranked(rollout: Rollout, { snapshot }: Context): boolean {
  const workload = readable(() => workloadOf(rollout, snapshot));
  return workload !== undefined && isSelected(workload, snapshot);
}

function running(rollout: Rollout, pass: RunningPass, context: Context): Report<Rollout> {
  const view = findView(context.key, context.snapshot);
  const report = reportOf(rollout, runningReport(rollout, pass, context), context.now);
  const history = { writes: keepHistory(rollout, context) };
  return { ...merge(view ? updateView(view, pass, context) : {}, report, history), status: report.status };
}

function idle(rollout: Rollout, context: Context): Report<Rollout> {
  const swept = sweepFor(rollout, context);
  if (swept.writes?.length && !context.refusal) return swept;
  const upkeep = merge(swept, { writes: latePods(rollout, context) });
  const report = isDeleting(rollout) ? {} : waitingForUpdate(rollout, context);
  // Clients take the view for a running release, so it goes before status says that there is none.
  const deletion = report.record ? [] : deleteView(findView(context.key, context.snapshot));
  return deletion.length > 0
    ? merge(upkeep, { writes: deletion })
    : { ...merge(upkeep, report), status: report.status };
}

function latePods(rollout: Rollout, { snapshot }: Context): Write[] {
  // A kind that cannot be read must not keep its Rollout from being deleted.
  const workload = readable(() => workloadOf(rollout, snapshot));
  return (workload && readable(() => evictLatePods(workload, snapshot))) ?? [];
}

function waitingForUpdate(rollout: Rollout, context: Context): Report<Rollout> {
  const { snapshot, releases, now } = context;
  const { workloadRef, disabled } = rollout.spec;
  const title = `${workloadRef.kind} ${workloadRef.name}`;
  const say = (wording: Wording, whenDisabled = `Updates of ${title} are not held`): Report<Rollout> =>
    reportOf(rollout, disabled ? { ...wording, phase: "Disabled", message: whenDisabled } : wording, now);
  const initial = (message: string): Report<Rollout> => say({ phase: "Initial", message, conditions: [] });

  const mechanism = mechanismFor(workloadRef, styleOf(rollout));
  if (!mechanism) return initial(`A ${workloadRef.kind} cannot be released in steps`);
  const workload = workloadOf(rollout, snapshot);
  if (!workload || isDeleting(workload)) return initial(`Waiting for ${title} to be created`);
  const outranked = outranking(workload, snapshot);
  if (outranked) return initial(outranked.message);

  const driver = driverFor(workload, mechanism, learnedProfile(workload, snapshot));
  // Not Healthy before the labels are on: they are what makes admission hold the next update.
  const record = labelling(rollout, workload, snapshot);
  if (record.length > 0) return { record };
  const last = releases.findLast(
    ({ spec }) => spec.owner.uid === rollout.metadata.uid && spec.targets[0].uid === workload.metadata.uid,
  );
  const wording = idleReport({ rollout, workload, driver, last }, context);
  return { ...say(wording, isHeld(workload) ? leftHeld(workload) : undefined), writes: disown(workload) };
}
