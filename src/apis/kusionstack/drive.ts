// One pass over the open release of a run.

import { type Actions, merge } from "../../core/actions.ts";
import { IN_PROGRESSING, WORKLOAD_TYPE } from "../../core/kruise-keys.ts";
import { PROGRESSING_INFO } from "../../core/kusionstack-keys.ts";
import { controllerReference, mark } from "../../core/objects.ts";
import type { Write } from "../../core/writes.ts";
import type { Progress } from "../../engine/progress.ts";
import { atBreakpoint } from "../../engine/situation.ts";
import type { Environment } from "../../release/environment.ts";
import type { Mandate } from "../../release/mandate.ts";
import { pass, type Pass, type RunningPass } from "../../release/pass.ts";
import { record } from "../../release/records.ts";
import type { Release } from "../../release/schema.ts";
import { claim, isClaimed, isDetached, isHeld } from "../../workloads/holding/claim.ts";
import { workloadTypeOf } from "../../workloads/drivers.ts";
import { proceed } from "../proceed.ts";
import { begin } from "./begin.ts";
import { noticesOf, obeyOrder, orderFor } from "./commands.ts";
import { editPlaced, findPlaced, summaryOf } from "./fleet.ts";
import { callDue, gateOf } from "./gate.ts";
import { withYielding } from "./heir.ts";
import { planOf, tolerantFrom } from "./plan.ts";
import { labelStableLane } from "./routing.ts";
import { isCancelled, isScaling, type Ledger, ledgerOf, type Run, stagesOf, withRecord } from "./stages.ts";
import { isSuccess, runningStatus, summariesOf } from "./status.ts";

/** A release whose run has ended, or was removed by force, is cancelled under the plan that it has. */
export function letGo(release: Release, environment: Environment): Actions {
  const { plan, id, owner } = release.spec;
  const claimant = { ...owner, controller: true };
  const result = pass(
    release,
    { plan, id, commands: [], abandoned: true, claimant, isHeld: (workload) => !isDetached(workload) },
    environment,
  );
  const recorded = { record: recordWith(release, result, ledgerOf(release)) };
  if (result.state !== "running") return recorded;
  return merge(labelStableLane(release, environment.snapshot), recorded, proceed(result, environment));
}

function recordWith(stored: Release, result: Pass, ledger: Ledger): Write[] {
  const { release } = result;
  return record(stored, { ...release, status: { ...release.status, ledger: withYielding(ledger, result) } });
}

export function drive(run: Run, release: Release, environment: Environment): Actions {
  const { snapshot, now } = environment;
  const { id, targets, routing } = release.spec;
  const { progress } = release.status;
  const order = orderFor(run, snapshot);
  const { ledger, commands, refusal } = obeyOrder(order?.word ?? "", run, release);
  const lanes = labelStableLane(release, snapshot);
  const mandate: Mandate = {
    plan: planOf({ run, targets, routing, ledger, sizes: sizesOf(release, environment), now }),
    id,
    commands,
    abandoned: isCancelled(run, ledger),
    claimant: controllerReference(run),
    gate: gateOf(run, ledger, lanes.writes.length > 0),
    // A run may be started for a workload that admission did not hold.
    isHeld: (workload) => (progress.handBack ? isHeld(workload) && !isScaling(run) : !isDetached(workload)),
  };
  const result = pass(release, mandate, environment);
  const store = (next: Ledger): Write[] => [...recordWith(release, result, next), ...(order?.spend ?? [])];
  if (result.state === "superseded") {
    const restart = order ? store(ledger) : begin(run, environment, result.release);
    return { record: restart };
  }

  const claims = claimBeforeEnding(run, progress, result);
  if (claims.length > 0) return { writes: claims };

  const followed = follow(ledger, { run, before: progress, result, now });
  if (result.state === "ended") return { record: store(followed) };
  const called = callDue(run, followed, result, environment);
  const tolerant = tolerantFrom({ run, ledger: called.ledger }, result.release.status.progress.step) ?? now;
  const status = order ? {} : runningStatus({ run, ledger: called.ledger, result }, environment);
  return merge(
    lanes,
    proceed(result, environment, status),
    { record: store(called.ledger), notices: order && noticesOf(order, refusal) },
    { writes: marks(run, result), wakeAt: called.wakeAt },
    { wakeAt: tolerant > now ? tolerant : undefined },
  );
}

