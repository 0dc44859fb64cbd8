// The record of how each step ended, so that status can tell a step that passed from one that was skipped.

import type { Signed } from "../core/signature.ts";

/** What let a step end. */
export interface Grounds extends Signed {
  how: /** It was in place, its pause ended, and all that its guards ask was met. */
    | "passed"
    /** A person let it past its guards. */
    | "overridden"
    /** A guard lets a hotfix, or a return, skip its checks and its schedule. */
    | "waived"
    /** A check ran out of time, and its `onInconclusive` is `Advance`. */
    | "inconclusive"
    /** A command or an edit of the plan passed over it, or ended it before it was in place. */
    | "skipped"
    /** The Release that knew was lost. */
    | "unrecorded";
}

/** Steps in a row, both ends included, that were left on the same grounds. */
export interface EndedSteps extends Grounds {
  from: number;
  to: number;
}

/** A plan may have hundreds of steps. The log has the whole reason. */
const LONGEST_REASON = 200;

/** Absent parts are left out, since what is stored is compared with what is new. */
export function authorOf({ by, reason }: Signed = {}): Signed {
  return { ...(by && { by }), ...(reason && { reason: reason.slice(0, LONGEST_REASON) }) };
}

export function withEnded(left: EndedSteps[] | undefined = [], ended: EndedSteps): EndedSteps[] {
  const { from, to, how } = ended;
  if (to < from) return left;
  const next = { from, to, how, ...authorOf(ended) };
  const last = left.at(-1);
  const continues =
    last?.to === from - 1 && (["how", "by", "reason"] as const).every((key) => last[key] === next[key]);
  return continues ? [...left.slice(0, -1), { ...last, to }] : [...left, next];
}

/** A release that goes back to `step` has to leave it, and those after it, again. */
export function endedBefore(left: EndedSteps[] | undefined, step: number): EndedSteps[] | undefined {
  const kept = left
    ?.filter(({ from }) => from < step)
    .map((each) => ({ ...each, to: Math.min(each.to, step - 1) }));
  return kept?.length ? kept : undefined;
}
