import { resolveAmount } from "../amounts.ts";
import { about, awaitTargets, type Move, waitFor } from "../move.ts";
import type { TargetState } from "../observation.ts";
import { currentStep, grantedPods, isGranted, type RuleContext } from "../situation.ts";

/** Grants the step's pods, and waits until they are ready. */
export function releasePods(context: RuleContext): Move | undefined {
  const step = currentStep(context);
  if (!step) return undefined;
  if (!isGranted(context)) return { change: { granted: { ...context.progress.granted, ...step.pods } } };
  const awaited = context.targets.filter(({ id }) => !step.readiness?.[id]?.ignored);
  return awaitNewPods(context, awaited) ?? awaitTargets(context, "pods", awaited);
}

/** Waits until these targets have their granted pods ready. */
export function awaitNewPods(context: RuleContext, targets: TargetState[]): Move | undefined {
  const unready = targets.find((target) => !hasItsPods(context, target));
  if (!unready) return undefined;
  const { id, updated } = unready;
  const reason = `waiting for new pods, ${updated.ready} of ${grantedPods(context, unready)} ready`;
  return waitFor("pods", about(context, id, reason, updated.problem ?? context.outstanding.targets[id]));
}

/** With a tolerance of 20%, 4 ready pods of 6 are enough. One ready pod is always needed. */
function hasItsPods(context: RuleContext, target: TargetState): boolean {
  const wanted = grantedPods(context, target);
  const { pods, ready } = target.updated;
  const { tolerance, ignored } = currentStep(context)?.readiness?.[target.id] ?? {};
  if (ignored) return true;
  const tolerated = resolveAmount(tolerance ?? 0, pods, Math.ceil);
  return pods >= wanted && ready >= Math.max(wanted - tolerated, Math.min(wanted, 1));
}
