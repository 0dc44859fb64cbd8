// Whether a Rollout starts a run, and with what.

import type { Actions } from "../../core/actions.ts";
import {
  BOUND_BY,
  PROTECTION,
  ROLLOUT_CLASS,
  ROLLOUT_RUN,
  ROLLOUT_STRATEGY,
  TRIGGER,
} from "../../core/kusionstack-keys.ts";
import { derivedName, safeHash } from "../../core/names.ts";
import { controllerReference, refOf } from "../../core/objects.ts";
import { attempt, Problem, Waiting } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { create } from "../../core/writes.ts";
import { markServed } from "../../release/lifecycle/served.ts";
import { isUnderRelease } from "../../release/records.ts";
import { isDetached, isHeld } from "../../workloads/holding/claim.ts";
import { fingerprintOf, unapprovedOf } from "../../workloads/holding/note.ts";
import { templateOf } from "../../workloads/lookup.ts";
import { takenBack } from "../sweep.ts";
import { startOf } from "./begin.ts";
import { boundBy } from "./binding.ts";
import { spend } from "./commands.ts";
import { yielding } from "./last-canary.ts";
import { madeByHand, needsRecovery } from "./recovery.ts";
import { runSpecOf } from "./resolve.ts";
import type { RolloutState } from "./rollout-state.ts";
import type { Placed } from "./schema/match.ts";
import type { KusionStackRollout, RolloutStrategy } from "./schema/rollout.ts";
import type { RolloutRun, RunSpec } from "./schema/run.ts";
import { runErrors } from "./schema/validation.ts";
import { isFinished } from "./stages.ts";
import { handBackPlaced, hasStableBack, titleOfPlaced } from "./workloads.ts";

const RUN_NAME = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/;

/** What came of the chance to start a run. */
export interface Start extends Actions {
  /** Why none is running. */
  idle?: string;
  failure?: string;
}

export function strategyOf(
  { metadata, spec }: KusionStackRollout,
  snapshot: Snapshot,
): RolloutStrategy | undefined {
  return snapshot.get({ ...ROLLOUT_STRATEGY, namespace: metadata.namespace, name: spec.strategyRef ?? "" });
}

/** A Rollout that lacks its strategy or a topology releases nothing, but still takes back what a lost release left. */
export function start(state: RolloutState, { onlyToRecover }: { onlyToRecover: boolean }): Start {
  const { rollout, workloads, environment } = state;
  const { snapshot } = environment;
  const strategy = strategyOf(rollout, snapshot);
  const spec = strategy ? runSpecOf(rollout, strategy, workloads) : lastRun(state)?.spec;
  if (!spec) return {};
  const trigger = rollout.metadata.annotations?.[TRIGGER];
  const run = newRun(state, spec, trigger);
  const isLost = needsRecovery(state, run);
  if (onlyToRecover && !isLost) return {};

  const waiting = workloads.filter(({ workload }) => isHeld(workload));
  // A run that was made by hand, or removed by force, may have a workload without being the Rollout's.
  const free = waiting.filter(({ workload }) => !isUnderRelease(workload, snapshot));
  const held = waiting.filter((placed) => free.includes(placed) || isYielded(placed, snapshot));
  // An update that was undone before its run began needs none.
  const undone = free
    .filter((placed) => (!isLost && hasStableBack(placed.workload)) || isSettled(placed, snapshot))
    .flatMap((placed) => handBackPlaced(placed, snapshot));
  if (undone.length > 0) return { record: undone };

  const byHand = isLost ? madeByHand(state).find((each) => !isFinished(each)) : undefined;
  if (byHand) return { idle: `RolloutRun ${byHand.metadata.name}, which was made by hand, is active` };
  if (!isLost && rollout.spec.disabled) return {};
  const idle = isLost || trigger !== undefined ? undefined : whyIdle(state, held);
  if (idle) return { idle };
  if (isLost) markServed(run, "begun");
  return createRun(run, state);
}

