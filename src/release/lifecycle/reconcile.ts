// The life of an owner's releases, for every API: begun, run, superseded, let go and pruned.

import { type Actions, type Key, merge } from "../../core/actions.ts";
import { controllerReference, isDeleting, type KubeObject, mark, setFinalizer } from "../../core/objects.ts";
import { attempt, Problem, Waiting } from "../../core/problem.ts";
import { assuming, confirm, edit, remove, type Write } from "../../core/writes.ts";
import { isInPlace } from "../../engine/progress.ts";
import { isDetached, isHeld } from "../../workloads/holding/claim.ts";
import type { Environment } from "../environment.ts";
import type { Instructions } from "../instructions.ts";
import { waitingMessage } from "../messages.ts";
import { pass, type RunningPass } from "../pass.ts";
import { isOpen, record, releasesOf, supersede } from "../records.ts";
import type { Release } from "../schema.ts";
import type { Adapter, Context, Directions } from "./adapter.ts";
import { begin, withSamePlan } from "./begin.ts";
import { withLateNetwork } from "./network-found.ts";
import { evictAfterRecovery } from "./recovery.ts";
import { publish, reportProblem, reportRefusal } from "./reports.ts";

/** Everything to do for the owner of this name, whether or not it still exists. */
export function reconcileOwner<Owner extends KubeObject>(
  adapter: Adapter<Owner>,
  key: Key,
  environment: Environment,
): Actions {
  const found = environment.snapshot.get<Owner>({ ...adapter.kind, ...key });
  const owner = found && (adapter.serves?.(found) ?? true) ? found : undefined;
  const actions = attempt(() => {
    const releases =
      adapter.filing?.list(key, environment) ?? releasesOf(environment.snapshot, { ...adapter.kind, ...key });
    return advance(adapter, owner, { ...environment, key, releases });
  });
  if (actions instanceof Problem) {
    const shown = !owner && adapter.status.ownerless?.({ ...adapter.kind, ...key }, actions, environment);
    return shown ? { writes: shown } : reportProblem(adapter.status, owner, actions, environment);
  }
  // A refused record stops every other write, status included. So the refusal has to be shown first.
  const refusal = owner && actions.record?.length && reportRefusal(adapter.status, owner, environment);
  return refusal || actions;
}

function advance<Owner extends KubeObject>(
  adapter: Adapter<Owner>,
  owner: Owner | undefined,
  context: Context,
): Actions {
  const marks = owner ? markOwner(adapter, owner, context) : [];
  if (marks.length > 0) return { record: marks };
  // The successor is made first, so that the pin and the routes always have a record.
  const [open, successor] = context.releases.filter(isOpen);
  if (open && successor) return { record: supersede(open, context.now) };
  const prepared = adapter.prepare?.(owner, context) ?? [];
  if (prepared.length > 0) return { record: prepared };
  if (open) return run(adapter, owner, open, context);
  const next = owner ? adapter.next(owner, context) : adapter.recovery?.(context);
  if (next) return { record: begin(next, context) };
  if (owner) return rest(adapter, owner, context);
  return outlast(adapter.recordsOutlast, context) ?? retire(context, { done: true });
}

function markOwner<Owner extends KubeObject>(
  adapter: Adapter<Owner>,
  owner: Owner,
  context: Context,
): Write[] {
  const { finalizer } = adapter;
  const has = finalizer !== undefined && owner.metadata.finalizers?.includes(finalizer) === true;
  // An object that is being deleted cannot get a finalizer.
  const needs = finalizer !== undefined && !adapter.isFinished?.(owner) && (has || !isDeleting(owner));
  const wanted = adapter.annotations?.(owner, context) ?? {};
  const isMarked = Object.entries(wanted).every(
    ([key, value]) => owner.metadata.annotations?.[key] === value,
  );
  if (has === needs && isMarked) return [];
  return edit(owner, (draft) => {
    if (finalizer) setFinalizer(draft, finalizer, needs);
    mark(draft, "annotations", wanted);
  });
}

/** One pass over the open release. `found` has its owner's name, and may have been made again since. */
function run<Owner extends KubeObject>(
  adapter: Adapter<Owner>,
  found: Owner | undefined,
  stored: Release,
  context: Context,
): Actions {
  const owner = found && isMadeFor(adapter, found, stored) ? found : undefined;
  const directions = adapter.direct(owner, stored, context);
  const release = withLateNetwork({ ...stored, spec: { ...stored.spec, ...directions.routed } }, context);
  const passed = pass(release, { ...standingInstructions(adapter, owner, stored), ...directions }, context);
  const { writes: acknowledged = [], notices } = directions.acknowledge ?? {};
  // A command is recorded and taken off first, or the successor would obey it too.
  if (passed.state === "superseded" && acknowledged.length === 0) {
    const next = owner && !isDeleting(owner) && adapter.successor(owner, passed.release, context);
    return { record: begin(next || withSamePlan(passed.release, context), context) };
  }

  const required = directions.requires?.(passed) ?? [];
  if (required.length > 0) return { record: required };
  const result = directions.amend?.(passed) ?? passed;
  const recorded = [...record(stored, result.release), ...acknowledged];
  if (result.state !== "running") return { record: recorded, notices };
  // Status shows what a command did only once the command is gone.
  const status = found && acknowledged.length === 0 ? report(adapter, found, result, context) : {};
  return merge(
    { record: withAssumption(recorded, result, directions), notices },
    proceed(result, status, context),
  );
}

