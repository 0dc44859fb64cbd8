import type { Actions } from "../core/actions.ts";
import type { DeclaredHook } from "../guards/hooks/declared.ts";
import { awaitedHook, hooksAt, runHooks } from "../guards/hooks/run.ts";
import { firstGuarding } from "../guards/state.ts";
import type { Environment } from "./environment.ts";
import { record } from "./records.ts";
import type { Release } from "./schema.ts";

/** Runs an owner's `Ended` hooks, for a release that gets no more passes. Undefined once they are stored as done. */
export function runEndHooks(
  release: Release,
  hooks: DeclaredHook[],
  environment: Environment,
): (Actions & { waiting: string }) | undefined {
  const { now, ask = () => undefined } = environment;
  const { progress, guarding = firstGuarding(progress, now) } = release.status;
  const due = hooksAt(hooks, ["Ended"], progress.step);
  const waiting = awaitedHook(due, guarding, progress.step);
  if (!waiting) return undefined;
  const { records, writes, wakeAt } = runHooks(due, guarding, { ...environment, release, ask });
  const status = { ...release.status, guarding: { ...guarding, hooks: records } };
  return { waiting, record: record(release, { ...release, status }), writes, wakeAt };
}
