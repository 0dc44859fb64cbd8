// Which hooks are due. They run one at a time, in the order of their guards.

import { millisecondsIn } from "../../core/duration.ts";
import { canonical } from "../../core/json.ts";
import { safeHash } from "../../core/names.ts";
import type { Round, GuardContext } from "../context.ts";
import { DEFAULTS, type Hook } from "../schema/guard.ts";
import { type AppliedGuard, failureOf, type Guarding, type HookRecord, recordOf } from "../state.ts";
import type { Attempt } from "./attempt.ts";
import { callEndpoint } from "./http.ts";
import { followJob, unfinishedJob } from "./job.ts";

export type Point = Hook["when"];

interface GuardHook {
  guard: AppliedGuard;
  hook: Hook;
}

/** Moves the hooks of `points` on. `mayStart` is asked before each that has not begun. */
export function runHooks(
  guarding: Guarding,
  scene: GuardContext,
  points: Point[],
  mayStart: (point: Point) => boolean,
): Round<HookRecord> {
  const { step } = scene.situation.progress;
  const round: Round<HookRecord> = { records: guarding.hooks, failures: [], wakeAt: [], writes: [] };
  for (const { guard, hook } of hooksAt(guarding, points, step)) {
    const stored = currentRecord(guarding, { guard, hook }, step);
    if ((!stored || isOutdated(stored, hook)) && !mayStart(hook.when)) break;
    const run = runOf({ guard, hook }, stored, guarding, scene);
    const isActive = run.verdict === "Running" && !isOutdated(run, hook);
    const record = isActive ? advance({ id: run.id, guard, hook, record: run, scene }, round) : run;
    const others = round.records.filter((other) => other.guard !== guard.id || other.name !== hook.name);
    round.records = [...others, record].toSorted((a, b) =>
      (a.guard + a.name).localeCompare(b.guard + b.name),
    );
    if (record.verdict === "Failed")
      round.failures.push(failureOf(guard, `hook ${hook.name} failed: ${record.message}`));
    if (record.verdict !== "Passed") break;
  }
  return round;
}

/** Why the hooks of `points` do not let the release go on. */
export function awaitedHook(guarding: Guarding, points: Point[], step: number): string | undefined {
  for (const due of hooksAt(guarding, points, step)) {
    const record = currentRecord(guarding, due, step);
    if (!record) return `hook ${due.hook.name} has yet to start`;
    if (record.verdict !== "Passed") return `waiting for hook ${record.name}: ${record.message}`;
    if (isOutdated(record, due.hook)) return `hook ${record.name} was edited, and has yet to run again`;
  }
  return undefined;
}

/** The stored run of a hook, or a new one. A result speaks only for the hook that gave it. */
function runOf(
  { guard, hook }: GuardHook,
  stored: HookRecord | undefined,
  guarding: Guarding,
  scene: GuardContext,
): HookRecord & { id: string } {
  const { now, progress } = scene.situation;
  const entry = { guard: guard.id, name: hook.name, step: progress.step, visit: guarding.visit.number };
  const fresh: HookRecord = { ...entry, verdict: "Running", message: "starting", startedAt: now };
  const run = stored ?? fresh;
  const id = run.id ?? newId(run, guarding, scene);
  const definition = definitionOf(hook);
  if (!isOutdated(run, hook)) return { ...run, id, definition };
  // Two runs of a migration must not overlap. The old Job has its own deadline.
  const message = unfinishedJob({ id, guard, hook, scene });
  if (message) return { ...run, id, verdict: "Running", message };
  return { ...fresh, id: shortHash([id, definition].join()), definition };
}

/** Helm applies a workload before its guard, so a release often starts with the hooks of the version before. */
function isOutdated({ definition }: HookRecord, hook: Hook): boolean {
  return definition !== undefined && definition !== definitionOf(hook);
}

function definitionOf({ when, http, job }: Hook): string {
  return shortHash(canonical({ when, http, job }));
}

const shortHash = (text: string): string => safeHash(text).slice(0, 16);

/** A retry gives a failed hook another. One that is running keeps its own, or it would run twice at once. */
function newId({ guard, name, visit }: HookRecord, { retries }: Guarding, { release }: GuardContext): string {
  return shortHash([release.metadata.uid, guard, name, visit, retries].join());
}

function advance(given: Omit<Attempt, "timeout">, round: Round<HookRecord>): HookRecord {
  const { http, job, timeout = DEFAULTS.hookTimeout } = given.hook;
  const attempt = { ...given, timeout: millisecondsIn(timeout) };
  const { writes = [], ...news } =
    (http && callEndpoint(http, attempt)) ?? (job && followJob(job, attempt)) ?? {};
  const record = { ...given.record, ...news };
  if (record.verdict !== "Running") return record;
  const { now } = given.scene.situation;
  const deadline = record.startedAt + attempt.timeout;
  if (now >= deadline) {
    const why = (writes.length > 0 && given.scene.refusal) || record.message;
    return { ...record, verdict: "Failed", message: `no result within ${timeout}: ${why}` };
  }
  round.writes.push(...writes);
  round.wakeAt.push(deadline, record.nextAt !== undefined && record.nextAt > now ? record.nextAt : undefined);
  return record;
}

function hooksAt({ guards }: Guarding, points: Point[], step: number): GuardHook[] {
  const all = guards.flatMap((guard) =>
    guard.problem ? [] : (guard.spec.hooks ?? []).map((hook) => ({ guard, hook })),
  );
  return points.flatMap((point) =>
    all.filter(({ hook }) => hook.when === point && (hook.steps?.includes(step) ?? true)),
  );
}

/** A BeforeRelease hook runs once. The others run at each visit to a step. */
function currentRecord(
  { hooks, visit }: Guarding,
  { guard, hook }: GuardHook,
  step: number,
): HookRecord | undefined {
  const record = recordOf(hooks, guard, hook.name);
  const isCurrent = hook.when === "BeforeRelease" || (record?.visit === visit.number && record.step === step);
  return isCurrent ? record : undefined;
}
