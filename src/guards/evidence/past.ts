// Where a step leaves the stable revision no pod or no traffic, a comparison goes by what stable did before. Its pods
// may be gone by then, so their names are noted as the step begins, in the write that lets it begin.

import { z } from "zod";
import { instant } from "../../core/crd.ts";
import { hasBegun, type Progress } from "../../engine/progress.ts";
import { judgedService } from "../../traffic/routing.ts";
import { readySince } from "../../workloads/pods/readiness.ts";
import type { GuardContext } from "../context.ts";
import { type AppliedCheck, appliesAt } from "./applied-checks.ts";
import { exposureAt, type PlanPosition } from "./exposure.ts";
import { stablePodsOf } from "./sides.ts";

const LONGEST_PAST = 30 * 60_000;
const MOST_PODS = 16;

export const pastSchema = z.object({
  from: instant.describe("Since when all of these pods were ready, up to half an hour."),
  to: instant.describe("When the step began that leaves stable nothing."),
  pods: z.array(z.string()),
  service: z.string().optional().describe("The Service that led to stable alone."),
});

export type Past = z.infer<typeof pastSchema>;
type Pasts = Record<string, Past> | undefined;

/** By target, the pasts that the release needs once it is at `progress`. One is dropped when stable serves again. */
export function pastsAt(
  progress: Progress,
  before: Pasts,
  checks: AppliedCheck[],
  context: GuardContext,
): Pasts {
  if (!hasBegun(progress) || progress.outcome || checks.length === 0) return before;
  const position = { plan: context.situation.plan, progress, from: progress.step };
  const checked = new Set(checks.flatMap(({ workloads }) => workloads.filter(({ changes }) => changes)));
  const entries = [...checked].flatMap((workload) => {
    const exposure = exposureAt(progress.step, workload, position);
    const kept = exposure === "both" || exposure === "noTraffic" ? undefined : before?.[workload.id];
    const past = kept ?? (exposure === "onlyNew" ? pastOf(context, workload.index) : undefined);
    return past ? [[workload.id, past] as const] : [];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/**
 * Undefined if no stable pod is ready. A pod's name may have been another revision's, as in a StatefulSet, so the past
 * goes back only as far as the pods were ready. The older half of them stands for all, so that a young one cuts nothing off.
 */
export function pastOf(context: GuardContext, index: number): Past | undefined {
  const { release, situation, workloads } = context;
  const ready = stablePodsOf(context, index)
    .flatMap((pod) => {
      const since = readySince(pod);
      return since === undefined ? [] : [{ name: pod.metadata.name, since }];
    })
    .toSorted((a, b) => a.since - b.since || a.name.localeCompare(b.name));
  const middle = ready[Math.min(MOST_PODS - 1, Math.floor((ready.length - 1) / 2))];
  if (!middle) return undefined;
  const from = Math.max(situation.now - LONGEST_PAST, middle.since);
  const pods = ready.filter(({ since }) => since <= from).slice(0, MOST_PODS);
  const isAlone = situation.progress.pin.value ?? workloads[index]?.updatedPods?.length === 0;
  return {
    from,
    to: situation.now,
    pods: pods.map(({ name }) => name).toSorted(),
    service: isAlone ? judgedService(release.spec.routing)?.service : undefined,
  };
}

/** Whether the check compares with the past at step `position.from`. */
export function usesPast({ check, workloads }: AppliedCheck, position: PlanPosition): boolean {
  if (!check.compare || !appliesAt(check, position.from)) return false;
  return workloads.every(
    (each) => each.changes && each.hasPast && exposureAt(position.from, each, position) === "onlyNew",
  );
}