function sizesOf(
  { metadata: { namespace }, spec }: Release,
  { snapshot }: Environment,
): Record<string, number | undefined> {
  return Object.fromEntries(
    spec.targets.map((target) => {
      const placed = findPlaced(snapshot, namespace, target);
      return [target.id, placed && summaryOf(placed).replicas];
    }),
  );
}

/** Notes the times of the stages that this pass has reached or left. */
function follow(
  ledger: Ledger,
  { run, before, result, now }: { run: Run; before: Progress; result: Pass; now: number },
): Ledger {
  const { plan } = result.release.spec;
  const { progress } = result.release.status;
  const { step, entered, outcome } = progress;
  // After a jump back, the stages from there on are done again.
  const kept = Object.entries(ledger.records).filter(([each]) => step >= before.step || Number(each) < step);
  let next: Ledger = { ...ledger, records: Object.fromEntries(kept) };
  for (const [index, stage] of stagesOf(run).slice(0, step).entries()) {
    const { startedAt = now, runningAt, finishedAt } = next.records[index + 1] ?? {};
    if (index + 1 < step || outcome === "Promoted") {
      if (finishedAt === undefined)
        next = withRecord(next, index + 1, {
          startedAt,
          finishedAt: now,
          targets: summariesOf(stage, result),
        });
    } else if (!atBreakpoint({ plan, progress }) && !outcome) {
      next = withRecord(next, step, { startedAt, runningAt: runningAt ?? (entered && now) });
    }
  }
  return next;
}

/** Only a claimed workload is handed back, so a run that succeeds with no move would leave an earlier run's hold on. */
function claimBeforeEnding(run: Run, before: Progress, { release, targets }: Pass): Write[] {
  const { outcome, handBack } = release.status.progress;
  if (before.handBack || !handBack || !isSuccess(outcome) || isScaling(run)) return [];
  return targets.flatMap(({ workload, cluster }) =>
    workload && !isClaimed(workload)
      ? editPlaced({ workload, member: cluster }, (draft) => claim(draft, controllerReference(run)))
      : [],
  );
}

/** Tells others of the run, and has admission keep it intact. A workload that is being moved is marked afterwards. */
function marks(run: Run, { release, targets, moves }: RunningPass): Write[] {
  const { step, handBack } = release.status.progress;
  const { kind, name } = release.spec.owner;
  if (handBack) return [];
  const batch = stagesOf(run)[step - 1]?.batch;
  const info = {
    kind: isScaling(run) ? "RollingScale" : kind,
    rollout: name,
    rolloutID: run.metadata.name,
    ...(batch === undefined ? { canary: {} } : { batch: { currentBatchIndex: batch } }),
  };
  return targets.flatMap(({ workload, cluster }) => {
    const isMoved = moves.some(
      ({ ref }) =>
        ref.kind === workload?.kind && ref.name === workload.metadata.name && ref.cluster === cluster,
    );
    if (!workload || isMoved) return [];
    const { labels, annotations } = workload.metadata;
    return editPlaced({ workload, member: cluster }, (draft) => {
      mark(draft, "annotations", { [PROGRESSING_INFO]: JSON.stringify(info) });
      if (isScaling(run)) return;
      mark(draft, "labels", { [WORKLOAD_TYPE]: labels?.[WORKLOAD_TYPE] ?? workloadTypeOf(workload) });
      mark(draft, "annotations", {
        [IN_PROGRESSING]: annotations?.[IN_PROGRESSING] ?? JSON.stringify({ rolloutName: name }),
      });
    });
  });
}
