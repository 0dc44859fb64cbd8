// A RolloutRun or a ScaleRun: one release of several workloads.

import type { Actions, Key } from "../../core/actions.ts";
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
import { isDeleting, mark, sameKind } from "../../core/objects.ts";
import { Problem, readable, Waiting } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { confirm, type Write } from "../../core/writes.ts";
import type { Environment } from "../../release/environment.ts";
import type { Adapter, Context, Report } from "../../release/lifecycle/adapter.ts";
import type { NextRelease } from "../../release/lifecycle/begin.ts";
import { reconcileOwner } from "../../release/lifecycle/reconcile.ts";
import { endedBefore, SERVED, servedOf } from "../../release/lifecycle/served.ts";
import type { RunningPass } from "../../release/pass.ts";
import { gaveWay, isOpen, isUnderRelease, releasesOf } from "../../release/records.ts";
import type { Release } from "../../release/schema.ts";
import { viewOf } from "../../release/view.ts";
import { unmark } from "../../workloads/holding/claim.ts";
import { releaseFor } from "./begin.ts";
import { boundBy } from "./binding.ts";
import { commandFor, commandOn } from "./commands.ts";
import { awaitedOf } from "./common-status.ts";
import { direct, marksOf } from "./directions.ts";
import { handOverCanary, predecessorOf } from "./last-canary.ts";
import { tolerantFrom } from "./plan.ts";
import type { Placed } from "./schema/match.ts";
import { isFinished, isScaling, ledgerOf, namesIn, ownerOf, type Run, stagesOf } from "./stages.ts";
import { canceledStatus, finalStatus, runningStatus, stalledStatus } from "./status.ts";
import { disownPlaced, editPlaced, findPlaced, findTarget, isServed, notePlaced } from "./workloads.ts";

export interface RunKey extends Key {
  kind: string;
}

const ADAPTER: Omit<Adapter<Run>, "kind"> = {
  finalizer: PROTECTION,
  oneOff: true,
  isFinished,
  keeps: ownReleases,
  annotations,
  prepare,
  next,
  successor: (run, interrupted, context) => releaseFor(run, context, interrupted),
  direct,
  status: {
    running,
    idle,
    stalled,
    problemOf: ({ status }) => status?.error?.message,
    awaited: awaitedOf,
  },
};

export function reconcileRun({ kind, ...key }: RunKey, environment: Environment): Actions {
  const run = environment.snapshot.get<Run>({ ...ROLLOUT_RUN, kind, ...key });
  if (run && !isServed(run, environment)) return { done: true };
  const filing = {
    list: () => releasesFor({ kind, ...key }, environment),
    ownerOf: (release: Release) => ledgerOf(release).run.uid,
  };
  return reconcileOwner({ ...ADAPTER, kind: { ...ROLLOUT_RUN, kind }, filing }, key, environment);
}

/** The run that a Release was made for, if any. */
export function runKeyOf(release: Release): RunKey | undefined {
  const { namespace = "", labels } = release.metadata;
  if (labels?.[RUN] === undefined) return undefined;
  const { kind, name } = ledgerOf(release).run;
  return { namespace, name, kind };
}

/** Oldest first. Those of a Rollout's run are filed under that Rollout. */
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

function ownReleases(run: Run, releases: Release[]): Release[] {
  return releases.filter((release) => ledgerOf(release).run.uid === run.metadata.uid);
}

function annotations(run: Run, { releases }: Context): Record<string, string | undefined> {
  if (isFinished(run)) return isDeleting(run) ? {} : { [SERVED]: "ended" };
  return ownReleases(run, releases).some(isOpen) ? { [SERVED]: "begun", [BOUND_BY]: rolloutOf(run) } : {};
}

function prepare(run: Run | undefined, context: Context): Write[] {
  const { releases, snapshot, key } = context;
  const open = releases.find(isOpen);
  const handingOver = open ? handOverCanary(open, context) : [];
  if (handingOver.length > 0) return handingOver;
  if (run) return (isFinished(run) && commandOn(run)?.spend) || [];
  // A run that was removed by force has left its traces.
  return open ? [] : releases.flatMap((release) => removeTraces(key.name, targetsOf(release, snapshot)));
}

