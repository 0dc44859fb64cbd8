// What a person saw of a release, as one word that a command can carry.

import { createHash } from "node:crypto";
import { canonical } from "../core/json.ts";
import type { Plan } from "../engine/plan.ts";
import type { Release } from "./schema.ts";

/**
 * Such as `7.3fa9c1d2`: the release's number, and a digest of all that decides what a command does. Pods that start
 * and checks that gather evidence leave it as it is.
 */
export function stateOf({ metadata, spec, status }: Release): string {
  const { step, outcome, rejection, retries, approval } = status.progress;
  // A jump there and back leaves nothing else behind.
  const last = status.log?.findLast((entry) => !entry.void);
  const parts = [
    [metadata.uid, step, outcome, rejection, retries, approval && true, approval?.next],
    [spec.plan.paused, goalsAhead(spec.plan, step), status.guarding?.failure?.cause],
    [last?.command, last?.at, last?.step],
  ];
  return `${spec.sequence}.${createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 8)}`;
}

/** Stopping is right at any step, and must not fail because the release moved on. */
export function isOfRelease(state: string, { spec }: Release): boolean {
  return state.startsWith(`${spec.sequence}.`);
}

/** The pods and traffic of this step and of those after it, whatever the order of their keys. */
export function goalsAhead({ steps }: Plan, step: number): string {
  return canonical(steps.slice(step - 1).map(({ pods, split }) => ({ pods, split })));
}
