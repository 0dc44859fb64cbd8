// A cancelled run keeps a canary that is the last to serve. The run of the next template takes that canary over.

import { RUN } from "../../core/keys.ts";
import { INGRESS, RELEASE, SERVICE } from "../../core/kinds.ts";
import { type OwnerReference, sameKind } from "../../core/objects.ts";
import { Waiting } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { edit, type Write } from "../../core/writes.ts";
import type { Context } from "../../release/lifecycle/adapter.ts";
import type { Pass } from "../../release/pass.ts";
import { isOpen, isReadable, ownersFor, supersede } from "../../release/records.ts";
import type { Release } from "../../release/schema.ts";
import { viewOf } from "../../release/view.ts";
import { kindOf, titleOf } from "./workloads.ts";
import { type Ledger, ledgerOf, type Run, stagesOf } from "./stages.ts";

/** Letting go takes the routes back at once, unless no stable pod can have the traffic. */
function keepsCanary(release: Release): boolean {
  const { outcome, split } = viewOf(release);
  return outcome === "Abandoned" && split !== undefined;
}

/** Ends the run once a newer template waits beside the last canary, since only another run can release that. */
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

/**
 * Closes `open` once the release of another run has taken over from it. Two releases must not steer one Service, so
 * that other one waits until then.
 */
export function handOverCanary(open: Release, { releases, snapshot, now }: Context): Write[] {
  const { yields, follows } = ledgerOf(open);
  const others = (): Release[] => openReleases(open.metadata.namespace, snapshot);
  const successor = yields && others().find((other) => ledgerOf(other).follows === open.metadata.uid);
  if (successor) return [...transferOwnership(releases, successor, snapshot), ...supersede(open, now)];
  const predecessor =
    follows && !viewOf(open).hasBegun && others().find(({ metadata }) => metadata.uid === follows);
  if (predecessor)
    throw new Waiting(`Waiting for Release ${predecessor.metadata.name} to hand its canary over`);
  return [];
}

/** Gives the successor what the run's `releases` have made, or the garbage collector would take it with them. */
function transferOwnership(releases: Release[], successor: Release, snapshot: Snapshot): Write[] {
  const { apiVersion, kind } = successor.spec.targets[0];
  const isOurs = ({ uid }: OwnerReference): boolean => releases.some(({ metadata }) => metadata.uid === uid);
  const steersIngress = successor.spec.routing?.routes.some(({ type }) => type === "ingress");
  return [{ apiVersion, kind }, SERVICE, ...(steersIngress ? [INGRESS] : [])]
    .flatMap((each) => snapshot.list({ ...each, namespace: successor.metadata.namespace }))
    .filter(({ metadata }) => metadata.ownerReferences?.some(isOurs))
    .flatMap((made) =>
      edit(made, ({ metadata }) => Object.assign(metadata, { ownerReferences: ownersFor(successor) })),
    );
}
