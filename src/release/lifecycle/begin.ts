// Beginning a release, for any API.

import { toCluster } from "../../core/clusters.ts";
import { RELEASE } from "../../core/kinds.ts";
import { ROLLOUT_ID } from "../../core/kruise-keys.ts";
import { labelValue } from "../../core/names.ts";
import { type KubeObject, mark, sameKind } from "../../core/objects.ts";
import { Waiting } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { confirm, create, type Write } from "../../core/writes.ts";
import type { Plan } from "../../engine/plan.ts";
import { type Change, firstProgress, type Progress } from "../../engine/progress.ts";
import { isHeld } from "../../workloads/holding/claim.ts";
import { LOST } from "../../workloads/holding/note.ts";
import { findNamesake } from "../../workloads/lookup.ts";
import { changesRevision, onlyScales, type Target } from "../../workloads/target.ts";
import { rivalry } from "../claims.ts";
import { outranking } from "../enforcement.ts";
import type { Environment } from "../environment.ts";
import type { Routed } from "../network.ts";
import { isOpen, isReadable, newRelease, releasesOf } from "../records.ts";
import type { Release, ReleaseSpec, ReleaseStatus } from "../schema.ts";
import { networkFound } from "./network-found.ts";
import { openingProgress, requireStart, type Started } from "./start.ts";

export interface NextRelease extends Routed {
  owner: ReleaseSpec["owner"];
  id: string;
  /** What was found of each target. */
  starts: [Started, ...Started[]];
  plan: Plan;
  policy?: ReleaseSpec["policy"];
  /** The release that this one takes over from. */
  interrupted?: Release;
  /** Its owner has had a release that is gone. Nobody knows what that was allowed, so this one begins as aborted. */
  lost?: boolean;
  /** Where it differs from the progress of any other new release. */
  progress?: Change;
  ledger?: ReleaseStatus["ledger"];
  labels?: Record<string, string>;
  /** Writes that put it off. It begins in a pass that has none. */
  first?: Write[];
  /** It begins only if these land. See `confirm`. */
  confirms?: Write[];
}

export function begin(next: NextRelease, environment: Environment): Write[] {
  const { starts, first = [], confirms = [] } = next;
  if (first.length > 0) return first;
  const creation = create(draftRelease(next, environment));
  // A write carries one assumption, which is checked in the cluster that it goes to.
  const [{ target, assumes }, another] = starts;
  return another || target.cluster !== undefined
    ? [...confirms, ...starts.filter((start) => start.assumes).flatMap(confirmStart), creation]
    : [...confirms, { ...creation, assumes }];
}

export function confirmStart({ workload, target, assumes }: Started): Write[] {
  return toCluster([{ ...confirm(workload), assumes }], target.cluster);
}

/** Throws a `Problem` while another release has one of the workloads: the revisions in the record would be stale. */
export function draftRelease(next: NextRelease, environment: Environment): Release {
  const { owner, id, starts, plan, policy, routing, sharedRouting, interrupted, lost, ledger } = next;
  const { snapshot } = environment;
  const [{ workload, target }, ...others] = starts;
  const { namespace = "" } = workload.metadata;
  const targets: ReleaseSpec["targets"] = [target, ...others.map((start) => start.target)];
  const last = interrupted ? undefined : lastReleaseOf(targets, namespace, snapshot);
  const found = targets.some(onlyScales) ? firstProgress() : openingProgress(starts, interrupted, last);
  const opening: Progress = { ...found, ...next.progress };
  const rejection = lost ? LOST : opening.outcome === "Aborted" ? undefined : refusedByPolicy(next, snapshot);
  const progress: Progress = rejection
    ? { ...opening, outcome: "Aborted", rejection: found.rejection ?? rejection }
    : opening;
  const spec = { owner, id, targets, routing, sharedRouting, policy, plan };
  const release = newRelease(
    { namespace, snapshot },
    spec,
    progress,
    releasesOf(snapshot, { ...owner, namespace }),
  );
  // A successor has its workloads already, but for the instances that a handover adds.
  const rival = interrupted && !target.transfer ? undefined : rivalry(release, snapshot);
  if (rival) throw rival;

  mark(release, "labels", next.labels ?? {});
  // Only a fresh update is sure to find the Services and routes as their user wrote them.
  const isFresh = progress.outcome !== "Aborted" && starts.every((start) => isHeld(start.workload));
  const network = interrupted || isFresh ? undefined : networkFound(release, environment);
  return { ...release, status: { ...release.status, progress: { ...progress, ...network }, ledger } };
}

/**
 * Throws a `Problem` for another owner's release of a workload that a policy selects. A successor has to be made all
 * the same, to take back what the interrupted release did. This then returns why it begins as aborted.
 */
function refusedByPolicy(
  { policy, owner, starts, interrupted }: NextRelease,
  snapshot: Snapshot,
): string | undefined {
  if (policy) return undefined;
  const problem = starts
    .filter(({ target }) => !target.cluster && !onlyScales(target) && !(interrupted && target.rollback))
    .map(({ workload }) => outranking(workload, snapshot))
    .find(Boolean);
  if (problem && !interrupted) throw problem;
  return problem && `${problem.message}: delete ${owner.kind} ${owner.name}`;
}

/** With no owner to ask, the next release keeps the plan of the one that it interrupts. It will be aborted. */
export function withSamePlan(interrupted: Release, { snapshot }: Environment): NextRelease {
  const { owner, targets, plan, policy, routing, sharedRouting } = interrupted.spec;
  const restart = (target: Target): Started => {
    const { kind, id, cluster, mechanism, templatePatch } = target;
    const workload = findNamesake(target, interrupted.metadata.namespace, snapshot);
    if (!workload) throw new Waiting(`Waiting for ${kind} ${id} to be created`);
    const start = requireStart({ workload, mechanism, cluster, interrupted }, snapshot);
    return { ...start, target: { ...start.target, id, templatePatch } };
  };
  const starts: NextRelease["starts"] = [restart(targets[0]), ...targets.slice(1).map(restart)];
  const id = releaseIdOf(starts[0].workload, starts[0].target);
  return { owner, id, starts, plan, policy, routing, sharedRouting, interrupted };
}

/** The id that the user has given the update, or else its revision. */
export function releaseIdOf({ metadata }: KubeObject, { revision, formerName, rollback }: Target): string {
  // It goes into labels, and a StatefulSet's revision may fill one by itself.
  return (
    metadata.labels?.[ROLLOUT_ID] ?? formerName ?? labelValue(rollback ? `rollback-${revision}` : revision)
  );
}

/** A rejection belongs to the workloads, so it outlasts a change of owner. */
function lastReleaseOf(targets: Target[], namespace: string, snapshot: Snapshot): Release | undefined {
  if (!targets.every(changesRevision)) return undefined;
  const has = ({ spec }: Release, target: Target): boolean =>
    spec.targets.some((old) => old.id === target.id && sameKind(old, target) && changesRevision(old));
  return snapshot
    .list<Release>({ ...RELEASE, namespace })
    .filter((release) => isReadable(release) && targets.every((target) => has(release, target)))
    .filter((release) => !isOpen(release))
    .toSorted((a, b) => endOf(a) - endOf(b) || a.spec.sequence - b.spec.sequence)
    .at(-1);
}

function endOf({ status }: Release): number {
  return status.progress.endedAt ?? 0;
}
