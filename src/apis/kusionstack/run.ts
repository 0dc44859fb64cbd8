// The life of a RolloutRun or a ScaleRun: begun, driven, and finished once its release has ended.

import { type Actions, type Key, merge } from "../../core/actions.ts";
import { RUN } from "../../core/keys.ts";
import { RELEASE } from "../../core/kinds.ts";
import {
  BOUND_BY,
  KUSIONSTACK_ROLLOUT,
  PROGRESSING_INFO,
  PROTECTION,
  ROLLOUT_RUN,
} from "../../core/kusionstack-keys.ts";
import { labelValue } from "../../core/names.ts";
import { isDeleting, mark, sameKind, setFinalizer } from "../../core/objects.ts";
import { attempt, Problem } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { confirm, edit, type Write } from "../../core/writes.ts";
import type { Environment } from "../../release/environment.ts";
import { gaveWay, isOpen, isUnderRelease, prune, releasesOf, supersede } from "../../release/records.ts";
import type { Release } from "../../release/schema.ts";
import { unmark } from "../../workloads/holding/claim.ts";
import { endedBefore, markServed, servedOf } from "../served.ts";
import { begin, Waiting } from "./begin.ts";
import { boundBy } from "./binding.ts";
import { orderFor, orderOn } from "./commands.ts";
import { drive, letGo } from "./drive.ts";
import { disownPlaced, editPlaced, findPlaced, findTarget, isServed, notePlaced } from "./fleet.ts";
import { awaitsPredecessor, bequeath, heirOf, predecessorOf } from "./heir.ts";
import type { Placed } from "./schema/match.ts";
import { isFinished, isScaling, ledgerOf, namesIn, ownerOf, type Run, stagesOf } from "./stages.ts";
import { canceledStatus, finalStatus, stalledStatus } from "./status.ts";

export interface RunKey extends Key {
  kind: string;
}

/** The run that a Release was made for, if any. */
export function runKeyOf(release: Release): RunKey | undefined {
  const { namespace = "", labels } = release.metadata;
  if (labels?.[RUN] === undefined) return undefined;
  const { kind, name } = ledgerOf(release).run;
  return { namespace, name, kind };
}

export function reconcileRun(key: RunKey, environment: Environment): Actions {
  const run = environment.snapshot.get<Run>({ ...ROLLOUT_RUN, ...key });
  if (run && !isServed(run, environment)) return { done: true };
  const actions = attempt(() => reconcile(key, run, environment));
  if (!run) {
    if (actions instanceof Problem) throw actions;
    return actions;
  }
  if (actions instanceof Problem) {
    // An order that cannot be obeyed now must not take effect at a time that nobody expects.
    const order = orderFor(run, environment.snapshot);
    const stale = order && !["pause", "cancel"].includes(order.word) ? order.spend : [];
    if (stale.length > 0) return { writes: stale };
    return stalledStatus(
      run,
      { message: actions.message, isError: !(actions instanceof Waiting) },
      environment,
    );
  }
  // A refused record stops every other write, so the refusal has to go first.
  const { refusal } = environment;
  if (!refusal || !actions.record?.length || isFinished(run) || run.status?.error?.message === refusal)
    return actions;
  return { ...stalledStatus(run, { message: refusal, isError: true }, environment), reportsRefusal: true };
}

function reconcile(key: RunKey, run: Run | undefined, environment: Environment): Actions {
  const { snapshot } = environment;
  const releases = releasesFor(key, environment);
  const isOwn = (release: Release): boolean => ledgerOf(release).run.uid === run?.metadata.uid;
  const [open, successor] = releases.filter(isOpen);
  if (open && successor) return { record: supersede(open, environment.now) };
  const heir = open && heirOf(open, snapshot);
  if (heir) return { record: [...bequeath(releases, heir, snapshot), ...supersede(open, environment.now)] };
  if (open && awaitsPredecessor(open, snapshot)) return {};
  if (open) return run && isOwn(open) ? carryOn(run, open, environment) : letGo(open, environment);

  const orphans = releases.filter((release) => !isOwn(release));
  // A run that was removed by force has left its traces.
  const left = run ? [] : orphans.flatMap((release) => removeTraces(key, targetsOf(release, snapshot)));
  const pruned = left.length > 0 ? left : prune(orphans, 0);
  if (pruned.length > 0) return { writes: pruned };
  return run ? beginOrFinish(key, run, endOf(releases), environment) : { done: true };
}

/** The closed release that says how the run ended. One that yields ends it, and gives way to that of another run. */
function endOf(releases: Release[]): Release | undefined {
  const last = releases.at(-1);
  return last && (ledgerOf(last).yields ?? !gaveWay(last)) ? last : undefined;
}

function carryOn(run: Run, release: Release, environment: Environment): Actions {
  if (ledgerOf(release).yields) {
    const ending = isFinished(run) ? { writes: close(run) } : finalStatus(run, release, environment);
    return merge(letGo(release, environment), ending);
  }
  const served = edit(run, (draft) => {
    markServed(draft, "begun");
    mark(draft, "annotations", { [BOUND_BY]: rolloutOf(run) });
  });
  return served.length > 0 ? { record: served } : drive(run, release, environment);
}

/** The last writes to a finished run. */
function close(run: Run): Write[] {
  return (
    orderOn(run)?.spend ??
    edit(run, (draft) => {
      setFinalizer(draft, PROTECTION, false);
      if (!isDeleting(run)) markServed(draft, "ended");
    })
  );
}

