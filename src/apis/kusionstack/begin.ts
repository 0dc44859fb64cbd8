// The Release of a run.

import { COPY_OF, RUN } from "../../core/keys.ts";
import { CANARY_RESOURCE, TRAFFIC_LANE } from "../../core/kusionstack-keys.ts";
import { labelValue } from "../../core/names.ts";
import { attempt, Problem } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { confirm } from "../../core/writes.ts";
import { confirmStart, type NextRelease } from "../../release/lifecycle/begin.ts";
import type { Environment } from "../../release/environment.ts";
import { isUnderRelease } from "../../release/records.ts";
import type { Release } from "../../release/schema.ts";
import { beginsAborted } from "../../release/lifecycle/served.ts";
import { requireStart, type Started } from "../../release/lifecycle/start.ts";
import { viewOf } from "../../release/view.ts";
import { driverFor, mechanismFor } from "../../workloads/drivers.ts";
import { LANES } from "../../workloads/drivers/copy/stage.ts";
import { isHeld } from "../../workloads/holding/claim.ts";
import { hasOwnerlessCopy } from "../../workloads/drivers/copy/leftovers.ts";
import type { Target } from "../../workloads/target.ts";
import { holdersOf } from "./commands.ts";
import {
  findTarget,
  handBackPlaced,
  hasStableBack,
  kindOf,
  requireProfile,
  summaryOf,
  titleOfPlaced,
} from "./workloads.ts";
import { planOf } from "./plan.ts";
import { routingFor } from "./routing.ts";
import type { Placed } from "./schema/match.ts";
import type { WorkloadName } from "./schema/parts.ts";
import {
  isScaling,
  type Ledger,
  ledgerOf,
  namesIn,
  ownerOf,
  type Run,
  stagesOf,
  targetFor,
} from "./stages.ts";

/** Throws a `Waiting` until the workload's controller has caught up. */
export function startOf(placed: Placed, snapshot: Snapshot, interrupted?: Release): Started {
  const { workload, member } = placed;
  const mechanism = mechanismFor(workload, "partition");
  if (!mechanism) throw new Problem(`A ${workload.kind} cannot be released in batches`);
  const start = requireStart({ workload, mechanism, cluster: member, interrupted }, snapshot);
  // A workload that is done while another starts the run over keeps its way back.
  const outcome = interrupted && viewOf(interrupted).outcome;
  const before = interrupted?.spec.targets.find(
    ({ uid, revision }) => uid === start.target.uid && revision === start.target.revision,
  );
  if (before && !outcome) return { workload, target: before, settled: false };
  return { ...start, target: { ...start.target, id: titleOfPlaced(placed) } };
}

/** The release that begins the run, or begins it again from its first stage. */
export function releaseFor(run: Run, environment: Environment, interrupted?: Release): NextRelease {
  const { snapshot } = environment;
  const found = findStarts(run, snapshot, interrupted);
  // A workload with nothing left to release may still have a canary, which has to leave the routes before it goes.
  const copied = interrupted?.spec.plan.steps.find(({ inCopy }) => inCopy)?.pods ?? {};
  const lost = isLost(run, interrupted);
  const hasCopy = ({ target, workload }: Started): boolean =>
    target.id in copied || (lost && !target.cluster && hasOwnerlessCopy(workload, snapshot));
  // What was rejected of a workload that has its stable template back must not stop the others.
  const concerned = found.filter(({ workload }) => lost || isHeld(workload) || !hasStableBack(workload));
  const changed = concerned.filter((each) => !each.settled || hasCopy(each));
  const moving = (!isScaling(run) && [changed, concerned].find(({ length }) => length > 0)) || found;
  const undone = found
    .filter((each) => !moving.includes(each) && isHeld(each.workload))
    .filter(({ workload }) => interrupted ?? !isUnderRelease(workload, snapshot))
    .flatMap((start) => handBackPlaced(placedOf(start), snapshot));
  // A command or an update that the cache does not show yet came before this release. The one must not approve a step
  // of it, and the other must not be left out.
  const confirms = [
    ...holdersOf(run, snapshot).map(confirm),
    ...found.filter((each) => each.settled || (each.assumes && !moving.includes(each))).flatMap(confirmStart),
  ];
  return { ...releaseOf(run, moving, environment, interrupted), first: undone, confirms };
}

