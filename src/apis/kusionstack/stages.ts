// A run as a list of stages, one for each step of its release, and what is remembered of each.

import type { z } from "zod";
import { KUSIONSTACK_ROLLOUT, SCALE_RUN } from "../../core/kusionstack-keys.ts";
import { controllerOf, isDeleting, ownerReference, sameKind } from "../../core/objects.ts";
import type { runLedger, stageRecord } from "../../release/ledger.ts";
import type { Release, ReleaseSpec } from "../../release/schema.ts";
import type { Target } from "../../workloads/target.ts";
import { titleOf } from "./workloads.ts";
import type { WorkloadName, WorkloadSummary } from "./schema/parts.ts";
import type { RolloutRun, RunTarget, ScaleRun } from "./schema/run.ts";
import type { Traffic } from "./schema/traffic.ts";

/** A ScaleRun has the same shape, but for the fields that it lacks and where its status keeps the batches. */
export type Run = RolloutRun & Pick<ScaleRun, "status">;

export interface Stage {
  /** Absent for the canary. */
  batch?: number;
  targets: RunTarget[];
  breakpoint?: boolean;
  properties?: Record<string, string>;
  traffic?: Traffic;
}

export type StageRecord = Omit<z.infer<typeof stageRecord>, "targets"> & { targets?: WorkloadSummary[] };
export type Ledger = Omit<z.infer<typeof runLedger>, "records"> & { records: Record<number, StageRecord> };

export function ledgerOf({ status }: Release): Ledger {
  return status.ledger as Ledger;
}

export function withRecord(ledger: Ledger, step: number, change: StageRecord): Ledger {
  return { ...ledger, records: { ...ledger.records, [step]: { ...ledger.records[step], ...change } } };
}

/** Guards and the command line know a release by its Rollout, if it has one. */
export function ownerOf(run: Run): ReleaseSpec["owner"] {
  const { apiVersion, kind, name, uid } = controllerOf(run) ?? ownerReference(run);
  return sameKind({ apiVersion, kind }, KUSIONSTACK_ROLLOUT)
    ? { apiVersion, kind, name, uid }
    : ownerReference(run);
}

export function isScaling({ kind }: Run): boolean {
  return kind === SCALE_RUN.kind;
}

export function isCancelled(run: Run, { canceled }: Ledger): boolean {
  return canceled === true || isDeleting(run);
}

export function isFinished({ status }: RolloutRun): boolean {
  return status?.phase === "Succeeded" || status?.phase === "Canceled";
}

export function stagesOf({ spec }: Run): Stage[] {
  // It has no pods of its own to copy.
  const canary = spec.canary && spec.targetType?.kind !== "PodDecoration" ? [spec.canary] : [];
  return [...canary, ...(spec.batch?.batches ?? []).map((stage, batch) => ({ ...stage, batch }))];
}

/** Each workload that the stages name, once. */
export function namesIn(stages: Stage[]): WorkloadName[] {
  const all = stages.flatMap(({ targets }) => targets.map(({ cluster, name }) => ({ cluster, name })));
  return [...new Map(all.map((each) => [titleOf(each), each])).values()];
}

/** A target's id is its name in the run. Undefined for a workload that has nothing to release. */
export function targetFor(targets: Target[], name: WorkloadName): Target | undefined {
  return targets.find(({ id }) => id === titleOf(name));
}
