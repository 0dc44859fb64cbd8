// A run's spec in the engine's terms.

import { type Split, splitOf } from "../../core/split.ts";
import { type Amount, podsFor, resolveAmount } from "../../engine/amounts.ts";
import { type Plan, type Readiness, type Step, USUAL_ENDINGS } from "../../engine/plan.ts";
import type { Routing } from "../../traffic/routing.ts";
import type { Target } from "../../workloads/target.ts";
import { DEFAULT_GRACE_SECONDS } from "../kruise/routing.ts";
import { titleOf } from "./workloads.ts";
import type { RunTarget } from "./schema/run.ts";
import { isScaling, type Ledger, type Run, type Stage, stagesOf, targetFor } from "./stages.ts";

/** More than any count in a batch, so that only 100% releases a workload of unknown size in full. */
const UNKNOWN_SIZE = 2 ** 32;

interface Planning {
  run: Run;
  targets: Target[];
  routing?: Routing;
  ledger: Ledger;
  /** How many pods each target wants, by id, where that is known. */
  sizes: Record<string, number | undefined>;
  now: number;
}

export function planOf(planning: Planning): Plan {
  const { run, targets, routing, ledger } = planning;
  const stages = stagesOf(run);
  const steps = stages.map((stage, index): Step => {
    const named = stage.targets.filter((target) => targetFor(targets, target));
    const pods = Object.fromEntries(named.map((target) => [titleOf(target), target.replicas]));
    if (stage.batch === undefined) {
      // The canary's workloads may all be unchanged, and a split would then wait for ever for an endpoint.
      const hasPods = Object.values(pods).some((amount) => resolveAmount(amount, 100, Math.ceil) > 0);
      return { pods, inCopy: true, split: hasPods ? routing && splitOfStage(stage) : undefined };
    }
    const readiness = readinessOf(planning, index + 1, named);
    return { pods, readiness, breakpoint: stage.breakpoint, pauseSeconds: 0 };
  });
  return {
    steps,
    paused: ledger.paused === true,
    traffic: routing && { graceSeconds: DEFAULT_GRACE_SECONDS, services: true },
    endings: isScaling(run)
      ? USUAL_ENDINGS
      : { ...USUAL_ENDINGS, promotion: { held: neverInFull(steps, planning) }, letGo: "holds" },
  };
}

function readinessOf(planning: Planning, step: number, named: RunTarget[]): Step["readiness"] {
  const readiness = new Map<string, Readiness>();
  for (const id of unfinished(planning.ledger, step)) readiness.set(id, { ignored: true });
  for (const target of named) {
    const [window, tolerance] = [target.replicaSlidingWindow, toleranceOf(planning, step, target)];
    if ((window ?? tolerance) === undefined) readiness.delete(titleOf(target));
    else readiness.set(titleOf(target), { window, tolerance });
  }
  return readiness.size > 0 ? Object.fromEntries(readiness) : undefined;
}

export function splitOfStage({ traffic }: Pick<Stage, "traffic">): Split | undefined {
  const { weight, matches, filters } = traffic?.http ?? {};
  return splitOf({
    ...(matches?.length ? { matches } : { weight }),
    requestHeaderModifier: filters?.[0]?.requestHeaderModifier,
  });
}

/** What an earlier batch put up with, or was skipped for, must not hold one that leaves the workload out. */
function unfinished({ records }: Ledger, step: number): string[] {
  const short = new Map<string, boolean>();
  for (const [each, { skipped, targets = [] }] of Object.entries(records)) {
    if (Number(each) >= step) continue;
    for (const { updatedReplicas = 0, updatedReadyReplicas = 0, ...name } of targets)
      short.set(titleOf(name), skipped ?? updatedReadyReplicas < updatedReplicas);
  }
  return [...short.keys()].filter((id) => short.get(id));
}

/** When a batch starts to put up with unready pods. */
export function tolerantFrom(
  { run, ledger }: Pick<Planning, "run" | "ledger">,
  step: number,
): number | undefined {
  const { toleration } = run.spec.batch ?? {};
  const { runningAt } = ledger.records[step] ?? {};
  return toleration && runningAt !== undefined
    ? runningAt + (toleration.initialDelaySeconds ?? 0) * 1000
    : undefined;
}

/** Each threshold that is set has to hold. */
function toleranceOf(planning: Planning, step: number, target: RunTarget): number | undefined {
  const { run, ledger, sizes, now } = planning;
  const { workloadTotalFailureThreshold: total, taskFailureThreshold: task } =
    run.spec.batch?.toleration ?? {};
  if (now < (tolerantFrom(planning, step) ?? Number.POSITIVE_INFINITY) || (total ?? task) === undefined)
    return undefined;
  const id = titleOf(target);
  const goal = podsFor(target.replicas, { replicas: sizes[id] ?? 0, sparesOne: false });
  const { updatedReplicas: earlier = 0, updatedReadyReplicas: ready = 0 } =
    stagesOf(run)
      .slice(0, step - 1)
      .flatMap(({ batch }, index) => (batch === undefined ? [] : (ledger.records[index + 1]?.targets ?? [])))
      .findLast((summary) => titleOf(summary) === id) ?? {};
  const limit = (threshold: Amount | undefined, of: number): number =>
    threshold === undefined ? Number.POSITIVE_INFINITY : resolveAmount(threshold, Math.max(0, of), Math.ceil);
  return Math.min(limit(total, goal), earlier - ready + limit(task, goal - earlier));
}

/** The targets that no batch releases in full. */
function neverInFull(steps: Step[], { targets, sizes }: Planning): string[] {
  return targets
    .map(({ id }) => id)
    .filter((id) => {
      const replicas = sizes[id] ?? UNKNOWN_SIZE;
      return !steps.some(
        ({ pods, inCopy }) => !inCopy && podsFor(pods[id] ?? 0, { replicas, sparesOne: false }) >= replicas,
      );
    });
}
