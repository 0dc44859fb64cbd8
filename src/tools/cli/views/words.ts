// What several views say in the same way.

import type { Phase } from "../../../apis/summary.ts";
import { type Line, type Part, textOf, type Tone } from "../terminal.ts";

const PHASE_TONES: Partial<Record<Phase, Tone>> = {
  Pending: "cyan",
  Progressing: "cyan",
  Watching: "cyan",
  Finishing: "cyan",
  AwaitingApproval: "yellow",
  Paused: "yellow",
  RollingBack: "yellow",
  RolledBack: "yellow",
  Detached: "yellow",
  Abandoned: "yellow",
  Held: "red",
  Degraded: "red",
  Aborted: "red",
  Promoted: "green",
};

export const dim = (text: string): Part => ({ text, tone: "dim" });
export const bold = (text: string): Part => ({ text, tone: "bold" });

export function phasePart(phase: Phase): Part {
  return { text: phase, tone: PHASE_TONES[phase] };
}

/** Rows with their cells in columns. */
export function table(rows: Part[][], indent = ""): Line[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.slice(0, -1).entries())
      widths[column] = Math.max(widths[column] ?? 0, textOf(cell).length);
  }
  const gap = (cell: Part, width = 0): string =>
    " ".repeat(width && Math.max(0, width - textOf(cell).length) + 2);
  return rows.map((row) => [indent, ...row.flatMap((cell, column) => [cell, gap(cell, widths[column])])]);
}
