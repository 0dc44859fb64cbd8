import { type Actions, type Key, merge } from "../../../core/actions.ts";
import { HANDOVER } from "../../../core/kinds.ts";
import { controllerReference, isDeleting } from "../../../core/objects.ts";
import { attempt, Problem } from "../../../core/problem.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { editStatus, type Write } from "../../../core/writes.ts";
import type { Environment } from "../../../release/environment.ts";
import type { Mandate } from "../../../release/mandate.ts";
import { pass } from "../../../release/pass.ts";
import { isOpen, prune, record, releasesOf, supersede } from "../../../release/records.ts";
import type { Release } from "../../../release/schema.ts";
import { isDetached } from "../../../workloads/holding/claim.ts";
import { lendLabels } from "../../lent.ts";
import { proceed } from "../../proceed.ts";
import { showingSetbacks, type StatusLine } from "../../setbacks.ts";
import {
  begin,
  beginAgain,
  beginOrRecover,
  hasLostRecord,
  hasNewGiver,
  isAskedFor,
  isInPlace,
  type Next,
} from "./begin.ts";
import { callHooks, hookGate } from "./hooks.ts";
import { type Last, lastOf, lastRecord, noteLast } from "./last.ts";
import { handoverPlan } from "./plan.ts";
import type { Handover, HandoverStatus } from "./schema.ts";
import { endedStatus, recalledStatus, runningStatus, settledStatus } from "./status.ts";
import { removeTraces } from "./traces.ts";

/** Everything to do for the Handover of this name, whether or not it still exists. */
export function reconcileHandover(key: Key, environment: Environment): Actions {
  const found = environment.snapshot.get<Handover>({ ...HANDOVER, ...key });
  const handover = found && !isDeleting(found) ? found : undefined;
  const status: StatusLine | undefined = handover && {
    message: handover.status?.message,
    show: (message) => report(handover, { ...handover.status, phase: "Waiting", message }, environment),
  };
  return showingSetbacks(() => reconcile(key, handover, environment), status, environment);
}

function reconcile(key: Key, handover: Handover | undefined, environment: Environment): Actions {
  const { snapshot, now, settings } = environment;
  const releases = releasesOf(snapshot, { ...HANDOVER, ...key });
  const [open, successor] = releases.filter(isOpen);
  if (open && successor) return { record: supersede(open, now) };
  const isOwn = open?.spec.owner.uid === handover?.metadata.uid;
  const owner = isOwn ? handover : undefined;
  const note = open ? noting(owner, open, environment) : [];
  // Once the Handover has noted this release, only records that may be lost name the instances of earlier ones.
  const earlier =
    note.length > 0
      ? removeTraces(
          releases.filter((each) => each !== open),
          owner,
          snapshot,
        )
      : [];
  if (note.length > 0) return { record: earlier.length > 0 ? earlier : note };
  if (open) return run(open, owner, releases, environment);

  const traces = removeTraces(releases, handover, snapshot);
  if (traces.length > 0) return { writes: traces };
  // The last release says what was asked for, and who the source of the next one is.
  const pruned = prune(releases, handover ? Math.max(1, settings.historyLimit) : 0);
  if (pruned.length > 0) return { writes: pruned };
  return handover ? idle(handover, releases, environment) : { done: true };
}

function idle(handover: Handover, releases: Release[], environment: Environment): Actions {
  const { snapshot } = environment;
  const last = lastRecord(handover, releases);
  const hooks = last && callHooks(handover, last, environment);
  const ended = last && { ...endedStatus(last), hooks: hooks?.progress };
  if (ended && hooks?.waiting)
    return report(
      handover,
      { ...ended, phase: "Finalizing", message: `Finishing: ${hooks.waiting}` },
      environment,
    );

  const served = servedBy(handover, releases, snapshot);
  const next = served && !isInPlace(handover) ? undefined : beginOrRecover(handover, releases, snapshot);
  if (next && !(served && last && repeats(next.release, last))) return { record: next.writes };
  const note = noting(handover, last, environment);
  if (note.length > 0) return { record: note };
  const status = served ? (ended ?? recalledStatus(served)) : undefined;
  return report(
    handover,
    { ...(status ?? settledStatus(handover, snapshot)), hooks: hooks?.progress },
    environment,
  );
}