/** For a run with no open release. */
function beginOrFinish(key: RunKey, run: Run, last: Release | undefined, environment: Environment): Actions {
  const { snapshot } = environment;
  if (isFinished(run)) return { writes: close(run) };
  const restored = last ? undefined : whyRestored(run);
  if (restored) return canceledStatus(run, restored, environment);
  const protect = isDeleting(run) ? [] : edit(run, (draft) => setFinalizer(draft, PROTECTION, true));
  if (protect.length > 0) return { record: protect };
  if (!last) return beginOrCancel(key, run, environment);
  const traces = removeTraces(key, namedIn(run, snapshot));
  return traces.length > 0 ? { writes: traces } : finalStatus(run, last, environment);
}

function beginOrCancel(key: RunKey, run: Run, environment: Environment): Actions {
  const { snapshot } = environment;
  const predecessor = predecessorOf(run, snapshot);
  const earlier = predecessor ? undefined : openReleaseOfOwner(run, snapshot);
  const twin = earlier && twinOf(run, earlier, snapshot);
  const unbegun = "The run was cancelled before it began";
  if (twin) {
    const message = `${unbegun}: ${twin.kind} ${twin.metadata.name} of the same Rollout is active`;
    return canceledStatus(run, message, environment);
  }

  const named = namedIn(run, snapshot);
  // What a lost release has left is taken back by a new one, even for a run that is cancelled.
  const isFree = named.every(({ workload }) => !isUnderRelease(workload, snapshot));
  const lost = servedOf(run) === "begun" && isFree && named.length === namesIn(stagesOf(run)).length;
  if (!lost && (isDeleting(run) || orderFor(run, snapshot)?.word === "cancel")) {
    const notes = isScaling(run) ? [] : named.flatMap((placed) => notePlaced(placed, snapshot));
    const traces = notes.length > 0 ? notes : removeTraces(key, named, !isScaling(run));
    return traces.length > 0 ? { writes: traces } : canceledStatus(run, unbegun, environment);
  }
  if (earlier) throw new Waiting(`Waiting for Release ${earlier.metadata.name} of an earlier run to let go`);
  return {
    record: [...(predecessor ? [confirm(predecessor)] : []), ...begin(run, environment, predecessor)],
  };
}

/** Without its Rollout as its owner, a run would escape the guards that name that Rollout. */
function whyRestored(run: Run): string | undefined {
  if (servedOf(run) === "ended") return endedBefore(run);
  const rollout = boundBy(run);
  return rollout === undefined || rolloutOf(run) !== undefined
    ? undefined
    : `The run has lost Rollout ${rollout} as its owner, as in a restore, so that Rollout starts another`;
}

function rolloutOf(run: Run): string | undefined {
  const owner = ownerOf(run);
  return sameKind(owner, KUSIONSTACK_ROLLOUT) ? owner.name : undefined;
}

/** Releases of one owner are no rivals, since one may take over from another. So two runs must not both have one. */
function openReleaseOfOwner(run: Run, snapshot: Snapshot): Release | undefined {
  return releasesOf(snapshot, { ...ownerOf(run), namespace: run.metadata.namespace }).find(isOpen);
}

/** The release's run, if that is of the same Rollout. A create that lands, but is reported as failed, can leave two. */
function twinOf(run: Run, release: Release, snapshot: Snapshot): Run | undefined {
  const { kind, name, uid } = ledgerOf(release).run;
  const other = snapshot.get<Run>({ ...ROLLOUT_RUN, kind, namespace: run.metadata.namespace, name });
  const isActive = other && other.metadata.uid === uid && !isFinished(other) && !isDeleting(other);
  return isActive && release.spec.owner.uid === ownerOf(run).uid ? other : undefined;
}

/** Oldest first. */
function releasesFor({ namespace, kind, name }: RunKey, { snapshot }: Environment): Release[] {
  const isFor = (release: Release): boolean =>
    runKeyOf(release)?.kind === kind && runKeyOf(release)?.name === name;
  const labelled = snapshot.list<Release>({
    ...RELEASE,
    namespace,
    selector: { matchLabels: { [RUN]: labelValue(name) } },
  });
  const owners = new Map(
    labelled.filter(isFor).map(({ spec: { owner } }) => [`${owner.kind}/${owner.name}`, owner]),
  );
  return [...owners.values()].flatMap((owner) => releasesOf(snapshot, { ...owner, namespace })).filter(isFor);
}

/** The workloads of a run that can be read. */
function namedIn(run: Run, snapshot: Snapshot): Placed[] {
  return namesIn(stagesOf(run)).flatMap((name) => {
    const placed = attempt(() => findTarget(run, name, snapshot));
    return placed instanceof Problem ? [] : placed;
  });
}

function targetsOf({ metadata: { namespace }, spec }: Release, snapshot: Snapshot): Placed[] {
  return spec.targets.flatMap((target) => findPlaced(snapshot, namespace, target) ?? []);
}

/** A run that is cancelled before it began `unmarks` the waiting updates, or its Rollout would start another at once. */
function removeTraces({ name }: RunKey, workloads: Placed[], unmarks = false): Write[] {
  return workloads.flatMap((placed) => {
    const info = placed.workload.metadata.annotations?.[PROGRESSING_INFO];
    // Another run has it by now.
    if (info && !info.includes(`"rolloutID":${JSON.stringify(name)}`)) return [];
    const writes = editPlaced(placed, (draft) => {
      mark(draft, "annotations", { [PROGRESSING_INFO]: undefined });
      if (unmarks) unmark(draft);
    });
    return writes.length > 0 ? writes : disownPlaced(placed);
  });
}
