// A restore brings one kind after another, so what a lost release had made may come at any time. Every API asks here
// whether another release has to undo it.

import { MADE_FOR } from "../core/keys.ts";
import { SERVICE, TRAFFIC_ROUTING } from "../core/kinds.ts";
import type { KubeObject } from "../core/objects.ts";
import type { Snapshot } from "../core/snapshot.ts";
import type { Write } from "../core/writes.ts";
import { isMember } from "../traffic/traffic-routing.ts";
import { isHeld } from "../workloads/holding/claim.ts";
import { evictUnadopted, hasOwnerlessCopy, isOwnerless } from "../workloads/pods/ownerless.ts";
import { LOST, unapprovedOf } from "../workloads/holding/note.ts";
import type { Environment } from "./environment.ts";
import { isUnderRelease, withProgress } from "./records.ts";
import { networkFound, touchesNetwork } from "./recovery.ts";
import type { Release, ReleaseSpec } from "./schema.ts";

/** Each kind may need a release. More would be a loop. */
const MOST_RECOVERIES = 4;

/** What an owner with no running release looks after. */
export interface Estate extends Pick<ReleaseSpec, "routing" | "sharedRouting"> {
  namespace?: string;
  /** The names of the owners that a release of these workloads may have had. */
  owners: string[];
  workloads: KubeObject[];
  /** Whether its releases make copies of them. */
  copies: boolean;
  /** All of the owner's releases so far. */
  releases: Release[];
  /** The release that would undo it. It reads pods and routes, which an idle owner does not watch. */
  draft(): Release | undefined;
}

export function hasLeftovers(estate: Estate, snapshot: Snapshot): boolean {
  const { workloads, releases } = estate;
  if (!releases.every(mayBeRecovery)) return false;
  const wasRestored = releases.length > 0 || workloads.some((workload) => unapprovedOf(workload)?.restored);
  const steers = (): boolean => {
    const release = estate.draft();
    return release !== undefined && touchesNetwork(release);
  };
  const found = hasOwnerlessParts(estate, snapshot) || (wasRestored && steers());
  return found && !workloads.some((workload) => isUnderRelease(workload, snapshot));
}

/** A release that cleans up enters no step. Any other would have removed what there was. */
function mayBeRecovery({ spec, status: { progress } }: Release): boolean {
  return spec.sequence <= MOST_RECOVERIES && progress.step === 1 && !progress.entered;
}

/** A backup may be taken after the workloads were handed back, and before their canary was removed. */
function hasOwnerlessParts(estate: Estate, snapshot: Snapshot): boolean {
  const { namespace, owners, workloads, copies, routing, sharedRouting } = estate;
  if (copies && workloads.some((workload) => hasOwnerlessCopy(workload, snapshot))) return true;
  const shared = sharedRouting && snapshot.get({ ...TRAFFIC_ROUTING, namespace, name: sharedRouting });
  if (shared) return owners.some((name) => isMember(shared, name));
  const service = routing && snapshot.get({ ...SERVICE, namespace, name: routing.canaryService });
  if (!service || !isOwnerless(service)) return false;
  return owners.includes(service.metadata.annotations?.[MADE_FOR] ?? "");
}

/** A release that takes over from none, and brings no fresh update, begins with the network as a lost one left it. */
export function withNetworkLeft(
  release: Release,
  workloads: KubeObject[],
  environment: Environment,
): Release {
  const { progress } = release.status;
  if (progress.outcome !== "Aborted" && workloads.every(isHeld)) return release;
  return withProgress(release, { ...progress, ...networkFound(release, environment) });
}

/** Pods that came last need no release: no route leads to them alone, and the stable ones serve. */
export function evictLatePods(workload: KubeObject, snapshot: Snapshot, releases: Release[] = []): Write[] {
  const noted = unapprovedOf(workload);
  // The note goes where the restored template was the stable one.
  const recovery = releases.findLast(({ status }) => status.progress.rejection === LOST);
  const recovered = releases.every(mayBeRecovery) ? recovery?.spec.targets[0] : undefined;
  const known = noted?.restored && noted.left ? noted : recovered;
  return known ? evictUnadopted(workload, known.stableRevision, snapshot) : [];
}
