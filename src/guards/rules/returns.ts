// Whether a release brings back a revision that was stable. Only Releases say so, since no user can write those.

import { millisecondsIn } from "../../core/duration.ts";
import { millisecondsOf, timestampOf } from "../../core/time.ts";
import { fingerprintOf } from "../../workloads/holding/note.ts";
import { isUpdate, type Target } from "../../workloads/target.ts";
import { templateHash } from "../../workloads/template.ts";
import type { GuardedRelease } from "../context.ts";
import { DEFAULTS } from "../schema/guard.ts";
import type { AppliedGuard } from "../state.ts";

export interface Return {
  /** When the revision stopped being the stable one. */
  stableUntil: number;
  /** No other revision was stable between it and the present one. */
  isLast: boolean;
}

/**
 * `earlier` are the owner's releases before this one, oldest first. After v1, v2 and a return to v1, v2 does not
 * count: it was left in a hurry, and must pass its steps again. Nor does a revision that has been rejected since.
 */
export function returnOf(
  release: GuardedRelease,
  earlier: GuardedRelease[],
  now: number,
): Return | undefined {
  const { targets } = release.spec;
  const start = startOf(release, now);
  if (targets.every(({ rollback }) => rollback)) return { stableUntil: start, isLast: true };
  const { past, tries, judged } = historyOf(release, earlier);
  if (judged && isRejected(judged)) return undefined;
  if (isRestart(release))
    return interrupts(release, earlier.at(-1)) ? { stableUntil: start, isLast: true } : undefined;

  const since = past.slice(judged ? past.indexOf(judged) + 1 : 0);
  const successor = since.findLast((each) => isPromoted(each) && concerns(each, release, replaces));
  const end = successor ?? (judged && afterOvertaking(judged, since));
  if (!end || (end !== judged && wasReturn(end))) return undefined;
  // It got its pods some other way than by a promotion, such as a detach.
  if (!judged && tries.some(({ spec }) => spec.sequence < end.spec.sequence)) return undefined;
  const { endedAt } = end.status.progress;
  const isLast = end === (since.findLast(isPromoted) ?? judged);
  return endedAt === undefined ? undefined : { stableUntil: endedAt, isLast };
}

/**
 * v3 came while v2 was rolling out, and started from v1, which still had most pods. v2 then counts as the stable
 * revision until the next release that is promoted or goes back. Without one, this is v2's own.
 */
function afterOvertaking(promoted: GuardedRelease, since: GuardedRelease[]): GuardedRelease | undefined {
  const [next] = since;
  if (!next || !concerns(promoted, next, (a, b) => a.stableRevision === b.stableRevision)) return undefined;
  return since.find((each) => isPromoted(each) || wasReturn(each)) ?? promoted;
}

/** Whether the release only restarts the stable revision, and that was not rejected. */
export function restartsStable(release: GuardedRelease, earlier: () => GuardedRelease[]): boolean {
  if (!isRestart(release)) return false;
  const { judged } = historyOf(release, earlier());
  return !judged || isPromoted(judged);
}

/** What the earlier releases say of a revision. */
interface History {
  /** All but the restarts, which change no revision's standing. */
  past: GuardedRelease[];
  /** Those that released it. */
  tries: GuardedRelease[];
  /** The last of those that promoted or rejected it. */
  judged?: GuardedRelease;
}

function historyOf(release: GuardedRelease, earlier: GuardedRelease[]): History {
  const past = earlier.filter((each) => !isRestart(each) || each.status.progress.waiver?.of === "return");
  const tries = past.filter((each) => concerns(each, release, brings));
  return { past, tries, judged: tries.findLast((each) => isPromoted(each) || isRejected(each)) };
}

function concerns(other: GuardedRelease, { spec }: GuardedRelease, how: typeof brings): boolean {
  return spec.targets.every((target) =>
    other.spec.targets.some((old) => old.uid === target.uid && how(old, target)),
  );
}

/** Whether every template differs from its stable one only by the time of a `kubectl rollout restart`. */
function isRestart({ spec }: GuardedRelease): boolean {
  return spec.targets.every(
    (target) =>
      isUpdate(target) &&
      target.stableTemplate &&
      target.fingerprint === fingerprintOf(target.stableTemplate),
  );
}

/** Whether the guard leaves its checks and schedule out of a release that began at `start`. */
export function isInWindow(
  { spec }: Pick<AppliedGuard, "spec">,
  stableUntil: number,
  start: number,
): boolean {
  return Math.max(0, start - stableUntil) < millisecondsIn(spec.rollbackWindow ?? DEFAULTS.rollbackWindow);
}

export function returnText(stableUntil: number): string {
  return `the revision was the stable one until ${timestampOf(stableUntil)}`;
}

export function startOf({ metadata }: GuardedRelease, now: number): number {
  return metadata.creationTimestamp ? millisecondsOf(metadata.creationTimestamp) : now;
}

/**
 * Whether the stable template takes the place of one that has not got every pod. It may come with a restart's time that it did
 * not have, since `helm rollback` leaves alone what its chart does not name.
 */
function interrupts(release: GuardedRelease, last: GuardedRelease | undefined): boolean {
  if (!last || outcomeOf(last) === "RolledBack") return false;
  return concerns(
    last,
    release,
    (old, target) => isUpdate(old) && replaces(old, target) && !brings(old, target),
  );
}

function brings(old: Target, target: Target): boolean {
  if (!isUpdate(old)) return false;
  return old.fingerprint && target.fingerprint
    ? old.fingerprint === target.fingerprint
    : old.revision === target.revision;
}

/** Names count only where no template is on record. Kubernetes' hashes are short, so two templates may share one. */
function replaces({ stableRevision, stableTemplate }: Target, { fingerprint, revision }: Target): boolean {
  if (stableTemplate && fingerprint) return fingerprintOf(stableTemplate) === fingerprint;
  return [stableRevision, stableTemplate && templateHash(stableTemplate)].includes(revision);
}

/** One that comes while a promotion is finishing may find its pods still there, and is then skipped. */
function wasReturn(release: GuardedRelease): boolean {
  const { guarding, progress } = release.status;
  return (
    progress.outcome === "Skipped" ||
    progress.outcome === "RolledBack" ||
    progress.waiver?.of === "return" ||
    release.spec.targets.some(({ rollback }) => rollback) ||
    (guarding?.stableUntil !== undefined && guarding.guards.some(({ waiver }) => waiver))
  );
}

function outcomeOf({ status }: GuardedRelease): string | undefined {
  return status.progress.outcome;
}

function isPromoted(release: GuardedRelease): boolean {
  return outcomeOf(release) === "Promoted";
}

function isRejected({ status }: GuardedRelease): boolean {
  return status.progress.rejection !== undefined;
}
