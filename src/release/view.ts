// What code outside `engine` and `release` may know of a release's progress.

import type { Split } from "../core/split.ts";
import * as copies from "../engine/copies.ts";
import { hasBegun, inPlaceSince, isOverridden, type Progress } from "../engine/progress.ts";
import { grantedStep, needsAdmission, pauseEnd } from "../engine/situation.ts";
import { type Release, STATE_VERSION } from "./schema.ts";

/** Times are milliseconds since the epoch. */
export interface ReleaseView
  extends Pick<
    Progress,
    | "step"
    | "granted"
    | "left"
    | "outcome"
    | "rejection"
    | "released"
    | "handBack"
    | "endedAt"
    | "sizes"
    | "waiver"
  > {
  /** The last step whose pods are allowed. It trails `step` while the network is prepared. */
  grantedStep: number;
  /** The step takes an approval to begin, and has had none. An outcome leaves this as it was. */
  isAtBreakpoint: boolean;
  hasBegun: boolean;
  inPlaceSince?: number;
  isApproved: boolean;
  /** When a step that is in place and approved may end. It may still have to sit out its `minSeconds`. */
  approvedFrom?: number;
  isOverridden: boolean;
  /** The steps are over, and the guards watch the promotion. An outcome leaves this as it was. */
  isPromoting: boolean;
  isPinned: boolean;
  hasCanaryService: boolean;
  /** What the routes send to the new pods. */
  split?: Split;
  /** Requests fail, since no stable pod is ready behind a pinned Service. */
  isDegraded: boolean;
}

/** All that can be said of a Release in an unknown format is that it may be running. */
const UNKNOWN: ReleaseView = {
  step: 0,
  granted: {},
  grantedStep: 0,
  isAtBreakpoint: false,
  hasBegun: false,
  isApproved: false,
  isOverridden: false,
  isPromoting: false,
  isPinned: false,
  hasCanaryService: false,
  isDegraded: false,
};

export function viewOf({ spec: { plan }, status: { progress, stateVersion } }: Release): ReleaseView {
  if (stateVersion !== STATE_VERSION) return UNKNOWN;
  const { step, granted, left, outcome, rejection, released, handBack, endedAt, sizes } = progress;
  const since = inPlaceSince(progress);
  return {
    step,
    granted,
    left,
    grantedStep: progress.promoting ? step : grantedStep({ plan, progress }),
    isAtBreakpoint: needsAdmission(plan, progress),
    hasBegun: hasBegun(progress),
    inPlaceSince: since,
    isApproved: progress.approval !== undefined,
    approvedFrom:
      progress.approval && since !== undefined
        ? Math.max(since, pauseEnd({ plan, progress, now: since }))
        : undefined,
    isOverridden: isOverridden(progress),
    isPromoting: progress.promoting === true,
    isPinned: progress.pin.value === true,
    hasCanaryService: progress.canaryService !== undefined,
    split: progress.routes.value,
    isDegraded: progress.degraded === true,
    outcome,
    rejection,
    released,
    handBack,
    endedAt,
    sizes,
    waiver: progress.waiver,
  };
}

/** Whether this target's new pods are in a canary copy. */
export function runsInCopy({ spec: { plan }, status: { progress } }: Release, id: string): boolean {
  return copies.runsInCopy({ plan, progress }, id);
}
