import { CONTROL_INFO, IN_PROGRESSING, ROLLOUT_ID } from "../../../core/kruise-keys.ts";
import { labelValue } from "../../../core/names.ts";
import { isDeleting, type KubeObject, ownerReference } from "../../../core/objects.ts";
import { type Assumption, create, type Write } from "../../../core/writes.ts";
import type { Environment } from "../../../release/environment.ts";
import { hasLeftovers, withNetworkLeft } from "../../../release/leftovers.ts";
import { isUnderRelease, newRelease } from "../../../release/records.ts";
import { touchesNetwork } from "../../../release/recovery.ts";
import type { Release, ReleaseSpec } from "../../../release/schema.ts";
import { openingProgress, targetOf } from "../../../release/start.ts";
import { isDetached, isHeld } from "../../../workloads/holding/claim.ts";
import { findWorkload, mechanismFor } from "../../../workloads/drivers.ts";
import type { Target } from "../../../workloads/target.ts";
import { unapprovedOf } from "../../../workloads/holding/note.ts";
import type { Rollout } from "../schema/rollout.ts";
import { strategyOf, styleOf } from "../schema/style.ts";
import { isInForce } from "./holder.ts";
import { planOf, steeredBy } from "./plan.ts";

export interface Beginning {
  rollout: Rollout;
  workload: KubeObject;
  /** All of the Rollout's releases so far. */
  earlier: Release[];
  interrupted?: Release;
}

interface Drafted {
  release: Release;
  assumes?: Assumption;
}

/** The release of a workload that is held. Undefined until the workload's controller has caught up. */
export function begin(beginning: Beginning, environment: Environment): Release | undefined {
  return draft(beginning, environment)?.release;
}

/** The write that creates that release, with what it assumes. */
export function recordBeginning(beginning: Beginning, environment: Environment): Write[] {
  return creating(draft(beginning, environment));
}

function creating(drafted: Drafted | undefined): Write[] {
  return drafted ? [{ ...create(drafted.release), assumes: drafted.assumes }] : [];
}

/**
 * Begins the release that has to settle a workload, whether or not its Rollout is in force: one that is held
 * with no word of who left it so, or whose routes a restore has brought back.
 */
export function recordUnsettled(rollout: Rollout, earlier: Release[], environment: Environment): Write[] {
  const { namespace } = rollout.metadata;
  const workload = findWorkload(environment.snapshot, { ...rollout.spec.workloadRef, namespace });
  if (!workload || isDeleting(workload) || isDetached(workload)) return [];
  const noted = unapprovedOf(workload);
  if (noted ? !noted.left : isHeld(workload) && !isInForce(rollout)) {
    const drafted = draft({ rollout, workload, earlier }, environment);
    // With no note, one whose pods have its template already is only handed back.
    return !noted && drafted?.release.status.progress.outcome === "Skipped" ? [] : creating(drafted);
  }
  if (
    !isInForce(rollout) &&
    lostWhileLettingGo(workload, earlier) &&
    !isUnderRelease(workload, environment.snapshot)
  )
    return creating(draft({ rollout, workload, earlier }, environment));
  const estate = {
    ...steeredBy(rollout),
    namespace,
    owners: [rollout.metadata.name],
    workloads: [workload],
    copies: mechanismFor(workload, styleOf(rollout)) === "copy",
    releases: earlier,
    draft: () => begin({ rollout, workload, earlier }, environment),
  };
  const release = hasLeftovers(estate, environment.snapshot) && estate.draft();
  return release ? [create(release)] : [];
}

/** The note says `left` from the moment that a release begins to let go. Its claim goes only once the pods are back. */
function lostWhileLettingGo(workload: KubeObject, earlier: Release[]): boolean {
  const noted = unapprovedOf(workload);
  if (!noted?.left || workload.metadata.annotations?.[CONTROL_INFO] === undefined) return false;
  const last = earlier.at(-1);
  return last?.spec.targets[0].revision !== noted.revision || last.status.progress.outcome === "Superseded";
}

function draft(beginning: Beginning, environment: Environment): Drafted | undefined {
  const { rollout, workload, earlier, interrupted } = beginning;
  const mechanism = mechanismFor(workload, styleOf(rollout));
  const start = mechanism && targetOf({ workload, mechanism, interrupted }, environment.snapshot);
  if (!start) return undefined;
  const templatePatch = mechanism === "copy" ? strategyOf(rollout).patchPodTemplateMetadata : undefined;
  const target = { ...start.target, templatePatch };
  const progress = openingProgress([start], interrupted, earlier.at(-1));
  const steered = interrupted && touchesNetwork(interrupted) ? interrupted.spec : steeredBy(rollout);
  const spec: Omit<ReleaseSpec, "sequence"> = {
    owner: ownerReference(rollout),
    id: releaseIdOf(workload, target),
    targets: [target],
    routing: steered.routing,
    sharedRouting: steered.sharedRouting,
    plan: planOf(rollout, target, steered),
  };
  const undone = start.settled && !isAskedFor(workload);
  const release = newRelease(
    { namespace: rollout.metadata.namespace ?? "", snapshot: environment.snapshot },
    spec,
    undone ? { ...progress, outcome: "Skipped" } : progress,
    earlier,
  );
  return {
    release: interrupted ? release : withNetworkLeft(release, [workload], environment),
    assumes: start.assumes,
  };
}

/** With no Rollout to ask, the next release keeps the plan of the one that it interrupts. It will be aborted. */
export function recordSuccessor(
  { workload, earlier, interrupted }: Required<Omit<Beginning, "rollout">>,
  { snapshot }: Environment,
): Write[] {
  const [{ mechanism, templatePatch }] = interrupted.spec.targets;
  const start = targetOf({ workload, mechanism, interrupted }, snapshot);
  if (!start) return [];
  const target = { ...start.target, templatePatch };
  const release = newRelease(
    { namespace: interrupted.metadata.namespace ?? "", snapshot },
    { ...interrupted.spec, id: releaseIdOf(workload, target), targets: [target] },
    openingProgress([start], interrupted),
    earlier,
  );
  return [{ ...create(release), assumes: start.assumes }];
}

export function releaseIdOf({ metadata }: KubeObject, { revision, formerName, rollback }: Target): string {
  // It goes into labels, and a StatefulSet's revision may fill one by itself.
  return (
    metadata.labels?.[ROLLOUT_ID] ?? formerName ?? labelValue(rollback ? `rollback-${revision}` : revision)
  );
}

/** A new rollout id, or a mark set by hand, asks for the steps even where no pod has to change. */
function isAskedFor({ metadata: { annotations = {} } }: KubeObject): boolean {
  return ROLLOUT_ID in annotations || !annotations[IN_PROGRESSING]?.startsWith('{"rolloutName"');
}
