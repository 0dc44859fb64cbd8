import { inCluster, toCluster } from "../core/clusters.ts";
import { type Pod, type Service, SERVICE } from "../core/kinds.ts";
import { isDeleting, type KubeObject, ownerReference } from "../core/objects.ts";
import { attempt, Problem } from "../core/problem.ts";
import type { Snapshot } from "../core/snapshot.ts";
import { edit, type Write } from "../core/writes.ts";
import { podsFor } from "../engine/amounts.ts";
import { runsInCopy } from "../engine/copies.ts";
import type { LeftHeld, TargetGoal } from "../engine/goals.ts";
import { NO_PODS, type TargetState } from "../engine/observation.ts";
import type { Situation } from "../engine/situation.ts";
import { judgedService } from "../traffic/routing.ts";
import type { Convergence, Driver, DriverContext, Observed, RevisionLabel } from "../workloads/driver.ts";
import { driverFor, promotingBesideCopy } from "../workloads/drivers.ts";
import { withCopy } from "../workloads/drivers/copy/stage.ts";
import { resizing } from "../workloads/drivers/wrappers/resize.ts";
import { abortingAsRollback, unchanged } from "../workloads/drivers/wrappers/unchanged.ts";
import { converging, dropClaimant, handBack, unmark } from "../workloads/holding/claim.ts";
import { forgetUnapproved, isInFlight, unapprovedOf } from "../workloads/holding/note.ts";
import { findWorkload } from "../workloads/lookup.ts";
import { labelBatches } from "../workloads/pods/batch-labels.ts";
import { requireSameMeaning } from "../workloads/profiles/learned.ts";
import { isUpdate, type Target } from "../workloads/target.ts";
import type { Instructions } from "./instructions.ts";
import { hasOrphans, hasUncollectedPods } from "./orphans.ts";
import { isWayOut, remember } from "./remember.ts";
import type { Release } from "./schema.ts";

/** One target of a release in one snapshot. */
export interface TargetView {
  state: TargetState;
  cluster?: string;
  /** These three are undefined once the workload is gone, and while it is unseen. */
  workload?: KubeObject;
  label?: RevisionLabel;
  updatedPods?: Pod[];
  /** See `Observed`. */
  stablePods?: Pod[];
  /** In a rollback in batches, how many pods needed no update. */
  spared?: number;
  converge(goal: TargetGoal, goals: { batch: number; leave?: LeftHeld }): Convergence;
}

const GONE: Omit<TargetState, "id"> = {
  template: "gone",
  held: false,
  replicas: 0,
  stable: NO_PODS,
  updated: NO_PODS,
  strays: NO_PODS,
  replacesPods: false,
  sparesOne: false,
  stableNeeded: 0,
};

/** A member that cannot be read holds the release, while the targets elsewhere still follow their goals. */
export function viewTarget(
  target: Target,
  release: Release,
  instructions: Instructions,
  snapshot: Snapshot,
): TargetView {
  const { cluster } = target;
  if (cluster === undefined) return viewInPlace(target, release, instructions, snapshot);
  const view = attempt(() => viewInPlace(target, release, instructions, inCluster(snapshot, cluster)));
  if (view instanceof Problem) return { ...unseenTarget(target, view.message), cluster };
  const converge: TargetView["converge"] = (goal, goals) => {
    const outcome = attempt(() => view.converge(goal, goals));
    if (outcome instanceof Problem) return { writes: [], pending: outcome.message };
    return { ...outcome, writes: toCluster(outcome.writes, cluster) };
  };
  return { ...view, cluster, converge };
}

function unseenTarget({ id }: Target, reason: string): TargetView {
  const state: TargetState = { ...GONE, id, template: "unknown", held: true, unseen: reason };
  return { state, converge: () => ({ writes: [], pending: reason }) };
}

