// Runs the hooks of guards and of owners alike: one at a time, in the order in which they are declared.

import { millisecondsIn } from "../../core/duration.ts";
import { safeHash } from "../../core/names.ts";
import type { Write } from "../../core/writes.ts";
import { isOverridden, type Progress } from "../../engine/progress.ts";
import { type Failure, failureOf, type Guarding } from "../state.ts";
import { act, type HookContext, unfinishedJob } from "./actions.ts";
import type { DeclaredHook, HookPoint } from "./declared.ts";
import { type HookRecord, isDone } from "./record.ts";

interface HookResults {
  records: HookRecord[];
  failure?: Failure;
  /** To be made once the records are stored. */
  writes: Write[];
  wakeAt?: number;
}

/** The hooks of `points` at one step, in the order in which they run. */
export function hooksAt(hooks: DeclaredHook[], points: HookPoint[], step: number): DeclaredHook[] {
  return points.flatMap((point) =>
    hooks.filter(({ when, steps }) => when === point && (steps?.includes(step) ?? true)),
  );
}

/** Moves on the first of the `due` hooks that is not done, and the next if that ends. */
export function runHooks(
  due: DeclaredHook[],
  guarding: Guarding,
  context: HookContext,
  mayStart: (hook: DeclaredHook) => boolean = () => true,
): HookResults {
  let records = guarding.hooks;
  for (const hook of due) {
    const stored = runOf(hook, guarding, guarding.attempt.step);
    const isCurrent = stored && !isOutdated(stored, hook);
    if (isCurrent && isDone(stored)) continue;
    // A hook with a timeout has to go on once it has begun. One without can wait, as while the release is paused.
    if (!(isCurrent && hook.timeout) && !mayStart(hook)) break;
    const run = isCurrent ? stored : newRun(hook, stored, guarding, context);
    // A call goes out even if this pass is made again and never stored, so the first waits until its run is on record.
    const mayAct = isCurrent || (hook.action.type === "job" && !isOutdated(run, hook));
    const isActive = run.verdict === "Running" && mayAct;
    const { record, writes = [], wakeAt } = isActive ? advance(hook, run, context) : { record: run };
    const index = records.findIndex((each) => isRecordOf(each, hook));
    records = index < 0 ? [...records, record] : records.with(index, record);
    if (isDone(record)) continue;
    const guard = record.verdict === "Failed" ? hook.guard : undefined;
    const failure = guard && failureOf(guard, `hook ${hook.name} failed: ${record.message}`);
    return { records, failure, writes, wakeAt };
  }
  return { records, writes: [] };
}

/** Why the `due` hooks of a step do not let the release go on. */
export function awaitedHook(due: DeclaredHook[], guarding: Guarding, step: number): string | undefined {
  for (const hook of due) {
    const record = runOf(hook, guarding, step);
    if (!record) return `hook ${hook.name} has yet to start`;
    if (!isDone(record)) return [`waiting for hook ${hook.name}`, record.message].filter(Boolean).join(": ");
    if (isOutdated(record, hook)) return `hook ${hook.name} was edited, and has yet to run again`;
  }
  return undefined;
}

/** The run that counts at `step`. A step's hooks run again at each attempt of it, and the others only once. */
export function runOf(
  hook: DeclaredHook,
  { hooks, attempt }: Guarding,
  step: number,
): HookRecord | undefined {
  const record = hooks.find((each) => isRecordOf(each, hook));
  if (hook.when === "BeforeRelease" || hook.when === "Ended") return record;
  return record?.step === step && (step < attempt.step || record.attempt === attempt.number)
    ? record
    : undefined;
}

export function isRecordOf(record: HookRecord, { guard, name }: DeclaredHook): boolean {
  return record.guard === guard?.id && record.name === name;
}

/** The owner's hook that has failed at the step in force, which it holds until a retry, a skip or an override. */
export function failedOwnerHook({ hooks, attempt }: Guarding, progress: Progress): HookRecord | undefined {
  if (isOverridden(progress) || progress.approval?.skips) return undefined;
  return hooks.find((run) => !run.guard && run.verdict === "Failed" && run.attempt === attempt.number);
}

export function shortHash(text: string): string {
  return safeHash(text).slice(0, 16);
}

/** Helm applies a workload before its guard, so a release often starts with the hooks of the chart's last version. */
function isOutdated(record: HookRecord, hook: DeclaredHook): boolean {
  return record.definition !== hook.definition;
}

function newRun(
  hook: DeclaredHook,
  outdated: HookRecord | undefined,
  { attempt, retries }: Guarding,
  context: HookContext,
): HookRecord {
  // Two runs of a database migration must not overlap. The old Job has its own deadline.
  const message = outdated && unfinishedJob(hook, outdated, context);
  if (message) return { ...outdated, verdict: "Running", message };
  const { guard, name, definition } = hook;
  // A Job is named after the id, so a retry or an edit must give another, and nothing else may.
  const parts = outdated
    ? [outdated.id, definition]
    : [context.release.metadata.uid, guard?.id, name, attempt.number, retries];
  return {
    guard: guard?.id,
    name,
    step: attempt.step,
    attempt: attempt.number,
    id: shortHash(parts.join()),
    definition,
    verdict: "Running",
    message: "starting",
    startedAt: context.now,
  };
}

function advance(
  hook: DeclaredHook,
  run: HookRecord,
  context: HookContext,
): { record: HookRecord; writes?: Write[]; wakeAt?: number } {
  const { now, refusal } = context;
  const { writes = [], ...change } = act(hook, run, context);
  const record = { ...run, ...change };
  if (record.verdict !== "Running") return { record: { ...record, endedAt: now } };
  const deadline = hook.timeout ? record.startedAt + millisecondsIn(hook.timeout) : Infinity;
  if (now >= deadline) {
    const message = `no result within ${hook.timeout}: ${(writes.length > 0 && refusal) || record.message}`;
    return { record: { ...record, verdict: "Failed", message, endedAt: now } };
  }
  const { nextAt = now } = record;
  const wakeAt = Math.min(deadline, nextAt > now ? nextAt : Infinity);
  return { record, writes, wakeAt: Number.isFinite(wakeAt) ? wakeAt : undefined };
}
