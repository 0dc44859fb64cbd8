// A release that is finished while a newer revision waits. Its workload cannot resume, since that would roll the
// newer one out, so the next release takes this one's pods for its stable ones.

import { isInPlace, nextStep } from "./progress.ts";
import type { Situation } from "./situation.ts";

export const NO_NEWER =
  "a newer revision cannot be released in mid-release; roll back to the stable one first, or apply the one under release again to finish it";
export const NEWER_WAITS =
  "a newer revision begins once this one is finished; roll back or abort to drop this one";

/** Whether the release is at its end, with a full set of pods that needs nothing more of the template. */
export function canHandOn({ plan, progress, targets }: Situation): boolean {
  const isAtEnd = !progress.outcome && isInPlace(progress) && nextStep(progress) > plan.steps.length;
  return isAtEnd && targets.every(({ template, standsAlone }) => template === "newer" && standsAlone);
}