function viewInPlace(
  target: Target,
  release: Release,
  instructions: Instructions,
  snapshot: Snapshot,
): TargetView {
  const { namespace = "" } = release.metadata;
  const { claimant, abandoned, id: releaseId } = instructions;
  // With the Release as a second owner, the garbage collector cannot take a copy before we have.
  // A member's collector would find neither owner, and take it at once.
  const owners = target.cluster === undefined ? [claimant, ownerReference(release)] : [];
  const context: DriverContext = {
    snapshot,
    namespace,
    target,
    releaseId,
    claimant,
    owners,
    abandoned,
    goesBack: instructions.goesBack !== undefined,
    ownsPause: instructions.ownsPause,
    hidesBatches: instructions.hidesBatches,
    tolerance: instructions.plan.steps[release.status.progress.step - 1]?.readiness?.[target.id]?.tolerance,
    routedStrays: inheritedSelector(release, snapshot),
  };
  const driver = driverOf(target, { plan: instructions.plan, progress: release.status.progress });
  const { apiVersion, kind, name } = target;
  const workload = findWorkload(snapshot, { apiVersion, kind, namespace, name });

  if (!workload || workload.metadata.uid !== target.uid || isDeleting(workload))
    return viewOfGone(workload, release, driver, context);

  if (!abandoned && !isDeleting(release)) requireSameMeaning(target, snapshot);
  const observed = driver.observe(workload, context);
  const held = instructions.isHeld(workload);
  const converge: TargetView["converge"] = (goal, goals) => {
    const { rejection } = release.status.progress;
    const goesBack = instructions.goesBack !== undefined;
    const leaves = goals.leave !== undefined || (goesBack && letsGo(workload, observed, release));
    const holds = goals.leave
      ? held || isInFlight(workload)
      : held && ["release", "revert"].includes(goal.action);
    const note = holds
      ? remember(workload, {
          target,
          rejection,
          guarded: hasGuards(release, instructions),
          routed: release.spec,
          leaves,
        })
      : observed.unmarked && !goals.leave
        ? edit(workload, forgetUnapproved)
        : [];
    if (note.length > 0) return converging(note, `noting the release on ${kind} ${name}`);
    if (goals.leave) {
      const left = runsFreely(observed, release, { held, goesBack })
        ? observed.converge({ action: "clear" })
        : leave(workload, observed, goals.leave, instructions);
      const swept = sweep(goal, driver, context);
      return { writes: [...left.writes, ...swept.writes], pending: left.pending ?? swept.pending };
    }
    const convergence = observed.converge(goal);
    const isBatch = goal.action === "release" && !release.status.progress.promoting;
    if (!isBatch || observed.state.template !== "released" || observed.borrowed) return convergence;
    const labels = batchLabels(observed, goals.batch, instructions, context);
    const awaited = labels.length > 0 && !instructions.skipsLabels;
    const pending = convergence.pending ?? (awaited ? "labelling the new pods" : undefined);
    return { ...convergence, writes: [...convergence.writes, ...labels], pending };
  };
  const state = {
    ...observed.state,
    id: target.id,
    held,
    beganEmpty: beganEmpty(target),
    wayOut: observed.state.template === "newer" && isWayOut(workload, target),
  };
  const { label, updatedPods, stablePods, sparedPods } = observed;
  return { state, workload, label, updatedPods, stablePods, spared: sparedPods?.length, converge };
}

/** The first pass has yet to record the guards that the owner brings. */
function hasGuards({ status }: Release, { guards }: Instructions): boolean {
  return Boolean(guards?.length || status.guarding?.guards.length);
}

/** `namesake` is the workload while it is being deleted, or one that was made in its place. */
function viewOfGone(
  namesake: KubeObject | undefined,
  release: Release,
  driver: Driver,
  context: DriverContext,
): TargetView {
  const { target, snapshot, abandoned } = context;
  const title = `${target.kind} ${target.name}`;
  const isReplaced = namesake && !isDeleting(namesake);
  if (!abandoned && !isReplaced && hasOrphans(target, release, snapshot))
    throw new Problem(`${title} is gone and its pods remain, so the release waits for it to be made again`);
  if (!namesake && hasUncollectedPods(target, release, snapshot))
    return unseenTarget(target, `${title} is gone, and Kubernetes has yet to delete its pods`);
  const { pods: all, retire } = driver.copies?.(context) ?? {};
  const converge = (goal: TargetGoal): Convergence =>
    retire && "keep" in goal && !goal.keep.updated && !goal.keep.strays
      ? converging(retire(), `emptying the canary of ${title}`)
      : sweep(goal, driver, context);
  return { state: { ...GONE, id: target.id, ...(all && { copies: { current: NO_PODS, all } }) }, converge };
}

