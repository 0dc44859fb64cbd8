// Letting go of a held workload for which no release began.

import { DEPLOYMENT } from "../../core/kinds.ts";
import { ORIGINAL_DEPLOYMENT_STRATEGY } from "../../core/kruise-keys.ts";
import { type KubeObject, ownerReference, sameKind } from "../../core/objects.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { Write } from "../../core/writes.ts";
import { mechanismFor, observeUnrecorded } from "../../workloads/drivers.ts";
import { learnedProfile } from "../../workloads/profiles/learned.ts";
import type { Mechanism, Target } from "../../workloads/target.ts";
import { remember } from "../remember.ts";
import { targetOf } from "../lifecycle/start.ts";

/** The write that keeps a waiting update held, once nothing is going to release it. Undefined if none waits. */
export function noteWaiting(workload: KubeObject, snapshot: Snapshot): Write[] | undefined {
  const mechanism = mechanismFor(workload, "partition");
  const start = mechanism && targetOf({ workload, mechanism }, snapshot);
  if (!start) return [];
  const writes = start.settled ? [] : remember(workload, { target: start.target, leaves: true });
  return writes.length > 0 ? writes : undefined;
}

/** The next writes that let a workload run by itself, with no Release to say how it was held. */
export function handBack(workload: KubeObject, snapshot: Snapshot, { unreleased = false } = {}): Write[] {
  const surging = ORIGINAL_DEPLOYMENT_STRATEGY in (workload.metadata.annotations ?? {});
  const mechanism = mechanismFor(workload, surging ? "blueGreen" : "partition");
  const target =
    mechanism &&
    (targetOf({ workload, mechanism }, snapshot)?.target ?? unnamed(workload, mechanism, snapshot));
  if (!target) return [];
  const observed = observeUnrecorded(workload, target, snapshot, { abandoned: true, unreleased });
  return observed.converge({ action: "clear" }).writes;
}

/**
 * Handing back needs no revisions, and must not wait for a controller to name them: once the Rollout has gone, a
 * custom kind is not swept after a restart.
 */
function unnamed(workload: KubeObject, mechanism: Mechanism, snapshot: Snapshot): Target | undefined {
  if (sameKind(workload, DEPLOYMENT)) return undefined;
  const [identity, profile] = [ownerReference(workload), learnedProfile(workload, snapshot)];
  return { ...identity, id: identity.name, mechanism, profile, revision: "", stableRevision: "" };
}
