// The releases that skip schedules and checks: a return to a recently stable revision, and a hotfix.

import { HOTFIX, HOTFIX_REASON } from "../../core/keys.ts";
import type { PodTemplate } from "../../core/kinds.ts";
import { changesRevision, type Target } from "../../workloads/target.ts";
import type { GuardContext } from "../context.ts";
import { unmeasuredText, withUnmeasured } from "../evidence/unmeasured.ts";
import { unjudgedBy } from "../evidence/workload-labels.ts";
import type { AppliedGuard, Guarding, Hotfix } from "../state.ts";
import { isInWindow, returnText, startOf } from "./returns.ts";

const LONGEST_REASON = 200;

export function withWaivers(guarding: Guarding, context: GuardContext): Guarding {
  const { targets } = context.release.spec;
  const wanted = guarding.guards.some(({ spec }) => spec.allowHotfix);
  const before = guarding.hotfixes ?? {};
  const entries = targets.flatMap((target, index) => {
    const hotfix = (wanted ? hotfixOf(context, index, before[target.id]) : undefined) ?? before[target.id];
    return hotfix ? [[target.id, hotfix] as const] : [];
  });
  const known = {
    ...guarding,
    hotfixes: entries.length > 0 ? Object.fromEntries(entries) : undefined,
  };
  const guards = guarding.guards.map((guard) => ({ ...guard, waiver: waiverOf(guard, known, context) }));
  return { ...known, guards: guards.map((guard) => withUnmeasured(guard, known, context)) };
}

/** Why the guard's checks leave this one workload alone. */
export function hotfixReason(
  { spec }: AppliedGuard,
  { hotfixes }: Guarding,
  target: Target | undefined,
): string | undefined {
  const hotfix = target && hotfixes?.[target.id];
  return spec.allowHotfix && hotfix?.revision === target?.revision ? hotfix?.reason : undefined;
}

/** What a step's record says of the checks and schedules that were waived, and of workloads that no check selects. */
export function waivedFor(guarding: Guarding, targets: Target[]): string | undefined {
  const waivers = guarding.guards.flatMap((guard) => {
    const hasChecks = guard.spec.checks?.some(({ dryRun }) => !dryRun);
    if (guard.waiver) return hasChecks || guard.spec.schedule ? guard.waiver : [];
    const fixed = targets.filter((target) => hasChecks && hotfixReason(guard, guarding, target));
    return fixed.map((target) => `${target.id} has a hotfix: ${hotfixReason(guard, guarding, target)}`);
  });
  const unjudged = unjudgedBy(guarding.guards, targets, guarding.labels) ?? [];
  const unmeasured = guarding.guards.flatMap((guard) => unmeasuredText(guard) ?? []);
  return [...new Set(waivers.concat(unjudged, unmeasured))].join("; ") || undefined;
}

function waiverOf(guard: AppliedGuard, guarding: Guarding, context: GuardContext): string | undefined {
  const { stableUntil } = guarding;
  const start = startOf(context.release, context.situation.now);
  if (stableUntil !== undefined && isInWindow(guard, stableUntil, start)) return returnText(stableUntil);
  // The workloads move as one, so a freeze holds them all unless each has a reason of its own.
  const { targets } = context.release.spec;
  const changing = targets.some(changesRevision) ? targets.filter(changesRevision) : targets;
  const reasons = changing.map((target) => hotfixReason(guard, guarding, target));
  return reasons.every(Boolean) ? `the revision is a hotfix: ${reasons[0]}` : undefined;
}

/** The annotation may name an image, and stay in Git. Only the first revision under it is a hotfix, so releases pass that on. */
function hotfixOf(context: GuardContext, index: number, known: Hotfix | undefined): Hotfix | undefined {
  const { workload } = context.workloads[index] ?? {};
  const { [HOTFIX]: mark, [HOTFIX_REASON]: reason } = workload?.metadata.annotations ?? {};
  const target = context.release.spec.targets[index];
  if (!target || !mark || !reason?.trim() || mark === known?.mark) return undefined;
  const { id, revision } = target;
  const { template } = (workload?.spec ?? {}) as { template?: PodTemplate };
  if (mark !== revision && !template?.spec?.containers.some(({ image }) => image === mark)) return undefined;
  const used = context
    .earlier()
    .flatMap(({ status }) => {
      const hotfixes = status.guarding?.hotfixes ?? {};
      // Each release of a Handover has another workload, such as web-v2 and then web-v3, so all of their hotfixes count.
      return target.transfer ? Object.values(hotfixes) : (hotfixes[id] ?? []);
    })
    .find((earlier) => earlier.mark === mark);
  return used ?? { mark, revision, reason: reason.slice(0, LONGEST_REASON) };
}