/** The release that would take back what a lost one has left on any of the run's workloads. */
export function recoveryFor(run: Run, environment: Environment): NextRelease {
  return { ...releaseOf(run, findStarts(run, environment.snapshot, undefined), environment), lost: true };
}

function isLost(run: Run, interrupted: Release | undefined): boolean {
  return !interrupted && beginsAborted(run);
}

function findStarts(run: Run, snapshot: Snapshot, interrupted: Release | undefined): Started[] {
  requireProfile(kindOf(run.spec.targetType), snapshot);
  // One that takes no part and has gone must not keep a running release from starting over, or from being aborted.
  const isSpared = (name: WorkloadName): boolean =>
    interrupted !== undefined &&
    !targetFor(interrupted.spec.targets, name) &&
    attempt(() => findTarget(run, name, snapshot)) instanceof Problem;
  return namesIn(stagesOf(run))
    .filter((name) => !isSpared(name))
    .map((name) => startOf(findTarget(run, name, snapshot), snapshot, interrupted));
}

function releaseOf(
  run: Run,
  moving: Started[],
  environment: Environment,
  interrupted?: Release,
): NextRelease {
  const { snapshot, now } = environment;
  const { name, uid } = run.metadata;
  const [first, ...others] = moving.map((start) => ({ ...start, target: complete(start, run) }));
  if (!first) throw new Problem("The run names no workload");
  const targets = [first, ...others].map(({ target }) => target);
  const routing = interrupted ? interrupted.spec.routing : routingFor(run, moving.map(placedOf), snapshot);
  const before = interrupted && ledgerOf(interrupted);
  const ledger: Ledger = {
    run: { kind: run.kind, name, uid },
    paused: before?.run.uid === uid ? before?.paused : undefined,
    follows: before?.run.uid === uid ? undefined : interrupted?.metadata.uid,
    records: {},
  };
  const plan = planOf({ run, targets, routing, ledger, sizes: {}, now });
  const granted = Object.fromEntries(
    targets.flatMap(({ id, scaleFrom }) => (scaleFrom === undefined ? [] : [[id, scaleFrom]])),
  );
  return {
    owner: ownerOf(run),
    id: labelValue(name),
    labels: { [RUN]: labelValue(name) },
    starts: [first, ...others],
    plan,
    routing,
    ledger,
    interrupted,
    lost: isLost(run, interrupted),
    progress: { granted },
  };
}

function placedOf({ workload, target }: Started): Placed {
  return { workload, member: target.cluster };
}

function complete(start: Started, run: Run): Target {
  const [{ target }, placed] = [start, placedOf(start)];
  if (isScaling(run)) {
    if ((placed.workload.spec as { replicas?: number }).replicas === undefined)
      throw new Problem(`${target.kind} ${target.id} has no spec.replicas to scale it by`);
    return { ...target, scaleFrom: target.scaleFrom ?? summaryOf(placed).replicas };
  }
  if (stagesOf(run)[0]?.batch !== undefined) return target;
  // It throws for a kind that can have no copy, which must be known before there is a release to get stuck.
  driverFor(target, "copy");
  const { labels, annotations } = run.spec.canary?.podTemplateMetadataPatch ?? {};
  const ours = {
    [CANARY_RESOURCE]: "true",
    [TRAFFIC_LANE]: LANES.updated,
    [LANES.key]: LANES.updated,
    [COPY_OF]: labelValue(target.name),
  };
  return { ...target, templatePatch: { labels: { ...labels, ...ours }, annotations } };
}
