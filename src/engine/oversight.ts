// What the engine has to ask before a step begins or ends.

import type { Grounds } from "./passage.ts";
import type { Progress } from "./progress.ts";

/** Why a step may not begin, or end, yet. */
export interface Blocker {
  reason: string;
  /** Set when time alone may lift it. */
  until?: number;
  /** It comes and goes with each look of a check, so it is not worth telling while the step pauses anyway. */
  brief?: true;
}

declare const issued: unique symbol;

/** What it takes to end a step. The engine cannot make one: `guards/clearance.ts` does. */
export interface Clearance {
  readonly [issued]: true;
  readonly grounds: Grounds;
}

/** Each is asked about `progress.step`, which may change several times in one decision. */
export interface Oversight {
  /** It outranks every pause. Without `aborts`, it holds the release where it is. */
  failure?: { cause: string; aborts: boolean };
  enter(progress: Progress): Blocker | undefined;
  leave(progress: Progress): Blocker | Clearance;
  /** The front end's own say, which is asked first. It can hold a step, and never clear one. */
  gate?: (progress: Progress, point: "enter" | "leave") => Blocker | undefined;
}

export function askToEnter(oversight: Oversight, progress: Progress): Blocker | undefined {
  return oversight.gate?.(progress, "enter") ?? oversight.enter(progress);
}

export function askToLeave(oversight: Oversight, progress: Progress): Blocker | Clearance {
  return oversight.gate?.(progress, "leave") ?? oversight.leave(progress);
}

export function isClearance(answer: Blocker | Clearance): answer is Clearance {
  return "grounds" in answer;
}
