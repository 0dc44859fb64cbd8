// The life of a RolloutRun or a ScaleRun: begun, driven, and finished once its release has ended.

import { RUN } from "../../api/keys.ts";
import { RELEASE } from "../../api/kinds.ts";
import { PROGRESSING_INFO, PROTECTION, ROLLOUT_RUN } from "../../api/kusionstack/keys.ts";
import type { Placed } from "../../api/kusionstack/match.ts";
import { labelValue } from "../../api/names.ts";
import { isDeleting, mark, setFinalizer } from "../../api/objects.ts";
import { attempt, Problem } from "../../api/problem.ts";
import type { Release } from "../../api/sluice/release.ts";
import type { Snapshot } from "../../api/snapshot.ts";
import { edit, type Write } from "../../api/writes.ts";
import type { Environment } from "../../release/environment.ts";
import { isOpen, prune, releasesOf, supersede } from "../../release/records.ts";
import { unclaim } from "../../workloads/claim.ts";
import type { Actions, Key } from "../actions.ts";
import { begin, Waiting } from "./begin.ts";
import { orderFor, orderOn } from "./commands.ts";
import { drive, letGo } from "./drive.ts";
import { disownPlaced, editPlaced, findPlaced, findTarget, isServed } from "./fleet.ts";
import { isFinished, isScaling, ledgerOf, namesIn, ownerOf, type Run, stagesOf } from "./stages.ts";
import { finalStatus, redundantStatus, stalledStatus } from "./status.ts";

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
  if (open) return run && isOwn(open) ? drive(run, open, environment) : letGo(open, environment);

  const orphans = releases.filter((release) => !isOwn(release));
  // A run that was removed by force has left its traces.
  const left = run ? [] : orphans.flatMap((release) => removeTraces(key, targetsOf(release, snapshot)));
  const pruned = left.length > 0 ? left : prune(orphans, 0);
  if (pruned.length > 0) return { writes: pruned };
  return run ? beginOrFinish(key, run, releases.at(-1), environment) : { done: true };
}

/** For a run with no open release. */
function beginOrFinish(key: RunKey, run: Run, last: Release | undefined, environment: Environment): Actions {
  const { snapshot } = environment;
  const protect = (present: boolean): Write[] =>
    edit(run, (draft) => setFinalizer(draft, PROTECTION, present));
  if (isFinished(run)) return { writes: orderOn(run)?.spend ?? protect(false) };
  if (!isDeleting(run) && protect(true).length > 0) return { record: protect(true) };

  const earlier = last ? undefined : openReleaseOfOwner(run, snapshot);
  const twin = earlier && twinOf(run, earlier, snapshot);
  if (twin) return redundantStatus(run, twin, environment);

  const order = orderFor(run, snapshot);
  if (!last && !isDeleting(run) && order?.word !== "cancel") {
    if (!earlier) return { record: begin(run, environment) };
    throw new Waiting(`Waiting for Release ${earlier.metadata.name} of an earlier run to let go`);
  }
  const traces = removeTraces(key, namedIn(run, snapshot), !last && !isScaling(run));
  return traces.length > 0 ? { writes: traces } : finalStatus(run, last, environment);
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
      if (unmarks) unclaim(draft);
    });
    return writes.length > 0 ? writes : disownPlaced(placed);
  });
}