function sweep({ action }: TargetGoal, driver: Driver, context: DriverContext): Convergence {
  const { kind, name } = context.target;
  const writes = (action === "clear" && driver.sweep?.(context)) || [];
  return converging(writes, `deleting what was made for ${kind} ${name}`);
}

/** For a release that goes back. Once its note says `left` that stays, or a later template would be rejected too. */
function letsGo(workload: KubeObject, { state }: Observed, { status }: Release): boolean {
  const { outcome } = status.progress;
  if (outcome === "Aborted" && state.template !== "newer") return true;
  return outcome !== "Superseded" && unapprovedOf(workload)?.left === true;
}

function inheritedSelector(
  { metadata, spec, status }: Release,
  snapshot: Snapshot,
): DriverContext["routedStrays"] {
  const name = status.progress.canaryService === "inherited" && judgedService(spec.routing)?.canaryService;
  if (!name) return undefined;
  return snapshot.get<Service>({ ...SERVICE, namespace: metadata.namespace, name })?.spec.selector;
}

/** A release that sets the size itself has no pod to move only if it was asked for none. */
function beganEmpty({ replicas, transfer, scaleFrom }: Target): boolean {
  return replicas === 0 || transfer !== undefined || scaleFrom !== undefined;
}

function driverOf(target: Target, at: Pick<Situation, "plan" | "progress">): Driver {
  if (at.progress.promoting && target.mechanism === "copy") return promotingBesideCopy(target);
  const own = driverFor(target, target.mechanism);
  const { id, scaleFrom } = target;
  const reverting = at.progress.outcome === "Aborted";
  if (scaleFrom !== undefined) return resizing(own, { from: scaleFrom, reverting });
  const hasCopy = at.plan.steps.some(({ inCopy, pods }) => inCopy && id in pods);
  const idle = !isUpdate(target) && ["batches", "partition", "eviction"].includes(target.mechanism);
  const mover = idle ? abortingAsRollback(hasCopy ? unchanged(own) : own, reverting) : own;
  return hasCopy ? withCopy(mover, driverFor(target, "copy"), runsInCopy(at, id)) : mover;
}

/** A workload that has left its policy may need no hold, as when a restore has left only a pin to take off. */
function runsFreely(
  { state }: Observed,
  { spec }: Release,
  now: { held: boolean; goesBack: boolean },
): boolean {
  return spec.policy !== undefined && now.goesBack && !now.held && state.template === "stable";
}

function leave(
  workload: KubeObject,
  observed: Observed,
  how: LeftHeld,
  { keepsMark }: Instructions,
): Convergence {
  const parking = how === "parked" ? observed.park?.() : undefined;
  if (parking?.pending) return parking;
  const drop = (draft: KubeObject): void => {
    (keepsMark ? dropClaimant : unmark)(draft);
    observed.dropOldMarks?.(draft);
  };
  return handBack(workload, observed.unmarked ? [] : edit(workload, drop));
}

/** Pods that a rollback spares are labelled too, after those that it really reverted. */
function batchLabels(
  observed: Observed,
  step: number,
  instructions: Instructions,
  context: DriverContext,
): Write[] {
  if (instructions.hidesBatches) return [];
  const { plan } = instructions;
  const { state, updatedPods, sparedPods = [] } = observed;
  const { target, releaseId } = context;
  const size = { ...state, replicas: state.replicas + sparedPods.length };
  const totals = plan.steps
    .slice(0, step)
    .map(({ pods, inCopy }) => (inCopy && step > 1 ? 0 : podsFor(pods[target.id] ?? 0, size)));
  const reverted = updatedPods.length >= podsFor(plan.steps[step - 1]?.pods[target.id] ?? 0, state);
  const pods = [updatedPods, reverted ? sparedPods : []].flatMap((group) =>
    group.toSorted((a, b) => a.metadata.name.localeCompare(b.metadata.name)),
  );
  return labelBatches(pods, { releaseId, revision: target.revision, totals });
}