/** The release that has done what the spec asks for, if the last one has. */
function servedBy(handover: Handover, releases: Release[], snapshot: Snapshot): Last | undefined {
  const last = lastOf(handover, releases);
  // A Release that was deleted has ended as aborted, and the next one waits for a retry.
  const wasDeleted = last?.outcome === "Aborted" && !lastRecord(handover, releases);
  if (!last?.outcome || wasDeleted || hasLostRecord(handover, snapshot)) return undefined;
  return isAskedFor(handover, last.target) ? last : undefined;
}

/** A note that is refused must not keep an abort from being carried out. */
function noting(
  handover: Handover | undefined,
  release: Release | undefined,
  { refusal }: Environment,
): Write[] {
  return handover && !refusal ? noteLast(handover, release) : [];
}

/** A revision that was let go of in place is not taken up again. One that comes back after its rollback is. */
function repeats(next: Release, last: Release): boolean {
  const [target, before] = [next.spec.targets[0], last.spec.targets[0]];
  const same = target.uid === before.uid && target.revision === before.revision;
  return same && last.status.progress.outcome !== "RolledBack";
}

function run(
  release: Release,
  handover: Handover | undefined,
  releases: Release[],
  environment: Environment,
): Actions {
  const { snapshot, refusal } = environment;
  const outdated = handover !== undefined && !isAskedFor(handover, release.spec.targets[0]);
  const carriesOver = outdated && !isInPlace(handover) && canCarryOver(release);
  const next = carriesOver ? attempt(() => begin(handover, releases, snapshot)) : undefined;
  if (next && !(next instanceof Problem)) return { record: next.writes };

  const { mandate, fault } = mandateOf(release, outdated && !carriesOver ? undefined : handover, next);
  const result = pass(release, mandate, environment);
  const again = (): Next | undefined => handover && beginAgain(handover, result.release, releases, snapshot);
  if (result.state === "superseded") {
    return { record: again()?.writes ?? supersede(release, environment.now) };
  }
  // One that cannot be taken in, such as another release's, counts as deleted.
  const adopting = hasNewGiver(result.release, snapshot) ? attempt(again) : undefined;
  if (adopting && !(adopting instanceof Problem)) return { record: adopting.writes };

  const labels = lendLabels(result);
  if (labels.length > 0 && !refusal) return { record: labels };
  const recorded = { record: record(release, result.release) };
  // One that is being deleted goes with this write.
  if (result.state === "ended")
    return merge({ record: noting(handover, result.release, environment) }, recorded);
  if (!handover) return merge(recorded, proceed(result, environment));

  const status = runningStatus(result, refusal);
  const message = fault ? `${status.message}; ${fault}` : status.message;
  const hooks = callHooks(handover, result.release, environment).progress;
  const reported = report(handover, { ...status, message, hooks }, environment);
  return merge(recorded, proceed(result, environment, reported));
}

/** Between instances, the next release takes over the pods as they are. Any other, or one that is all but over, ends first. */
function canCarryOver({ spec, status }: Release): boolean {
  return Boolean(spec.targets[0].transfer?.givers.length) && status.progress.handBack !== "clear";
}

/** A spec that cannot be carried out pauses the release on the plan that it has, so that an abort still works. */
function mandateOf(
  release: Release,
  handover: Handover | undefined,
  obstacle: Problem | undefined,
): { mandate: Mandate; fault?: string } {
  const { spec } = release;
  const asked = handover && (obstacle ?? attempt(() => handoverPlan(handover.spec, spec.targets[0])));
  const fault = asked instanceof Problem ? asked.message : undefined;
  return {
    fault,
    mandate: {
      plan: asked instanceof Problem ? { ...spec.plan, paused: true } : (asked ?? spec.plan),
      id: spec.id,
      commands: [],
      abandoned: !handover,
      claimant: handover ? controllerReference(handover) : { ...spec.owner, controller: true },
      gate: handover && hookGate(handover, release),
      ownsPause: true,
      isHeld: (workload) => !isDetached(workload),
    },
  };
}

/** Counts and messages may be over in a moment. What clients and hooks wait for is written at once. */
function report(handover: Handover, given: HandoverStatus, { now }: Environment): Actions {
  const status = { ...given, observedGeneration: handover.metadata.generation };
  const essence = (of?: HandoverStatus): string =>
    [
      of?.observedGeneration,
      of?.phase,
      of?.currentBatch,
      of?.hooks?.passed.length,
      of?.hooks?.failures,
    ].join();
  const writes = editStatus(handover, status);
  const { retryAt = now } = status.hooks ?? {};
  return {
    ...(essence(status) === essence(handover.status) ? { lazy: writes } : { writes }),
    wakeAt: retryAt > now ? retryAt : undefined,
  };
}
