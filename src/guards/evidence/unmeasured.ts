// `onNoSeries: Waive`. A check that serves many workloads meets some that it cannot measure, such as a worker. It then
// leaves that workload alone for the rest of the release, and each step goes on record as waived.

import type { TargetState } from "../../engine/observation.ts";
import type { GuardContext } from "../context.ts";
import type { Check } from "../schema/check.ts";
import type { AppliedGuard, Guarding } from "../state.ts";
import { selects } from "./workload-labels.ts";

const MOST_SHOWN = 3;

/** Adds what the checks' latest looks have found. Only the stable revision decides, so a new one cannot earn a waiver. */
export function withUnmeasured(
  guard: AppliedGuard,
  guarding: Guarding,
  { workloads }: GuardContext,
): AppliedGuard {
  const waivable =
    guard.spec.checks?.filter(({ onNoSeries, dryRun }) => onNoSeries === "Waive" && !dryRun) ?? [];
  if (waivable.length === 0 || guard.waiver) return guard;
  const found = waivable.flatMap((check) =>
    workloads.flatMap(({ state }) => {
      const isDue = isMeasured(guard, check, state.id) && selects(check, guarding.labels?.[state.id]);
      const reason = isDue && whyUnmeasured(guard, check, state, guarding);
      return reason ? [{ check: check.name, target: state.id, reason }] : [];
    }),
  );
  const known = found.length > 0 ? { ...guard, unmeasured: [...(guard.unmeasured ?? []), ...found] } : guard;
  return { ...known, unjudged: guard.unjudged ?? unmeasuredText(known) };
}

function whyUnmeasured(
  guard: AppliedGuard,
  check: Check,
  { id, unseen, stable }: TargetState,
  { checks, furthest }: Guarding,
): string | undefined {
  const record = checks.find(
    (each) => each.guard === guard.id && each.name === check.name && (each.target ?? id) === id,
  );
  if (record?.presets?.length === 0) return "no preset finds requests to the stable revision";
  // Otherwise the fix for a workload that is down could wait for the very pods that it is to replace.
  if (furthest === 0 && !unseen && stable.ready === 0) return "the stable revision has no ready pod";
  return undefined;
}

export function isMeasured({ unmeasured = [] }: AppliedGuard, { name }: Check, target: string): boolean {
  return !unmeasured.some((each) => each.check === name && each.target === target);
}

export function unmeasuredText({ unmeasured = [] }: AppliedGuard): string | undefined {
  const texts = unmeasured.map(
    ({ check, target, reason }) => `check ${check} cannot judge ${target}: ${reason}`,
  );
  return texts.slice(0, MOST_SHOWN).join("; ") || undefined;
}
