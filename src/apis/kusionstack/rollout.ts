// A Rollout binds workloads, so that admission holds their updates, and starts a run for each release.

import { type Actions, type Key, merge } from "../../core/actions.ts";
import { inCluster, toCluster } from "../../core/clusters.ts";
import { ROLLOUT } from "../../core/kinds.ts";
import {
  KUSIONSTACK_ROLLOUT,
  PROGRESSING_INFO,
  PROTECTION,
  ROLLOUT_RUN,
  TRAFFIC_TOPOLOGY,
  TRIGGER,
} from "../../core/kusionstack-keys.ts";
import { isControlledBy, isDeleting, mark, refOf, setFinalizer } from "../../core/objects.ts";
import { attempt, Problem, readable } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { disown, edit, remove, type Write } from "../../core/writes.ts";
import { outranking } from "../../release/enforcement.ts";
import type { Environment } from "../../release/environment.ts";
import { forgetLifted, scaleHalfway } from "../../release/held/halfway.ts";
import { keepStable } from "../../release/held/keep-stable.ts";
import { evictLatePods } from "../../release/lifecycle/recovery.ts";
import { isUnderRelease, releasesOf } from "../../release/records.ts";
import { holderOf } from "../kruise/rollout/holder.ts";
import { bind, boundBy, unbinding } from "./binding.ts";
import { commandOn, spend } from "./commands.ts";
import { missesWorkload } from "./recovery.ts";
import { runSpecOf } from "./resolve.ts";
import type { RolloutState } from "./rollout-state.ts";
import { report } from "./rollout-status.ts";
import { binderOf, type Placed } from "./schema/match.ts";
import type { WorkloadRef } from "./schema/parts.ts";
import type { KusionStackRollout } from "./schema/rollout.ts";
import type { RolloutRun, RunSpec } from "./schema/run.ts";
import { isFinished, ledgerOf } from "./stages.ts";
import { start, type Start, strategyOf } from "./trigger.ts";
import {
  disownPlaced,
  editPlaced,
  findMatching,
  isServed,
  kindOf,
  requireProfile,
  titleOfPlaced,
} from "./workloads.ts";

export interface RolloutKey extends Key {
  /** After its deletion, the workloads that it had. */
  removed?: WorkloadRef;
}

export function reconcileKusionStackRollout(
  { removed, ...key }: RolloutKey,
  environment: Environment,
): Actions {
  const { snapshot } = environment;
  const rollout = snapshot.get<KusionStackRollout>({ ...KUSIONSTACK_ROLLOUT, ...key });
  if (removed && !rollout) return unbindRemoved(key, removed, environment);
  if (removed || !rollout || !isServed(rollout, environment)) return { done: true };
  const finalizer = edit(rollout, (draft) => setFinalizer(draft, PROTECTION, !isDeleting(rollout)));
  if (!isDeleting(rollout) && finalizer.length > 0) return { record: finalizer };

  const { workloadRef } = rollout.spec;
  const found = attempt(() => (workloadRef ? findMatching(snapshot, key.namespace, workloadRef) : []));
  const state = {
    rollout,
    workloads: found instanceof Problem ? [] : found,
    runs: runsOf(rollout, environment),
    environment,
  };
  if (!isDeleting(rollout))
    return serve(state, found instanceof Problem ? found : attempt(() => requireWorkloads(state)));
  // The workloads of a member that cannot be read are still bound.
  const unreadable = found instanceof Problem ? found.message : undefined;
  const reported = report(state, {}, unreadable);
  return reported.writes?.length ? reported : terminate(state, unreadable ? [] : finalizer);
}

/** With an `obstacle`, the workloads are not the Rollout's to release. */
function serve(state: RolloutState, obstacle: Problem | undefined): Actions {
  const { rollout, workloads, environment } = state;
  const unavailable = obstacle?.message ?? missingDependency(state);
  const binding = unavailable
    ? []
    : workloads.flatMap((placed) =>
        editPlaced(placed, (draft) => bind(draft, rollout, environment.snapshot)),
      );
  // Not Available before the labels are on: they are what makes admission hold the next update.
  if (binding.length > 0) return { writes: binding };

  const active = state.runs.find((run) => !isFinished(run));
  if (active && isTooNarrow(state, active)) return { writes: [remove(active)] };
  const tried =
    active || obstacle ? {} : attempt(() => start(state, { onlyToRecover: unavailable !== undefined }));
  const started: Start = tried instanceof Problem ? { failure: tried.message } : tried;
  if (started.record?.length) return started;

  const reported = report(state, started, unavailable);
  if (reported.writes?.length) return { ...merge(started, reported), reportsRefusal: started.reportsRefusal };
  // The active run reads a command itself, so that none is lost or doubled on the way.
  const stale = active && !rollout.spec.disabled ? [] : (commandOn(rollout)?.spend ?? []);
  return merge(started, reported, {
    writes: [
      ...(stale.length > 0 ? stale : spend(rollout, [TRIGGER])),
      ...workloads.flatMap((placed) => {
        const writes = tend(placed, environment.snapshot);
        // A run that is about to begin takes the workload as it is.
        return writes.length > 0 || (active && !active.status?.error) ? writes : keepPlaced(placed, state);
      }),
      ...expiredRuns(state).map(remove),
    ],
  });
}

function isTooNarrow(state: RolloutState, active: RolloutRun): boolean {
  const { rollout, workloads, environment } = state;
  const strategy = strategyOf(rollout, environment.snapshot);
  const next = (): RunSpec | undefined => strategy && runSpecOf(rollout, strategy, workloads);
  return !isDeleting(active) && missesWorkload(state, active, next);
}

