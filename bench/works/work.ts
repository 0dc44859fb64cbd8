import type { Contender } from "../contender.ts";
import type { Figure } from "../report.ts";

export interface Settings {
  rounds: number;
  /** Of the smaller fleet. The larger has ten times as many. */
  fleetSize: number;
  peer?: Contender;
  /** Where to write a CPU profile of Sluice during the smaller fleet. */
  profile?: string;
}

/** Prints what it sees on the way, and returns its figures. */
export type Work = (settings: Settings) => Promise<Figure[]>;
