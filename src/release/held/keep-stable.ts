// A workload is held with no release while its update waits for one, or after one has let go. No pause or partition
// keeps the unapproved template from the pods that start after 0 replicas, so these writes do.

import { type Deployment, DEPLOYMENT } from "../../core/kinds.ts";
import { type KubeObject, sameKind } from "../../core/objects.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { assuming, edit, type Write } from "../../core/writes.ts";
import { knownSets, podSetsOf } from "../../workloads/deployment/replica-sets.ts";
import { deleteRivals } from "../../workloads/deployment/rivals.ts";
import { restoreSettings } from "../../workloads/drivers/partition/settings.ts";
import { isDetached, isStopped, unclaim } from "../../workloads/holding/claim.ts";
import { hasForgottenStable } from "../../workloads/holding/left-held.ts";
import { isInFlight, markUnapproved, unapprovedOf, withTemplate } from "../../workloads/holding/note.ts";
import { templateOf } from "../../workloads/lookup.ts";
import { profileFor } from "../../workloads/profiles/built-in.ts";
import { learnedProfile } from "../../workloads/profiles/learned.ts";
import { hasPartition, readField, writeField } from "../../workloads/profiles/profile.ts";
import { sameTemplate } from "../../workloads/template.ts";
import { targetOf } from "../lifecycle/start.ts";
import { isUnderRelease } from "../records.ts";
import { noteWaiting } from "./hand-back.ts";

/** The next writes that make the workload come back from 0 replicas on its stable revision. */
export function keepStable(workload: KubeObject, snapshot: Snapshot, hub = snapshot): Write[] {
  if (!isStopped(workload) || isDetached(workload) || isInFlight(workload)) return [];
  if (isUnderRelease(workload, hub)) return [];
  return sameKind(workload, DEPLOYMENT)
    ? clearWay(workload as Deployment, snapshot)
    : restoreIfEmpty(workload, snapshot);
}

/** Deletes the empty ReplicaSets that Kubernetes would scale up from 0. It does so early, since 0 may last only a moment. */
function clearWay(deployment: Deployment, snapshot: Snapshot): Write[] {
  // One that was left in blue-green runs, and would give its template every pod.
  if (!deployment.spec.paused && deployment.spec.replicas === 0)
    return edit(deployment, (draft) => Object.assign(draft.spec, { paused: true }));
  const start = deployment.spec.paused && targetOf({ workload: deployment, mechanism: "batches" }, snapshot);
  if (!start || start.settled) return [];
  const sets = podSetsOf(deployment, snapshot);
  const stable = sets.find(({ hash }) => hash === start.target.stableRevision);
  return stable ? assuming(knownSets(deployment, snapshot), deleteRivals(deployment, sets, stable)) : [];
}

/** With no pods, any other kind forgets its stable revision, and would give the template all that it gets. */
function restoreIfEmpty(workload: KubeObject, snapshot: Snapshot): Write[] {
  const profile = learnedProfile(workload, snapshot) ?? profileFor(workload);
  const noted = unapprovedOf(workload);
  if (readField(workload, profile.replicas) !== 0 && !(noted && hasForgottenStable(workload, profile)))
    return [];
  if (!noted) return noteWaiting(workload, snapshot) ?? [];
  const template = templateOf(workload, profile);
  if (!noted.stableTemplate || sameTemplate(template, noted.stableTemplate)) return [];
  return edit(workload, (draft) => {
    writeField(draft, profile.template, noted.stableTemplate);
    markUnapproved(draft, { ...withTemplate(noted, template), restored: true });
    if (hasPartition(profile)) restoreSettings(profile, draft);
    unclaim(draft);
  });
}
