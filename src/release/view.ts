// What code outside `engine` and `release` may know of a release's progress.

import type { Split } from "../core/split.ts";
import { hasBegun, inPlaceSince, isOverridden, type Progress } from "../engine/progress.ts";
import { atBreakpoint, grantedStep } from "../engine/situation.ts";
import type { Release } from "./schema.ts";

/** Times are milliseconds since the epoch. */
export interface ReleaseView
  extends Pick<Progress, "step" | "left" | "outcome" | "rejection" | "released" | "handBack" | "endedAt"> {
  /** The last step whose pods are allowed. It trails `step` while the network is prepared. */
  grantedStep: number;
  /** The step takes an approval to begin, and has not begun. */
  isAtBreakpoint: boolean;
  hasBegun: boolean;
  inPlaceSince?: number;
  isApproved: boolean;
  isOverridden: boolean;
  isPinned: boolean;
  /** What the routes send to the new pods. */
  split?: Split;
  /** Requests fail, since no stable pod is ready behind a pinned Service. */
  isDegraded: boolean;
}

/** Only for a Release that `isReadable`. */
export function viewOf({ spec: { plan }, status: { progress } }: Release): ReleaseView {
  const { step, left, outcome, rejection, released, handBack, endedAt } = progress;
  return {
    step,
    left,
    grantedStep: grantedStep({ plan, progress }),
    isAtBreakpoint: atBreakpoint({ plan, progress }),
    hasBegun: hasBegun(progress),
    inPlaceSince: inPlaceSince(progress),
    isApproved: progress.approved === true,
    isOverridden: isOverridden(progress),
    isPinned: progress.pin.value === true,
    split: progress.routes.value,
    isDegraded: progress.degraded === true,
    outcome,
    rejection,
    released,
    handBack,
    endedAt,
  };
}