/** The newest Release goes with its run, and has to tell the next which revision was rejected. */
function expiredRuns({ rollout, runs, environment }: RolloutState): RolloutRun[] {
  const expired = runs.slice(0, -1).filter(isFinished).toReversed().slice(rollout.spec.historyLimit);
  if (expired.length === 0) return [];
  const newest = releasesOf(environment.snapshot, refOf(rollout)).at(-1);
  return expired.filter(
    (run) => !isDeleting(run) && run.metadata.uid !== (newest && ledgerOf(newest).run.uid),
  );
}

/** Looks after a workload that no release has, even while a run is active: that may be unable to begin. */
function tend(placed: Placed, snapshot: Snapshot): Write[] {
  // A restore may bring back the mark of a run that is over.
  const unmarking = editPlaced(placed, (draft) =>
    mark(draft, "annotations", { [PROGRESSING_INFO]: undefined }),
  );
  const { workload, member } = placed;
  const local = inCluster(snapshot, member);
  const upkeep = (): Write[] => [
    ...disown(workload),
    ...scaleHalfway(workload, local, snapshot),
    ...forgetLifted(workload, local),
    ...evictLatePods(workload, local),
  ];
  const writes = unmarking.length > 0 ? unmarking : toCluster(upkeep(), member);
  // Asked last, so that an idle Rollout is not woken by every Release.
  return writes.length > 0 && isUnderRelease(placed.workload, snapshot) ? [] : writes;
}

function keepPlaced({ workload, member }: Placed, { environment: { snapshot } }: RolloutState): Write[] {
  // A profile that is not ready is reported in the Rollout's status.
  return toCluster(readable(() => keepStable(workload, inCluster(snapshot, member), snapshot)) ?? [], member);
}

function runsOf(rollout: KusionStackRollout, { snapshot }: Environment): RolloutRun[] {
  const rank = (run: RolloutRun): string =>
    [
      Number(!isFinished(run)),
      run.metadata.creationTimestamp,
      Number(run.metadata.name === rollout.status?.rolloutID),
    ].join();
  return snapshot
    .list<RolloutRun>({ ...ROLLOUT_RUN, namespace: rollout.metadata.namespace })
    .filter((run) => isControlledBy(run, rollout))
    .toSorted((a, b) => rank(a).localeCompare(rank(b)));
}

function missingDependency({ rollout, environment: { snapshot } }: RolloutState): string | undefined {
  const { namespace } = rollout.metadata;
  const { strategyRef = "", trafficTopologyRefs = [] } = rollout.spec;
  if (!strategyOf(rollout, snapshot)) return `RolloutStrategy ${strategyRef} does not exist`;
  const missing = trafficTopologyRefs.find((name) => !snapshot.get({ ...TRAFFIC_TOPOLOGY, namespace, name }));
  return missing && `TrafficTopology ${missing} does not exist`;
}

function requireWorkloads({ rollout, workloads, environment: { snapshot } }: RolloutState): undefined {
  const { namespace } = rollout.metadata;
  requireProfile(kindOf(rollout.spec.workloadRef), snapshot);
  for (const placed of workloads) {
    const { workload, member } = placed;
    const outranked = !member && outranking(workload, snapshot);
    if (outranked) throw outranked;
    const kruise = member ? undefined : holderOf(workload, snapshot.list({ ...ROLLOUT, namespace }));
    const holder = kruise ?? binderOf(placed, snapshot.list({ ...KUSIONSTACK_ROLLOUT, namespace }));
    if (!holder || holder.metadata.uid === rollout.metadata.uid) continue;
    throw new Problem(
      `${workload.kind} ${titleOfPlaced(placed)} belongs to Rollout ${holder.metadata.name} (${holder.apiVersion}), so Rollout ${rollout.metadata.name} cannot release it`,
    );
  }
}

/** The runs are cancelled, and a held update stays behind its partition. */
function terminate(state: RolloutState, finalizer: Write[]): Actions {
  const { rollout, workloads, runs } = state;
  const active = runs.filter((run) => !isFinished(run));
  if (active.length > 0) return { writes: active.filter((run) => !isDeleting(run)).map(remove) };
  const writes = unbindAll(rollout.metadata.name, workloads, state.environment.snapshot);
  return { writes: writes.length > 0 ? writes : finalizer };
}

/** For a Rollout that is gone. It may have been removed by force, with its marks still on its workloads. */
function unbindRemoved(key: Key, workloadRef: WorkloadRef, { snapshot }: Environment): Actions {
  const workloads = readable(() => findMatching(snapshot, key.namespace, workloadRef)) ?? [];
  const free = workloads.filter(({ workload }) => !isUnderRelease(workload, snapshot));
  const writes = unbindAll(key.name, free, snapshot);
  const waits = workloads.some((placed) => !free.includes(placed) && boundBy(placed.workload) === key.name);
  return { writes, done: writes.length === 0 && !waits };
}

/** The next writes that take a Rollout's marks off its workloads, and then give up its fields there. */
function unbindAll(name: string, workloads: Placed[], snapshot: Snapshot): Write[] {
  const writes = workloads
    .filter(({ workload }) => boundBy(workload) === name)
    .flatMap((placed) => unbinding(placed, snapshot));
  return writes.length > 0
    ? writes
    : workloads.filter(({ workload }) => !boundBy(workload)).flatMap(disownPlaced);
}
