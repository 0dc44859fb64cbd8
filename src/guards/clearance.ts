// The one place that makes what the engine needs to end a step.

import type { Clearance, StepGuard } from "../engine/step-guard.ts";
import type { Grounds } from "../engine/ended-steps.ts";
import { isOverridden, type Progress } from "../engine/progress.ts";

export function clearance(grounds: Grounds): Clearance {
  return { grounds } as Clearance;
}

/** For a release that no guard covers. An override still counts, since it lifts the front end's hooks. */
export const UNGUARDED: StepGuard = {
  enter: () => undefined,
  leave: (progress) => overriding(progress) ?? clearance({ how: "passed" }),
};

export function overriding(progress: Progress): Clearance | undefined {
  return isOverridden(progress) ? clearance({ how: "overridden", ...progress.overriddenBy }) : undefined;
}
