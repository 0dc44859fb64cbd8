// The releases that wait for no pause and no approval: a return to a stable revision, and a restart of the present one.

import { areStepsOver, hasBegun, type Progress, type Waiver } from "../engine/progress.ts";
import type { GuardedRelease } from "../guards/context.ts";
import { isInWindow, restartsStable, returnOf, returnText, startOf } from "../guards/rules/returns.ts";
import type { AppliedGuard } from "../guards/state.ts";
import { fingerprintOf } from "../workloads/holding/note.ts";
import { findNamesake, templateOf } from "../workloads/lookup.ts";
import { sameTemplate } from "../workloads/template.ts";
import type { Instructions } from "./instructions.ts";
import type { Context } from "./lifecycle/adapter.ts";
import type { Release } from "./schema.ts";

/** What a waiver follows from. */
export interface Grounds {
  release: GuardedRelease;
  /** The owner's releases before this one, oldest first. */
  earlier: () => GuardedRelease[];
  guards: AppliedGuard[];
  now: number;
}

/** The progress with the waiver that the owner allows. That is decided until the first step begins, and then stays. */
export function withWaiver(
  progress: Progress,
  { plan, waives = [] }: Pick<Instructions, "plan" | "waives">,
  grounds: Grounds,
): Progress {
  if (areStepsOver(progress) || (waives.length === 0 && !progress.waiver)) return progress;
  const isOpen = progress.step === 1 && !hasBegun(progress) && Object.keys(progress.granted).length === 0;
  const found = isOpen ? waiverOf(grounds) : progress.waiver;
  const waiver = found && (progress.waiver?.of === found.of || waives.includes(found.of)) ? found : undefined;
  // The steps are skipped as by a promotion, which a guard's hooks can still hold.
  const given = progress.waiver?.skipsSteps ? undefined : progress.approval;
  return { ...progress, waiver, approval: waiver?.skipsSteps ? { next: plan.steps.length + 1 } : given };
}

/**
 * A return has to be within every guard's `rollbackWindow`. Where none is given, the last stable revision can come
 * back at any age. The checks then apply again after the default window, and they need the steps.
 */
export function waiverOf({ release, earlier, guards, now }: Grounds): Waiver | undefined {
  const back = returnOf(release, earlier(), now);
  if (back) {
    const isWaivedBy = (guard: Pick<AppliedGuard, "spec">): boolean =>
      isInWindow(guard, back.stableUntil, startOf(release, now));
    const allows = (guard: Pick<AppliedGuard, "spec">): boolean =>
      isWaivedBy(guard) || (back.isLast && guard.spec.rollbackWindow === undefined);
    const needsSteps = (guard: AppliedGuard): boolean | undefined =>
      guard.spec.hooks?.some(({ steps }) => steps) ||
      (!isWaivedBy(guard) && Boolean(guard.spec.checks?.length));
    if (guards.length > 0 ? guards.every(allows) : allows({ spec: {} })) {
      const skipsSteps = !guards.some(needsSteps) || undefined;
      return { of: "return", reason: returnText(back.stableUntil), skipsSteps };
    }
  }
  return restartsStable(release, earlier)
    ? { of: "restart", reason: "it restarts the stable revision" }
    : undefined;
}

/** Whether the workload has been given a template that this release, or an earlier one, started from. */
export function hasEarlierTemplate(release: Release, { snapshot, releases }: Context): boolean {
  const [target] = release.spec.targets;
  const workload = findNamesake(target, release.metadata.namespace, snapshot);
  const template = workload && templateOf(workload, target.profile);
  if (!template) return false;
  if (fingerprintOf(template) === target.fingerprint) return sameTemplate(template, target.stableTemplate);
  return releases
    .flatMap(({ spec }) => spec.targets)
    .some(
      ({ stableTemplate }) => stableTemplate && fingerprintOf(stableTemplate) === fingerprintOf(template),
    );
}
