// A Handover moves pods from one workload to another in batches, or updates one in place.

import type { Actions, Key } from "../../../core/actions.ts";
import { HANDOVER } from "../../../core/kinds.ts";
import { isDeleting } from "../../../core/objects.ts";
import type { Write } from "../../../core/writes.ts";
import type { Adapter, Context, Report } from "../../../release/lifecycle/adapter.ts";
import type { NextRelease } from "../../../release/lifecycle/begin.ts";
import { runEndHooks } from "../../../release/end-hooks.ts";
import type { Environment } from "../../../release/environment.ts";
import { reconcileOwner } from "../../../release/lifecycle/reconcile.ts";
import { adoptHandoverHooks } from "../../../release/migration/hooks.ts";
import { isOpen } from "../../../release/records.ts";
import type { Release } from "../../../release/schema.ts";
import { viewOf } from "../../../release/view.ts";
import { hasLostRecord, isAskedFor, isInPlace, nextAgain, nextOrRecovery } from "./begin.ts";
import { carryOver, direct } from "./directions.ts";
import { hookProgress, hooksOf } from "./hooks.ts";
import { type Last, lastOf, lastRecord, noteLast } from "./last.ts";
import type { Handover } from "./schema.ts";
import { endedStatus, recalledStatus, runningStatus, settledStatus } from "./status.ts";
import { removeTraces } from "./traces.ts";

const ADAPTER: Adapter<Handover> = {
  kind: HANDOVER,
  oneOff: true,
  serves: (handover) => !isDeleting(handover),
  prepare,
  next,
  successor: nextAgain,
  direct,
  status: {
    running: (handover, pass, { refusal }) => ({
      status: { ...runningStatus(pass, refusal), hooks: hookProgress(handover, pass.release) },
    }),
    idle,
    stalled: (handover, { message }) => ({ status: { ...handover.status, phase: "Waiting", message } }),
    awaited: ({ status }) => [status?.currentBatch, status?.hooks?.passed.length, status?.hooks?.failures],
  },
};

export function reconcileHandover(key: Key, environment: Environment): Actions {
  return reconcileOwner(ADAPTER, key, environment);
}

function prepare(handover: Handover | undefined, context: Context): Write[] {
  const latest = context.releases.at(-1);
  const adopted =
    handover &&
    latest &&
    adoptHandoverHooks(latest, handover.status?.hooks, hooksOf(handover, latest), context.now);
  if (adopted?.length) return adopted;
  const open = context.releases.find(isOpen);
  if (!open) return removeTraces(context.releases, handover, context.snapshot);
  const writes =
    handover?.metadata.uid === open.spec.owner.uid ? carryOver(handover, open, context) : undefined;
  return Array.isArray(writes) ? writes : [];
}

function next(handover: Handover, context: Context): NextRelease | undefined {
  const last = lastRecord(handover, context.releases);
  if (last && runEndHooks(last, hooksOf(handover, last), context)) return undefined;
  const served = servedBy(handover, context);
  const due = served && !isInPlace(handover) ? undefined : nextOrRecovery(handover, context);
  return due && served && last && repeats(due, last) ? undefined : due;
}

function idle(handover: Handover, context: Context): Report<Handover> {
  const last = lastRecord(handover, context.releases);
  const hooks = last && hookProgress(handover, last);
  const ended = last && endedStatus(last);
  const ending = last && runEndHooks(last, hooksOf(handover, last), context);
  if (ending)
    return {
      ...ending,
      status: { ...ended, phase: "Finalizing", message: `Finishing: ${ending.waiting}`, hooks },
    };
  const served = servedBy(handover, context);
  const status = (served && (ended ?? recalledStatus(served))) ?? settledStatus(handover, context.snapshot);
  return { status: { ...status, hooks }, record: context.refusal ? [] : noteLast(handover, last) };
}

/** The release that has done what the spec asks for, if the last one has. */
function servedBy(handover: Handover, { releases, snapshot }: Context): Last | undefined {
  const last = lastOf(handover, releases);
  // A Release that was deleted has ended as aborted, and the next one waits for a retry.
  const wasDeleted = last?.outcome === "Aborted" && !lastRecord(handover, releases);
  if (!last?.outcome || wasDeleted || hasLostRecord(handover, snapshot)) return undefined;
  return isAskedFor(handover, last.target) ? last : undefined;
}

/** A revision that was let go of in place is not taken up again. One that comes back after its rollback is. */
function repeats({ starts: [{ target }] }: NextRelease, last: Release): boolean {
  const [before] = last.spec.targets;
  const same = target.uid === before.uid && target.revision === before.revision;
  return same && viewOf(last).outcome !== "RolledBack";
}
