import type { Sides, Window } from "./context.ts";
import type { Trial } from "./comparison/trial.ts";

export type Verdict = "Running" | "Passed" | "Failed" | "Inconclusive" | "Skipped";

/** What one side has served in this step. */
export interface SideEvidence {
  query: string;
  total: number;
  /** Requests that failed, or were slow. */
  events: number;
  rate: number;
}

/** All that a check remembers of one step, which is also its evidence. Its size does not grow. */
export interface CheckState extends Partial<Sides<SideEvidence>> {
  verdict: Verdict;
  /** One line for people. */
  message: string;
  /** About how long a verdict will still take, if the traffic stays as it is. */
  secondsLeft?: number;
  /** A threshold check's query or URL, and the last value of the query. */
  query?: string;
  value?: number;

  /** Identifies the step and the settings that the rest holds for. */
  subject: string;
  /** What the next look reads, and when. */
  next: Window & { at: number };
  /** The timeout counts from here. */
  undecidedSince: number;
  /** Until when the last look speaks for the present. Absent if it came late. */
  freshUntil?: number;
  /** The last look went wrong, or missed requests that must have been made. */
  blind?: true;
  /** Looks in a row that met the condition or, below zero, missed it. */
  streak?: number;
  /** The judge's sums: one for errors, or one for each bucket edge. */
  trials?: Trial[];
  /** How many milliseconds of traffic they cover. */
  observed?: number;
}

/** What one look adds to the state. */
export interface Finding extends Omit<CheckState, "subject" | "next" | "undecidedSince" | "freshUntil"> {
  /** Nothing of the window was counted, so the next one may start where it did. */
  reread?: boolean;
}
