// What the guards keep in a Release. Times are milliseconds since the epoch, and no part grows with time.

import type { StepGuard } from "../engine/step-guard.ts";
import type { CheckState } from "./checks/state.ts";
import type { Clock } from "./rules/deadline.ts";
import type { GuardSpec, ReleaseEvent } from "./schema/guard.ts";

export type Failure = NonNullable<StepGuard["failure"]>;

/** A guard as it was last seen. It applies to the end of the release. */
export interface AppliedGuard {
  /** Such as `RolloutGuard/shop`. */
  id: string;
  /** Where its Secrets and Jobs are. */
  namespace: string;
  spec: GuardSpec;
  /** What a ClusterRolloutGuard keeps from tenants, encrypted. With it, `spec` has blanks. See `privacy.ts`. */
  sealed?: string;
  /** What is wrong with it. An invalid guard lets no step pass. */
  problem?: string;
  /** Why every workload of this release skips its schedule and its checks. */
  waiver?: string;
}

/** A stay at one step. A jump back to the step begins another. */
export interface Visit {
  number: number;
  step: number;
  entered?: true;
  /** A person has been told that it waits for approval, or is held. */
  announced?: ReleaseEvent[];
}

/** The part of a visit during which the step is in place. */
export interface Stay {
  step: number;
  visit: number;
  reachedAt: number;
}

/** By guard and check, for each target in order: the last step that it could judge if that was cleared, or else 0. */
export type Standing = Record<string, number[]>;

interface Entry {
  guard: string;
  name: string;
  step: number;
  visit: number;
}

/** The evidence of a check's latest step. */
export interface CheckRecord extends Entry, CheckState {
  /** The workload that it judges. Absent in a release of one, and for a check that names none. */
  target?: string;
  dryRun?: boolean;
  /** While it is skipped: what it found when it last ran. */
  earlier?: string;
}

export interface HookRecord extends Entry {
  /** See `Attempt`. Absent in what an earlier version stored. */
  id?: string;
  /** A hash of the hook that ran. Absent in what an earlier version stored. */
  definition?: string;
  verdict: "Running" | "Passed" | "Failed";
  message: string;
  startedAt: number;
  /** An HTTP hook's answered calls, and when the next is due. */
  calls?: number;
  nextAt?: number;
}

export const SUMMARY_FIELDS = [
  "guard",
  "name",
  "target",
  "step",
  "verdict",
  "message",
  "dryRun",
  "earlier",
  "canary",
  "stable",
  "value",
] as const;

export type Evidence = Pick<CheckRecord, (typeof SUMMARY_FIELDS)[number]>;

/** A notification that has yet to be delivered. */
export interface Notification {
  guard: string;
  receiver: string;
  event: ReleaseEvent;
  at: number;
  step: number;
  message: string;
  evidence: Evidence[];
  failures?: number;
  nextAt?: number;
}

export interface Hotfix {
  /** The annotation's value, and the first revision that was released under it. */
  mark: string;
  revision: string;
  reason: string;
}

export interface Guarding {
  guards: AppliedGuard[];
  /** When the release began, or was last retried, and how many retries that has answered. */
  since: number;
  retries?: number;
  visit: Visit;
  /** The highest step that has begun. */
  furthest: number;
  /** When the revision under release stopped being the stable one, if it ever was. */
  stableUntil?: number;
  /** By target. */
  hotfixes?: Record<string, Hotfix>;
  /** The first target's, as an earlier version stored it. */
  hotfix?: Hotfix;
  /** The step that was left, for as long as the next waits to begin. Its checks go on. */
  behind?: Stay;
  /** Absent in what an earlier version stored. */
  standing?: Standing;
  /** Why the release stands until a person acts, though nothing has failed. */
  impasse?: string;
  clock?: Clock;
  /** It stays until a retry or an override. */
  failure?: Failure;
  checks: CheckRecord[];
  hooks: HookRecord[];
  outbox?: Notification[];
}

export function recordOf<T extends Entry>(records: T[], guard: AppliedGuard, name: string): T | undefined {
  return records.find((record) => record.guard === guard.id && record.name === name);
}

export function failureOf({ id, spec }: AppliedGuard, cause: string): Failure {
  return { cause: `${id}: ${cause}`, aborts: spec.onFailure !== "Pause" };
}

/** The first failure that aborts, or else the first. */
export function gravest(failures: (Failure | undefined)[]): Failure | undefined {
  return failures.find((failure) => failure?.aborts) ?? failures.find(Boolean);
}
