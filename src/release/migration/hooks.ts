// The hooks of KusionStack's runs and of Handovers each had a store of their own.

import { millisecondsOf } from "../../core/time.ts";
import type { Write } from "../../core/writes.ts";
import { hasBegun } from "../../engine/progress.ts";
import type { DeclaredHook } from "../../guards/hooks/declared.ts";
import type { HookRecord } from "../../guards/hooks/record.ts";
import { hooksAt } from "../../guards/hooks/run.ts";
import { firstGuarding, type Guarding } from "../../guards/state.ts";
import { record } from "../records.ts";
import type { Release } from "../schema.ts";

/** In `status.ledger.records[step].hooks`. */
interface Webhook extends Pick<HookRecord, "name" | "code" | "reason" | "calls" | "nextAt"> {
  hookType: string;
  state: "Running" | "OnHold" | "Completed";
  message?: string;
  failureCount?: number;
  startTime: string;
  finishTime?: string;
}

/** In the Handover's own `status.hooks`, which now only shows the Release's records. */
interface HandoverHooks {
  release: string;
  passed: string[];
  failures?: number;
  failure?: string;
  retryAt?: number;
}

type Run = Omit<HookRecord, "id" | "attempt">;

export function migrateWebhooks(draft: Release): void {
  const { records = {} } = (draft.status.ledger ?? {}) as { records?: Record<string, { hooks?: Webhook[] }> };
  const runs = Object.entries(records).flatMap(([step, { hooks = [] }]) =>
    hooks.map((webhook) => runOfWebhook(webhook, Number(step))),
  );
  for (const stage of Object.values(records)) delete stage.hooks;
  if (runs.length > 0) draft.status.guarding = guardingWith(draft, runs);
}

function runOfWebhook(webhook: Webhook, step: number): Run {
  const { name, hookType, state, code, reason, message = "", calls, failureCount, nextAt } = webhook;
  const completed = code === "OK" ? "Passed" : "Ignored";
  return {
    name: `${name} ${hookType.startsWith("Pre") ? "before" : "after"} step ${step}`,
    step,
    verdict: ({ Running: "Running", OnHold: "Failed", Completed: completed } as const)[state],
    startedAt: millisecondsOf(webhook.startTime),
    endedAt: webhook.finishTime ? millisecondsOf(webhook.finishTime) : undefined,
    code,
    reason,
    message,
    calls,
    failures: failureCount,
    nextAt,
  };
}

/** Copies what a Handover's status has into its Release. This takes a write, since reading a Release sees no owner. */
export function adoptHandoverHooks(
  release: Release,
  shown: HandoverHooks | undefined,
  hooks: DeclaredHook[],
  now: number,
): Write[] {
  const { progress, guarding } = release.status;
  if (!shown || shown.release !== release.metadata.uid || guarding?.hooks.some(({ guard }) => !guard))
    return [];
  const { passed, failures, failure = "", retryAt } = shown;
  const start = ({ name, steps }: DeclaredHook): Pick<Run, "name" | "step" | "startedAt"> => ({
    name,
    step: steps?.[0] ?? progress.step,
    startedAt: now,
  });
  const runs = hooks
    .filter(({ name }) => passed.includes(name))
    .map((hook): Run => ({ ...start(hook), verdict: "Passed", message: "it has passed" }));
  const ofStep = hasBegun(progress) ? (["AfterStep"] as const) : (["BeforeRelease", "BeforeStep"] as const);
  const due = hooksAt(hooks, progress.endedAt === undefined ? [...ofStep] : ["Ended"], progress.step);
  const failing = failures && due.find(({ name }) => !passed.includes(name));
  if (failing)
    runs.push({
      ...start(failing),
      verdict: "Running",
      message: failure,
      calls: failures,
      failures,
      nextAt: retryAt,
    });
  if (runs.length === 0) return [];
  return record(release, {
    ...release,
    status: { ...release.status, guarding: guardingWith(release, runs) },
  });
}

function guardingWith({ metadata, status }: Release, runs: Run[]): Guarding {
  const since = metadata.creationTimestamp ? millisecondsOf(metadata.creationTimestamp) : 0;
  const { guarding = firstGuarding(status.progress, since) } = status;
  // Only the step in force has this attempt. A webhook that failed in a stage that was then skipped holds nothing.
  const { number, step } = guarding.attempt;
  const records = runs.map((run) => ({ ...run, id: run.name, attempt: run.step === step ? number : 0 }));
  return { ...guarding, hooks: [...guarding.hooks, ...records] };
}