function createRun(run: RolloutRun, { rollout, environment: { snapshot, refusal } }: RolloutState): Start {
  if (snapshot.get(refOf(run))) return { failure: `RolloutRun ${run.metadata.name} exists already` };
  const [error] = runErrors(run.spec);
  if (error) return { failure: `The run would be invalid, as when a step matches no workload: ${error}` };
  if (refusal && !rollout.status?.conditions?.some(({ message }) => message === refusal))
    return { failure: refusal, reportsRefusal: true };
  return { record: [create(run), ...spend(rollout, [TRIGGER])] };
}

/** A restore brings it back without its owner reference. */
function lastRun({ rollout: { metadata }, environment: { snapshot } }: RolloutState): RolloutRun | undefined {
  return snapshot
    .list<RolloutRun>({ ...ROLLOUT_RUN, namespace: metadata.namespace })
    .filter((run) => boundBy(run) === metadata.name)
    .toSorted((a, b) =>
      (a.metadata.creationTimestamp ?? "").localeCompare(b.metadata.creationTimestamp ?? ""),
    )
    .at(-1);
}

function isSettled(placed: Placed, snapshot: Snapshot): boolean {
  const start = attempt(() => startOf(placed, snapshot));
  if (start instanceof Waiting) return false;
  if (start instanceof Problem) throw start;
  return start.settled;
}

function isYielded({ workload: { metadata } }: Placed, snapshot: Snapshot): boolean {
  return yielding(metadata.namespace, snapshot).some(({ spec }) =>
    spec.targets.some(({ uid }) => uid === metadata.uid),
  );
}

/** A run has let go of this very template, which is therefore no new update. */
function isLeft({ workload }: Placed): boolean {
  const noted = unapprovedOf(workload);
  if (!noted?.left || noted.restored || isDetached(workload)) return false;
  return !isHeld(workload) || fingerprintOf(templateOf(workload)) === noted.templates.at(-1);
}

function whyIdle({ rollout, workloads }: RolloutState, marked: Placed[]): string | undefined {
  const titles = (group: Placed[]): string => group.map(titleOfPlaced).join(", ");
  if (workloads.length === 0) return "No workload matches";
  const left = workloads.filter(isLeft);
  const held = marked.filter((placed) => !left.includes(placed));
  const manual = `set the annotation ${TRIGGER} to release`;
  if (held.length === 0)
    return left.length > 0
      ? `A run has left the update of ${titles(left)} unfinished: ${manual}`
      : ["No update is waiting", ...workloads.flatMap(({ workload }) => takenBack(workload) ?? [])].join(
          "; ",
        );
  if (rollout.spec.triggerPolicy === "Manual") return `Holding the update of ${titles(held)}: ${manual}`;
  const unchanged = workloads.filter((placed) => !held.includes(placed));
  if (unchanged.length === 0) return undefined;
  return `Holding the update of ${titles(held)} until there is one of ${titles(unchanged)} too: or ${manual} now`;
}

function newRun({ rollout, workloads, runs }: RolloutState, spec: RunSpec, trigger = ""): RolloutRun {
  const { namespace, name, uid, labels } = rollout.metadata;
  const seed = [
    uid,
    runs.at(-1)?.metadata.uid,
    ...workloads.map(({ workload }) => workload.metadata.generation),
  ];
  return {
    ...ROLLOUT_RUN,
    metadata: {
      namespace,
      name: RUN_NAME.test(trigger) ? trigger : derivedName(name, safeHash(seed.join()).slice(0, 5)),
      labels: labels?.[ROLLOUT_CLASS] ? { [ROLLOUT_CLASS]: labels[ROLLOUT_CLASS] } : undefined,
      annotations: { [BOUND_BY]: name },
      ownerReferences: [controllerReference(rollout)],
      finalizers: [PROTECTION],
    },
    spec,
  };
}
