// What a running release needs of a person. Status and the command line both say it from here.

import { isOverridden } from "../engine/progress.ts";
import { atBreakpoint } from "../engine/situation.ts";
import { needsPerson } from "../guards/evidence/records.ts";
import type { Release } from "../release/schema.ts";
import type { Ledger } from "./kusionstack/stages.ts";

export type Need = "Approval" | "Resume" | "RetryOrOverride" | "RetryOrUndo";

export function needOf(release: Release): Need | undefined {
  const { plan } = release.spec;
  const { outcome, step, reachedAt, approved, rejection } = release.status.progress;
  // Without its rejection it has been retried, and its successor is about to begin.
  if (outcome) return outcome === "Aborted" && rejection !== undefined ? "RetryOrUndo" : undefined;
  if (isHeldByFailure(release)) return "RetryOrOverride";
  if (plan.paused) return "Resume";
  const waits = reachedAt !== undefined && plan.steps[step - 1]?.pauseSeconds === undefined;
  return (waits || isAtBreakpoint(release)) && !approved ? "Approval" : undefined;
}

/** Its step takes an approval to begin, and has not begun. */
export function isAtBreakpoint({ spec, status }: Release): boolean {
  return atBreakpoint({ plan: spec.plan, progress: status.progress });
}

export function isHeldByFailure({ status: { guarding, ledger, progress } }: Release): boolean {
  const { hooks = [] } = (ledger as Partial<Ledger> | undefined)?.records?.[progress.step] ?? {};
  if (hooks.some(({ state }) => state === "OnHold") && !isOverridden(progress)) return true;
  return guarding !== undefined && (guarding.failure ?? needsPerson(guarding)) !== undefined;
}
