// What a BatchRelease asks of its release. Removing `batchPartition` is the order to finish.

import { controllerReference, isDeleting, type KubeObject } from "../../../core/objects.ts";
import { type Command, withEndings } from "../../../engine/plan.ts";
import { applyingGuards } from "../../../guards/coverage/matching.ts";
import type { Environment } from "../../../release/environment.ts";
import type { Mandate } from "../../../release/mandate.ts";
import type { Release } from "../../../release/schema.ts";
import { claimantOf, isDetached } from "../../../workloads/holding/claim.ts";
import { unapprovedOf } from "../../../workloads/holding/note.ts";
import type { BatchRelease } from "../schema/batch-release.ts";
import { batchPlanOf, NO_BATCHES } from "./plan.ts";

interface Ledger {
  /** The promotion that the release waits to make was ordered by the spec, which may take it back. */
  finalizing: true;
}

export function ledgerFor(batchRelease: BatchRelease | undefined): Ledger | undefined {
  return batchRelease && isFinalizing(batchRelease) ? { finalizing: true } : undefined;
}

function isFinalizing({ spec }: BatchRelease): boolean {
  return spec.releasePlan.batchPartition === undefined;
}

export function mandateOf(
  release: Release,
  batchRelease: BatchRelease | undefined,
  { snapshot, settings }: Environment,
): Mandate {
  const { owner, id, plan, targets } = release.spec;
  const { outcome, handBack } = release.status.progress;
  const finalizing = !batchRelease || isFinalizing(batchRelease);
  // A workload that was handed back rolls by itself, so setting `batchPartition` again must not take it back.
  const leaving = finalizing || handBack !== undefined;
  const isKept = (workload: KubeObject): boolean =>
    claimantOf(workload)?.uid === owner.uid || (!handBack && unapprovedOf(workload) !== undefined);
  const isHeld = (workload: KubeObject): boolean => !isDetached(workload) && (!leaving || isKept(workload));
  if (!batchRelease) {
    const claimant = { ...owner, controller: true };
    return {
      plan: withEndings(plan, { letGo: "holds" }),
      id,
      commands: [],
      abandoned: true,
      claimant,
      isHeld,
    };
  }

  const { batches, finalizingPolicy, rolloutID } = batchRelease.spec.releasePlan;
  const deleting = isDeleting(batchRelease);
  const guarded = applyingGuards(release, snapshot, settings.namespace).length > 0;
  // Guards have to let a release finish before it may stop waiting for pods.
  const hurries = finalizing && finalizingPolicy !== "WaitResume" && (!guarded || outcome !== undefined);
  const letGo = guarded || (deleting && !finalizing) ? "holds" : "resumes";
  return {
    plan: withEndings(batchPlanOf(batchRelease, targets[0], plan), { letGo }),
    id: rolloutID || id,
    commands: deleting ? [] : commandsOf(release, finalizing),
    abandoned: deleting || hurries,
    claimant: controllerReference(batchRelease),
    gate: !finalizing && !batches?.length ? () => ({ reason: NO_BATCHES }) : undefined,
    isHeld,
  };
}

function commandsOf({ status }: Release, finalizing: boolean): Command[] {
  if (finalizing) return [{ type: "promote", reason: "batchPartition was removed" }];
  const withdrawn = (status.ledger as Ledger | undefined)?.finalizing;
  return withdrawn ? [{ type: "jump", step: status.progress.step }] : [];
}
