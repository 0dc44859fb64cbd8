// The Release of a run.

import { toCluster } from "../../core/clusters.ts";
import { COPY_OF, RUN } from "../../core/keys.ts";
import { CANARY_RESOURCE, TRAFFIC_LANE } from "../../core/kusionstack-keys.ts";
import { labelValue } from "../../core/names.ts";
import { mark } from "../../core/objects.ts";
import { attempt, Problem } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { confirm, create, type Write } from "../../core/writes.ts";
import { draftRelease } from "../../release/begin.ts";
import type { Environment } from "../../release/environment.ts";
import { withNetworkLeft } from "../../release/leftovers.ts";
import { isUnderRelease } from "../../release/records.ts";
import type { Release, ReleaseSpec } from "../../release/schema.ts";
import { type Started, targetOf } from "../../release/start.ts";
import { LANES } from "../../workloads/drivers/copy/stage.ts";
import { isHeld } from "../../workloads/holding/claim.ts";
import { driverFor, mechanismFor } from "../../workloads/drivers.ts";
import { hasOwnerlessCopy } from "../../workloads/pods/ownerless.ts";
import type { Target } from "../../workloads/target.ts";
import { isLostOrder } from "../served.ts";
import { holdersOf } from "./commands.ts";
import {
  findTarget,
  handBackPlaced,
  hasStableBack,
  kindOf,
  requireProfile,
  summaryOf,
  titleOf,
  titleOfPlaced,
} from "./fleet.ts";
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

type Found = Placed & Started;

/** Undefined until the workload's controller has caught up. */
export function startOf(placed: Placed, snapshot: Snapshot, interrupted?: Release): Started | undefined {
  const { workload, member } = placed;
  const mechanism = mechanismFor(workload, "partition");
  if (!mechanism) throw new Problem(`A ${workload.kind} cannot be released in batches`);
  const start = targetOf({ workload, mechanism, cluster: member, interrupted }, snapshot);
  if (!start) return undefined;
  // A workload that is done while another starts the run over keeps its way back.
  const { outcome } = interrupted?.status.progress ?? {};
  const before = interrupted?.spec.targets.find(
    ({ uid, revision }) => uid === start.target.uid && revision === start.target.revision,
  );
  if (before && !outcome) return { target: before, settled: false };
  return { ...start, target: { ...start.target, id: titleOfPlaced(placed) } };
}

/** The writes that begin the run, or begin it again from its first stage. */
export function begin(run: Run, environment: Environment, interrupted?: Release): Write[] {
  const { snapshot } = environment;
  const found = findStarts(run, snapshot, interrupted);
  // A workload with nothing left to release may still have a canary, which has to leave the routes before it goes.
  const copied = interrupted?.spec.plan.steps.find(({ inCopy }) => inCopy)?.pods ?? {};
  const lost = isLost(run, interrupted);
  const hasCopy = ({ target, workload, member }: Found): boolean =>
    target.id in copied || (lost && !member && hasOwnerlessCopy(workload, snapshot));
  // What was rejected of a workload that has its stable template back must not stop the others.
  const concerned = found.filter(({ workload }) => lost || isHeld(workload) || !hasStableBack(workload));
  const changed = concerned.filter((each) => !each.settled || hasCopy(each));
  const moving = (!isScaling(run) && [changed, concerned].find(({ length }) => length > 0)) || found;
  const undone = found
    .filter((each) => !moving.includes(each) && isHeld(each.workload))
    .filter(({ workload }) => interrupted ?? !isUnderRelease(workload, snapshot))
    .flatMap((placed) => handBackPlaced(placed, snapshot));
  if (undone.length > 0) return undone;

  const release = releaseOf(run, moving, environment, interrupted);
  // An order that the cache does not show yet was given before this release, and must not approve a step of it.
  const orders = holdersOf(run, snapshot).map(confirm);
  return [...orders, ...found.flatMap(confirmStart), create(release)];
}

/** The release that the run would begin with all of its workloads, if it can begin. */
export function draftFor(run: Run, environment: Environment): Release | undefined {
  const release = attempt(() =>
    releaseOf(run, findStarts(run, environment.snapshot, undefined), environment),
  );
  return release instanceof Problem ? undefined : release;
}

function isLost(run: Run, interrupted: Release | undefined): boolean {
  return !interrupted && isLostOrder(run);
}

/** A wait that ends by itself, and so is no error. */
export class Waiting extends Problem {}

function findStarts(run: Run, snapshot: Snapshot, interrupted: Release | undefined): Found[] {
  requireProfile(kindOf(run.spec.targetType), snapshot);
  // One that takes no part and has gone must not keep a running release from starting over, or from being aborted.
  const isSpared = (name: WorkloadName): boolean =>
    interrupted !== undefined &&
    !targetFor(interrupted.spec.targets, name) &&
    attempt(() => findTarget(run, name, snapshot)) instanceof Problem;
  const names = namesIn(stagesOf(run)).filter((name) => !isSpared(name));
  return names.map((name) => {
    const placed = findTarget(run, name, snapshot);
    const start = startOf(placed, snapshot, interrupted);
    if (start) return { ...placed, ...start };
    throw new Waiting(
      `Waiting for the controller of ${placed.workload.kind} ${titleOf(name)} to see its update`,
    );
  });
}

/** An update that the cache does not show yet came before the trigger, and must not be left out. */
function confirmStart({ workload, member, settled, assumes }: Found): Write[] {
  return settled || assumes ? toCluster([{ ...confirm(workload), assumes }], member) : [];
}

function releaseOf(run: Run, moving: Found[], environment: Environment, interrupted?: Release): Release {
  const { snapshot, now } = environment;
  const { namespace = "", name, uid } = run.metadata;
  const [first, ...others] = moving.map((each) => complete(each, run));
  if (!first) throw new Problem("The run names no workload");
  const targets: ReleaseSpec["targets"] = [first, ...others];
  const routing = interrupted ? interrupted.spec.routing : routingFor(run, moving, snapshot);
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
  const spec = { owner: ownerOf(run), id: labelValue(name), targets, routing, plan };
  const lost = isLost(run, interrupted);
  const release = draftRelease(
    { namespace, spec, starts: moving, interrupted, lost, progress: { granted } },
    snapshot,
  );
  mark(release, "labels", { [RUN]: labelValue(name) });
  const workloads = moving.map(({ workload }) => workload);
  const { status } = interrupted ? release : withNetworkLeft(release, workloads, environment);
  return { ...release, status: { ...status, ledger } };
}

function complete({ target, ...placed }: Found, run: Run): Target {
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
