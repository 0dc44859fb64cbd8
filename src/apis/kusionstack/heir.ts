// A cancelled run keeps a canary that is the last to serve. The run of the next template takes that canary over.

import { RUN } from "../../core/keys.ts";
import { INGRESS, RELEASE, SERVICE } from "../../core/kinds.ts";
import { type OwnerReference, sameKind } from "../../core/objects.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { edit, type Write } from "../../core/writes.ts";
import type { Pass } from "../../release/pass.ts";
import { isOpen, isReadable, ownersFor } from "../../release/records.ts";
import type { Release } from "../../release/schema.ts";
import { kindOf, titleOf } from "./fleet.ts";
import { type Ledger, ledgerOf, type Run, stagesOf } from "./stages.ts";

/** Letting go takes the routes back at once, unless no stable pod can have the traffic. */
function keepsCanary({ status: { progress } }: Release): boolean {
  return progress.outcome === "Abandoned" && progress.routes.value !== undefined;
}

/** Notes that a repair waits, which only another run can release. */
export function withYielding(ledger: Ledger, { release, targets }: Pass): Ledger {
  const repaired = targets.some(({ state }) => state.template === "newer");
  return keepsCanary(release) && repaired ? { ...ledger, yields: true } : ledger;
}

function openReleases(namespace: string | undefined, snapshot: Snapshot): Release[] {
  return snapshot
    .list<Release>({ ...RELEASE, namespace })
    .filter((release) => isReadable(release) && isOpen(release) && release.metadata.labels?.[RUN]);
}

/** The releases that wait for another run to take over. */
export function yielding(namespace: string | undefined, snapshot: Snapshot): Release[] {
  return openReleases(namespace, snapshot).filter(
    (release) => ledgerOf(release).yields && keepsCanary(release),
  );
}

/** Only a run with a canary of each of the same workloads knows how to remove the old one. */
export function predecessorOf(run: Run, snapshot: Snapshot): Release | undefined {
  const [first] = stagesOf(run);
  const copied = first && first.batch === undefined ? first.targets.map(titleOf) : [];
  return yielding(run.metadata.namespace, snapshot).find(({ spec: { targets, plan } }) => {
    const copies = Object.keys(plan.steps[0]?.pods ?? {});
    return sameKind(targets[0], kindOf(run.spec.targetType)) && copies.every((id) => copied.includes(id));
  });
}

export function heirOf(release: Release, snapshot: Snapshot): Release | undefined {
  const { namespace, uid } = release.metadata;
  if (!ledgerOf(release).yields) return undefined;
  return openReleases(namespace, snapshot).find((other) => ledgerOf(other).follows === uid);
}

/** Gives the heir what the run's `releases` have made, or the garbage collector would take it with them. */
export function bequeath(releases: Release[], heir: Release, snapshot: Snapshot): Write[] {
  const { apiVersion, kind } = heir.spec.targets[0];
  const isOurs = ({ uid }: OwnerReference): boolean => releases.some(({ metadata }) => metadata.uid === uid);
  const steersIngress = heir.spec.routing?.routes.some(({ type }) => type === "ingress");
  return [{ apiVersion, kind }, SERVICE, ...(steersIngress ? [INGRESS] : [])]
    .flatMap((each) => snapshot.list({ ...each, namespace: heir.metadata.namespace }))
    .filter(({ metadata }) => metadata.ownerReferences?.some(isOurs))
    .flatMap((made) =>
      edit(made, ({ metadata }) => Object.assign(metadata, { ownerReferences: ownersFor(heir) })),
    );
}

/** Two releases must not steer one Service, so the heir waits until the other is closed. */
export function awaitsPredecessor(release: Release, snapshot: Snapshot): boolean {
  const { follows } = ledgerOf(release);
  if (follows === undefined || release.status.progress.entered) return false;
  return openReleases(release.metadata.namespace, snapshot).some(({ metadata }) => metadata.uid === follows);
}