function next(run: Run, context: Context): NextRelease | undefined {
  const { snapshot } = context;
  if (isFinished(run) || endOf(run, context) || cancellationOf(run, snapshot)) return undefined;
  const predecessor = predecessorOf(run, snapshot);
  const earlier = predecessor ? undefined : openReleaseOfOwner(run, snapshot);
  if (earlier) throw new Waiting(`Waiting for Release ${earlier.metadata.name} of an earlier run to let go`);
  const release = releaseFor(run, context, predecessor);
  return predecessor
    ? { ...release, confirms: [confirm(predecessor), ...(release.confirms ?? [])] }
    : release;
}

function running(run: Run, result: RunningPass, context: Context): Report<Run> {
  const ledger = ledgerOf(result.release);
  if (ledger.yields) return isFinished(run) ? {} : finalStatus(run, result.release, context);
  // The plan changes when the batch starts to put up with unready pods.
  const tolerant = tolerantFrom({ run, ledger }, viewOf(result.release).step) ?? 0;
  const wakeAt = tolerant > context.now ? tolerant : undefined;
  return { ...runningStatus({ run, ledger, result }, context), writes: marksOf(run, result), wakeAt };
}

function idle(run: Run, context: Context): Report<Run> {
  if (isFinished(run)) return {};
  const last = endOf(run, context);
  if (last) {
    const record = removeTraces(run.metadata.name, namedIn(run, context.snapshot));
    return { ...finalStatus(run, last, context), record };
  }
  const { message = "", record } = cancellationOf(run, context.snapshot) ?? {};
  return { ...canceledStatus(run, message, context), record };
}

function stalled(run: Run, problem: Problem, environment: Environment): Report<Run> {
  // A command that cannot be obeyed now must not take effect at a time that nobody expects.
  const command = commandFor(run, environment.snapshot);
  const record = command && !["pause", "cancel"].includes(command.word) ? command.spend : [];
  return isFinished(run) ? {} : { ...stalledStatus(run, problem, environment), record };
}

/** The closed release that says how the run ended. One that yields ends it, and gives way to that of another run. */
function endOf(run: Run, { releases }: Context): Release | undefined {
  const last = ownReleases(run, releases).at(-1);
  return last && (ledgerOf(last).yields ?? !gaveWay(last)) ? last : undefined;
}

/** Why a run ends with no release, and what has to be written before it does. */
function cancellationOf(run: Run, snapshot: Snapshot): { message: string; record?: Write[] } | undefined {
  const restored = whyRestored(run);
  if (restored) return { message: restored };
  const message = "The run was cancelled before it began";
  const twin = predecessorOf(run, snapshot) ? undefined : twinOf(run, snapshot);
  if (twin)
    return { message: `${message}: ${twin.kind} ${twin.metadata.name} of the same Rollout is active` };
  if (!isDeleting(run) && commandFor(run, snapshot)?.word !== "cancel") return undefined;

  const named = namedIn(run, snapshot);
  const isFree = named.every(({ workload }) => !isUnderRelease(workload, snapshot));
  // What a lost release has left is taken back by a new one, even for a run that is cancelled.
  if (servedOf(run) === "begun" && isFree && named.length === namesIn(stagesOf(run)).length) return undefined;
  const notes = isScaling(run) ? [] : named.flatMap((placed) => notePlaced(placed, snapshot));
  return {
    message,
    record: notes.length > 0 ? notes : removeTraces(run.metadata.name, named, !isScaling(run)),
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

/** Another active run of the same Rollout. A create that lands, but is reported as failed, can leave two. */
function twinOf(run: Run, snapshot: Snapshot): Run | undefined {
  const release = openReleaseOfOwner(run, snapshot);
  if (!release || release.spec.owner.uid !== ownerOf(run).uid) return undefined;
  const { kind, name, uid } = ledgerOf(release).run;
  const other = snapshot.get<Run>({ ...ROLLOUT_RUN, kind, namespace: run.metadata.namespace, name });
  return other && other.metadata.uid === uid && !isFinished(other) && !isDeleting(other) ? other : undefined;
}

/** The workloads of a run that can be read. */
function namedIn(run: Run, snapshot: Snapshot): Placed[] {
  return namesIn(stagesOf(run)).flatMap((name) => readable(() => findTarget(run, name, snapshot)) ?? []);
}

function targetsOf({ metadata: { namespace }, spec }: Release, snapshot: Snapshot): Placed[] {
  return spec.targets.flatMap((target) => findPlaced(snapshot, namespace, target) ?? []);
}

/** A run that is cancelled before it began `unmarks` the waiting updates, or its Rollout would start another at once. */
function removeTraces(name: string, workloads: Placed[], unmarks = false): Write[] {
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
