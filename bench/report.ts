import type { AuditedWrite } from "../test/support/cluster/audit.ts";

/** A measured value, and the bound that it has to keep. */
export interface Figure {
  name: string;
  value: number;
  atMost?: number;
  atLeast?: number;
}

/** A value that could not be measured is a miss. */
export function isMissed({ value, atMost = Infinity, atLeast = -Infinity }: Figure): boolean {
  return !(value <= atMost && value >= atLeast);
}

export function figureLine(figure: Figure): string {
  const { name, value, atMost, atLeast } = figure;
  const bound = atMost === undefined ? atLeast !== undefined && `at least ${atLeast}` : `at most ${atMost}`;
  const verdict = bound ? `  ${isMissed(figure) ? "MISSED" : "met"}: ${bound}` : "";
  return `${name.padEnd(52)}${String(Number(value.toFixed(2))).padStart(9)}${verdict}`;
}

/** A column for each run that was made, and a row for each of its values. */
export function table<Run extends { name: string }>(
  runs: (Run | undefined)[],
  rows: Record<string, (run: Run) => number>,
): string[] {
  const line = (title: string, cell: (run: Run) => string): string =>
    title.padEnd(25) + runs.map((run) => (run ? cell(run).padStart(9) : "")).join("");
  return [
    line("", ({ name }) => name),
    ...Object.entries(rows).map(([title, value]) => line(title, (run) => value(run).toFixed(2))),
  ];
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (Number(sorted[Math.floor(middle)]) + Number(sorted[Math.ceil(middle)])) / 2;
}

export function cpuLine(cpuSeconds: Record<string, number>): string {
  const parts = Object.entries(cpuSeconds).map(([name, seconds]) => `${name} ${seconds.toFixed(1)}`);
  return `CPU seconds: ${parts.join(", ")}`;
}

/** A line for each verb and resource, the most frequent first. */
export function writeTable(writes: AuditedWrite[]): string[] {
  const rows = new Map<string, { count: number; refused: number }>();
  for (const { verb, resource, code } of writes) {
    const key = `${verb.padEnd(6)} ${resource}`;
    const { count = 0, refused = 0 } = rows.get(key) ?? {};
    rows.set(key, { count: count + 1, refused: refused + Number(code >= 400) });
  }
  return [...rows]
    .sort(([a, first], [b, second]) => second.count - first.count || a.localeCompare(b))
    .map(
      ([key, { count, refused }]) =>
        `${String(count).padStart(6)}  ${key}${refused ? ` (${refused} refused)` : ""}`,
    );
}

export function print(...lines: string[]): void {
  for (const line of lines) console.log(`  ${line}`);
}