function isMadeFor<Owner extends KubeObject>(
  { filing }: Adapter<Owner>,
  owner: Owner,
  release: Release,
): boolean {
  return owner.metadata.uid === (filing?.ownerOf(release) ?? release.spec.owner.uid);
}

/** Those of an owner that asks for nothing new. One that is deleted, or gone, lets go. */
function standingInstructions<Owner extends KubeObject>(
  { kind, oneOff }: Adapter<Owner>,
  owner: Owner | undefined,
  { spec }: Release,
): Instructions {
  const abandoned = !owner || isDeleting(owner);
  return {
    plan: spec.plan,
    id: spec.id,
    commands: [],
    abandoned,
    goesBack: abandoned && !oneOff ? `its ${kind.kind} was deleted` : undefined,
    claimant: owner ? controllerReference(owner) : { ...spec.owner, controller: true },
    isHeld: oneOff ? (workload) => !isDetached(workload) : isHeld,
  };
}

/** A pass that records nothing new needs a write to carry the assumption. */
function withAssumption(
  recorded: Write[],
  { release, moves }: RunningPass,
  { assumes }: Directions,
): Write[] {
  if (!assumes || moves.length === 0) return recorded;
  return assuming(assumes, recorded.length > 0 ? recorded : [confirm(release)]);
}

function report<Owner extends KubeObject>(
  adapter: Adapter<Owner>,
  owner: Owner,
  result: RunningPass,
  context: Context,
): Actions {
  const { kind, status } = adapter;
  const { release, wait } = result;
  if (isMadeFor(adapter, owner, release))
    return publish(status, owner, status.running(owner, result, context));
  const message = `Waiting for Release ${release.metadata.name} of the ${kind.kind} that was deleted: ${waitingMessage(release, wait, context.refusal)}`;
  return reportProblem(status, owner, new Waiting(message), context);
}

function proceed({ moves, reports, wait, release }: RunningPass, status: Actions, context: Context): Actions {
  // Clients read the workload as soon as status shows a pause, so its reports go first.
  if (reports.length > 0 && isInPlace(release.status.progress) && !context.refusal)
    return { writes: [...moves, ...reports], wakeAt: wait.until };
  return merge({ writes: moves, lazy: reports, wakeAt: wait.until }, status);
}

/** For an owner whose releases have all ended. */
function rest<Owner extends KubeObject>(adapter: Adapter<Owner>, owner: Owner, context: Context): Actions {
  const { finalizer, status } = adapter;
  const { releases, settings, refusal } = context;
  const idle = publish(status, owner, status.idle(owner, context));
  if (!finalizer || !isDeleting(owner) || adapter.isFinished) {
    // The last release tells status how it ended, whatever the limit.
    const kept = adapter.keeps?.(owner, releases) ?? releases.slice(-Math.max(1, settings.historyLimit));
    const pruning = prune(releases.filter((release) => !kept.includes(release)));
    return merge(idle, { writes: [...pruning, ...evictAfterRecovery(context)] });
  }
  // The finalizer outlasts the hand-back, so that a crash cannot lose it. Only a refusal is not waited for.
  if ((idle.record?.length || idle.writes?.length) && !refusal) return idle;
  return merge(
    idle,
    retire(context, { writes: edit(owner, (draft) => setFinalizer(draft, finalizer, false)) }),
  );
}

function outlast(milliseconds: number | undefined, { releases, now }: Context): Actions | undefined {
  const { rejection, endedAt = 0 } = releases.at(-1)?.status.progress ?? {};
  const wakeAt = endedAt + (milliseconds ?? Number.NEGATIVE_INFINITY);
  return rejection !== undefined && now < wakeAt ? { wakeAt } : undefined;
}

/** Releases have no owner reference, so we delete them. `last` is done once they are gone. */
function retire({ releases }: Context, last: Actions): Actions {
  const writes = prune(releases);
  return writes.length > 0 ? { writes } : last;
}

function prune(finished: Release[]): Write[] {
  return finished.filter((release) => !isDeleting(release)).map(remove);
}
