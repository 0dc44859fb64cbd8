// In blue-green, v3 may be applied while v2 waits at its last step. If v2 is then promoted, the workload cannot resume,
// since that would roll v3 out. So v2's release hands on: its pods become the stable ones of v3's release.

import { isInPlace, nextStep } from "./progress.ts";
import type { Situation } from "./situation.ts";

export const NO_NEWER =
  "a newer revision cannot be released in mid-release; roll back to the stable one first, or apply the one under release again to finish it";
export const NEWER_WAITS =
  "a newer revision begins once this one is finished; roll back or abort to drop this one";

/** Whether the last step is in place with a full set of new pods, and every template is a newer one. */
export function canHandOn({ plan, progress, targets }: Situation): boolean {
  const isAtEnd = !progress.outcome && isInPlace(progress) && nextStep(progress) > plan.steps.length;
  return isAtEnd && targets.every(({ template, standsAlone }) => template === "newer" && standsAlone);
}
