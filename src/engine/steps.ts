import { sameJson } from "../api/values.ts";
import { podsFor } from "./amounts.ts";
import { leaveAside } from "./aside.ts";
import { type Move, waitFor } from "./move.ts";
import type { TargetState } from "./observation.ts";
import type { Command, Plan, Step } from "./plan.ts";
import type { Progress } from "./progress.ts";
import { currentStep, grantedPods, type Situation } from "./situation.ts";

export function obey(plan: Plan, progress: Progress, command: Command): Progress {
  if (command.type === "retry" && progress.outcome === "Aborted")
    return { ...progress, rejection: undefined };
  if (progress.outcome) return progress;
  switch (command.type) {
    case "approve":
      return command.step === progress.step ? { ...progress, approved: true } : progress;
    case "jump":
      if (!plan.steps[command.step - 1]) return progress;
      // Going forwards ends this step, so its guards have their say.
      if (command.step > progress.step) return { ...progress, approved: true, next: command.step };
      // The grace period runs again, so a client that repeats its jump until the pause ends sees it taken.
      return { ...progress, ...enter(command.step), routes: { value: progress.routes.value } };
    case "promote":
      return { ...progress, approved: true, next: plan.steps.length + 1 };
    case "override":
      return (command.step ?? progress.step) === progress.step
        ? { ...progress, overridden: command.step ?? "all" }
        : progress;
    case "abort":
      return { ...progress, outcome: "Aborted", rejection: command.cause };
    case "retry":
      return { ...progress, retries: (progress.retries ?? 0) + 1 };
  }
}

/** What follows once a step is in place: its pause, and then the next step. */
export function pause(situation: Situation): Move {
  const { progress, oversight, now } = situation;
  if (progress.reachedAt === undefined) return { change: { reachedAt: now } };
  const seconds = currentStep(situation)?.pauseSeconds;
  const end = progress.reachedAt + (seconds ?? Number.POSITIVE_INFINITY) * 1000;
  const hold = oversight?.gate(progress, "leave");
  if (progress.approved || now >= end)
    return hold ? waitFor("guard", hold.reason, hold.until) : endStep(situation);
  const own = seconds === undefined ? "waiting for approval" : `pausing for ${seconds} s`;
  const until = Math.min(end, hold?.until ?? end);
  const reason = [own, hold?.reason, surplus(situation)].filter(Boolean).join("; ");
  return waitFor("pause", reason, Number.isFinite(until) ? until : undefined);
}

export function endStep(situation: Situation): Move {
  const { plan, progress } = situation;
  const { step, next = step + 1 } = progress;
  if (next <= plan.steps.length) return { change: { ...enter(next), ...leaveAside(situation) } };
  return { change: { outcome: "Promoted", approved: undefined, next: undefined } };
}

/**
 * Finds the release's place in an edited plan. It stays at its step, which is done again if it changed.
 * If that step now has fewer pods than are out, it moves to the first that has as many, provided that this
 * adds no pod, or that the edit rewrote that step too and it is not the last. Lowering a step is no approval.
 */
export function replan(situation: Situation, before: Plan): Progress {
  const { plan, progress, targets } = situation;
  if (progress.outcome) return progress;
  const unchanged = (index: number): boolean => sameGoal(plan.steps[index], before.steps[index]);
  const current = Math.min(progress.step, plan.steps.length) - 1;
  if (unchanged(progress.step - 1)) return progress;
  // One apply may bring a template and its steps, in that order.
  if (progress.step === 1 && progress.reachedAt === undefined) return { ...progress, next: undefined };
  if (plan.keepsStep) return { ...progress, ...enter(current + 1) };

  const extraPods = (step: Step | undefined): number[] =>
    targets.map((target) => podsAt(step, target, situation) - grantedPods(situation, target));
  const covers = (step: Step | undefined): boolean => extraPods(step).every((extra) => extra >= 0);
  const fitting = covers(plan.steps[current]) ? current : plan.steps.findIndex(covers);
  const harmless = extraPods(plan.steps[fitting]).every((extra) => extra === 0);
  const rewritten = !unchanged(fitting) && fitting < plan.steps.length - 1;
  const index = fitting >= 0 && (harmless || rewritten) ? fitting : current;
  return { ...progress, ...enter(index + 1) };
}

function enter(step: number): Partial<Progress> {
  return { step, entered: undefined, reachedAt: undefined, approved: undefined, next: undefined };
}

function sameGoal(a: Step | undefined, b: Step | undefined): boolean {
  return sameJson(a?.pods, b?.pods) && sameJson(a?.split, b?.split);
}

function podsAt(step: Step | undefined, target: TargetState, { progress }: Situation): number {
  return podsFor(step?.pods[target.id] ?? progress.granted[target.id] ?? 0, target);
}

function surplus(situation: Situation): string {
  const extra = situation.targets.reduce(
    (sum, target) => sum + Math.max(0, target.updated.pods - grantedPods(situation, target)),
    0,
  );
  return extra > 0 ? `new pods exceed the step by ${extra}, since pods already released stay` : "";
}
