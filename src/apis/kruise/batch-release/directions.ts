// What a BatchRelease asks of its release. Removing `batchPartition` is the order to finish.

import type { z } from "zod";
import { isDeleting, type KubeObject } from "../../../core/objects.ts";
import type { Command } from "../../../engine/commands.ts";
import { withEndings } from "../../../engine/plan.ts";
import { applyingGuards } from "../../../guards/coverage/matching.ts";
import type { batchReleaseLedger } from "../../../release/ledger.ts";
import type { Context, Directions } from "../../../release/lifecycle/adapter.ts";
import { lendLabels } from "../../../release/lifecycle/lent.ts";
import { withLedger } from "../../../release/pass.ts";
import type { Release } from "../../../release/schema.ts";
import { viewOf } from "../../../release/view.ts";
import { claimantOf, isDetached } from "../../../workloads/holding/claim.ts";
import { unapprovedOf } from "../../../workloads/holding/note.ts";
import { withinPartition } from "../../batch-partition.ts";
import type { BatchRelease } from "../schema/batch-release.ts";
import { batchPlanOf, NO_BATCHES } from "./plan.ts";

type Ledger = z.infer<typeof batchReleaseLedger>;

export function direct(
  batchRelease: BatchRelease | undefined,
  release: Release,
  context: Context,
): Directions {
  const { owner, plan } = release.spec;
  const { handBack } = viewOf(release);
  const finalizing = batchRelease?.spec.releasePlan.batchPartition === undefined;
  // A workload that was handed back rolls by itself, so setting `batchPartition` again must not take it back.
  const leaving = finalizing || handBack !== undefined;
  const isKept = (workload: KubeObject): boolean =>
    claimantOf(workload)?.uid === owner.uid || (!handBack && unapprovedOf(workload) !== undefined);
  const ledger: Ledger | undefined = batchRelease && finalizing ? { finalizing } : undefined;
  return {
    ...(batchRelease
      ? following(batchRelease, release, context)
      : { plan: withEndings(plan, { letGo: "holds" }) }),
    ownsPause: true,
    isHeld: (workload) => !isDetached(workload) && (!leaving || isKept(workload)),
    requires: (pass) => lendLabels(pass, context),
    amend: (pass) => withLedger(pass, ledger),
  };
}

function following(
  batchRelease: BatchRelease,
  release: Release,
  { snapshot, settings }: Context,
): Directions {
  const { id, plan, targets } = release.spec;
  const { batches, batchPartition, finalizingPolicy, rolloutID } = batchRelease.spec.releasePlan;
  const finalizing = batchPartition === undefined;
  const deleting = isDeleting(batchRelease);
  const guarded = applyingGuards(release, snapshot, settings.namespace).length > 0;
  // Guards have to let a release finish before it may stop waiting for pods.
  const mayHurry = !guarded || viewOf(release).outcome !== undefined;
  const letGo = guarded || (deleting && !finalizing) ? "holds" : "resumes";
  return {
    ...withinPartition(
      withEndings(batchPlanOf(batchRelease, targets[0], plan), { letGo }),
      release,
      batchPartition,
    ),
    id: rolloutID || id,
    commands: deleting ? [] : commandsOf(release, finalizing),
    abandoned: deleting || (finalizing && finalizingPolicy !== "WaitResume" && mayHurry),
    ...(!finalizing && !batches?.length && { blocker: () => ({ reason: NO_BATCHES }) }),
  };
}

function commandsOf(release: Release, finalizing: boolean): Command[] {
  if (finalizing) return [{ type: "promote", reason: "batchPartition was removed" }];
  const withdrawn = (release.status.ledger as Ledger | undefined)?.finalizing;
  return withdrawn ? [{ type: "jump", step: viewOf(release).step }] : [];
}
